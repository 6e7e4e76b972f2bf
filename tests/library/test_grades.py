import gettext
from itertools import count

import pytest
from msgspec.structs import replace

from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.errors import FluencyError
from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.classes.assignments import add_assignment
from fluency_desktop.library.classes.students import add_student
from fluency_desktop.library.grading.grades import accept_changes, decide, grade_sheet, record_export
from fluency_desktop.library.grading.rules import (
    DEFAULT_RULES,
    Preset,
    Retakes,
    Rules,
    Sentences,
    Step,
    rules_of,
    save_rules,
)
from fluency_desktop.library.grading.situation import Choice
from fluency_desktop.library.takes import labels
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.library.takes.records import NewTake, add_takes, delete_takes, set_override
from fluency_desktop.messages.grades import grade_note
from tests.builders import TEXT
from tests.made_up_class import add_class_with_takes, analysis_near, sound

SECOND = "We walk home."
_seeds = count(1000)


@pytest.fixture
def group(library):
    """One student, who has read the first of two sentences, and whom the teacher gave 4 for it."""
    made = add_class_with_takes(library, [3], texts=(TEXT, SECOND))
    set_override(library, made.takes[0], 4)
    return made


def hand_in(library, group, score=None, analysis=None, **fields):
    """A take of the second sentence, with the teacher's score."""
    take = NewTake(
        audio=sound(next(_seeds)),
        analysis=analysis or analysis_near(3, SECOND),
        student_id=group.students[0].id,
        assignment_id=group.week,
        **fields,
    )
    [row] = add_takes(library, [take])
    set_override(library, row, score)
    return row


def grade(library, group, **rules):
    return grade_sheet(library, group.week, replace(DEFAULT_RULES, **rules)).grades[0]


def test_retakes_and_sentences_follow_the_rules(library, group):
    hand_in(library, group, 5)
    hand_in(library, group, 2)
    assert (grade(library, group).score, grade(library, group).text) == (4.5, "90")
    assert grade(library, group, retakes=Retakes.LATEST).score == 3
    assert grade(library, group, sentences=Sentences.LOWEST).score == 4


@pytest.mark.parametrize(
    ("choice", "score"),
    [(Choice.AS_READ, 4), (Choice.MISSING_AS_LOWEST, 2.5), (Choice.OWN_SCORE, 3.5), (Choice.NO_GRADE, None)],
)
def test_a_missing_sentence_waits_for_a_decision_that_lapses_with_new_work(library, group, choice, score):
    held = grade(library, group)
    assert (held.score, grade_note(held)) == (None, "Held: 1 of 2 sentences missing")
    decide(library, group.week, [held], choice, 3.5)
    assert (grade(library, group).score, grade(library, group).is_held) == (score, False)
    hand_in(library, group, 5)
    assert grade(library, group).score == 4.5


def test_refused_textless_flagged_and_disputed_takes_are_held(library, group):
    refused = Analysis(Status.TOO_NOISY, "any", text=SECOND)
    for fields, reason in [
        ({"analysis": refused}, "1 of 2 sentences could not be scored"),
        ({"analysis": replace(analysis_near(3), text=None)}, "scored without its text"),
        ({"flag": Flag.PLAYED_BACK}, "demo reading played back"),
    ]:
        row = hand_in(library, group, **fields)
        assert reason in grade_note(grade(library, group))
        assert grade(library, group).score is None
        delete_takes(library, [row])
    row = hand_in(library, group)
    labels.set_label(library, row, 1, 1)
    labels.set_label(library, row, labels.add_rater(library, "Second").id, 5)
    assert grade_note(grade(library, group)) == "Held: the raters disagree"
    set_override(library, row, 2)
    hand_in(library, group, analysis=refused)
    assert grade(library, group).score == 3
    assert (
        grade_note(grade(library, group, retakes=Retakes.LATEST))
        == "Held: the latest take could not be scored"
    )


def test_a_decision_outlasts_any_rewording_of_its_reason(library, group, monkeypatch):
    add_student(library, group.id, "Zoe")
    partly, absent = grade_sheet(library, group.week).grades
    decide(library, group.week, [partly, absent], Choice.OWN_SCORE, 4)
    monkeypatch.setattr(gettext.NullTranslations, "gettext", lambda _, message: message.replace(" ", "  "))
    assert grade_note(absent) == "Nothing  handed  in"
    assert [found.text for found in grade_sheet(library, group.week).grades] == ["80", "80"]


def test_exported_grades_stay_until_the_teacher_asks(library):
    group = add_class_with_takes(library, [2, 3, 4, 5])

    def scores():
        return [found.score for found in grade_sheet(library, group.week).grades]

    sheet, before = grade_sheet(library, group.week), scores()
    record_export(library, sheet, sheet.grades)
    stricter = anchor_sets.create_set(library, "Strict", dict(zip(group.takes, [1, 2, 3, 4], strict=True)))
    anchor_sets.activate(library, stricter, [group.id])
    assert scores() == before
    assert grade_sheet(library, group.week).moved
    set_override(library, group.takes[0], 5)
    assert scores() == [5, *before[1:]]
    accept_changes(library, group.week, grade_sheet(library, group.week).moved)
    assert all(now < then for now, then in zip(scores()[1:], before[1:], strict=True))
    assert not grade_sheet(library, group.week).moved
    assert [found.exported.score for found in grade_sheet(library, group.week).grades] == before


def test_the_table_goes_by_the_score_as_shown_and_carries_forward(library, group):
    assert [DEFAULT_RULES.step_for(score).grade for score in (1, 3.744, 3.746, 5)] == [
        "20",
        "70",
        "80",
        "100",
    ]
    later = add_assignment(library, group.id, "Week 2").id
    for rules in map(Preset.rules, Preset):
        save_rules(library, group.week, rules)
        assert rules_of(library, later) == rules


@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([(3, 5)], "start at a score of 1"),
        ([(1, 5), (1, 4)], "Two rows"),
        ([(3, 2), (1, 4)], "fewer points"),
        ([(3, 11), (1, 4)], "full mark"),
    ],
)
def test_an_unfair_table_is_refused(steps, cause):
    with pytest.raises(FluencyError, match=cause):
        Rules(tuple(Step(*step) for step in steps), 10).check()
