import unicodedata
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fluency_desktop.exchange.formats.rosters import ListedStudent
from fluency_desktop.exchange.importing.delivery import Delivery
from fluency_desktop.exchange.importing.downloads import clues_in
from fluency_desktop.exchange.importing.enrolment import Enrolment, enrol
from fluency_desktop.exchange.importing.matching import Matcher, Person, name_in
from fluency_desktop.exchange.importing.plan import Answer, plan_import
from fluency_desktop.library.classes.classes import find_class
from fluency_desktop.library.classes.students import list_students
from tests.classroom import download, moodle

ROSTER = [
    ListedStudent("José García", "20260007"),
    ListedStudent("Ann Lee", email="ann@example.org"),
    ListedStudent("Anne Lee"),
    ListedStudent("Mary Jane O’Neil-Smith"),
    ListedStudent("Li Wei", "501", canvas_id="91"),
    ListedStudent("Li Wei", "502"),
    ListedStudent("张伟"),
    ListedStudent("=1+1"),
    ListedStudent("<b>x"),
]


@pytest.fixture
def plan_for(library, tmp_path):
    def plan(*paths):
        files = {path: str(number) for number, path in enumerate(paths)}
        with closing(Delivery([download(tmp_path / "Class Downloads.zip", files)])) as delivery:
            return plan_import(library, delivery, "7B", "Week 1")

    return plan


def names(sender, ids):
    return [student.name for row in ids for student in sender.destination.students if student.id == row]


@pytest.mark.parametrize(
    ("path", "student"),
    [
        (moodle("José García", 12), "José García"),
        (unicodedata.normalize("NFD", "José García_12_assignsubmission_file_/a.m4a"), "José García"),
        ("Ann Lee_12_assignsubmission_file_Anne Lee.mp3", "Ann Lee"),
        ("garciajose_LATE_41_977_New Recording 3.m4a", "José García"),
        ("oneilsmithmaryjane_42_978_a.mp3", "Mary Jane O’Neil-Smith"),
        ("weili_91_979_a.mp3", "Li Wei"),
        ("leeann_2024_977_a.mp3", "Ann Lee"),
        ("leeann_20240115_977_a.mp3", "Ann Lee"),
        ("张伟_2025_978_a.mp3", "张伟"),
        ("lee_ann41_question_12_977_a.mp3", "Ann Lee"),
        ("oneil-smith_mary_jane42_question_12_977_a.mp3", "Mary Jane O’Neil-Smith"),
        ("_91_question_12_977_a.mp3", "Li Wei"),
        ("Default group_assignsubmission_file/Ann Lee.mp3", "Ann Lee"),
        ("The big dog - Anne Lee.m4a", "Anne Lee"),
        ("reading - Ann Lee(1).m4a", "Ann Lee"),
        ("Week 1/Lee, Ann/take 1/PTT-20260218-WA0001.opus", "Ann Lee"),
        ("week1_JOSE_garcia_take2.wav", "José García"),
        ("20260007.wav", "José García"),
        ("ann@example.org/a.wav", "Ann Lee"),
        ("张伟 录音.m4a", "张伟"),
        (moodle("=1+1", 13), "=1+1"),
        ("=1+1/a.wav", "=1+1"),
        ("<b>x.wav", "<b>x"),
    ],
)
def test_a_clear_name_is_matched(library, plan_for, path, student):
    enrol(library, "7B", ROSTER)
    [sender] = plan_for(path).senders
    assert names(sender, [sender.answer]) == [student]


@pytest.mark.parametrize(
    ("path", "first_suggestion"),
    [
        (moodle("Li Wei", 12), ["Li Wei"]),
        (moodle("Jose Garcias", 12), ["José García"]),
        (moodle("Zed Stranger", 12), []),
        ("Jose.m4a", ["José García"]),
        ("Ann Lee Park.m4a", ["Ann Lee"]),
        ("Ann Lee/Anne Lee.wav", ["Ann Lee"]),
        ("Ann Lee and Jose Garcia.wav", ["José García"]),
        ("WhatsApp Ptt 2026-06-07 at 10.13.41.ogg", []),
        ("WhatsApp Ptt 2026-06-07 at 1.1.ogg", []),
        ("Recording_20260218_101341_1.m4a", []),
        ("anon_Xy3Zq_977_a.mp3", []),
        ("anon_00091_977_a.mp3", []),
        ("_92_question_12_977_a.mp3", []),
        ("garca_jos41_question_12_977_a.mp3", ["José García"]),
        ("sentence 501.wav", []),
        ("11.wav", []),
    ],
)
def test_an_uncertain_name_is_asked_about(library, plan_for, path, first_suggestion):
    enrol(library, "7B", ROSTER)
    [sender] = plan_for(path).senders
    assert sender.answer is Answer.OPEN
    assert names(sender, sender.suggestions[:1]) == first_suggestion


def test_two_accounts_of_one_name_are_both_asked_about_and_the_missing_are_listed(library, plan_for):
    enrol(library, "7B", ROSTER[:3])
    plan = plan_for(moodle("Ann Lee", 1), moodle("Ann Lee", 2), moodle("Anne Lee", 3), "notes.pdf")
    assert [sender.label for sender in plan.questions()] == ["Ann Lee", "Ann Lee"]
    assert [student.name for student in plan.missing()] == ["Ann Lee", "José García"]
    assert [reason for _, reason in plan.skipped] == ["It is not a recording."]


def test_without_a_class_list_clear_names_become_students(plan_for):
    plan = plan_for(
        moodle("Ann Lee", 1, "a.wav"),
        moodle("Ann Lee", 1, "b.wav"),
        moodle("Ann Lee", 2),
        "Ek, Bo/New Recording 3.m4a",
        "story - Cy Fox.mp3",
        "New Recording 4.m4a",
        "000123.wav",
    )
    new = {(s.name, len(s.takes)) for s in plan.senders if s.answer is Answer.NEW_STUDENT}
    assert new == {("Ann Lee", 2), ("Ann Lee", 1), ("Bo Ek", 1), ("Cy Fox", 1)}
    assert [sender.label for sender in plan.questions()] == ["000123.wav", "New Recording 4.m4a"]


@pytest.mark.parametrize(
    ("path", "name", "account"),
    [
        ("leeann_2024_977_a.mp3", "leeann", "2024"),
        ("иванованна_LATE_1999_977_a.mp3", "иванованна", "1999"),
        ("शर्माप्रिया_41_977_a.mp3", "शर्माप्रिया", "41"),
        ("ใจดีสมศักดิ์_41_977_a.mp3", "ใจดีสมศักดิ์", "41"),
        ("lee_ann41_question_12_977_my_2_3_take.mp3", "lee ann", "41"),
        ("ann_2026_02_18.m4a", "", ""),
        ("ann_20260218_101341_1.m4a", "", ""),
        ("recording_2026_0218_1013.m4a", "", ""),
        ("录音_20260218_1_1.m4a", "", ""),
        ("VID_123_456_1.mp4", "", ""),
    ],
)
def test_canvas_names_are_told_from_those_of_phones(path, name, account):
    assert clues_in(path)[1:3] == (name, account)


@pytest.mark.parametrize(
    ("paths", "labels"),
    [
        ([moodle("Participant", 7)], ["Participant 7"]),
        ([moodle("Teilnehmerin", 7), moodle("Teilnehmerin", 8)], ["Teilnehmerin 7", "Teilnehmerin 8"]),
        ([moodle("Mshiriki", n) for n in (7, 8, 9)], ["Mshiriki 7", "Mshiriki 8", "Mshiriki 9"]),
        (
            ["LATE_anon_Ab12c_978_録音.mp3", "anon_Xy3Zq_977_a.mp3", "anon_Xy3Zq_979_b.mp3"],
            ["anon Ab12c", "anon Xy3Zq"],
        ),
    ],
)
def test_blind_marking_in_any_language_keeps_students_apart(plan_for, paths, labels):
    senders = plan_for(*paths).senders
    assert sorted((s.name, s.answer) for s in senders) == [(label, Answer.NEW_STUDENT) for label in labels]


def test_a_class_list_again_adds_only_newcomers(library):
    assert enrol(library, "7B", ROSTER) == Enrolment(9, 0)
    assert enrol(library, "7b", [*ROSTER[::-1], ListedStudent("Li Wei", "503")]) == Enrolment(1, 9)
    students = list_students(library, find_class(library, "7B").id)
    assert [student.number for student in students if student.name == "Li Wei"] == ["501", "502", "503"]


@given(st.text(st.sampled_from([*"aZé张 _-./(1),'\u0301", "\0"]), max_size=40))
def test_no_odd_path_is_taken_for_a_student(path):
    clues = clues_in(path)
    matcher = Matcher([Person(1, "Tom Hill", "20260007"), Person(2, "?!")])
    assert matcher.within(clues.stem).person is matcher.exact(clues.name).person is None
    assert len(name_in(clues.stem)) <= len(path)
