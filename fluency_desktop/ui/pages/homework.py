"""The three steps of homework in the window: send it home, open it, hand it in."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from fluency_desktop.audio.encode import to_opus
from fluency_desktop.exchange.formats.saving import safe_stem
from fluency_desktop.exchange.homework import homework
from fluency_desktop.exchange.homework.packs import HAND_IN_SUFFIX, HOMEWORK_SUFFIX
from fluency_desktop.library.classes import sentences
from fluency_desktop.library.classes.assignments import Assignment
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.classes.students import get_student
from fluency_desktop.library.takes.practice import is_unnamed
from fluency_desktop.messages.texts import count_texts
from fluency_desktop.translation import tr, tr_count
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.demo_readings import demo_sound
from fluency_desktop.ui.widgets import dialogs


def _homework_files() -> str:
    return tr("Homework ({pattern})", pattern=f"*{HOMEWORK_SUFFIX}")


def send_home(context: Context, parent: QWidget, assignment: Assignment) -> None:
    name = safe_stem(assignment.name) + HOMEWORK_SUFFIX
    if not (path := dialogs.save_file(parent, tr("Save the homework file"), name, _homework_files())):
        return

    def voice(sentence: StoredSentence) -> bytes | None:
        sound = demo_sound(context, sentence)
        return to_opus(sound.samples) if sound else None

    def saved(silent: int) -> None:
        if silent:
            dialogs.tell(
                parent,
                tr("The homework is saved, with gaps"),
                tr_count(
                    silent,
                    "It has no demo reading for {count} text. Download a voice in Settings, "
                    "or record your own in Sentence sets, and save the file again.",
                    "It has no demo reading for {count} texts. Download a voice in Settings, "
                    "or record your own in Sentence sets, and save the file again.",
                ),
            )
        else:
            context.notify(tr("Saved “{name}”. Send this one file to the whole class.", name=path.name))

    write = partial(homework.write_homework, context.library, assignment.id, path, voice)
    context.tasks.run_bulk(tr("Making the homework file"), write, saved, owner=parent)


def open_homework(context: Context, parent: QWidget, path: Path | None = None) -> None:
    """Without a path, it asks for one."""

    def opened(assignment: Assignment) -> None:
        context.go("practice", assignment)
        context.notify(tr("“{name}” is ready to read.", name=assignment.name))

    if chosen := path or dialogs.open_file(parent, tr("Open homework"), _homework_files()):
        context.tasks.write(
            lambda: homework.open_homework(context.library, chosen, context.worker.measure), opened
        )


def hand_in(context: Context, parent: QWidget, assignment: Assignment, student_id: int) -> None:
    library = context.library

    def look() -> tuple[str, int, list[str]]:
        return (
            get_student(library, student_id).name,
            len(homework.takes_to_hand_in(library, assignment.id, student_id)),
            [sentence.text for sentence in sentences.sentences_of_assignment(library, assignment.id)],
        )

    def ask(found: tuple[str, int, list[str]]) -> None:
        profile, read, texts = found
        if not read:
            dialogs.tell(parent, tr("Nothing to hand in yet"), tr("Record your reading first."))
            return
        question = tr("Type your full name, as your teacher knows it.")
        if read < len(texts):
            gaps = tr("You have read only {read} of {texts}.", read=read, texts=count_texts(texts))
            question = " ".join([gaps, question])
        title = tr("Hand in “{name}”", name=assignment.name)
        typed = "" if is_unnamed(profile) else profile
        if not (name := dialogs.ask_text(parent, title, question, typed, action=tr("Next"))):
            return
        file_name = safe_stem(f"{name} - {assignment.name}") + HAND_IN_SUFFIX
        kinds = tr("Hand-in ({pattern})", pattern=f"*{HAND_IN_SUFFIX}")
        if path := dialogs.save_file(parent, tr("Save your work"), file_name, kinds):
            context.tasks.write(
                lambda: homework.write_hand_in(library, assignment.id, student_id, path, name),
                lambda _: context.notify(tr("Saved. Now send “{name}” to your teacher.", name=path.name)),
            )

    context.tasks.run(look, ask, owner=parent)
