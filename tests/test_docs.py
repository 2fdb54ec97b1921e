import re
from pathlib import Path

import pytest
from typer.main import get_command

from bot.cli.app import app
from bot.conversation.commands import COMMANDS
from bot.moderation.settings_form import PREFERENCES
from bot.settings import PREFIX, Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_the_reference_has_every_setting_command_and_option():
    names = [f"`{PREFIX}{name.upper()}`" for name in Settings.model_fields]
    names += [f"`/{name}" for name in COMMANDS] + [f"| {preference.title} |" for preference in PREFERENCES]
    for name, command in get_command(app).commands.items():
        names += [f"`carerelay {name}", *(flag for one in command.params for flag in one.opts if flag.startswith("--"))]
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert [name for name in names if name not in reference] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    targets = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if page.relative_to(ROOT).as_posix() not in readme] == []
