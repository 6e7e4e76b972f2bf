"""Trains the summary network fold by fold, so that every take also gets a vector as an unseen speaker's."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.linear_model import GammaRegressor
from torch import Tensor
from torch.nn import functional

from fluency_desktop.analysis.acoustic.frames import Floats, Integers
from fluency_desktop.analysis.text.phones import SILENCE
from fluency_desktop.analysis.whole_reading import LEAST_FLUENCY
from fluency_desktop.training import summary
from fluency_desktop.training.corpora import RatedUtterance, Utterance, to_mos
from fluency_desktop.training.encoder import export_onnx
from fluency_desktop.training.jobs import in_parallel
from fluency_desktop.training.summary import Batch, Reducer, SequenceJudge, Summary
from fluency_desktop.training.views import CLEAN, SAME, WRONG_TEXT, Views

FOLDS = 5

# Nobody rated the fluent readers; this is an assumption.
_FLUENT_READER = 4.8
# A planted fault has no rating either: it must only cost at least this much, and end no higher than that.
_LEAST_DROP = {"pause": 0.45, "repeat": 0.3, "skip": 0.3, "rushed": 0.2, "halting": 0.8, WRONG_TEXT: 1.0}
_CEILING = {"halting": 2.0, WRONG_TEXT: 1.4}
# Nor may it cost without limit, or a reader who is really that quick would be graded down.
_MOST_DROP = {"rushed": 0.6, "skip": 1.0}
_RIDGE, _RUSHED_RIDGE, _OVERALL_WEIGHT = 1.2e5, 5e3, 32
# Against a learner's altered copy: the weight of a take as the experts heard it, and of an unrated one.
_AS_RATED, _UNRATED = 5.0, 0.2
_STEPS, _SAME_PAIRS, _FAULT_PAIRS = 700, 24, 20


@dataclass
class Table:
    """Every view of every recording, a row each."""

    utterances: list[Utterance]
    utterance: Integers
    kind: NDArray[np.str_]
    has_text: NDArray[np.bool_]
    original: Integers  # the row of the same recording as it is
    fold: Integers
    targets: Tensor  # fluency, accuracy and prosody
    overall: Tensor
    lengths: Integers
    offsets: Integers
    phones: Tensor
    traits: Tensor
    sounds: Tensor

    @property
    def is_rated(self) -> NDArray[np.bool_]:
        return np.array([isinstance(each, RatedUtterance) for each in self.utterances])[self.utterance]

    def batch(self, rows: Integers, linear: Tensor) -> Batch:
        lengths = self.lengths[rows]
        owner = np.repeat(np.arange(len(rows)), lengths)
        segments = torch.from_numpy(
            np.arange(len(owner)) + (self.offsets[rows] - (lengths.cumsum() - lengths))[owner]
        )
        owns = torch.from_numpy(np.arange(len(rows))[:, None] == owner).float()
        return Batch(
            self.phones[segments],
            self.traits[segments],
            self.sounds[segments].float(),
            self.overall[rows],
            linear[rows],
            owns,
        )


@dataclass
class HeldOut:
    """The vector of each view, from networks that never heard its speaker."""

    utterances: list[Utterance]
    kind: NDArray[np.str_]
    has_text: NDArray[np.bool_]
    original: Integers
    mos: Floats  # NaN where nobody rated the view
    vectors: Floats

    def rated_originals(self) -> tuple[Floats, Floats]:
        """The vectors and ratings of the learners' recordings as they are, with their texts."""
        rows = (self.kind == CLEAN) & self.has_text & ~np.isnan(self.mos)
        return self.vectors[rows], self.mos[rows]


def train_summary(recordings: Sequence[Views], seed: int, rounds: int = 2) -> tuple[Summary, HeldOut]:
    """`rounds` sequence judges are trained for each fold, and all of them ship."""
    reducer = _reducer(recordings)
    table, inputs = _table(recordings, reducer)
    linears = _linear_judges(table, inputs)
    outputs = [inputs @ weights[:-1] + weights[-1] for weights in linears]
    jobs = [
        (table, outputs[fold], fold, [seed, fold, turn]) for fold in range(FOLDS) for turn in range(rounds)
    ]
    judges = in_parallel("Training the judges", _train_judge, jobs)

    linear, ratings = torch.zeros(len(inputs), 2), torch.zeros(len(inputs), 3)
    with torch.no_grad():
        for judge, (_, output, fold, _) in zip(judges, jobs, strict=True):
            held = np.flatnonzero(table.fold == fold)
            linear[held] = output[held]
            for rows in np.array_split(held, len(held) // 64 + 1):
                ratings[rows] += judge(table.batch(rows, output)) / rounds
    fluency = summary.blended(linear, ratings).clamp(min=LEAST_FLUENCY)

    utterances = [table.utterances[index] for index in table.utterance]
    mos = np.array([u.mos if isinstance(u, RatedUtterance) else np.nan for u in utterances], np.float32)
    mos[~np.isin(table.kind, (CLEAN, SAME))] = np.nan
    rated, hints = ~np.isnan(mos), summary.deviation_inputs(fluency, table.overall).numpy()
    errors = GammaRegressor(alpha=0.05).fit(hints[rated], np.abs(fluency.numpy() - mos)[rated] + 0.02)

    network, mean = Summary(reducer, judges), torch.stack(linears).mean(0)
    network.linear.load_state_dict({"weight": mean[:-1].T, "bias": mean[-1]})
    network.log_deviation.load_state_dict(
        {"weight": torch.tensor(errors.coef_)[None], "bias": torch.tensor([errors.intercept_])}
    )
    deviation = torch.tensor(errors.predict(hints)).float().clamp(0.1, 1.5)
    vectors = summary.vectors(fluency, deviation, ratings, table.overall).numpy()
    return network.eval(), HeldOut(utterances, table.kind, table.has_text, table.original, mos, vectors)


def export_summary(network: Summary, example: Views, path: Path) -> None:
    inputs = {
        name: torch.from_numpy(array) for name, array in example.with_text[0].evidence._asdict().items()
    }
    export_onnx(network, inputs, ["vector"], path, fixed=("overall",))


def _reducer(recordings: Sequence[Views]) -> Reducer:
    some = [view for views in recordings[::3] for view in views.with_text if view.kind != WRONG_TEXT][::4]
    sounds = np.concatenate([view.evidence.sounds[view.stored.phones != SILENCE] for view in some])
    overall = np.array(
        [view.stored.overall for views in recordings for view in views.with_text + views.without_text]
    )
    return Reducer(torch.from_numpy(sounds), torch.from_numpy(overall))


def _table(recordings: Sequence[Views], reducer: Reducer) -> tuple[Table, Tensor]:
    """Returns the linear judge's inputs too."""
    rows: list[tuple[int, str, bool, int]] = []
    columns = []
    for index, views in enumerate(recordings):
        for has_text, group in ((True, views.with_text), (False, views.without_text)):
            if group and group[0].kind == CLEAN:
                rows += [(index, view.kind, has_text, len(rows)) for view in group]
                for view in group:
                    phones, traits, sounds, overall = map(torch.from_numpy, view.evidence)
                    pooled = summary.pooled(phones, traits, sounds)
                    columns.append((phones, traits, reducer.sounds(phones, sounds).half(), overall, pooled))
    utterance, kind, texted, original = map(np.array, zip(*rows, strict=True))
    all_phones, all_traits, all_sounds, all_overall, all_pooled = zip(*columns, strict=True)
    utterances = [views.utterance for views in recordings]
    targets, lengths = (
        np.array([_targets(u) for u in utterances], np.float32),
        np.array([len(p) for p in all_phones]),
    )
    table = Table(
        utterances,
        utterance,
        kind,
        texted,
        original,
        _folds(utterances, targets[:, 0])[utterance],
        torch.from_numpy(targets[utterance]),
        reducer.overall(torch.stack(all_overall)),
        lengths,
        lengths.cumsum() - lengths,
        *map(torch.cat, (all_phones, all_traits, all_sounds)),
    )
    return table, torch.cat([torch.stack(all_pooled), table.overall], 1)


def _targets(utterance: Utterance) -> tuple[float, float, float]:
    if not isinstance(utterance, RatedUtterance):
        return _FLUENT_READER, _FLUENT_READER, _FLUENT_READER
    # The raters' mean is steadier than their median, but lies a quarter of a point under it.
    steady = float(np.mean(utterance.raters)) + 0.25 if utterance.raters else utterance.rating
    accuracy, prosody, _ = map(to_mos, utterance.other_ratings)
    return to_mos((utterance.rating + steady) / 2), accuracy, prosody


def _folds(utterances: Sequence[Utterance], fluency: Floats) -> Integers:
    """By speaker, dealt out in order of fluency so that each fold has weak readers."""
    _, speaker = np.unique([(type(u).__name__ + u.speaker) for u in utterances], return_inverse=True)
    level = np.bincount(speaker, fluency) / np.bincount(speaker)
    return np.asarray(level.argsort(kind="stable").argsort() % FOLDS)[speaker]


def _linear_judges(table: Table, inputs: Tensor) -> list[Tensor]:
    """Ridge weights, with the bias last, leaving out each fold in turn."""
    scale = 1 / inputs.std(0)
    scale[-table.overall.shape[1] :] = _OVERALL_WEIGHT
    centre, bias_scale = inputs.mean(0), 100.0
    scaled = functional.pad((inputs - centre) * scale, (0, 1), value=bias_scale)
    true_to_life, rushed = np.isin(table.kind, (CLEAN, SAME)), table.kind == "rushed"
    as_rated = table.is_rated & (table.kind == CLEAN) & table.has_text
    roots = torch.from_numpy(np.select([as_rated, table.is_rated], [_AS_RATED, 1], _UNRATED)).float().sqrt()
    sums = []
    for fold in range(FOLDS):
        own = table.fold == fold
        rows, fast, same = own & true_to_life, scaled[own & rushed], own & (table.kind == SAME)
        real, targets = scaled[rows] * roots[rows, None], table.targets[rows, 0] * roots[rows]
        # What differs between two rooms' copies of one take should count for nothing.
        change = scaled[same] - scaled[table.original[same]]
        gram = real.T @ real + change.T @ change
        sums.append((gram, gram + fast.T @ fast, real.T @ targets, fast.sum(0)))
    judges = []
    for fold in range(FOLDS):
        gram, fast_gram, fluency, fast_sum = (
            torch.stack(part).sum(0).double() for part in zip(*sums[:fold], *sums[fold + 1 :], strict=True)
        )
        weights = torch.cat(
            [_ridge(gram, fluency, _RIDGE), _ridge(fast_gram, fast_sum, _RUSHED_RIDGE)], 1
        ).float()
        slopes = weights[:-1] * scale[:, None]
        judges.append(torch.cat([slopes, weights[-1:] * bias_scale - centre[None] @ slopes]))
    return judges


def _ridge(gram: Tensor, moments: Tensor, penalty: float) -> Tensor:
    return torch.cholesky_solve(
        moments[:, None], torch.linalg.cholesky(gram + penalty * torch.eye(len(gram)))
    )


def _train_judge(table: Table, linear: Tensor, held_fold: int, seed: Sequence[int]) -> SequenceJudge:
    random = np.random.default_rng(seed)
    torch.manual_seed(int(random.integers(2**31)))
    judge = SequenceJudge(table.traits.shape[1], table.overall.shape[1])
    usable = table.fold != held_fold
    same, faults = (
        np.flatnonzero(usable & np.isin(table.kind, kinds)) for kinds in ([SAME], list(_LEAST_DROP))
    )
    drop = torch.tensor([_LEAST_DROP.get(kind, 0.0) for kind in table.kind])
    most = torch.tensor([_MOST_DROP.get(kind, np.inf) for kind in table.kind])
    ceiling = torch.tensor([_CEILING.get(kind, np.inf) for kind in table.kind])
    optimiser = torch.optim.AdamW(judge.parameters(), 3e-3, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=_STEPS, pct_start=0.1)
    shares = np.where(table.is_rated, 1, _UNRATED)[same]
    for copies in random.choice(same, (_STEPS, _SAME_PAIRS), p=shares / shares.sum()):
        faulty = random.choice(faults, _FAULT_PAIRS)
        groups = (table.original[copies], copies, table.original[faulty], faulty)
        rows = np.concatenate(groups)
        ratings = judge(table.batch(rows, linear))
        original, copy, before, after = torch.split(
            summary.blended(linear[rows], ratings), [len(g) for g in groups]
        )
        limit = torch.minimum((before.detach() - drop[faulty]).clamp(min=1), ceiling[faulty])
        floor = (before.detach() - most[faulty]).clamp(min=1)
        stray = functional.relu(after - limit) + 0.3 * functional.relu(floor - after)
        errors = (ratings - table.targets[rows])[:-_FAULT_PAIRS] ** 2
        loss = (
            errors[:, 0].mean()
            + 0.3 * errors[:, 1:].mean()
            + 2 * functional.mse_loss(copy, original)
            + 0.9 * functional.smooth_l1_loss(stray, torch.zeros(_FAULT_PAIRS), beta=0.3)
        )
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
    return judge.eval()
