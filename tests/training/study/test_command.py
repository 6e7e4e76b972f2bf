import json
import re

import pytest
from typer.testing import CliRunner

from fluency_desktop.cli.main import app
from fluency_desktop.exchange.formats.spreadsheets import write_csv
from fluency_desktop.training.corpora import speechocean
from fluency_desktop.training.study.datasets import corpus_datasets
from fluency_desktop.training.study.effort import Effort


def study(*arguments):
    return CliRunner().invoke(app, ["study", *map(str, arguments)])


@pytest.fixture
def rows(corpora):
    """Twenty-one takes, weak and strong, from many speakers."""
    takes = sorted(speechocean(corpora, "train"), key=lambda take: take.rating)
    takes = takes[60:280:20] + takes[-1000::100]
    return [[str(take.path), take.text, take.mos, take.speaker] for take in takes]


@pytest.fixture
def on_manifest(tmp_path):
    def run(rows, *options):
        write_csv(tmp_path / "manifest.csv", [("file", "text", "label", "speaker"), *rows])
        return study(
            "--manifest", tmp_path / "manifest.csv", "--output", tmp_path / "out", "--quick", *options
        )

    return run


@pytest.mark.timeout(600)  # the first run downloads a voice
def test_a_quick_study_fills_every_table_and_a_second_run_repeats_it_from_the_cache(corpora, tmp_path):
    first = study(corpora, "--quick", "--output", tmp_path)
    assert first.exit_code == 0, first.exception
    folder = tmp_path / "corpus-quick"
    orars, classification = (
        json.loads((folder / f"{paper}.json").read_bytes())["results"]
        for paper in ("orars", "classification")
    )
    assert len(orars["systems"]) == 6
    assert [draw["per_bucket"] for draw in orars["draws"]] == [2, 2, 4, 4]
    assert orars["features"]["Share of time in breaks"] < 0 < orars["features"]["Break similarity, position"]
    assert [[len(row) for row in found["cells"].values()] for found in classification] == [[4] * 5] * 3
    assert [[len(names) for names in found["chosen_features"]] for found in classification] == [
        [],
        [4, 4],
        [4, 4],
    ]
    assert re.search(r"\| ORARS \| -?0\.\d+ ± 0\.\d+ \(0\.640\)", first.stdout)
    assert "(95.09 / 95.04)" in (folder / "classification.md").read_text("utf-8")
    assert sorted(picture.stem for picture in folder.glob("*.png")) == ["accuracy", "anchors", "layers"]

    def kept():
        return {file: file.stat().st_mtime_ns for file in tmp_path.glob("cache/*/*")}

    before = kept()
    assert first.stdout.startswith(
        study(corpora, "--quick", "--output", tmp_path, "--paper", "orars").stdout[:1500]
    )
    assert kept() == before


def test_nobody_is_tested_whose_voice_was_trained_on_except_in_the_papers_random_folds(corpora):
    datasets = corpus_datasets(corpora, Effort(), 0)
    shared = [
        any(set(data.speakers[train]) & set(data.speakers[test]) for train, test in data.folds)
        for data in datasets
    ]
    assert shared == [False, True, False]
    assert [sorted(data.tested) for data in datasets[1:]] == [list(range(1424))] * 2


def test_a_teachers_manifest_is_studied_and_its_bad_lines_are_named(rows, on_manifest, tmp_path):
    rows[0][1], rows[1][1], rows[2][2] = "", "Seventeen purple elephants juggle with crockery.", 2.25
    result = on_manifest([*rows, rows[3], ["gone.wav", "Hello.", 3, "ann"]])
    assert result.exit_code == 0, result.exception
    assert "Left out gone.wav: This file cannot be opened" in result.stderr
    assert "It is listed twice" in result.stderr
    orars = json.loads((tmp_path / "out/manifest-quick/orars.json").read_bytes())["results"]
    assert orars["tested"] == 21
    assert orars["unscored"] >= 1
    assert "## Your recordings: classification" in result.stdout


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [(3, "ann", "21 recordings from 1 speaker"), (2, 4, "too alike"), (0, "gone.wav", "gives 0 recordings")],
)
def test_a_manifest_that_cannot_be_learnt_from_is_refused(
    rows, on_manifest, tmp_path, column, value, message
):
    result = on_manifest([[*row[:column], value, *row[column + 1 :]] for row in rows])
    assert message in str(result.exception)
    assert not (tmp_path / "out").exists()


def test_labels_in_one_band_cannot_be_classified(rows, on_manifest):
    for number, row in enumerate(rows):
        row[2] = 4 + number % 2
    assert "run only --paper orars" in str(on_manifest(rows, "--paper", "classification").exception)


def test_a_wrong_source_or_output_is_explained(corpora, tmp_path):
    (tmp_path / "file").touch()
    assert "but not both" in str(study().exception)
    assert "does not hold speechocean762" in str(study(tmp_path).exception)
    assert "Nothing can be saved" in str(study(corpora, "--output", tmp_path / "file").exception)
