"""One bucket's column of the board."""

from fluency_desktop.library.anchors.curation import Bucket
from fluency_desktop.library.anchors.listening import ListeningExample, Origin
from fluency_desktop.messages.anchors import bucket_warning, origin_meaning, origin_name
from fluency_desktop.messages.scale import bucket_name, rubric
from fluency_desktop.translation import number, tr
from fluency_desktop.ui.pages.anchors.tiles import TILE_HEIGHT, TileList
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.widgets.basics import Badge, Card, ElidedLabel, Label, row
from fluency_desktop.ui.widgets.charts import BucketMark
from fluency_desktop.ui.widgets.clips import ClipButton
from fluency_desktop.ui.widgets.theme import Tone

_SUGGESTIONS_IN_VIEW = 2


class BucketColumn(Card):
    def __init__(self, context: Context, bucket: int) -> None:
        name = bucket_name(bucket)
        self.anchors = TileList(
            context, bucket, tr("Anchors for {bucket} {rating}", bucket=bucket, rating=name)
        )
        self.suggestions = TileList(
            context, bucket, tr("Suggestions for {bucket} {rating}", bucket=bucket, rating=name)
        )
        self.count, self.warning, self._suggested = (
            Label("", "muted"),
            Badge(),
            Label(tr("Suggested"), "caption"),
        )
        self.stand_in = ClipButton(context, origin_name(Origin.SYNTHETIC))
        self.stand_in.setToolTip(origin_meaning(Origin.SYNTHETIC))
        title = ElidedLabel(name, "heading")
        title.setToolTip(rubric(bucket))
        super().__init__(
            row(BucketMark(bucket), (title, 1), self.count),
            self.warning,
            self.stand_in,
            (self.anchors, 1),
            self._suggested,
            self.suggestions,
            margin=10,
        )
        self.body.setSpacing(8)

    def show_bucket(self, bucket: Bucket, stand_in: ListeningExample, *, editable: bool) -> None:
        self.count.setText(number(len(bucket.anchors)))
        self.warning.set(bucket_warning(bucket) if editable else "", Tone.WARNING)
        self.stand_in.path = stand_in.path
        self.stand_in.setVisible(not any(tile.audio for tile in bucket.anchors))
        self.anchors.show_tiles(bucket.anchors, editable=editable)
        self.suggestions.show_tiles(bucket.suggestions, editable=editable)
        self.suggestions.setFixedHeight(TILE_HEIGHT * min(_SUGGESTIONS_IN_VIEW, len(bucket.suggestions)))
        self._suggested.setText(tr("Suggested ({count})", count=len(bucket.suggestions)))
        for widget in (self._suggested, self.suggestions):
            widget.setVisible(bool(bucket.suggestions))
