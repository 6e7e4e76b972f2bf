import numpy as np
import pytest
from msgspec.structs import replace

from fluency_desktop.analysis.measuring import Measured
from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.library.anchors import anchor_sets, corpus, curation
from fluency_desktop.library.anchors.activation import Advice, preview
from fluency_desktop.library.anchors.corpus import point_at_corpus
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.scores import current_model
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes import labels
from fluency_desktop.library.takes.measuring import outdated_anchors, outdated_takes, update_library
from fluency_desktop.library.takes.records import (
    NewTake,
    add_takes,
    get_analysis,
    get_take,
    get_takes,
    list_takes,
    set_override,
)
from fluency_desktop.messages.anchors import bucket_warning, tile_note, tile_warning
from fluency_desktop.scoring.anchor_file import read_anchor_set
from tests.builders import WEAK_MATCH
from tests.made_up_class import add_class_with_takes, analysis_near, set_analysis


def scores_of(library, group):
    return np.array([take.score for take in get_takes(library, group.takes)])


@pytest.fixture
def strict(library):
    """A class whose teacher gives one less than the app, and a draft set from their labels."""
    levels = [2, 3, 4, 5] * 4
    group = add_class_with_takes(library, np.array(levels) + np.linspace(-0.15, 0, 16))
    group.labels = np.array(levels) - 1
    for take, label in zip(group.takes, group.labels.tolist(), strict=True):
        labels.set_label(library, take, 1, label)
    group.set = anchor_sets.create_set(library, "Strict", curation.best_additions(library))
    return group


def test_a_set_rescores_only_its_classes_and_undo_brings_the_scores_back(library, strict):
    other = add_class_with_takes(library, [3, 4], "7C")
    before, others = scores_of(library, strict), scores_of(library, other)
    anchor_sets.activate(library, strict.set, [strict.id])
    assert scores_of(library, strict) == pytest.approx(strict.labels, abs=0.35)
    assert get_take(library, strict.takes[0]).score_anchor_set_id == strict.set
    assert anchor_sets.anchor_set_of(library, strict.students[0].id) == strict.set
    assert scores_of(library, other) == pytest.approx(others)
    library.undo()
    assert scores_of(library, strict) == pytest.approx(before, abs=1e-4)


def test_editing_a_version_in_use_starts_a_draft_and_the_old_one_can_be_returned_to(library, strict):
    anchor_sets.activate(library, strict.set, [strict.id])
    first, anchors = scores_of(library, strict), anchor_sets.list_anchors(library, strict.set)
    draft = anchor_sets.move_anchor(library, strict.set, anchors[0].key, 5)
    assert anchor_sets.remove_anchors(library, draft, [anchors[1].key]) == draft != strict.set
    assert anchor_sets.list_anchors(library, strict.set) == anchors
    assert scores_of(library, strict) == pytest.approx(first)
    anchor_sets.activate(library, draft, [strict.id])
    assert {take.score_anchor_set_id for take in list_takes(library)} == {draft}
    assert scores_of(library, strict) != pytest.approx(first)
    with pytest.raises(LibraryError, match="in use by 7B"):
        anchor_sets.delete_version(library, draft)
    anchor_sets.activate(library, strict.set, [strict.id])
    assert scores_of(library, strict) == pytest.approx(first, abs=1e-4)


def test_the_preview_shows_the_scores_that_activating_then_gives(library, strict):
    found = preview(library, strict.set, [strict.id])
    assert (found.falling, found.rising, found.comparison.advice) == (16, 0, Advice.USE)
    anchor_sets.activate(library, strict.set, [strict.id])
    assert sorted(found.then) == pytest.approx(sorted(scores_of(library, strict)), abs=1e-4)


def test_a_speakers_own_anchors_never_flatter_the_preview(library):
    group = add_class_with_takes(library, [4])
    retake = NewTake(
        audio=b"retake", analysis=analysis_near(4), student_id=group.students[0].id, assignment_id=group.week
    )
    for take in (*group.takes, *add_takes(library, [retake])):
        labels.set_label(library, take, 1, 2)
    found = preview(library, anchor_sets.create_set(library, "One", {group.takes[0]: 2}), [group.id])
    assert max(found.then - found.now) < -0.5
    assert found.comparison.then.mean_absolute_error == pytest.approx(
        found.comparison.now.mean_absolute_error
    )
    assert found.comparison.advice is Advice.TOO_FEW


def test_only_consistently_labelled_takes_are_suggested(library):
    group = add_class_with_takes(library, [4] * 7 + [1.2])
    agreed, split, overridden, doubtful, alone, also, _, slip = group.takes
    other = labels.add_rater(library, "Sam").id
    for take in (agreed, split, overridden, doubtful, alone, also, slip):
        labels.set_label(library, take, 1, 4)
    labels.set_label(library, agreed, other, 4)
    labels.set_label(library, split, other, 3)
    set_override(library, overridden, 2)
    set_analysis(library, doubtful, analysis_near(4, findings=WEAK_MATCH), None)
    assert [tile.take_id for tile in curation.suggestions(library, [])] == [agreed, alone, also]


def test_thin_buckets_and_misplaced_anchors_are_flagged(library, strict):
    excellent = get_take(library, add_class_with_takes(library, [5], "7C").takes[0])
    anchor_sets.promote(library, strict.set, {excellent.id: 1, strict.takes[0]: 3})
    buckets = curation.load_board(library, strict.set).buckets
    flagged = {t.take_id: tile_warning(t) for bucket in buckets.values() for t in bucket.anchors if t.misfit}
    assert flagged == {strict.takes[0]: "Labelled 1", excellent.id: "Sounds Good"}
    assert [bucket.shortage for bucket in buckets.values()] == [None] * 4 + [curation.Shortage.EMPTY]
    anchor_sets.promote(library, strict.set, {excellent.id: 5})
    assert bucket_warning(curation.load_board(library, strict.set).buckets[5]) == "Thin: add 2 more"


def test_an_unscored_take_cannot_be_an_anchor(library, strict):
    set_analysis(library, strict.takes[0], Analysis(Status.NO_SPEECH, current_model()), None)
    with pytest.raises(LibraryError, match="could score"):
        anchor_sets.promote(library, strict.set, {strict.takes[0]: 1})


@pytest.mark.parametrize("with_audio", [False, True])
def test_a_set_travels_without_names_and_with_audio_only_on_request(library, strict, tmp_path, with_audio):
    path = tmp_path / "strict.fluency-anchors"
    anchor_sets.export_anchor_set(library, strict.set, path, with_audio=with_audio)
    assert not [
        s for s in strict.students if s.name.encode() in path.read_bytes() or s.uid in path.read_text()
    ]
    anchor_sets.activate(library, strict.set, [strict.id])
    with Library(tmp_path / "colleague") as other:
        set_id = anchor_sets.add_anchor_set(other, read_anchor_set(path))
        assert anchor_sets.add_anchor_set(other, read_anchor_set(path)) == set_id
        assert {bool(anchor.audio) for anchor in anchor_sets.list_anchors(other, set_id)} == {with_audio}
        vector = get_analysis(library, strict.takes[1]).vector
        theirs = anchor_sets.scorer_for(other, set_id).score(vector).value
    assert theirs == pytest.approx(scores_of(library, strict)[1], abs=1e-4)


def test_another_scale_under_the_same_name_is_a_new_version(library):
    bundled = replace(anchor_sets.load_anchor_set(library, None), name="Shared")
    other = replace(
        bundled, anchors=tuple(replace(a, vector=bundled.anchors[0].vector) for a in bundled.anchors)
    )
    assert anchor_sets.add_anchor_set(library, bundled) != anchor_sets.add_anchor_set(library, other)


def age(library):
    """As if an earlier model, with other vectors, had measured everything."""
    with library.operation() as operation:
        kept = library.query("SELECT take_id, value, 'old', anchor_set_id FROM scores")
        for table in ("analyses", "anchors"):
            operation.execute(f"UPDATE {table} SET model = 'old', version = 'old', vector = zeroblob(12)")
    with library.operation() as operation:
        operation.executemany("REPLACE INTO scores VALUES (?, ?, ?, ?)", kept)


def test_a_new_model_measures_takes_and_anchors_again_from_their_audio(library, strict):
    anchor_sets.activate(library, strict.set, [strict.id])
    takes = get_takes(library, strict.takes)
    heard = {take.audio: get_analysis(library, take.id) for take in takes}
    age(library)
    assert (
        update_library(library, lambda path, choices: Measured(heard[path.name], choices[0].sentence_id))
        == 16
    )
    assert {anchor.model for anchor in anchor_sets.list_anchors(library, strict.set)} == {current_model()}
    assert not curation.load_board(library, strict.set).approximate
    assert scores_of(library, strict) == pytest.approx([take.score for take in takes], abs=1e-4)
    assert [a.label for a in get_takes(library, strict.takes)] == strict.labels.tolist()
    assert outdated_takes(library) == outdated_anchors(library) == []


def test_anchors_without_audio_outlive_their_model_and_are_called_approximate(library, strict):
    shared = anchor_sets.add_anchor_set(
        library, replace(anchor_sets.load_anchor_set(library, strict.set), name="B")
    )
    age(library)
    assert curation.load_board(library, shared).approximate
    assert anchor_sets.scorer_for(library, shared).score(analysis_near(4).vector).value == pytest.approx(
        3, abs=0.35
    )


def test_bundled_anchors_can_be_heard_once_the_corpus_is_found(library, corpora, tmp_path, monkeypatch):
    # As in a checkout, where no installer has added them.
    monkeypatch.setattr(corpus, "RESOURCES", tmp_path)
    assert curation.load_board(library, None).needs_corpus
    with pytest.raises(LibraryError, match="does not hold speechocean762"):
        point_at_corpus(library, tmp_path)
    point_at_corpus(library, corpora)
    board = curation.load_board(library, anchor_sets.copy_set(library, None, "Adapted"))
    assert not board.needs_corpus
    tiles = [tile for bucket in board.buckets.values() for tile in bucket.anchors]
    assert all(corpus.is_altered(tile.key) or tile.audio.is_file() for tile in tiles)


def test_altered_bundled_anchors_are_marked_and_ask_for_no_corpus(library, tmp_path):
    keys = [anchor.id for anchor in anchor_sets.load_anchor_set(library, None).anchors]
    (tmp_path / "train").mkdir()
    (tmp_path / "train" / "wav.scp").write_text(
        "".join(f"{key} {key}.wav\n" for key in keys if key.isdigit())
    )
    point_at_corpus(library, tmp_path)
    board = curation.load_board(library, None)
    assert not board.needs_corpus
    assert {(bool(tile.audio), tile_note(tile)) for tile in board.buckets[1].anchors} == {
        (True, "Rated by experts"),
        (False, "Altered, no audio"),
    }
