"""Follows a take while it is recorded: when its clock starts, when it is over, and whether all is well."""

from enum import Enum, auto

from fluency_desktop.analysis.records import Analysis, Status, WordStatus
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.listening import STEP, Levels

# Seconds of quiet. The first is enough only once the last word has been read: a learner may stop to think.
QUIET_AT_END, QUIET_IN_TEXT, QUIET_IN_TALK, QUIET_FROM_START = 0.8, 6.0, 4.0, 15.0
AFTER_THE_LIMIT = 0.2  # seconds, for the end of the word in which the time runs out
_FASTEST_SYLLABLES = 8
# Finding the end of a longer take would cost about as much as waiting, and hold up its score.
_LONGEST_ASKED_SECONDS = 180
# A long reading is analysed as it grows, which leaves little to do at its end. Nothing may be under way then.
_FOLLOW_EVERY, _LAST_LOOK, _UNASKED = 4.0, 2.0, 1.5  # the last two in seconds before the limit
_SURE_WORDS = 3
# A headset may send zeros in any pause, so it is trusted for longer once it has sent a voice.
_DEAD_AT_START, _DEAD_LATER, _NO_VOICE_SECONDS = 2.5, 6.0, 7.0


class Trouble(Enum):
    NO_SOUND = auto()
    NO_VOICE = auto()


def reached_the_end(analysis: Analysis) -> bool:
    last = [word for word in analysis.words if not word.optional][-2:]
    said = WordStatus.READ, WordStatus.MISREAD
    return analysis.status is Status.SCORED and all(word.status in said for word in last)


class Listener:
    """Call `follow` often. When it asks for one, give `learn` an analysis of the take so far."""

    def __init__(self, levels: Levels, prompt: Prompt | None, quiet_limit: float | None = None) -> None:
        self.prompt, self.limit = prompt, prompt.time_limit if prompt else None
        self.began: float | None = None  # the first speech, until an analysis has found the first word
        self.is_over = False
        self._levels = levels
        self._quiet_limit = quiet_limit or (QUIET_IN_TEXT if prompt else QUIET_IN_TALK)
        self._is_long = bool(prompt and (self.limit or len(prompt.parts()) > 1))
        self._asked_at, self._is_awaited, self._is_pause_asked = 0.0, False, False
        self._earliest_end = self._least_seconds(0)

    @property
    def seconds(self) -> float:
        """Since the reading began."""
        return 0.0 if self.began is None else self._levels.seconds - self.began

    @property
    def trouble(self) -> Trouble | None:
        steps = round((_DEAD_AT_START if self.began is None else _DEAD_LATER) / STEP)
        if len(peaks := self._levels.peaks[-steps:]) == steps and not any(peaks):
            return Trouble.NO_SOUND
        return Trouble.NO_VOICE if self.began is None and self._levels.seconds > _NO_VOICE_SECONDS else None

    def follow(self) -> bool:
        """Whether it wants an analysis."""
        quiet, now = self._levels.quiet_seconds(), self._levels.seconds
        if self.began is None and quiet is not None:
            self.began = self._asked_at = now - quiet
        if self.began is None:
            self.is_over |= now > max(QUIET_FROM_START, self._quiet_limit)
        elif self.limit:  # a reader who is stuck still gets all of their time
            self.is_over |= self.seconds >= self.limit + AFTER_THE_LIMIT
        else:
            self.is_over |= quiet is None or quiet > self._quiet_limit
        is_pause = quiet is not None and quiet >= QUIET_AT_END
        self._is_pause_asked &= is_pause
        if not self._may_ask(now):
            return False
        # A reader who is quiet before a last blank may be thinking what to say.
        can_end = self.prompt and not self.prompt.ends_in_blank and now - (quiet or 0) >= self._earliest_end
        if is_pause and can_end and not self._is_pause_asked:
            self._is_pause_asked = True
        elif not (self._is_long and now >= self._next_look()):
            return False
        self._asked_at, self._is_awaited = now, True
        return True

    def learn(self, analysis: Analysis | None) -> None:
        """None after an error: the take goes on, and ends by its quiet or its clock."""
        self._is_awaited = False
        if not analysis:
            return
        self.is_over |= self._is_pause_asked and reached_the_end(analysis)
        statuses = [word.status for word in analysis.words]
        if self.limit and analysis.reading and statuses.count(WordStatus.READ) >= _SURE_WORDS:
            # What was first heard may have been the teacher saying where to begin.
            self.began = analysis.reading.start
            reached = len(statuses) - statuses.count(WordStatus.NOT_REACHED)
            self._earliest_end = self._asked_at - _FOLLOW_EVERY + self._least_seconds(reached)

    def _next_look(self) -> float:
        regular = self._asked_at + _FOLLOW_EVERY
        last = (self.began or 0.0) + self.limit - _LAST_LOOK if self.limit else regular
        return min(regular, last) if last > self._asked_at + 1 else regular

    def _may_ask(self, now: float) -> bool:
        is_ending = self.is_over or (self.limit and self.seconds > self.limit - _UNASKED)
        is_free = not self._is_awaited and now <= _LONGEST_ASKED_SECONDS
        return self.began is not None and is_free and not is_ending

    def _least_seconds(self, first_word: int) -> float:
        """That the text takes to read from there."""
        words = self.prompt.words[first_word:] if self.prompt else ()
        return sum(word.syllables for word in words if not word.optional) / _FASTEST_SYLLABLES
