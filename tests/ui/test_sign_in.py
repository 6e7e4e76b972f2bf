"""A locked computer, on which each learner's practice is her own."""

import hashlib

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from fluency_desktop.analysis.worker import Worker
from fluency_desktop.audio.encode import to_flac
from fluency_desktop.library.classes import pin, secret_pictures
from fluency_desktop.library.classes.secret_pictures import Picture, choose_secret
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.takes.drafts import Draft, Drafts
from fluency_desktop.library.takes.own_texts import own_texts
from fluency_desktop.library.takes.practice import OWN_TEXTS, Exercise, history
from fluency_desktop.ui.session import practice as session
from fluency_desktop.ui.session.results import stored_result
from fluency_desktop.ui.shell.sign_in import Step
from fluency_desktop.ui.widgets import dialogs
from tests.builders import made_up_analysis, made_up_samples
from tests.made_up_practice import practise
from tests.reading_class import add_reading_class

HERS, HIS = (Picture.CAT, Picture.SUN, Picture.BOAT), (Picture.FISH, Picture.CAT, Picture.BALL)
DIARY = "I do not like Bo."


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    for module in pin, secret_pictures:
        monkeypatch.setattr(module, "slow_digest", lambda s, salt: hashlib.sha256(salt + s.encode()).digest())
    monkeypatch.setattr(Worker, "warm_up", lambda _: None)
    monkeypatch.setattr("fluency_desktop.ui.pages.practice.services.demo_sound", lambda *_: None)


@pytest.fixture
def pupils(context):
    context.pin.set("4821")
    return [student.id for student in add_reading_class(context.library, text="A test.").students]


@pytest.fixture
def pick(window, qtbot, settle):
    def click(name):
        names = window.sign_in.names.list
        place = names.visualItemRect(names.findItems(name, Qt.MatchFlag.MatchExactly)[0]).center()
        qtbot.mouseClick(names.viewport(), Qt.MouseButton.LeftButton, pos=place)
        settle()
        return window.sign_in.step

    return click


@pytest.fixture
def press(window, settle):
    def click(pictures):
        for picture in pictures:
            window.sign_in.pad.keys[picture].click()
        settle()

    return click


def test_she_chooses_her_pictures_and_only_the_teacher_can_replace_them(
    window, context, pupils, open_page, open_window, home, pick, press, settle, monkeypatch
):
    def choose(pictures, again):
        press(pictures)
        window.sign_in.next_button.click()
        press(again)

    ana, bo, _ = pupils
    practise(context.library, bo, 3)
    context.set_locked(True)
    page = open_page("practice")
    assert (pick("Ana"), page.isVisible()) == (Step.CHOOSE, False)
    choose(HERS, HIS)
    choose(HERS, HERS)
    assert (context.preferences.learner, page.isVisible()) == (ana, True)
    assert page.practice.lesson.exercise.is_test and not page.picker.learners.box.isVisible()

    page.picker.learners.done_button.click()
    settle()
    assert pick("Bo") is Step.ASK_TEACHER
    window.sign_in.back_button.click()
    assert pick("Ana") is Step.ENTER
    for _ in range(3):
        press(HIS)
    assert (window.sign_in.step, window.sign_in.hint.text()) == (Step.WAIT, "Try in 1 minute.")
    for typed, step in ("1111", Step.WAIT), ("4821", Step.CHOOSE):
        monkeypatch.setattr(dialogs, "ask_text", lambda *_, typed=typed, **__: typed)
        window.sign_in.teacher_button.click()
        settle()
        assert window.sign_in.step is step
    choose(HIS, HIS)
    assert context.preferences.learner == ana
    assert open_window(home).sign_in


def test_the_next_child_finds_nothing_of_hers(
    window, context, pupils, open_page, pick, press, settle, monkeypatch, tmp_path
):
    library, (ana, bo, _) = context.library, pupils
    choose_secret(library, ana, HERS)
    choose_secret(library, bo, HIS)
    take = practise(library, ana, 3, DIARY)
    drafts, draft = Drafts(library.home), Draft(Exercise(StoredSentence(DIARY)), ana)
    drafts.begin(draft)
    drafts.audio(draft).write_bytes(sound := to_flac(made_up_samples(made_up_analysis())))
    (file := tmp_path / "take.flac").write_bytes(sound)
    monkeypatch.setattr("fluency_desktop.ui.session.results.update_take", lambda *_: None)
    monkeypatch.setattr(session, "new_result", lambda s, lesson, *_: stored_result(s, lesson, take))
    context.set_locked(True)
    progress, page = open_page("progress"), open_page("practice")
    window.open_files([file])
    assert "name first" in window.banner.text()
    pick("Ana")
    press(HERS)
    assert "interrupted" in page.banner.text()
    page.use_text(DIARY)
    settle()

    # She walks off with a take being scored and a dialog open.
    page.take_files([file])
    QTimer.singleShot(0, window.idle.timer.timeout.emit)
    page.ask_for_text()
    settle()
    assert (context.preferences.learner, page.isVisible(), len(history(library, ana))) == (None, False, 2)
    pick("Bo")
    press(HIS)
    assert (page.practice.result, page.banner.text(), progress.takes.records.rows) == (None, "", [])
    assert page.picker.sets.findData(OWN_TEXTS) < 0 and DIARY not in page.reading.text.toPlainText()
    page.take_files([next(path for path in (library.home / "audio").rglob("*") if path.is_file())])
    assert "Only a teacher" in page.banner.text()

    window.idle.timer.setTimerType(Qt.TimerType.PreciseTimer)
    window.idle.timer.start()
    QTest.qWait(20)
    unused = window.idle.timer.remainingTime()
    QTest.keyClick(window.windowHandle(), Qt.Key.Key_Shift)
    assert window.idle.timer.remainingTime() > unused
    context.player.is_muted = True
    window.idle.timer.timeout.emit()
    assert context.preferences.learner == bo
    context.set_locked(False)
    assert page.picker.learners.box.isVisible() and not window.idle.timer.isActive()


def test_her_own_texts_are_kept_changed_and_deleted(context, open_page, settle, monkeypatch):
    page = open_page("practice")
    picker = page.picker
    for text in DIARY, "I like <b>cats</b>.":
        page.use_text(text)
        settle()
    assert (picker.sets.currentData(), picker.own_text) == (OWN_TEXTS, "I like <b>cats</b>.")
    picker.step(1)
    assert page.practice.lesson.exercise.text == DIARY
    page.use_text("I like Bo.", instead_of=picker.own_text)
    settle()
    monkeypatch.setattr(dialogs, "confirm", lambda *_, **__: True)
    for left in ["I like <b>cats</b>."], []:
        picker.delete_button.click()
        settle()
        settle()
        assert own_texts(context.library, context.preferences.learner) == left
    assert picker.sets.currentData() == "bundled:starter" and picker.delete_button.isHidden()
