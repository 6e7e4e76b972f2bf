import pytest

from fluency_desktop.library.storage.store import Library


@pytest.fixture
def library(home):
    with Library(home) as opened:
        yield opened
