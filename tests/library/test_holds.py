import pytest
from msgspec.structs import replace

from fluency_desktop.analysis.records import Analysis, Finding, Span, Status
from fluency_desktop.concerns import Concern
from fluency_desktop.library.grading.grades import decide, grade_sheet
from fluency_desktop.library.grading.questions import questions
from fluency_desktop.library.grading.rules import DEFAULT_RULES, Retakes, save_rules
from fluency_desktop.library.grading.situation import Choice
from fluency_desktop.library.takes import labels
from fluency_desktop.library.takes.places import places_of
from fluency_desktop.library.takes.records import (
    NewTake,
    add_takes,
    delete_takes,
    get_analysis,
    get_take,
    note_copy,
    reopen,
    set_override,
    set_student,
)
from fluency_desktop.messages.concerns import concern_advice, concern_name, concern_reasons
from fluency_desktop.messages.grades import grade_note
from tests.builders import TEXT
from tests.made_up_class import add_class_with_takes, analysis_near, set_analysis, sound

REFUSED = Analysis(Status.NO_SPEECH, "any", text=TEXT)


@pytest.fixture
def group(library):
    return add_class_with_takes(library, [5, 3])


def troubled(score, *concerns):
    return analysis_near(score, findings=tuple(Finding(1.0, 2.0, concern) for concern in concerns))


def find(library, group, *concerns):
    set_analysis(library, group.takes[0], troubled(5, *concerns), group.sentences[0].id)


def hand_in(library, group, analysis, seed=99):
    take = NewTake(
        audio=sound(seed), analysis=analysis, student_id=group.students[0].id, assignment_id=group.week
    )
    return add_takes(library, [take])[0]


def first(library, group, **rules):
    return grade_sheet(library, group.week, replace(DEFAULT_RULES, **rules)).grades[0]


def asked(library, group):
    return questions(grade_sheet(library, group.week))


def test_stored_bits_keep_their_meaning_and_each_concern_has_its_words():
    assert " ".join(Concern).startswith(
        "no_student raters_differ unscored played_back copy synthetic_voice flagged_at_home another_voice "
        "cut_off text_missing out_of_order wrong_words weak_match heavy_noise unsure no_text"
    )
    words = {(concern_name(c), *concern_reasons([c]), concern_advice([c])) for c in Concern}
    assert [len(set(kind)) for kind in zip(*words, strict=True)] == [len(Concern)] * 3


def test_an_accepted_concern_stays_accepted_but_a_new_one_holds_again(library, group):
    find(library, group, Concern.TEXT_MISSING)
    assert (first(library, group).text, grade_note(first(library, group))) == (
        "",
        "Held: part of the text is missing",
    )
    asked(library, group)[0].accept(library)
    find(library, group, Concern.TEXT_MISSING)
    assert (first(library, group).text, first(library, group).concerns) == ("100", ("text_missing",))
    assert "accepted" in grade_note(first(library, group))
    find(library, group, Concern.TEXT_MISSING, Concern.CUT_OFF)
    assert [question.concerns for question in asked(library, group)] == [("cut_off",)]


@pytest.mark.parametrize(
    ("concern", "is_held"),
    [(Concern.SYNTHETIC_VOICE, True), (Concern.WRONG_WORDS, True), (Concern.HEAVY_NOISE, False)],
)
def test_a_blind_label_settles_only_a_doubt_about_fluency(library, group, concern, is_held):
    find(library, group, concern)
    labels.set_label(library, group.takes[0], 1, 5)
    assert first(library, group).is_held is is_held


def test_a_concern_holds_only_a_grade_that_rests_on_its_take(library, group):
    hand_in(library, group, troubled(2, Concern.WRONG_WORDS))
    assert first(library, group).text == "100"
    assert first(library, group, retakes=Retakes.LATEST).is_held


def test_a_take_that_was_asked_again_never_beats_the_honest_one(library, group):
    find(library, group, Concern.ANOTHER_VOICE)
    asked(library, group)[0].ask_again(library)
    assert (first(library, group).text, grade_note(first(library, group))) == ("", "Waiting for another take")
    assert not asked(library, group)
    hand_in(library, group, analysis_near(2))
    assert first(library, group).score < 2.5
    reopen(library, group.takes[0])
    assert first(library, group).is_held


def test_silent_files_are_one_question_and_another_brings_it_back(library, group):
    set_analysis(library, group.takes[0], REFUSED, group.sentences[0].id)
    hand_in(library, group, REFUSED)
    [question] = asked(library, group)
    assert not question.can_accept
    question.ask_again(library)
    assert first(library, group).is_waiting
    hand_in(library, group, REFUSED, seed=98)
    asked(library, group)[0].rescore(library, 2)
    assert first(library, group).text == "40"


def test_a_new_concern_ends_a_decision_to_use_the_takes_but_not_her_own_score(library):
    group = add_class_with_takes(library, [5], texts=(TEXT, "Never read."))
    for choice, is_held in ((Choice.AS_READ, True), (Choice.OWN_SCORE, False)):
        find(library, group)
        decide(library, group.week, [first(library, group)], choice, 4)
        find(library, group, Concern.SYNTHETIC_VOICE)
        assert first(library, group).is_held is is_held


def test_a_copy_holds_both_while_their_students_differ_and_outlives_the_other(library, group):
    one, other = group.takes
    note_copy(library, one, Span(0.0, 3.0), other, Span(0.1, 3.1))
    assert [question.concerns for question in asked(library, group)] == [("copy",)] * 2
    [place] = places_of(library, get_take(library, one), get_analysis(library, one), [Concern.COPY])
    assert (place.span, place.twin.id, place.twins_span) == (Span(0.0, 3.0), other, Span(0.1, 3.1))
    set_student(library, other, group.students[0].id)
    assert not asked(library, group)
    library.undo()
    delete_takes(library, [other])
    assert first(library, group).is_held


def test_accuracy_is_weighed_in_as_the_rules_say_except_in_her_own_score(library, group):
    careless = analysis_near(5, misread=(1, 2))  # 9 of 11 words: 3.18 on the scale
    set_analysis(library, group.takes[0], careless, group.sentences[0].id)
    labels.set_label(library, group.takes[0], 1, 5)
    assert [first(library, group, accuracy_weight=w).score for w in (0, 0.5, 1)] == [5, 4.09, 3.18]
    careful = hand_in(library, group, analysis_near(4))
    labels.set_label(library, careful, 1, 4)
    save_rules(library, group.week, replace(DEFAULT_RULES, accuracy_weight=0.5))
    assert grade_sheet(library, group.week).grades[0].score == 4.5
    set_override(library, group.takes[0], 5)
    assert grade_sheet(library, group.week).grades[0].score == 5
