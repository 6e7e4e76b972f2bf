"""Checks that everything the app needs works on this computer."""

import shutil
import tempfile
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from enum import Enum, StrEnum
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
from fluency_desktop.translation import listing, tr, tr_count, tr_later

_DECODERS = {
    "WAV": "pcm_s16le", "FLAC": "flac", "MP3": "mp3", "M4A": "aac", "Opus": "opus", "Ogg": "vorbis",
    "AMR": "amrnb", "WMA": "wmav2",
}  # fmt: skip
_NEW_SENTENCE = "The yellow train leaves at seven every morning."
_LOW_DISK_BYTES = 500e6


class Subject(Enum):
    """What is checked. The value is its title."""

    MODELS = tr_later("Models")
    CODECS = tr_later("Codecs")
    EXAMPLE = tr_later("Example")
    VOICE = tr_later("Demo voice")
    SOUND = tr_later("Sound devices")
    LIBRARY = tr_later("Library")

    @property
    def title(self) -> str:
        return tr(self.value)


class State(StrEnum):
    OK = "ok"
    WARNING = "warning"  # files can still be scored
    FAILED = "failed"


class Finding(NamedTuple):
    subject: Subject
    state: State
    text: str


Outcome = tuple[State, str]


class Check(NamedTuple):
    subject: Subject
    run: Callable[[Path], Outcome]
    is_in_worker: bool


def examine(home: Path) -> Generator[Finding]:
    """The engine is checked in a process of its own, as the window uses it, and so may even crash."""
    with closing(Worker()) as worker:
        for subject, run, is_in_worker in CHECKS:
            try:
                outcome = worker.call(run, home, seconds=120) if is_in_worker else run(home)
            except WorkerError:
                outcome = _broken(tr("The process that measures takes stopped."))
            except FluencyError as error:
                outcome = State.FAILED, str(error)
            except Exception as error:
                problems.record(error)
                outcome = _broken(tr("This does not work; see {log}.", log=problems.LOG_NAME))
            yield Finding(subject, *outcome)


def as_line(finding: Finding) -> str:
    state = {State.OK: tr("ok"), State.WARNING: tr("warning"), State.FAILED: tr("failed")}[finding.state]
    return tr("{state:<8} {title}: {text}", state=state, title=finding.subject.title, text=finding.text)


def conclusion(findings: Iterable[Finding]) -> Outcome:
    states = [finding.state for finding in findings]
    if failed := states.count(State.FAILED):
        return State.FAILED, tr_count(failed, "{count} check failed.", "{count} checks failed.")
    if warnings := states.count(State.WARNING):
        return State.WARNING, tr_count(
            warnings, "Scoring works, with {count} warning.", "Scoring works, with {count} warnings."
        )
    return State.OK, tr("Everything works.")


def check_models(_: Path) -> Outcome:
    # Imported here so that the window's own process never loads the networks.
    from fluency_desktop.analysis.acoustic.networks import model_version
    from fluency_desktop.analysis.analyse import warm_up

    warm_up()
    anchors = bundled_anchors()
    if anchors.model != model_version():
        return _broken(tr("The bundled anchors belong to another model."))
    return State.OK, tr_count(
        len(anchors.anchors),
        "Version {version}, with {count} bundled anchor.",
        "Version {version}, with {count} bundled anchors.",
        version=model_version(),
    )


def check_codecs(_: Path) -> Outcome:
    if missing := [name for name, codec in _DECODERS.items() if codec not in av.codecs_available]:
        return _broken(tr("These cannot be read: {formats}.", formats=listing(missing, "unit-short")))
    second = decode(bucket_example(5).path)[:RATE]
    if any(abs(len(decode(encode(second))) - RATE) > RATE / 10 for encode in (to_flac, to_opus)):
        return _broken(tr("A saved take does not read back whole."))
    return State.OK, tr("Reads {formats}; writes FLAC and Opus.", formats=listing(_DECODERS, "unit-short"))


def check_example(_: Path) -> Outcome:
    began = time.perf_counter()
    smooth, halting = (_score(decode(take.path), take.text) for take in map(bucket_example, (5, 2)))
    if not (smooth and halting and smooth > halting + 1):
        return _broken(tr("The examples are scored wrongly, so trust no score."))
    return State.OK, tr(
        "A smooth synthetic reading scores {smooth:.1f} and a halting one {halting:.1f}, in {seconds:.1f} s.",
        smooth=smooth,
        halting=halting,
        seconds=time.perf_counter() - began,
    )


def check_voice(home: Path) -> Outcome:
    from fluency_desktop.analysis.acoustic.demo_voice import speak

    if not (voice := VoiceStore(home / "voices").best(BUNDLED_ACCENT)):
        return State.WARNING, tr("Only the app’s own sentences can be heard. Add a voice in Settings.")
    if not _score(speak(Prompt.from_text(_NEW_SENTENCE), voice), _NEW_SENTENCE):
        return State.WARNING, tr(
            "{voice} does not speak clearly. Add the voice again in Settings.", voice=voice.stem
        )
    return State.OK, tr("{voice} speaks a new sentence.", voice=voice.stem)


def check_sound(_: Path) -> Outcome:
    try:
        devices.rescan()
    except devices.DeviceError as error:
        return State.WARNING, str(error)
    state, notes = State.OK, []
    with devices.sound_system() as sound:
        for kind, found, missing in (
            ("input", tr_later("The microphone is “{name}”."), tr_later("No microphone was found.")),
            ("output", tr_later("The speaker is “{name}”."), tr_later("No speaker was found.")),
        ):
            try:
                notes.append(tr(found, name=sound.query_devices(kind=kind)["name"]))
            except sound.PortAudioError, ValueError:
                state = State.WARNING
                notes.append(tr(missing))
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
    notes = [
        tr_count(
            len(used),
            "{count} sound file in {folder}, with {free:.1f} GB free.",
            "{count} sound files in {folder}, with {free:.1f} GB free.",
            folder=home,
            free=free / 1e9,
        )
    ]
    if missing:
        notes.append(
            tr("Missing from its audio folder: {count}. Restore a backup to hear them again.", count=missing)
        )
    if free < _LOW_DISK_BYTES:
        notes.append(tr("The disk is almost full."))
    return State.WARNING if notes[1:] else State.OK, " ".join(notes)


def _broken(problem: str) -> Outcome:
    return State.FAILED, " ".join([problem, tr("Install the app again; the library is kept.")])


def _score(samples: Samples, text: str) -> float | None:
    from fluency_desktop.analysis.analyse import analyse

    vector = analyse(samples, Prompt.from_text(text)).vector
    return default_scorer().score(vector).value if vector else None


CHECKS = (
    Check(Subject.MODELS, check_models, is_in_worker=True),
    Check(Subject.CODECS, check_codecs, is_in_worker=True),
    Check(Subject.EXAMPLE, check_example, is_in_worker=True),
    Check(Subject.VOICE, check_voice, is_in_worker=True),
    Check(Subject.SOUND, check_sound, is_in_worker=False),
    Check(Subject.LIBRARY, check_library, is_in_worker=False),
)
