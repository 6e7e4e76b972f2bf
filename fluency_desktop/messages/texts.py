"""Says what texts are, and explains the parts of one that leave its reader a choice."""

import re
from collections.abc import Sequence

from fluency_desktop.analysis.text.optional import OptionalKind, optional_text
from fluency_desktop.analysis.text.spoken_forms import ABBREVIATIONS
from fluency_desktop.translation import listing, tr, tr_count

# A word, the mark that ends its sentence, and the capital or number of the next.
_SENTENCE_END = re.compile(r"""\s(\w[\w'’-]{0,60})["'”’)]*[.!?]["'”’)]*\s+["'“‘(]*[A-Z0-9]""")


def is_passage(text: str) -> bool:
    """Whether it has several sentences. Unlike a `Prompt`, it is quick enough for a list of texts."""
    words = (found[1] for found in _SENTENCE_END.finditer(text))
    return any(
        word.lower() not in ABBREVIATIONS and not (len(word) == 1 and word.isupper()) for word in words
    )


def count_texts(texts: Sequence[str]) -> str:
    """“3 sentences”, “1 passage”, or “2 passages and 1 sentence”."""
    passages = sum(map(is_passage, texts))
    sentences = len(texts) - passages
    parts = [tr_count(passages, "{count} passage", "{count} passages")] if passages else []
    if sentences or not passages:
        parts.append(tr_count(sentences, "{count} sentence", "{count} sentences"))
    return listing(parts)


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
