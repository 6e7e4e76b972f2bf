"""The built .deb and archive in a clean Debian root: no Python, no network, and an ordinary user.

Run it as root after a build, with debootstrap, Xvfb and xdotool installed. FLUENCY_CLEAN_ROOT may name a
folder to keep the root in between runs.
"""

import hashlib
import os
import shutil
import statistics
import subprocess
import time
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pytest

from fluency_desktop.analysis.analyse import analyse
from fluency_desktop.analysis.records import Status, WordStatus
from fluency_desktop.analysis.text.prompt import Prompt
from fluency_desktop.audio.samples import resample
from fluency_desktop.library.classes.bundled import bundled_audio
from fluency_desktop.library.storage.store import Library
from fluency_desktop.ui.shell.context import Context
from fluency_desktop.ui.shell.main_window import MainWindow
from fluency_desktop.ui.shell.process import interpreter_tuned_for_qt
from tests.packaging.scripts import ROOT, check_install

pytestmark = pytest.mark.timeout(900)

HOME = "/home/Zoë Müller"
LIBRARY = f"{HOME}/.local/share/Fluency Desktop"
NEW_SENTENCE = "Our neighbour paints her garden fence every summer."
SPEAKER_RATE = 44_100
# A speaker that writes what it is given to a file.
ALSA = (
    'pcm.!default { type asym playback.pcm { type plug slave { pcm { type file file "/tmp/heard.raw" '
    f"slave.pcm null }} format FLOAT_LE channels 1 rate {SPEAKER_RATE} }} }} }}"
)
wait_for = check_install.wait_for


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


class Computer:
    def __init__(self, root, display):
        self.root, self.display = root, display

    def path(self, inside):
        return self.root / inside.lstrip("/")

    def as_admin(self, *command):
        settings = "PATH=/usr/sbin:/usr/bin", "DEBIAN_FRONTEND=noninteractive"
        return run("chroot", self.root, "env", "-i", *settings, *command)

    def as_user(self, *command):
        """The command line that runs it there, in a network namespace that has no way out."""
        enter = 'mount -t proc proc "$0/proc" && exec chroot --userspec=1000:1000 --groups=1000 "$0" "$@"'
        settings = f"HOME={HOME}", "PATH=/usr/bin", "LANG=C.UTF-8", f"DISPLAY={self.display}"
        return ["unshare", "--net", "--mount", "sh", "-c", enter, self.root, "env", "-i", *settings, *command]

    def xdotool(self, *arguments):
        command = ["env", f"DISPLAY={self.display}", "xdotool", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True).stdout.strip()

    def window(self, title):
        search = "search", "--onlyvisible", "--name", f"^{title}$"
        assert wait_for(lambda: self.xdotool(*search), 30), f"no window is called {title}"
        return self.xdotool(*search)

    def click(self, window, place):
        self.xdotool("mousemove", "--window", window, place.x(), place.y(), "click", 1)

    @contextmanager
    def app(self, *arguments, program="fluency-desktop"):
        with subprocess.Popen(self.as_user(program, *arguments)) as process:
            try:
                yield self.window("Fluency Desktop")
            finally:
                process.terminate()
        assert process.returncode == 0
        assert not self.path(f"{LIBRARY}/problems.log").exists()

    def scored_takes(self):
        return check_install.scored_takes(self.path(LIBRARY))


@pytest.fixture(scope="module")
def display():
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x720x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield server.stdout.readline().strip()
        server.terminate()


@pytest.fixture(scope="module")
def computer(display, tmp_path_factory):
    root = Path(os.environ.get("FLUENCY_CLEAN_ROOT") or tmp_path_factory.mktemp("debian")) / "root"
    if not root.exists():
        run("debootstrap", "--variant=minbase", "bookworm", root)
    computer = Computer(root, f":{display}")
    shutil.copyfile(next((ROOT / "dist").glob("*.deb")), computer.path("/tmp/app.deb"))
    computer.as_admin("apt-get", "update")
    computer.as_admin("apt-get", "install", "-y", "--reinstall", "--no-install-recommends", "/tmp/app.deb")
    shutil.rmtree(computer.path(HOME), ignore_errors=True)
    computer.path(HOME).mkdir()
    computer.path(f"{HOME}/.asoundrc").write_text(ALSA)
    check_install.write_m4a(computer.path(f"{HOME}/première prise.m4a"))
    run("chown", "-R", "1000:1000", computer.path(HOME))
    # The X server stays outside, so that it cannot lend the root a library that the package forgot.
    sockets = computer.path("/tmp/.X11-unix")
    shutil.rmtree(sockets, ignore_errors=True)
    sockets.mkdir()
    (sockets / f"X{display}").hardlink_to(f"/tmp/.X11-unix/X{display}")
    assert not list(root.glob("usr/bin/python*")) + list(root.glob("usr/lib/*/libpython*"))
    return computer


@pytest.fixture
def own_text_button(computer, qtbot, home):
    """Where it is on that screen, from the same window laid out here."""
    with computer.app() as installed:
        size = dict(
            line.split("=") for line in computer.xdotool("getwindowgeometry", "--shell", installed).split()
        )
    with interpreter_tuned_for_qt(), closing(Context(Library(home))) as context:
        window = MainWindow(context)
        qtbot.addWidget(window)
        window.show_page("practice")
        window.resize(int(size["WIDTH"]), int(size["HEIGHT"]))
        window.show()
        qtbot.waitUntil(lambda: context.tasks.is_idle, timeout=30_000)
        qtbot.wait(300)
        button = window.page("practice").picker.own_text_button
        return button.mapTo(window, button.rect().center())


def test_download_sizes():
    for path in (ROOT / "dist").iterdir():
        print(f"\n{path.name}: {path.stat().st_size / 1e6:.0f} MB")


def test_the_package_names_every_library_that_it_needs(computer):
    # GTK is only for desktops that have it.
    find = "find /opt/fluency-desktop -type f -name '*.so*' ! -name libqgtk3.so -exec ldd {} +"
    report = computer.as_admin("LD_LIBRARY_PATH=/opt/fluency-desktop/_internal", "sh", "-c", find)
    assert not {line.strip() for line in report.splitlines() if "not found" in line}
    print("\n" + run(*computer.as_user("fluency", "doctor")))


def test_it_scores_an_m4a_and_one_from_a_second_launch(computer):
    with computer.app(f"{HOME}/première prise.m4a"):
        assert wait_for(lambda: computer.scored_takes() == 1)
        run(*computer.as_user("fluency-desktop", f"{HOME}/première prise.m4a"))
        assert wait_for(lambda: computer.scored_takes() == 2)


def test_every_page_and_help_open(computer):
    """A module or a file that the build left out would show up in the log."""
    with computer.app() as window:
        computer.xdotool("windowfocus", "--sync", window)
        for number in range(2, 10):
            computer.xdotool("key", f"ctrl+{number}", "sleep", 0.7)
        computer.xdotool("key", "F1")
        computer.xdotool("sleep", 4, "windowfocus", computer.window("Check this computer"), "key", "Escape")


def test_it_speaks_a_new_sentence(computer, own_text_button):
    assert not bundled_audio(NEW_SENTENCE).exists()
    heard = computer.path("/tmp/heard.raw")
    heard.unlink(missing_ok=True)
    with computer.app() as window:
        computer.click(window, own_text_button)
        computer.xdotool("windowfocus", "--sync", computer.window("Read your own text"))
        computer.xdotool("type", NEW_SENTENCE)
        computer.xdotool("key", "Tab", "Tab", "Return", "sleep", 1, "windowfocus", "--sync", window)
        computer.xdotool("sleep", 1, "key", "l")
        assert wait_for(lambda: heard.exists() and heard.stat().st_size > 8 * SPEAKER_RATE, 30)
        time.sleep(1)
    analysis = analyse(resample(np.fromfile(heard, "<f4"), SPEAKER_RATE), Prompt.from_text(NEW_SENTENCE))
    read = sum(word.status is WordStatus.READ for word in analysis.words)
    print(f"\nThe speaker played {analysis.duration:.1f} s, with {read} of {len(analysis.words)} words heard")
    assert analysis.status is Status.SCORED


def test_warm_launch(computer, own_text_button):
    """From starting the program until a click in its window has opened a dialog."""
    seconds = []
    for _ in range(6):
        began = time.perf_counter()
        with computer.app() as window:
            computer.click(window, own_text_button)
            dialog = computer.window("Read your own text")
            seconds.append(time.perf_counter() - began)
            computer.xdotool("windowfocus", "--sync", dialog, "key", "Escape")
    warm = seconds[1:]
    print(f"\nUsable after {statistics.median(warm):.2f} s (median of {len(warm)}; worst {max(warm):.2f} s)")


def test_upgrading_and_removing_leave_the_library_alone(computer):
    def contents():
        files = filter(Path.is_file, computer.path(LIBRARY).rglob("*"))
        return {path: hashlib.sha256(path.read_bytes()).digest() for path in files}

    before = contents()
    computer.as_admin("dpkg", "--install", "/tmp/app.deb")
    computer.as_admin("dpkg", "--purge", "fluency-desktop")
    assert before and contents() == before
    assert not computer.path("/opt/fluency-desktop").exists()


def test_the_portable_archive_runs_from_the_home_folder(computer):
    run("tar", "-xf", next((ROOT / "dist").glob("*.tar.xz")), "-C", computer.path(HOME))
    run(*computer.as_user(f"{HOME}/fluency-desktop/add-to-menu"))
    entry = computer.path(f"{HOME}/.local/share/applications/fluency-desktop.desktop")
    assert f'Exec="{HOME}/fluency-desktop/fluency-desktop" %F' in entry.read_text()
    assert "speaks a new sentence" in run(*computer.as_user(f"{HOME}/fluency-desktop/fluency", "doctor"))
    before = computer.scored_takes()
    with computer.app(f"{HOME}/première prise.m4a", program=f"{HOME}/fluency-desktop/fluency-desktop"):
        assert wait_for(lambda: computer.scored_takes() == before + 1)
