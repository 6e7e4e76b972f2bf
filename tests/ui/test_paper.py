import re

import pytest

from fluency_desktop.ui.widgets.paper import printing


def pages_in(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


def test_what_does_not_fit_goes_on_a_new_page(qapp, tmp_path):
    with printing(tmp_path / "a.pdf", "Title") as paper:
        paper.heading("Kind", "Title", "Subtitle")
        first = paper.next(paper.room)
        second = paper.next(20)
    assert second.top() < first.top()
    assert pages_in(tmp_path / "a.pdf") == 2


def test_a_drawing_that_fails_leaves_no_file(qapp, tmp_path):
    with pytest.raises(ValueError), printing(tmp_path / "a.pdf", "Title"):
        raise ValueError
    assert not list(tmp_path.glob("*.pdf"))
