"""Real gettext catalogues, made as a translator's would be."""

from pathlib import Path

from babel.messages.frontend import CommandLineInterface
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from fluency_desktop import translation

ROOT = Path(__file__).parents[1]


def extract(folder):
    """Every message, found by the command in docs/translating.md."""
    template = folder / "fluency.pot"
    arguments = ["-F", ROOT / "pyproject.toml", "-o", template, ROOT / "fluency_desktop", ROOT / "resources"]
    CommandLineInterface().run(["pybabel", "-q", "extract", *map(str, arguments)])
    with template.open("rb") as file:
        return read_po(file)


def compile_into(folder, catalogue):
    path = folder / str(catalogue.locale) / "LC_MESSAGES" / f"{translation.DOMAIN}.mo"
    path.parent.mkdir(parents=True)
    with path.open("wb") as file:
        write_mo(file, catalogue)


def use_catalogues(folder):
    """A worker process can be asked to call this too."""
    translation.CATALOGUES = folder
    translation._catalogue.cache_clear()
