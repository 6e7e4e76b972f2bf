import pytest
from PySide6.QtCore import Qt

from fluency_desktop.library.classes import sentences
from fluency_desktop.library.classes.assignments import list_assignments
from fluency_desktop.library.classes.classes import add_class
from fluency_desktop.library.classes.passages import bundled_passages
from fluency_desktop.library.classes.sentences import StoredSentence
from tests.classroom import TEXTS, reading, spoken
from tests.ui.teacher import answer_dialogs, choose_path, pick


@pytest.fixture
def stored(context):
    return lambda: sentences.sentences_of_set(
        context.library, sentences.list_sentence_sets(context.library)[0].id
    )


def test_a_dropped_text_becomes_a_set_that_can_be_edited(
    window, stored, settle, qtbot, monkeypatch, tmp_path
):
    (tmp_path / "Story.txt").write_text("We met Siobhan at noon. She waved. We sat down.")
    answer_dialogs(qtbot, monkeypatch)
    window.open_files([tmp_path / "Story.txt"])
    settle()
    page = window.page("sets")
    editor = page.editor
    editor.words.setCurrentRow(2)
    qtbot.keyClicks(editor.said_as, "shiv awn")
    qtbot.keyClick(editor.said_as, Qt.Key.Key_Return)
    settle()
    editor.pause.click()
    settle()
    word = stored()[0].prompt().words[2]
    assert (word.spoken, word.reference_pause > 0) == ("shiv awn", True)
    qtbot.keyClicks(editor.text, "So ")
    qtbot.keyClick(editor.text, Qt.Key.Key_Return)
    settle()
    pick(page.arrange, "Join")
    settle()
    editor.words.setCurrentRow(4)
    editor.split.click()
    settle()
    pick(page.arrange, "Move down")
    settle()
    assert [sentence.text for sentence in stored()] == [
        "at noon. She waved.",
        "So We met Siobhan",
        "We sat down.",
    ]
    assert stored()[1].said_as == {3: "shiv awn"}


def test_the_teacher_records_a_demo_reading(context, stored, open_page, settle, microphone, qtbot):
    sentences.add_sentence_set(context.library, "Pets", [StoredSentence(TEXTS[0])])
    record = open_page("sets").editor.record
    record.button.click()
    qtbot.waitUntil(lambda: record.recorder.recording.is_live, timeout=30_000)
    microphone.say(spoken(0))
    settle()
    assert stored()[0].demo_analysis.text == TEXTS[0]
    assert context.library.audio.existing(stored()[0].demo_audio)


def test_a_recording_of_another_text_is_not_kept(window, stored, open_page, settle, monkeypatch, tmp_path):
    sentences.add_sentence_set(window.context.library, "Pets", [StoredSentence(TEXTS[0])])
    (tmp_path / "other.wav").write_bytes(reading(1))
    choose_path(monkeypatch, open_file=tmp_path / "other.wav")
    open_page("sets").editor.from_file.click()
    settle()
    assert "not kept" in window.banner.text()
    assert stored()[0].demo_audio is None


def test_the_editor_shows_which_words_are_optional(context, open_page):
    sentences.add_sentence_set(context.library, "Play", [StoredSentence("Tom: I like ____ (n.) now.")])
    editor = open_page("sets").editor
    items = [editor.words.item(row) for row in range(editor.words.count())]
    assert [item.text() for item in items if item.font().italic()] == ["Tom", "n"]
    assert editor.optional_note.isVisibleTo(editor) and "optional" in editor.optional_note.text()


def test_a_bundled_passage_is_assigned_as_a_minutes_reading(context, open_page, settle, qtbot, monkeypatch):
    group = add_class(context.library, "3A")
    answer_dialogs(qtbot, monkeypatch, lambda dialog: hasattr(dialog, "table") and dialog.table.selectRow(4))
    open_page("sets").passages_button.click()
    settle()
    [made], passage = list_assignments(context.library, group.id), bundled_passages()[4]
    assert (made.name, made.time_limit) == (passage.title, 60)
    assert [s.text for s in sentences.sentences_of_assignment(context.library, made.id)] == [passage.text]
    context.library.undo()
    assert not list_assignments(context.library, group.id)
