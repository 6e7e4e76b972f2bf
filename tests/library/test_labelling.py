from collections import Counter

import numpy as np
import pytest

from fluency_desktop.library.anchors.listening import Origin, listening_examples
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.takes import labels
from fluency_desktop.library.takes.labelling import Answer, BucketSearch, Judge, label_queue, pairings
from fluency_desktop.library.takes.labels import Consensus, consensus
from fluency_desktop.library.takes.records import get_takes
from fluency_desktop.library.takes.review import Selection
from fluency_desktop.scoring.scale import BUCKETS, nearest_bucket
from tests.made_up_class import add_class_with_takes


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ([4], Consensus(4)),
        ([3, 4], Consensus(3.5)),
        ([3, 4, 1], Consensus(3.5)),
        ([2, 4], Consensus(3, disputed=True)),
        ([2, 5, 4], Consensus(4.5)),
        ([5, 1, 1], Consensus(1)),
        ([2, 4, 3], Consensus(3)),
        ([1, 3, 5], Consensus(3)),
    ],
)
def test_labels_combine_by_the_papers_rule(given, expected):
    assert consensus(given) == expected


def test_a_label_is_on_the_scale(library):
    with pytest.raises(LibraryError, match="1 to 5"):
        labels.set_label(library, add_class_with_takes(library, [3]).takes[0], 1, 6)


def test_the_queue_fills_every_bucket_of_a_class_that_is_mostly_good(library):
    add_class_with_takes(library, [4] * 22 + [1, 1, 2, 2, 3, 3, 5, 5])
    queue = label_queue(library, 1, Selection())
    buckets = [nearest_bucket(take.score) for take in get_takes(library, queue.next)]
    assert Counter(buckets) == dict.fromkeys(BUCKETS, 2)
    assert buckets != [*BUCKETS, *BUCKETS]
    assert queue.waiting == 30


def test_a_dispute_comes_first_and_then_what_another_rater_has_labelled(library):
    takes = add_class_with_takes(library, [3] * 6).takes
    second, third = labels.add_rater(library, "B").id, labels.add_rater(library, "C").id
    for take, rater, value in ((4, 1, 2), (4, second, 5), (2, 1, 3), (1, 1, 3), (1, second, 3)):
        labels.set_label(library, takes[take], rater, value)
    offered = label_queue(library, third, Selection()).next
    assert (offered[:2], offered[-1]) == ([takes[4], takes[2]], takes[1])
    assert set(label_queue(library, 1, Selection(), frozenset(takes[:1])).next) == {takes[3], takes[5]}


@pytest.mark.parametrize("fluency", [0.5, 1, 1.3, 1.7, 2, 2.4, 2.6, 3, 3.4, 3.6, 4, 4.3, 4.8, 5, 5.5])
def test_a_few_comparisons_find_the_bucket(fluency):
    search, questions = BucketSearch(), 0
    while not search.found:
        against = (search.low + search.high) / 2 if search.is_between else search.against
        search, questions = search.answered(Answer(np.sign(fluency - against))), questions + 1
    assert nearest_bucket(search.found) == nearest_bucket(fluency)
    assert search.found == pytest.approx(np.clip(fluency, 1, 5), abs=0.16)
    assert questions <= 4


def test_agreement_is_measured_between_raters_and_with_the_app(library):
    takes = add_class_with_takes(library, [2, 3, 4, 5]).takes
    other = labels.add_rater(library, "Sam").id
    for take, ours, theirs in zip(takes, (2, 3, 4, 5), (2, 3, 3, 3), strict=True):
        labels.set_label(library, take, 1, ours)
        labels.set_label(library, take, other, theirs)
    found = {(p.first, p.second): p.agreement for p in pairings(library, Selection())}
    between = found["Teacher", "Sam"]
    assert (between.count, between.mean_absolute_error, between.fine, between.coarse) == (4, 0.75, 0.5, 0.25)
    assert found["Teacher", Judge.APP].correlation > 0.95
    assert found[Judge.ALL_RATERS, Judge.APP].count == 3  # the disputed take has no label yet


def test_examples_are_synthetic_until_real_ones_exist(library):
    def origins():
        examples = listening_examples(library, None)
        assert all(found[0].path.is_file() for found in examples.values())
        return [examples[bucket][0].origin for bucket in BUCKETS]

    assert origins() == [Origin.SYNTHETIC] * 5
    labels.set_label(library, add_class_with_takes(library, [5]).takes[0], 1, 5)
    assert origins() == [Origin.SYNTHETIC] * 4 + [Origin.LABELLED]
