import contextlib
import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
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


def word_file(*paragraphs, table=()):
    """Each paragraph is the XML of its runs."""
    document = docx.Document()
    compatibility = 'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    for runs in paragraphs:
        document.element.body.sectPr.addprevious(
            parse_xml(f"<w:p {nsdecls('w')} {compatibility}>{runs}</w:p>")
        )
    for text in table:
        document.add_table(1, 1).cell(0, 0).text = text
    document.save(file := io.BytesIO())
    return file.getvalue()


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


DOCX = word_file(
    f"{run('Dr. Lee’s ca')}<w:del><w:r><w:delText>old</w:delText></w:r></w:del>"
    f"<w:ins>{run('fé opens')}</w:ins><w:hyperlink>{run(' at 8:30.')}</w:hyperlink>",
    "",
    table=[" ".join(SENTENCES[1:])],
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


def test_a_text_box_is_read_once_and_a_page_break_parts_words(tmp_path):
    box = f"<w:txbxContent><w:p>{run('In a box.')}</w:p></w:txbxContent>"
    (tmp_path / "a.docx").write_bytes(
        word_file(
            f'{run("One")}<w:r><w:br w:type="page"/></w:r>{run("Two")}<w:r><mc:AlternateContent>'
            f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>"
        )
    )
    assert read_text(tmp_path / "a.docx") == "One\nTwo\n\nIn a box."


@pytest.mark.parametrize("data", [b"", DOCX[:-100], zipped({"a.txt": "Hi"})], ids=range(3))
def test_a_file_that_is_no_word_document_says_so(tmp_path, data):
    (tmp_path / "a.docx").write_bytes(data)
    with pytest.raises(FluencyError, match="damaged, or is not a Word document"):
        read_text(tmp_path / "a.docx")


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        (
            "1、We sing.\n2．It is hot.\n（3）I ski.\n4.I row.\na) I nap.",
            "We sing.|It is hot.|I ski.|I row.|I nap.",
        ),
        ("1. We sing. 2. It is hot.", "We sing.|It is hot."),
        ("①We sing\n② it is hot\n•I ski\n- I row", "We sing|it is hot|I ski|I row"),
        ("A. We sing.\nB. Dogs bark.\n\nI.\nWe ski.\nII.\nWe row.", "We sing.|Dogs bark.|We ski.|We row."),
        ("1.5 million came.\nA. A. Milne left.", "1.5 million came.|A. A. Milne left."),
        (
            "Our Trip\nIn spring the whole class went by bus to\nOxford, a well-\nknown city with won-"
            "\n\n12\n\nderful ﬁsh shops. Our teacher and Mr.\nBrown first went there when he was"
            "\n12. Then we left.",
            "Our Trip|In spring the whole class went by bus to Oxford, a well-known city with wonderful fish "
            "shops.|Our teacher and Mr. Brown first went there when he was 12.|Then we left.",
        ),
        (
            "A T-\nshirt for my mother-in-\nlaw is inter\xad\nesting.",
            "A T-shirt for my mother-in-law is interesting.",
        ),
        (
            "Every day before school my brother\nTom feeds the hens.",
            "Every day before school my brother Tom feeds the hens.",
        ),
        ("I like apples\nShe likes pears", "I like apples|She likes pears"),
        (
            "The wind is blowing through the trees\nAnd all the leaves are falling down.",
            "The wind is blowing through the trees|And all the leaves are falling down.",
        ),
        (
            "Tom:\nHello.\n(He waves.)\nAnn: Who is it?\nTom: ____.",
            "Tom: Hello. (He waves.)|Ann: Who is it? Tom: ____.",
        ),
        ("I see ____. ____ is here.", "I see ____.|____ is here."),
    ],
    ids=range(12),
)
def test_pasted_text_loses_its_list_marks_and_line_wraps(text, sentences):
    assert split_text(text) == sentences.split("|")


def test_an_assignment_keeps_its_lines_without_their_marks():
    lines = from_lines("1、We sing. We ski.\n2.I row and\n(3) we nap.", [])
    assert [line.text for line in lines] == ["We sing. We ski.", "I row and", "we nap."]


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


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            [*["Hi", "we", "Tom:", "3", "a)", "①", "___", "(smiles)", "(n.)", "<b>"], *" \n\n.?“”-\0张"]
        )
    )
)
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
