import sqlite3
import threading
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fluency_desktop.library.classes import sentences
from fluency_desktop.library.classes.assignments import delete_assignment
from fluency_desktop.library.classes.classes import add_class, list_classes
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.classes.students import add_student, list_students
from fluency_desktop.library.storage import schema
from fluency_desktop.library.storage.errors import LibraryError, NewerLibraryError
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes import labels
from fluency_desktop.library.takes.records import (
    NewTake,
    add_takes,
    delete_takes,
    get_analysis,
    get_take,
    get_takes,
    list_takes,
    set_comment,
    set_override,
    set_student,
)
from fluency_desktop.library.upkeep.sweep import sweep
from tests.made_up_class import add_class_with_takes, analysis_near, contents, set_analysis, sound


def test_a_take_keeps_its_original_audio_and_says_what_scored_it(library, tmp_path):
    original = tmp_path / "Émile.m4a"
    original.write_bytes(sound(1))
    analysis = analysis_near(4)
    [row] = add_takes(library, [NewTake(audio=original, analysis=analysis)])
    original.unlink()
    take = get_take(library, row)
    assert library.audio.existing(take.audio).read_bytes() == sound(1)
    assert get_analysis(library, row) == analysis
    assert take.score == pytest.approx(4, abs=0.3)
    assert (take.score_model, take.score_anchor_set_id) == (analysis.model, None)


def test_the_teachers_score_wins_and_leaves_the_apps_score_alone(library):
    [row] = add_class_with_takes(library, [4]).takes
    score = get_take(library, row).score
    labels.set_label(library, row, 1, 2)
    assert get_take(library, row).result == 2
    set_override(library, row, 3.5)
    take = get_take(library, row)
    assert (take.score, take.label, take.result) == (score, 2, 3.5)


def test_a_take_is_added_once(library):
    group = add_class_with_takes(library, [])
    by_key = NewTake(audio=sound(1), analysis=analysis_near(3), assignment_id=group.week, source_key="a")
    by_uid = NewTake(audio=sound(2), analysis=analysis_near(3), uid="b")
    assert add_takes(library, [by_key, by_uid, by_key, by_uid]) == [1, 2, None, None]


def test_an_operation_says_what_changed_and_a_failed_one_changes_nothing(library):
    heard = []
    library.subscribe(heard.append)
    add_class(library, "7B")
    before = contents(library)
    with pytest.raises(LibraryError, match="already a class"), library.operation("Two classes"):
        add_class(library, "7C")
        add_class(library, " 7b ")
    assert [change.tables for change in heard] == [{"classes"}]
    assert library.next_undo == "Add the class 7B"
    assert contents(library) == before


EDITS = [
    lambda library, group, row: labels.set_label(library, row, 1, 1 + row % 5),
    lambda library, group, row: labels.set_label(library, row, 1, None),
    lambda library, group, row: set_override(library, row, 2.5),
    lambda library, group, row: set_comment(library, row, "'); DROP TABLE takes; --"),
    lambda library, group, row: set_student(library, row, None),
    lambda library, group, row: set_analysis(library, row, analysis_near(1.5, "Other words."), None),
    lambda library, group, row: delete_takes(library, [row]),
    lambda library, group, row: delete_assignment(library, group.week),
    lambda library, group, row: sentences.save_assignment_sentences(
        library, group.week, [StoredSentence("Hi.")]
    ),
]


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(st.sampled_from(EDITS), st.integers(0, 2)), min_size=1, max_size=6))
def test_any_edits_can_be_undone_and_redone_exactly(tmp_path_factory, edits):
    with Library(tmp_path_factory.mktemp("undo")) as library:
        group = add_class_with_takes(library, [2, 3, 4])
        start = contents(library)
        for edit, number in edits:
            try:
                edit(library, group, group.takes[number])
            except LibraryError as error:
                assert "deleted" in str(error) or "no longer" in str(error)
        end = contents(library)
        while library.undo():
            pass
        assert contents(library) == start
        while library.redo():
            pass
        assert contents(library) == end


def test_undo_never_takes_later_work_with_it(library):
    learner = add_student(library, None, "Ana")
    take = NewTake(audio=sound(1), analysis=analysis_near(3), student_id=learner.id)
    add_takes(library, [take])
    before = contents(library)
    with pytest.raises(LibraryError, match="later work depends on it"):
        library.undo()
    assert contents(library) == before
    assert library.next_undo is None


def test_batches_of_one_group_are_undone_together(library):
    for seed in range(3):
        add_takes(library, [NewTake(audio=sound(seed), analysis=analysis_near(3))], "Import", group="zip")
    library.undo()
    assert list_takes(library) == []


def test_the_sweep_takes_only_audio_that_was_deleted(library):
    first, second = get_takes(library, add_class_with_takes(library, [2, 4]).takes)
    unknown = library.audio.put(sound(99))
    delete_takes(library, [first.id])
    sweep(library)
    assert library.audio.names() == {second.audio, unknown}
    with pytest.raises(LibraryError, match="not possible"):
        library.undo()


def test_an_assignment_keeps_its_own_copy_of_a_sets_sentences(library):
    group = add_class_with_takes(library, [])
    marked = StoredSentence("We read Siobhan a story.", {2: "shivawn"}, (1,), library.audio.put(sound(1)))
    shelf = sentences.add_sentence_set(library, "Names", [marked])
    sentences.save_assignment_sentences(library, group.week, sentences.sentences_of_set(library, shelf.id))
    sentences.delete_sentence_set(library, shelf.id)
    sweep(library)
    [kept] = sentences.sentences_of_assignment(library, group.week)
    assert kept.prompt() == marked.prompt()
    assert library.audio.existing(kept.demo_audio).read_bytes() == sound(1)


def test_a_reader_neither_waits_for_a_writer_nor_sees_its_unfinished_work(library):
    seen = []
    with library.operation("Slow"):
        add_class(library, "7B")
        reader = threading.Thread(target=lambda: seen.append(list_classes(library)))
        reader.start()
        reader.join()
    assert seen == [[]]


def test_another_programs_writes_are_noticed_once(library, home):
    heard = []
    library.subscribe(heard.append)
    with Library(home) as other:
        add_class(other, "7B")
    library.poll()
    library.poll()
    assert [change.touches("classes") for change in heard] == [True]


@pytest.mark.parametrize("start", sorted(schema.migrations())[:-1])
def test_every_earlier_schema_migrates_with_its_rows_after_a_copy_is_kept(home, start):
    steps = schema.migrations()
    home.mkdir()
    with closing(schema.connect(home / schema.DATABASE)) as connection:
        schema.migrate(connection, up_to=1)
        connection.execute("INSERT INTO classes (uid, name) VALUES ('a', '7B')")
        connection.execute("INSERT INTO students (uid, class_id, name) VALUES ('b', 1, 'Ann Lee')")
        schema.migrate(connection, up_to=start)
    with Library(home) as library:
        assert [student.name for student in list_students(library, 1)] == ["Ann Lee"]
        assert library.value("PRAGMA user_version") == max(steps)
        assert (library.backups / f"before-update-{start}.sqlite").is_file()


def test_a_migration_that_fails_leaves_the_library_as_it_was(home, monkeypatch, tmp_path):
    Library(home).close()
    broken = tmp_path / "9999_broken.sql"
    broken.write_text("DROP TABLE labels;\nSELECT nothing FROM nowhere;\n")
    steps = schema.migrations() | {9999: broken}
    with monkeypatch.context() as later, pytest.raises(sqlite3.OperationalError):
        later.setattr(schema, "migrations", lambda: steps)
        Library(home)
    with Library(home) as library:
        assert library.value("SELECT count(*) FROM labels") == 0


def test_a_library_from_a_newer_version_is_refused_untouched(home):
    Library(home).close()
    with closing(sqlite3.connect(home / schema.DATABASE)) as connection:
        connection.execute("PRAGMA user_version = 9999")
    before = (home / schema.DATABASE).read_bytes()
    with pytest.raises(NewerLibraryError, match="newer version"):
        Library(home)
    assert (home / schema.DATABASE).read_bytes() == before
