import pytest

from fluency_desktop.analysis.acoustic.demo_voice import check, spoken_text
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.voices import VoiceError


def said(text, **edits):
    prompt = Prompt.from_text(text, **edits)
    return spoken_text(prompt, range(len(prompt.words)))


def test_the_voice_is_given_words_and_never_numerals():
    assert said("Was it $3 in 1984?") == "was it three dollars in nineteen eighty four?"


def test_the_voice_follows_the_teachers_edits():
    assert said("Ask Siobhan to come", said_as={1: "shivawn"}, pauses_after=[1]) == "ask shivawn, to come."


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("1. Tom (smiling): Is it fresh (adj. 新鲜的)?\nAnn: Yes", "is it fresh? yes."),
        ("Is ____ here, or is it ____?", "is, here, or is it?"),
        ("We met the peo-\nple of Henry VIII.", "we met the people of henry the eighth."),
    ],
)
def test_the_voice_leaves_out_what_is_optional(text, spoken):
    assert said(text) == spoken


def test_a_damaged_voice_is_named(tmp_path):
    for name in ("en_US-x.onnx", "en_US-x.onnx.json"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(VoiceError, match=r"en_US-x\.onnx” is damaged"):
        check(tmp_path / "en_US-x.onnx")
