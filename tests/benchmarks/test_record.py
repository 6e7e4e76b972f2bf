"""A one-minute test in class, through the virtual microphone."""

import time

import pytest
from PySide6.QtCore import QEventLoop

from fluency_desktop.audio.decode import decode
from fluency_desktop.library.takes.records import get_analysis, list_takes
from fluency_desktop.ui.session.takes import Stage
from tests.benchmarks.inputs import write_passage
from tests.benchmarks.test_practice import report
from tests.reading_class import add_reading_class

pytestmark = pytest.mark.timeout(600)


def test_from_the_end_of_a_minute_to_the_drawn_result(
    qtbot, corpora, context, open_page, settle, microphone, tmp_path, loops
):
    text = write_passage(corpora, 1.5, tmp_path / "passage.wav")
    group = add_reading_class(context.library, seconds=60, text=text)
    page, loop, starts, seconds = open_page("record"), QEventLoop(), [], []
    page.sitting.changed.connect(lambda: page.sitting.stage is Stage.RESULT and loop.quit())
    # Sound never arrives early, so the least of these is when the take began.
    page.recorder.heard.connect(
        lambda: (
            page.recorder.recording.is_live
            and starts.append(time.perf_counter() - page.recorder.recording.levels.seconds)
        )
    )
    for _ in group.students:
        starts.clear()
        qtbot.wait(1000)
        page.sitting.go_on()
        qtbot.waitUntil(lambda: page.recorder.recording.is_live)
        microphone.say(decode(tmp_path / "passage.wav"))
        loop.exec()
        page.window().repaint()
        drawn = time.perf_counter()
        microphone.hush()
        settle()
        analysis = get_analysis(context.library, list_takes(context.library)[-1].id)
        assert int(page.desk.result.figure.text()) > 30
        assert analysis.measures.counted_seconds == 60
        seconds.append(drawn - (min(starts) + analysis.reading.start + 60))
    assert loops(report("End of the minute to drawn result", seconds)) <= 50
