"""A keypad of pictures, for a child who reads little."""

from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QWidget

from fluency_desktop.library.classes.secret_pictures import LENGTH, Picture
from fluency_desktop.translation import tr, tr_later
from fluency_desktop.ui.widgets.basics import STRETCH, Button, Label, column, restyle, row
from fluency_desktop.ui.widgets.theme import ICONS, icon

_NAMES = {
    Picture.SUN: tr_later("Sun"),
    Picture.CAT: tr_later("Cat"),
    Picture.APPLE: tr_later("Apple"),
    Picture.CAR: tr_later("Car"),
    Picture.FISH: tr_later("Fish"),
    Picture.TREE: tr_later("Tree"),
    Picture.BALL: tr_later("Ball"),
    Picture.HEART: tr_later("Heart"),
    Picture.HOUSE: tr_later("House"),
    Picture.MOON: tr_later("Moon"),
    Picture.FLOWER: tr_later("Flower"),
    Picture.BOAT: tr_later("Boat"),
}
_COLUMNS = 4
_KEY_SIDE, _SLOT_SIDE = 60, 34


def _drawing(picture: Picture) -> QIcon:
    return QIcon(str(ICONS / "pictures" / f"{picture}.svg"))


class PicturePad(QWidget):
    entered = Signal(object)  # a tuple of pictures

    def __init__(self) -> None:
        super().__init__()
        self._pressed: list[Picture] = []
        self._shows_pictures = False
        self.keys = {picture: self._key(picture) for picture in Picture}
        self.slots = [Label() for _ in range(LENGTH)]
        for slot in self.slots:
            slot.setObjectName("slot")
            slot.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.undo_button = Button(tr("Take one back"), self._take_back, role="quiet", icon="undo", bare=True)
        grid = QGridLayout()
        grid.setSpacing(10)
        for place, key in enumerate(self.keys.values()):
            grid.addWidget(key, *divmod(place, _COLUMNS))
        balance = self.undo_button.sizeHint().width() + 10
        slots = row(STRETCH, balance, *self.slots, self.undo_button, STRETCH, gap=10)
        self.setLayout(column(slots, row(STRETCH, grid, STRETCH), gap=16))

    def start(self, *, shows_pictures: bool = False) -> None:
        """The pressed pictures show only to one who is choosing them, since others may be watching."""
        self._pressed, self._shows_pictures = [], shows_pictures
        self._show_pressed()

    def _key(self, picture: Picture) -> Button:
        key = Button("", partial(self._press, picture))
        key.setObjectName("picture")
        key.setAccessibleName(tr(_NAMES[picture]))
        key.setIcon(_drawing(picture))
        key.setIconSize(QSize(_KEY_SIDE, _KEY_SIDE))
        return key

    def _press(self, picture: Picture) -> None:
        # No secret has a picture twice, so a double click does no harm.
        if picture not in self._pressed and len(self._pressed) < LENGTH:
            self._pressed.append(picture)
            self._show_pressed()
            if len(self._pressed) == LENGTH:
                self.entered.emit(tuple(self._pressed))

    def _take_back(self) -> None:
        self._pressed.pop()
        self._show_pressed()

    def _show_pressed(self) -> None:
        for slot in self.slots[len(self._pressed) :]:
            slot.clear()
            restyle(slot, filled=False)
        for slot, picture in zip(self.slots, self._pressed, strict=False):
            shown = _drawing(picture) if self._shows_pictures else icon("lock")
            slot.setPixmap(shown.pixmap(_SLOT_SIDE))
            restyle(slot, filled=True)
        self.undo_button.setEnabled(0 < len(self._pressed) < LENGTH)
