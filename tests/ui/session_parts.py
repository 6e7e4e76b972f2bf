"""Made-up threads and devices, for a session without any widget."""

from fluency_desktop.audio.listening import Levels
from fluency_desktop.audio.record import Captured
from fluency_desktop.errors import FluencyError
from fluency_desktop.ui.session.events import Event


class QueuedWork:
    def __init__(self):
        self.queue = []

    def run(self, work, done=None, failed=None, *, key=None):
        self.queue = [job for job in self.queue if key is None or job[0] != key] + [(key, work, done, failed)]

    write = run

    def finish(self):
        while self.queue:
            _, work, done, failed = self.queue.pop(0)
            try:
                outcome = work()
            except FluencyError as error:
                failed(error)
            else:
                if done:
                    done(outcome)


class Speaker:
    def __init__(self):
        self.source, self.is_muted, self.moved, self.stopped = None, False, Event(), Event()

    def play(self, samples, start, end, *, source):
        self.source = source

    def stop(self):
        source, self.source = self.source, None
        self.stopped.emit(source)


class Microphone:
    def __init__(self):
        self.recording, self.captured, self.failed = None, Event(), Event()

    def start(self, prompt, *, copy, prepare, quiet_limit):
        prepare()
        self.recording, self.copy = object(), copy

    def stop(self):
        """As with a real one, what it heard arrives later."""

    def deliver(self, samples):
        self.recording = None
        self.captured.emit(Captured(samples, Levels()))
