"""The school year on the Classes page."""

from datetime import date

import pytest
from PySide6.QtCore import QDate

from fluency_desktop.analysis.worker import Worker
from fluency_desktop.library.classes import assignments, classes, students
from fluency_desktop.library.classes.passages import bundled_passages
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.takes.records import get_analysis, list_takes
from fluency_desktop.ui.pages.classes.forms import AssignmentDialog, StudentDialog
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.basics import Label
from tests.busy_class import add_busy_class, as_shown
from tests.classroom import TEXTS, reading
from tests.made_up_class import add_class_with_takes, contents
from tests.ui.teacher import answer_dialogs, choose_path, pick, preview_import
from tests.ui.test_classes_page import cells


@pytest.fixture
def group(context):
    return add_class_with_takes(context.library, [2, 3, 4])


@pytest.fixture
def page(group, open_page):
    return open_page("classes")


@pytest.fixture
def answer(qtbot, monkeypatch):
    return lambda *fill: answer_dialogs(qtbot, monkeypatch, *fill)


@pytest.fixture
def no_worker_process(monkeypatch):
    """Each import would start one."""
    monkeypatch.setattr(Worker, "call", lambda _, function, *arguments, **__: function(*arguments))


def listed(page):
    return [page.classes.names.item(n).text() for n in range(page.classes.names.count())]


def labels(card):
    return [label.text() for label in card.findChildren(Label)]


def test_a_timed_passage_is_set_for_two_with_a_due_date(window, context, group, page, answer, settle):
    def fill(dialog):
        if isinstance(dialog, AssignmentDialog):
            dialog.texts.passages.click()
            dialog.due.is_due.click()
            dialog.due.day.setDate(QDate(2021, 3, 15))
            dialog.is_for_some.click()
            dialog.students.tick([student.id for student in group.students[:2]])

    before, passage = contents(context.library), bundled_passages()[0]
    answer(fill)
    page.new_assignment()
    settle()
    card = page.cards[0]
    assert labels(card) == [
        *(passage.title, f"1 passage · {' '.join(passage.text.split())}"),
        *("Timed, 60 s", "Some students", "Due 15 Mar 2021", "0 of 2 handed in"),
    ]
    assert cells(page.students, 4) == ["1 of 2", "1 of 2", "1 of 1"]

    made = contents(context.library)
    answer()
    card.edit()
    settle()
    assert contents(context.library) == made
    card.record_button.click()
    assert window.current_key == "record"
    settle()
    context.library.undo()
    assert contents(context.library) == before


@pytest.mark.usefixtures("no_worker_process")
def test_an_import_is_timed_and_a_new_limit_counts_its_takes_again(
    window, context, page, answer, settle, tmp_path
):
    library, path = context.library, tmp_path / "Amara Okafor.wav"
    path.write_bytes(reading())
    view = preview_import(window, settle, [path], "7B", "Timed")
    view.texts.time_limit.is_timed.click()
    view.import_button.click()
    settle()
    assert "needs its text" in view.advice.text()
    view.texts.lines.setPlainText(TEXTS[0])
    view.import_button.click()
    settle()
    [take] = list_takes(library, assignment_id=page.cards[0].assignment.id)
    assert get_analysis(library, take.id).time_limit == 60

    answer(lambda dialog: dialog.texts.time_limit.seconds.setValue(30))
    page.cards[0].edit()
    settle()
    assert get_analysis(library, take.id).time_limit == page.cards[0].assignment.time_limit == 30
    library.undo()
    settle()
    assert get_analysis(library, take.id).time_limit == page.cards[0].assignment.time_limit == 60


@pytest.mark.usefixtures("no_worker_process")
def test_a_file_is_late_only_if_the_teacher_or_canvas_says_so(window, context, group, page, settle, tmp_path):
    week = assignments.assign_sentences(context.library, group.id, "Week 2", [StoredSentence(TEXTS[0])])
    assignments.set_due(context.library, week.id, date(2021, 3, 15))
    for seed, (name, says_late) in enumerate(
        [("Amara Okafor", False), ("Bao Nguyen", True), ("ibanezcarlos_LATE_41_977_reading", False)]
    ):
        (tmp_path / f"{name}.wav").write_bytes(b"no sound %d" % seed)
        view = preview_import(window, settle, [tmp_path / f"{name}.wav"], "7B", "Week 2")
        view.are_late.setChecked(says_late)
        view.import_button.click()
        settle()
    takes = list_takes(context.library, assignment_id=week.id)
    assert [(take.student_name[0], take.is_late) for take in takes] == [
        ("A", False),
        ("B", True),
        ("C", True),
    ]
    assert "2 late" in labels(page.cards[0])


def test_a_class_moves_up_and_the_old_one_is_archived(window, context, group, page, answer, settle):
    def fill(dialog):
        dialog.target.setEditText("8B")
        dialog.students.tick([student.id for student in group.students[:2]])

    answer(fill)
    pick(page.more, "Move")
    settle()
    assert (page.class_name.text(), listed(page)) == ("8B", ["8B", "Archived"])
    assert cells(page.students, 3) == ["7B", "7B"]
    page.classes.names.setCurrentRow(1)
    settle()
    assert (page.class_name.text(), listed(page)) == ("7B", ["8B", "7B"])
    assert not page.cards[0].record_button.isVisible()
    context.go("grades", page.cards[0].assignment)
    settle()
    assert window.page("grades").table.model().rowCount() == 3
    window.show_page("classes")
    page.archived.buttons[0].click()
    settle()
    assert (listed(page), page.archived.text()) == (["7B", "8B"], "")
    answer()
    pick(page.more, "Archive")
    settle()
    assert (page.class_name.text(), listed(page)) == ("8B", ["8B", "Archived"])


def test_one_student_changes_class_and_can_be_put_back(context, group, page, answer, settle):
    tab = page.tabs.widget(1)
    page.students.selectRow(0)
    answer(lambda dialog: dialog.target.setEditText("7C"))
    tab.move_button.click()
    settle()
    assert cells(page.students, 0) == ["Bao Nguyen", "Carlos Ibáñez", "Amara Okafor (left)"]
    assert tab.leave_button.text() == "Put back in the class"
    tab.leave_button.click()
    settle()
    assert students.list_students(context.library, group.id) == group.students
    tab.leave_button.click()
    settle()
    assert students.former_students(context.library, group.id) == group.students[:1]


def test_an_id_is_refused_twice_and_two_who_have_one_can_be_merged(context, group, page, answer, settle):
    library, tab = context.library, page.tabs.widget(1)
    with library.operation() as operation:
        operation.execute("UPDATE students SET number = '4217' WHERE id != ?", [group.students[0].id])
    dialog = StudentDialog(context, page, group.students[0])
    dialog.show()
    dialog.number.setText("04217")
    dialog.accept()
    settle()
    assert dialog.isVisible()
    assert "Bao Nguyen has the id 4217 already" in dialog.problem.text()
    dialog.reject()

    assert "Bao Nguyen and Carlos Ibáñez both have the id 4217" in tab.advice.text()
    answer(lambda merging: merging.keeps_other.click())
    tab.advice.buttons[0].click()
    settle()
    assert (cells(page.students, 0), tab.advice.text()) == (["Amara Okafor", "Carlos Ibáñez"], "")
    assert len(list_takes(library, student_id=group.students[2].id)) == 2


def test_a_class_goes_to_a_colleagues_window(context, open_window, open_page, settle, monkeypatch, tmp_path):
    group, told = add_busy_class(context.library), []
    page, path = open_page("classes"), tmp_path / "7B.fluency-class"
    choose_path(monkeypatch, save_file=path)
    for question in "confirm", "tell":
        monkeypatch.setattr(dialogs, question, lambda _, title, text, *__: told.append(text) or True)
    pick(page.more, "Hand")
    settle()
    hers = open_window(tmp_path / "colleague")
    for _ in range(2):
        hers.open_files([path])
        settle()
    assert told[1:] == ["This adds 4 students, 2 assignments and 6 takes.", "The file has nothing to add."]
    [arrived] = classes.list_classes(hers.context.library)
    assert as_shown(hers.context.library, arrived.id) == as_shown(context.library, group.id)
    assert len(hers.page("classes").cards) == 2
    path.write_bytes(path.read_bytes()[:-50])
    hers.open_files([path])
    settle()
    assert "damaged" in hers.banner.text()
