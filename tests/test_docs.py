import re
from contextlib import closing
from pathlib import Path

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from bot.cli.app import app
from bot.conversation.commands import COMMANDS
from bot.moderation.settings_form import PREFERENCES
from bot.settings import PREFIX, Settings
from engines.records import Department
from storage.store import Store

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_reference_has_every_setting_command_and_option():
    names = [f"`{PREFIX}{name.upper()}`" for name in Settings.model_fields]
    names += [f"`/{name}" for name in COMMANDS] + [f"| {preference.title} |" for preference in PREFERENCES]
    for name, command in get_command(app).commands.items():
        names += [f"`carerelay {name}", *(flag for one in command.params for flag in one.opts if flag.startswith("--"))]
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert [name for name in names if name not in reference] == []


def anchors_of(page):
    """Returns the anchors that GitHub gives a page's headings."""
    prose = re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"(?m)^#+ (.+)", prose)}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_to_a_page_and_a_heading(page):
    links = re.findall(r"\]\((?!http)([^)]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not leads_somewhere(page, link)] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if page.relative_to(ROOT).as_posix() not in readme] == []


def test_the_first_weeks_files_import_as_it_shows(tmp_path, monkeypatch):
    page = (ROOT / "docs/first-week.md").read_text(encoding="utf-8")
    listed = re.search(r"(?s)```\n(Diabetes: .*?)\n```", page)[1]
    names = [line.partition(":")[0] for line in listed.splitlines()]
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CARERELAY_DATA", "data")
    with closing(Store(tmp_path / "data")) as store, store.transaction():
        store.departments.replace([Department(id=name, name=name) for name in names])
    for name, table in zip(["helpers.csv", "library.csv"], re.findall(r"(?s)```csv\n(.*?)```", page), strict=True):
        Path(name).write_text(table, encoding="utf-8")

    roster = CliRunner().invoke(app, ["import", "helpers.csv"]).output
    links = CliRunner().invoke(app, ["invitations", "--bot", "woodland_health_bot"]).output
    library, reminder = CliRunner().invoke(app, ["import", "library.csv"]).output.splitlines()

    assert f"$ carerelay import helpers.csv\n{roster}```" in page
    assert f"$ carerelay invitations\n{re.sub('join_.+', 'join_…', links)}```" in page
    assert f"$ carerelay import library.csv\n{library}\n```" in page
    assert reminder in roster
