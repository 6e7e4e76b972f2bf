import random
import time
from datetime import datetime

import pytest
from msgspec.structs import replace

from fluency_desktop.analysis.running_record import WordMark
from fluency_desktop.errors import FluencyError
from fluency_desktop.library.classes.assignments import choose_students, list_assignments, set_time_limit
from fluency_desktop.library.classes.classes import add_class, all_classes
from fluency_desktop.library.classes.sentences import sentences_of_set
from fluency_desktop.library.classes.students import add_student
from fluency_desktop.library.grading.grades import decide, grade_sheet
from fluency_desktop.library.grading.situation import Choice
from fluency_desktop.library.growth.class_growth import ClassGrowth
from fluency_desktop.library.growth.encouragement import Step, Strength
from fluency_desktop.library.growth.goals import Goal, Goals, end_of_school_year, set_goal
from fluency_desktop.library.growth.hard_words import add_practice_set, hard_words
from fluency_desktop.library.growth.metrics import Metric
from fluency_desktop.library.growth.reports import reports
from fluency_desktop.library.growth.results import DAY, class_results, occasions, result_of
from fluency_desktop.library.growth.worries import Worry
from fluency_desktop.library.takes.records import accept_concerns, list_takes, set_aside, set_override
from fluency_desktop.library.takes.word_marks import mark_words
from fluency_desktop.library.upkeep.erasure import erase, plan_student_erasure
from fluency_desktop.messages.growth import remark_text
from tests.builders import WEAK_MATCH
from tests.made_up_class import NAMES, add_class_with_takes
from tests.made_up_growth import PASSAGE, add_cohort, hand_in, timed_analysis, timed_assignment

WORDS = [word.text for word in timed_analysis(1).words]


class School:
    """Each row is a student's words correct in tests a fortnight apart; None is no take."""

    def __init__(self, library, *rows):
        self.library, self.id = library, add_class(library, "3B").id
        self.students = [add_student(library, self.id, name).id for name in NAMES[: len(rows)]]
        self.tests, self.takes = [], []
        for number, rates in enumerate(zip(*rows, strict=True)):
            readings = [timed_analysis(r) if isinstance(r, int) else r for r in rates]
            self.tests.append(timed_assignment(library, self.id, f"Test {number}"))
            given = {student: r for student, r in zip(self.students, readings, strict=True) if r}
            self.takes.append(hand_in(library, self.tests[-1], given, 14 * (len(rows[0]) - number)))

    def growth(self, metric=None):
        return ClassGrowth(self.library, self.id, metric)

    def rates(self, student=0):
        return [point.value for point in self.growth().readers[student].points]

    def worries(self):
        return [set(reader.worries) for reader in self.growth().readers]

    def report(self, test=-1):
        sheet = grade_sheet(self.library, self.tests[test])
        return next(reports(self.library, sheet, sheet.grades))


def test_a_class_is_its_median_and_each_student_their_own_line(library):
    growth = School(library, [40, 50], [60, 66], [90, 95]).growth()
    assert growth.metric is Metric.TIMED_RATE
    assert [point.value for point in growth.points] == [60, 66]
    assert [(reader.latest, reader.change) for reader in growth.readers] == [(50, 10), (66, 6), (95, 5)]


def test_the_teachers_marks_count(library):
    school = School(library, [timed_analysis(50, misread=[3, 9])])
    mark_words(library, school.takes[0][0], [3], WordMark.CORRECT)
    assert (school.rates(), school.growth(Metric.ACCURACY).readers[0].latest) == ([49], 0.98)


def test_a_held_take_is_left_out_until_it_is_accepted_and_one_set_aside_for_good(library):
    school = School(library, [40, timed_analysis(150, findings=WEAK_MATCH), 44])
    assert (school.rates(), len(school.growth().held)) == ([40, 44], 1)
    accept_concerns(library, school.takes[1][0], [WEAK_MATCH[0].concern])
    assert (school.rates(), school.growth().held) == ([40, 150, 44], [])
    set_aside(library, school.takes[2])
    assert school.rates() == [40, 150]


def test_her_own_score_for_the_assignment_does_not_vouch_for_a_doubted_count(library):
    school = School(library, [timed_analysis(150, findings=WEAK_MATCH)])
    decide(library, school.tests[0], grade_sheet(library, school.tests[0]).grades, Choice.OWN_SCORE, 2)
    assert (school.rates(), school.growth(Metric.FLUENCY).readers[0].latest) == ([], 2)


def test_results_are_those_of_the_grades_whatever_has_happened_to_the_takes(library):
    group, chance = add_cohort(library, "B", 8, 1, 3), random.Random(1)
    takes = list_takes(library, class_id=group.id)
    for take in chance.sample(takes, 5):
        retake = timed_analysis(
            70, score=chance.uniform(1, 5), text=take.text, findings=WEAK_MATCH * (take.id % 2)
        )
        hand_in(library, take.assignment_id, {take.student_id: retake})
    set_aside(library, [take.id for take in chance.sample(takes, 3)])
    for take in chance.sample(takes, 3):
        set_override(library, take.id, 2)
    known = occasions(library, [found.id for found in list_assignments(library, group.id)])
    expected = {
        (grade.student.id, row): result_of(grade, occasion)
        for row, occasion in known.items()
        for grade in grade_sheet(library, row).grades
    }
    results = class_results(library, group.id)
    assert len(results) == 24
    for result in results:
        graded = expected[result.student_id, result.occasion.id]
        figures = [(r.fluency, r.accuracy, r.words_a_minute, r.is_held) for r in (result, graded)]
        assert figures[0] == pytest.approx(figures[1])


def test_rates_of_sentences_and_untimed_passages_never_join_the_timed_line(library):
    school = School(library, [40, 120])
    set_time_limit(library, school.tests[1], None)
    assert (school.rates(), school.growth(Metric.PASSAGE_RATE).readers[0].latest) == ([40], 120)
    sentences = add_class_with_takes(library, [3])
    assert ClassGrowth(library, sentences.id, Metric.TIMED_RATE).metrics == [Metric.FLUENCY, Metric.ACCURACY]


def test_a_student_is_followed_across_classes_with_each_years_us_medians(library):
    group = add_cohort(library, "B", 2, 3, 2)
    for found in all_classes(library):
        set_goal(library, Goal(found.id, None, time.time(), us_grade=int(found.name[0])))
    growth = ClassGrowth(library, group.id)
    student = growth.readers[0].student.id
    assert len(growth.trend(student).points) == 2
    trend = growth.trend_of_all_years(library, student)
    assert len(trend.points) == len(growth.trend_of_all_years(library).points) == 6
    assert [[value for _, value in line] for _, line in trend.medians] == [
        [29, 60],
        [50, 84, 100],
        [83, 97, 112],
    ]
    assert not ClassGrowth(library, group.id, Metric.FLUENCY).trend(student).medians


@pytest.mark.parametrize(
    ("first_month", "months"),
    [(9, ["2026-09", "2027-01", "2027-05"]), (2, ["2026-02", "2026-06", "2026-10"])],
)
def test_the_seasons_follow_the_school_year(first_month, months):
    november = datetime(2026, 11, 20).timestamp()
    medians = Goal(1, None, 0, us_grade=2, first_month=first_month).medians(november)
    assert [f"{datetime.fromtimestamp(when):%Y-%m}" for when, _ in medians] == months
    assert 0 < end_of_school_year(november, first_month) - november < 366 * DAY


def test_who_is_falling_behind(library):
    steady = [80, 82, 84, 86, 88]
    school = School(library, *[steady] * 5, [90, 92, 91, 72, 70], [40] * 5, [80, 82, 84, None, None])
    assert school.worries() == [set()] * 5 + [
        {Worry.SLIPPING},
        {Worry.FAR_BELOW_CLASS},
        {Worry.NOTHING_LATELY},
    ]
    choose_students(library, school.tests[-1], school.students[:7])
    set_goal(library, Goal(school.id, school.students[6], time.time(), 42))
    set_goal(library, Goal(school.id, school.students[0], time.time(), 130))
    assert [school.worries()[n] for n in (0, 6, 7)] == [{Worry.UNDER_THE_LINE}, set(), set()]


def test_a_harder_text_for_everyone_is_nobodys_slip(library):
    assert School(library, *[[90, 92, 91, 72, 70]] * 5).worries() == [set()] * 5


def test_a_sudden_fall_is_noted_at_once_unless_the_class_fell_too(library):
    assert School(library, *[[110, 75]] * 5, [140, 70]).worries() == [set()] * 5 + [{Worry.SUDDEN_FALL}]


def test_a_goal_is_checked_undone_and_erased_with_its_student(library):
    school = School(library, [40], [50])
    own = Goal(school.id, school.students[0], time.time(), 45)
    with pytest.raises(FluencyError, match="range"):
        set_goal(library, replace(own, accuracy=95))
    set_goal(library, replace(own, student_id=None))
    set_goal(library, replace(own, words_a_minute=40))
    assert school.growth().at_goal == (2, 2)
    library.undo()
    assert school.growth().at_goal == (1, 2)
    library.redo()
    erase(library, plan_student_erasure(library, school.students[0]))
    assert Goals(library).own(school.id, school.students[0]) is None


def test_hard_words_follow_her_marks_and_leave_out_held_takes_and_lost_lines(library):
    lost_line = {"misread": [4], "skipped": range(20, 26)}
    school = School(
        library,
        [timed_analysis(60, **lost_line)],
        [timed_analysis(60, **lost_line)],
        [timed_analysis(60, misread=[4, 22])],
        [timed_analysis(60, misread=[22, 50], findings=WEAK_MATCH)],
        [30],
    )
    assert [word[:3] for word in hard_words(library, school.tests)] == [(WORDS[4], 3, 4)]
    mark_words(library, school.takes[0][4], [22], WordMark.TOLD)
    words = hard_words(library, school.tests)
    assert [word[:3] for word in words] == [(WORDS[4], 3, 4), (WORDS[22], 2, 4)]
    sets = [add_practice_set(library, "Hard", words) for _ in range(2)]
    assert [made.name for made in sets] == ["Hard", "Hard (2)"]
    for word, sentence in zip(words, sentences_of_set(library, sets[0].id), strict=True):
        assert word.word in sentence.text
        assert sentence.text in PASSAGE
        assert sentence.text.endswith((".", "”", '"'))


@pytest.mark.parametrize(
    ("reading", "step"),
    [
        ({"skipped": range(10, 16)}, Step.KEEP_PLACE),
        ({"misread": range(0, 60, 3)}, Step.READ_TOGETHER),
        ({"misread": range(0, 60, 10)}, Step.PRACTISE_WORDS),
        ({"score": 2}, Step.JOIN_WORDS),
        ({"score": 4.5}, Step.GO_FURTHER),
    ],
)
def test_a_report_has_something_good_and_one_step_for_any_reading(library, reading, step):
    report = School(library, [timed_analysis(60, **reading)]).report()
    assert report.step.kind is step
    assert 2 <= len(report.strengths) <= 3
    assert all(remark_text(remark).endswith(".") for remark in (*report.strengths, report.step))


def test_a_report_praises_only_growth_that_there_was_and_ends_with_its_own_reading(library):
    school = School(library, [40, 52, 30])
    faster, slower = school.report(1), school.report(2)
    assert [point.value for point in faster.trend.points] == [40, 52]
    assert remark_text(faster.strengths[0]).startswith("You read 12 more words a minute")
    assert not {remark.kind for remark in slower.strengths} & {Strength.FASTER, Strength.BEST_YET}


def test_a_held_report_says_nothing_of_the_reading(library):
    report = School(library, [40, timed_analysis(150, findings=WEAK_MATCH)]).report()
    assert (report.readings, report.strengths, report.result.words_a_minute) == ([], [], None)
    assert [point.value for point in report.trend.points] == [40]
