"""Sentence sets, and the sentences of sets and of assignments."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct, field
from rapidfuzz import fuzz, process, utils

from fluency_desktop.analysis.measuring import BETWEEN_SENTENCES
from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.analysis.stored import decode_analysis, encode_analysis
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.names import clean_name, name_order, new_uid
from fluency_desktop.library.storage.store import Library, Record
from fluency_desktop.translation import tr

LIGHT_EDIT = 75  # likeness of two texts, out of 100


class SentenceSet(Record, frozen=True):
    id: int
    name: str


class StoredSentence(Struct, frozen=True):
    """`StoredSentence("Some text.")` is a new one."""

    text: str
    said_as: dict[int, str] = field(default_factory=dict)  # respellings, by word number
    pauses_after: tuple[int, ...] = ()
    demo_audio: str | None = None  # the teacher's reading, by its name in the audio store
    demo_analysis: Analysis | None = None
    uid: str = field(default_factory=new_uid)  # the same in a set, an assignment and a learner's library
    id: int | None = None
    time_limit: float | None = None  # its assignment's

    def prompt(self) -> Prompt:
        prompt = Prompt.from_text(self.text, said_as=self.said_as, pauses_after=self.pauses_after)
        prompt = prompt.timed(self.time_limit)
        demo = self.demo_analysis
        fits = demo and demo.status is Status.SCORED and demo.text == self.text
        return prompt.with_reference(demo) if demo and fits else prompt


def sentences_in(text: str, sentences: Sequence[StoredSentence]) -> list[int]:
    """The places of the sentences that a take's text is made of."""
    parts = {text, *text.split(BETWEEN_SENTENCES)}
    return [place for place, sentence in enumerate(sentences) if sentence.text in parts]


def nearest_sentence(text: str, sentences: Sequence[StoredSentence]) -> StoredSentence | None:
    """The one of which the text is a light edit."""
    texts = [sentence.text for sentence in sentences]
    near = process.extractOne(
        text, texts, scorer=fuzz.ratio, processor=utils.default_process, score_cutoff=LIGHT_EDIT
    )
    return sentences[near[2]] if near else None


def list_sentence_sets(library: Library) -> list[SentenceSet]:
    return sorted(library.records(SentenceSet, "sentence_sets"), key=lambda found: name_order(found.name))


def set_of_sentence(library: Library, uid: str) -> int | None:
    set_id: int | None = library.value("SELECT set_id FROM sentences WHERE uid = ? AND set_id", [uid])
    return set_id


def add_sentence_set(library: Library, name: str, sentences: Sequence[StoredSentence] = ()) -> SentenceSet:
    name = clean_name(name)
    with library.operation(tr("Add the sentence set {name}", name=name)) as operation:
        set_id = operation.insert("sentence_sets", name=name)
        save_set_sentences(library, set_id, sentences)
    return SentenceSet(set_id, name)


def rename_sentence_set(library: Library, set_id: int, name: str) -> None:
    with library.operation(tr("Rename a sentence set")) as operation:
        operation.update("sentence_sets", set_id, name=clean_name(name))


def delete_sentence_set(library: Library, set_id: int) -> None:
    with library.operation(tr("Delete a sentence set")) as operation:
        operation.delete("sentence_sets", set_id)


def sentences_of_set(library: Library, set_id: int) -> list[StoredSentence]:
    return _load(library, "set_id", set_id)


def sentences_of_assignment(library: Library, assignment_id: int) -> list[StoredSentence]:
    return _load(library, "assignment_id", assignment_id)


def get_sentence(library: Library, sentence_id: int) -> StoredSentence:
    if not (found := _load(library, "id", sentence_id)):
        raise LibraryError(tr("This sentence is no longer in the library."))
    return found[0]


def save_set_sentences(
    library: Library, set_id: int, sentences: Sequence[StoredSentence]
) -> list[StoredSentence]:
    """Makes the set hold exactly these, in order. Those it has, by uid, keep their id and their takes."""
    return _save(library, "set_id", set_id, sentences)


def save_assignment_sentences(
    library: Library, assignment_id: int, sentences: Sequence[StoredSentence]
) -> list[StoredSentence]:
    """As `save_set_sentences`. Sentences of a set are copied."""
    return _save(library, "assignment_id", assignment_id, sentences)


def _load(library: Library, column: str, value: int) -> list[StoredSentence]:
    rows = library.query(
        "SELECT text, said_as, pauses_after, demo_audio, demo_analysis, uid, id, "
        "(SELECT time_limit FROM assignments WHERE assignments.id = assignment_id) "
        f"FROM sentences WHERE {column} = ? ORDER BY position",
        [value],
    )
    return [
        StoredSentence(
            text,
            msgspec.json.decode(said_as, type=dict[int, str]),
            msgspec.json.decode(pauses_after, type=tuple[int, ...]),
            audio,
            analysis and decode_analysis(analysis),
            uid,
            row,
            time_limit,
        )
        for text, said_as, pauses_after, audio, analysis, uid, row, time_limit in rows
    ]


def _save(
    library: Library, column: str, owner: int, sentences: Sequence[StoredSentence]
) -> list[StoredSentence]:
    with library.operation(tr("Edit sentences")) as operation:
        old = dict(library.query(f"SELECT uid, id FROM sentences WHERE {column} = ?", [owner]))
        for position, sentence in enumerate(sentences):
            if sentence.demo_audio and not library.value(
                "SELECT 1 FROM audio_files WHERE name = ?", [sentence.demo_audio]
            ):
                operation.keep_audio(sentence.demo_audio)
            values = {
                column: owner,
                "position": position,
                "text": sentence.text,
                "said_as": msgspec.json.encode(sentence.said_as).decode(),
                "pauses_after": msgspec.json.encode(sentence.pauses_after).decode(),
                "demo_audio": sentence.demo_audio,
                "demo_analysis": sentence.demo_analysis and encode_analysis(sentence.demo_analysis),
            }
            if sentence.uid in old:
                operation.update("sentences", old.pop(sentence.uid), **values)
            else:
                operation.insert("sentences", uid=sentence.uid, **values)
        for row in old.values():
            operation.delete("sentences", row)
        return _load(library, column, owner)
