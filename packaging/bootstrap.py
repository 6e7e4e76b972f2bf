"""Set up a private environment in the checkout, with the versions in packaging/lock.txt, and use it.

python3 packaging/bootstrap.py app [FILE...]         open the app
python3 packaging/bootstrap.py check                 run the quick checks
python3 packaging/bootstrap.py test [OPTION...]      run pytest alone
python3 packaging/bootstrap.py package [OPTION...]   build this system's installers
python3 packaging/bootstrap.py windows [OPTION...]   on Linux: build the Windows installer, test it in Wine
python3 packaging/bootstrap.py lock [--upgrade]      bring the lock in step with pyproject.toml, or renew it
"""

# Older Pythons must be able to read this file, to hand over to the one in .python-version.
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON = (ROOT / ".python-version").read_text("utf-8").strip()
LOCK = ROOT / "packaging" / "lock.txt"
ENVIRONMENT = ROOT / ".venv"
LAUNCHER = ROOT / ".launcher"
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
# pip takes the second for its build environments since 25.3, and the first before. It would split a path.
LOCKED = {"PIP_CONSTRAINT": LOCK.as_uri(), "PIP_BUILD_CONSTRAINT": LOCK.as_uri()}
CHECKS = (
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["lint-imports"],
    ["pytest", "-n", "2", "--dist=worksteal"],
)


def run(program: str, *arguments: str, folder: Path = ROOT, **settings: str) -> None:
    command = [str(ENVIRONMENT / PROGRAMS / program), *arguments]
    status = subprocess.call(command, cwd=folder, env={**os.environ, **settings})
    if status:
        sys.exit(status)


def install(*arguments: str) -> None:
    """Install once for each state of the requirements, so that later launches need no network."""
    wanted = (ROOT / "pyproject.toml").read_bytes() + LOCK.read_bytes() + repr(arguments).encode()
    stamp = ENVIRONMENT / f"installed-{hashlib.sha256(wanted).hexdigest()[:16]}"
    if stamp.exists():
        return
    print("Setting up; the first time takes a few minutes.", flush=True)
    settings = ENVIRONMENT / "pyvenv.cfg"
    if not settings.exists() or f"version = {PYTHON}." not in settings.read_text("utf-8"):
        venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
    run("python", "-m", "pip", "install", "--quiet", "--no-compile", *arguments, folder=ROOT, **LOCKED)
    stamp.touch()


def lock(*options: str) -> None:
    """One list for every system. As constraints, it leaves the source of each file to pip."""
    install("uv")
    wanted = "pyproject.toml", "--all-extras", "--group=build", "--group=lock"
    reach = "--universal", f"--python-version={PYTHON}"
    output = f"--output-file={LOCK}", "--no-header", "--no-annotate", "--quiet"
    run("uv", "pip", "compile", "--system-certs", *wanted, *reach, *output, *options)


def hand_over() -> int:
    """Runs this command again in the project's Python, which uv finds on this computer or downloads."""
    python = str(LAUNCHER / PROGRAMS / "python")
    if not any((LAUNCHER / PROGRAMS).glob("uv*")):
        venv.create(LAUNCHER, clear=True, with_pip=True, symlinks=os.name != "nt")
        if status := subprocess.call(
            [python, "-m", "pip", "install", "--quiet", "uv"], env={**os.environ, **LOCKED}
        ):
            return status
    again = "--no-project", f"--python={PYTHON}", "python", __file__, *sys.argv[1:]
    return subprocess.call([python, "-m", "uv", "run", "--system-certs", *again])


def main() -> None:
    if "{}.{}".format(*sys.version_info) != PYTHON:
        sys.exit(hand_over())
    command, *arguments = sys.argv[1:] or [""]
    if command == "app":
        install("--editable", ".")
        run("fluency-desktop", *arguments, folder=Path.cwd())
    elif command == "check" and not arguments:
        install("--editable", ".[dev]")
        for check in CHECKS:
            run(*check, OMP_NUM_THREADS="1")  # each of pytest's two processes has a core
    elif command == "test":
        install("--editable", ".[dev]")
        run("pytest", *arguments)
    elif command == "package":
        install("--editable", ".[package]")
        run("python", "packaging/build.py", *arguments)
    elif command == "windows":
        install("--editable", ".")
        run("python", "packaging/check_windows.py", *arguments)
    elif command == "lock":
        lock(*arguments)
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main()
