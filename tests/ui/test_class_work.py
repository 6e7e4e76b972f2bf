"""A shared, locked computer, on which students find their assignments in Practice."""

from datetime import date, timedelta

import pytest
from PySide6.QtCore import Qt

from fluency_desktop.library.classes.assignments import assign_sentences, choose_students, set_due
from fluency_desktop.library.classes.bundled import bucket_example
from fluency_desktop.library.classes.classes import archive_class
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.grading.grades import grade_sheet
from fluency_desktop.library.takes.practice import history
from fluency_desktop.library.takes.records import list_takes, set_aside
from fluency_desktop.ui.widgets import dialogs
from tests.reading_class import add_reading_class, passage, reading
from tests.speech import TEXT, by_a_person, example
from tests.ui.conftest import PATIENCE_MS
from tests.ui.desk_helpers import press


@pytest.fixture
def group(context):
    context.prefer(asks_for_pictures=False)
    context.set_locked(True)
    return add_reading_class(context.library)


@pytest.fixture
def page(group, open_page):
    return open_page("practice")


@pytest.fixture
def sit_down(page, settle):
    """Returns the class work that is on offer."""

    def choose(name):
        box, sets = page.picker.learners.box, page.picker.sets
        box.setCurrentIndex(box.findText(f"{name} · 3A"))
        box.activated.emit(box.currentIndex())
        settle()
        names = map(sets.itemText, range(sets.count()))
        return [name.removeprefix("For class · ") for name in names if name.startswith("For class")]

    return choose


@pytest.fixture
def read_aloud(microphone, page, qtbot, settle):
    def read(samples):
        press(qtbot, Qt.Key.Key_Space)
        qtbot.waitUntil(lambda: page.recorder.recording.is_live, timeout=PATIENCE_MS)
        shown = page.reading.text.toPlainText()
        microphone.say(samples)
        settle()
        microphone.hush()
        return shown

    return read


def test_each_student_finds_their_own_assignments_until_the_class_is_archived(
    page, group, context, sit_down, settle
):
    extra = assign_sentences(context.library, group.id, "Extra", [StoredSentence(TEXT)])
    choose_students(context.library, extra.id, [group.students[0].id])
    assert (sit_down("Ana"), page.reading.text.toPlainText()) == (["Extra", "Autumn test"], TEXT)
    assert sit_down("Bo") == ["Autumn test"]
    assert page.practice.lesson.exercise.assignment_id == group.test.id
    archive_class(context.library, group.id)
    settle()
    settle()
    assert (page.picker.learners.box.count(), page.practice.lesson.exercise.class_id) == (1, None)


def test_a_take_counts_is_late_after_the_due_date_and_is_not_shown_to_the_next(
    page, group, context, sit_down, read_aloud, settle
):
    library = context.library
    week = assign_sentences(library, group.id, "Week 1", [StoredSentence(TEXT)])
    set_due(library, week.id, date.today() - timedelta(days=1))
    sit_down("Ana")
    assert "Due " in page.picker.summary.text()
    page.take_files([bucket_example(5).path])
    assert "into the microphone" in page.banner.text()
    read_aloud(by_a_person(example()))
    ana, bo, _ = grade_sheet(library, week.id).grades
    assert (ana.score, ana.is_late) == (pytest.approx(page.feedback.dial.score.value, abs=0.01), True)
    assert (bo.takes, history(library, ana.student.id)) == ([], [])
    sit_down("Bo")
    assert (page.practice.result, page.picker.summary.text()[:6]) == (None, "0 of 1")


def test_a_timed_reading_is_unseen_stops_by_itself_and_is_read_once(
    page, group, context, sit_down, read_aloud, qtbot, settle, monkeypatch
):
    asked = []
    monkeypatch.setattr(dialogs, "confirm", lambda _parent, title, *_: asked.append(title) or True)
    sit_down("Bo")
    assert passage()[:20] not in page.reading.text.toPlainText()
    assert not page.reading.listen_button.isEnabled()
    assert (read_aloud(reading(1)), asked) == (passage(), ["Are you Bo?"])
    [take] = list_takes(context.library)
    assert (take.student_name, take.duration < 8) == ("Bo", True)
    assert grade_sheet(context.library, group.test.id).grades[1].counted[0].stored == take
    press(qtbot, Qt.Key.Key_Space)
    assert not page.recorder.recording
    sit_down("Ana")
    sit_down("Bo")
    assert not page.reading.record_button.isEnabled()
    set_aside(context.library, [take.id])
    settle()
    settle()
    assert page.reading.record_button.isEnabled()
