import json
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from fluency_desktop.cli.main import app
from fluency_desktop.errors import FluencyError
from tests.speech import TEXT, example_path


def fluency(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def results(run):
    return [json.loads(line) for line in run.stdout.splitlines()]


@pytest.fixture
def folder(tmp_path):
    for bucket in range(1, 6):
        shutil.copy(example_path(bucket), tmp_path / f"{bucket}.opus")
    return tmp_path


def test_a_batch_keeps_its_order_and_survives_a_bad_file(folder):
    files = [folder / "2.opus", folder / "missing.wav", folder / "5.opus"]
    run = fluency("score", *files, "--text", TEXT, "--json")
    halting, missing, smooth = results(run)
    assert run.exit_code == 1 and [result["file"] for result in results(run)] == list(map(str, files))
    assert (missing["status"], missing["score"]) == ("unreadable", None) and "cannot be opened" in missing[
        "message"
    ]
    assert halting["score"] < smooth["score"] and halting["speech_rate"] < halting["articulation_rate"]
    assert {"text", "start", "end", "status"} <= set(smooth["words"][0]) and halting["pauses"][0]["end"] > 0


def test_a_long_batch_gives_the_same_results_in_the_same_order(folder):
    files = [folder / "5.opus", folder / "missing.wav"]
    short, long = (results(fluency("score", *files * times, "--text", TEXT, "--json")) for times in (1, 25))
    assert long == short * 25


def test_a_refusal_is_no_failure(folder):
    run = fluency("score", folder / "5.opus", "--text", "Nobody wanted to leave the party early.")
    assert run.exit_code == 0 and "no score" in run.stdout


def test_a_list_as_a_spreadsheet_saves_it(folder):
    (folder / "list.csv").write_text(f"Week 1;\r\nFile;TEXT\r\n5.opus;{TEXT}\r\n;\r\n3.opus;\r\n", "utf-16")
    read, free = results(fluency("score", "--manifest", folder / "list.csv", "--json"))
    assert (read["file"], read["free_speech"], free["free_speech"], free["status"]) == (
        "5.opus",
        False,
        True,
        "scored",
    )


def test_a_stricter_teachers_anchors_lower_the_scores(folder):
    (folder / "list.csv").write_text(
        "file,text,label\n" + "".join(f"{k}.opus,{TEXT},{k - 1}\n" for k in range(2, 6))
    )
    assert (
        fluency("anchors", "build", "--manifest", folder / "list.csv", "--output", folder / "set").exit_code
        == 0
    )
    run = fluency("score", folder / "4.opus", "--text", TEXT, "--anchors", folder / "set", "--json")
    assert results(run)[0]["score"] == pytest.approx(3, abs=0.05)
    assert b"opus" not in (folder / "set").read_bytes()


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("file,text,label\n1.opus,Hello,7\n", "line 2.*7"),
        ("file,text\n1.opus,Hello\n", "label"),
        ("file,text,label\n", "no recordings"),
    ],
)
def test_a_bad_list_names_the_cause_and_writes_nothing(folder, table, cause):
    (folder / "list.csv").write_text(table)
    with pytest.raises(FluencyError, match=cause):
        fluency("anchors", "build", "--manifest", folder / "list.csv", "--output", folder / "set")
    assert not (folder / "set").exists()


def test_scoring_loads_no_heavy_library_and_no_window():
    script = f"""
import sys
from fluency_desktop.cli.main import app
app(["score", {str(example_path(5))!r}, "--text", {TEXT!r}], standalone_mode=False)
print(sorted({{"torch", "librosa", "scipy", "PySide6"}} & set(sys.modules)))
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "Excellent" in output and output.endswith("[]\n")


def test_a_time_limit_leaves_the_rest_not_reached(folder):
    text = f"{TEXT} Nobody wanted to leave the party early."
    [result] = results(fluency("score", folder / "1.opus", "--text", text, "--time-limit", 5, "--json"))
    assert (result["status"], result["time_limit"], result["counted_seconds"]) == ("scored", 5, 5)
    assert result["words"][-1]["status"] == "not_reached"
    assert result["words_correct_per_minute"] == 12 * result["words_correct"] > 0


@pytest.mark.parametrize(("text", "limit", "cause"), [("", 60, "needs its text"), (TEXT, 0, "from 5 to")])
def test_a_time_limit_that_cannot_be_used_is_refused(folder, text, limit, cause):
    with pytest.raises(FluencyError, match=cause):
        fluency("score", folder / "1.opus", "--text", text, "--time-limit", limit)
