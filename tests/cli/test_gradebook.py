import pytest

from fluency_desktop.errors import FluencyError
from fluency_desktop.library.grading.grades import grade_sheet
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import set_comment
from tests.cli.test_classroom import fluency
from tests.gradebook_files import AMARA, BAO, CARLOS, SITES, class_with_grades, gradebook, uploaded, worksheet


@pytest.fixture
def group(home):
    with Library(home) as library:
        made = class_with_grades(library)
        set_comment(library, made.takes[0], "Lovely")
    return made


@pytest.fixture
def fill(group, tmp_path):
    def run(text, *options):
        (tmp_path / "in.csv").write_text(text, "utf-8")
        files = tmp_path / "in.csv", tmp_path / "out.csv"
        return fluency("gradebook", *files, "--class", "7b", "--assignment", "week 1", *options)

    return run


def test_it_says_what_the_upload_skips_and_what_to_tick(fill, tmp_path):
    rows = AMARA, {"name": BAO, "is_locked": True}, {"name": CARLOS, "grade": "1.00", "feedback": "Gut"}
    text = worksheet(SITES["German"], *rows)
    result = fill(text)
    assert result.exit_code == 0
    for words in (
        "Bao Nguyen: Left out: locked",
        "Carlos Ibáñez: Filled in, but skipped unless",
        "Dara Kim: Left out: no row",
        "2 grades are filled in.",
        "add --resave-feedback",
        "Tick “Allow updating records",
    ):
        assert words in result.output
    fill(text, "--resave-feedback")
    assert [row[-1] for row in uploaded(tmp_path / "out.csv")[1:]] == ["Lovely", "Gut"]


def test_with_nothing_to_upload_nothing_is_saved(fill, group, home, tmp_path):
    result = fill(worksheet(SITES["English"], "Zed Stranger"))
    assert (result.exit_code, (tmp_path / "out.csv").exists()) == (1, False)
    with Library(home) as library:
        assert not any(grade.exported for grade in grade_sheet(library, group.week).grades)


def test_a_canvas_column_is_chosen_by_name_and_never_guessed(fill, tmp_path):
    fill(gradebook("en"), "--column", "essay")
    assert [row[-1] for row in uploaded(tmp_path / "out.csv")[:3]] == ["Essay (5)", "10.00", "10.00"]
    twice = gradebook("en").replace("Essay", "Week 1")
    for options in ([], ["--column", "Advisor"]):
        with pytest.raises(FluencyError, match=r"one of these: Week 1 \(5\), Week 1 \(77\)"):
            fill(twice, *options)
    fill(twice, "--column", "Week 1 (77)")
    assert uploaded(tmp_path / "out.csv")[0][-1] == "Week 1 (77)"
