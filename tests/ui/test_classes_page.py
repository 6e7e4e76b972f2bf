import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from fluency_desktop.exchange.formats.rosters import ListedStudent
from fluency_desktop.exchange.importing.enrolment import enrol
from fluency_desktop.library.classes.students import join_class
from fluency_desktop.library.takes.records import list_takes
from fluency_desktop.ui.pages.classes import erasure
from fluency_desktop.ui.widgets import dialogs
from tests.classroom import TEXTS, download, moodle, reading
from tests.made_up_class import add_class_with_takes
from tests.ui.teacher import answer_dialogs, preview_import


def cells(table, column):
    return [table.model().index(row, column).data() for row in range(table.model().rowCount())]


def test_from_a_pasted_list_and_a_zip_to_scored_takes(
    window, open_page, settle, qtbot, monkeypatch, tmp_path
):
    def paste(dialog):
        dialog.name.setText("<i>7B")
        dialog.pasted.setPlainText("Lee, Ann\n<b>x\n=1+1\nJohn Smith")

    page = open_page("classes")
    answer_dialogs(qtbot, monkeypatch, paste)
    page.new_class()
    settle()
    assert cells(page.students, 0) == ["<b>x", "=1+1", "Ann Lee", "John Smith"]

    files = {
        moodle("Ann Lee", 1): reading(1),
        moodle("<b>x", 2): reading(),
        moodle("Jon Smith", 3): reading(seed=1),
        moodle("Ann Lee", 1, "notes.pdf"): b"%PDF",
    }
    view = preview_import(window, settle, [download(tmp_path / "Week 1.zip", files)], texts=TEXTS[:2])
    assert cells(view.preview.senders, 3) == ["Check the name", "Matched", "Matched"]
    assert cells(view.preview.skipped, 1) == ["It is not a recording."]
    assert "1 name to check" in view.advice.text()
    view.preview.question.suggestions[0].click()
    assert cells(view.preview.missing, 0) == ["=1+1"]
    view.assignment_name.setEditText("First week")
    qtbot.waitUntil(view.import_button.isEnabled)
    assert not list_takes(window.context.library)

    view.import_button.click()
    settle()
    takes = list_takes(window.context.library)
    assert {(take.student_name, take.text, take.assignment_name) for take in takes if take.score} == {
        ("Ann Lee", TEXTS[1], "First week"),
        ("<b>x", TEXTS[0], "First week"),
        ("John Smith", TEXTS[0], "First week"),
    }
    assert page.outcome.text() == "Imported 3 recordings (1 skipped)."
    assert page.cards[0].content[1].students == 3
    assert all(label.textFormat() is Qt.TextFormat.PlainText for label in page.findChildren(QLabel))

    view = preview_import(window, settle, [tmp_path / "Week 1.zip"], assignment="First week")
    assert cells(view.preview.senders, 3) == ["Already here"] * 3


def test_editing_the_text_scores_again(window, context, open_page, settle, qtbot, monkeypatch, tmp_path):
    enrol(context.library, "7B", [ListedStudent("Ann Lee")])
    page = open_page("classes")
    (tmp_path / "Ann Lee.wav").write_bytes(reading())
    preview_import(
        window, settle, [tmp_path / "Ann Lee.wav"], "7B", "Week 1", TEXTS[1:2]
    ).import_button.click()
    settle()
    assert list_takes(context.library)[0].score is None
    answer_dialogs(qtbot, monkeypatch, lambda dialog: dialog.texts.lines.setPlainText(TEXTS[0]))
    page.cards[0].edit()
    settle()
    assert list_takes(context.library)[0].score


def test_a_second_class_is_not_mixed_into_the_one_in_view(
    window, context, open_page, settle, qtbot, monkeypatch, tmp_path
):
    enrol(context.library, "7B", [ListedStudent("Ann Lee")])
    page = open_page("classes")
    answer_dialogs(qtbot, monkeypatch)
    (tmp_path / "8C.csv").write_text("Name\nBo Ek\n")
    window.open_files([tmp_path / "8C.csv"])
    settle()
    assert (page.class_name.text(), cells(page.students, 0)) == ("8C", ["Bo Ek"])
    view = preview_import(window, settle, [download(tmp_path / "1.zip", {moodle("Ann Lee", 1): reading()})])
    assert view.class_name.currentText() == "7B"


@pytest.mark.parametrize(("start", "count"), [("review", 1), ("sets", 2), ("practice", 2)])
def test_voice_notes_are_a_classs_unless_one_is_dropped_on_practice(
    window, open_page, settle, tmp_path, start, count
):
    notes = [tmp_path / f"PTT-20260218-WA000{number}.opus" for number in range(count)]
    for seed, note in enumerate(notes):
        note.write_bytes(reading(seed=seed))
    open_page(start)
    window.open_files(notes)
    settle()
    assert window.page("classes").import_view.isVisible()
    assert not list_takes(window.context.library)


def test_a_student_of_two_classes_is_listed_in_both_and_deleting_says_so(
    context, open_page, settle, monkeypatch
):
    new, old = (
        add_class_with_takes(context.library, [], "6A"),
        add_class_with_takes(context.library, [2, 3], "7B"),
    )
    student, page, told = old.students[0], open_page("classes"), []
    join_class(context.library, student.id, new.id)
    settle()
    assert cells(page.students, 0) == [student.name]
    monkeypatch.setattr(dialogs, "confirm", lambda _, title, text, *__, **___: told.append(text))
    erasure.ask_and_delete_student(context, page, student.id)
    settle()
    erasure.ask_and_delete_class(context, page, old.id)
    settle()
    assert f"{student.name} is in 6A and 7B, and is deleted from each of them." in told[0]
    assert "This deletes 1 student and 2 takes," in told[1]
    assert "1 student is in another class too, and stays there." in told[1]
