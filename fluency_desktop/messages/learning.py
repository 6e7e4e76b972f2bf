"""How far the app has learnt a teacher's scale, and whether to use it, in words."""

from fluency_desktop.library.anchors.activation import ENOUGH_TO_JUDGE, Advice, Preview, Readers
from fluency_desktop.library.anchors.learning import Learning, Stage
from fluency_desktop.translation import tr, tr_count, tr_later

USUAL_LABELS = 30

_ADVICE = {
    Advice.USE: tr_later("Recommended: use the new scores. They are closer to yours than the present ones."),
    Advice.KEEP: tr_later("Not recommended: the present scores are closer to yours than the new ones."),
    Advice.ALIKE: tr_later(
        "No need to change: the present scores are about as close to yours as the new ones."
    ),
    Advice.MIXED: tr_later(
        "No clear gain: the figures below do not both clearly favour the new scores. Keep the present ones."
    ),
    Advice.LIFTS_WEAKEST: tr_later(
        "Not recommended: the new scores would lift your weakest readers further than your labels bear out, "
        "which could hide who needs help. Hear them below."
    ),
    Advice.UNSURE: tr_later(
        "Too few labels to tell: the difference below may be chance. More labels would make the test surer."
    ),
    Advice.TOO_FEW: tr_later("Too few labels to tell. Label at least {least} takes of these classes."),
}


def what_stays() -> str:
    return tr("Your own scores and the grades that you have exported do not change. You can go back later.")


def advice_text(preview: Preview) -> str:
    return tr(_ADVICE[preview.advice], least=ENOUGH_TO_JUDGE)


def readers_text(readers: Readers | None) -> str:
    if not readers:
        return tr("There are too few students with scores to say.")
    if readers.teacher is None:
        return tr_count(
            readers.students,
            "The average of {count} student. You have labelled none of their takes.",
            "The average of {count} students. You have labelled none of their takes.",
        )
    return tr_count(
        readers.students,
        "The average of {count} student. On the takes that you labelled: you {teacher:.1f}, new {new:.1f}.",
        "The average of {count} students. On the takes that you labelled: you {teacher:.1f}, new {new:.1f}.",
        teacher=readers.teacher,
        new=readers.then_labelled,
    )


def stage_title(learning: Learning) -> str:
    if learning.stage is Stage.ENOUGH:
        return tr_count(learning.labels, "{count} label is enough", "{count} labels are enough")
    if learning.labels < USUAL_LABELS:
        return tr_count(
            learning.labels,
            "{count} label of about {usual}",
            "{count} labels of about {usual}",
            usual=USUAL_LABELS,
        )
    return tr_count(learning.labels, "{count} label so far", "{count} labels so far")


def stage_text(learning: Learning) -> str:
    match learning.stage:
        case Stage.TOO_FEW:
            return tr_count(
                ENOUGH_TO_JUDGE - learning.labels,
                "After {count} more, you will see how close the app has come to you.",
                "After {count} more, you will see how close the app has come to you.",
            )
        case Stage.HELPING:
            return tr("More labels are still helping. You can stop, and go on another day.")
        case Stage.ENOUGH:
            return tr("More labels have stopped helping: they would hardly change your scale.")
        case Stage.EXHAUSTED:
            return tr("More labels would help, but no clear take is left. Go on when you have new readings.")
