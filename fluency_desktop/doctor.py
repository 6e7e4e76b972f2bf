"""Checks that everything the app needs works on this computer."""

import shutil
import tempfile
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

import av

from fluency_desktop import problems
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.analysis.worker import Worker, WorkerError
from fluency_desktop.audio import devices
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.encode import to_flac, to_opus
from fluency_desktop.audio.samples import RATE, Samples
from fluency_desktop.audio.voices import BUNDLED_ACCENT, VoiceStore
from fluency_desktop.errors import FluencyError
from fluency_desktop.library.classes.bundled import bucket_example
from fluency_desktop.library.storage import schema
from fluency_desktop.library.storage.errors import DamagedLibraryError, explained
from fluency_desktop.library.storage.store import Library
from fluency_desktop.scoring.anchors import bundled_anchors
from fluency_desktop.scoring.scorer import default_scorer
from fluency_desktop.wording import counted

_DECODERS = {
    "WAV": "pcm_s16le", "FLAC": "flac", "MP3": "mp3", "M4A": "aac", "Opus": "opus", "Ogg": "vorbis",
    "AMR": "amrnb", "WMA": "wmav2",
}  # fmt: skip
_NEW_SENTENCE = "The yellow train leaves at seven every morning."
_LOW_DISK_BYTES = 500e6
_REINSTALL = "Install the app again; the library is kept."


class State(StrEnum):
    OK = "ok"
    WARNING = "warning"  # files can still be scored
    FAILED = "failed"


class Finding(NamedTuple):
    title: str
    state: State
    text: str


Outcome = tuple[State, str]


class Check(NamedTuple):
    title: str
    run: Callable[[Path], Outcome]
    is_in_worker: bool


def examine(home: Path) -> Generator[Finding, None, None]:
    """The engine is checked in a process of its own, as the window uses it, and so may even crash."""
    with closing(Worker()) as worker:
        for title, run, is_in_worker in CHECKS:
            try:
                outcome = worker.call(run, home, seconds=120) if is_in_worker else run(home)
            except WorkerError:
                outcome = State.FAILED, f"The process that measures recordings stopped. {_REINSTALL}"
            except FluencyError as error:
                outcome = State.FAILED, str(error)
            except Exception as error:
                problems.record(error)
                outcome = State.FAILED, f"This does not work; see {problems.LOG_NAME}. {_REINSTALL}"
            yield Finding(title, *outcome)


def as_line(finding: Finding) -> str:
    return f"{finding.state:<8} {finding.title}: {finding.text}"


def conclusion(findings: Iterable[Finding]) -> Outcome:
    states = [finding.state for finding in findings]
    if failed := states.count(State.FAILED):
        return State.FAILED, f"{counted(failed, 'check')} failed."
    if warnings := states.count(State.WARNING):
        return State.WARNING, f"Scoring works, with {counted(warnings, 'warning')}."
    return State.OK, "Everything works."


def check_models(_: Path) -> Outcome:
    # Imported here so that the window's own process never loads the networks.
    from fluency_desktop.analysis.acoustic.networks import model_version
    from fluency_desktop.analysis.analyse import warm_up

    warm_up()
    anchors = bundled_anchors()
    if anchors.model != model_version():
        return State.FAILED, f"The bundled anchors belong to another model. {_REINSTALL}"
    return State.OK, f"Version {model_version()}, with {counted(len(anchors.anchors), 'bundled anchor')}."


def check_codecs(_: Path) -> Outcome:
    if missing := [name for name, codec in _DECODERS.items() if codec not in av.codecs_available]:
        return State.FAILED, f"These cannot be read: {', '.join(missing)}. {_REINSTALL}"
    second = decode(bucket_example(5).path)[:RATE]
    if any(abs(len(decode(encode(second))) - RATE) > RATE / 10 for encode in (to_flac, to_opus)):
        return State.FAILED, f"A saved recording does not read back whole. {_REINSTALL}"
    return State.OK, f"Reads {', '.join(_DECODERS)}; writes FLAC and Opus."


def check_example(_: Path) -> Outcome:
    began = time.perf_counter()
    smooth, halting = (_score(decode(take.path), take.text) for take in map(bucket_example, (5, 2)))
    if not (smooth and halting and smooth > halting + 1):
        return State.FAILED, f"The examples are scored wrongly, so trust no score. {_REINSTALL}"
    return State.OK, (
        f"A smooth synthetic reading scores {smooth:.1f} and a halting one {halting:.1f}, "
        f"in {time.perf_counter() - began:.1f} s."
    )


def check_voice(home: Path) -> Outcome:
    from fluency_desktop.analysis.acoustic.demo_voice import speak

    if not (voice := VoiceStore(home / "voices").best(BUNDLED_ACCENT)):
        return State.WARNING, "Only the app’s own sentences can be heard. Add a voice in Settings."
    if not _score(speak(Prompt.from_text(_NEW_SENTENCE), voice), _NEW_SENTENCE):
        return State.WARNING, f"{voice.stem} does not speak clearly. Add the voice again in Settings."
    return State.OK, f"{voice.stem} speaks a new sentence."


def check_sound(_: Path) -> Outcome:
    try:
        devices.rescan()
    except devices.DeviceError as error:
        return State.WARNING, str(error)
    state, notes = State.OK, []
    with devices.sound_system() as sound:
        for kind, device in (("input", "microphone"), ("output", "speaker")):
            try:
                notes.append(f"The {device} is “{sound.query_devices(kind=kind)['name']}”.")
            except (sound.PortAudioError, ValueError):
                state = State.WARNING
                notes.append(f"No {device} was found.")
        notes.append(f"({sound.get_portaudio_version()[1].partition(',')[0]})")
    return state, " ".join(notes)


def check_library(home: Path) -> Outcome:
    with explained(home):
        home.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=home).close()
        free = shutil.disk_usage(home).free
    with Library(home) as library, library.reading() as connection:
        if not schema.is_sound(connection):
            (home / schema.DAMAGE_NOTE).touch()
            raise DamagedLibraryError(home)
        used = set(library.column("SELECT name FROM audio_files"))
        missing = len(used - library.audio.names())
    notes = [f"{counted(len(used), 'recording')} in {home}, with {free / 1e9:,.1f} GB free."]
    if missing:
        notes.append(f"Missing from its audio folder: {missing:,}. Restore a backup to hear them again.")
    if free < _LOW_DISK_BYTES:
        notes.append("The disk is almost full.")
    return State.WARNING if notes[1:] else State.OK, " ".join(notes)


def _score(samples: Samples, text: str) -> float | None:
    from fluency_desktop.analysis.analyse import analyse

    vector = analyse(samples, Prompt.from_text(text)).vector
    return default_scorer().score(vector).value if vector else None


CHECKS = (
    Check("Models", check_models, is_in_worker=True),
    Check("Codecs", check_codecs, is_in_worker=True),
    Check("Example", check_example, is_in_worker=True),
    Check("Demo voice", check_voice, is_in_worker=True),
    Check("Sound devices", check_sound, is_in_worker=False),
    Check("Library", check_library, is_in_worker=False),
)
