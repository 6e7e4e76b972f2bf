"""What the first release saved, with synthetic readings. The fixtures are never made again."""

from pathlib import Path

import pytest

from fluency_desktop.analysis.analyse import analyse_file
from fluency_desktop.analysis.measuring import measure
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.classes.bundled import bucket_example
from fluency_desktop.library.classes.classes import list_classes
from fluency_desktop.library.storage.scores import current_model
from fluency_desktop.library.takes.measuring import update_library
from fluency_desktop.library.takes.records import get_analysis, list_takes
from fluency_desktop.scoring.anchor_file import read_anchor_set
from tests.made_up_class import assert_sound
from tests.released import as_left_on_disk, restored

SAVED = Path(__file__).parents[1] / "fixtures" / "library-1.fluencybackup"


@pytest.mark.parametrize("opened", [as_left_on_disk, restored])
def test_it_opens_whole_and_is_scored_by_todays_model(home, opened):
    with opened(home, SAVED) as library:
        assert_sound(library)
        assert get_analysis(library, 1).pauses
        update_library(library, measure)
        takes, [group] = list_takes(library), list_classes(library)
        assert [(take.student_name, take.label, take.result, take.comment) for take in takes] == [
            ("Émile Roux", 2, 2, "Keep going"),
            ("Hana Sato", 4, 4.5, ""),
        ]
        assert anchor_sets.set_title(library, group.anchor_set_id) == "Mine, version 1"
        assert [take.score for take in takes] == pytest.approx([2, 4], abs=0.3)
        assert {take.score_model for take in takes} == {current_model()}


@pytest.mark.parametrize(("name", "heard"), [("version-1", []), ("version-1-audio", [4])])
def test_its_anchor_sets_open_and_keep_their_scale(library, name, heard):
    """A strict teacher's: each synthetic example is one bucket lower than its name says."""
    set_id = anchor_sets.add_anchor_set(library, read_anchor_set(SAVED.with_name(f"{name}.fluency-anchors")))
    anchors = anchor_sets.list_anchors(library, set_id)
    assert anchor_sets.set_title(library, set_id) == "Strict, version 1"
    assert [anchor.bucket for anchor in anchors] == [1, 2, 3, 4]
    assert [anchor.bucket for anchor in anchors if anchor.audio] == heard
    example = bucket_example(4)
    vector = analyse_file(example.path, Prompt.from_text(example.text)).vector
    assert anchor_sets.scorer_for(library, set_id).score(vector).value == pytest.approx(3, abs=0.5)
