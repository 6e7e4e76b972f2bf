import contextlib
import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.exporting import gradebook_notes, gradebooks
from fluency_desktop.exchange.exporting.gradebooks import Fate
from fluency_desktop.exchange.formats.grade_column import Barrier
from fluency_desktop.library.classes.aliases import Alias, AliasKind, add_alias
from fluency_desktop.library.classes.assignments import edit_assignment
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.classes.students import update_student
from fluency_desktop.library.grading.grades import decide, grade_sheet
from fluency_desktop.library.grading.rules import Preset, save_rules
from fluency_desktop.library.grading.situation import Choice
from fluency_desktop.library.takes.records import set_comment
from tests.gradebook_files import (
    AMARA,
    BAO,
    CARLOS,
    DARA,
    SITES,
    as_csv,
    class_with_grades,
    gradebook,
    uploaded,
    worksheet,
)

each_site = pytest.mark.parametrize("site", SITES.values(), ids=SITES)
each_locale = pytest.mark.parametrize("locale", ["en", "de"])


@pytest.fixture
def group(library):
    return class_with_grades(library)


@pytest.fixture
def send(library, group, tmp_path):
    """Returns what was filled in, and the rows of the file to upload."""

    def fill_and_save(text, encoding="utf-8-sig", **options):
        (tmp_path / "in.csv").write_bytes(text.encode(encoding))
        book, sheet = gradebooks.open_gradebook(tmp_path / "in.csv"), grade_sheet(library, group.week)
        filled = gradebooks.fill(library, book, sheet, book.column_for(sheet.assignment.name), **options)
        gradebooks.save_filled(library, filled, sheet, tmp_path / "out.csv")
        return filled, uploaded(tmp_path / "out.csv")

    return fill_and_save


def fates(filled):
    return [outcome.fate for outcome in filled.outcomes]


def returned(library, group):
    return [grade.student.name for grade in grade_sheet(library, group.week).grades if grade.exported]


def grades_in(rows):
    """Of a Moodle upload, by name."""
    return {row[1]: row[2].replace(",", ".") for row in rows[1:]}


def rename(library, student, name, **fields):
    update_student(library, replace(student, name=name, **fields))


def know(library, group, student, account, kind=AliasKind.MOODLE):
    add_alias(library, group.students[student].id, Alias(kind, str(account)), group.week)


@each_site
def test_moodle_gets_only_the_rows_that_change_and_no_feedback(library, group, send, site):
    students = {"name": AMARA, "feedback": "- speak up"}, {"name": BAO, "grade": "16.00"}, "Zed Stranger"
    filled, rows = send(worksheet(site, *students, CARLOS))
    sent = [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    needed = [site.headings[key] for key in ("id", "grade", "modified")]
    assert [[row[heading] for heading in needed] for row in sent] == [
        [f"{site.participant}11", f"20{site.mark}00", "-"],
        [f"{site.participant}14", f"14{site.mark}00", "-"],
    ]
    assert site.headings["feedback"] not in rows[0]
    assert fates(filled) == [Fate.FILLED, Fate.SAME, Fate.FILLED, Fate.NO_ROW]
    assert returned(library, group) == [AMARA, BAO, CARLOS]
    assert not gradebook_notes.warnings(filled)


@each_site
@pytest.mark.parametrize("scale", ["Not yet   Pass", "Not yet    Pass", "Not yet\nPass", "Not yet\r\n pass"])
def test_a_scale_is_read_however_its_lines_were_broken(library, group, send, site, scale):
    text = worksheet(site, AMARA, DARA, scale=scale)
    with pytest.raises(FluencyError, match=r"scale \(Not yet, [Pp]ass\) that has no “100”"):
        send(text)
    save_rules(library, group.week, Preset.PASS_OR_NOT_YET.rules())
    assert grades_in(send(text)[1]) == {AMARA: scale[-4:], DARA: "Not yet"}


@each_site
@pytest.mark.parametrize("others", [[], [AMARA]])
def test_a_locked_row_is_left_out_and_not_returned(library, group, send, site, others):
    set_comment(library, group.takes[1], "Moodle would save this even on a locked row")
    filled, rows = send(worksheet(site, {"name": BAO, "grade": "15.00", "is_locked": True}, *others))
    assert list(grades_in(rows)) == returned(library, group) == others
    assert fates(filled)[1] is Barrier.LOCKED


def test_locks_in_unknown_words_are_warned_of(send):
    text = worksheet(SITES["Estonian"], AMARA).replace("Jah", "Ndiyo")
    filled, rows = send(text)
    assert grades_in(rows) == {AMARA: "20.00"}
    assert "cannot tell which grades are locked" in gradebook_notes.warnings(filled)[0]


@each_site
def test_comments_go_as_typed_and_cost_no_other_feedback_its_formatting(library, group, send, site):
    set_comment(library, group.takes[0], "- speak up <3")
    set_comment(library, group.takes[1], "Not sent: that cell is taken")
    assert [row[-1] for row in send(worksheet(site, AMARA, CARLOS))[1]] == [
        site.headings["feedback"], "- speak up &lt;3", "",
    ]  # fmt: skip
    feedback = {BAO: "+1 for effort ", CARLOS: "'- guarded by Moodle"}
    text = worksheet(site, AMARA, *({"name": name, "feedback": cell} for name, cell in feedback.items()))
    filled, rows = send(text)
    assert site.headings["feedback"] not in rows[0]
    assert "2 of these students have feedback" in gradebook_notes.comments_note(filled)
    assert [row[-1] for row in send(text, resave_feedback=True)[1][1:]] == [
        "- speak up &lt;3", "+1 for effort ", "- guarded by Moodle",
    ]  # fmt: skip


@each_site
def test_a_student_graded_before_needs_the_option_unless_the_date_is_english(send, site):
    filled, rows = send(worksheet(site, AMARA, {"name": BAO, "grade": "3.00"}))
    is_english = site is SITES["English"]
    assert fates(filled)[:2] == [Fate.FILLED, Fate.FILLED if is_english else Fate.STALE]
    assert (rows[2][-1], filled.replaced) == (site.date, 1)
    told = " ".join(gradebook_notes.warnings(filled))
    assert ("Tick “Allow updating records" in told and "skips 1 student" in told) != is_english


@pytest.mark.parametrize(
    ("date", "fate"),
    [("Monday, April 5, 2027, 9:13 AM", Fate.FILLED), ("05/04/2027 09:13", Fate.STALE)],
)
def test_a_date_that_a_spreadsheet_rewrote_needs_the_option_too(send, date, fate):
    site = SITES["English"]
    text = worksheet(site, {"name": AMARA, "grade": "3.00"}).replace(site.date, date)
    assert fates(send(text)[0])[0] is fate


@each_site
@pytest.mark.parametrize(
    ("most", "values"),
    [("100", ["100", "70"]), ("5", ["5", "3.5"]), ("20.0", ["20.0", "14.0"]), ("2.5", ["2.5", "1.75"])],
)
def test_grades_have_the_files_decimals_and_are_never_rounded_to_them(send, site, most, values):
    rows = send(worksheet(site, AMARA, CARLOS, most=most))[1]
    mark = site.mark if "." in most else "."
    assert [row[2] for row in rows[1:]] == [value.replace(".", mark) for value in values]


@each_site
def test_a_groups_id_puts_no_grade_on_another_student(library, group, send, site):
    """The folder “Red_12_assignsubmission_file” was given to Amara, and participant 12 is Bao."""
    know(library, group, 0, 12)
    students = ({"name": name, "team": "Red"} for name in (AMARA, BAO))
    assert grades_in(send(worksheet(site, *students, teams=True))[1]) == {AMARA: "20.00", BAO: "16.00"}


@each_site
def test_a_group_that_was_imported_as_a_student_gets_no_row(library, group, send, site):
    rename(library, group.students[0], "Red")
    know(library, group, 0, 11)
    filled, rows = send(worksheet(site, {"name": "Zed Stranger", "team": "Red"}, teams=True))
    assert (rows[1:], fates(filled)[-1], returned(library, group)) == ([], Fate.GROUP, [])


@each_site
def test_ids_place_namesakes_nicknames_and_the_blindly_marked(library, group, send, site):
    rename(library, group.students[1], AMARA)
    rename(library, group.students[3], f"{AMARA} B")
    for student, account in enumerate((12, 11, 13, 14)):
        know(library, group, student, account)
    for blind in (False, True):
        rows = send(worksheet(site, AMARA, AMARA, "Charlie I.", AMARA, most="100", blind=blind))[1]
        assert [row[2] for row in rows[1:]] == ["80", "100", "70", "40"]


@each_site
def test_without_an_id_namesakes_get_nothing_and_nor_does_another_assignments_row(library, group, send, site):
    rename(library, group.students[1], AMARA)
    know(library, group, 2, 99)
    filled, rows = send(worksheet(site, AMARA, AMARA, CARLOS, "Kim Dara"))
    assert grades_in(rows) == {"Kim Dara": "8.00"}
    assert fates(filled)[:3] == [Fate.NO_ROW] * 3


def test_an_address_finds_the_row_and_a_name_stays_text(library, group, send):
    rename(library, group.students[0], AMARA, email="a@example.org")
    text = "Identifier,Full name,Email address,Grade,Maximum Grade\nParticipant 1,=1+1,A@example.org,,10.00"
    filled, rows = send(text)
    assert rows[1] == ["Participant 1", "'=1+1", "10.00", "10.00"]
    assert "lost its “Last modified (grade)”" in gradebook_notes.warnings(filled)[0]


@each_site
def test_a_worksheet_saved_again_by_excel_goes_back_as_moodle_wants_it(send, site):
    text = worksheet(site, AMARA, CARLOS)
    assert send(as_csv(csv.reader(io.StringIO(text)), ";"), "utf-16")[1] == send(text)[1]


@pytest.mark.parametrize("site", [SITES["English"], SITES["German"]])
def test_known_headings_may_come_in_any_order(send, site):
    rows = csv.reader(io.StringIO(worksheet(site, AMARA, {"name": BAO, "is_locked": True})))
    filled, (headings, row) = send(as_csv(row[::-1] for row in rows))
    assert fates(filled)[:2] == [Fate.FILLED, Barrier.LOCKED]
    assert row[headings.index(site.headings["grade"])] == f"20{site.mark}00"


@pytest.mark.parametrize("text", [worksheet(SITES["German"], AMARA, BAO), gradebook("en")])
def test_a_held_grade_is_never_filled_in(library, group, send, text):
    edit_assignment(library, group.week, "Week 1", [*group.sentences, StoredSentence("Never read.")])
    decide(library, group.week, grade_sheet(library, group.week).grades[:1], Choice.AS_READ)
    set_comment(library, group.takes[1], "Not yet")
    filled, rows = send(text)
    assert fates(filled) == [Fate.FILLED, *[Fate.HELD] * 3]
    assert "Amara" in "".join(rows[-1]) and "Bao" not in as_csv(rows)
    assert returned(library, group) == [AMARA]


def test_a_grade_that_waits_for_another_take_is_named_and_left_out(library, group, send):
    decide(library, group.week, grade_sheet(library, group.week).grades[:1], Choice.ASK_FOR_MORE)
    filled, rows = send(worksheet(SITES["English"], AMARA, BAO))
    assert (fates(filled)[0], grades_in(rows)) == (Fate.HELD, {BAO: "16.00"})


def test_a_returned_grade_goes_out_the_same_after_the_table_has_changed(library, group, send):
    send(worksheet(SITES["English"], BAO))
    save_rules(library, group.week, Preset.OUT_OF_TEN.rules())
    assert grades_in(send(worksheet(SITES["English"], BAO, DARA))[1]) == {BAO: "16.00", DARA: "8.00"}


@each_locale
@pytest.mark.parametrize("split", [False, True])
def test_canvas_gets_one_assignment_and_no_blank(library, group, send, tmp_path, locale, split):
    decide(library, group.week, grade_sheet(library, group.week).grades[3:], Choice.NO_GRADE)
    filled, rows = send(gradebook(locale, ("", "4.00", "1.00", "2.50"), split=split))
    mark, names = ("," if locale == "de" else "."), 1 + split
    assert [row[names:] for row in rows] == [
        ["ID", "SIS User ID", "SIS Login ID", "Section", "Week 1 (77)"],
        ["", "", "", "", f"5{mark}00"],
        ["41", "0041", "s41", "7B", f"5{mark}00"],
        ["43", "0043", "s43", "7B", f"3{mark}50"],
    ]
    assert rows[1][0].strip() == "Points Possible"
    assert (tmp_path / "out.csv").read_bytes().startswith(b"LastName," if split else b"Student,")
    assert (fates(filled), filled.replaced) == ([Fate.FILLED, Fate.SAME, Fate.FILLED], 1)


@each_locale
def test_canvas_keeps_the_excused_and_the_unassigned(library, group, send, locale):
    filled, rows = send(gradebook(locale, ("EX", "N/A", "")))
    assert fates(filled) == [Barrier.EXCUSED, Barrier.NOT_ASSIGNED, Fate.FILLED, Fate.NO_ROW]
    assert ([row[1] for row in rows[2:]], returned(library, group)) == (["43"], [CARLOS])


@each_locale
@pytest.mark.parametrize(
    ("name", "heading"),
    [
        ("Week 1", "Week 1"),
        ("Advisor", "Advisor [2]"),
        ("Reading (5)", "Reading [5]"),
        ("Current Score", "Current score"),
    ],
)
def test_a_new_canvas_column_is_taken_for_no_other(library, group, send, locale, name, heading):
    edit_assignment(library, group.week, name, group.sentences)
    filled, rows = send(gradebook(locale, heading="Quiz (78)"))
    assert [row[4:] for row in rows[:4]] == [["Section", heading], ["", "100"], ["7B", "100"], ["7B", "80"]]
    assert f"“{heading}”, choose “A new assignment”" in gradebook_notes.how_to_upload(filled)


@each_locale
def test_canvas_rows_are_found_by_id_unless_it_is_another_students(library, group, send, locale):
    """A group's files carry the id of one member, who need not be the one that read."""
    rename(library, group.students[2], "Zoe Ibáñez")
    know(library, group, 2, 43, AliasKind.CANVAS)
    know(library, group, 0, 42, AliasKind.CANVAS)
    rows = send(gradebook(locale))[1]
    assert [(row[1], row[-1][0]) for row in rows[2:]] == [("41", "5"), ("42", "4"), ("43", "3"), ("44", "2")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "neither a Moodle"),
        ("Name,ID\nAnn,1", "neither a Moodle"),
        ("Student,ID", "neither a Moodle"),
        ("Code,Who,Mark,Age\nS1,Amara Okafor,5,12", "no “Grade” and “Maximum Grade”"),
        ("Student,ID,Section,Week 1 (7)\nAnn,1,7B,", "lost its “Points Possible”"),
        ("Student,ID,Section,Week 1 (7)\nPoints Possible,,,\nDara Kim,1,7B,", "no maximum grade"),
    ],
)
def test_a_file_that_cannot_be_filled_says_why(library, group, send, text, cause):
    with pytest.raises(FluencyError, match=cause):
        send(text)
    assert not returned(library, group)


def test_the_download_is_never_written_over(library, group, send, tmp_path):
    filled, _ = send(gradebook("en"))
    with pytest.raises(FluencyError, match="file that you downloaded"):
        gradebooks.save_filled(library, filled, grade_sheet(library, group.week), tmp_path / "in.csv")
    assert "Essay (5)" in uploaded(tmp_path / "in.csv")[0]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(
    st.sampled_from([gradebook("de", split=True), *(worksheet(site, AMARA, BAO) for site in SITES.values())]),
    st.integers(0, 500),
    st.integers(0, 60),
)
def test_a_file_with_a_piece_cut_out_gives_even_rows_or_a_message(send, text, start, length):
    with contextlib.suppress(FluencyError):
        assert len({len(row) for row in send(text[:start] + text[start + length :])[1]}) == 1
