from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.library.classes.bundled import SENTENCES, bundled_audio, bundled_sets, examples
from fluency_desktop.scoring.scale import BUCKETS

TEXTS = [text for found in bundled_sets() for text in found.texts]


def test_there_are_enough_different_sentences_and_passages():
    lengths = [len(Prompt.from_text(text).sentences()) for text in set(TEXTS)]
    assert lengths.count(1) >= 120
    assert sum(length > 3 for length in lengths) >= 10


def test_every_text_has_its_audio_and_no_audio_is_left_over():
    wanted = {bundled_audio(text) for text in (*TEXTS, examples()[0].text)}
    assert set((SENTENCES / "audio").iterdir()) == wanted


def test_every_bucket_has_an_example():
    assert sorted(example.bucket for example in examples() if example.path.is_file()) == list(BUCKETS)
