import os
import plistlib
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace

from fluency_desktop import __version__
from fluency_desktop.audio.decode import decode
from fluency_desktop.audio.voices import VOICES
from fluency_desktop.library.anchors import corpus
from fluency_desktop.library.storage.store import Library
from fluency_desktop.scoring.anchors import bundled_anchors
from fluency_desktop.ui.shell.registry import PAGES
from tests.packaging.scripts import contents, installers

SUFFIXES = [kind.suffix for kind in contents.FILE_TYPES]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


@pytest.fixture
def app(tmp_path, monkeypatch):
    """Stands in for the frozen app, which takes minutes to make."""
    monkeypatch.setattr(contents, "BUILD", tmp_path)
    folder = tmp_path / "app" / "fluency-desktop"
    (folder / "_internal").mkdir(parents=True)
    for name in ("fluency", "fluency-desktop", "_internal/library"):
        (folder / name).write_text(name)
        (folder / name).chmod(0o700)
    return folder


def test_the_associated_files_are_the_apps_own_that_its_window_opens():
    assert set(SUFFIXES) == {suffix for page in PAGES for suffix in page.opens if "fluency" in suffix}


def test_training_tools_are_kept_out_of_the_app():
    left_out = set(contents.other_modules())
    assert {"torch", "scipy", "librosa", "sklearn", "pytest"} <= left_out
    assert not left_out & {"fluency_desktop", "numpy", "piper_tts", "PySide6", "onnxruntime", "_cffi_backend"}


def test_every_dependency_is_listed_with_its_licence(tmp_path):
    contents.add_licences(tmp_path / "licences")
    index = (tmp_path / "licences/README.txt").read_text("utf-8")
    assert "CC BY 4.0" in index and "pyside6-essentials" in index and "torch" not in index
    for name in ("onnxruntime", "PortAudio", "Whisper"):
        assert "Permission is hereby granted" in (tmp_path / f"licences/{name}.txt").read_text("utf-8")
    assert all(voice.name in index for voice in VOICES.values())


def test_the_app_finds_the_anchors_audio_that_a_build_adds(corpora, home, tmp_path, monkeypatch):
    few = bundled_anchors().anchors[::8]
    monkeypatch.setattr(contents, "bundled_anchors", lambda: replace(bundled_anchors(), anchors=few))
    monkeypatch.setattr(corpus, "RESOURCES", tmp_path)
    contents.add_anchor_audio(corpora, tmp_path / "speechocean762")
    with Library(home) as library:
        found = corpus.corpus_recordings(library)
    assert found.keys() == {anchor.id for anchor in few if not corpus.is_altered(anchor.id)} != set()
    assert all(decode(path).any() for path in found.values())


@needs("dpkg-deb")
def test_the_deb_has_a_menu_entry_file_types_and_no_scripts(app, tmp_path):
    package, root = installers.debian_package(app, tmp_path), tmp_path / "root"
    subprocess.run(["dpkg-deb", "--raw-extract", package, root], check=True)
    assert [path.name for path in (root / "DEBIAN").iterdir()] == ["control"]
    assert f"Version: {__version__}" in (root / "DEBIAN/control").read_text()
    assert str((root / "usr/bin/fluency").readlink()) == "/opt/fluency-desktop/fluency"
    assert (root / "opt/fluency-desktop/fluency").stat().st_mode & 0o777 == 0o755
    types = ElementTree.parse(root / "usr/share/mime/packages/fluency-desktop.xml").getroot()
    assert [kind.find("{*}glob").get("pattern") for kind in types] == [f"*{suffix}" for suffix in SUFFIXES]
    entry = (root / "usr/share/applications/fluency-desktop.desktop").read_text()
    assert all(f"{kind.get('type')};" in entry for kind in types)


@pytest.mark.skipif(sys.platform != "linux", reason="the archive is for Linux")
def test_the_portable_archive_adds_itself_to_the_menu(app, tmp_path):
    home = tmp_path / "Zoë’s 100% $folder"
    home.mkdir()
    subprocess.run(["tar", "-xf", installers.portable_archive(app, tmp_path)], cwd=home, check=True)
    subprocess.run([home / "fluency-desktop/add-to-menu"], env={"HOME": home, "PATH": os.defpath}, check=True)
    entry = (home / ".local/share/applications/fluency-desktop.desktop").read_text("utf-8")
    assert f'Exec="{tmp_path}/Zoë’s 100%% \\\\$folder/fluency-desktop/fluency-desktop" %F' in entry


@needs("makensis")
def test_the_windows_installer_is_64_bit_and_asks_for_no_administrator(qapp, app, tmp_path):
    installer = installers.windows_installer(app, tmp_path).read_bytes()
    assert installer.startswith(b"MZ") and b'level="asInvoker"' in installer
    assert b"PE\0\0\x64\x86" in installer[:1024]


def test_the_mac_bundle_may_use_the_microphone_and_open_its_files(qapp, app):
    properties = plistlib.loads(plistlib.dumps(installers.mac_properties()))
    entitlements = plistlib.loads((contents.PACKAGING / "macos/entitlements.plist").read_bytes())
    assert (
        properties["NSMicrophoneUsageDescription"] and entitlements["com.apple.security.device.audio-input"]
    )
    tags = [kind["UTTypeTagSpecification"] for kind in properties["UTExportedTypeDeclarations"]]
    assert [f".{tag['public.filename-extension'][0]}" for tag in tags] == SUFFIXES
    assert contents.draw_icon("app.icns", 1024).read_bytes().startswith(b"icns")
