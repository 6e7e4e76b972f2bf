import time
from itertools import count

import numpy as np
import pytest
import soxr
from msgspec.structs import replace
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextCharFormat

from fluency_desktop.analysis.records import Extra, ExtraKind, Status
from fluency_desktop.analysis.running_record import RunningRecord, WordMark
from fluency_desktop.reasons import Reason
from fluency_desktop.ui.widgets.take.analysis_view import AnalysisView
from fluency_desktop.ui.widgets.take.drawn_take import DrawnTake
from fluency_desktop.ui.widgets.take.reading_text import ReadingText, marks_before
from fluency_desktop.ui.widgets.take.take_panel import COMPARISON, DETAILS
from fluency_desktop.ui.widgets.theme import colours
from tests.builders import TEXT, made_up_analysis, made_up_samples


def take_of(*arguments, **faults):
    analysis = made_up_analysis(*arguments, **faults)
    return DrawnTake(made_up_samples(analysis), analysis)


@pytest.fixture
def played(context, monkeypatch):
    """What the player was asked for: the source, the start, the end and whether it loops."""
    calls = []
    monkeypatch.setattr(
        context.player, "play", lambda _, start, end, source, loop: calls.append((source, start, end, loop))
    )
    return calls


@pytest.fixture
def view(qtbot, window, context):
    view = AnalysisView(context)
    window.setCentralWidget(view)
    view.show_take(take_of())
    qtbot.wait(1)
    return view


def place_of(view, word, lane=0):
    lane = view.timeline.waveform.lanes()[lane]
    said = lane.take.analysis.words[word]
    return QPoint(round(lane.x((said.start + said.end) / 2)), round(lane.wave.center().y()))


def names_of(marks):
    return {word: [name for name, _ in found] for word, found in marks.items()}


def test_everything_that_happened_is_marked_in_words(view):
    analysis = made_up_analysis(
        "Well, my 🐟 fish <b>likes</b> warm water.", pauses={0: 0.4, 1: 0.9}, skipped=[4]
    )
    kinds = {
        ExtraKind.BEFORE: 0,
        ExtraKind.FILLER: 2,
        ExtraKind.REPEAT: 3,
        ExtraKind.RESTART: 3,
        ExtraKind.AFTER: 6,
    }
    analysis = replace(analysis, extras=tuple(Extra(9.0, 9.2, kind, word) for kind, word in kinds.items()))
    view.show_take(DrawnTake(None, analysis))
    assert view.text.word_cursor(range(4, 5)).charFormat().fontStrikeOut()
    assert names_of(view.text.marks) | {5: ["skipped"]} == names_of(marks_before(analysis)) == {
        0: ["talk before"], 1: ["0.4 s"], 2: ["pause 0.9 s", "um"], 3: ["repeat", "restart"], 5: ["skipped"],
        6: ["talk after"],
    }  # fmt: skip
    shown = [view.text.word_cursor(range(n, n + 1)).selectedText() for n in range(len(analysis.words))]
    assert shown == [word.text for word in analysis.words]
    assert view.figures.accuracy.value.text() == "83%"
    assert not view.timeline.play_button.isEnabled()


def test_a_misread_word_is_marked_in_the_text_and_on_the_waveform(view):
    before = view.timeline.waveform.grab().toImage()
    view.show_take(take_of(misread=[4]))
    assert names_of(marks_before(view.take.analysis)) == {5: ["misread"]}
    underline = view.text.word_cursor(range(4, 5)).charFormat().underlineStyle()
    assert underline is QTextCharFormat.UnderlineStyle.WaveUnderline
    assert view.figures.accuracy.value.text() == "91%"
    assert view.figures.pace.value.text() == f"{view.take.analysis.measures.words_correct_per_minute:.0f}"
    after = view.timeline.waveform.grab().toImage()
    changed = [before.pixel(place_of(view, word)) != after.pixel(place_of(view, word)) for word in (3, 4)]
    assert changed == [False, True]


def test_a_learner_sees_told_and_unreached_words_as_neither_skipped_nor_read(view):
    record = RunningRecord(made_up_analysis(time_limit=30, skipped=[3]), {1: WordMark.TOLD}, 6)
    text = ReadingText(20, 3)
    text.setParent(view)
    text.show_text(TEXT, [word.text for word in record.words], record.analysis)
    assert names_of(text.marks) == {2: ["told"], 4: ["skipped"], 7: ["time was up"]}
    styles = [text.word_cursor(range(n, n + 1)).charFormat() for n in range(11)]
    assert [n for n, style in enumerate(styles) if style.fontStrikeOut()] == [3]
    assert [n for n, style in enumerate(styles) if style.foreground().color() == colours().faint] == [
        7,
        8,
        9,
        10,
    ]


def test_a_click_plays_a_word_in_the_waveform_and_in_the_text(qtbot, view, played):
    words = view.take.analysis.words
    qtbot.mouseClick(view.timeline.waveform, Qt.MouseButton.LeftButton, pos=place_of(view, 4))
    box = view.text.cursorRect(view.text.word_cursor(range(1, 2)))
    qtbot.mouseClick(view.text.viewport(), Qt.MouseButton.LeftButton, pos=box.center() - QPoint(15, 0))
    assert np.array([call[1:3] for call in played]) == pytest.approx(
        np.array([(words[n].start, words[n].end) for n in (4, 1)]), abs=0.05
    )


def test_a_phrase_dragged_in_the_demo_loops_and_can_be_heard_in_the_take(qtbot, view, played):
    mine, demo = take_of(pauses={3: 4.0}, syllable=0.4), take_of()
    view.panel.show_take(mine, demo)
    qtbot.wait(1)
    assert view.panel.currentIndex() == COMPARISON
    waveform = view.timeline.waveform
    qtbot.mousePress(waveform, Qt.MouseButton.LeftButton, pos=place_of(view, 2, 1) - QPoint(4, 0))
    qtbot.mouseRelease(waveform, Qt.MouseButton.LeftButton, pos=place_of(view, 5, 1) + QPoint(4, 0))
    assert waveform.selection.words == range(2, 6)
    view.timeline.loop_button.click()
    view.timeline.play_button.click()
    assert [(call[0], call[3]) for call in played] == [(demo, False), (demo, True), (mine, True)]
    assert played[-1][1:3] == pytest.approx(
        (mine.analysis.words[2].start, mine.analysis.words[5].end), abs=0.05
    )


def test_the_keyboard_picks_words_and_zooms(qtbot, view, played):
    view.show_take(take_of(skipped=[1]))
    waveform = view.timeline.waveform
    qtbot.keyClick(waveform, Qt.Key.Key_Right)
    qtbot.keyClick(waveform, Qt.Key.Key_Right)
    qtbot.keyClick(waveform, Qt.Key.Key_Right, Qt.KeyboardModifier.ShiftModifier)
    assert (waveform.selection.words, len(played)) == (range(2, 4), 3)
    qtbot.keyClick(waveform, Qt.Key.Key_Plus)
    assert waveform.view.duration == pytest.approx(view.take.duration / 2)


@pytest.mark.parametrize("stall", [0, 1.6])
def test_the_cursor_moves_and_the_words_light_up_as_it_plays(qtbot, view, microphone, monkeypatch, stall):
    """A busy computer can stall the sound for longer than the words last, and they must wait for it."""
    lit, blocks, convert = [], count(), soxr.ResampleStream.resample_chunk

    def convert_late(*arguments):
        if next(blocks) == 1:
            time.sleep(stall)
            lit.clear()
        return convert(*arguments)

    monkeypatch.setattr(soxr.ResampleStream, "resample_chunk", convert_late)
    view.timeline.word_reached.connect(lit.append)
    view.show_take(take_of("One two three."))
    with qtbot.waitSignal(view.timeline._player.stopped, timeout=20_000):
        view.toggle_play()
    heard = [word for word in lit if word is not None]
    assert heard == sorted(heard)
    assert len(set(heard)) > 1


def test_free_speech_and_refusals_are_marked_as_such(view):
    free = replace(made_up_analysis(), text=None, words=())
    view.show_take(DrawnTake(made_up_samples(free), free))
    assert view.figures.free_speech.isVisible()
    view.show_take(take_of(status=Status.TOO_NOISY, reason=Reason.TOO_NOISY, measures=None))
    assert view.banner.text() == Reason.TOO_NOISY.explained()
    assert view.dial.accessibleName() == "No score"
    assert not view.panel.isTabVisible(DETAILS)


@pytest.mark.parametrize("length", [0, 1, 300, 200_000])
def test_a_take_of_any_length_is_drawn_at_any_zoom(view, length):
    view.show_take(DrawnTake(np.ones(length, np.float32)))
    for _ in range(8):
        assert not view.grab().isNull()
        view.timeline.waveform.zoom(2, around=length)
    assert view.timeline.waveform.view.duration == pytest.approx(0.5)
