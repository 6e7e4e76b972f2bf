"""Tips, praise and what changed since the last take, in simple words."""

from fluency_desktop.analysis.tips import Comparison, Praise, Tip, TipKind
from fluency_desktop.translation import tr, tr_later

_QUOTED_WORDS = 6
_SAME_SCORE = 0.15

_TIPS = {
    TipKind.SKIP: tr_later("You left out “{words}”. Read every word."),
    TipKind.MISREAD: tr_later("“{words}” sounded like another word. Listen to it, then say it again."),
    TipKind.REPEAT: tr_later("You repeated “{words}”. Say it once, then go on."),
    TipKind.RESTART: tr_later("You started “{words}” twice. Listen to it, then say it in one go."),
    TipKind.STALL_IN_WORD: tr_later("You stopped in the middle of “{words}”. Say it in one go."),
    TipKind.LONG_WAIT: tr_later("You waited a long time after “{words}”. A short breath is enough."),
    TipKind.FILLER: tr_later("You said “um” before “{words}”. Try it without."),
    TipKind.SLOW: tr_later("You were slower than the demo, most of all in “{words}”. Try a little faster."),
    TipKind.FAST: tr_later("You were faster than the demo, most of all in “{words}”. Take your time."),
    TipKind.CHOPPY: tr_later("Say “{words}” in one breath."),
    TipKind.UNCLEAR: tr_later("Listen to “{words}”. Then say it clearly."),
    TipKind.QUICKER: tr_later("Now say “{words}” a little faster."),
    TipKind.RHYTHM: tr_later("Listen to “{words}”. Say it the same way."),
}
_PRAISE: dict[tuple[Praise, ...], str] = {
    (Praise.EVERY_WORD,): tr_later("You read every word."),
    (Praise.EVERY_WORD, Praise.NO_STOPS): tr_later("You read every word and kept going with no long stops."),
    (Praise.EVERY_WORD, Praise.GOOD_PACE): tr_later(
        "You read every word and said the words at the demo’s speed."
    ),
    (Praise.EVERY_WORD, Praise.NO_REPEATS): tr_later(
        "You read every word and did not go back over any word."
    ),
    (Praise.NO_STOPS,): tr_later("You kept going with no long stops."),
    (Praise.NO_STOPS, Praise.GOOD_PACE): tr_later(
        "You kept going with no long stops and said the words at the demo’s speed."
    ),
    (Praise.NO_STOPS, Praise.NO_REPEATS): tr_later(
        "You kept going with no long stops and did not go back over any word."
    ),
    (Praise.GOOD_PACE,): tr_later("You said the words at the demo’s speed."),
    (Praise.GOOD_PACE, Praise.NO_REPEATS): tr_later(
        "You said the words at the demo’s speed and did not go back over any word."
    ),
    (Praise.NO_REPEATS,): tr_later("You did not go back over any word."),
    (Praise.KEPT_TRYING,): tr_later("You kept trying, and that is how it gets easier."),
    (Praise.SPOKE_FREELY,): tr_later("Good effort. You spoke without a text to help you."),
    (Praise.KEPT_TALKING,): tr_later("You kept talking, with no long stops."),
}
_MENDED = {
    **dict.fromkeys((TipKind.SKIP, TipKind.MISREAD), tr_later("This time you read “{word}”.")),
    **dict.fromkeys((TipKind.REPEAT, TipKind.RESTART), tr_later("This time you said “{word}” just once.")),
    **dict.fromkeys(
        (TipKind.STALL, TipKind.STALL_IN_WORD, TipKind.LONG_WAIT), tr_later("The stop at “{word}” is gone.")
    ),
    TipKind.FILLER: tr_later("The “um” before “{word}” is gone."),
    **dict.fromkeys((TipKind.SLOW, TipKind.FAST), tr_later("Your speed is closer to the demo’s.")),
}


def tip_text(tip: Tip) -> str:
    if tip.kind is TipKind.STOP_IN_TALK:
        return tr("You stopped for {seconds:.1f} seconds here. Try to keep talking.", seconds=tip.seconds)
    if tip.kind is TipKind.STALL:
        before, after = tip.named
        return tr(
            "You stopped between “{before}” and “{after}”. Try to join them.", before=before, after=after
        )
    words = " ".join(tip.named[:_QUOTED_WORDS]) + ("…" if len(tip.named) > _QUOTED_WORDS else "")
    return tr(_TIPS[tip.kind], words=words)


def praise_text(praise: tuple[Praise, ...]) -> str:
    return tr(_PRAISE[praise]) if praise else ""


def comparison_text(comparison: Comparison | None) -> str:
    if not comparison:
        return ""
    gain, mended, word = comparison
    if abs(gain) < _SAME_SCORE:
        sentences = [tr("About the same score as your last take.")]
    elif gain > 0:
        sentences = [tr("Up {points:.1f} since your last take.", points=gain)]
    else:
        sentences = [tr("Down {points:.1f} since your last take.", points=-gain)]
    if mended:
        sentences.append(tr(_MENDED[mended], word=word))
    return " ".join(sentences)
