import pytest
from hypothesis import given
from hypothesis import strategies as st

from fluency_desktop.analysis.text.prompt import (
    MAX_CHARACTERS,
    PART_WORDS,
    Break,
    Prompt,
    TextError,
    prompt_for,
)
from fluency_desktop.analysis.text.spoken_forms import spoken_forms
from tests.builders import made_up_analysis


def sentences(text):
    prompt = Prompt.from_text(text)
    return [prompt.text_of(words) for words in prompt.sentences()]


@pytest.mark.parametrize(
    ("token", "said"),
    [
        ("8:00", "eight o'clock"),
        ("8:05", "eight oh five"),
        ("7:45", "quarter to eight"),
        ("18:30", "half past six"),
        ("5pm", "five p m"),
        ("$3.50", "three dollars and fifty cents"),
        ("$3.50", "three fifty"),
        ("£1", "one pound"),
        ("$0.99", "ninety nine cents"),
        ("1999", "nineteen ninety nine"),
        ("2024", "two thousand and twenty four"),
        ("1980s", "nineteen eighties"),
        ("1,250", "one thousand two hundred fifty"),
        ("3.14", "three point one four"),
        ("21st", "twenty first"),
        ("50%", "fifty percent"),
        ("3/4", "three quarters"),
        ("5-10", "five to ten"),
        ("-5°C", "minus five degrees"),
        ("10km", "ten kilometers"),
        ("Dr", "doctor"),
        ("U.S.A", "u s eigh"),
        ("BBC", "b b c"),
        ("don’t", "don't"),
        ("well-known", "well known"),
        ("Zoë", "zoe"),
        ("Søren", "soren"),
        ("&", "and"),
    ],
)
def test_spoken_forms(token, said):
    assert said in spoken_forms(token)


def test_words_are_as_typed_without_their_punctuation():
    prompt = Prompt.from_text("“Don’t,” said Mr. O’Neil—it’s $3.50 (really),isn't it?")
    assert [w.text for w in prompt.words] == [
        "Don’t",
        "said",
        "Mr",
        "O’Neil",
        "it’s",
        "$3.50",
        "really",
        "isn't",
        "it",
    ]
    assert [w.break_after for w in prompt.words[:4]] == [Break.PHRASE, Break.NONE, Break.NONE, Break.PHRASE]


def test_sentences_end_at_full_stops_but_not_at_abbreviations():
    assert sentences("Dr. Lee came at 8 a.m. on Monday. “Why?” she asked.He left") == [
        "Dr. Lee came at 8 a.m. on Monday.",
        "“Why?” she asked.",
        "He left",
    ]


def test_a_wrapped_line_is_no_break():
    assert sentences("We went to\nthe park.") == ["We went to\nthe park."]


def test_a_teacher_can_respell_a_word_and_mark_a_pause():
    prompt = Prompt.from_text("Siobhan came home", said_as={0: "shiv on"}, pauses_after=[1])
    assert prompt.words[0].spoken == "shiv on"
    assert prompt.words[1].break_after is Break.PHRASE


def test_a_demo_reading_gives_the_reference_breaks():
    prompt = Prompt.from_text("one two three").with_reference(
        made_up_analysis("one two three", pauses={1: 0.5})
    )
    assert [word.reference_pause for word in prompt.words] == pytest.approx([0, 0.5, 0])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("?!", "no English words"),
        ("你好", "no English words"),
        ("a" * 99, "too long"),
        ("a " * MAX_CHARACTERS, "longer than"),
    ],
    ids=range(4),
)
def test_unusable_text_names_the_cause(text, cause):
    with pytest.raises(TextError, match=cause):
        Prompt.from_text(text)


def test_blank_text_is_free_speech():
    assert prompt_for(" \n") is None


@given(
    st.lists(st.text("0123456789$£.,:/-%' aIm°s\n", max_size=12) | st.text(max_size=8), max_size=60).map(
        " ".join
    )
)
def test_any_text_gives_parts_that_cover_its_words_or_a_message(text):
    try:
        prompt = Prompt.from_text(text)
    except TextError:
        return
    assert [word for part in prompt.parts() for word in part] == list(range(len(prompt.words)))
    assert all(len(part) <= PART_WORDS[1] for part in prompt.parts())
    assert all(text[word.start : word.end] == word.text and all(word.pronunciations) for word in prompt.words)
