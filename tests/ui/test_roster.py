import pytest
from PySide6.QtCore import Qt

from fluency_desktop.library.classes.classes import list_classes
from fluency_desktop.library.classes.students import list_students
from fluency_desktop.ui.pages.classes.roster import RosterDialog
from tests.ui.test_classes_page import cells

TWO_CLASSES = "Class,Name\n7A,Ann Lee\n7A,Bo Chan\n4B,Cy Dunn"


@pytest.fixture
def paste(window, context, settle):
    def open_with(text, class_name=""):
        dialog = RosterDialog(context, window, class_name)
        dialog.show()
        dialog.pasted.setPlainText(text)
        settle()
        return dialog

    return open_with


@pytest.fixture
def save(context, settle):
    def press(dialog):
        settle()
        dialog.accept_button.click()
        settle()
        library = context.library
        return {c.name: [s.name for s in list_students(library, c.id)] for c in list_classes(library)}

    return press


def choose(box, text):
    box.setCurrentText(text)
    box.activated.emit(box.currentIndex())


def test_an_unclear_list_is_not_saved_until_the_teacher_has_answered(paste, save, settle):
    dialog = paste("Ann Lee,Jo Lee\nBo Chan,Li Chan", "7B")
    assert "Several columns hold names" in dialog.advice.text() and save(dialog) == {}
    choose(dialog.pickers.boxes[1], "Not used")
    settle()
    assert (dialog.advice.text(), save(dialog)) == ("", {"7B": ["Ann Lee", "Bo Chan"]})


def test_the_guess_can_be_confirmed(paste, save):
    dialog = paste("Ann Lee,Cy Dunn\nBo Chan,Di Fox", "7B")
    dialog.advice.buttons[0].click()
    assert save(dialog) == {"7B": ["Ann Lee", "Bo Chan", "Cy Dunn", "Di Fox"]}


def test_every_row_is_shown_and_can_change_sides_from_the_keyboard(paste, save, settle, qtbot):
    dialog = paste("Name\nBOYS\nBo Chan\nNew\nAnn Lee\nDolphins\nCy Dunn", "7B")
    assert dialog.found.text() == "4 students found, 2 rows left out, 1 to check"
    assert cells(dialog.preview, 3)[:5:2] == ["Left out: a subheading"] * 2 + ["Is this a student?"]
    for name in ("New", "Dolphins"):
        dialog.preview.select_first(lambda entry, name=name: entry.spot.text == name)
        qtbot.keyClick(dialog.preview, Qt.Key.Key_Return)
        settle()
    assert save(dialog) == {"7B": ["Ann Lee", "Bo Chan", "Cy Dunn", "New"]}


def test_a_list_of_two_classes_makes_both_and_needs_no_name(paste, save):
    assert save(paste(TWO_CLASSES)) == {"4B": ["Cy Dunn"], "7A": ["Ann Lee", "Bo Chan"]}


def test_one_of_its_classes_can_be_taken_alone(paste, save):
    dialog = paste(TWO_CLASSES)
    choose(dialog.classes, "Only 4B")
    assert save(dialog) == {"4B": ["Cy Dunn"]}


def test_adding_to_a_class_takes_only_its_own_rows(paste, save):
    assert save(paste(TWO_CLASSES, "7A")) == {"7A": ["Ann Lee", "Bo Chan"]}


def test_spoilt_ids_are_explained_and_a_new_text_starts_afresh(paste, save, settle):
    dialog = paste("Name,ID\nWei Li,2.02311E+11\nWei Li,2.02311E+11")
    assert "2 ids are left out" in dialog.advice.text() and cells(dialog.preview, 1) == ["", ""]
    dialog.pasted.clear()
    dialog.name.setText("7B")
    settle()
    assert not dialog.advice.text() and not dialog.pickers.isVisible()
    assert save(dialog) == {"7B": []}
