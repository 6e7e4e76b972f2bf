import zipfile

import pytest
from msgspec.structs import replace
from praatio import textgrid
from python_calamine import CalamineWorkbook

from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.audio.decode import decode
from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.exporting import research
from fluency_desktop.exchange.exporting.results import export_results
from fluency_desktop.exchange.formats.saving import file_stems
from fluency_desktop.library.classes.students import update_student
from fluency_desktop.library.grading.grades import grade_sheet
from fluency_desktop.library.takes import labels
from fluency_desktop.library.takes.records import get_takes, labelled_takes, set_comment
from fluency_desktop.reasons import Reason
from tests.builders import TEXT
from tests.classroom import csv_rows
from tests.made_up_class import add_class_with_takes, set_analysis

NAMES = ["<b>x", "=1+1", "José García", "Li Wei", "Li Wei"]


@pytest.fixture
def group(library):
    """Labelled 5, 4, not at all (the take is refused), 3 and 2."""
    made = add_class_with_takes(library, [3] * 5)
    for student, name, take, label in zip(made.students, NAMES, made.takes, [5, 4, None, 3, 2], strict=True):
        update_student(library, replace(student, name=name, number=f"00{student.id}"))
        labels.set_label(library, take, 1, label)
    refused = Analysis(Status.NO_SPEECH, "any", Reason.NO_SPEECH, text=TEXT)
    set_analysis(library, made.takes[2], refused, made.sentences[0].id)
    set_comment(library, made.takes[0], "Fine <3")
    return made


def test_csv_has_the_teachers_label_a_blank_for_no_score_and_no_formula(library, group, tmp_path):
    export_results(library, [grade_sheet(library, group.week)], tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert [(r["student"], r["status"], r["score"], r["grade"]) for r in csv_rows(tmp_path / "out.csv")][
        :3
    ] == [
        ("<b>x", "scored", "5.00", "100"),
        ("'=1+1", "scored", "4.00", "80"),
        ("José García", "no_speech", "", ""),
    ]
    assert [bool(grade.exported) for grade in grade_sheet(library, group.week).grades] == [1, 1, 0, 1, 1]


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(library, group, tmp_path):
    export_results(library, [grade_sheet(library, group.week)], tmp_path / "out.xlsx")
    rows = CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_name(
        "Grades", load_merged_cells=False
    )
    assert [row[:2] + row[4:6] for row in rows.to_python()[2:4]] == [
        ["=1+1", "002", 4, 80],
        ["José García", "003", "", ""],
    ]
    with zipfile.ZipFile(tmp_path / "out.xlsx") as book:
        assert not any(b"<f>" in book.read(name) for name in book.namelist())


def test_a_failed_export_records_nothing(library, group, tmp_path):
    with pytest.raises(FluencyError, match="cannot be saved"):
        export_results(library, [grade_sheet(library, group.week)], tmp_path / "nowhere" / "out.csv")
    assert not any(grade.exported for grade in grade_sheet(library, group.week).grades)


def test_textgrids_open_with_their_words_and_sound(library, group, tmp_path):
    takes = get_takes(library, group.takes)
    assert research.export_textgrids(library, takes, tmp_path) == 4
    assert {path.stem for path in tmp_path.glob("*.flac")} == {"_b_x", "=1+1", "Li Wei", "Li Wei (2)"}
    words = textgrid.openTextgrid(str(tmp_path / "Li Wei.TextGrid"), False).getTier("words").entries
    assert [word.label for word in words] == TEXT.rstrip(".").split()
    assert words[0].start == 0.4


def test_labelled_takes_go_out_without_names(library, group, tmp_path):
    research.export_labelled(library, labelled_takes(library), tmp_path)
    rows = csv_rows(tmp_path / "manifest.csv")
    assert rows[1] == {
        "file": "take-0002.flac",
        "text": TEXT,
        "label": "4.00",
        "speaker": "speaker-002",
        "concerns": "",
    }
    assert [len(decode(tmp_path / row["file"])) for row in rows] == [1600] * 4


def test_any_name_becomes_a_file_name_of_its_own():
    stems = file_stems(["../../x", "CON", "a", "A", "..", "é" * 200])
    assert len({stem.casefold() for stem in stems}) == 6
    assert not any("/" in stem or stem in ("CON", "..") or len(stem.encode()) > 130 for stem in stems)
