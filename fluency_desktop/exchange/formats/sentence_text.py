"""Turns what a teacher pastes or opens (TXT, CSV, xlsx, DOCX) into sentences."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from pathlib import Path

from msgspec.structs import replace
from rapidfuzz import fuzz, process

from fluency_desktop.analysis.text.optional import (
    OptionalKind,
    OptionalText,
    list_marks,
    opens_line,
    opens_sentence,
    optional_text,
)
from fluency_desktop.analysis.text.prompt import MAX_CHARACTERS, Break, Prompt, TextError
from fluency_desktop.analysis.text.wrapping import wraps
from fluency_desktop.exchange.formats.archives import open_archive, read_member
from fluency_desktop.exchange.formats.tables import (
    MAX_MEGABYTES,
    MAX_UNPACKED_BYTES,
    Table,
    decode_text,
    read_limited,
    table_from_bytes,
)
from fluency_desktop.exchange.homework.packs import MAX_SENTENCES
from fluency_desktop.exchange.importing.matching import tidy
from fluency_desktop.library.classes.sentences import LIGHT_EDIT, StoredSentence
from fluency_desktop.library.storage.names import new_uid
from fluency_desktop.translation import tr

FILE_KINDS = (".txt", ".csv", ".tsv", ".xlsx", ".docx")
_COLUMNS = {"text": ["text", "sentence", "sentences", "passage", "prompt", "english"]}
_BULLET = re.compile(r"^\s*(?:(?:[-–*·]|#+)(?:\s+|$)|[•◦▪●○■□►➢✓\uf0a7\uf0b7]\s*)")
_LINE_END = re.compile(r"[ \t]*\n\s*")
# Alone on its line, in the middle of a sentence.
_PAGE_NUMBER = re.compile(r"(?<=[a-z,-]) ?\n\s{0,9}(?:Page |- ?)?\d{1,3}(?: ?-| of \d+)? ?\n\s{0,9}(?=[a-z])")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(ord("ﬀ"), ord("ﬆ") + 1)}


def checked_sentence(text: str) -> StoredSentence:
    text = tidy(text)
    Prompt.from_text(text)
    return StoredSentence(text)


def read_text(path: Path) -> str:
    """The text of a file. A paragraph, or a row of a table, ends in an empty line."""
    text = _file_text(path)
    _check_length(text)
    return text


def _file_text(path: Path) -> str:
    data, name, suffix = read_limited(path), path.name, path.suffix.lower()
    if suffix == ".docx":
        return _document_text(data, name)
    if suffix in (".doc", ".odt", ".pages", ".pdf", ".rtf"):
        raise TextError(
            tr("“{name}” cannot be opened here. Copy its text and paste it, or save it as DOCX.", name=name)
        )
    if suffix in (".csv", ".tsv", ".xlsx", ".xls", ".ods"):
        return "\n\n".join(_sentence_column(table_from_bytes(data, _COLUMNS, name)))
    return decode_text(data, name)


def split_text(text: str, *, by_paragraph: bool = False) -> list[str]:
    _check_length(text)
    split = [sentences for paragraph in paragraphs(text) if (sentences := _sentences_of(paragraph))]
    found = [" ".join(group) for group in split] if by_paragraph else [s for group in split for s in group]
    if not found:
        raise TextError(tr("The text has no English words in it."))
    if len(found) > MAX_SENTENCES:
        raise TextError(tr("The text has more than {most} sentences. Use a part of it.", most=MAX_SENTENCES))
    return found


def paragraphs(text: str) -> list[str]:
    """A line stands alone, unless only a page's width ended it. List marks and page numbers are dropped."""
    text = _PAGE_NUMBER.sub("\n", "\n".join(text.splitlines()).translate(_LIGATURES))
    optional = optional_text(text)
    items = [(start, end, "\n") for start, end, _ in list_marks(text) if opens_sentence(text, start)]
    return _lines(_replaced(text, [*wraps(text, optional), *_cue_joints(text, optional), *items]))


def _cue_joints(text: str, optional: Sequence[OptionalText]) -> Iterator[tuple[int, int, str]]:
    """A line with nothing to read joins the one before it, or the next if it is a speaker's label."""
    spans = [each for each in optional if each.kind is not OptionalKind.LIST_MARK]
    required = _replaced(text, [(start, end, " " * (end - start)) for start, end, _ in spans])
    label_ends = {each.end for each in spans if each.kind is OptionalKind.SPEAKER}
    lines = list(re.finditer(r"\S(?:.*\S)?", text))
    has_words = [bool(re.search(r"[^\W_]", required[line.start() : line.end()])) for line in lines]
    is_cue = [
        not words and line[0] != required[slice(*line.span())]
        for line, words in zip(lines, has_words, strict=True)
    ]
    for n, (line, following) in enumerate(pairwise(lines)):
        leads_on = is_cue[n] and (n == 0 or line.end() in label_ends)
        if leads_on or (is_cue[n + 1] and following.end() not in label_ends):
            yield line.end(), following.start(), " "


def _replaced(text: str, changes: Iterable[tuple[int, int, str]]) -> str:
    pieces, done = [], 0
    for start, end, new in sorted(changes):
        if start >= done:
            pieces += [text[done:start], new]
            done = end
    return "".join([*pieces, text[done:]])


def _lines(text: str) -> list[str]:
    return list(filter(None, (tidy(_BULLET.sub("", line)) for line in text.splitlines())))


def rewritten(sentence: StoredSentence, text: str) -> StoredSentence:
    """Respellings and pauses stay with their words. The demo reading stays only if the words do."""
    text = checked_sentence(text).text
    before, after = ([w.text.casefold() for w in Prompt.from_text(t).words] for t in (sentence.text, text))
    blocks = SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks()
    moved = {old + n: new + n for old, new, size in blocks for n in range(size)}
    demo = sentence.demo_analysis if before == after else None
    return replace(
        sentence,
        text=text,
        said_as={moved[word]: said for word, said in sentence.said_as.items() if word in moved},
        pauses_after=tuple(moved[word] for word in sentence.pauses_after if word in moved),
        demo_audio=sentence.demo_audio if before == after else None,
        demo_analysis=replace(demo, text=text) if demo else None,
    )


def from_lines(text: str, known: Sequence[StoredSentence]) -> list[StoredSentence]:
    """A sentence a line. One that is `known`, or a light edit of one, keeps its marks and its takes."""
    marks = [(start, end, "") for start, end, _ in list_marks(text) if opens_line(text, start)]
    lines = list(dict.fromkeys(_lines(_replaced(text, marks))))
    if len(lines) > MAX_SENTENCES:
        raise TextError(tr("An assignment can have up to {most} sentences.", most=MAX_SENTENCES))
    by_text = {tidy(sentence.text): sentence for sentence in reversed(known)}
    spare = {old: sentence for old, sentence in by_text.items() if old not in lines}
    found = []
    for line in lines:
        if line in by_text:
            found.append(by_text[line])
        elif near := process.extractOne(line, list(spare), scorer=fuzz.ratio, score_cutoff=LIGHT_EDIT):
            found.append(rewritten(spare.pop(near[0]), line))
        else:
            found.append(checked_sentence(line))
    # One sentence may be known twice, from a set and as its edited copy.
    uids = [sentence.uid for sentence in found]
    return [s if uids.index(s.uid) == n else replace(s, uid=new_uid()) for n, s in enumerate(found)]


def joined(first: StoredSentence, second: StoredSentence) -> StoredSentence:
    offset = len(Prompt.from_text(first.text).words)
    return replace(
        checked_sentence(f"{first.text} {second.text}"),
        uid=first.uid,
        said_as=first.said_as | {offset + word: said for word, said in second.said_as.items()},
        pauses_after=(*first.pauses_after, *(offset + word for word in second.pauses_after)),
    )


def split_before(sentence: StoredSentence, word: int) -> tuple[StoredSentence, StoredSentence]:
    first, second = _cut(sentence.text, [_opening(Prompt.from_text(sentence.text), word)])
    return (
        StoredSentence(
            first,
            {n: said for n, said in sentence.said_as.items() if n < word},
            tuple(n for n in sentence.pauses_after if n < word - 1),
            uid=sentence.uid,
        ),
        StoredSentence(
            second,
            {n - word: said for n, said in sentence.said_as.items() if n >= word},
            tuple(n - word for n in sentence.pauses_after if n >= word),
        ),
    )


def _check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise TextError(
            tr("The text is longer than {most} characters. Use a part of it.", most=MAX_CHARACTERS)
        )


def _sentences_of(paragraph: str) -> list[str]:
    if not re.search("[A-Za-z0-9]", paragraph):
        return []
    prompt = Prompt.from_text(paragraph)
    return _cut(paragraph, [_opening(prompt, words.start) for words in prompt.sentences()[1:]])


def _opening(prompt: Prompt, word: int) -> int:
    """Where a word begins, with any quote, bracket or blank that opens its sentence."""
    start, earliest = prompt.words[word].start, prompt.words[word - 1].end
    for blank in prompt.blanks:
        if (
            blank.next_word == word
            and blank.break_before is Break.SENTENCE
            and blank.break_after < Break.SENTENCE
        ):
            start = min(start, blank.start)
    space = prompt.text.rfind(" ", earliest, start)
    return start if space < 0 else space


def _cut(text: str, places: list[int]) -> list[str]:
    return [text[start:end].strip() for start, end in pairwise([0, *places, len(text)])]


def _sentence_column(table: Table) -> list[str]:
    if table.header(_COLUMNS):
        return [record.values["text"] for record in table.records(_COLUMNS, prose="text")]
    # Without headings: a comma before a space is punctuation, and the wordiest cell is the sentence.
    rows = (
        re.split(r"\0(?![ ”’])", "\0".join(row.cells)) if table.separator in (",", ";") else row.cells
        for row in table.rows
    )
    return [max(cells, key=lambda cell: len(cell.split())).replace("\0", table.separator) for cells in rows]


def _document_text(data: bytes, name: str) -> str:
    import docx
    from docx.oxml.ns import qn

    try:
        with open_archive(data, name) as archive, zipfile.ZipFile(checked := io.BytesIO(), "w") as copy:
            parts = archive.infolist()
            text_size = sum(part.file_size for part in parts if part.filename.endswith(".xml"))
            if text_size > MAX_MEGABYTES * 2**20 or sum(p.file_size for p in parts) > MAX_UNPACKED_BYTES:
                raise TextError(
                    tr("“{name}” is too long. Copy the part that you need, and paste it.", name=name)
                )
            for part in parts:  # python-docx would unpack a part past the size that it states
                copy.writestr(part.filename, read_member(archive, part))
        body = docx.Document(checked).element.body
        for line_break in body.iter(qn("w:br")):
            line_break.attrib.clear()  # as a page break, it would join the words around it
        # By runs, since `Document.paragraphs` leaves out tables, text boxes and tracked insertions.
        # A text box is stored twice, the second time as a fallback.
        texts: dict[object, list[str]] = {}
        for run in body.xpath(".//w:p//w:r[not(ancestor::*[local-name() = 'Fallback'])]"):
            texts.setdefault(next(run.iterancestors(qn("w:p"))), []).append(run.text)
    except TextError:
        raise
    except Exception as error:  # python-docx has no error of its own for a damaged file
        raise TextError(
            tr("“{name}” is damaged, or is not a Word document. Paste its text instead.", name=name)
        ) from error
    return "\n\n".join("".join(runs) for runs in texts.values()).replace("\t", " ")
