"""Build the self-contained app for this system, and write its installers to dist/."""

import subprocess
import sys
from pathlib import Path

import contents
import installers
from contents import BUILD, DIST, PACKAGING, PROGRAM

from fluency_desktop.errors import FluencyError

WRAPPERS = {
    "linux": (installers.debian_package, installers.portable_archive),
    "win32": (),  # the compiler of 64-bit installers is NSIS for Linux: see check_windows.py
    "darwin": (installers.disk_image,),
}


def build(corpus: Path | None) -> None:
    contents.add_voice()
    contents.add_anchor_audio(corpus)
    contents.add_licences()
    folders = "--distpath", str(BUILD / "app"), "--workpath", str(BUILD / "work")
    freeze = sys.executable, "-m", "PyInstaller", "--noconfirm", "--clean", "--log-level=WARN", *folders
    subprocess.run([*freeze, PACKAGING / "fluency.spec"], check=True)
    print(f"The app is in {BUILD / 'app'}.")
    DIST.mkdir(exist_ok=True)
    for wrap in WRAPPERS[sys.platform]:
        installers.check_size(wrap(BUILD / "app" / PROGRAM, DIST))
    if not corpus:
        print("No corpus was named, so the bundled anchors score but cannot be heard.")


def main() -> None:
    try:
        build(contents.corpus_parser(__doc__).parse_args().corpus)
    except FluencyError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
