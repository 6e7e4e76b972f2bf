"""The teacher's marks on words, and all that follows from them."""

import random

import pytest
from msgspec.structs import replace

from fluency_desktop.analysis.findings import with_findings
from fluency_desktop.analysis.measuring import Measured
from fluency_desktop.analysis.records import Analysis, Span, Status, Word, WordStatus
from fluency_desktop.analysis.running_record import RunningRecord, WordMark, carried_over
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.analysis.word_counts import with_word_counts
from fluency_desktop.concerns import Concern
from fluency_desktop.library.grading.grades import grade_sheet, record_export
from fluency_desktop.library.grading.rules import DEFAULT_RULES, save_rules
from fluency_desktop.library.takes.measuring import measure_again
from fluency_desktop.library.takes.overview import HardWord, class_overview
from fluency_desktop.library.takes.records import delete_takes, get_analysis, get_take, set_override
from fluency_desktop.library.takes.word_marks import clear_marks, mark_words, running_record, set_last_word
from fluency_desktop.reasons import Reason
from tests.builders import TEXT, made_up_analysis
from tests.made_up_class import add_class_with_takes, analysis_near, contents, set_analysis

WORDS = TEXT.rstrip(".").split()  # eleven


@pytest.fixture
def group(library):
    return add_class_with_takes(library, [4, 3])


@pytest.fixture
def take(group):
    return group.takes[0]


def figures(library, take_id):
    take = get_take(library, take_id)
    stored = take.words_correct, take.words_correct_per_minute, take.accuracy
    assert stored == running_record(library, take_id).figures
    return stored


def found_again(library, group, text=TEXT, score=4, **faults):
    analysis = with_findings(analysis_near(score, text, **faults), Prompt.from_text(text).words, (), ())
    set_analysis(library, group.takes[0], analysis, group.sentences[0].id)


def timed(reached, seconds=30, **faults):
    analysis = made_up_analysis(time_limit=seconds, duration=seconds + 2, **faults)
    words = (*analysis.words[:reached], *(Word(text, WordStatus.NOT_REACHED) for text in WORDS[reached:]))
    return replace(analysis, words=words, measures=with_word_counts(analysis.measures, words, seconds))


@pytest.mark.parametrize(
    ("mark", "correct"),
    [("correct", 10), ("self_corrected", 10), ("misread", 9), ("skipped", 9), ("told", 9)],
)
def test_a_mark_counts_at_once_and_is_kept_apart_from_the_apps(library, group, take, mark, correct):
    found_again(library, group, misread=[1, 4])
    apps, before = get_analysis(library, take), contents(library)
    mark_words(library, take, [4], WordMark(mark))
    rate = round(60 * correct / apps.reading.duration, 1)
    assert figures(library, take) == (correct, rate, round(correct / 11, 3))
    assert running_record(library, take).words[4].told == (mark == "told")
    assert get_analysis(library, take) == apps
    library.undo()
    assert contents(library) == before
    library.redo()
    assert figures(library, take)[0] == correct
    mark_words(library, take, [4], None)
    assert contents(library) == before


def test_the_last_word_of_a_timed_reading_moves_either_way_and_the_time_stays():
    record = RunningRecord(timed(6, misread=[1]))
    assert record.figures == (5, 10, 0.833)
    assert record.ending_at(3).figures == (3, 6, 0.75)
    assert record.ending_at(8).figures == (8, 16, 0.889)
    assert record.with_mark([7], WordMark.TOLD).figures == (6, 12, 0.75)
    assert record.ending_at(3).with_mark([4], WordMark.MISREAD).figures == (3, 6, 0.6)
    assert record.with_mark([5], WordMark.MISREAD).ending_at(3).figures == (3, 6, 0.75)


def test_an_earlier_last_word_never_raises_the_rate_of_a_timed_reading():
    finished = RunningRecord(made_up_analysis(time_limit=30))  # in four seconds
    assert finished.ending_at(4).figures == (5, 10, 1)


def test_the_time_of_an_untimed_reading_ends_with_its_last_word(library, take):
    words = get_analysis(library, take).words
    set_last_word(library, take, 4)
    assert figures(library, take) == (5, round(300 / (words[4].end - words[0].start), 1), 1)
    assert not get_take(library, take).concerns
    assert {word.status for word in running_record(library, take).words[5:]} == {WordStatus.NOT_REACHED}


def test_marks_outlast_a_new_model_and_so_does_their_undo(library, group, take):
    mark_words(library, take, [2], WordMark.TOLD)
    mark_words(library, take, [4], WordMark.CORRECT)
    newer = analysis_near(3, misread=[4, 7])
    measure_again(library, [get_take(library, take)], lambda _: [], lambda *_: Measured(newer))
    assert figures(library, take)[0] == 9
    library.undo()
    assert figures(library, take)[0] == 8
    library.undo()
    assert figures(library, take)[0] == 9 and get_take(library, take).marked is None


def test_marks_follow_their_words_through_an_edit_and_wait_out_another_text(library, group, take):
    mark_words(library, take, [3, 4], WordMark.MISREAD)  # three small
    set_last_word(library, take, 8)  # round
    edited = "Now my big sister keeps three tiny fish in a round bowl."
    for text, marks, last in (
        (edited, [5], 10),
        ("We walk to a small shop in the town.", [], None),
        (TEXT.upper(), [3, 4], 8),
        (edited, [5], 10),
    ):
        found_again(library, group, text)
        record = running_record(library, take)
        assert (sorted(record.marks), record.last_word) == (marks, last)
    assert figures(library, take)[::2] == (10, 0.909)
    mark_words(library, take, [0], WordMark.SKIPPED)
    assert library.query("SELECT word, text FROM word_marks ORDER BY 1") == [(0, "Now"), (5, "three")]


def test_one_edit_anywhere_leaves_every_other_mark_on_its_word():
    chance = random.Random(0)
    for _ in range(300):
        before = [word for n in range(15) for word in (chance.choice(["the", "a"]), f"noun{n}")]
        place, removed, added = chance.randrange(1, 30, 2), chance.randrange(2), chance.randrange(3)
        now = [*before[:place], *["new"] * added, *before[place + removed :]]
        analysis = Analysis(Status.SCORED, "", words=tuple(map(Word, now)))
        word = chance.choice([n for n in range(30) if abs(n - place) > 1])
        moved = word + (added - removed) * (word > place)
        record = carried_over(analysis, before, {word: WordMark.TOLD}, word)
        assert (record.marks, record.last_word) == ({moved: WordMark.TOLD}, moved)
        assert 0 <= carried_over(analysis, before, {}, place).last_word < len(now)


@pytest.mark.parametrize(
    ("fault", "concern"), [("misread", Concern.WRONG_WORDS), ("skipped", Concern.TEXT_MISSING)]
)
def test_holds_about_words_go_and_come_with_her_marks(library, group, take, fault, concern):
    def held_for():
        return grade_sheet(library, group.week).grades[0].situation.concerns

    found_again(library, group, **{fault: range(2, 6)})
    assert held_for() == {concern}
    mark_words(library, take, range(2, 5), WordMark.CORRECT)
    assert not held_for()
    mark_words(library, take, range(6, 10), WordMark(fault))
    assert held_for() == {concern}
    assert running_record(library, take).analysis.findings[0].end > get_analysis(library, take).words[8].end
    clear_marks(library, take)
    assert held_for() == {concern} and get_take(library, take).marked is None


def test_her_marks_decide_the_words_that_a_class_stumbles_on(library, group, take):
    found_again(library, group, misread=[1])
    mark_words(library, group.takes[1], [1], WordMark.TOLD)
    assert class_overview(library, group.id).stumbles == [HardWord("sister", 2)]
    mark_words(library, take, [1], WordMark.SELF_CORRECTED)
    assert class_overview(library, group.id).stumbles == [HardWord("sister", 2)]
    mark_words(library, take, [1], WordMark.CORRECT)
    assert not class_overview(library, group.id).stumbles


@pytest.mark.parametrize(("weight", "drop"), [(0, 0), (0.5, 0.45)])
def test_her_marks_move_an_exported_grade_by_its_accuracy_alone(library, group, take, weight, drop):
    def export():
        sheet = grade_sheet(library, group.week)
        record_export(library, sheet, sheet.grades)
        return sheet.grades[0].score

    save_rules(library, group.week, replace(DEFAULT_RULES, accuracy_weight=weight))
    exported = export()
    found_again(library, group, score=2)
    mark_words(library, take, [3], WordMark.MISREAD)
    marked = export()
    assert marked == pytest.approx(exported - drop, abs=0.011)
    found_again(library, group, misread=[6])
    assert export() == marked


def test_a_refused_take_is_marked_by_hand_as_on_paper(library, group, take):
    refused = Analysis(
        Status.TOO_NOISY, "any", Reason.TOO_NOISY, duration=33, text=TEXT, words=tuple(map(Word, WORDS)),
        reading=Span(1, 28), time_limit=30,
    )  # fmt: skip
    set_analysis(library, take, refused, group.sentences[0].id)
    assert figures(library, take) == (None, None, None)
    mark_words(library, take, [2], WordMark.MISREAD)
    assert figures(library, take) == (10, 22.2, 0.909)
    set_last_word(library, take, 7)
    assert figures(library, take) == (7, 14, 0.875)
    assert grade_sheet(library, group.week).grades[0].is_held  # fluency is still hers to give
    set_override(library, take, 3)
    assert grade_sheet(library, group.week).grades[0].text == "60"


def test_the_least_certain_words_come_first_and_leave_once_marked():
    analysis = timed(9, misread=[2, 5], skipped=[7])
    chances = {0: 0.99, 2: 0.95, 4: 0.55, 5: 0.7}
    words = tuple(replace(word, confidence=chances.get(n)) for n, word in enumerate(analysis.words))
    record = RunningRecord(replace(analysis, words=words))
    assert record.doubtful == [4, 5, 2, 7]
    assert record.with_mark([5], WordMark.MISREAD).ending_at(6).doubtful == [4, 2]


def test_what_cannot_be_marked_changes_nothing(library, group, take):
    analysis = analysis_near(4)
    words = (replace(analysis.words[0], optional=True), *analysis.words[1:])
    set_analysis(library, take, replace(analysis, words=words), None)
    mark_words(library, take, [-1, 0, 11], WordMark.MISREAD)
    set_last_word(library, take, 11)
    assert library.next_undo == "Measure"


def test_marks_come_back_with_a_deleted_take(library, take):
    mark_words(library, take, [1], WordMark.SKIPPED)
    before = contents(library)
    delete_takes(library, [take])
    assert not library.query("SELECT * FROM word_marks")
    library.undo()
    assert contents(library) == before
