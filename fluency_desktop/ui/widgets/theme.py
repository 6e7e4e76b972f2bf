"""Colours, type and icons, in light and dark."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import cache
from string import Template
from typing import cast

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from fluency_desktop.paths import RESOURCES

ICONS = RESOURCES / "icons"
GAP = 12
# Shapes can be brighter than text, in either theme.
BUCKET_FILLS = ("#ef5269", "#f7853a", "#f0b420", "#43b863", "#16b3b0")
_is_on_paper = ContextVar("is_on_paper", default=False)


class Appearance(StrEnum):
    SYSTEM = "system"
    LIGHT = "light"
    DARK = "dark"


class Tone(StrEnum):
    NEUTRAL = "neutral"
    INFO = "info"
    SUCCESS = "success"
    WARNING = "warning"
    ERROR = "error"


@dataclass(frozen=True)
class Colours:
    window: str
    card: str
    well: str
    hover: str
    line: str
    outline: str
    text: str
    muted: str
    faint: str
    focus: str
    accent: str
    accent_hover: str
    accent_text: str
    accent_soft: str
    success: str
    success_soft: str
    warning: str
    warning_soft: str
    error: str
    error_soft: str
    demo: str  # the demo reading, wherever it stands beside a take
    sidebar: str
    toast: str
    buckets: tuple[str, str, str, str, str]
    live: str = "#d32f45"
    sidebar_text: str = "#d3d7ea"
    sidebar_muted: str = "#939bbd"

    def bucket(self, bucket: int) -> str:
        return self.buckets[bucket - 1]

    def tone(self, tone: Tone) -> str:
        return (self.muted, self.accent_text, self.success, self.warning, self.error)[list(Tone).index(tone)]

    def wash(self, tone: Tone) -> str:
        """The ground that a tone's text stands on."""
        washes = (self.well, self.accent_soft, self.success_soft, self.warning_soft, self.error_soft)
        return washes[list(Tone).index(tone)]


LIGHT = Colours(
    window="#f4f5fa", card="#ffffff", well="#f2f3f9", hover="#e7e9f3", line="#e4e6f0", outline="#cfd3e2",
    text="#191c2f", muted="#5c637c", faint="#8f96ad", focus="#191c8f",
    accent="#4f4de0", accent_hover="#413fc8", accent_text="#4341cc", accent_soft="#ebebfe",
    success="#11734b", success_soft="#e2f5ec", warning="#8f5200", warning_soft="#fef1d8",
    error="#ba2139", error_soft="#fde9ec", demo="#0b7f78", sidebar="#181b36", toast="#23274a",
    buckets=("#c42b45", "#c2540f", "#946c00", "#2b7f3b", "#0a7a80"),
)  # fmt: skip
DARK = Colours(
    window="#12141f", card="#1b1e2d", well="#24283a", hover="#2c3046", line="#2b2f43", outline="#3e435c",
    text="#eceef7", muted="#a3a9c2", faint="#717892", focus="#d0d1ff",
    accent="#5b59ea", accent_hover="#6866ee", accent_text="#a9a9ff", accent_soft="#2b2c58",
    success="#62d6a0", success_soft="#16342c", warning="#f5bd5f", warning_soft="#3a2f1b",
    error="#ff909f", error_soft="#41202b", demo="#4fd6c9", sidebar="#0b0c16", toast="#383d63",
    buckets=("#ff8496", "#ffa066", "#ebc653", "#7bd689", "#4fd6d9"),
)  # fmt: skip


def colours() -> Colours:
    """The colours in use. A widget that paints itself asks each time that it paints."""
    if _is_on_paper.get():
        return LIGHT
    return DARK if QApplication.palette().window().color().lightness() < 128 else LIGHT


@contextmanager
def light_colours() -> Iterator[None]:
    """For printing, on any thread."""
    token = _is_on_paper.set(True)
    try:
        yield
    finally:
        _is_on_paper.reset(token)


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def font(pixels: int, weight: QFont.Weight = QFont.Weight.Normal) -> QFont:
    result = QFont(_font_family())
    result.setPixelSize(pixels)
    result.setWeight(weight)
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    return result


def apply_theme(appearance: Appearance) -> None:
    app = cast(QApplication, QApplication.instance())
    system_is_dark = app.styleHints().colorScheme() is Qt.ColorScheme.Dark
    is_dark = system_is_dark if appearance is Appearance.SYSTEM else appearance is Appearance.DARK
    chosen = DARK if is_dark else LIGHT
    if not app.styleSheet():
        app.setStyle("Fusion")
        app.setWindowIcon(QIcon(str(ICONS / "app.svg")))
    elif chosen is colours():
        return
    app.setPalette(_palette(chosen))
    sheet = Template((RESOURCES / "theme.qss").read_text("utf-8"))
    app.setStyleSheet(sheet.substitute(asdict(chosen), icons=ICONS.as_posix()))
    # Last, since a first style sheet brings back Windows' own fonts for tables, menus and dialogs.
    app.setFont(font(13))


def icon(name: str, colour: str | None = None) -> QIcon:
    """One of resources/icons/shapes.toml, in the theme's muted colour unless another is given."""
    return _icon(name, colour or colours().muted)


def paint_icon(painter: QPainter, name: str, colour: str, box: QRectF) -> None:
    drawing = (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="currentColor" '
        f'stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round">{_shapes()[name]}</svg>'
    )
    QSvgRenderer(QByteArray(drawing.replace("currentColor", colour).encode())).render(painter, box)


@cache
def _icon(name: str, colour: str) -> QIcon:
    result = QIcon()
    for side in (18, 36, 72):
        pixmap = QPixmap(side, side)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            paint_icon(painter, name, colour, QRectF(0, 0, side, side))
        result.addPixmap(pixmap)
    return result


@cache
def _shapes() -> dict[str, str]:
    return tomllib.loads((ICONS / "shapes.toml").read_text("utf-8"))


@cache
def _font_family() -> str:
    for path in sorted((RESOURCES / "fonts").glob("*.otf")):
        QFontDatabase.addApplicationFontFromData(QByteArray(path.read_bytes()))
    return "Inter"


def _palette(chosen: Colours) -> QPalette:
    palette, role = QPalette(QColor(chosen.card), QColor(chosen.window)), QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText), chosen.text),
        ((role.Base,), chosen.card),
        ((role.AlternateBase,), chosen.well),
        ((role.PlaceholderText,), chosen.muted),
        ((role.Highlight, role.Accent), chosen.accent),
        ((role.HighlightedText,), "white"),
        ((role.Link,), chosen.accent_text),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    return palette
