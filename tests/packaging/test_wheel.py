import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.packaging.scripts import check_install


@pytest.mark.timeout(900)
def test_the_wheel_scores_a_file_with_the_releases_that_pip_picks_today(tmp_path, monkeypatch):
    for name in ("PIP_CONSTRAINT", "PIP_BUILD_CONSTRAINT", "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)
    environment = check_install.Environment(tmp_path / "environment")
    wheel, take = environment.build_wheel(), check_install.write_m4a(tmp_path / "take.m4a")
    with zipfile.ZipFile(wheel) as archive:
        assert {"LICENSE", "Whisper.txt", "Apache-2.0.txt"} <= {
            Path(name).name for name in archive.namelist()
        }
    environment.pip("install", "--no-compile", wheel)

    def fluency(programs, *arguments):
        done = subprocess.run([programs / "fluency", *arguments], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    fluency(environment.programs, "doctor")
    from_wheel, from_checkout = (
        json.loads(fluency(programs, "score", take, "--text", check_install.SENTENCE, "--json"))
        for programs in (environment.programs, Path(sys.executable).parent)
    )
    assert from_wheel["status"] == "scored"
    assert from_wheel["score"] == pytest.approx(from_checkout["score"], abs=0.01)
