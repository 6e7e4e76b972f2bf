from contextlib import closing

import pytest

from fluency_desktop.analysis.measuring import measure
from fluency_desktop.analysis.records import Status
from fluency_desktop.exchange.formats.rosters import ListedStudent
from fluency_desktop.exchange.importing.delivery import Delivery
from fluency_desktop.exchange.importing.enrolment import Enrolment, enrol
from fluency_desktop.exchange.importing.plan import plan_import
from fluency_desktop.exchange.importing.run import run_import
from fluency_desktop.library.classes import assignments
from fluency_desktop.library.classes.bundled import bundled_sets
from fluency_desktop.library.classes.classes import find_class, list_classes
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.classes.students import list_students
from fluency_desktop.library.grading.grades import grade_sheet
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.library.takes.moving import move_takes
from fluency_desktop.library.takes.records import list_takes
from fluency_desktop.messages.grades import grade_note
from fluency_desktop.progress import unreported
from tests.classroom import TEXTS, demo, download, encoded, moodle, reading, spoken


@pytest.fixture
def bring(library, tmp_path):
    def run(files, texts=TEXTS[:1], assignment="Week 1", answer=None, progress=unreported):
        with closing(Delivery([download(tmp_path / "d.zip", files)])) as delivery:
            plan = plan_import(library, delivery, "7B", assignment)
            for sender in plan.questions() if answer else []:
                sender.answer = answer
            return run_import(library, plan, [StoredSentence(text) for text in texts], progress)

    return run


def owners(library):
    return [take.student_name for take in list_takes(library)]


def test_the_sentence_is_worked_out_from_the_sound(library, bring):
    files = {
        "Ann Lee/a.m4a": reading(2, kind="m4a"),
        "Ann Lee/b.mp3": reading(0, kind="mp3"),
        "Ann Lee/c.opus": reading(1, kind="opus"),
        "Bo Ek/all at once.wav": encoded(spoken(0, 1, 2)),
        "Cy Fox/two of them.wav": encoded(spoken(0, 2)),
    }
    report = bring(files, TEXTS)
    read = [[TEXTS.index(text) for text in take.text.split("\n\n")] for take in list_takes(library)]
    assert read == [[2], [0], [1], [0, 1, 2], [0, 2]]
    notes = [grade_note(grade) for grade in grade_sheet(library, report.assignment.id).grades]
    assert notes == ["", "", "Held: 1 of 3 sentences missing"]


def test_a_bad_file_stops_nothing_and_importing_twice_adds_nothing(library, bring):
    files = {moodle("Ann Lee", 1): b"no sound", moodle("Bo Ek", 2): reading(), "memo.wav": reading(seed=1)}
    first, second = bring(files), bring(files)
    assert (first.scored, first.unreadable, first.unclaimed) == (2, 1, 1)
    assert (second.added, second.known) == (0, 3)
    assert bring({"Bo Ek/renamed.wav": reading()}).known == 1
    assert owners(library) == ["Ann Lee", "Bo Ek", None]
    assert list_takes(library)[0].status is Status.UNREADABLE
    assert library.audio.existing(list_takes(library)[1].audio).read_bytes() == reading()


def test_one_undo_takes_back_the_whole_import(library, bring):
    bring({moodle(f"Ann {'xyz'[n % 3]}", n): f"broken {n}" for n in range(30)})
    library.undo()
    assert not list_classes(library)


def test_a_cancelled_import_keeps_its_takes_and_can_be_finished(library, bring):
    def cancel_at_second(done, total):
        if done == 1:
            raise InterruptedError

    files = {moodle("Ann Lee", 1): reading(), moodle("Bo Ek", 2): reading(seed=1)}
    with pytest.raises(InterruptedError):
        bring(files, progress=cancel_at_second)
    assert owners(library) == ["Ann Lee"]
    assert bring(files).added == 1
    assert len(list_students(library, find_class(library, "7B").id)) == 2


def test_an_answer_settles_the_earlier_take_and_is_remembered(library, bring):
    enrol(library, "7B", [ListedStudent("Robert Ek")])
    [robert] = list_students(library, find_class(library, "7B").id)
    bring({"Bobby/a.wav": reading()})
    assert owners(library) == [None]
    bring({"Bobby/a.wav": reading()}, answer=robert.id)
    bring({"Bobby/b.wav": reading(seed=1)}, assignment="Week 2")
    assert owners(library) == ["Robert Ek", "Robert Ek"]


def test_moodle_ids_do_not_carry_over_to_another_assignment(library, bring):
    bring({moodle("Ann Lee", 1): b"a", moodle("Bo Ek", 2): b"b"})
    bring({moodle("Ann Lee", 2): b"c"}, assignment="Week 2")
    assert owners(library) == ["Ann Lee", "Bo Ek", "Ann Lee"]


def test_a_class_list_gives_canvas_students_their_real_names(library, bring):
    bring({"leeann_41_977_a.wav": b"a"})
    assert enrol(library, "7B", [ListedStudent("Ann Lee", "007")]) == Enrolment(0, 1)
    assert owners(library) == ["Ann Lee"]


def test_the_demo_played_back_is_flagged(library, bring):
    files = {moodle("Ann Lee", 1): encoded(demo(0)), moodle("Bo Ek", 2): reading()}
    bring(files, bundled_sets()[0].texts[:1])
    assert [take.flag for take in list_takes(library)] == [Flag.PLAYED_BACK, None]


def test_giving_the_text_later_scores_the_takes_against_it(library, bring):
    bring({"Ann Lee/a.wav": reading()}, texts=[])
    assert list_takes(library)[0].text is None
    bring({"Ann Lee/a.wav": reading()})
    assert [take.text for take in list_takes(library)] == TEXTS[:1]


def test_a_moved_take_does_not_come_in_again_and_only_the_chosen_are_missing(library, bring, tmp_path):
    enrol(library, "7B", [*map(ListedStudent, ["Ann Lee", "Bo Ek", "Cy Fox"])])
    files = {moodle("Ann Lee", 1): b"no sound"}
    week = bring(files).assignment
    other = assignments.add_assignment(library, week.class_id, "Week 2")
    move_takes(library, [take.id for take in list_takes(library)], other.id, measure)
    assert bring(files).known == 1
    assert [take.assignment_name for take in list_takes(library)] == ["Week 2"]
    assignments.choose_students(library, week.id, [s.id for s in list_students(library, week.class_id)[:2]])
    with closing(Delivery([tmp_path / "d.zip"])) as delivery:
        assert [s.name for s in plan_import(library, delivery, "7B", "Week 1").missing()] == ["Bo Ek"]
