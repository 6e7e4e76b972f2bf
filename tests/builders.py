"""Made-up takes, for tests that need no model."""

import numpy as np

from fluency_desktop.analysis.acoustic.shape import FRAME_SECONDS
from fluency_desktop.analysis.records import (
    Analysis,
    Extra,
    ExtraKind,
    Finding,
    Measures,
    Pause,
    Sentence,
    Span,
    Status,
    Word,
    WordStatus,
)
from fluency_desktop.analysis.text.prompt import Break, Prompt
from fluency_desktop.audio.samples import RATE, to_index
from fluency_desktop.concerns import Concern

TEXT = "My sister keeps three small fish in a round glass bowl."
WEAK_MATCH = (Finding(0.4, 2.0, Concern.WEAK_MATCH),)


def made_up_analysis(
    text=TEXT,
    *,
    pauses=None,
    skipped=(),
    misread=(),
    repeated=(),
    syllable=0.24,
    vector=(0.0,),
    model="made-up",
    **fields,
):
    """`pauses` maps a word's number to the seconds of silence after it."""
    prompt, now = Prompt.from_text(text), 0.4
    words, silences, extras, syllables = [], [], [], []
    for number, word in enumerate(prompt.words):
        if number in skipped:
            words.append(Word(word.text))
            continue
        length = syllable * word.syllables + 0.012 * len(word.text)
        if number in repeated:
            extras.append(Extra(now, now + length, ExtraKind.REPEAT, number))
            now += length
        status = WordStatus.MISREAD if number in misread else WordStatus.READ
        words.append(Word(word.text, status, now, now + length, word.syllables, 0.9))
        syllables += np.linspace(now, now + length, 2 * word.syllables + 1)[1::2].tolist()
        now += length
        if (wait := (pauses or {}).get(number, word.reference_pause)) and number < len(prompt.words) - 1:
            silences.append(Pause(now, now + wait, number, word.break_after is not Break.NONE))
            now += wait
    reading, silent = Span(0.4, now), sum(pause.duration for pause in silences)
    read = len(words) - len(skipped)
    times = np.arange(0, now + 0.4, FRAME_SECONDS)
    pitch = np.zeros(len(times), int)
    for word in words:
        if word.start is not None:
            voiced = slice(round(word.start / FRAME_SECONDS) + 1, round(word.end / FRAME_SECONDS) - 1)
            pitch[voiced] = 200 + 35 * np.sin(times[voiced] * 3)

    def sentence(part):
        said = [word for word in words[part.start : part.stop] if word.start is not None]
        if not said:
            return Sentence(prompt.text_of(part), part.start, part.stop, Status.INCOMPLETE)
        span = Span(said[0].start, said[-1].end)
        return Sentence(prompt.text_of(part), part.start, part.stop, Status.SCORED, span, vector)

    measures = Measures(
        break_similarity=0.8,
        break_position_similarity=0.9,
        break_share=silent / reading.duration,
        speech_rate=len(syllables) / reading.duration,
        articulation_rate=len(syllables) / (reading.duration - silent),
        pronunciation=0.9,
        words_per_minute=60 * read / reading.duration,
        mean_length_of_run=len(syllables) / (len(silences) + 1),
        completeness=read / len(words),
        pitch_median=200.0,
        pitch_range=5.0,
        words_correct=(correct := read - len(misread)),
        words_correct_per_minute=60 * correct / reading.duration,
        accuracy=correct / len(words),
    )
    found = {
        "status": Status.SCORED, "model": model, "duration": now + 0.4, "text": text, "vector": vector,
        "reading": reading, "measures": measures, "words": tuple(words), "pauses": tuple(silences),
        "extras": tuple(extras), "sentences": tuple(sentence(part) for part in prompt.parts()),
        "syllable_times": tuple(syllables), "pitch": tuple(pitch.tolist()),
    }  # fmt: skip
    return Analysis(**found | fields)


def made_up_samples(analysis, seed=0):
    """A hum for each syllable. It looks like speech, but no recogniser would take it for any."""
    random = np.random.default_rng(seed)
    samples = random.standard_normal(to_index(analysis.duration), np.float32) * np.float32(0.001)
    hum = (np.hanning(3600) * np.sin(2 * np.pi * 200 * np.arange(3600) / RATE)).astype(np.float32)
    for middle in (*analysis.syllable_times, *((extra.start + extra.end) / 2 for extra in analysis.extras)):
        first = to_index(middle) - len(hum) // 2
        samples[first : first + len(hum)] += hum * random.uniform(0.2, 0.6)
    return samples
