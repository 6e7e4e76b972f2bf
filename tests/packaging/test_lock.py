import ast
import sys
import tomllib
from importlib import metadata
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.markers import default_environment
from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests.packaging.scripts import ROOT, bootstrap

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PROJECT = SETTINGS["project"]
PINS = [Requirement(line) for line in bootstrap.LOCK.read_text("utf-8").splitlines()]
SYSTEMS = {"linux": "x86_64", "win32": "AMD64", "darwin": "arm64"}


def locked(environment):
    pins = [pin for pin in PINS if not pin.marker or pin.marker.evaluate(environment)]
    versions = {pin.name: Version(str(pin.specifier).removeprefix("==")) for pin in pins}
    assert len(versions) == len(pins)
    return versions


def unmet(requirements, environment):
    versions = locked(environment)
    return [
        str(need)
        for need in map(Requirement, requirements)
        if (name := canonicalize_name(need.name)) != PROJECT["name"]
        and (not need.marker or need.marker.evaluate(environment))
        and not (name in versions and versions[name] in need.specifier)
    ]


def test_the_lock_holds_exact_versions_and_no_addresses():
    assert {(len(pin.specifier), str(pin.specifier)[:2], pin.url) for pin in PINS} == {(1, "==", None)}
    assert not [pin for pin in PINS if "+" in str(pin.specifier)]


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_lock_is_in_step_with_pyproject(system):
    groups = [
        PROJECT["dependencies"],
        SETTINGS["build-system"]["requires"],
        *PROJECT["optional-dependencies"].values(),
        *SETTINGS["dependency-groups"].values(),
    ]
    environment = {
        "python_version": bootstrap.PYTHON,
        "python_full_version": f"{bootstrap.PYTHON}.0",
        "sys_platform": system,
        "platform_machine": SYSTEMS[system],
    }
    wanted = [requirement for group in groups for requirement in group]
    assert not unmet(wanted, environment), "Run: python3 packaging/bootstrap.py lock"


def test_the_lock_holds_what_its_own_packages_need():
    here = {**default_environment(), "extra": ""}
    versions = locked(here)
    installed = [
        p for p in metadata.distributions() if versions.get(canonicalize_name(p.name)) == Version(p.version)
    ]
    assert installed
    assert not unmet([requirement for package in installed for requirement in package.requires or ()], here)


def test_the_wheels_requirements_stop_below_the_next_major_version():
    versions = locked(default_environment())
    for need in map(Requirement, PROJECT["dependencies"]):
        assert str(versions[canonicalize_name(need.name)].major + 1) not in need.specifier


def test_pyproject_and_the_documents_name_the_python_that_the_set_up_takes():
    allowed = SpecifierSet(PROJECT["requires-python"])
    assert list(allowed.filter(f"3.{minor}" for minor in range(30))) == [bootstrap.PYTHON]
    for page in ("README.md", "docs/installing.md"):
        assert f"Python {bootstrap.PYTHON}" in (ROOT / page).read_text("utf-8")


@pytest.mark.parametrize("minor", [11, 15])
def test_another_python_hands_the_command_over(minor, monkeypatch, tmp_path):
    ast.parse(Path(bootstrap.__file__).read_text("utf-8"), feature_version=(3, 8))
    (tmp_path / bootstrap.PROGRAMS).mkdir()
    (tmp_path / bootstrap.PROGRAMS / "uv").touch()
    calls, other = [], SimpleNamespace(version_info=(3, minor, 0), argv=["", "app", "a b.wav"], exit=sys.exit)
    monkeypatch.setattr(bootstrap, "sys", other)
    monkeypatch.setattr(bootstrap, "LAUNCHER", tmp_path)
    monkeypatch.setattr(bootstrap.subprocess, "call", lambda command: calls.append(command) or 7)
    with pytest.raises(SystemExit, match="7"):
        bootstrap.main()
    assert calls[0][-5:] == [f"--python={bootstrap.PYTHON}", "python", bootstrap.__file__, "app", "a b.wav"]
