"""A signed-in moderator's request to the console."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from aiohttp import web

from bot.core.translation import Translate
from bot.matching.live_engines import EngineContext
from engines.departments import Directory

PAGE_SIZE = 50

Page = tuple[str, dict[str, Any]]
"""A template's name, and what it shows."""


@dataclass(frozen=True)
class ConsoleRequest:
    """A signed-in moderator's request."""

    ctx: EngineContext
    moderator: int
    fields: Mapping[str, str]
    """From the path, the query and the form."""

    @property
    def translate(self) -> Translate:
        return self.ctx.i18n.for_reader(self.moderator)

    def text(self, name: str) -> str:
        return self.fields.get(name, "").strip()

    def number(self, name: str) -> int:
        """Returns a field as a number, or 0 if it is not given."""
        digits = self.text(name) or "0"
        if not (digits.isascii() and digits.isdigit() and len(digits) <= 16):
            raise web.HTTPBadRequest(text=f"{name} must be a number.")
        return int(digits)

    def department(self, id: str | None) -> str:
        """Returns a department's name, even that of a built-in one that the community has since dropped."""
        directory = self.ctx.departments
        if not directory.find(id):
            directory = Directory(self.ctx.engines.built_in_departments)
        return self.translate(directory.label(directory.find(id) or id)) if id else "–"

    def name_of(self, person: int | None) -> str:
        known = self.ctx.store.people.get(person or 0)
        return known.name if known else "–"
