import pytest

from fluency_desktop.audio.decode import decode
from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.anchors.corpus import is_altered, point_at_corpus
from fluency_desktop.library.anchors.listening import Origin, listening_examples, neighbours
from fluency_desktop.library.takes.labels import set_label
from fluency_desktop.library.takes.records import get_take, get_takes
from fluency_desktop.scoring.anchors import bundled_anchors
from fluency_desktop.scoring.scale import BUCKETS
from tests.made_up_class import add_class_with_takes
from tests.speech import heard, score


def sides(library, take_id):
    found = neighbours(library, get_take(library, take_id))
    return [side and (side.bucket, side.example.origin) for side in (found.below, found.above)]


@pytest.mark.parametrize("bucket", BUCKETS)
def test_with_no_corpus_each_bucket_has_an_example_that_scores_well_inside_it(library, bucket):
    [example] = listening_examples(library, None)[bucket]
    assert example.origin is Origin.SYNTHETIC
    assert score(heard(decode(example.path), example.text)) == pytest.approx(bucket, abs=0.35)


def test_with_no_corpus_a_score_lies_between_two_synthetic_examples(library):
    takes = add_class_with_takes(library, [1.5, 3.4, 4.6]).takes
    assert [sides(library, take) for take in takes] == [
        [(low, Origin.SYNTHETIC), (low + 1, Origin.SYNTHETIC)] for low in (1, 3, 4)
    ]


def test_bundled_anchors_are_heard_where_their_audio_is(library, tmp_path):
    keys = [anchor.id for anchor in bundled_anchors().anchors if not is_altered(anchor.id)]
    (train := tmp_path / "corpus" / "train").mkdir(parents=True)
    (train / "wav.scp").write_text("".join(f"{key} train/{key}\n" for key in keys))
    for key in keys:
        (train / key).touch()
    point_at_corpus(library, train.parent)
    [take] = add_class_with_takes(library, [3.4]).takes
    assert sides(library, take) == [(3, Origin.CORPUS), (4, Origin.CORPUS)]


def test_own_anchors_come_first_the_nearest_of_them_and_never_the_take_itself(library):
    group = add_class_with_takes(library, [2.8, 3.1, 3.9, 4.2, 3.5])
    takes = get_takes(library, group.takes)
    set_id = anchor_sets.create_set(library, "Mine", dict(zip(group.takes, (3, 3, 4, 4), strict=False)))
    anchor_sets.activate(library, set_id, [group.id])

    def heard_beside(take):
        found = neighbours(library, get_take(library, take.id))
        return [side.example.path.name for side in (found.below, found.above)]

    assert heard_beside(takes[4]) == [takes[1].audio, takes[2].audio]
    assert takes[2].audio not in heard_beside(takes[2])
    library.audio.path(takes[1].audio).unlink()
    assert heard_beside(takes[4])[0] == takes[0].audio


def test_a_synthetic_example_is_placed_on_a_stricter_teachers_scale(library):
    levels = [3, 4, 5] * 6
    group = add_class_with_takes(library, [*levels, 4.5])
    marks = {take: level - 1 for take, level in zip(group.takes, levels, strict=False)}
    set_id = anchor_sets.create_set(library, "Strict", marks)
    anchor_sets.activate(library, set_id, [group.id])
    for take in get_takes(library, marks):
        library.audio.path(take.audio).unlink()
    found = neighbours(library, get_take(library, group.takes[-1]))
    assert [(side.bucket, side.example.path.stem) for side in (found.below, found.above)] == [
        (3, "bucket-4"),
        (4, "bucket-5"),
    ]


def test_while_a_stricter_teacher_labels_the_synthetic_examples_follow_her(library):
    levels = [3, 4, 5] * 6
    group = add_class_with_takes(library, levels)
    for take, level in zip(group.takes, levels, strict=True):
        set_label(library, take, 1, level - 1)
    examples = listening_examples(library, None, [group.id])
    assert [examples[k][-1].path.stem for k in (2, 3, 4)] == ["bucket-3", "bucket-4", "bucket-5"]
