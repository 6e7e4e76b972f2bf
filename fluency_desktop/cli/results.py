"""Analyses a list of files, and words each result as JSON or as a line of text."""

import json
import multiprocessing
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from typing import Any

import msgspec
from tqdm import tqdm

from fluency_desktop.analysis.acoustic.networks import model_version
from fluency_desktop.analysis.choices import without_unsaid
from fluency_desktop.analysis.measuring import Expected, measure
from fluency_desktop.analysis.records import Analysis, Measures, Status
from fluency_desktop.analysis.text.prompt import TextError, prompt_for
from fluency_desktop.exchange.formats.manifest import ListedRecording
from fluency_desktop.messages.concerns import concern_reasons
from fluency_desktop.messages.scale import score_name
from fluency_desktop.messages.takes import counted_pauses, word_figures
from fluency_desktop.processes import keep_to_one_thread
from fluency_desktop.scoring.scale import BUCKET_NAMES, nearest_bucket
from fluency_desktop.scoring.scorer import Scorer
from fluency_desktop.translation import tr, tr_count

# Most of the work holds the interpreter's lock, so only processes add speed. Each takes as long to start as
# this many files take to score, and needs its own copy of the networks.
_FILES_A_PROCESS, _MOST_PROCESSES = 25, 4


class _UnusableText(Analysis, frozen=True):
    """Stands in for the analysis of a file whose text cannot be read aloud."""

    advice: str = ""

    @property
    def message(self) -> str:
        return self.advice


def analysed(
    entries: Sequence[ListedRecording], time_limit: float | None = None
) -> Iterator[tuple[ListedRecording, Analysis]]:
    """In order, with progress on standard error."""
    processes = min(_MOST_PROCESSES, os.cpu_count() or 1, len(entries) // _FILES_A_PROCESS)
    pool: Executor = ThreadPoolExecutor(1)
    if processes > 1:
        pool = ProcessPoolExecutor(processes, multiprocessing.get_context("spawn"), keep_to_one_thread)
    try:
        results = zip(
            entries, pool.map(partial(_analyse_entry, time_limit), entries, chunksize=4), strict=True
        )
        yield from tqdm(results, total=len(entries), unit=tr("file"), delay=2, mininterval=1, leave=False)
    finally:
        pool.shutdown(cancel_futures=True)


def _analyse_entry(time_limit: float | None, entry: ListedRecording) -> Analysis:
    try:
        prompt = prompt_for(entry.text)
        choices = [Expected(None, prompt.timed(time_limit))] if prompt else []
        return measure(entry.path, choices, is_to_be_kept=False).analysis
    except TextError as error:
        return _UnusableText(Status.UNREADABLE, model_version(), text=entry.text, advice=str(error))


def as_json_line(name: str, analysis: Analysis, scorer: Scorer) -> str:
    analysis = without_unsaid(analysis)
    score = scorer.score(analysis.vector) if analysis.vector else None
    result: dict[str, Any] = {
        "file": name,
        "status": analysis.status,
        "score": round(score.value, 3) if score else None,
        "score_range": [round(score.low, 2), round(score.high, 2)] if score else None,
        "rating": BUCKET_NAMES[nearest_bucket(score.value)] if score else None,
        "message": analysis.message or None,
        "free_speech": analysis.text is None,
        "doubtful": bool(analysis.concerns),
        "concerns": analysis.concerns,
        "findings": analysis.findings,
        "duration": round(analysis.duration, 3),
        "time_limit": analysis.time_limit,
        **(msgspec.to_builtins(analysis.measures) or dict.fromkeys(Measures.__struct_fields__)),
        "reading": analysis.reading,
        "words": analysis.words,
        "pauses": analysis.pauses,
        "extras": analysis.extras,
        "sentences": [
            {
                "text": sentence.text,
                "status": sentence.status,
                "start": sentence.span.start if sentence.span else None,
                "end": sentence.span.end if sentence.span else None,
                "score": round(scorer.values([sentence.vector])[0].item(), 3)
                if score and sentence.vector
                else None,
            }
            for sentence in analysis.sentences
        ],
        "model": analysis.model,
        "anchors": scorer.anchor_set.name,
    }
    return json.dumps(msgspec.to_builtins(result))


def as_text_line(name: str, analysis: Analysis, scorer: Scorer) -> str:
    if not analysis.vector or not analysis.measures:
        return tr("{name}: no score. {reason}", name=name, reason=analysis.message)
    score, measures = scorer.score(analysis.vector), analysis.measures
    pauses = counted_pauses(analysis)
    notes = [
        tr("likely {low:.1f} to {high:.1f}", low=score.low, high=score.high),
        tr("{rate:.1f} syllables a second", rate=measures.speech_rate),
        tr_count(pauses, "{count} pause", "{count} pauses")
        if analysis.text is None
        else tr_count(pauses, "{count} pause mid-phrase", "{count} pauses mid-phrase"),
        *(word_figures(measures) or [tr("free speech, scored without a text")]),
        *concern_reasons(analysis.concerns),
        *[tr("listen before you rely on it")] * bool(analysis.concerns),
    ]
    rating = score_name(score.value)
    return tr(
        "{name}: {score:.2f} {rating} ({notes})",
        name=name,
        score=score.value,
        rating=rating,
        notes="; ".join(notes),
    )
