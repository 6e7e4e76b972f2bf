import pytest

from fluency_desktop.audio.decode import decode
from fluency_desktop.exchange.formats.rosters import ListedStudent
from fluency_desktop.exchange.importing.enrolment import enrol
from fluency_desktop.library.classes import sentences
from fluency_desktop.library.classes.assignments import list_assignments
from fluency_desktop.library.classes.bundled import bucket_example
from fluency_desktop.library.takes.records import list_takes
from fluency_desktop.ui.widgets import dialogs
from tests.classroom import TEXTS, encoded, spoken
from tests.speech import by_a_person
from tests.ui.teacher import answer_dialogs, choose_path

DEMO, LEARNER = bucket_example(5), bucket_example(3)


def test_homework_goes_to_another_library_and_back(
    open_window, microphone, settle, qtbot, monkeypatch, tmp_path
):
    def paste(dialog):
        dialog.name.setText("Week 1")
        dialog.pasted.setPlainText(f"{DEMO.text} {TEXTS[0]}")

    school = open_window(tmp_path / "school")
    enrol(school.context.library, "7B", [ListedStudent("Ann Lee"), ListedStudent("Bo Ek")])
    school.show_page("sets")
    sets = school.page("sets")
    answer_dialogs(qtbot, monkeypatch, paste)
    sets.new_set()
    settle()
    choose_path(monkeypatch, open_file=DEMO.path, save_file=tmp_path / "Week 1.fluency-homework")
    sets.editor.from_file.click()
    settle()
    answer_dialogs(qtbot, monkeypatch)
    sets.assign()
    school.show_page("classes")
    settle()
    school.page("classes").cards[0].send_home()
    settle()

    home = open_window(tmp_path / "learner")
    home.open_files([tmp_path / "Week 1.fluency-homework"])
    settle()
    page, library = home.page("practice"), home.context.library
    [assignment] = list_assignments(library, None)
    assert sentences.sentences_of_assignment(library, assignment.id)[0].demo_analysis.text == DEMO.text
    assert page.practice.lesson.sound.source == "teacher"
    (file := tmp_path / "take.wav").write_bytes(encoded(by_a_person(decode(LEARNER.path))))
    page.take_files([file])
    settle()
    page.picker.step(1)
    settle()
    page.toggle_recording()
    qtbot.waitUntil(lambda: page.recorder.recording.is_live, timeout=30_000)
    microphone.say(spoken(0))
    settle()
    monkeypatch.setattr(dialogs, "ask_text", lambda *_, **__: "lee ann")
    choose_path(monkeypatch, save_file=tmp_path / "Ann.fluency-handin")
    page.picker.hand_in_button.click()
    settle()

    for added in (2, 0):
        school.open_files([tmp_path / "Ann.fluency-handin"])
        settle()
        school.page("classes").import_view.import_button.click()
        settle()
        assert school.page("classes").outcome.text().startswith(f"Imported {added} ")
    handed_in = list_takes(school.context.library)
    assert [(take.student_name, take.assignment_name, take.text) for take in handed_in] == [
        ("Ann Lee", "Week 1", DEMO.text),
        ("Ann Lee", "Week 1", TEXTS[0]),
    ]
    at_home = [take.score for take in list_takes(library)]
    assert [take.score for take in handed_in] == pytest.approx(at_home, abs=0.005)
    school.show_page("grades")
    settle()
    assert [bool(grade.step) for grade in school.page("grades").sheet.grades] == [True, False]
