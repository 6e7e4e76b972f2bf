"""Explains the parts of a text that leave its reader a choice. Nothing is said of a text without any."""

from fluency_desktop.analysis.text.optional import OptionalKind, optional_text
from fluency_desktop.translation import tr


def optional_note_for_learner(text: str) -> str:
    return _note(
        text, tr("You do not have to say the grey words."), tr("Fill each blank with your own words.")
    )


def optional_note_for_teacher(text: str) -> str:
    return _note(
        text,
        tr("Grey words are optional: a learner may say them or not, and the demo voice leaves them out."),
        tr("A blank may be filled with any few words."),
    )


def _note(text: str, about_words: str, about_blanks: str) -> str:
    kinds = {each.kind for each in optional_text(text)}
    has_words, has_blanks = bool(kinds - {OptionalKind.BLANK}), OptionalKind.BLANK in kinds
    return " ".join([about_words] * has_words + [about_blanks] * has_blanks)
