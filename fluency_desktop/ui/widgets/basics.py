"""Labels, buttons, cards and banners in the app's look. Text that they are given is never read as markup."""

import html
from collections.abc import Callable
from itertools import pairwise
from typing import Literal

from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

from fluency_desktop.translation import tr
from fluency_desktop.ui.widgets.theme import GAP, Tone, colours, icon, paint_icon

LabelRole = Literal[
    "body", "title", "heading", "strong", "muted", "caption", "figure", "huge", "reading", "badge", "brand"
]
ButtonRole = Literal["normal", "primary", "quiet", "danger", "live", "navigation"]
STRETCH = None
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | None

_TONE_ICONS = {Tone.NEUTRAL: "info", Tone.INFO: "info"}


def row(*items: Item, gap: int = 8, margin: int = 0) -> QHBoxLayout:
    """An item is a widget, a layout, either with a stretch factor, a space in pixels, or STRETCH."""
    layout = QHBoxLayout()
    _fill(layout, items, gap, margin)
    return layout


def column(*items: Item, gap: int = GAP, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, items, gap, margin)
    return layout


def boxed(layout: QLayout) -> QWidget:
    """A widget around a layout, so that it can be hidden or stacked."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(layout: QLayout) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(boxed(layout))
    return area


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)


def tab_through(*widgets: QWidget) -> None:
    """Qt puts a widget that is added later at the very end of the Tab order."""
    for first, second in pairwise(widgets):
        QWidget.setTabOrder(first, second)


def plain_tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so users' text is escaped and always sent as HTML."""
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>") if text else ""


def restyle(widget: QWidget, **properties: object) -> None:
    """Sets properties that the style sheet selects on."""
    for name, value in properties.items():
        widget.setProperty(name, value)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def combo(name: str) -> QComboBox:
    """A drop-down list with an accessible name, which a long entry does not widen."""
    box = QComboBox()
    box.setAccessibleName(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(14)
    box.setMaxVisibleItems(18)
    # As with a button: with the focus it would take Space and the letters that the page acts on.
    box.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return box


class Label(QLabel):
    def __init__(self, text: str = "", role: LabelRole = "body", *, wrap: bool = False) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setText(text)
        self.setProperty("role", role)
        self.setWordWrap(wrap)


class ElidedLabel(Label):
    """One line that ends in an ellipsis where it does not fit, and so never widens its page."""

    def minimumSizeHint(self) -> QSize:
        return QSize(24, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        text = self.fontMetrics().elidedText(
            " ".join(self.text().split()), Qt.TextElideMode.ElideRight, box.width()
        )
        with QPainter(self) as painter:
            painter.drawText(box, int(self.alignment()), text)


class Badge(Label):
    def __init__(self, text: str = "", tone: Tone = Tone.NEUTRAL) -> None:
        super().__init__(text, "badge")
        self.setProperty("tone", tone.value)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def set(self, text: str, tone: Tone = Tone.NEUTRAL) -> None:
        """An empty text hides it."""
        self.setText(text)
        restyle(self, tone=tone.value)
        self.setVisible(bool(text))


class Glyph(QWidget):
    """An icon on its own."""

    def __init__(self, name: str, tone: Tone = Tone.NEUTRAL, side: int = 18) -> None:
        super().__init__()
        self.setFixedSize(side, side)
        self.set(name, tone)

    def set(self, name: str, tone: Tone) -> None:
        self._name, self._tone = name, tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_icon(painter, self._name, colours().tone(self._tone), QRectF(self.rect()))


class Button(QPushButton):
    """With `bare`, only the icon shows, and the text is its tooltip and accessible name."""

    def __init__(
        self,
        text: str,
        action: Callable[[], object] | None = None,
        *,
        role: ButtonRole = "normal",
        icon: str | None = None,
        bare: bool = False,
    ) -> None:
        self._icon, self._role, self._is_bare = icon, role, bare
        super().__init__()
        self.setProperty("bare", bare)
        self.setAutoDefault(False)
        self.setIconSize(QSize(18, 18))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        # A click leaves the focus where it was, so that Space and the arrow keys keep their meaning.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.set(text, icon, role)
        if action:
            self.clicked.connect(lambda: action())

    def set(self, text: str, icon: str | None = None, role: ButtonRole | None = None) -> None:
        self._icon = icon or self._icon
        self.setAccessibleName(text)
        if self._is_bare:
            self.setToolTip(plain_tooltip(text))
        else:
            gap = ("  " if self._role == "navigation" else " ") if self._icon else ""
            self.setText(gap + text.replace("&", "&&"))
        if role and role != self.property("role"):
            self._role = role
            restyle(self, role=role)
        self._tint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.EnabledChange):
            self._tint()
        super().changeEvent(event)

    def _tint(self) -> None:
        if self._icon:
            theme = colours()
            by_role = {
                "primary": "white",
                "live": "white",
                "danger": theme.error,
                "navigation": theme.sidebar_text,
            }
            self.setIcon(
                icon(self._icon, by_role.get(self._role, theme.muted) if self.isEnabled() else theme.faint)
            )


class Card(QFrame):
    """A raised panel. `body` is its column; `actions` stand to the right of the title."""

    def __init__(
        self, *items: Item, title: str = "", actions: tuple[Item, ...] = (), margin: int = 16
    ) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.title = Label(title, "heading")
        heading = [row(self.title, STRETCH, *actions)] if title else []
        self.body = column(*heading, *items, gap=10, margin=margin)
        self.setLayout(self.body)


class Header(QWidget):
    """The top of a page: its title, a line that says what it is for, and its main actions."""

    def __init__(self, title: str, subtitle: str = "", *actions: Item) -> None:
        super().__init__()
        self.title, self.subtitle = Label(title, "title"), ElidedLabel(subtitle, "muted")
        self.setLayout(row((column(self.title, self.subtitle, gap=1), 1), *actions))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)


class Stat(QWidget):
    """A figure with its caption."""

    def __init__(self, caption: str, value: str = "–") -> None:
        super().__init__()
        self.value, self.caption = Label(value, "figure"), Label(caption, "caption")
        self.setLayout(column(self.value, self.caption, gap=0))

    def set(self, value: str) -> None:
        self.value.setText(value)


class Banner(QFrame):
    """A message inside a page, hidden until it has something to say."""

    def __init__(self, *, closable: bool = True) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self._glyph, self._label, self._actions = Glyph("info"), Label(wrap=True), row()
        self._label.setMinimumHeight(34)
        self.buttons: list[Button] = []
        layout = row(self._glyph, (self._label, 1), self._actions, gap=10)
        if closable:
            layout.addWidget(
                Button(tr("Close this message"), self.hide, role="quiet", icon="close", bare=True)
            )
        layout.setContentsMargins(12, 5, 6, 5)
        self.setLayout(layout)
        self.hide()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_height()

    def _fit_height(self) -> None:
        """A size policy would cap it at the height of some other width, and cut wrapped text off."""
        self.setMaximumHeight(max(self.heightForWidth(self.width()), self.minimumSizeHint().height()))

    def text(self) -> str:
        return "" if self.isHidden() else self._label.text()

    def say(self, text: str, tone: Tone = Tone.INFO, *actions: tuple[str, Callable[[], object]]) -> None:
        self._label.setText(text)
        self._glyph.set(_TONE_ICONS.get(tone, tone.value), tone)
        self.setAccessibleName(text)
        clear(self._actions)
        self.buttons = [Button(name, action) for name, action in actions]
        for button in self.buttons:
            self._actions.addWidget(button)
        restyle(self, tone=tone.value)
        self.show()
        self._fit_height()


class EmptyState(QWidget):
    """Stands where content will be, and says how to get some."""

    def __init__(self, icon: str, title: str, text: str = "", *buttons: QWidget) -> None:
        super().__init__()
        self.title, self.text = Label(title, "heading", wrap=True), Label(text, "muted", wrap=True)
        for label in (self.title, self.text):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        disc = QFrame()
        disc.setProperty("tone", Tone.INFO.value)
        disc.setStyleSheet("border-radius: 28px")
        disc.setFixedSize(56, 56)
        disc.setLayout(row(Glyph(icon, Tone.INFO, 28)))
        actions = row(STRETCH, *buttons, STRETCH)
        middle = boxed(column(STRETCH, row(disc), 6, self.title, self.text, 8, actions, STRETCH, gap=6))
        middle.setMaximumWidth(470)
        self.setLayout(row(STRETCH, (middle, 100), STRETCH, margin=GAP))


def _fill(layout: QBoxLayout, items: tuple[Item, ...], gap: int, margin: int) -> None:
    layout.setSpacing(gap)
    layout.setContentsMargins(margin, margin, margin, margin)
    for item in items:
        content, stretch = item if isinstance(item, tuple) else (item, 0)
        if content is None:
            layout.addStretch(1)
        elif isinstance(content, int):
            layout.addSpacing(content)
        elif isinstance(content, QWidget):
            layout.addWidget(content, stretch)
        else:
            layout.addLayout(content, stretch)
