"""A language in which every message wears brackets, and the means to find texts that wear none."""

import html
import re

from PySide6.QtCore import QAbstractListModel, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
    QTextEdit,
    QWidget,
)

# Its dates and its “and” have no Latin letters, and its numbers have a decimal comma.
LOCALE = "el_GR"
_ROLES = Qt.ItemDataRole
_TEXT_ROLES = (
    _ROLES.DisplayRole,
    _ROLES.ToolTipRole,
    _ROLES.AccessibleTextRole,
    _ROLES.AccessibleDescriptionRole,
)
_GETTERS = {
    QWidget: ("windowTitle", "toolTip", "accessibleName", "accessibleDescription"),
    QLabel | QAbstractButton | QAbstractSpinBox: ("text",),
    QLineEdit: ("text", "placeholderText"),
    QComboBox: ("placeholderText",),
    QTextEdit | QPlainTextEdit: ("toPlainText", "placeholderText"),
}
_LETTER_OR_DECIMAL_POINT = re.compile(r"[A-Za-z]|\d\.\d\d?(?!\d)")
_KEY_OR_GRADE = re.compile(r"[A-Z]|Ctrl\+\w+")
_FRAGMENT = re.compile(r"(?<=[A-Za-z’,]) ‹⟦[a-z]|[a-z›]⟧ ⟦[a-z]")


def pseudo_translate(catalogue):
    """“Delete {name}” becomes “⟦Delete ‹{name}›⟧”."""

    def marked(message):
        return "⟦" + re.sub(r"\{[^}]*\}", r"‹\g<0>›", message) + "⟧"

    catalogue.locale, catalogue.fuzzy = LOCALE, False
    for message in catalogue:
        if message.id:
            message.string = tuple(map(marked, message.id)) if message.pluralizable else marked(message.id)
    return catalogue


def outside_messages(text):
    """The stretches that no translator sees. What fills a message's place is one of them."""
    marks = []
    for piece in re.split("([⟦⟧‹›])", text):
        if piece in ("⟦", "‹"):
            marks.append(piece)
        elif piece in ("⟧", "›"):
            del marks[-1:]
        elif marks[-1:] != ["⟦"]:
            yield piece


def escapes(texts, names, sentences):
    """The texts with a fragment in them, or with anything but messages, `names` and runs of `sentences`."""
    longest_first = sorted(filter(str.split, names), key=len, reverse=True)
    known = re.compile("|".join(r"\s+".join(map(re.escape, name.split())) for name in longest_first))
    read = _words(" ".join(sentences))

    def is_users(stretch):
        parts = filter(_LETTER_OR_DECIMAL_POINT.search, re.split(r"[·()\n\t]", known.sub("·", stretch)))
        return all(
            _KEY_OR_GRADE.fullmatch(part) or (_words(part).strip() and _words(part) in read) for part in parts
        )

    return sorted(t for t in texts if _FRAGMENT.search(t) or not all(map(is_users, outside_messages(t))))


def _words(text):
    return " ".join(["", *re.findall(r"[a-z']+", text.lower()), ""])


def texts_in(root):
    """Of hidden widgets too."""
    for widget in (root, *root.findChildren(QWidget)):
        for kind, getters in _GETTERS.items():
            if isinstance(widget, kind):
                yield from (_plain(getattr(widget, getter)()) for getter in getters)
        if isinstance(widget, QTabBar):
            yield from map(widget.tabText, range(widget.count()))
        elif isinstance(widget, QComboBox):
            yield from map(widget.itemText, range(widget.count()))
        elif isinstance(widget, QAbstractItemView) and not isinstance(widget, QHeaderView):
            yield from (_plain(text) for text in _cells(widget.model()) if isinstance(text, str))
    yield from (action.text() for action in root.findChildren(QAction))


def _cells(model):
    is_list = isinstance(model, QAbstractListModel) or model.inherits("QAbstractListModel")
    for column in range(1 if is_list else model.columnCount()):
        for role in _TEXT_ROLES:
            yield model.headerData(column, Qt.Orientation.Horizontal, role)
            yield from (model.index(row, column).data(role) for row in range(min(40, model.rowCount())))


def _plain(text):
    return html.unescape(re.sub("<[^>]+>", "\n", text)) if text.startswith("<qt>") else text
