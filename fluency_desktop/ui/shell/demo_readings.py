"""The demo reading of a sentence: the teacher's own, else the one that came with the app, else a voice's."""

from fluency_desktop.analysis.acoustic.demo_voice import speak
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.voices import BUNDLED_ACCENT, VOICES
from fluency_desktop.library.classes.bundled import bundled_audio
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.translation import tr, tr_later
from fluency_desktop.ui.session.lesson import DemoSound
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.tasks import Task

_DOWNLOAD_TEXTS = {
    "american": (tr_later("Downloading the American voice"), tr_later("The American voice is ready.")),
    "british": (tr_later("Downloading the British voice"), tr_later("The British voice is ready.")),
}


def demo_sound(context: Context, sentence: StoredSentence) -> DemoSound | None:
    """Blocks while a voice speaks, so call it in a task. None if there is no voice for a new text."""
    if sentence.demo_audio and (path := context.library.audio.path(sentence.demo_audio)).is_file():
        # Homework carries the synthetic voice's reading too, but without an analysis.
        return DemoSound(decode(path), "teacher" if sentence.demo_analysis else "voice")
    accent, bundled = context.preferences.accent, bundled_audio(sentence.text)
    is_edited = bool(sentence.said_as or sentence.pauses_after)
    wants_other_accent = accent != BUNDLED_ACCENT and context.voices.installed(accent)
    if bundled.is_file() and not (is_edited or wants_other_accent):
        return DemoSound(decode(bundled), "bundled")
    if voice := context.voices.best(accent):
        return DemoSound(context.voice_worker.call(speak, sentence.prompt(), voice), "voice")
    return None


def download_title(accent: str) -> str:
    return tr("Download ({megabytes:.0f} MB)", megabytes=VOICES[accent].size / 1e6)


def download_voice(context: Context, accent: str) -> Task:
    title, ready = _DOWNLOAD_TEXTS[accent]

    def announce(_: None) -> None:
        context.voices_changed.emit()
        context.notify(tr(ready))

    return context.tasks.run_bulk(
        tr(title), lambda progress: context.voices.download(accent, progress), announce
    )
