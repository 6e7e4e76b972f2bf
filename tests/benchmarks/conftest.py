import shutil

import pytest

from tests.benchmarks import libraries
from tests.ui.conftest import context, microphone, open_page, open_window, settle, sound_server, window  # noqa: F401


@pytest.fixture(scope="session")
def built_libraries(tmp_path_factory):
    return tmp_path_factory.mktemp("libraries")


@pytest.fixture
def large_library(built_libraries, home):
    """Fills the test's own library folder with 50,000 takes."""
    return lambda shape="school": shutil.copytree(libraries.build(built_libraries, shape), home)
