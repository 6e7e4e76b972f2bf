import pytest

from fluency_desktop.errors import FluencyError
from fluency_desktop.library.classes.classes import list_classes
from fluency_desktop.library.classes.students import list_students
from fluency_desktop.library.storage.store import Library
from tests.classroom import download
from tests.cli.test_classroom import fluency

TWO_CLASSES = "Class,Name,ID\n7A,Wei Li,2.02311E+11\n7A,Wei Li,2.02311E+11\n4B,Cy Dunn,\n,Total 3,"


@pytest.fixture
def listed(tmp_path):
    def write(text):
        (tmp_path / "list.csv").write_text(text, "utf-8")
        return tmp_path / "list.csv"

    return write


def classes(home):
    with Library(home) as library:
        return {c.name: [s.name for s in list_students(library, c.id)] for c in list_classes(library)}


def test_a_preview_saves_nothing_and_names_what_is_left_out(listed, home):
    output = fluency("roster", listed(TWO_CLASSES), "--preview").output
    for words in ("4B · Cy Dunn", "line 5, left out (a total): Total 3", "2 ids are left out", "2.02311E+11"):
        assert words in output
    assert not home.exists()


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], {"4B": ["Cy Dunn"], "7A": ["Wei Li"] * 2}),
        (["--only", "4b", "--class", "Readers"], {"Readers": ["Cy Dunn"]}),
        (["--class", "All", "--columns", "ignore, Name"], {"All": ["Cy Dunn", "Wei Li", "Wei Li"]}),
    ],
)
def test_classes_are_made_apart_alone_or_together(listed, home, options, expected):
    for _ in range(2):
        assert fluency("roster", listed(TWO_CLASSES), *options).exit_code == 0
    assert classes(home) == expected


def test_an_unclear_list_is_refused_until_its_columns_are_named(listed, home, tmp_path):
    source = download(tmp_path / "week.zip", {"Ann Lee.wav": b"broken"})
    roster = listed("Ann Lee,Jo Lee\nBo Chan,Li Chan")
    command = "import", source, "--class", "7B", "--assignment", "Week 1", "--roster", roster
    with pytest.raises(FluencyError, match=r"(?s)Column 2: Jo Lee, Li Chan.*--columns.*name,name"):
        fluency(*command)
    assert not home.exists()
    fluency(*command, "--columns", "name")
    assert classes(home) == {"7B": ["Ann Lee", "Bo Chan"]}


def test_an_import_adds_each_class_of_its_list_and_goes_to_one_of_them(listed, home, tmp_path):
    source = download(tmp_path / "week.zip", {"Cy Dunn.wav": b"broken"})
    command = "import", source, "--assignment", "Week 1", "--roster", listed(TWO_CLASSES), "--class"
    with pytest.raises(FluencyError, match="lists the classes 7A and 4B, and not “7B”"):
        fluency(*command, "7B")
    output = fluency(*command, "4B").output
    assert "Class 7A: 2 students" in output and "2 ids are left out" in output and "Missing" not in output
    assert list(classes(home)) == ["4B", "7A"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "Name one with --class"),
        (["--columns", "nmae"], "not “nmae”"),
        (["--columns", "name,id,email"], "has only 2 columns"),
        (["--columns", "id,email"], "which column holds the names"),
    ],
)
def test_a_mistake_in_the_options_is_named(listed, home, options, cause):
    with pytest.raises(FluencyError, match=cause):
        fluency("roster", listed("Ann Lee,007"), *options)
    assert not home.exists()
