"""Sentence sets, and the sentences of sets and of assignments."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct, field

from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.names import clean_name, name_order, new_uid
from fluency_desktop.library.storage.store import Library, Record


class SentenceSet(Record, frozen=True):
    id: int
    name: str


class StoredSentence(Struct, frozen=True):
    """`StoredSentence("Some text.")` is a new one."""

    text: str
    said_as: dict[int, str] = field(default_factory=dict)  # respellings, by word number
    pauses_after: tuple[int, ...] = ()
    model_audio: str | None = None  # the teacher's reading, by its name in the audio store
    model_analysis: Analysis | None = None
    uid: str = field(default_factory=new_uid)  # the same in a set, an assignment and a learner's library
    id: int | None = None

    def prompt(self) -> Prompt:
        prompt = Prompt.from_text(self.text, said_as=self.said_as, pauses_after=self.pauses_after)
        model = self.model_analysis
        fits = model and model.status is Status.SCORED and model.text == self.text
        return prompt.with_reference(model) if model and fits else prompt


def list_sentence_sets(library: Library) -> list[SentenceSet]:
    return sorted(library.records(SentenceSet, "sentence_sets"), key=lambda found: name_order(found.name))


def add_sentence_set(library: Library, name: str, sentences: Sequence[StoredSentence] = ()) -> SentenceSet:
    name = clean_name(name, "sentence set")
    with library.operation(f"Add the sentence set {name}") as operation:
        set_id = operation.insert("sentence_sets", name=name)
        save_set_sentences(library, set_id, sentences)
    return SentenceSet(set_id, name)


def rename_sentence_set(library: Library, set_id: int, name: str) -> None:
    with library.operation("Rename a sentence set") as operation:
        operation.update("sentence_sets", set_id, name=clean_name(name, "sentence set"))


def delete_sentence_set(library: Library, set_id: int) -> None:
    with library.operation("Delete a sentence set") as operation:
        operation.delete("sentence_sets", set_id)


def sentences_of_set(library: Library, set_id: int) -> list[StoredSentence]:
    return _load(library, "set_id", set_id)


def sentences_of_assignment(library: Library, assignment_id: int) -> list[StoredSentence]:
    return _load(library, "assignment_id", assignment_id)


def get_sentence(library: Library, sentence_id: int) -> StoredSentence:
    if not (found := _load(library, "id", sentence_id)):
        raise LibraryError("This sentence is no longer in the library.")
    return found[0]


def save_set_sentences(
    library: Library, set_id: int, sentences: Sequence[StoredSentence]
) -> list[StoredSentence]:
    """Makes the set hold exactly these, in order. Those it has, by uid, keep their id and their attempts."""
    return _save(library, "set_id", set_id, sentences)


def save_assignment_sentences(
    library: Library, assignment_id: int, sentences: Sequence[StoredSentence]
) -> list[StoredSentence]:
    """As `save_set_sentences`. Sentences of a set are copied."""
    return _save(library, "assignment_id", assignment_id, sentences)


def _load(library: Library, column: str, value: int) -> list[StoredSentence]:
    rows = library.query(
        "SELECT text, said_as, pauses_after, model_audio, model_analysis, uid, id "
        f"FROM sentences WHERE {column} = ? ORDER BY position",
        [value],
    )
    return [
        StoredSentence(
            text,
            msgspec.json.decode(said_as, type=dict[int, str]),
            msgspec.json.decode(pauses_after, type=tuple[int, ...]),
            audio,
            analysis and msgspec.msgpack.decode(analysis, type=Analysis),
            uid,
            row,
        )
        for text, said_as, pauses_after, audio, analysis, uid, row in rows
    ]


def _save(
    library: Library, column: str, owner: int, sentences: Sequence[StoredSentence]
) -> list[StoredSentence]:
    with library.operation("Edit sentences") as operation:
        old = dict(library.query(f"SELECT uid, id FROM sentences WHERE {column} = ?", [owner]))
        for position, sentence in enumerate(sentences):
            if sentence.model_audio and not library.value(
                "SELECT 1 FROM audio_files WHERE name = ?", [sentence.model_audio]
            ):
                operation.keep_audio(sentence.model_audio)
            values = {
                column: owner,
                "position": position,
                "text": sentence.text,
                "said_as": msgspec.json.encode(sentence.said_as).decode(),
                "pauses_after": msgspec.json.encode(sentence.pauses_after).decode(),
                "model_audio": sentence.model_audio,
                "model_analysis": sentence.model_analysis and msgspec.msgpack.encode(sentence.model_analysis),
            }
            if sentence.uid in old:
                operation.update("sentences", old.pop(sentence.uid), **values)
            else:
                operation.insert("sentences", uid=sentence.uid, **values)
        for row in old.values():
            operation.delete("sentences", row)
        return _load(library, column, owner)
