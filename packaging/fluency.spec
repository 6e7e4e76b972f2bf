# The frozen app for every system. Run it through build.py, which first gathers what contents.py describes.
import re
import sys
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files

sys.path.insert(0, SPECPATH)
import contents
from contents import EXTRAS, PACKAGING, PROGRAM, ROOT
from installers import mac_properties

from fluency_desktop import __version__
from fluency_desktop.paths import APP_NAME

UNUSED = re.compile(
    r"PySide6/.*translations/|opengl32sw|pyqtgraph/.*\.(csv|hex|ui)$"
    # ONNX Runtime's library for C programs; its Python module holds a copy of its own.
    r"|capi/(libonnxruntime\.so|onnxruntime\.dll)"
    # PortAudio for other processors and with ASIO, and the C runtime that is a part of Windows 10.
    r"|libportaudio(32bit|arm64|.*-asio)|^(ucrtbase|api-ms-win-.*)\.dll"
    + (r"|libportaudio64bit" if sys.platform == "darwin" else r"|libportaudio\.dylib")
    + r"|Qt6?(Test|Quick|Qml|VirtualKeyboard|Pdf|EglFS|EglFs|Network|WlShell)"
    r"|plugins/(egldeviceintegrations|generic|networkinformation|tls)/"
    r"|plugins/.*(virtualkeyboard|qpdf|eglfs|linuxfb|vnc|vkkhr|minimal|direct2d|wl-shell)"
    r"|imageformats/(lib)?q(gif|icns|tga|tiff|wbmp|webp)"
)
# A Linux desktop's own graphics, font and sound libraries must be the ones that match its drivers and settings.
BUNDLED_FROM_SYSTEM = re.compile(
    r"lib(python|ssl|crypto|sqlite3|ffi|bz2|lzma|mpdec|portaudio|jack|db-|xcb-(cursor|icccm|image|keysyms|render-util|util))"
)


def is_wanted(entry):
    target, source, kind = entry
    if kind == "BINARY" and source.startswith(("/lib", "/usr/lib")) and "-packages" not in source:
        return BUNDLED_FROM_SYSTEM.match(target)
    return not UNUSED.search(f"{Path(target).as_posix()}\n{source if kind == 'SYMLINK' else ''}".strip())


# Pages and commands are imported by name, when they are first used.
modules = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "fluency_desktop").rglob("*.py")
]
app = Analysis(
    [str(PACKAGING / "frozen.py")],
    pathex=[str(ROOT)],
    hiddenimports=[name for name in modules if not name.startswith("fluency_desktop.training")],
    excludes=[
        *contents.other_modules(),
        *("fluency_desktop.training", "PySide6.QtNetwork", "PySide6.QtTest", "piper_tts.train"),
        *("tkinter", "readline", "curses"),
    ],
    datas=[
        (ROOT / "models", "fluency_desktop/models"),
        (ROOT / "resources", "fluency_desktop/resources"),
        (EXTRAS, "fluency_desktop/resources"),
        (ROOT / "fluency_desktop/library/storage/migrations", "fluency_desktop/library/storage/migrations"),
        *collect_data_files("piper_tts", includes=["espeak-ng-data"]),
    ],
)
code = PYZ(app.pure)
icon = {"win32": ("app.ico", 256), "darwin": ("app.icns", 1024)}.get(sys.platform)
icon = icon and str(contents.draw_icon(*icon))
programs = [
    EXE(
        code,
        app.scripts,
        [("X utf8", None, "OPTION")],
        name=name,
        console=name == "fluency",
        exclude_binaries=True,
        icon=icon,
        manifest=str(PACKAGING / "windows/app.manifest") if sys.platform == "win32" else None,
        entitlements_file=str(PACKAGING / "macos/entitlements.plist"),
    )
    for name in ("fluency", PROGRAM)  # a macOS bundle takes after the last
]
folder = COLLECT(*programs, list(filter(is_wanted, app.binaries + app.datas)), name=PROGRAM)
if sys.platform == "darwin":
    BUNDLE(folder, name=f"{APP_NAME}.app", icon=icon, version=__version__, info_plist=mac_properties())
