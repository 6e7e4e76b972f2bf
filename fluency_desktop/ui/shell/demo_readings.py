"""The demo reading of a sentence: the teacher's own, else the one that came with the app, else a voice's."""

from dataclasses import dataclass
from typing import Literal

from fluency_desktop.analysis.acoustic.demo_voice import speak
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.samples import Samples
from fluency_desktop.audio.voices import BUNDLED_ACCENT, VOICES
from fluency_desktop.library.classes.bundled import bundled_audio
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.tasks import Task


@dataclass(frozen=True)
class DemoSound:
    samples: Samples
    source: Literal["teacher", "bundled", "voice"]


def demo_sound(context: Context, sentence: StoredSentence) -> DemoSound | None:
    """Blocks while a voice speaks, so call it in a task. None if there is no voice for a new text."""
    if sentence.demo_audio and (recording := context.library.audio.path(sentence.demo_audio)).is_file():
        # Homework carries the synthetic voice's reading too, but without an analysis.
        return DemoSound(decode(recording), "teacher" if sentence.demo_analysis else "voice")
    accent, bundled = context.preferences.accent, bundled_audio(sentence.text)
    is_edited = bool(sentence.said_as or sentence.pauses_after)
    wants_other_accent = accent != BUNDLED_ACCENT and context.voices.installed(accent)
    if bundled.is_file() and not (is_edited or wants_other_accent):
        return DemoSound(decode(bundled), "bundled")
    if voice := context.voices.best(accent):
        return DemoSound(context.voice_worker.call(speak, sentence.prompt(), voice), "voice")
    return None


def download_title(accent: str) -> str:
    return f"Download ({VOICES[accent].size / 1e6:.0f} MB)"


def download_voice(context: Context, accent: str) -> Task:
    def announce(_: None) -> None:
        context.voices_changed.emit()
        context.notify(f"The {VOICES[accent].title} voice is ready.")

    title = f"Downloading the {VOICES[accent].title} voice"
    return context.tasks.run_bulk(title, lambda progress: context.voices.download(accent, progress), announce)
