"""The product as it is installed outside the checkout. Its dependencies are lent by the tests' own environment."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from playwright.async_api import expect

ROOT = Path(__file__).parents[1]
PACKAGES = ("bot", "engines", "jobs", "storage")
PIP = (sys.executable, "-m", "pip", "--quiet")
OFFLINE = ("--no-deps", "--no-build-isolation", "--no-index")


def run(*command, **options):
    subprocess.run(command, check=True, **options)


def files_of_the_packages(folder):
    paths = (path.relative_to(folder) for name in PACKAGES for path in (folder / name).rglob("*") if path.is_file())
    return {path for path in paths if not any(part.startswith((".", "__pycache__")) for part in path.parts)}


def as_a_wheel(source):
    run(*PIP, "wheel", *OFFLINE, source)
    return next(Path().glob("*.whl"))


def as_a_git_url(source):
    author = ("-c", "user.name=Otter", "-c", "user.email=otter@example.org", "-c", "commit.gpgsign=false")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Everything"]):
        run("git", *author, *arguments, cwd=source, capture_output=True)
    return f"git+{source.as_uri()}"


@pytest.fixture(params=[as_a_wheel, as_a_git_url])
def installed(request, tmp_path):
    source, home = tmp_path / "source", tmp_path / "environment"
    for name in (*files_of_the_packages(ROOT), "pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, source / name)
    venv.create(home, symlinks=True)
    # Python does not read the .pth files in a folder that is added this way, so the checkout stays out of sight.
    (next(home.glob("lib/*/site-packages")) / "lent.pth").write_text(sysconfig.get_path("purelib"))
    run(*PIP, "--python", home / "bin/python", "install", "--ignore-installed", *OFFLINE, request.param(source))
    shutil.rmtree(source)
    return home


async def test_every_file_is_installed_and_the_demo_runs(installed, encoder, page):
    assert files_of_the_packages(next(installed.glob("lib/*/site-packages"))) == files_of_the_packages(ROOT)
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    demo = await asyncio.create_subprocess_exec(installed / "bin/carerelay", "demo", "--no-browser", env=env, stdout=-1)
    try:
        await page.goto(re.search(r"http://\S+", (await asyncio.wait_for(demo.stdout.readline(), 180)).decode())[0])
        await page.get_by_role("button", name="Play the story").click()
        await expect(page.locator("[data-pane=doctor]")).to_contain_text("Question #1 · Endocrinology", timeout=60_000)
    finally:
        demo.terminate()
        assert await demo.wait() == 0


@pytest.mark.parametrize(
    ("system", "has_gpu", "sources_with_it", "calls"),
    [
        ("Linux", False, 2, 1),
        ("Linux", False, 1, 2),
        ("Linux", False, 0, 2),
        ("Linux", True, 2, 0),
        ("Darwin", False, 2, 0),
    ],
)
def test_linux_without_a_gpu_gets_the_cpu_build_of_torch(tmp_path, system, has_gpu, sources_with_it, calls):
    succeeding = {2: "true", 1: 'echo "$*" | grep -q index-url', 0: "false"}[sources_with_it]
    programs = {
        "uname": f"echo {system}",
        "nvidia-smi": str(has_gpu).lower(),
        "pip": f'echo "$*" >> calls; {succeeding}',
    }
    for name, line in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{line}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "calls").touch()
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    result = subprocess.run([ROOT / "deploy/install-cpu-torch", "pip"], env=env, capture_output=True, text=True)
    made = (tmp_path / "calls").read_text().splitlines()
    assert result.returncode == 0 and len(made) == calls and all(re.search(r"torch==[\d.]+\+cpu$", one) for one in made)
    assert ("gigabytes" in result.stderr) == (sources_with_it == 0)
