"""Lays results out as Markdown, with the published figures in brackets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

import numpy as np

from fluency_desktop.scoring.agreement import Agreement
from fluency_desktop.training.study import published
from fluency_desktop.training.study.classification_paper import ClassificationResults, Marks
from fluency_desktop.training.study.orars_paper import SHIPPED, OrarsResults, Outcome
from fluency_desktop.training.study.wording import counted

_MEASURES = ("Corr", "MAE", "Fine %", "Coarse %", "Corr, scored takes")
_DECIMALS = (3, 3, 1, 1, 3)


def orars_tables(results: OrarsResults) -> list[str]:
    features = zip(results.features.items(), published.FEATURE_CORRELATIONS, strict=True)
    rows = {
        **{name: [_measures(raters)] for name, raters in results.raters.items()},
        **{name: _outcomes([outcome]) for name, outcome in results.systems.items() if name != SHIPPED},
        "ORARS": _outcomes(draw.soft for draw in results.draws),
        "ORARS, hard decisions": _outcomes(draw.hard for draw in results.draws),
        SHIPPED: _outcomes([results.systems[SHIPPED]]),
    }
    sweep = []
    for count in dict.fromkeys(draw.per_bucket for draw in results.draws):
        draws = [draw for draw in results.draws if draw.per_bucket == count]
        soft, hard = _cells(_outcomes(d.soft for d in draws)), _cells(_outcomes(d.hard for d in draws))
        sweep.append([str(count), *soft[:4], *hard[:2]])
    return [
        f"## {results.dataset}: ordinal regression",
        f"{counted(results.tested, 'take')} tested. The app gives no score to {results.unscored}, "
        "and these count as 1 for every system.",
        "### Each feature's correlation with the rating (table 2)",
        _table(
            ["Feature", "Corr"], [[name, _figure([ours], 3, theirs)] for (name, ours), theirs in features]
        ),
        "### Agreement with the rating (table 3)",
        "Fine is the share less than 0.5 off, and coarse the share 1.5 or more off. "
        f"ORARS is the mean and deviation over {len(results.draws)} draws of anchors.",
        _table(
            ["System", *_MEASURES],
            [[name, *_cells(runs, published.AGREEMENT.get(name, ()))] for name, runs in rows.items()],
        ),
        "### Anchors in a bucket",
        f"Buckets 1 to 5 give at most {', '.join(map(str, results.most_anchors.values()))} anchors.",
        _table(["Anchors", *_MEASURES[:4], "Corr, hard", "MAE, hard"], sweep),
    ]


def classification_tables(results: ClassificationResults) -> list[str]:
    theirs = published.CLASSIFICATION.get(results.dataset, ())
    rows = [
        [features, *(_marks(*pair) for pair in zip_longest(cells.values(), their_row or ()))]
        for (features, cells), their_row in zip_longest(results.cells.items(), theirs)
    ]
    chosen = Counter(chain(*results.chosen_features)).most_common()
    votes = ", ".join(f"{name.replace('_', ' ')} ({folds})" for name, folds in chosen)
    return [
        f"## {results.dataset}: classification",
        f"Accuracy / {results.average} F1, in percent, over {counted(results.tested, 'take')}.",
        _table(["Features", *next(iter(results.cells.values()))], rows),
        f"Majority class: {_marks(results.majority)}. Shipped scorer: {_marks(results.shipped)}.",
        *[f"Fluency features chosen, and in how many folds: {votes}."] * bool(chosen),
    ]


def _measures(found: Agreement) -> list[float]:
    return [found.correlation, found.mean_absolute_error, 100 * found.fine, 100 * found.coarse]


def _outcomes(outcomes: Iterable[Outcome]) -> list[list[float]]:
    return [[*_measures(outcome.every_take), outcome.scored_correlation] for outcome in outcomes]


def _cells(runs: Sequence[Sequence[float]], theirs: Sequence[float] = ()) -> list[str]:
    """A cell for each measure, from a row of measures for each run."""
    return [_figure(*parts) for parts in zip_longest(zip(*runs, strict=True), _DECIMALS, theirs)]


def _figure(runs: Sequence[float] | None, decimals: int, theirs: float | None) -> str:
    text = "–" if runs is None or np.isnan(runs).any() else f"{np.mean(runs):.{decimals}f}"
    if runs and len(runs) > 1 and text != "–":
        text += f" ± {np.std(runs, ddof=1):.{decimals}f}"
    return text if theirs is None else f"{text} ({theirs:.{decimals}f})"


def _marks(ours: Marks, theirs: tuple[float, float] | None = None) -> str:
    text = f"{100 * ours.accuracy:.2f} / {100 * ours.f1:.2f}"
    return f"{text} ({theirs[0]:.2f} / {theirs[1]:.2f})" if theirs else text


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])
