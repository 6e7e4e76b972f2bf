"""The scale of a set whose anchors were picked by hand. docs/own-scale-method.md has the reasoning.

`evidence.py` is misled by buckets that were filled to a quota. Asking instead how likely these takes are in
their buckets is not, but is misled by an unusually weak or strong class. Neither is known, so both count.
"""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.acoustic.networks import shipped
from fluency_desktop.analysis.records import FLUENCY
from fluency_desktop.scoring.anchors import OwnScale
from fluency_desktop.scoring.evidence import KINDS, NOISES, SHARES, SLIPS, deviation, fit, reach
from fluency_desktop.scoring.placement import FLUENCY_ALONE, USUAL, Reals, bundled_scale, rising
from fluency_desktop.scoring.scale import BUCKETS

_POINTS, _STEP = np.linspace(0.5, 5.5, 51, retstep=True)
_SHIFTS, _SLOPES = np.linspace(-2.5, 2.5, 41), np.linspace(0.5, 2.375, 16)
# Learners' points on the training split, as the share, middle and deviation of two groups.
_LEARNERS = ((0.8, 4.2, 0.45), (0.2, 3.1, 0.8))
_OWN = 0.14  # the deviation of one bucket from where the others put it
# A teacher who fills this many buckets by hand seldom agrees with the bundled set, and a stray stands out.
_WHOLE_SET, _SHARES_OF_WHOLE, _SLIPS_OF_WHOLE = 3, (0.15, 0.5, 0.3, 0.05), 0.05
_LEAST_NOISE = 0.25  # clear examples hide how much her other ratings scatter
_LEAST_SPACING = 0.1


class _Teachers(NamedTuple):
    """A row for each shift, slope and noise."""

    chances: Reals  # before any anchor is seen, with a column for each of `KINDS`
    slopes: Reals
    noises: Reals
    places: Reals
    takes: Floats  # the share of each of her buckets at each of `_POINTS`


def picked_scale(buckets: Mapping[int, Floats]) -> OwnScale:
    ratings = [bucket for bucket, vectors in buckets.items() for _ in vectors]
    shares, slips = _expected(buckets)
    sampled = fit(np.concatenate([*buckets.values()]), ratings, shares=shares, slips=slips).scale
    filled, slope = by_quota(buckets), sampled.weights[0]
    places = (np.array(sampled.places) + USUAL + slope * (np.array(filled.places) - USUAL)) / 2
    return OwnScale(tuple(places.tolist()), sampled.weights, max(sampled.reach, slope * filled.reach))


def by_quota(buckets: Mapping[int, Floats]) -> OwnScale:
    """The buckets' sizes are taken for no evidence, and the class for a usual one."""
    teachers, counts = _teachers(), np.zeros((len(BUCKETS), len(_POINTS)))
    for bucket, vectors in buckets.items():
        points = bundled_scale(shipped()).points_of(vectors[:, FLUENCY]).clip(_POINTS[0], _POINTS[-1])
        counts[bucket - 1] = np.maximum(0, 1 - np.abs(points[:, None] - _POINTS) / _STEP).sum(axis=0)
    shares, slips = _expected(buckets)
    seen, by_slip = counts > 0, slips / len(_POINTS)
    odds = np.log(teachers.takes[:, seen] + by_slip) @ counts[seen]
    odds += np.log(teachers.chances @ shares)
    chances = np.exp(odds - odds.max())
    chances /= chances.sum()
    places = chances @ teachers.places
    unsure = float(np.sqrt(chances @ (teachers.places - places) ** 2).mean())

    # Each bucket then leans towards those of its own anchors that are no slips.
    expected = np.tensordot(chances.astype(np.float32), teachers.takes, 1)
    trusted = counts * expected / (expected + by_slip)
    gaps = _POINTS - (expected @ _POINTS)[:, None]
    scatter = (expected * gaps**2).sum(axis=1)
    places += (trusted * gaps).sum(axis=1) / (trusted.sum(axis=1) + scatter / _OWN**2)

    noise = deviation(max(float(chances @ teachers.noises), _LEAST_NOISE)) / float(chances @ teachers.slopes)
    return OwnScale(tuple(rising(places, _LEAST_SPACING).tolist()), FLUENCY_ALONE, reach(noise, unsure))


def _expected(buckets: Mapping[int, Floats]) -> tuple[tuple[float, ...], float]:
    return (_SHARES_OF_WHOLE, _SLIPS_OF_WHOLE) if len(buckets) >= _WHOLE_SET else (SHARES, SLIPS)


@cache
def _teachers() -> _Teachers:
    shifts, slopes, noises = (axis.ravel() for axis in np.meshgrid(_SHIFTS, _SLOPES, list(NOISES)))
    chances = np.array([_bell(shifts, 0, k.shift) * _bell(slopes, 1, k.stretch) for k in KINDS]).T
    chances *= np.resize(list(NOISES.values()), (len(noises), 1)) / chances.sum(axis=0)
    heard = USUAL + shifts[:, None] + np.outer(slopes, _POINTS - USUAL)
    edges = np.array([-np.inf, *np.add(BUCKETS[:-1], 0.5), np.inf])
    under = np.tanh((edges[:, None] - heard[:, None]) / (2 * noises[:, None, None]))
    learners = sum(share * _bell(_POINTS, middle, spread) for share, middle, spread in _LEARNERS)
    takes = (np.diff(under, axis=1) + 1e-12) * learners
    takes /= takes.sum(axis=2, keepdims=True)
    places = USUAL + (np.array(BUCKETS) - USUAL - shifts[:, None]) / slopes[:, None]
    return _Teachers(chances, slopes, noises, places, takes.astype(np.float32))


def _bell(values: Reals, middle: float, spread: float) -> Reals:
    return np.asarray(np.exp(-0.5 * ((values - middle) / spread) ** 2) / spread)
