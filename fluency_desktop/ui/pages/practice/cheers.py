"""What a new take has won."""

from fluency_desktop.library.takes.habits import DAILY_GOAL, Habits
from fluency_desktop.library.takes.practice import Standing
from fluency_desktop.translation import tr

Standings = dict[str | None, Standing]


def has_new_best(before: Standings, now: Standings) -> bool:
    """By the scores as they are shown. A change of anchors moves scores too, but adds no take."""
    return any(
        standing.count > before[text].count
        and round(standing.latest.score or 0, 1) > round(before[text].best, 1)
        for text, standing in now.items()
        if text and text in before
    )


def cheer(before: Habits, now: Habits, *, is_new_best: bool) -> str:
    if before.takes_today < DAILY_GOAL <= now.takes_today:
        return (
            tr("All your stars for today, and a new best!")
            if is_new_best
            else tr("You have all your stars for today!")
        )
    return tr("A new best for this text!") if is_new_best else ""
