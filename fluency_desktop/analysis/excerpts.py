"""Analyses some stretches of a take as if they were all of it, in the times of the whole take."""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec.structs import replace

from fluency_desktop.analysis.acoustic.frames import frame_count
from fluency_desktop.analysis.acoustic.shape import FRAME_SAMPLES, FRAME_SECONDS
from fluency_desktop.analysis.records import Analysis, Span, Word
from fluency_desktop.audio.samples import RATE, Samples


def cut_out(samples: Samples, kept: np.ndarray) -> Samples:
    """`kept` is true for each frame that stays."""
    return np.asarray(samples[: len(kept) * FRAME_SAMPLES].reshape(-1, FRAME_SAMPLES)[kept].ravel())


def frames_in(spans: Sequence[Span], samples: Samples) -> np.ndarray:
    kept = np.zeros(frame_count(samples), bool)
    for span in spans:
        kept[round(span.start / FRAME_SECONDS) : round(span.end / FRAME_SECONDS)] = True
    return kept


def analyse_frames(samples: Samples, kept: np.ndarray, analyse: Callable[[Samples], Analysis]) -> Analysis:
    return in_place(analyse(cut_out(samples, kept)), samples, kept)


def in_place(found: Analysis, samples: Samples, kept: np.ndarray) -> Analysis:
    """An analysis of the kept frames alone, as one of the whole take."""
    frames = np.flatnonzero(kept)

    def time(seconds: float, is_end: bool = False) -> float:
        """An end that falls on a cut stays before it."""
        frame = min(max(round(seconds / FRAME_SECONDS) - is_end, 0), len(frames) - 1)
        return round(seconds + int(frames[frame] - frame) * FRAME_SECONDS, 2)

    def moved[Timed: Span | Word](timed: Timed) -> Timed:
        if timed.start is None or timed.end is None:
            return timed
        return replace(timed, start=time(timed.start), end=time(timed.end, is_end=True))

    pitch = np.zeros(len(kept) if found.pitch else 0, int)
    pitch[frames[: len(found.pitch)]] = found.pitch
    return replace(
        found,
        duration=len(samples) / RATE,
        reading=found.reading and moved(found.reading),
        words=tuple(map(moved, found.words)),
        # What lies across a cut is no silence.
        pauses=tuple(moved(p) for p in found.pauses if moved(p).duration < p.duration + FRAME_SECONDS / 2),
        extras=tuple(map(moved, found.extras)),
        sentences=tuple(replace(s, span=s.span and moved(s.span)) for s in found.sentences),
        findings=tuple(map(moved, found.findings)),
        candidates=tuple(map(moved, found.candidates)),
        syllable_times=tuple(map(time, found.syllable_times)),
        pitch=tuple(pitch.tolist()),
    )
