"""Wraps the frozen app for each system. Each function returns the file that it wrote."""

import platform
import shutil
import subprocess
import tarfile
from pathlib import Path
from string import Template

from contents import FILE_TYPES, ICON, PACKAGING, PROGRAM, draw_icon, emptied

from fluency_desktop import __version__
from fluency_desktop.errors import FluencyError
from fluency_desktop.paths import APP_NAME

BUNDLE_ID = "org.fluencydesktop.app"
MOST_BYTES = 250e6


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, errors="replace").stdout


def check_size(download: Path) -> None:
    print(f"{download}: {download.stat().st_size / 1e6:.0f} MB", flush=True)
    if download.stat().st_size > MOST_BYTES:
        raise FluencyError(f"A download may be {MOST_BYTES / 1e6:.0f} MB at most.")


def debian_package(app: Path, output: Path) -> Path:
    """It has no scripts, and owns nothing in anyone's home: no upgrade or removal can touch a library."""
    root, architecture = emptied(app.with_name("deb")), run("dpkg", "--print-architecture").strip()
    shutil.copytree(app, root / "opt" / PROGRAM, symlinks=True)
    _write_desktop_files(root / "usr/share")
    (root / "usr/bin").mkdir()
    for name in (PROGRAM, "fluency"):
        (root / "usr/bin" / name).symlink_to(f"/opt/{PROGRAM}/{name}")
    _write(root / "usr/share/doc" / PROGRAM / "copyright", (PACKAGING / "NOTICE.txt").read_text("utf-8"))
    control = Template((PACKAGING / "linux/control").read_text("utf-8")).substitute(
        version=__version__,
        architecture=architecture,
        libc=platform.libc_ver()[1],
        kilobytes=sum(path.lstat().st_size for path in root.rglob("*")) // 1024,
    )
    _write(root / "DEBIAN/control", control)
    run("chmod", "-R", "u=rwX,go=rX", root)
    package = output / f"{PROGRAM}_{__version__}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zxz", "--build", root, package)
    return package


def portable_archive(app: Path, output: Path) -> Path:
    def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
        entry.uid, entry.gid, entry.uname, entry.gname = 0, 0, "", ""
        return entry

    _write_desktop_files(share := emptied(app.with_name("share")))
    path = output / f"{PROGRAM}-{__version__}-linux-{platform.machine()}.tar.xz"
    with tarfile.open(path, "w:xz", preset=2) as archive:
        for source, name in ((app, ""), (share, "/share"), (PACKAGING / "linux/add-to-menu", "/add-to-menu")):
            archive.add(source, PROGRAM + name, filter=without_owner)
    return path


def windows_installer_path(output: Path) -> Path:
    return output / f"{PROGRAM}-{__version__}-setup.exe"


def windows_installer(app: Path, output: Path) -> Path:
    types = app.with_name("file-types.nsh")
    _write(types, "".join(f'!insertmacro ${{EACH}} {t.suffix} {t.name} "{t.title}"\n' for t in FILE_TYPES))
    path, icon = windows_installer_path(output), draw_icon("app.ico", 256)
    values = {"APP": app, "OUTPUT": path, "VERSION": __version__, "FILE_TYPES": types, "ICON": icon}
    defines = [f"-D{name}={value}" for name, value in values.items()]
    run("makensis", "-V2", "-WX", *defines, PACKAGING / "windows/installer.nsi")
    return path


def disk_image(app: Path, output: Path) -> Path:
    bundle, volume = app.with_name(f"{APP_NAME}.app"), emptied(app.with_name("volume"))
    run("ditto", bundle, volume / bundle.name)
    (volume / "Applications").symlink_to("/Applications")
    path = output / f"{PROGRAM}-{__version__}-macos-{platform.machine()}.dmg"
    run("hdiutil", "create", "-volname", APP_NAME, "-srcfolder", volume, "-format", "ULFO", "-ov", path)
    return path


def mac_properties() -> dict[str, object]:
    return {
        "CFBundleIdentifier": BUNDLE_ID,
        "CFBundleExecutable": PROGRAM,
        "LSApplicationCategoryType": "public.app-category.education",
        "LSMinimumSystemVersion": "14.0",
        "NSMicrophoneUsageDescription": (
            "Fluency Desktop records you as you read aloud, to score the reading. "
            "Recordings stay on this computer."
        ),
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": kind.title,
                "CFBundleTypeRole": "Viewer",
                "LSHandlerRank": "Owner",
                "LSItemContentTypes": [f"{BUNDLE_ID}.{kind.name}"],
            }
            for kind in FILE_TYPES
        ],
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": f"{BUNDLE_ID}.{kind.name}",
                "UTTypeDescription": kind.title,
                "UTTypeConformsTo": ["public.data"],
                "UTTypeTagSpecification": {"public.filename-extension": [kind.suffix.removeprefix(".")]},
            }
            for kind in FILE_TYPES
        ],
    }


def _write_desktop_files(share: Path) -> None:
    entry = (PACKAGING / "linux" / f"{PROGRAM}.desktop").read_text("utf-8")
    mimes = "".join(f"{kind.mime};" for kind in FILE_TYPES)
    _write(share / f"applications/{PROGRAM}.desktop", f"{entry}MimeType={mimes}\n")
    _write(share / f"icons/hicolor/scalable/apps/{PROGRAM}.svg", ICON.read_text("utf-8"))
    types = "".join(
        f'<mime-type type="{kind.mime}"><comment>{kind.title}</comment><icon name="{PROGRAM}"/>'
        f'<glob pattern="*{kind.suffix}"/></mime-type>\n'
        for kind in FILE_TYPES
    )
    _write(
        share / f"mime/packages/{PROGRAM}.xml",
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">\n{types}</mime-info>\n',
    )


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
