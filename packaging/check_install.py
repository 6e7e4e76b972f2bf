"""Use an installed copy as a person would: the doctor, a score, the window, a second launch, and a class.

python packaging/check_install.py FOLDER    the folder that holds the frozen app's two programs
python packaging/check_install.py source    installs the wheel, and then this repository's git URL, elsewhere
"""

import json
import os
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import av

from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.encode import to_frame
from fluency_desktop.audio.samples import RATE
from fluency_desktop.library.classes.bundled import bundled_audio, bundled_sets
from fluency_desktop.library.storage.schema import DATABASE
from fluency_desktop.problems import LOG_NAME
from fluency_desktop.translation import LOCALE_VARIABLE

ROOT = Path(__file__).resolve().parent.parent
SENTENCE = bundled_sets()[0].texts[0]  # the one that Practice opens on
# As Excel saves it on a Russian Windows, in a code page that is not the one this computer uses.
ROSTER = ("Анна Иванова", "Дмитрий Соколов", "Екатерина Смирнова", "Михаил Кузнецов", "Ольга Попова")


def require(condition: object, what: str) -> None:
    print(f"{'ok' if condition else 'FAILED':<8} {what}", flush=True)
    if not condition:
        sys.exit(1)


def wait_for(condition: Callable[[], object], seconds: float = 90) -> bool:
    deadline = time.monotonic() + seconds
    while not (is_met := bool(condition())) and time.monotonic() < deadline:
        time.sleep(0.03)
    return is_met


def write_m4a(path: Path) -> Path:
    with path.open("wb") as file, av.open(file, "w", "ipod") as container:
        stream = container.add_stream("aac", RATE, layout="mono")
        container.mux([*stream.encode(to_frame(decode(bundled_audio(SENTENCE)))), *stream.encode(None)])
    return path


def scored_takes(library: Path) -> int:
    address = f"{(library / DATABASE).as_uri()}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, uri=True)) as connection:
        return int(connection.execute("SELECT count(score) FROM take_details").fetchone()[0])
    return 0


def check(programs: Path, *, is_frozen: bool) -> None:
    with tempfile.TemporaryDirectory(prefix="Zoë Müller ", ignore_cleanup_errors=True) as folder:
        home = Path(folder)
        library, take = home / "library", write_m4a(home / "première prise.m4a")
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        environment |= {"FLUENCY_HOME": str(library), "HOME": folder, "PYTHONUTF8": "1"}

        def fluency(*arguments: str | Path, **settings: str) -> subprocess.CompletedProcess[str]:
            command, changed = [programs / "fluency", *arguments], environment | settings
            return subprocess.run(command, cwd=home, env=changed, capture_output=True, encoding="utf-8")

        def launch() -> subprocess.Popen[bytes]:
            return subprocess.Popen([programs / "fluency-desktop", take.name], cwd=home, env=environment)

        doctor = fluency("doctor")
        print(doctor.stdout + doctor.stderr)
        require(doctor.returncode == 0, "fluency doctor passes")
        scored = fluency("score", take, "--text", SENTENCE, "--json")
        require(scored.stdout and json.loads(scored.stdout)["score"], "fluency score scores an m4a")
        polish = fluency("score", take, "--text", SENTENCE, **{LOCALE_VARIABLE: "pl_PL"})
        require(re.search(r": [1-5],\d\d ", polish.stdout), "a Polish score has a decimal comma")
        if is_frozen:
            require("speaks a new" in doctor.stdout and "PortAudio V" in doctor.stdout, "voice and PortAudio")
            require("source install" in fluency("train").stderr, "fluency train says what it needs")
        window = launch()
        try:
            require(wait_for(lambda: scored_takes(library) == 1), "the window opens and scores an m4a")
            require(launch().wait(90) == 0, "a second launch ends")
            require(wait_for(lambda: scored_takes(library) == 2), "the first window scores its file")
        finally:
            window.terminate()
            window.wait(60)
        (home / "class.csv").write_text("\n".join(("Name", *ROSTER)), "cp1251")
        named, group = take.rename(home / f"{ROSTER[0]}.m4a"), ("--class", "7B")
        imported = fluency(
            "import", named, *group, "--assignment", "Week 1", "--text", SENTENCE, "--roster", "class.csv"
        )
        fluency("export", *group, "grades.xlsx")
        require(scored_takes(library) == 3 and (home / "grades.xlsx").is_file(), "a class goes in and out")
        said = imported.stdout + imported.stderr
        require(all(name in said for name in ROSTER[1:]), "a Russian roster's missing students are named")
        require(not (library / LOG_NAME).exists(), "no problem was logged")
        require(not list(home.rglob(".onnxruntime")), "ONNX Runtime kept no telemetry")


class Environment:
    """A new virtual environment, which knows nothing of the lock."""

    def __init__(self, folder: Path) -> None:
        venv.create(folder, with_pip=True)
        self.folder, self.programs = folder, folder / ("Scripts" if os.name == "nt" else "bin")

    def pip(self, *arguments: str | Path) -> None:
        subprocess.run([self.programs / "python", "-I", "-m", "pip", "-q", *arguments], check=True)

    def build_wheel(self) -> Path:
        self.pip("wheel", "--no-deps", "--wheel-dir", self.folder, ROOT)
        return next(self.folder.glob("*.whl"))


def check_source_installs() -> None:
    with tempfile.TemporaryDirectory(prefix="fluency source ") as folder:
        environment = Environment(Path(folder))
        for source in (environment.build_wheel(), f"git+{ROOT.as_uri()}"):
            print(f"From {source}", flush=True)
            environment.pip("install", "--no-compile", source)
            check(environment.programs, is_frozen=False)
            environment.pip("uninstall", "--yes", "fluency-desktop")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["source"]:
            check_source_installs()
        case [place]:
            check(Path(place).resolve(), is_frozen=True)
        case _:
            sys.exit(__doc__)
