"""A take made ready to draw. Building one is work for a task; drawing it then costs little."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fluency_desktop.analysis.acoustic.shape import FRAME_SECONDS
from fluency_desktop.analysis.records import Analysis, ExtraKind, Sentence, Span
from fluency_desktop.analysis.running_record import RunningRecord
from fluency_desktop.audio.samples import RATE, Samples
from fluency_desktop.scoring.scorer import Score, Scorer
from fluency_desktop.translation import tr_later

Floats = NDArray[np.float64]

EXTRA_NAMES = {
    ExtraKind.REPEAT: tr_later("repeat"),
    ExtraKind.RESTART: tr_later("restart"),
    ExtraKind.FILLER: tr_later("um"),
    ExtraKind.OTHER: tr_later("extra words"),
    ExtraKind.BEFORE: tr_later("talk before"),
    ExtraKind.AFTER: tr_later("talk after"),
}
_FINEST_BLOCK, _COARSER = 16, 8
_AFTER_THE_END = 2.0  # seconds


@dataclass(frozen=True)
class ScoredSentence:
    number: int
    sentence: Sentence
    score: float | None


class DrawnTake:
    """Without samples it cannot be heard; without an analysis it is only a waveform."""

    def __init__(
        self, samples: Samples | None, analysis: Analysis | None = None, scorer: Scorer | None = None
    ) -> None:
        self.samples, self.analysis = samples, analysis
        self.record = RunningRecord(analysis) if analysis else None
        self.duration = len(samples) / RATE if samples is not None else analysis.duration if analysis else 0.0
        self._outlines = _outlines(samples if samples is not None else np.zeros(0, np.float32))
        read = [
            (n, w.start, w.end)
            for n, w in enumerate(analysis.words if analysis else ())
            if w.start is not None
        ]
        # The words that were read, in the order in which they were said.
        table = np.array(sorted(read, key=lambda word: word[1]), float).reshape(-1, 3)
        self.word_numbers, self.word_starts, self.word_ends = (
            table[:, 0].astype(int),
            table[:, 1],
            table[:, 2],
        )
        self.pitch = np.array(analysis.pitch if analysis else (), float)
        self._syllables = np.array(analysis.syllable_times if analysis else (), float)
        self.score: Score | None = None
        self.anchor_values: dict[int, Floats] = {}
        self.sentences: list[ScoredSentence] = []
        # Another model's vector means nothing to this scorer.
        if analysis and analysis.vector and scorer and analysis.model == scorer.anchor_set.model:
            self.score = scorer.score(analysis.vector)
            self.anchor_values = {
                bucket: np.asarray(values) for bucket, values in scorer.anchor_values.items()
            }
            self.sentences = _scored(analysis.sentences, scorer) if len(analysis.sentences) > 1 else []

    def lay_marks(self, record: RunningRecord) -> None:
        """A teacher's marks on the same analysis. Every word can still be heard."""
        self.record, self.analysis = record, record.recounted

    def word_at(self, seconds: float, slack: float = 0.0) -> int | None:
        index = int(np.searchsorted(self.word_starts, seconds, "right")) - 1
        return (
            int(self.word_numbers[index]) if index >= 0 and seconds <= self.word_ends[index] + slack else None
        )

    def word_heard_by(self, seconds: float) -> int | None:
        """The latest of which half has sounded: a listener cannot have judged a later one yet."""
        heard = self.word_numbers[self.word_starts + self.word_ends <= 2 * seconds]
        return int(heard[-1]) if len(heard) else None

    def words_between(self, start: float, end: float) -> range:
        """The words of which at least the middle lies in this time."""
        middles = (self.word_starts + self.word_ends) / 2
        numbers = self.word_numbers[(middles >= start) & (middles <= end)]
        return range(numbers.min(), numbers.max() + 1) if len(numbers) else range(0)

    def span_of(self, words: range) -> Span | None:
        """None if none of them was read."""
        inside = (self.word_numbers >= words.start) & (self.word_numbers < words.stop)
        if not inside.any():
            return None
        return Span(float(self.word_starts[inside].min()), float(self.word_ends[inside].max()))

    def span_around(self, words: range) -> Span | None:
        """From the word said before them to the one after, so that a gap can be heard too."""
        numbers = self.word_numbers
        before, after = numbers[numbers < words.start], numbers[numbers >= words.stop]
        first, last = max(before, default=words.start), min(after, default=words.stop - 1)
        span = self.span_of(range(first, last + 1))
        return span and Span(
            span.start, span.end if len(after) else min(self.duration, span.end + _AFTER_THE_END)
        )

    def loudness(self, edges: Floats) -> Floats:
        """The peak, from 0 to 1, between each two of these evenly spaced times."""
        samples_each = (edges[1] - edges[0]) * RATE
        block, peaks = next(
            (o for o in reversed(self._outlines) if 2 * o[0] <= samples_each), self._outlines[0]
        )
        places = np.clip((edges * RATE / block).astype(int), 0, len(peaks) - 1)
        return np.asarray(np.maximum.reduceat(peaks[: places[-1] + 1], places)[:-1], float)

    def pitch_at(self, times: Floats) -> Floats:
        """Hertz, and 0 where there is no voice."""
        places = np.round(times / FRAME_SECONDS).astype(int)
        inside = (places >= 0) & (places < len(self.pitch))
        hertz = np.zeros(len(times))
        hertz[inside] = self.pitch[places[inside]]
        return hertz

    def rate_at(self, times: Floats, window: float) -> Floats:
        """Syllables a second, under a triangular window that reaches `window` seconds each way."""
        sums = np.concatenate([[0.0], np.cumsum(self._syllables)])

        def ramp(moments: Floats) -> Floats:
            count = np.searchsorted(self._syllables, moments)
            return np.asarray(count * moments - sums[count])

        return (ramp(times + window) - 2 * ramp(times) + ramp(times - window)) / window**2


def _outlines(samples: Samples) -> list[tuple[int, Samples]]:
    """Peaks over ever longer blocks, so that a frame costs the same at any zoom. Each ends in silence."""
    block, peaks = _FINEST_BLOCK, _block_peaks(samples, _FINEST_BLOCK)
    peaks /= max(float(peaks.max()), 0.02)
    outlines = [(block, peaks)]
    while len(peaks) > 2000:
        block, peaks = block * _COARSER, _block_peaks(peaks, _COARSER)
        outlines.append((block, peaks))
    return outlines


def _block_peaks(values: Samples, size: int) -> Samples:
    peaks = np.zeros(len(values) // size + 2, np.float32)
    for offset in range(size):
        column = np.abs(values[offset::size])
        np.maximum(peaks[: len(column)], column, out=peaks[: len(column)])
    return peaks


def _scored(sentences: tuple[Sentence, ...], scorer: Scorer) -> list[ScoredSentence]:
    vectors = [sentence.vector for sentence in sentences if sentence.vector]
    values = iter(scorer.values(vectors) if vectors else ())
    return [
        ScoredSentence(number, sentence, float(next(values)) if sentence.vector else None)
        for number, sentence in enumerate(sentences, 1)
    ]
