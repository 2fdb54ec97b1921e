import ast
import platform
import sqlite3
import subprocess
import tomllib
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

from bot.cli import doctor, preflight
from tests.bot.cli.command import ROOT

LINUX = {"system": "Linux", "machine": "x86_64", "libc_ver": ("glibc", "2.28"), "python_version": "3.13.1"}
MAC = {"system": "Darwin", "machine": "arm64", "mac_ver": ("14.0",)}


@pytest.fixture
def pretend(monkeypatch):
    def change(library=True, **facts):
        monkeypatch.setattr(preflight, "_loads", lambda _: library)
        for name, value in (LINUX | facts).items():
            monkeypatch.setattr(platform, name, lambda value=value: value)

    return change


@pytest.mark.parametrize("facts", [{}, {"machine": "aarch64"}, MAC])
def test_a_machine_that_will_do_passes_in_silence(pretend, facts):
    pretend(**facts)
    assert preflight.first_problem() == ""


@pytest.mark.parametrize(
    ("facts", "words"),
    [
        ({"python_version": "3.14.0"}, "this is CPython 3.14.0"),
        ({"python_version": "3.10.12"}, "PYTHON=python3.13"),
        ({"python_implementation": "PyPy"}, "this is PyPy"),
        ({"libc_ver": ("glibc", "2.17")}, "glibc 2.17"),
        ({"libc_ver": ("", "")}, "another C library"),
        ({"machine": "armv7l"}, "armv7l"),
        ({"system": "Windows"}, "WSL"),
        (MAC | {"machine": "x86_64"}, "Apple silicon"),
        (MAC | {"mac_ver": ("13.6",)}, "macOS 13.6"),
        ({"library": False}, "apt-get install libgomp1"),
        (MAC | {"library": False}, "brew install libomp"),
    ],
)
def test_a_machine_that_will_not_do_is_one_line(pretend, facts, words):
    pretend(**facts)
    assert words in preflight.first_problem() and "\n" not in preflight.first_problem()


def test_an_old_sqlite_is_named(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.26.0")
    assert "3.26.0" in preflight.first_problem()


def test_doctor_names_a_missing_library(pretend):
    pretend(library=False)
    (finding,) = doctor._libraries(None)
    assert finding.verdict == "FIX" and "libgomp" in finding.words


def test_an_old_python_can_read_the_check():
    ast.parse(Path(preflight.__file__).read_text(), feature_version=(3, 6))


def test_the_package_promises_the_same_pythons():
    promised = SpecifierSet(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"])
    assert tuple((3, minor) for minor in range(30) if f"3.{minor}" in promised) == preflight.PYTHONS


@pytest.mark.parametrize(("script", "words"), [("echo This will not do", "This will not do"), ("exit 2", "far older")])
def test_make_demo_stops_in_one_line_before_it_installs(tmp_path, script, words):
    for name in ("Makefile", "pyproject.toml", "requirements.txt"):
        (tmp_path / name).symlink_to(ROOT / name)
    (python := tmp_path / "python").write_text(f"#!/bin/sh\n{script}\n")
    python.chmod(0o700)
    result = subprocess.run(["make", "-s", "demo", f"PYTHON={python}"], capture_output=True, text=True)
    (line,) = (result.stdout + result.stderr).splitlines()
    assert result.returncode and words in line and not (tmp_path / ".venv").exists()
