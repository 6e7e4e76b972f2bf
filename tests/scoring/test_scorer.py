import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from fluency_desktop.analysis.acoustic.networks import model_version, shipped
from fluency_desktop.analysis.records import FLUENCY
from fluency_desktop.errors import FluencyError
from fluency_desktop.paths import MODELS
from fluency_desktop.scoring.agreement import agreement
from fluency_desktop.scoring.anchor_file import (
    anchor_set_from_bytes,
    anchor_set_to_bytes,
    read_anchor_set,
    vector_scoring,
)
from fluency_desktop.scoring.anchors import AnchorSet, bundled_anchors
from fluency_desktop.scoring.scale import BUCKETS, band, nearest_bucket
from fluency_desktop.scoring.scorer import Scorer, default_scorer, make_anchor
from tests.speech import TEXT, example, example_path, heard

LEVELS = np.linspace(1, 5, 41)


def take(fluency):
    vector = list(bundled_anchors().anchors[60].vector)
    vector[FLUENCY] = float(fluency)
    return tuple(vector)


def anchor_set(fluency_by_bucket, settled=False):
    anchors = [make_anchor("", k, take(level)) for k, levels in fluency_by_bucket.items() for level in levels]
    return AnchorSet("Mine", model_version(), tuple(replace(anchor, settled=settled) for anchor in anchors))


def curve(anchors):
    return Scorer(anchors).values([take(level) for level in LEVELS])


STRICT = {k: np.linspace(-0.25, 0.25, 6) + 1.8 + 0.6 * k for k in BUCKETS}


def test_the_comparator_is_antisymmetric():
    vectors = np.array([anchor.vector for anchor in bundled_anchors().anchors], np.float32)
    posteriors = shipped().run("comparator", takes=vectors, anchors=vectors)
    assert posteriors + posteriors.T == pytest.approx(1, abs=1e-5)


@pytest.mark.parametrize("copies", [1, 4])
def test_a_take_that_equals_a_buckets_anchors_scores_that_bucket(copies):
    levels = dict(zip(BUCKETS, (2.0, 2.9, 3.4, 4.3, 4.6), strict=True))
    scorer = Scorer(anchor_set({k: [level] * copies for k, level in levels.items()}))
    assert scorer.values([take(level) for level in levels.values()]) == pytest.approx(BUCKETS, abs=0.01)


@pytest.mark.parametrize("bucket", BUCKETS)
def test_every_bucket_has_an_effect(bucket):
    assert (
        np.abs(curve(anchor_set(STRICT | {bucket: STRICT[bucket] - 0.3})) - curve(anchor_set(STRICT))).max()
        > 0.1
    )


@pytest.mark.parametrize("bucket", BUCKETS)
def test_an_empty_bucket_is_filled_in(bucket):
    assert curve(anchor_set(STRICT | {bucket: []})) == pytest.approx(curve(anchor_set(STRICT)), abs=0.5)


def test_one_mislabelled_anchor_does_little_harm():
    assert curve(anchor_set(STRICT | {1: [*STRICT[1], 4.8]})) == pytest.approx(
        curve(anchor_set(STRICT)), abs=0.05
    )


def test_one_anchor_moves_the_scale_only_part_of_the_way():
    before, after = (
        scorer.values([take(4)])[0] for scorer in (default_scorer(), Scorer(anchor_set({3: [4]})))
    )
    assert 3.3 < after < before


def test_clear_examples_do_not_narrow_the_range():
    score = Scorer(anchor_set({k: np.linspace(-0.1, 0.1, 20) + k for k in BUCKETS})).score(take(3))
    assert score.high - score.low > 1


@given(st.dictionaries(st.sampled_from(BUCKETS), st.lists(st.floats(1, 5), max_size=4)), st.booleans())
def test_whatever_the_anchors_more_fluent_never_scores_lower(levels, settled):
    scores = curve(anchor_set(levels, settled))
    assert scores.min() >= 1 and scores.max() <= 5 and np.diff(scores).min() > -0.01


def test_a_score_lies_in_its_range_and_beats_lower_buckets_more_often():
    score = default_scorer().score(take(3.4))
    assert score.low < score.value < score.high
    assert list(score.wins) == sorted(score.wins, reverse=True)


def test_the_bundled_anchors_fill_every_bucket_and_hold_no_audio():
    assert not any(anchor.audio or anchor.text for anchor in bundled_anchors().anchors)
    for bucket, scores in default_scorer().anchor_values.items():
        assert len(scores) >= 20 and np.mean(scores) == pytest.approx(bucket, abs=0.5)
    assert sum(path.stat().st_size for path in MODELS.iterdir()) < 40e6


def test_the_scale_words_and_the_papers_metrics():
    assert [nearest_bucket(score) for score in (1, 3.44, 3.47, 5)] == [1, 3, 4, 5]
    assert [band(rating / 2) for rating in range(2, 11)] == [0, 0, 1, 1, 2, 2, 3, 3, 3]
    measured = agreement([1, 2, 3, 5], [1, 2.5, 3.25, 3.5])
    assert (measured.mean_absolute_error, measured.fine, measured.coarse) == (0.5625, 0.5, 0.25)


class TestFiles:
    def test_a_set_comes_back_as_it_was(self):
        assert anchor_set_from_bytes(anchor_set_to_bytes(anchor_set(STRICT))) == anchor_set(STRICT)

    def test_without_audio_the_scale_outlives_its_model_approximately(self):
        mine = anchor_set(STRICT)
        old = AnchorSet("Mine", "older", tuple(replace(anchor, vector=(0.0,)) for anchor in mine.anchors))
        opened = anchor_set_from_bytes(anchor_set_to_bytes(old))
        assert opened.approximate and np.abs(curve(opened) - curve(mine)).mean() < 0.1

    def test_with_audio_it_is_measured_again(self):
        anchor = replace(make_anchor("1", 3, take(1)), text=TEXT, audio=example_path(3).read_bytes())
        opened = anchor_set_from_bytes(anchor_set_to_bytes(AnchorSet("Mine", "older", (anchor,))))
        assert not opened.approximate and opened.anchors[0].vector == heard(example(3)).vector

    def test_the_second_version_opens_with_the_scale_that_it_had_learned(self):
        """From 30 labels by a teacher who is a point stricter, four of them anchors."""
        opened = read_anchor_set(Path(__file__).parents[1] / "fixtures" / "version-2.fluency-anchors")
        assert [anchor.bucket for anchor in opened.anchors] == [1, 2, 3, 4]
        scores = Scorer(opened).values([vector_scoring(score) for score in (2.5, 3.5, 4.5)])
        assert scores == pytest.approx([1.5, 2.5, 3.5], abs=0.25)

    def test_a_newer_version_says_so(self):
        newer = json.loads(anchor_set_to_bytes(anchor_set(STRICT))) | {"version": 3}
        with pytest.raises(FluencyError, match="newer version"):
            anchor_set_from_bytes(json.dumps(newer).encode())

    @given(st.integers(0, 400), st.binary(max_size=4), st.integers(0, 8))
    def test_damage_gives_a_usable_set_or_a_message(self, place, junk, lost):
        content = anchor_set_to_bytes(anchor_set({2: [2.5], 4: [4.0]}))
        try:
            opened = anchor_set_from_bytes(content[:place] + junk + content[place + lost :])
        except FluencyError as error:
            assert "anchor set" in str(error)
        else:
            assert np.isfinite(curve(opened)).all()
