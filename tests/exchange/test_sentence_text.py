import contextlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.formats.sentence_text import (
    from_lines,
    joined,
    read_text,
    rewritten,
    split_before,
    split_text,
)
from fluency_desktop.library.classes.sentences import StoredSentence
from tests.classroom import zipped

SENTENCES = ["Dr. Lee’s café opens at 8:30.", "“Come in, please,” she says.", "Is it warm?"]
DOCX = zipped(
    {
        "word/document.xml": (
            '<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><body>'
            "<p><r><t>Dr. Lee’s ca</t></r><del><r><delText>old</delText></r></del><r>"
            "<t>fé opens at 8:30.</t></r>"
            f"</p><p/><tbl><tr><tc><p><r><t>{SENTENCES[1]} {SENTENCES[2]}</t></r></p></tc></tr></tbl>"
            "</body></document>"
        )
    }
)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.txt", " ".join(SENTENCES).encode("cp1252")),
        ("a.TXT", "\r\n\r\n".join(f"{n}. {text}" for n, text in enumerate(SENTENCES, 1)).encode("utf-16")),
        ("a.txt", f"{SENTENCES[0]} “Come in,\nplease,” she says.\n***\nIs it warm?".encode()),
        ("a.csv", "\n".join(SENTENCES).encode()),
        ("a.csv", "\n".join(f"{n},{text}" for n, text in enumerate(SENTENCES)).encode()),
        (
            "a.csv",
            "\n".join(["Unit 1", "Level;Sentence", *(f"A1;{s}" for s in SENTENCES)]).encode("utf-8-sig"),
        ),
        ("a.docx", DOCX),
    ],
    ids=range(7),
)
def test_every_kind_of_file_splits_alike(tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    assert split_text(read_text(tmp_path / name)) == SENTENCES


def test_paragraphs_can_stay_whole():
    assert split_text("One. Two.\n\nThree.", by_paragraph=True) == ["One. Two.", "Three."]


@pytest.mark.parametrize(
    ("text", "cause"), [("…", "no English"), ("Go. " * 501, "500"), ("a" * 40_001, "40,000")], ids=range(3)
)
def test_unusable_text_says_why(text, cause):
    with pytest.raises(FluencyError, match=cause):
        split_text(text)


def test_marks_stay_with_their_words():
    sentence = StoredSentence("We met Siobhan, “our guide” today.", {2: "shiv awn"}, (1, 4), "recording")
    longer = rewritten(sentence, "Then we met Siobhan, our guide today.")
    assert (longer.said_as, longer.pauses_after, longer.demo_audio) == ({3: "shiv awn"}, (2, 5), None)
    assert rewritten(sentence, "We met Siobhan: our guide today!").demo_audio == "recording"
    first, second = split_before(sentence, 3)
    assert (first.text, second.text, second.pauses_after) == ("We met Siobhan,", "“our guide” today.", (1,))
    again = joined(first, second)
    assert (again.text, again.said_as, again.pauses_after) == (sentence.text, sentence.said_as, (1, 4))


def test_a_corrected_line_is_the_same_sentence():
    known = [StoredSentence("I like warm bred."), StoredSentence("It is raining.")]
    edited = from_lines("Something else.\n\n2. I like warm bread.", known)
    assert [(s.text, s.uid == known[0].uid) for s in edited] == [
        ("Something else.", 0),
        ("I like warm bread.", 1),
    ]


@given(st.lists(st.sampled_from(["Hi", "we", " ", "\n", ".", "?", "“", "”", "3", "-", "\0", "张", "<b>"])))
def test_any_text_splits_into_readable_sentences_or_gives_a_message(pieces):
    try:
        texts = split_text("".join(pieces))
    except FluencyError:
        return
    assert all(StoredSentence(text).prompt().words for text in texts)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, len(DOCX)), st.binary(min_size=1, max_size=4))
def test_a_damaged_document_gives_its_text_or_a_message(tmp_path, position, noise):
    (tmp_path / "a.docx").write_bytes(DOCX[:position] + noise + DOCX[position + len(noise) :])
    with contextlib.suppress(FluencyError):
        assert split_text(read_text(tmp_path / "a.docx")) == SENTENCES
