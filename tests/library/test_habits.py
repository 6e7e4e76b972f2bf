from datetime import date, timedelta

import pytest

from fluency_desktop.analysis.records import Status
from fluency_desktop.library.classes.bundled import bundled_sets
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.library.takes.habits import Habits, habits_of
from fluency_desktop.library.takes.levels import level_of, next_text
from fluency_desktop.library.takes.practice import PracticeTake
from tests.made_up_class import add_class_with_takes
from tests.made_up_practice import practise

SETS = bundled_sets()


def takes(*readings):
    """Each is a set's number, a text's number and a score."""
    return [
        PracticeTake(n, None, SETS[level].texts[text], n, Status.SCORED, None, score, "")
        for n, (level, text, score) in enumerate(readings, 1)
    ]


def easy(level, count=5):
    return [(level, text, 4.4) for text in range(count)]


@pytest.mark.parametrize(
    ("readings", "level"),
    [
        ([], 0),
        (easy(0, 4), 0),
        (easy(0), 1),
        (easy(1, 3), 2),
        (easy(5, 3), 5),
        ([(0, 0, 4.8)] * 9, 0),
        ([(2, 0, 1.5)], 2),
        ([(2, 0, 1.5), (2, 1, 2.5)], 1),
        ([(2, 0, 1.5), (2, 0, 3.5), (2, 1, 2.5)], 2),
        ([(0, 0, 1.5), (0, 1, 1.5)], 0),
        ([*easy(0), (1, 0, 2.0), (1, 1, 2.0), (0, 5, 4.4)], 0),
    ],
)
def test_her_level_follows_her_latest_scores(readings, level):
    assert level_of(takes(*readings)) is SETS[level]


def test_the_next_text_is_unread_or_read_longest_ago_and_never_the_open_one():
    stories = SETS[1].texts
    assert next_text(takes((1, 0, 3.0)), besides=stories[1]) == (SETS[1], stories[2])
    assert next_text(takes((1, 1, 3.0), (1, 0, 3.0), (1, 2, 3.0)))[1] == stories[1]


def test_a_missed_day_takes_no_record_away():
    today = date(2026, 3, 2)
    habits = Habits(today, {today - timedelta(ago): count for ago, count in {0: 1, 2: 7, 3: 5, 4: 1}.items()})
    assert (habits.takes_today, habits.most_in_a_day, habits.most_days_in_a_row) == (1, 7, 3)
    assert [count for _, count in habits.last_week] == [0, 0, 1, 5, 7, 0, 1]


def test_class_work_and_a_low_score_win_a_star_and_the_demo_does_not(library):
    her = add_class_with_takes(library, [3, 3]).students[0].id
    practise(library, her, 1.2)
    practise(library, her, 5, flag=Flag.PLAYED_BACK)
    assert sum(habits_of(library, her).takes.values()) == 2
