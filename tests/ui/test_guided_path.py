"""From “Make it grade like me” to a scale in use, through the window alone."""

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from fluency_desktop.library.anchors.activation import Advice
from fluency_desktop.library.anchors.learning import Stage
from fluency_desktop.library.anchors.switching import use_labels
from fluency_desktop.library.classes.assignments import add_assignment
from fluency_desktop.library.classes.classes import get_class
from fluency_desktop.library.takes.labels import set_label
from fluency_desktop.library.takes.records import NewTake, add_takes, get_takes
from fluency_desktop.library.upkeep.erasure import erase, plan_class_erasure
from fluency_desktop.ui.pages.anchors.activation import ActivationDialog
from fluency_desktop.ui.pages.label.page import IN_USE, PREVIEW
from tests.classroom import csv_rows
from tests.made_up_class import add_class_with_takes, analysis_near, sound
from tests.ui.conftest import PATIENCE_MS
from tests.ui.desk_helpers import note_what_plays, press
from tests.ui.teacher import choose_path, pick

LEVELS = np.linspace(2, 4.9, 60)


def strict(level):
    """The simulated teacher's own scale, before her noise."""
    return np.clip(1.1 * level - 1.1, 1, 5)


def label_as(library, takes, marks):
    with library.operation():
        for take, mark in zip(takes, marks, strict=True):
            set_label(library, take, 1, round(2 * mark) / 2)


def words_on(widget):
    return " ".join(label.text() for label in widget.findChildren(QLabel) if label.isVisible())


@pytest.fixture
def played(context, monkeypatch):
    return note_what_plays(context, monkeypatch)


def test_fresh_takes_come_closer_to_the_teacher_and_no_exported_grade_moves(
    context, played, open_page, qtbot, settle, monkeypatch, tmp_path
):
    library, random = context.library, np.random.default_rng(17)
    group = add_class_with_takes(library, LEVELS)
    marks = np.clip(np.round(2 * (strict(LEVELS) + random.normal(0, 0.4, len(LEVELS)))) / 2, 1, 5)
    hers = dict(zip(group.takes, marks.tolist(), strict=True))

    def export(name):
        choose_path(monkeypatch, save_file=tmp_path / name)
        pick(open_page("grades").export_button, "CSV, a row a student")
        settle()
        return [(row["student"], row["grade"]) for row in csv_rows(tmp_path / name)]

    exported = export("before.csv")
    assert all(grade for _, grade in exported)

    page = open_page("label")
    assert page.welcome.isVisible() and not played
    page.welcome.start.click()
    settle()
    for _ in range(30):
        qtbot.waitUntil(lambda: page.desk.queue.current is not None, timeout=PATIENCE_MS)
        mark = hers[page.desk.queue.current.take.id]
        for key in f"{int(mark)}h" if mark % 1 else f"{int(mark)}":
            press(qtbot, key)
    settle()
    labelled = {take.id: take.label for take in get_takes(library, group.takes) if take.label}
    assert len(labelled) == 30 and labelled.items() <= hers.items()
    at_first, by_now = page.strip.close_share.value.text().replace("%", "").split(" → ")
    assert int(by_now) > int(at_first) + 20

    page.strip.next.click()
    settle()
    panel = page.preview.panel
    assert panel.verdict.text().startswith("Recommended")
    close, gap = ([*map(float, s.value.text().replace("%", "").split(" → "))] for s in panel.agreement.stats)
    assert close[1] > close[0] and gap[1] < gap[0]
    assert "Pearson" not in words_on(page)
    panel.agreement.details_button.click()
    assert "Pearson" in words_on(page)
    for card, end in ((panel.weakest, group.takes[0]), (panel.strongest, group.takes[-1])):
        card.clips[0].click()
        settle()
        assert played[-1].name == get_takes(library, [end])[0].audio
    assert get_class(library, group.id).anchor_set_id is None

    page.preview.use.click()
    settle()
    assert "Your scale is in use" in words_on(page)
    assert export("after.csv") == exported

    levels, week = random.uniform(2, 4.9, 20), add_assignment(library, group.id, "Week 2")
    fresh = add_takes(
        library,
        [
            NewTake(audio=sound(900 + n), analysis=analysis_near(level), assignment_id=week.id)
            for n, level in enumerate(levels)
        ],
    )

    def gap_to_her():
        return np.abs([take.score for take in get_takes(library, fresh)] - strict(levels)).mean()

    with_her_scale = gap_to_her()
    open_page("label").in_use.back.click()
    settle()
    assert get_class(library, group.id).anchor_set_id is None
    print(f"\nGap to the teacher on fresh takes: {gap_to_her():.2f}, and {with_her_scale:.2f} on her scale")
    assert with_her_scale < 0.4 * gap_to_her()


def test_it_resumes_on_another_day_and_says_when_labels_have_stopped_helping(
    window, context, open_window, home, settle, monkeypatch
):
    def next_day(yesterday):
        yesterday.close()
        today = open_window(home)
        note_what_plays(today.context, monkeypatch)
        today.show_page("label")
        settle()
        return today, today.page("label")

    library = context.library
    group = add_class_with_takes(library, LEVELS)
    label_as(library, group.takes[::10], strict(LEVELS[::10]))
    window, page = next_day(window)
    assert page.desk.isVisible() and not page.strip.next.isEnabled()
    assert page.strip.headline.text() == "6 labels of about 30"
    assert page.strip.advice.text().startswith("After 4 more")

    label_as(window.context.library, group.takes[:-2], strict(LEVELS[:-2]))
    settle()
    assert page.strip.learning.stage is Stage.ENOUGH and "stopped helping" in page.strip.advice.text()
    page.strip.next.click()
    settle()
    page.preview.use.click()
    settle()

    window, page = next_day(window)
    assert page.tabs.currentIndex() == IN_USE
    assert page.in_use.back.text().strip() == "Go back to “Bundled anchors”"


def test_too_few_takes_are_said_to_be_so_and_nothing_can_be_used(context, played, open_page, settle):
    page = open_page("label")
    assert "no takes" in page.welcome.shortage.text() and not page.welcome.start.isEnabled()
    group = add_class_with_takes(context.library, [2, 3, 4])
    settle()
    assert "only 3 takes" in page.welcome.shortage.text() and page.welcome.start.isEnabled()
    label_as(context.library, group.takes, [1, 2, 3])
    settle()
    assert "at least 10" in page.desk.finished.text.text()
    page.tabs.setCurrentIndex(PREVIEW)
    settle()
    assert page.preview.panel.preview.advice is Advice.TOO_FEW
    assert "Too few labels to tell" in words_on(page) and not page.preview.use.isEnabled()


def test_a_teacher_who_agrees_with_the_experts_is_not_urged_to_change(context, played, open_page, settle):
    group = add_class_with_takes(context.library, np.linspace(2, 4.8, 24))
    label_as(context.library, group.takes, [take.score for take in get_takes(context.library, group.takes)])
    page = open_page("label")
    page.tabs.setCurrentIndex(PREVIEW)
    settle()
    assert page.preview.panel.verdict.text().startswith("No need to change")
    assert page.preview.use.property("role") == "normal"


def test_her_scale_can_be_used_for_a_new_class_after_the_old_one_is_deleted(context, open_page, settle):
    library = context.library
    old = add_class_with_takes(library, LEVELS[::3])
    label_as(library, old.takes, strict(LEVELS[::3]))
    use_labels(library, [old.id])
    erase(library, plan_class_erasure(library, old.id))
    new = add_class_with_takes(library, [4], "8A")
    board = open_page("anchors")
    assert "keeps the scale" in board.banner.text()
    board.use_button.click()
    settle()
    board.findChild(ActivationDialog).accept_button.click()
    settle()
    assert get_takes(library, new.takes)[0].score == pytest.approx(strict(4), abs=0.3)
