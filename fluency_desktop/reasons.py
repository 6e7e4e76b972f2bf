"""Why a take gets no score. Decoding and analysis both find these, and the library stores them."""

import os
from enum import StrEnum

from fluency_desktop.translation import tr, tr_later

MAX_MINUTES = 30


class Reason(StrEnum):
    NO_SPEECH = "no_speech"
    TOO_LITTLE_SPEECH = "too_little_speech"
    DIFFERENT_TEXT = "different_text"
    INCOMPLETE = "incomplete"
    TOO_NOISY = "too_noisy"
    CANNOT_OPEN = "cannot_open"  # comes with the system's error number
    EMPTY_FILE = "empty_file"
    DAMAGED_FILE = "damaged_file"
    WECHAT_VOICE_NOTE = "wechat_voice_note"
    NO_SOUND_TRACK = "no_sound_track"
    NOTHING_DECODED = "nothing_decoded"
    TOO_LONG = "too_long"
    NOT_MEASURED = "not_measured"

    def explained(self, error_number: int | None = None) -> str:
        """What happened, and what to do."""
        if self is Reason.CANNOT_OPEN and error_number:
            return tr("This file cannot be opened: {cause}.", cause=os.strerror(error_number))
        return tr(_EXPLANATIONS[self], minutes=MAX_MINUTES)


_EXPLANATIONS = {
    Reason.NO_SPEECH: tr_later("No speech was heard. Check the microphone, move closer to it and try again."),
    Reason.TOO_LITTLE_SPEECH: tr_later(
        "There is too little speech to score without a text. Say at least one whole sentence."
    ),
    Reason.DIFFERENT_TEXT: tr_later("This does not sound like the text. Check the text, then read it again."),
    Reason.INCOMPLETE: tr_later(
        "Only part of the text was heard. Read it again, from the first word to the last."
    ),
    Reason.TOO_NOISY: tr_later("There is too much noise. Try a quieter place, closer to the microphone."),
    Reason.CANNOT_OPEN: tr_later("This file cannot be opened."),
    Reason.EMPTY_FILE: tr_later("This file is empty. Save or send the recording again."),
    Reason.DAMAGED_FILE: tr_later(
        "This file is not a recording, or it is damaged. Save or send it again, as WAV, MP3 or M4A."
    ),
    Reason.WECHAT_VOICE_NOTE: tr_later(
        "This is a WeChat or QQ voice note, which only those apps can play. Record it again with the phone’s "
        "own voice recorder, and send that as a file."
    ),
    Reason.NO_SOUND_TRACK: tr_later("This file has no sound in it. Record again with the microphone on."),
    Reason.NOTHING_DECODED: tr_later(
        "No sound could be read from this file. Save or send the recording again."
    ),
    Reason.TOO_LONG: tr_later("This recording is longer than {minutes} minutes. Cut it into shorter parts."),
    Reason.NOT_MEASURED: tr_later("This take was recovered, and is waiting to be measured."),
}
