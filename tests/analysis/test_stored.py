"""If one of these fails, stored takes differ from new ones: raise the number that it names."""

import msgspec
import pytest

from fluency_desktop.analysis import records, stored
from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.analysis.stored import analysis_version, decode_analysis, encode_analysis
from fluency_desktop.reasons import Reason
from tests.speech import example, heard, score


def test_the_format_has_the_fields_that_its_number_stands_for():
    kinds = [kind for kind in vars(records).values() if isinstance(kind, msgspec.StructMeta)]
    fields = {kind.__name__: " ".join(kind.__struct_fields__) for kind in kinds if kind.__struct_fields__}
    assert (stored.FORMAT, fields) == (
        3,
        {
            "Span": "start end",
            "Word": "text status start end syllables clarity confidence optional told",
            "Pause": "start end after_word at_punctuation in_word",
            "Extra": "start end kind word",
            "Finding": "start end concern",
            "Measures": "break_similarity break_position_similarity break_share speech_rate "
            "articulation_rate pronunciation words_per_minute mean_length_of_run completeness pitch_median "
            "pitch_range words_correct words_correct_per_minute accuracy counted_seconds",
            "Sentence": "text first_word stop_word status span vector",
            "Analysis": "status model reason error_number duration text vector findings reading measures "
            "words pauses extras sentences syllable_times pitch candidates time_limit",
        },
    )


@pytest.mark.parametrize(
    ("bucket", "value", "pauses", "extras"),
    [
        (2, 1.78, [0, 1, 2, 2, 3, 5, 7, 8, 9], [("repeat", 2)]),
        (3, 2.89, [1, 2, 3, 8, 9], [("repeat", 2)]),
        (4, 3.99, [8], []),
    ],
)
def test_the_code_finds_what_its_revision_stands_for(bucket, value, pauses, extras):
    analysis = heard(example(bucket))
    assert (analysis.model, stored.CODE_REVISION) == ("8e9bc414fee5", 3)
    assert score(analysis) == pytest.approx(value, abs=0.03)
    assert [pause.after_word for pause in analysis.pauses if pause.duration > 0.4] == pauses
    assert [(extra.kind, extra.word) for extra in analysis.extras] == extras


def test_networks_code_and_format_each_make_another_version(monkeypatch):
    versions = {analysis_version("a"), analysis_version("b")}
    for number in ("CODE_REVISION", "FORMAT"):
        monkeypatch.setattr(stored, number, 9)
        versions.add(analysis_version("a"))
    assert len(versions) == 4


def test_an_analysis_reads_back_whole():
    assert decode_analysis(encode_analysis(analysis := heard(example(2)))) == analysis


@pytest.mark.parametrize("reason", [reason for reason in Reason if reason is not Reason.WECHAT_VOICE_NOTE])
def test_each_sentence_of_the_first_format_becomes_its_reason(reason):
    status = {Reason.TOO_LITTLE_SPEECH: "no_speech"}.get(
        reason, reason if reason in set(Status) else "unreadable"
    )
    sentence = reason.explained(13).replace("This take was", "This recording was")
    found = decode_analysis(msgspec.msgpack.encode({"status": status, "model": "a", "message": sentence}))
    assert found == Analysis(Status(status), "a", reason, 13 if reason is Reason.CANNOT_OPEN else None)
