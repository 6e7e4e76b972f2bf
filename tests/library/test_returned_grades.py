"""An exported grade changes only when the teacher sets it, or accepts the change that she was shown."""

import pytest
from msgspec.structs import replace

from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.classes.sentences import StoredSentence, save_assignment_sentences
from fluency_desktop.library.grading.grades import accept_changes, decide, grade_sheet, record_export
from fluency_desktop.library.grading.questions import questions
from fluency_desktop.library.grading.rules import DEFAULT_RULES, Preset, save_rules
from fluency_desktop.library.grading.situation import Choice
from fluency_desktop.library.takes import labels
from fluency_desktop.library.takes.records import NewTake, add_takes, delete_takes, set_override, set_student
from tests.builders import TEXT, WEAK_MATCH
from tests.made_up_class import add_class_with_takes, analysis_near, set_analysis, sound


def export(library, group):
    sheet = grade_sheet(library, group.week)
    record_export(library, sheet, sheet.grades)


def first(library, group):
    return grade_sheet(library, group.week).grades[0]


def shown(grade):
    return grade.score, grade.text, grade.out_of, grade.is_held


def hand_in(library, group, analysis):
    take = NewTake(
        audio=sound(99), analysis=analysis, student_id=group.students[0].id, assignment_id=group.week
    )
    return add_takes(library, [take])[0]


def measured_as(library, group, analysis):
    set_analysis(library, group.takes[0], analysis, group.sentences[0].id)


def dispute(library, group):
    labels.set_label(library, group.takes[0], 1, 1)
    labels.set_label(library, group.takes[0], labels.add_rater(library, "Sam").id, 5)


def stricter_anchors(library, group):
    buckets = dict(zip(group.takes, [1, 2, 3], strict=True))
    anchor_sets.activate(library, anchor_sets.create_set(library, "Strict", buckets), [group.id])


CHANGES = {
    "a label": lambda library, group: labels.set_label(library, group.takes[0], 1, 5),
    "raters who differ": dispute,
    "other anchors": stricter_anchors,
    "another table": lambda library, group: save_rules(library, group.week, Preset.OUT_OF_TEN.rules()),
    "accuracy weighed in": lambda library, group: save_rules(
        library, group.week, replace(DEFAULT_RULES, accuracy_weight=0.5)
    ),
    "a late take": lambda library, group: hand_in(library, group, analysis_near(5)),
    "a deleted take": lambda library, group: delete_takes(library, group.takes[:1]),
    "another student": lambda library, group: set_student(library, group.takes[0], group.students[1].id),
    "another analysis": lambda library, group: measured_as(library, group, analysis_near(5)),
    "a new concern": lambda library, group: measured_as(
        library, group, analysis_near(3, findings=WEAK_MATCH)
    ),
    "a refusal": lambda library, group: measured_as(
        library, group, Analysis(Status.TOO_NOISY, "any", text=TEXT)
    ),
    "a new sentence": lambda library, group: save_assignment_sentences(
        library, group.week, [*group.sentences, StoredSentence("We walk home.")]
    ),
}


@pytest.fixture
def group(library):
    made = add_class_with_takes(library, [3, 4, 5])
    export(library, made)
    return made


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_only_shown_until_the_teacher_accepts_it(library, group, change):
    before = shown(first(library, group))
    CHANGES[change](library, group)
    export(library, group)
    grade = first(library, group)
    assert shown(grade) == before and grade.would_change
    accept_changes(library, group.week, [grade])
    assert shown(first(library, group)) == shown(grade.today) != before
    assert not first(library, group).has_moved
    library.undo()
    assert shown(first(library, group)) == before


def test_what_is_accepted_is_what_was_shown_and_it_stays_put_in_its_turn(library, group):
    labels.set_label(library, group.takes[0], 1, 5)
    offered = first(library, group)
    labels.set_label(library, group.takes[0], 1, 1)
    accept_changes(library, group.week, [offered])
    assert (first(library, group).text, first(library, group).today.text) == ("100", "20")


def test_her_own_score_sets_the_grade_and_lets_nothing_else_in(library, group):
    before = shown(first(library, group))
    hand_in(library, group, analysis_near(5))
    save_rules(library, group.week, Preset.LETTERS.rules())
    set_override(library, group.takes[0], 2)
    assert (first(library, group).text, first(library, group).today.text) == ("40", "A")
    export(library, group)
    labels.set_label(library, group.takes[0], 1, 5)
    set_override(library, group.takes[0], None)
    assert shown(first(library, group)) == before


def test_a_take_with_a_concern_that_her_lower_score_brings_to_the_front_is_held(library):
    group = add_class_with_takes(library, [5])
    hand_in(library, group, analysis_near(4, findings=WEAK_MATCH))
    export(library, group)
    set_override(library, group.takes[0], 2)
    assert first(library, group).is_held


def test_her_score_for_a_late_take_sets_the_grade(library, group):
    set_override(library, hand_in(library, group, analysis_near(4)), 5)
    assert first(library, group).text == "100"


@pytest.mark.parametrize(("choice", "text"), [(Choice.OWN_SCORE, "90"), (Choice.NO_GRADE, "")])
def test_her_decision_sets_the_grade(library, group, choice, text):
    before = shown(first(library, group))
    decide(library, group.week, [first(library, group)], choice, 4.5)
    assert first(library, group).text == text
    decide(library, group.week, [first(library, group)], None)
    assert shown(first(library, group)) == before


def test_a_grade_that_she_decided_outlasts_a_late_take(library, group):
    decide(library, group.week, [first(library, group)], Choice.OWN_SCORE, 2)
    export(library, group)
    hand_in(library, group, analysis_near(5))
    assert (first(library, group).text, first(library, group).today.text) == ("40", "100")


def test_a_concern_found_after_the_export_is_asked_and_asking_again_withdraws_the_grade(library, group):
    CHANGES["a new concern"](library, group)
    [question] = questions(grade_sheet(library, group.week))
    assert question.grade.text and not question.grade.is_held
    question.ask_again(library)
    assert (first(library, group).text, first(library, group).is_waiting) == ("", True)
    hand_in(library, group, analysis_near(5))
    assert first(library, group).text == "100"
