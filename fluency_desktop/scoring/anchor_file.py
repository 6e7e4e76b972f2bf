"""An anchor set as one JSON file, which opens under any later model."""

from functools import cache
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from fluency_desktop.analysis.acoustic.frames import Floats
from fluency_desktop.analysis.records import Vector
from fluency_desktop.analysis.text.prompt import prompt_for
from fluency_desktop.errors import FluencyError
from fluency_desktop.scoring.anchors import Anchor, AnchorSet, OwnScale, bundled_anchors
from fluency_desktop.scoring.placement import Reals
from fluency_desktop.scoring.scale import BUCKETS
from fluency_desktop.scoring.scorer import Scorer, default_scorer, make_anchor
from fluency_desktop.translation import tr

SUFFIX = ".fluency-anchors"
MAX_ANCHORS = 2_000
MAX_MEGABYTES = 200

_KIND = "fluency-desktop anchor set"
_VERSION = 2
_LARGEST_VALUE = 100


class _Header(msgspec.Struct):
    kind: str
    version: int


class _File(_Header):
    anchor_set: AnchorSet


def anchor_set_to_bytes(anchor_set: AnchorSet) -> bytes:
    if len(anchor_set.anchors) > MAX_ANCHORS:
        raise FluencyError(tr("An anchor set holds at most {most} anchors. Remove some.", most=MAX_ANCHORS))
    content = msgspec.json.encode(_File(_KIND, _VERSION, _without_labels(anchor_set)))
    if len(content) > MAX_MEGABYTES * 1e6:
        raise FluencyError(
            tr(
                "With its audio this anchor set is larger than {most} MB. Leave the audio out.",
                most=MAX_MEGABYTES,
            )
        )
    return content


def anchor_set_from_bytes(content: bytes) -> AnchorSet:
    """The set, ready for the present model."""
    damaged = FluencyError(tr("This file is not an anchor set, or it is damaged. Export the set again."))
    try:
        header = msgspec.json.decode(content, type=_Header)
        if header.kind != _KIND:
            raise damaged
        if header.version > _VERSION:
            raise FluencyError(
                tr("This anchor set comes from a newer version of Fluency Desktop. Update the app.")
            )
        anchor_set = msgspec.json.decode(content, type=_File).anchor_set
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise damaged from error
    if not _is_sound(anchor_set):
        raise damaged
    if header.version == 1:
        anchor_set = _settled(anchor_set, None)
    return for_present_model(anchor_set)


def read_anchor_set(path: Path) -> AnchorSet:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 1e6:
            raise FluencyError(
                tr(
                    "{name} is larger than {most} MB, the limit for an anchor set.",
                    name=path.name,
                    most=MAX_MEGABYTES,
                )
            )
        return anchor_set_from_bytes(path.read_bytes())
    except OSError as error:
        raise FluencyError(
            tr("The anchor set {path} cannot be opened: {cause}.", path=path, cause=error.strerror)
        ) from error


def for_present_model(anchor_set: AnchorSet) -> AnchorSet:
    """Anchors with audio are measured again. The others keep their place on the bundled scale."""
    model = bundled_anchors().model
    if anchor_set.model == model:
        return anchor_set
    # Imported here, since the window reads sets too and has no other use for the engine's libraries.
    from fluency_desktop.analysis.analyse import analyse_file

    anchors, approximate = [], anchor_set.approximate
    for anchor in anchor_set.anchors:
        vector = analyse_file(anchor.audio, prompt_for(anchor.text)).vector if anchor.audio else None
        approximate |= vector is None
        anchors.append(
            replace(anchor, vector=vector, default_score=make_anchor("", anchor.bucket, vector).default_score)
            if vector
            else replace(anchor, vector=vector_scoring(anchor.default_score))
        )
    return replace(anchor_set, model=model, anchors=tuple(anchors), approximate=approximate)


def vector_scoring(score: float) -> Vector:
    """A made-up take, between the bundled buckets' typical ones, that gets this default score."""
    line, scores = _typical_takes()
    return tuple(line[np.abs(scores - score).argmin()].tolist())


@cache
def _typical_takes() -> tuple[Floats, Reals]:
    bundled = bundled_anchors().anchors
    typical = np.array([np.mean([a.vector for a in bundled if a.bucket == k], axis=0) for k in BUCKETS])
    line = np.array(
        [np.interp(np.linspace(1, 5, 161), BUCKETS, column) for column in typical.T], np.float32
    ).T
    return line, default_scorer().values(line)


def _without_labels(anchor_set: AnchorSet) -> AnchorSet:
    """It scores the same. Of the takes that are no anchors, only the scale that they taught leaves."""
    if anchor_set.is_hand_picked:
        return anchor_set
    return _settled(anchor_set, Scorer(anchor_set).scale)


def _settled(anchor_set: AnchorSet, scale: OwnScale | None) -> AnchorSet:
    anchors = tuple(replace(anchor, rating=None, settled=True) for anchor in anchor_set.anchors)
    return replace(anchor_set, anchors=anchors, labels=(), scale=scale)


def _is_sound(anchor_set: AnchorSet) -> bool:
    anchors, scale = anchor_set.anchors, anchor_set.scale
    return (
        len(anchors) <= MAX_ANCHORS
        and not anchor_set.labels
        and all(_is_sound_anchor(anchor, anchor_set) for anchor in anchors)
        and (_is_sound_scale(scale) if scale else len(anchors) > 0)
    )


def _is_sound_anchor(anchor: Anchor, anchor_set: AnchorSet) -> bool:
    bundled = bundled_anchors()
    return (
        anchor.bucket in BUCKETS
        and anchor.rating is None
        and BUCKETS[0] <= anchor.default_score <= BUCKETS[-1]
        and all(abs(value) < _LARGEST_VALUE for value in anchor.vector)
        and (anchor_set.model != bundled.model or len(anchor.vector) == len(bundled.anchors[0].vector))
    )


def _is_sound_scale(scale: OwnScale) -> bool:
    return (
        all(abs(value) < _LARGEST_VALUE for value in (*scale.places, *scale.weights, scale.reach))
        and min(*np.diff(scale.places).tolist(), scale.weights[0], scale.reach) > 0
    )
