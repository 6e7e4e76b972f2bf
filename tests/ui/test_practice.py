import numpy as np
import pytest
from msgspec.structs import replace
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QPlainTextEdit

from fluency_desktop.analysis.analyse import analyse_file
from fluency_desktop.analysis.records import Status
from fluency_desktop.analysis.text.prompt import prompt_for
from fluency_desktop.audio import devices
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.encode import to_flac
from fluency_desktop.audio.samples import RATE
from fluency_desktop.library.classes.bundled import bucket_example, bundled_audio, bundled_sets, examples
from fluency_desktop.library.classes.sentences import StoredSentence, add_sentence_set
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.takes.concerns import Flag
from fluency_desktop.library.takes.practice import WEAKEST
from fluency_desktop.library.takes.records import get_analysis, list_takes
from fluency_desktop.training.edits import with_pause
from fluency_desktop.ui.widgets import dialogs
from fluency_desktop.ui.widgets.take.take_panel import SENTENCES
from tests.made_up_class import add_class_with_takes, set_analysis

SMOOTH, HALTING = bucket_example(5), bucket_example(2)


@pytest.fixture
def page(open_page):
    return open_page("practice")


@pytest.fixture
def read(page, settle):
    def read_file(path, text=SMOOTH.text):
        page.use_text(text)
        settle()
        page.take_files([path])
        settle()
        return page.practice.result

    return read_file


def test_examples_need_no_sound_system_and_are_not_saved(page, context, settle, monkeypatch):
    monkeypatch.delattr(devices, "sound_system")
    scores = []
    for action in page.steps.example_button.menu().actions():
        action.trigger()
        settle()
        assert "synthetic" in action.text()
        assert page.feedback.badge.text() == "Synthetic example"
        assert "synthetic_voice" not in page.practice.result.analysis.concerns
        scores.append(page.feedback.dial.score.value)
    assert len(scores) == len(examples())
    assert scores == sorted(scores, reverse=True)
    assert not list_takes(context.library)


def test_a_dropped_copy_of_the_demo_is_flagged_for_the_teacher(window, page, context, settle):
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(bundled_audio(page.practice.lesson.exercise.text))])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, files, *buttons))
    settle()
    assert "sounds like the demo" in page.feedback.headline.text()
    assert [take.flag for take in list_takes(context.library)] == [Flag.PLAYED_BACK]
    assert page.picker.summary.text() == "0 of 40 read"


def test_the_keyboard_moves_through_a_set_and_tabbing_changes_nothing(qtbot, window, page, settle):
    qtbot.keyClick(page, Qt.Key.Key_Right, Qt.KeyboardModifier.ControlModifier)
    assert page.practice.lesson.exercise.text == bundled_sets()[0].texts[1]
    page.use_text("My own words.")
    settle()
    reached = set()
    for _ in range(30):
        window.focusNextChild()
        reached.add(window.focusWidget())
    assert {page.picker.list, page.reading.record_button, page.steps.example_button} <= reached
    assert page.practice.lesson.exercise.text == "My own words."


def test_bad_input_gets_a_reason_and_no_score(page, context, read, settle, tmp_path):
    (tmp_path / "notes.wav").write_text("not a recording")
    assert read(tmp_path / "notes.wav") is None
    assert "not a recording" in page.banner.text()
    page.use_text("???")
    settle()
    assert "no English words" in page.banner.text()

    assert (
        read(SMOOTH.path, "Nobody expected the judge to arrive by boat.").analysis.status
        is Status.DIFFERENT_TEXT
    )
    assert page.feedback.dial.score is None
    page.feedback.free_speech_wanted.emit()
    settle()
    assert page.feedback.badge.text() == "Free speech"
    assert page.feedback.dial.score


def test_a_take_of_another_text_is_scored_once_that_text_is_typed(qtbot, page, settle):
    page.picker.step(1)
    page.take_files([SMOOTH.path])
    settle()

    def type_the_text():
        dialog = page.findChild(dialogs.Dialog)
        qtbot.keyClicks(dialog.findChild(QPlainTextEdit), SMOOTH.text)
        dialog.accept_button.click()

    QTimer.singleShot(0, type_the_text)
    page.feedback.buttons[0].click()
    settle()
    assert (page.practice.result.analysis.text, page.practice.result.analysis.status) == (
        SMOOTH.text,
        Status.SCORED,
    )


def test_a_take_that_could_not_be_saved_is_saved_when_tried_again(page, context, read, settle, monkeypatch):
    def full(_):
        raise LibraryError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(context.library.audio, "put", full)
        assert read(SMOOTH.path).drawn.score
    assert page.banner.text() == "The disk is full."
    page.banner.buttons[0].click()
    settle()
    assert len(list_takes(context.library)) == 1


def test_a_phrase_is_practised_with_its_part_of_the_demo(page, read, settle, microphone):
    read(HALTING.path)
    whole = page.practice.lesson
    page.panel.timeline.play_words(range(2, 6))
    page.phrase_button.click()
    settle()
    assert page.reading.text.toPlainText() == "keeps three small fish"
    assert 0.8 < len(page.practice.lesson.sound.samples) / RATE < whole.demo.duration * 0.6
    page.reading.back_button.click()
    assert page.practice.lesson is whole


def test_a_passage_lists_its_weakest_sentence_first(page, read, tmp_path):
    text = bundled_sets()[1].texts[0]
    samples, random = decode(bundled_audio(text)), np.random.default_rng(0)
    words = read(bundled_audio(text), text).analysis.words
    for word in (words[13], words[11], words[10]):
        samples = with_pause(samples, word.end, 1.2, random)
    (tmp_path / "take").write_bytes(to_flac(samples))
    read(tmp_path / "take", text)
    assert page.panel.isTabVisible(SENTENCES)
    assert page.panel.sentences.records.rows[0].sentence.text == "She sleeps in the sun all day."


def test_the_teachers_recording_is_the_demo_and_new_text_offers_the_voice(page, context, settle):
    audio, analysis = (
        context.library.audio.put(SMOOTH.path),
        analyse_file(SMOOTH.path, prompt_for(SMOOTH.text)),
    )
    recorded = StoredSentence(SMOOTH.text, demo_audio=audio, demo_analysis=analysis)
    made = add_sentence_set(context.library, "Week 1", [recorded, StoredSentence("A <b>new</b> sentence.")])
    page.reveal(f"set:{made.id}")
    settle()
    assert page.practice.lesson.sound.source == "teacher"
    page.reading.next_button.click()
    page.reading.listen_button.click()
    settle()
    assert page.reading.text.toPlainText() == "A <b>new</b> sentence."
    assert page.banner.buttons[0].text() == "Download (64 MB)"


def test_progress_is_each_learners_own_and_leads_back_to_practice(
    window, page, open_page, read, settle, monkeypatch
):
    progress = open_page("progress")
    assert progress.empty.isVisible()
    open_page("practice")
    best, latest = (read(example.path).drawn.score.value for example in (SMOOTH, HALTING))
    open_page("progress")
    [standing] = progress.sentences.records.rows
    assert (standing.best, standing.latest.score) == pytest.approx((best, latest), abs=0.01)

    progress.takes.opened.emit(progress.takes.records.rows[1])
    settle()
    assert page.isVisible()
    assert page.feedback.dial.score.value == pytest.approx(best)

    open_page("progress").weakest_button.click()
    settle()
    assert (page.picker.sets.currentData(), page.practice.lesson.exercise.text) == (WEAKEST, SMOOTH.text)

    monkeypatch.setattr(dialogs, "ask_text", lambda *_, **__: "Zoë")
    open_page("progress").learners.add()
    settle()
    assert progress.learners.box.currentText() == page.picker.learners.box.currentText() == "Zoë"
    assert progress.empty.isVisible()
    assert not page.picker.list.count()


def test_the_first_result_stays_on_a_computer_that_has_classes(window, page, context, settle):
    add_class_with_takes(context.library, [3])
    settle()
    window.open_files([bucket_example(4).path])
    settle()
    assert context.preferences.learner and page.practice.result


@pytest.mark.parametrize("has_audio", [True, False])
def test_the_last_take_never_hands_an_earlier_models_vector_to_the_new_scorer(
    page, read, context, settle, has_audio
):
    score = read(HALTING.path).drawn.score.value
    [take] = list_takes(context.library)
    earlier = replace(get_analysis(context.library, take.id), model="earlier", vector=(5.0, 0.1, 0.0))
    set_analysis(context.library, take.id, earlier, None)
    with context.library.operation() as operation:
        operation.execute("REPLACE INTO scores VALUES (?, 4.9, 'earlier', NULL)", [take.id])
    if not has_audio:
        context.library.audio.path(take.audio).unlink()
    page.use_text(SMOOTH.text)
    settle()
    page.steps.last_button.click()
    settle()
    if has_audio:
        assert (
            page.practice.result.drawn.score.value
            == pytest.approx(score)
            == list_takes(context.library)[0].score
        )
    else:
        assert page.practice.result.drawn.score is None
        assert "earlier model" in page.feedback.facts.text()


def test_optional_words_are_muted_and_explained_before_the_reading(page, read, settle):
    def muted():
        block, pieces = page.reading.text.document().firstBlock(), []
        for part in block.textFormats():
            if part.format.fontItalic():
                pieces.append(block.text()[part.start : part.start + part.length])
        return pieces

    note, text = page.reading.optional_note, f"Ann (smiling): {SMOOTH.text}".replace("fish", "fish (n.)")
    assert note.isHidden()
    page.use_text("I like ____.")
    settle()
    assert (muted(), note.text()) == ([], "Fill each blank with your own words.")
    page.use_text(text)
    settle()
    assert muted() == ["Ann (smiling):", "(n.)"]
    assert note.isVisibleTo(page) and "grey words" in note.text()
    assert read(SMOOTH.path, text).analysis.measures.accuracy == 1
    assert muted() == ["Ann (smiling):", "(n.)"] and not page.reading.text.marks
