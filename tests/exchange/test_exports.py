import zipfile

import pytest
from msgspec.structs import replace
from praatio import textgrid
from python_calamine import CalamineWorkbook

from fluency_desktop.analysis.records import Analysis, Status
from fluency_desktop.audio.decode import decode
from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.exporting import gradebooks, research
from fluency_desktop.exchange.exporting.results import export_results
from fluency_desktop.exchange.formats.saving import file_stems
from fluency_desktop.library.classes import aliases
from fluency_desktop.library.classes.aliases import Alias, AliasKind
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


def filled_in(library, group, tmp_path, text):
    (tmp_path / "in.csv").write_text(text, "utf-8-sig")
    book, sheet = gradebooks.open_gradebook(tmp_path / "in.csv"), grade_sheet(library, group.week)
    filled = gradebooks.fill(library, book, sheet, book.column_for("Week 1"))
    gradebooks.save_filled(library, filled, sheet, tmp_path / "out.csv")
    return filled, [list(row.values()) for row in csv_rows(tmp_path / "out.csv")]


@pytest.mark.parametrize(
    ("headings", "participant", "mark"),
    [
        ("Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)", "Participant ", "."),
        (
            "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung)",
            "Teilnehmer/in",
            ",",
        ),
        ("Tunniste,Koko nimi,Tila,Arvosana,Korkein arvosana,Muokattu (arvosana)", "Osallistuja ", ","),
    ],
)
def test_moodle_worksheet_in_any_language(library, group, tmp_path, headings, participant, mark):
    aliases.add_alias(library, group.students[4].id, Alias(AliasKind.MOODLE, "14"), group.week)
    names = ["<b>x", "=1+1", "García José", "Li Wei", "Li Wei", "Stranger"]
    lines = [
        f'{participant}{10 + n},{name},ok,{"7" if n == 2 else ""},"20{mark}00",-'
        for n, name in enumerate(names)
    ]
    filled, rows = filled_in(library, group, tmp_path, "\n".join([headings, *lines]))
    assert [row[3] for row in rows] == [f"20{mark}00", f"16{mark}00", "7", "", f"8{mark}00", ""]
    assert rows[1] == [f"{participant}11", "'=1+1", "ok", f"16{mark}00", f"20{mark}00", "-"]
    assert [grade.student.id for grade in filled.not_found] == [group.students[3].id]


def test_moodle_gets_comments_and_a_scale_needs_its_own_names(library, group, tmp_path):
    text = "Identifier,Full name,Grade,Maximum Grade,Feedback comments\nParticipant 1,<b>x,,10.00,"
    assert filled_in(library, group, tmp_path, text)[1][0][-1] == "Fine &lt;3"
    with pytest.raises(FluencyError, match=r"scale \(No, Yes\) that has no “100”"):
        filled_in(library, group, tmp_path, 'Identifier,Full name,Grade,Scale\nParticipant 1,<b>x,,"No\nYes"')


@pytest.mark.parametrize(
    ("heading", "expected"),
    [
        ("Week 1 (77)", [["5.00", "(read only)"], ["3.00", "9"], ["2.00", "9"], ["1", "9"]]),
        (
            "Essay (78)",
            [["5.00", "100", "(read only)"], ["1", "60.00", "9"], ["1", "40.00", "9"], ["1", "", "9"]],
        ),
    ],
)
def test_canvas_gradebook_by_id_in_its_column_or_a_new_one(library, group, tmp_path, heading, expected):
    aliases.add_alias(library, group.students[3].id, Alias(AliasKind.CANVAS, "41"))
    text = (
        f"Student,ID,SIS User ID,Section,{heading},Final Score\n    Points Possible,,,,5.00,(read only)\n"
        '"Wei, Li",41,,7B,1,9\n"Wei, Li",42,005,7B,1,9\n"García, José",43,,7B,1,9\n'
    )
    assert [row[4:] for row in filled_in(library, group, tmp_path, text)[1]] == expected


@pytest.mark.parametrize("text", ["", "Name,ID\nAnn,1", "Student,ID", "a,b,c\nP 1,x,y"])
def test_another_file_is_no_gradebook(library, group, tmp_path, text):
    with pytest.raises(FluencyError, match="Moodle"):
        filled_in(library, group, tmp_path, text)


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
    assert rows[1] == {"file": "take-0002.flac", "text": TEXT, "label": "4.00", "speaker": "speaker-002"}
    assert [len(decode(tmp_path / row["file"])) for row in rows] == [1600] * 4


def test_any_name_becomes_a_file_name_of_its_own():
    stems = file_stems(["../../x", "CON", "a", "A", "..", "é" * 200])
    assert len({stem.casefold() for stem in stems}) == 6
    assert not any("/" in stem or stem in ("CON", "..") or len(stem.encode()) > 130 for stem in stems)
