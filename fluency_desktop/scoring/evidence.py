"""Moves a scale as far as a teacher's ratings warrant. docs/own-scale-method.md has the reasoning.

She gives a take the rating whose stretch of her axis it falls in, after some noise. That explains ratings by
takes and never takes by ratings, so it does not matter how the queue chose the takes.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.acoustic.networks import shipped
from fluency_desktop.scoring.anchors import OwnScale
from fluency_desktop.scoring.placement import (
    FLUENCY_ALONE,
    TRAITS,
    USUAL,
    Reals,
    bucket_shares,
    bundled_scale,
    doubt,
    rising,
)
from fluency_desktop.scoring.scale import BUCKETS


class _Kind(NamedTuple):
    """A kind of teacher: the deviations of her scale from the one known before."""

    shift: float  # all buckets together
    own: float  # each bucket by itself
    stretch: float
    traits: float


KINDS = (
    _Kind(0.06, 0.04, 0.04, 0.01),  # she agrees with it
    _Kind(0.8, 0.04, 0.05, 0.01),  # she is stricter or milder
    _Kind(0.3, 0.04, 0.5, 0.01),  # she uses more of the scale, or less
    _Kind(0.8, 0.08, 0.35, 0.25),  # she listens for something else
)
SHARES = (0.45, 0.25, 0.25, 0.05)  # how common each kind is
# Scales of the logistic noise between her rating and the take's place, and how common each is.
NOISES = {0.1: 0.03, 0.15: 0.08, 0.21: 0.22, 0.28: 0.35, 0.37: 0.22, 0.5: 0.08, 0.7: 0.02}
SLIPS = 0.01  # the share of ratings that are a slip of the hand
_STEPS, _LONGEST_STEP = 5, 0.5
_LEAST_SPACING = 0.3  # of buckets, whatever the ratings
_FOUR_IN_FIVE = 1.24  # deviations each way
_FEWEST_TO_STOP, _WORTH_TEN_LABELS = 20, 0.006
_BEYOND = 40.0  # where the lowest rating's stretch begins, and the highest's ends
_PLACES = len(BUCKETS)
_BUNDLED = np.array([*BUCKETS, *FLUENCY_ALONE], float)


class Fit(Struct, frozen=True):
    scale: OwnScale
    noise: float  # the deviation of her rating from where a perfectly known scale would put a take
    unsure: float  # the deviation of a score from that place, which more ratings would lessen


def fit(
    vectors: Floats,
    ratings: Sequence[float] | Reals,
    before: OwnScale | None = None,
    *,
    shares: Sequence[float] = SHARES,
    slips: float = SLIPS,
) -> Fit:
    """Every kind of teacher is tried at every noise, and each counts by how well it explains the ratings."""
    start = np.array([*before.places, *before.weights]) if before else _BUNDLED
    bundled = bundled_scale(shipped())
    described, given = bundled.described(vectors), np.asarray(ratings, float)
    priors = np.repeat([_precision(kind) for kind in KINDS], len(NOISES), axis=0)
    noises = np.tile(list(NOISES), len(KINDS))
    ratings_of = _Ratings(described, given, np.outer(noises, doubt(vectors)))
    found = np.tile(start, (len(noises), 1))
    # Slips are allowed for only once the scale is near, or a very strict teacher would seem all slips.
    for allowed in [0.0] * _STEPS + [slips] * _STEPS:
        _, slope, curvature = ratings_of.likelihood(found, allowed)
        pull = priors @ (found - start)[..., None]
        step = np.linalg.solve(priors + curvature, slope[..., None] - pull)[..., 0]
        found += step / np.maximum(1, np.abs(step).max(axis=1, keepdims=True) / _LONGEST_STEP)
    likelihood, _, curvature = ratings_of.likelihood(found, slips)
    # Laplace's approximation to the chance of these ratings from each.
    odds = likelihood + 0.5 * (
        np.linalg.slogdet(priors)[1]
        - np.linalg.slogdet(priors + curvature)[1]
        - np.einsum("mi,mij,mj->m", found - start, priors, found - start)
    )
    chances = np.outer(shares, list(NOISES.values())).ravel()
    chances *= np.exp(odds - odds.max())
    chances /= chances.sum()
    mean = chances @ found
    between = np.einsum("m,mi,mj->ij", chances, found - mean, found - mean)
    covariance = np.einsum("m,mij->ij", chances, np.linalg.inv(priors + curvature)) + between
    rows = _gaps(described, given)
    unsure = float(np.sqrt(((rows @ covariance) * rows).sum(axis=1).mean()))
    noise = deviation(float(np.sqrt(chances @ noises**2)))
    places, weights = rising(mean[:_PLACES], _LEAST_SPACING), bundled.heeding_fluency(mean[_PLACES:])
    return Fit(OwnScale(tuple(places.tolist()), tuple(weights.tolist()), reach(noise, unsure)), noise, unsure)


def deviation(noise: float) -> float:
    """Of a rating with this one of `NOISES`, once it is rounded."""
    return float(np.sqrt(noise**2 * np.pi**2 / 3 + 1 / 12))


def reach(noise: float, unsure: float) -> float:
    return _FOUR_IN_FIVE * float(np.hypot(noise, unsure))


def more_would_help(vectors: Floats, ratings: Sequence[float] | Reals) -> bool:
    """Whether ten more ratings are likely to lessen the error of scores enough to be worth giving."""
    found, count = fit(vectors, ratings), len(ratings)
    now, then = (np.hypot(found.noise, found.unsure * np.sqrt(count / (count + more))) for more in (0, 10))
    return count < _FEWEST_TO_STOP or bool(now - then > _WORTH_TEN_LABELS)


class _Ratings:
    def __init__(self, described: Reals, ratings: Reals, noises: Reals) -> None:
        """`noises` has a row for each guess at the teacher."""
        half = np.where(ratings % 1, 0.25, 0.5)
        low, high = ratings - half, ratings + half
        self._low, self._high = _gaps(described, low), _gaps(described, high)
        self._low_end = -USUAL - _BEYOND * (low < BUCKETS[0])
        self._high_end = -USUAL + _BEYOND * (high > BUCKETS[-1])
        self._by_chance, self._noises = 2 * half / _PLACES, noises

    def likelihood(self, guesses: Reals, slips: float) -> tuple[Reals, Reals, Reals]:
        """Its logarithm, slope and curvature at each guess."""
        low = (guesses @ self._low.T + self._low_end) / self._noises
        high = (guesses @ self._high.T + self._high_end) / self._noises
        under_low, under_high = (1 + np.tanh(low / 2)) / 2, (1 + np.tanh(high / 2)) / 2
        beyond = np.exp(-np.maximum(high - low, 0.05))
        meant = (1 - slips) * under_high * (1 - under_low) * (1 - beyond) + 1e-30
        chance = meant + slips * self._by_chance
        trust, widening = meant / chance / self._noises, beyond / (1 - beyond)
        slope = np.zeros_like(guesses)
        curvature = np.zeros((*guesses.shape, guesses.shape[1]))
        for rows, first, second in (
            (self._low, -under_low, under_low * (1 - under_low)),
            (self._high, 1 - under_high, under_high * (1 - under_high)),
            (self._high - self._low, widening, widening * (1 + widening)),
        ):
            slope += (trust * first) @ rows
            curvature += (rows.T * (trust * second / self._noises)[:, None]) @ rows
        return np.log(chance).sum(axis=1), slope, curvature


def _gaps(described: Reals, ratings: Reals) -> Reals:
    """Times the places and weights, a row gives how far its rating's place lies above its take."""
    return np.column_stack([bucket_shares(ratings), -described])


def _precision(kind: _Kind) -> Reals:
    covariance = np.diag([kind.own**2] * _PLACES + [kind.stretch**2] + [kind.traits**2] * len(TRAITS))
    covariance[:_PLACES, :_PLACES] += kind.shift**2
    return np.linalg.inv(covariance)
