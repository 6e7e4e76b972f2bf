"""A sitting without any widget, on the real library, with made-up devices, threads and analyses."""

import time
from types import SimpleNamespace

import numpy as np
import pytest

from fluency_desktop.analysis.measuring import Measured
from fluency_desktop.analysis.records import Status
from fluency_desktop.audio.devices import DeviceError
from fluency_desktop.audio.encode import to_flac
from fluency_desktop.concerns import Concern
from fluency_desktop.library.classes.assignments import assign_sentences
from fluency_desktop.library.classes.classes import add_class
from fluency_desktop.library.classes.sentences import StoredSentence
from fluency_desktop.library.classes.students import add_student
from fluency_desktop.library.grading.grades import grade_sheet
from fluency_desktop.library.storage.errors import LibraryError
from fluency_desktop.library.storage.store import Library
from fluency_desktop.library.takes.drafts import Drafts
from fluency_desktop.library.takes.records import list_takes
from fluency_desktop.library.upkeep.erasure import erase, plan_student_erasure
from fluency_desktop.reasons import Reason
from fluency_desktop.ui.session import sitting as sitting_module
from fluency_desktop.ui.session.services import Services
from fluency_desktop.ui.session.sitting import Sitting
from fluency_desktop.ui.session.takes import Stage
from tests.builders import TEXT
from tests.made_up_class import analysis_near
from tests.speech import by_a_person, example
from tests.ui.session_parts import Microphone, QueuedWork, Speaker

OTHER_TEXT = "The bus was late again today."


class Room:
    """Ana, Bo and Cy, and a teacher with one key."""

    def __init__(self, library, texts):
        self.library, self.class_id = library, add_class(library, "3A").id
        self.ids = [add_student(library, self.class_id, name).id for name in ("Ana", "Bo", "Cy")]
        self.week = assign_sentences(library, self.class_id, "Week 1", [*map(StoredSentence, texts)]).id
        self._seed = 0
        self.start_app()

    def start_app(self):
        self.work, self.microphone, self.errors = QueuedWork(), Microphone(), []
        worker = SimpleNamespace(measure=self._measure)
        self.sitting = Sitting(Services(self.library, worker, self.work, Speaker(), self.microphone, None))
        self.sitting.failed.connect(lambda *failure: self.errors.append(failure))
        self.sitting.look_for_interrupted()
        self.sitting.open(self.week)
        self.work.finish()

    def _measure(self, samples, choices):
        return Measured(analysis_near(self.score, choices[0].prompt.text if choices else TEXT, **self.fields))

    def sound(self, seconds=1):
        self._seed += 1
        return np.random.default_rng(self._seed).uniform(-0.1, 0.1, 16_000 * seconds).astype(np.float32)

    def read(self, score=3, *, key=None, samples=None, **fields):
        self.score, self.fields = score, fields
        (key or self.sitting.go_on)()
        self.microphone.deliver(self.sound() if samples is None else samples)
        self.work.finish()

    def begin_and_speak(self, seconds):
        self.sitting.go_on()
        self.microphone.copy.write_bytes(to_flac(samples := self.sound(seconds)))
        return samples

    @property
    def name(self):
        return self.sitting.turn and self.sitting.turn.student.name

    def grades(self):
        return [grade.score for grade in grade_sheet(self.library, self.week).grades]


UNSCORED = {"status": Status.INCOMPLETE, "reason": Reason.INCOMPLETE, "vector": None, "measures": None}


@pytest.fixture
def open_room(monkeypatch):
    monkeypatch.setattr(sitting_module, "SETTLING_SECONDS", 0)
    with Library() as library:
        yield lambda *texts: Room(library, texts)


@pytest.fixture
def room(open_room):
    return open_room(TEXT)


def about(*scores):
    return [score and pytest.approx(score, abs=0.3) for score in scores]


def test_one_key_goes_through_the_class_and_whoever_was_absent_comes_up_on_another_day(room):
    room.read(2)
    assert (room.sitting.stage, room.name, room.sitting.upcoming.student.name) == (Stage.RESULT, "Ana", "Bo")
    room.sitting.toggle_absent()
    room.read(4)  # before the absence has been saved
    room.sitting.go_on()
    assert (room.name, room.microphone.recording, room.grades()) == (None, None, about(2, None, 4))
    room.start_app()
    assert (room.name, [turn.is_absent for turn in room.sitting.roll.turns]) == (None, [False, True, False])
    with room.library.operation() as operation:
        operation.execute("UPDATE absences SET marked = marked - 26 * 3600")
    room.start_app()
    assert room.name == "Bo"
    room.read(3)
    assert room.grades() == about(2, 3, 4)
    assert not room.library.query("SELECT * FROM absences")


def test_the_result_does_not_wait_for_the_disk_nor_does_the_next_student(room):
    room.score, room.fields = 4, {"misread": [2]}
    room.sitting.go_on()
    room.microphone.deliver(room.sound())
    _, measure, show, _ = room.work.queue.pop()
    show(measure())
    assert (room.sitting.turn.outcomes[0].words_correct, list_takes(room.library)) == (10, [])
    room.sitting.open(room.week)
    room.work.queue.reverse()  # the list is read again before the take is there
    room.sitting.go_on()
    room.work.finish()
    assert (room.sitting.stage, room.name) == (Stage.RECORDING, "Bo")
    assert [turn.is_done for turn in room.sitting.roll.turns] == [True, False, False]


def test_a_key_pressed_just_as_a_take_stops_by_itself_does_not_begin_the_next(room, monkeypatch):
    monkeypatch.setattr(sitting_module, "SETTLING_SECONDS", 60)
    monkeypatch.setattr(time, "monotonic", lambda: 1000)
    room.read()
    room.sitting.go_on()
    assert (room.sitting.stage, room.name) == (Stage.RESULT, "Ana")


def test_recording_again_replaces_a_better_take_but_only_with_a_scored_one_and_can_be_undone(room):
    room.read(5)
    room.read(key=room.sitting.record_again, **UNSCORED)
    assert (room.sitting.unscored.reason, room.grades()[0]) == (Reason.INCOMPLETE, *about(5))
    room.read(2)
    assert (room.name, room.grades()[0]) == ("Ana", *about(2))
    assert [take.set_aside for take in list_takes(room.library)] == [True, True, False]
    assert room.library.undo() == "Record Ana"
    assert room.grades()[0] == about(5)[0]


def test_several_texts_resume_where_they_were_left_and_are_all_read_again(open_room):
    room = open_room(TEXT, OTHER_TEXT)
    room.read(4)
    room.start_app()
    assert (room.sitting.stage, room.name, room.sitting.prompt.text) == (Stage.READY, "Ana", OTHER_TEXT)
    room.read(4)
    room.read(2, key=room.sitting.record_again)
    assert (room.sitting.stage, room.name, room.sitting.place) == (Stage.READY, "Ana", 1)
    room.read(2)
    assert (room.sitting.stage, room.grades()) == (Stage.RESULT, about(2, None, None))


def test_an_assignment_without_a_text_is_one_take_each(open_room):
    room = open_room()
    room.read(4)
    assert (room.sitting.prompt, room.sitting.turn.is_done) == (None, True)


def test_silence_and_a_failing_microphone_leave_the_student_still_to_read(room):
    room.read(**UNSCORED | {"status": Status.NO_SPEECH, "reason": Reason.NO_SPEECH})
    room.sitting.go_on()
    room.microphone.recording = None
    room.microphone.failed.emit(DeviceError("Unplugged."))
    room.work.finish()
    assert [str(error)[:9] for error, _ in room.errors] == ["No voice ", "Unplugged"]
    assert (room.sitting.stage, room.name, list_takes(room.library)) == (Stage.READY, "Ana", [])
    assert not list(Drafts(room.library.home).folder.iterdir())


def test_a_crash_keeps_the_take_for_its_student_whoever_is_chosen_afterwards(room):
    room.read(2)
    room.begin_and_speak(7)
    room.start_app()
    room.sitting.choose(room.ids[2])
    [interrupted] = room.sitting.interrupted
    assert (interrupted.name, interrupted.seconds) == ("Bo", 7)
    room.score = 4
    room.sitting.recover(interrupted)
    room.work.finish()
    assert (room.sitting.stage, room.name, room.grades()) == (Stage.RESULT, "Bo", about(2, 4, None))
    room.start_app()
    assert (room.name, room.sitting.interrupted) == ("Cy", [])


@pytest.mark.parametrize(("seconds", "offered"), [(2, []), (20, ["Ana"])])
def test_cancelling_throws_away_only_a_false_start(room, seconds, offered):
    samples = room.begin_and_speak(seconds)
    room.sitting.cancel()
    room.microphone.deliver(samples)
    room.work.finish()
    assert [found.name for found in room.sitting.interrupted] == offered
    assert (room.sitting.stage, room.name, list_takes(room.library)) == (Stage.READY, "Ana", [])


def test_a_take_that_could_not_be_saved_is_saved_when_tried_again(room, monkeypatch):
    def full(_):
        raise LibraryError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(room.library.audio, "put", full)
        room.read(4)
    room.read(2)
    [(_, retry)] = room.errors
    retry()
    room.work.finish()
    assert room.grades() == about(4, 2, None)


def test_one_recording_played_for_two_students_holds_both(room):
    for seed, level in ((1, 1.0), (2, 1.0), (1, 0.5)):
        room.read(samples=level * by_a_person(example(), seed))
    assert [Concern.COPY in take.concerns for take in list_takes(room.library)] == [True, False, True]
    assert room.sitting.turn.outcomes[0].needs_a_look


def test_an_absence_can_be_undone_and_goes_with_its_student(room):
    for _ in range(2):
        room.sitting.toggle_absent()
    room.work.finish()
    assert (room.name, room.library.undo()) == ("Cy", "Mark Bo absent")
    assert room.library.column("SELECT student_id FROM absences") == room.ids[:1]
    erase(room.library, plan_student_erasure(room.library, room.ids[0]))
    assert not room.library.query("SELECT * FROM absences")
