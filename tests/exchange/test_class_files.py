"""A class goes to a colleague as one file."""

import contextlib
import json
import random
import time
import zipfile
from pathlib import Path

import msgspec
import pytest

from fluency_desktop.analysis.running_record import WordMark
from fluency_desktop.errors import FluencyError
from fluency_desktop.exchange.class_files.merging import merge_class_file, preview_merge
from fluency_desktop.exchange.class_files.reading import read_class_file
from fluency_desktop.exchange.class_files.records import Tables
from fluency_desktop.exchange.class_files.writing import write_class_file
from fluency_desktop.exchange.formats.rosters import ListedStudent
from fluency_desktop.exchange.homework import homework
from fluency_desktop.exchange.importing.enrolment import enrol
from fluency_desktop.library.anchors import anchor_sets
from fluency_desktop.library.anchors.learning import learn_set
from fluency_desktop.library.classes import assignments, classes, students
from fluency_desktop.library.classes.merging import merge_students
from fluency_desktop.library.grading.grades import grade_sheet, record_export
from fluency_desktop.library.storage import schema
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes import labels, records, word_marks
from fluency_desktop.library.takes.measuring import outdated_takes
from fluency_desktop.library.takes.records import NewTake, add_takes, list_takes
from tests.busy_class import add_busy_class, as_shown
from tests.classroom import zipped
from tests.made_up_class import add_class_with_takes, analysis_near, assert_sound, contents, sound
from tests.released import as_left_on_disk

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "version-1.fluency-class"


@pytest.fixture
def group(library):
    add_class_with_takes(library, [2], "Not for her")
    return add_busy_class(library)


@pytest.fixture
def colleague(tmp_path):
    """Her ids differ from the sender's."""
    with Library(tmp_path / "colleague") as opened:
        add_class_with_takes(opened, [3, 3, 3], "Her own")
        yield opened


@pytest.fixture
def path(library, group, tmp_path):
    write_class_file(library, group.id, tmp_path / "7B.fluency-class")
    return tmp_path / "7B.fluency-class"


@pytest.fixture
def hand_over(tmp_path):
    def hand(sender, class_id, receiver):
        write_class_file(sender, class_id, tmp_path / "again")
        received, before = read_class_file(tmp_path / "again"), contents(receiver)
        foreseen = preview_merge(receiver, received)
        assert contents(receiver) == before
        outcome = merge_class_file(receiver, received)
        assert outcome == foreseen
        assert_sound(receiver)
        return outcome

    return hand


def test_a_class_arrives_as_it_was_shown_and_a_second_time_adds_nothing(library, group, colleague, hand_over):
    for take_id, label in zip([*group.takes, *group.later_takes], [1, 2, 2.5, 4, 2, 1.5], strict=True):
        labels.set_label(library, take_id, 1, label)
    anchor_sets.activate(library, learn_set(library, "Strict", [group.id]), [group.id])
    before = contents(colleague)
    arrived = hand_over(library, group.id, colleague).school_class
    assert as_shown(colleague, arrived.id) == as_shown(library, group.id)
    once = contents(colleague)
    again = hand_over(library, group.id, colleague)
    assert (again.changes_nothing, again.differing, contents(colleague)) == (True, 0, once)
    colleague.undo()
    assert contents(colleague) == before


def test_the_released_school_can_be_handed_over(tmp_path, colleague, hand_over):
    with as_left_on_disk(tmp_path / "released") as school:
        for found in classes.all_classes(school):
            arrived = hand_over(school, found.id, colleague).school_class
            # Its takes are scored once today's model has measured them.
            theirs, hers = (as_shown(*side) for side in ((school, found.id), (colleague, arrived.id)))
            assert (hers["students"], hers["exported"]) == (theirs["students"], theirs["exported"])
    assert len(outdated_takes(colleague)) == len(list_takes(colleague)) - 3


def test_it_holds_nothing_of_another_class_or_of_practice(library, group, path):
    add_takes(library, [NewTake(audio=sound(77), analysis=analysis_near(3), student_id=group.students[0].id)])
    write_class_file(library, group.id, path)
    [stranger], received = list_takes(library, class_id=1), read_class_file(path)
    text = msgspec.json.encode(received.contents).decode()
    assert not any(private in text for private in ("Not for her", stranger.uid, stranger.audio))
    assert students.get_student(library, stranger.student_id).uid not in text
    assert sound(77) not in path.read_bytes()


def test_a_later_file_adds_what_is_new_and_overwrites_nothing_of_hers(library, group, colleague, hand_over):
    arrived = hand_over(library, group.id, colleague).school_class
    hers = {take.uid: take.id for take in list_takes(colleague, class_id=arrived.id)}
    retake, other = (records.get_take(library, row) for row in group.later_takes)
    records.set_override(colleague, hers[retake.uid], 2)
    classes.rename_class(colleague, arrived.id, "Blue")
    records.set_override(library, retake.id, 5)
    records.set_comment(library, retake.id, "Much better")
    word_marks.mark_words(library, other.id, [0], WordMark.TOLD)
    newcomer = students.add_student(library, group.id, "Zed New")
    take = NewTake(
        audio=sound(50), analysis=analysis_near(3), student_id=newcomer.id, assignment_id=group.week
    )
    add_takes(library, [take])
    outcome = hand_over(library, group.id, colleague)
    assert (outcome.school_class.name, outcome.enrolment.added, outcome.added["takes"]) == ("Blue", 1, 1)
    assert (outcome.completed, outcome.differing) == (2, 1)
    kept, marked = records.get_takes(colleague, [hers[retake.uid], hers[other.uid]])
    assert (kept.override, kept.comment) == (2, "Much better")
    assert (
        marked.words_correct == records.get_take(library, other.id).words_correct == other.words_correct - 1
    )


def test_a_later_file_moves_no_exported_grade(library, group, colleague, hand_over):
    arrived = hand_over(library, group.id, colleague).school_class
    before = as_shown(colleague, arrived.id)
    records.set_override(library, group.takes[0], 5)
    record_export(library, sheet := grade_sheet(library, group.week), sheet.grades)
    assert hand_over(library, group.id, colleague).differing == 2
    assert as_shown(colleague, arrived.id) == before


def test_it_can_come_back_after_she_has_merged_and_labelled(library, group, colleague, hand_over):
    enrol(colleague, "Club", [ListedStudent("Amara Okafor", "4217"), ListedStudent("Baby Bao")])
    amara, bao = students.list_students(colleague, classes.find_class(colleague, "Club").id)
    outcome = hand_over(library, group.id, colleague)
    arrived = students.list_students(colleague, outcome.school_class.id)
    assert (arrived[0], outcome.enrolment.elsewhere) == (amara, 1)
    merge_students(colleague, bao.id, arrived[1].id)
    assert hand_over(library, group.id, colleague).changes_nothing

    sent = records.get_take(library, group.takes[2])
    [hers] = [take for take in list_takes(colleague) if take.uid == sent.uid]
    assert 1 not in labels.labels_of(colleague, hers.id)
    labels.set_label(colleague, hers.id, 1, 5)
    back = hand_over(colleague, outcome.school_class.id, library)
    assert (back.enrolment.added, back.added["takes"], back.added["labels"]) == (0, 0, 1)
    assert [rater.name for rater in labels.list_raters(library)] == ["Teacher", "Teacher (7B)"]
    assert records.get_take(library, sent.id).label == 4.5
    assert hand_over(library, group.id, colleague).changes_nothing


def test_her_class_of_that_name_and_her_student_of_that_id_stay_apart(library, group, colleague, hand_over):
    enrol(colleague, "7b", [ListedStudent("Someone Else", "4217"), ListedStudent("Bao Nguyen")])
    outcome = hand_over(library, group.id, colleague)
    assert (outcome.school_class.name, outcome.enrolment.elsewhere) == ("7B (2)", 0)
    assert [(a.name, b.name) for a, b in outcome.enrolment.refused_ids] == [("Amara Okafor", "Someone Else")]


def test_homework_that_she_tried_out_does_not_stand_in_the_way(
    library, group, colleague, hand_over, tmp_path
):
    homework.write_homework(library, group.week, tmp_path / "week", lambda _: None)
    tried = homework.open_homework(colleague, tmp_path / "week")
    arrived = hand_over(library, group.id, colleague).school_class
    assert assignments.assignment_by_uid(colleague, tried.uid).class_id == arrived.id
    assert [found.id for found in assignments.list_assignments(colleague, None)] == [tried.id]


def test_a_take_whose_sound_was_deleted_by_hand_keeps_its_score(library, group, colleague, path):
    lost = records.get_take(library, group.takes[0])
    library.audio.path(lost.audio).unlink()
    assert write_class_file(library, group.id, path) == 1
    arrived = merge_class_file(colleague, read_class_file(path)).school_class
    assert as_shown(colleague, arrived.id) == as_shown(library, group.id)


def test_the_first_version_opens(colleague):
    arrived = merge_class_file(colleague, read_class_file(VERSION_1)).school_class
    shown = as_shown(colleague, arrived.id)
    assert shown["students"][0] == ("Amara Okafor", "4217", "amara@example.org")
    assert [name for name, *_ in shown["left"]] == ["Dara Kim"]
    assert shown["exported"] == {
        "Amara Okafor": "40",
        "Bao Nguyen": "90",
        "Carlos Ibáñez": "80",
        "Dara Kim": "60",
    }
    assert [goal["words_a_minute"] for goal in shown["goals"]] == [100, 80, 100]
    assert shown["absent"] == ["Carlos Ibáñez"]
    timed = assignments.list_assignments(colleague, arrived.id)[1]
    assert (timed.time_limit, timed.is_for_some, time.gmtime(timed.due)[:2]) == (60, True, (2021, 3))
    marked = next(take for take in list_takes(colleague, class_id=arrived.id) if take.marked)
    assert word_marks.running_record(colleague, marked.id).marks == {2: WordMark.TOLD}
    assert_sound(colleague)


def test_every_table_and_column_is_carried_or_left_behind_on_purpose(library):
    carried = {f.name: {*f.type.__args__[0].__struct_fields__} for f in msgspec.structs.fields(Tables)}
    with library.reading() as connection:
        assert {*schema.tables(connection)} - {*carried} == {
            *(
                "classes",
                "enrolments",
                "audio_files",
                "anchor_sets",
                "anchors",
                "set_labels",
            ),  # in another form
            *("scores", "fingerprints", "sound_keys"),  # computed again
            *("settings", "sentence_sets"),  # not the class's
            *("secrets", "own_texts"),  # the learner's own
        }
    derived = {*records.take_columns(analysis_near(3)), "label", "disputed"}
    behind = {
        "takes": derived,
        "analyses": {"model", "vector"},
        "assignments": {"anchor_set_id"},
        "sentences": {"set_id"},
    }
    for table, fields in carried.items():
        columns = {*library.column("SELECT name FROM pragma_table_info(?)", [table])} - {"id", "class_id"}
        assert columns - fields == behind.get(table, set())


def test_the_made_up_class_has_a_row_in_every_table(path):
    tables = read_class_file(path).contents.tables
    assert not [name for name, rows in msgspec.structs.asdict(tables).items() if not rows]


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    stated = json.loads(files.pop("contents.json"))
    change(stated, files)
    return zipped(files | {"contents.json": json.dumps(stated)})


def first(table, **fields):
    return lambda stated, _: stated["tables"][table][0].update(fields)


def test_a_bad_file_changes_nothing_and_says_why(library, group, colleague, path, tmp_path):
    homework.write_homework(library, group.week, tmp_path / "week", lambda _: None)
    short = msgspec.to_builtins(records.analysis_columns(analysis_near(3, vector=(1.0,)))["analysis"])
    damages = [
        lambda _, files: files.popitem(),
        lambda _, files: files.update({next(iter(files)): b"another sound"}),
        lambda stated, _: stated["tables"]["analyses"].pop(),
        lambda stated, _: stated.update(has_anchors=True),
        first("takes", student_id=999),
        first("takes", audio="../elsewhere"),
        first("takes", marked_words="{"),
        first("analyses", analysis="AAAA"),
        first("analyses", analysis=short),
        first("labels", value=9),
        first("grade_rules", rules='{"steps": [], "out_of": 0}'),
        first("grade_decisions", situation="[]"),
        first("students", name=" "),
    ]
    cases = [
        (rewritten(path, lambda stated, _: stated.update(version=2, tables="later")), "newer version"),
        ((tmp_path / "week").read_bytes(), "homework"),
        *((data, "damaged") for data in (b"", b"Name,ID", path.read_bytes()[:-200], zipped({"a.txt": "a"}))),
        *((rewritten(path, damage), "damaged") for damage in damages),
    ]
    before = contents(colleague), colleague.audio.names()
    for data, cause in cases:
        path.write_bytes(data)
        with pytest.raises(FluencyError, match=cause):
            merge_class_file(colleague, read_class_file(path))
    assert (contents(colleague), colleague.audio.names()) == before


def test_any_damage_gives_the_whole_file_or_a_message(path):
    chance, whole, data = random.Random(0), read_class_file(path), path.read_bytes()
    for _ in range(200):
        damaged = bytearray(data)
        damaged[chance.choice([chance.randrange(len(data)), -chance.randrange(1, 600)])] = chance.randrange(
            256
        )
        path.write_bytes(damaged)
        with contextlib.suppress(FluencyError):
            assert read_class_file(path) == whole
