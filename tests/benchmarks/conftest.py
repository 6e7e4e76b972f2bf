import shutil
from functools import cache

import pytest

from tests.benchmarks import libraries
from tests.benchmarks.calibration import loop_seconds
from tests.ui.conftest import context, microphone, open_page, open_window, settle, sound_server, window  # noqa: F401


@pytest.fixture
def loops():
    """Turns seconds into calibrating loops, which are timed before the test and at the first call."""
    before = loop_seconds()

    @cache
    def unit():
        seconds = (before + loop_seconds()) / 2
        print(f"\nA calibrating loop: {1000 * seconds:.1f} ms")
        return seconds

    return lambda seconds: seconds / unit()


@pytest.fixture
def known_miss(request):
    """Expects the rest of the test to fail. What it has asserted so far still counts."""
    return lambda reason: request.applymarker(pytest.mark.xfail(reason=reason, strict=True))


@pytest.fixture(scope="session")
def built_libraries(tmp_path_factory):
    return tmp_path_factory.mktemp("libraries")


@pytest.fixture
def large_library(built_libraries, home):
    """Fills the test's own library folder with 50,000 takes."""
    return lambda shape="school": shutil.copytree(libraries.build(built_libraries, shape), home)
