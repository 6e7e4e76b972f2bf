"""Build the Windows installer on Linux, write it to dist/, and try it under Wine.

It installs, is used, upgrades and uninstalls, and then the test suite runs on a Windows Python.
"""

import hashlib
import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import installers
import platformdirs
from check_install import SENTENCE, require, scored_takes, wait_for, write_m4a
from contents import DIST, FILE_TYPES, PROGRAM, ROOT, corpus_parser, emptied
from wine import STAND_INS, Wine, running_wine, windows_path

from fluency_desktop.errors import FluencyError
from fluency_desktop.library.classes.bundled import examples
from fluency_desktop.paths import APP_NAME
from fluency_desktop.problems import LOG_NAME
from fluency_desktop.training.corpora import speechocean

TOOLS = ("wine", "x86_64-w64-mingw32-gcc", "makensis", "micromamba", "Xvfb", "xdotool", "import")
STEPS = ("build", "install", "tests")
TOLERANCE = 0.01
UNINSTALL_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\FluencyDesktop"
UNWANTED = ("*asio*", "onnxruntime.dll", "ucrtbase.dll", *(f"{name}.dll" for name in STAND_INS))


def copy_checkout(copy: Path) -> None:
    """The working tree as it is now. The copy keeps its Windows environment and its downloads."""
    for path in copy.glob("*"):
        if path.is_file():
            path.unlink()
        elif path.name not in (".venv", ".launcher", "build"):
            shutil.rmtree(path)
    listed = installers.run("git", "-C", ROOT, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    for name in listed.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, copy / name)


def digests(folder: Path) -> dict[Path, bytes]:
    return {path: hashlib.sha256(path.read_bytes()).digest() for path in folder.rglob("*") if path.is_file()}


class Trial:
    def __init__(self, wine: Wine, folder: Path, corpus: Path | None) -> None:
        self.wine, self.folder, self.corpus = wine, folder, corpus
        self.checkout, self.installer = folder / "checkout", installers.windows_installer_path(DIST)
        self.app, self.library = wine.local_data / "Programs" / APP_NAME, wine.local_data / APP_NAME
        self.take = write_m4a(folder / "première prise.m4a")

    def bootstrap(self, *arguments: str) -> int:
        corpora = windows_path(self.corpus) if self.corpus else ""
        command = "packaging/bootstrap.py", *arguments
        return self.wine.run_python(self.wine.python, *command, folder=self.checkout, FLUENCY_CORPORA=corpora)

    def build(self) -> None:
        require(self.bootstrap("package") == 0, "the app is frozen")
        DIST.mkdir(exist_ok=True)
        installers.check_size(installers.windows_installer(self.checkout / "build/app" / PROGRAM, DIST))

    def install(self) -> None:
        for earlier in (self.app, self.library):
            shutil.rmtree(earlier, ignore_errors=True)
        require(self.wine.run(self.installer, "/S") == 0, "the installer installs")
        require(all(self.traces()), "it adds a menu entry, the file types and an uninstaller")
        require(not [path for name in UNWANTED for path in self.app.rglob(name)], "it has no unwanted DLL")
        command = (
            self.checkout / ".venv/Scripts/python.exe",
            "packaging/check_install.py",
            windows_path(self.app),
        )
        status = self.wine.run_python(*command, folder=self.checkout, PYTHONIOENCODING="utf-8")
        require(status == 0, "the install checks pass")
        self.compare_scores()
        self.use_window()
        self.upgrade_and_remove()

    def tests(self) -> None:
        require(self.bootstrap("test", "-q", "-rfEs", "--tb=short") == 0, "the test suite passes")

    def traces(self) -> list[bool]:
        """Whether each thing that the installer leaves outside its folder is there."""
        keys = [UNINSTALL_KEY, *(rf"HKCU\Software\Classes\{kind.suffix}" for kind in FILE_TYPES)]
        shortcuts = self.wine.local_data.with_name("Roaming").rglob(f"{APP_NAME}.lnk")
        return [any(shortcuts), *("FluencyDesktop" in self.wine.output("reg", "query", key) for key in keys)]

    def compare_scores(self) -> None:
        readings: list[tuple[Sequence[Path], str]] = [
            ([self.take], SENTENCE),
            ([example.path for example in examples()], examples()[0].text),
        ]
        if self.corpus:
            readings += [([take.path], take.text) for take in speechocean(self.corpus, "train")[::250]]
        gaps = []
        for paths, text in readings:
            options = "--text", text, "--json"
            linux = installers.run(Path(sys.executable).with_name("fluency"), "score", *paths, *options)
            windows = self.wine.output(self.app / "fluency.exe", "score", *map(windows_path, paths), *options)
            for here, there in zip(linux.splitlines(), windows.splitlines(), strict=True):
                gaps.append(abs(json.loads(here)["score"] - json.loads(there)["score"]))
        require(max(gaps) <= TOLERANCE, f"{len(gaps)} files score within {max(gaps):.3f} of Linux")

    def use_window(self) -> None:
        """A module that the build left out shows in the log, once the page that needs it has opened."""
        pictures = emptied(self.folder / "screenshots")

        def on_screen(*command: str | Path) -> None:
            subprocess.run(command, env=self.wine.environment, check=True)

        with self.wine.start(self.app / f"{PROGRAM}.exe", windows_path(self.take)) as window:
            try:
                require(wait_for(lambda: scored_takes(self.library) == 1), "the window fills its own library")
                on_screen("xdotool", "search", "--onlyvisible", "--name", f"^{APP_NAME}$", "windowfocus")
                for number in range(1, 10):
                    on_screen("xdotool", "key", f"ctrl+{number}", "sleep", "2")
                    on_screen("import", "-window", "root", pictures / f"page-{number}.png")
                is_sound = window.poll() is None and not (self.library / LOG_NAME).exists()
                require(is_sound and len(set(digests(pictures).values())) == 9, f"its pages open: {pictures}")
                before = digests(self.app)
                is_refused = self.wine.run(self.installer, "/S") != 0
                require(is_refused and digests(self.app) == before, "an open app is not upgraded")
            finally:
                self.wine.stop()

    def upgrade_and_remove(self) -> None:
        library, app = digests(self.library), digests(self.app)
        (self.app / "_internal/of-an-older-version.dll").touch()
        is_upgraded = self.wine.run(self.installer, "/S") == 0 and digests(self.app) == app
        require(is_upgraded, "an upgrade replaces the app")
        self.wine.run(self.app / "uninstall.exe", "/S")
        self.wine.wait()  # the uninstaller hands over to a copy of itself
        require(not self.app.exists() and not any(self.traces()), "the uninstaller removes it")
        require(library and digests(self.library) == library, "neither touched the library")


def main() -> None:
    parser = corpus_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=STEPS, default=STEPS, help="the steps to run")
    parser.add_argument(
        "--folder",
        type=Path,
        default=platformdirs.user_cache_path("fluency-desktop-wine"),
        help="where the Wine prefix and the downloads are kept between runs (default: %(default)s)",
    )
    options = parser.parse_args()
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        sys.exit(f"These programs are missing (see docs/installing.md): {', '.join(missing)}")
    folder = options.folder.resolve()
    copy_checkout(folder / "checkout")
    with running_wine(folder) as wine:
        trial = Trial(wine, folder, options.corpus and options.corpus.resolve())
        try:
            for name, step in zip(STEPS, (trial.build, trial.install, trial.tests), strict=True):
                if name in options.only:
                    step()
        except FluencyError as error:
            sys.exit(str(error))


if __name__ == "__main__":
    main()
