"""A Wine prefix with a Windows Python, kept in one folder between runs."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PYTHON = "python=3.14"
USER = "Zoë Müller"  # so that the app, the library and temporary files all have a space and accents
SCREEN = "1366x768x24"
# Windows 10 has these libraries, and Wine 8 lacks them or these functions. They go in the prefix only.
STAND_INS = ("bcryptprimitives", "icuuc", "mscms")
_FILES = Path(__file__).resolve().with_name("windows")
_GAPS = _FILES / "wine-gaps.c"
_OVERRIDES = (
    "ucrtbase,mscms=n,b",
    # A new Windows has no C++ runtime, so Wine may not lend its own to an app that forgot to bring one.
    "msvcp140,msvcp140_1,msvcp140_2,vcruntime140,vcruntime140_1,vcomp140,concrt140=n",
    # No offer to fetch .NET, no entries in the desktop's menu, no debugger, and not the desktop's speakers.
    "mscoree,mshtml,winemenubuilder.exe,winedbg.exe,winepulse.drv=d",
)
_NOISE = re.compile(r"wine: Read access denied for device.*\n")  # whenever a program lists the drives


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


class Wine:
    def __init__(self, folder: Path, display: str) -> None:
        self.prefix, self.python_home = folder / "prefix", folder / "python"
        self.python = self.python_home / "python.exe"
        self.local_data = self.prefix / "drive_c/users" / USER / "AppData/Local"
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PYTHON", "QT_", "FLUENCY_"))
        }
        self.environment = inherited | {
            "ALSA_CONFIG_PATH": str(_FILES / "wine-alsa.conf"),
            "DISPLAY": display,
            "HF_HUB_DISABLE_SYMLINKS": "1",  # Wine says that it has made a link, and makes none
            "HF_HUB_ETAG_TIMEOUT": "600",  # a Windows socket refuses the longest waits that Linux allows
            "KMP_AFFINITY": "disabled",  # or torch asks Wine about NUMA nodes, and aborts
            "LC_ALL": "C.UTF-8",
            "USER": USER,
            "WINEARCH": "win64",
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": ";".join(_OVERRIDES),
            "WINEPREFIX": str(self.prefix),
        }

    def prepare(self) -> None:
        """Does nothing if an earlier run finished the same recipe."""
        stamp, recipe = self.prefix / "recipe", PYTHON + _GAPS.read_text("utf-8")
        if stamp.exists() and stamp.read_text("utf-8") == recipe:
            return
        shutil.rmtree(self.python_home, ignore_errors=True)
        source = "--override-channels", "--channel=conda-forge", "--platform=win-64"
        create = "micromamba", "create", "--quiet", "--yes", f"--prefix={self.python_home}"
        subprocess.run([*create, *source, PYTHON], check=True)
        # Packages laid out for Linux, in a folder that Windows could not tell from Lib.
        shutil.rmtree(self.python_home / "lib")
        # The name that python.org's installer gives it.
        shutil.copyfile(self.python_home / "LICENSE_PYTHON.txt", self.python_home / "LICENSE.txt")
        self.run("winecfg", "-v", "win10")
        self.stop()
        system = self.prefix / "drive_c/windows/system32"
        shutil.copyfile(self.python_home / "ucrtbase.dll", system / "ucrtbase.dll")
        for name in STAND_INS:
            compiler = "x86_64-w64-mingw32-gcc", "-shared", f"-D{name.upper()}"
            subprocess.run([*compiler, "-o", system / f"{name}.dll", _GAPS, "-ladvapi32"], check=True)
        stamp.write_text(recipe, "utf-8")

    def start(
        self, *command: str | Path, folder: Path | None = None, is_quiet: bool = False, **settings: str
    ) -> subprocess.Popen[str]:
        # Through pipes, since a Windows Python does not take Wine's handle of a file or a terminal.
        return subprocess.Popen(
            ["wine", *command],
            cwd=folder or self.prefix.parent,
            env=self.environment | settings,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if is_quiet else subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, *command: str | Path, folder: Path | None = None, **settings: str) -> int:
        """Shows the program's output as it comes, and returns its exit status."""
        with self.start(*command, folder=folder, is_quiet=False, **settings) as process:
            for line in process.stdout or ():
                print(_NOISE.sub("", line), end="", flush=True)
        return process.returncode

    def output(self, *command: str | Path) -> str:
        return self.start(*command, is_quiet=True).communicate()[0]

    def run_python(self, *command: str | Path, folder: Path, **settings: str) -> int:
        """Only Python is told where its libraries are, so that an installed app must bring its own."""
        libraries = windows_path(self.python_home / "Library/bin")
        return self.run(*command, folder=folder, WINEPATH=libraries, **settings)

    def wait(self) -> None:
        """Until every program in the prefix has ended."""
        subprocess.run(["wineserver", "--wait"], env=self.environment, check=True)

    def stop(self) -> None:
        subprocess.run(["wineserver", "--kill"], env=self.environment, check=False)
        self.wait()


@contextmanager
def running_wine(folder: Path) -> Iterator[Wine]:
    """On a virtual screen of its own."""
    folder.mkdir(parents=True, exist_ok=True)
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", SCREEN]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        assert screen.stdout
        wine = Wine(folder, f":{screen.stdout.readline().strip()}")
        try:
            wine.prepare()
            for setting in ("Managed", "Decorated"):  # the screen has no window manager, so Wine is one
                wine.output("reg", "add", r"HKCU\Software\Wine\X11 Driver", "/v", setting, "/d", "N", "/f")
            wine.stop()
            yield wine
        finally:
            wine.stop()
            screen.terminate()
