"""The board of anchors, and the examples to listen to, in words."""

from fluency_desktop.library.anchors.corpus import corpus_speaker, is_altered
from fluency_desktop.library.anchors.curation import THIN_BELOW, Bucket, MisfitKind, Shortage, Tile
from fluency_desktop.library.anchors.listening import Origin
from fluency_desktop.messages.scale import score_name
from fluency_desktop.translation import tr, tr_count, tr_later

_ORIGINS = {
    Origin.ANCHOR: tr_later("Your anchor"),
    Origin.LABELLED: tr_later("Labelled take"),
    Origin.CORPUS: tr_later("Bundled anchor"),
    Origin.SYNTHETIC: tr_later("Synthetic"),
}
_MEANINGS = {
    Origin.ANCHOR: tr_later("One of your own anchors"),
    Origin.LABELLED: tr_later("A take that was labelled here"),
    Origin.CORPUS: tr_later("A bundled anchor: a learner, rated by experts"),
    Origin.SYNTHETIC: tr_later("Synthetic: a computer voice stands in for a real reading"),
}


def origin_meaning(origin: Origin) -> str:
    return tr(_MEANINGS[origin])


def origin_name(origin: Origin) -> str:
    return tr(_ORIGINS[origin])


def bucket_meaning() -> str:
    return tr("A bucket is one score, 1 to 5, with the readings that show what it sounds like.")


def bucket_warning(bucket: Bucket) -> str:
    match bucket.shortage:
        case Shortage.EMPTY:
            return tr("Empty: estimated")
        case Shortage.FEW_ANCHORS:
            return tr_count(
                THIN_BELOW - len(bucket.anchors), "Thin: add {count} more", "Thin: add {count} more"
            )
        case Shortage.FEW_SPEAKERS:
            return tr("Thin: few speakers")
        case None:
            return ""


def tile_speaker(tile: Tile) -> str:
    if tile.is_bundled and tile.key:
        return tr("Speaker {number}", number=corpus_speaker(tile.key))
    return tile.student_name or tr("Unknown speaker")


def tile_note(tile: Tile) -> str:
    if tile.is_bundled:
        return tr("Altered, no audio") if is_altered(tile.key or "") else tr("Rated by experts")
    return tr_count(tile.raters, "{count} label", "{count} raters agree") if tile.raters else ""


def tile_warning(tile: Tile) -> str:
    if not tile.misfit:
        return ""
    match tile.misfit.kind:
        case MisfitKind.RATERS_DIFFER:
            return tr("Raters differ")
        case MisfitKind.LABELLED_OTHERWISE:
            return tr("Labelled {score:g}", score=tile.misfit.score)
        case MisfitKind.SOUNDS_OTHERWISE:
            return tr("Sounds {rating}", rating=score_name(tile.misfit.score))
