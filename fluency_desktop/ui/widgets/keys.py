"""Single keys that act while a page shows, or while a part of it has the focus."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget


def bind_page_keys(page: QWidget, actions: Mapping[str, Callable[[], object]]) -> None:
    """While the page shows they act wherever the focus is, so that no list or button can take them."""
    for key, action in actions.items():
        QShortcut(QKeySequence(key), page, action, autoRepeat=False)


def bind_keys(
    widget: QWidget, actions: Mapping[str, Callable[[], object]], *, with_children: bool = True
) -> None:
    """A key that is held down acts once: it must not label or delete a run of takes."""
    scope = Qt.ShortcutContext
    for key, action in actions.items():
        shortcut = QShortcut(QKeySequence(key), widget)
        shortcut.setContext(scope.WidgetWithChildrenShortcut if with_children else scope.WidgetShortcut)
        shortcut.setAutoRepeat(False)
        shortcut.activated.connect(action)
