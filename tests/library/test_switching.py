import pytest

from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.anchors.switching import go_back, sets_in_use, use_labels, use_set
from fluency_desktop.library.classes.classes import list_classes
from fluency_desktop.library.takes.labels import set_label
from tests.made_up_class import add_class_with_takes, contents


@pytest.fixture
def classes(library):
    """7A with a set made by hand, and 7B with the bundled one."""
    first, second = (add_class_with_takes(library, [3, 4, 5], name) for name in ("7A", "7B"))
    for take, mark in zip(second.takes, (2, 3, 4), strict=True):
        set_label(library, take, 1, mark)
    use_set(library, anchor_sets.create_set(library, "By hand", {first.takes[0]: 4}), [first.id])
    return [first.id, second.id]


def titles(library):
    return [use.title for use in sets_in_use(library, list_classes(library))]


def test_each_class_goes_back_to_its_own_earlier_set_and_then_to_the_bundled_one(library, classes):
    before = contents(library)["scores"]
    use_labels(library, classes)
    use_set(library, list_classes(library)[0].anchor_set_id, classes)
    assert titles(library) == ["My scale, version 1"] * 2
    go_back(library, classes)
    assert titles(library) == ["By hand, version 1", "Bundled anchors"]
    assert contents(library)["scores"] == before
    go_back(library, classes)
    assert titles(library) == ["Bundled anchors"] * 2


def test_learning_and_using_a_scale_is_one_step_of_undo(library, classes):
    before = contents(library)
    use_labels(library, classes)
    library.undo()
    assert contents(library) == before


def test_an_earlier_set_that_was_deleted_gives_way_to_the_bundled_one(library, classes):
    by_hand = list_classes(library)[0].anchor_set_id
    use_labels(library, classes)
    anchor_sets.delete_version(library, by_hand)
    assert sets_in_use(library, list_classes(library))[0].earlier_title == "Bundled anchors"
    library.undo()
    go_back(library, classes)
    assert titles(library)[0] == "By hand, version 1"
