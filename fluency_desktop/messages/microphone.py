"""What the microphone check found, in words."""

from fluency_desktop.audio.listening import Quality
from fluency_desktop.translation import tr, tr_later

_ADVICE = {
    Quality.GOOD: tr_later("Your microphone sounds good, and the room is quiet enough."),
    Quality.NO_VOICE: tr_later("No voice stood out. Move closer, speak up, or choose another microphone."),
    Quality.TOO_LOUD: tr_later(
        "Too loud: your voice crackles. Move back a little, or turn the microphone down."
    ),
    Quality.TOO_QUIET: tr_later("Your voice is very quiet. Move closer, or turn the microphone up."),
    Quality.NOISY: tr_later("The room is noisy. Move closer, turn off fans and music, or use a headset."),
}


def microphone_advice(quality: Quality) -> str:
    return tr(_ADVICE[quality])
