import pytest
from typer.testing import CliRunner

from fluency_desktop.cli.main import app
from fluency_desktop.errors import FluencyError
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.records import get_analysis, list_takes
from tests.classroom import TEXTS, csv_rows, download, moodle, reading

WHERE = "--class", "7B", "--assignment", "Week 1"


def fluency(*arguments):
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


def test_import_then_export(tmp_path):
    (tmp_path / "roster.csv").write_bytes(
        "7B\nName;ID\nGarcía, José;007\n=1+1;8\nAnn Lee;9\nBo Ek;10".encode("cp1252")
    )
    files = {
        moodle("José García", 1, "a.m4a"): reading(kind="m4a"),
        moodle("=1+1", 2): reading(1),
        moodle("An Lee", 3): reading(seed=1),
        moodle("Bo Ek", 4): b"broken",
        "../outside.wav": reading(seed=2),
    }
    source = download(tmp_path / "week.zip", files)
    command = "import", source, *WHERE, "--text", TEXTS[0], "--roster", tmp_path / "roster.csv"
    first, second = fluency(*command), fluency(*command)
    assert (first.exit_code, second.exit_code) == (1, 0)
    for line in (
        "perhaps Ann Lee",
        "Missing: Ann Lee",
        "outside.wav: Its path points outside",
        "Imported 4 ",
    ):
        assert line in first.output
    assert "Imported 0 " in second.output
    assert fluency("export", "--class", "7b", tmp_path / "out.csv").exit_code == 0
    assert [
        (row["student"], row["status"], bool(row["score"])) for row in csv_rows(tmp_path / "out.csv")
    ] == [
        ("'=1+1", "different_text", False),
        ("Bo Ek", "unreadable", False),
        ("José García", "scored", True),
        ("", "scored", True),
    ]
    assert {path.name for path in tmp_path.iterdir()} == {"home", "out.csv", "roster.csv", "week.zip"}


def test_bad_input_names_its_cause_and_changes_nothing(tmp_path, home):
    (tmp_path / "cut.zip").write_bytes(b"PK")
    (tmp_path / "empty.csv").touch()
    good = download(tmp_path / "good.zip", {"a.wav": reading()})
    for arguments, cause in [
        ([tmp_path / "nowhere"], "no file or folder"),
        ([tmp_path / "cut.zip"], "damaged"),
        ([good, "--roster", tmp_path / "empty.csv"], "no students"),
        ([good, "--text", "???"], "no English words"),
    ]:
        with pytest.raises(FluencyError, match=cause):
            fluency("import", *arguments, *WHERE)
    assert not home.exists()
    with pytest.raises(FluencyError, match="no class called “7B”"):
        fluency("export", "--class", "7B", tmp_path / "out.csv")


def test_a_time_limit_is_the_assignments_and_counts_its_earlier_takes_too(tmp_path):
    def counted():
        with Library() as library:
            return [get_analysis(library, take.id).time_limit for take in list_takes(library)]

    first = download(tmp_path / "first.zip", {moodle("Ann Lee", 1): reading()})
    second = download(tmp_path / "second.zip", {moodle("Bo Ek", 2): reading(seed=1)})
    with pytest.raises(FluencyError, match="needs its text"):
        fluency("import", first, *WHERE, "--time-limit", 60)
    fluency("import", first, *WHERE, "--text", TEXTS[0])
    assert counted() == [None]
    fluency("import", second, *WHERE, "--time-limit", 60)
    assert counted() == [60, 60]
