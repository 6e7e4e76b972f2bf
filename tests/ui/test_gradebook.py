import pytest

from fluency_desktop.library.grading.grades import grade_sheet
from fluency_desktop.library.takes.records import set_comment
from fluency_desktop.ui.pages.grades.gradebook import UploadPreview, fill_gradebook
from fluency_desktop.ui.widgets import dialogs
from tests.gradebook_files import AMARA, BAO, CARLOS, SITES, class_with_grades, gradebook, uploaded, worksheet
from tests.ui.conftest import PATIENCE_MS
from tests.ui.teacher import choose_path


@pytest.fixture
def group(context):
    return class_with_grades(context.library)


@pytest.fixture
def fill(window, context, group, settle, qtbot, monkeypatch, tmp_path):
    """`use` is given the dialog and its preview. The file is then saved, if it can be."""

    def run(text, use):
        (tmp_path / "in.csv").write_text(text, "utf-8")
        choose_path(monkeypatch, open_file=tmp_path / "in.csv", save_file=tmp_path / "out.csv")

        def ask(dialog):
            dialog.show()
            preview = dialog.findChild(UploadPreview)
            qtbot.waitUntil(lambda: bool(preview.advice.text()), timeout=PATIENCE_MS)
            can_save = dialog.accept_button.isEnabled()
            use(dialog, preview)
            qtbot.waitUntil(lambda: dialog.accept_button.isEnabled() == can_save, timeout=PATIENCE_MS)
            dialog.hide()
            return can_save

        monkeypatch.setattr(dialogs.Dialog, "ask", ask)
        fill_gradebook(context, window, grade_sheet(context.library, group.week), lambda *_: None)
        settle()

    return run


def shown(table):
    model = table.model()
    return [[model.index(row, n).data() for n in range(3)] for row in range(model.rowCount())]


def test_the_preview_puts_what_is_skipped_first_and_names_the_option(context, group, fill, tmp_path):
    def use(_, preview):
        assert shown(preview.table) == [
            [BAO, "16,00", "Left out: locked or overridden in Moodle"],
            ["Dara Kim", "8,00", "Left out: no row is surely theirs, so enter it by hand"],
            [CARLOS, "14,00", "Filled in, but skipped unless you tick the option"],
            [AMARA, "20,00", "Filled in"],
        ]
        assert "Tick “Allow updating records" in preview.advice.text()
        assert preview.with_comments.isVisible() and not preview.target.isVisible()
        preview.with_comments.click()

    set_comment(context.library, group.takes[0], "Lovely")
    rows = AMARA, {"name": BAO, "is_locked": True}, {"name": CARLOS, "grade": "1.00", "feedback": "Gut"}
    fill(worksheet(SITES["German"], *rows), use)
    assert [row[-1] for row in uploaded(tmp_path / "out.csv")[1:]] == ["Lovely", "Gut"]


def test_the_canvas_column_can_be_changed(fill, tmp_path):
    def use(_, preview):
        choices = [preview.target.itemText(n) for n in range(preview.target.count())]
        assert choices == ["A new column: Week 1", "Essay (5)", "Week 1 (77)"]
        assert preview.target.currentText() == "Week 1 (77)"
        preview.target.setCurrentIndex(1)

    fill(gradebook("en"), use)
    assert uploaded(tmp_path / "out.csv")[0][-1] == "Essay (5)"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (worksheet(SITES["English"], AMARA, scale="No   Yes"), "has no “100”"),
        (worksheet(SITES["English"], "Zed Stranger"), "nothing to upload"),
    ],
)
def test_a_file_that_takes_no_grade_says_why_and_is_not_saved(fill, tmp_path, text, cause):
    told = []
    fill(text, lambda _, preview: told.append(preview.advice.text()))
    assert cause in told[0] and not (tmp_path / "out.csv").exists()
