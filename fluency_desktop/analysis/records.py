"""What analysis finds in a take. Times are seconds in the original recording."""

from enum import StrEnum

from msgspec import Struct

from fluency_desktop.concerns import Concern, in_order
from fluency_desktop.reasons import Reason

Vector = tuple[float, ...]
# The two entries of a vector that scoring reads by name; the comparator reads them all.
FLUENCY, DEVIATION = 0, 1


class Status(StrEnum):
    SCORED = "scored"
    NO_SPEECH = "no_speech"
    DIFFERENT_TEXT = "different_text"
    INCOMPLETE = "incomplete"
    TOO_NOISY = "too_noisy"
    UNREADABLE = "unreadable"


class WordStatus(StrEnum):
    READ = "read"
    MISREAD = "misread"  # something else was said in its place
    SKIPPED = "skipped"
    UNSAID = "unsaid"  # an optional word that was left out, which is no fault
    NOT_REACHED = "not_reached"  # after the end of a timed reading, which is no fault either


class ExtraKind(StrEnum):
    REPEAT = "repeat"  # whole words, said again afterwards
    RESTART = "restart"  # the beginning of a word, broken off
    FILLER = "filler"  # "um", "uh"
    OTHER = "other"  # speech inside the reading that is not in the text
    BEFORE = "talk_before"
    AFTER = "talk_after"


class Span(Struct, frozen=True):
    start: float
    end: float

    @property
    def duration(self) -> float:
        return self.end - self.start


class Word(Struct, frozen=True):
    """One for each word of the prompt, in order. A word said twice has the times of its last saying."""

    text: str
    status: WordStatus = WordStatus.SKIPPED
    start: float | None = None
    end: float | None = None
    syllables: int = 0
    clarity: float | None = None  # 0 to 1: how well its sounds match the text
    confidence: float | None = None  # 0 to 1: the chance that its status is right
    optional: bool = False  # the reader may leave it unsaid, and it counts in no total of words
    told: bool = False  # in a timed reading, skipped because the teacher said it


class Pause(Span, frozen=True):
    """Silence inside the reading. Silence before and after it is no pause."""

    after_word: int | None = None  # the number of the word said last; None without a text
    at_punctuation: bool = False  # or at another reference break; otherwise it is in mid-phrase
    in_word: bool = False


class Extra(Span, frozen=True):
    """Speech that is not the reading proper."""

    kind: ExtraKind
    word: int  # the first word repeated or restarted; for other kinds, the word that comes next


class Finding(Span, frozen=True):
    """A concern, and a place where it can be heard."""

    concern: Concern


class Measures(Struct, frozen=True):
    """Over the reading itself, from its first sound to its last. Rates are syllables a second.

    The first six are the features of the ORARS paper; the two similarities need a text.
    """

    break_similarity: float | None
    break_position_similarity: float | None
    break_share: float
    speech_rate: float
    articulation_rate: float
    pronunciation: float
    words_per_minute: float | None
    mean_length_of_run: float  # syllables between pauses
    completeness: float | None  # the share of the text's words that were not skipped
    pitch_median: float | None  # hertz
    pitch_range: float | None  # semitones from the 10th percentile to the 90th
    words_correct: int | None = None
    words_correct_per_minute: float | None = None
    accuracy: float | None = None  # the share of the words reached that were read rightly
    counted_seconds: float | None = None  # the time that the rates of words are over


class Sentence(Struct, frozen=True):
    """A stretch that is scored on its own. A short take has one; a passage has one for each sentence."""

    text: str
    first_word: int
    stop_word: int
    status: Status
    span: Span | None = None
    vector: Vector | None = None


class Analysis(Struct, frozen=True):
    """Everything measured in a take. It does not depend on anchors, and `stored.py` keeps it whole."""

    status: Status
    model: str  # the version of the networks that made `vector`
    reason: Reason | None = None  # why it gets no score
    error_number: int | None = None  # the system's, with Reason.CANNOT_OPEN
    duration: float = 0.0
    text: str | None = None  # None for free speech
    vector: Vector | None = None  # all that scoring needs; set exactly when the status is SCORED
    findings: tuple[Finding, ...] = ()
    reading: Span | None = None
    measures: Measures | None = None
    words: tuple[Word, ...] = ()
    pauses: tuple[Pause, ...] = ()
    extras: tuple[Extra, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    syllable_times: tuple[float, ...] = ()
    pitch: tuple[int, ...] = ()  # hertz for each frame; 0 where there is no voice
    candidates: tuple[Span, ...] = ()  # where it is unclear which stretch is the learner's: each that may be
    time_limit: float | None = None  # of a timed reading, in seconds from the start of `reading`

    @property
    def concerns(self) -> tuple[Concern, ...]:
        return in_order(finding.concern for finding in self.findings)

    @property
    def message(self) -> str:
        return self.reason.explained(self.error_number) if self.reason else ""
