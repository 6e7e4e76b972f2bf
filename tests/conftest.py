import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["FLUENCY_LOCALE"] = "en_GB"
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real library."""
    monkeypatch.setenv("FLUENCY_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def corpora():
    if not os.environ.get("FLUENCY_CORPORA"):
        pytest.skip("FLUENCY_CORPORA is not set")
    return Path(os.environ["FLUENCY_CORPORA"]).resolve()
