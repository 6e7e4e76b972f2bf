"""Lets widgets follow state that knows nothing of them."""

from collections.abc import Callable


class Event[**P]:
    """Calls its listeners at once, in the order in which they were connected."""

    def __init__(self) -> None:
        self._listeners: list[Callable[P, object]] = []

    def connect(self, listener: Callable[P, object]) -> None:
        self._listeners.append(listener)

    def disconnect(self, listener: Callable[P, object]) -> None:
        self._listeners.remove(listener)

    def emit(self, *values: P.args, **named: P.kwargs) -> None:
        for listener in tuple(self._listeners):
            listener(*values, **named)
