"""Growth, worries and what a report says, in words. A report speaks to the child, and never judges."""

from collections.abc import Iterable

from fluency_desktop.library.growth.class_growth import ClassGrowth
from fluency_desktop.library.growth.encouragement import Remark, Step, Strength
from fluency_desktop.library.growth.metrics import Metric
from fluency_desktop.library.growth.results import Result
from fluency_desktop.library.growth.trends import change_in
from fluency_desktop.library.growth.worries import Worry
from fluency_desktop.messages.takes import accuracy_text
from fluency_desktop.translation import listing, number, tr, tr_count, tr_later

NO_FIGURE = "–"
_METRICS = {
    Metric.TIMED_RATE: tr_later("Words correct a minute, timed"),
    Metric.PASSAGE_RATE: tr_later("Words correct a minute, untimed"),
    Metric.ACCURACY: tr_later("Share of words read correctly"),
    Metric.FLUENCY: tr_later("Fluency, from 1 to 5"),
}
_WORRIES = {
    Worry.SLIPPING: (tr_later("Slipping"), tr_later("The last two readings were well under those before.")),
    Worry.SUDDEN_FALL: (
        tr_later("Sudden fall"),
        tr_later("The latest reading is far under those before. Listen to it, and check its marks."),
    ),
    Worry.UNDER_THE_LINE: (
        tr_later("Off track"),
        tr_later("The latest readings are all under the line to the goal."),
    ),
    Worry.FAR_BELOW_CLASS: (
        tr_later("Well below"),
        tr_later("The latest reading is far below the middle of the class."),
    ),
    Worry.NOTHING_LATELY: (
        tr_later("Missed two"),
        tr_later("Nothing was read for the last two assignments."),
    ),
}
_REMARKS: dict[Strength | Step, str] = {
    Strength.GOAL_REACHED: tr_later("You have reached your goal."),
    Strength.BEST_YET: tr_later("You read more words a minute than ever before."),
    Strength.SMOOTHER: tr_later("You read more smoothly than in your first reading for this class."),
    Strength.EVERY_WORD: tr_later("Every word that you read was right."),
    Strength.NEARLY_ALL: tr_later("Nearly every word that you read was right."),
    Strength.FLOWED: tr_later("Your reading flowed, and was easy to follow."),
    Strength.LONG_WORD: tr_later("You read the long word {words} correctly."),
    Strength.KEPT_TRYING: tr_later("You kept trying, and that is how it gets easier."),
    Step.KEEP_PLACE: tr_later(
        "Keep your place with a finger, or with a card under the line, so that every word gets its turn."
    ),
    Step.READ_TOGETHER: tr_later(
        "Read with someone for a few minutes each day. Listen to one sentence, then read it back. "
        "Short, easy books are just right for this."
    ),
    Step.PRACTISE_WORDS: tr_later(
        "Practise {words}. Say each one slowly with someone, then read the whole sentence again."
    ),
    Step.JOIN_WORDS: tr_later(
        "Read a few words in one breath, as you do when you talk. Pick one sentence, and read it until it "
        "sounds like talking."
    ),
    Step.READ_AGAIN: tr_later(
        "Read a page that you like aloud three times this week. Notice how it gets easier each time."
    ),
    Step.GO_FURTHER: tr_later(
        "Try a book that is a little harder. Read a page to someone, and let your voice show what it means."
    ),
}


def metric_name(metric: Metric) -> str:
    return tr(_METRICS[metric])


def figure_text(metric: Metric, value: float | None) -> str:
    if value is None:
        return NO_FIGURE
    if metric is Metric.ACCURACY:
        return accuracy_text(value)
    return number(metric.as_shown(value), ".0f" if metric.is_rate else ".1f")


def change_text(metric: Metric, change: float | None) -> str:
    if change is None:
        return NO_FIGURE
    spec = ".0f" if metric.is_rate else ".0%" if metric is Metric.ACCURACY else ".1f"
    if not float(format(change, spec).rstrip("%")):
        return number(0, spec)
    return number(change, f"+{spec}").replace("-", "−")


def cell_text(metric: Metric, result: Result | None) -> str:
    """Of a student's work for one assignment."""
    if result is None:
        return NO_FIGURE
    if (value := metric.of(result)) is None:
        return tr("Held") if result.is_held else tr("No result")
    return figure_text(metric, value)


def worry_names(worries: Iterable[Worry]) -> str:
    return listing((tr(_WORRIES[worry][0]) for worry in worries), "unit-short")


def worry_advice(worries: Iterable[Worry]) -> str:
    return " ".join(tr(_WORRIES[worry][1]) for worry in worries)


def worry_key(worry: Worry) -> str:
    return tr("{note}: {meaning}", note=worry_names([worry]), meaning=worry_advice([worry]))


def class_figures(growth: ClassGrowth) -> list[tuple[str, str]]:
    """Each with its caption."""
    metric, points, (reached, aiming) = growth.metric, growth.points, growth.at_goal
    return [
        (figure_text(metric, points[-1].value if points else None), tr("Latest, class median")),
        (change_text(metric, change_in(points, metric)), tr("Since the first")),
        (tr("{some} of {total}", some=reached, total=aiming) if aiming else NO_FIGURE, tr("At their goal")),
        (number(len(growth.behind)), tr("May be falling behind")),
    ]


def held_note(growth: ClassGrowth) -> str:
    return tr_count(
        len(growth.held),
        "{count} result is held for your decision, and left out until then.",
        "{count} results are held for your decision, and left out until then.",
    )


def medians_credit() -> str:
    return tr(
        "US medians: Hasbrouck and Tindal (2017), on unpractised text of the pupils’ own grade. They are not "
        "norms for learners of English as a foreign language."
    )


def home_tips() -> list[str]:
    return [
        tr("Listen to some reading aloud for a few minutes on most days. You do not need to know English."),
        tr("At a hard word, wait a few seconds before you help. Praise a slip that is put right."),
        tr("Ask what the text was about, in any language. Understanding matters more than speed."),
    ]


def remark_text(remark: Remark) -> str:
    match remark.kind:
        case Strength.FASTER:
            return tr_count(
                remark.count,
                "You read {count} more word a minute than in your first reading for this class.",
                "You read {count} more words a minute than in your first reading for this class.",
            )
        case Strength.SELF_CORRECTED:
            return tr_count(
                remark.count,
                "You noticed a slip and put it right by yourself.",
                "You noticed {count} slips and put them right by yourself.",
            )
        case Strength.LONG_RUN:
            return tr_count(
                remark.count,
                "You read {count} word in a row without a slip.",
                "You read {count} words in a row without a slip.",
            )
        case Strength.WORDS_READ:
            return tr_count(
                remark.count, "You read {count} word correctly.", "You read {count} words correctly."
            )
    words = listing(tr("“{word}”", word=word) for word in remark.words)
    return tr(_REMARKS[remark.kind], words=words)
