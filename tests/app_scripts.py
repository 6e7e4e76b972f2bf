"""What users do in the real app, for `scripted_app`."""

from pathlib import Path

from fluency_desktop.library.classes.bundled import bucket_example
from fluency_desktop.library.takes.records import list_takes
from fluency_desktop.ui.shell.registry import PAGES
from fluency_desktop.ui.widgets import dialogs


def start(window):
    yield lambda: window.page("practice").picker.contents
    window.repaint()
    print("ready")


def choose_example(window):
    window.show_page("practice")
    yield
    window.page("practice").use_text(bucket_example(4).text)
    yield


def record(window):
    """Prints when it listens, and when it has heard some speech. It never ends."""
    yield from choose_example(window)
    page = window.page("practice")
    page.toggle_recording()
    recording = page.recorder.recording
    yield lambda: recording.is_live
    print("listening")
    yield lambda: recording.levels.quiet_seconds() is not None and recording.levels.seconds > 1.2
    print(recording.levels.seconds)
    yield lambda: False


def record_class(window):
    """Goes down the class with short takes, and prints each student's id with the seconds heard."""
    window.show_page("record")
    page = window.page("record")
    yield
    print("begun")
    for turn in [turn for turn in page.sitting.roll.turns if not turn.is_done]:
        page.sitting.choose(turn.student.id)
        page.sitting.record_again()
        recording, listener = page.recorder.recording, page.recorder.listener
        while page.sitting.is_busy:
            print(f"{turn.student.id} {recording.levels.seconds}")  # whole, however it is killed
            if listener.seconds > 1.5:
                recording.stop()
            yield lambda: True


def preview_zip(window, path, *texts):
    window.open_files([Path(path)])
    yield
    view = window.page("classes").import_view
    view.class_name.setEditText("7B")
    view.replan()
    yield
    view.texts.lines.setPlainText("\n".join(texts))


def import_zip(window, path, *texts):
    yield from preview_zip(window, path, *texts)
    window.page("classes").import_view.import_button.click()


def use_everything(window, path, *texts):
    """Practises, imports, opens every page, exports and backs up."""
    yield from choose_example(window)
    window.open_files([bucket_example(4).path])
    yield
    yield from import_zip(window, path, *texts)
    for entry in PAGES:
        yield
        window.show_page(entry.key)
    yield
    dialogs.save_file = lambda _parent, _title, name, _kinds: Path(path).with_name(name)
    window.page("grades").export_button.menu().actions()[0].trigger()
    window.page("backup").back_up()
    yield
    print(sum(take.score is not None for take in list_takes(window.context.library)))


def measure_window(window):
    """Prints whether the whole window, with its frame, is on the screen."""
    yield lambda: window.page("practice").picker.contents
    print(window.screen().availableGeometry().contains(window.frameGeometry()))
