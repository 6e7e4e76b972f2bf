import joblib
import pytest

from fluency_desktop.errors import FluencyError
from fluency_desktop.library.classes.bundled import bundled_audio
from fluency_desktop.training.corpora import Utterance, speechocean
from fluency_desktop.training.evaluation import experts, trials
from fluency_desktop.training.evaluation.figures import Observation, figures
from fluency_desktop.training.evaluation.first_languages import Reader, first_languages
from fluency_desktop.training.evaluation.passages import passage
from fluency_desktop.training.evaluation.report import as_text, evaluate
from fluency_desktop.training.evaluation.second_voice import read_after_me
from fluency_desktop.training.evaluation.teachers import measured, teachers
from tests.speech import TEXT, example, example_path, lines


def test_intervals_draw_whole_speakers():
    (figure,) = figures(Observation("", "", speaker, value) for speaker, value in [("a", 0), ("b", 1)] * 500)
    assert (figure.value, figure.low, figure.high, figure.count) == (0.5, 0, 1, 1000)


def test_first_languages_are_compared_at_equal_timing():
    readers = [
        Reader(f"{language}{n}", language, pace + n % 5 / 10 + bias, (pace + n % 5 / 10,), False)
        for language, pace, bias in (("slow", 3, 0), ("fast", 4, 0), ("wronged", 3.5, -0.3))
        for n in range(10)
    ]
    found = {f.name: f.value for f in figures(first_languages([*readers, Reader("x", "rare", 1, (), False)]))}
    expected = {"Readers caught as two voices": 0, "Slow": 0.1, "Fast": 0.1, "Wronged": -0.2}
    assert found == pytest.approx(expected, abs=0.01)


def test_read_after_me_is_measured():
    learner = Utterance("", example_path(3), TEXT, "")
    other = Utterance("", bundled_audio(lines(2)[1][0]), "", "")
    value = {o.name: o.value for o in read_after_me(learner, other, example(), lines(1)[0][1], 0)}
    assert value["Teacher, then learner: held, or no higher than that"]
    assert not value["Caught, with another voice's remark after"]


def test_a_folder_without_the_corpus_says_so(tmp_path):
    with pytest.raises(FluencyError, match="does not hold speechocean762"):
        evaluate(tmp_path)


@pytest.mark.timeout(600)
def test_the_shipped_models_agree_with_the_experts_on_the_test_split(corpora):
    results = evaluate(corpora, agreement_only=True)
    value = {(figure.section, figure.name): figure.value for figure in results}
    assert value[experts.AGREEMENT, "Correlation"] >= 0.77
    assert value[experts.NO_TEXT, "Correlation"] >= 0.74
    assert abs(value[experts.AGREEMENT, "Mean error"]) <= 0.1
    assert "Coarse error" in as_text(results)


def test_altered_takes_passages_and_teachers_are_measured(corpora):
    takes = speechocean(corpora, "train")[::25]
    rated = [take for take in takes if take.rating >= 8][:4]
    observations = [
        o
        for seed, take in enumerate(rated)
        for o in trials.run_trial(take, takes[-1], [example()[:4000]], seed)
    ]
    with joblib.parallel_config("sequential"):  # quicker than starting workers for so little
        labelled = measured(takes)
        observations += [*passage(rated), *teachers(labelled, labelled, draws=2)]
    value = {figure.name: figure.value for figure in figures(observations)}
    assert value["A 1 s pause in mid-phrase lowers the score"] == value["Another sentence"] == 100
    assert value["20 dB quieter, in 16 bits"] < 0.05
    assert value["Read through: distance from its sentences' mean by length"] < 0.2
    assert value["10 s between sentences: costs a point or more"] == 100
    assert value["A fluent sentence with a 2 s stall in mid-phrase"] <= 3.6
    assert abs(value["A point stricter: mean error"]) < 0.25
    assert value["A point stricter: error"] < 0.5
    assert value["Column 1, 30 labels"] < 1
