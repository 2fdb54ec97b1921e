"""Pages are Jinja templates with escaping on. They load nothing, and their one script only refreshes them."""

import base64
import hashlib
import re
from collections.abc import Sequence
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bot.core.outgoing import preview
from bot.core.pickers import short_key
from bot.core.translation import Translate

TEMPLATES = Path(__file__).parent / "templates"
# In the page itself, because nothing but /healthz answers without a login.
STYLE = "".join((TEMPLATES / name).read_text(encoding="utf-8") for name in ("style.css", "report.css"))
SCRIPT = (TEMPLATES / "refresh.js").read_text(encoding="utf-8")


def _allowing(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; style-src {_allowing(STYLE)}; script-src {_allowing(SCRIPT)}; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def marked(text: str, words: Sequence[str]) -> list[tuple[str, bool]]:
    """Returns the text in pieces, each with whether it is one of the words."""
    patterns = [rf"\b{re.escape(word)}\b" if word.isascii() else re.escape(word) for word in words if word]
    if not patterns:
        return [(text, False)]
    pieces = re.split(f"({'|'.join(sorted(patterns, key=len, reverse=True))})", text, flags=re.IGNORECASE)
    return [(piece, place % 2 == 1) for place, piece in enumerate(pieces)]


def duration(minutes: float | None, _: Translate) -> str:
    if minutes is None:
        return "–"
    hours, rest = divmod(round(minutes), 60)
    if hours < 48:
        parts = [(hours, _("{count} h")), (rest, _("{count} min"))]
    else:
        parts = [(hours // 24, _("{count} days")), (hours % 24, _("{count} h"))]
    return " ".join(unit.format(count=count) for count, unit in parts if count) or _("{count} min").format(count=0)


def with_zone(moment: datetime) -> str:
    """Returns a time with its offset from UTC, since abbreviations such as CST name several zones."""
    offset = f"{moment:%z}"
    hours, minutes = int(offset[1:3]), int(offset[3:5])
    shift = f"{offset[0]}{hours}" + f":{minutes:02}" * bool(minutes) if hours or minutes else ""
    return f"{moment:%Y-%m-%d %H:%M} UTC{shift}"


_environment = Environment(
    loader=FileSystemLoader(TEMPLATES), autoescape=True, undefined=StrictUndefined, trim_blocks=True, auto_reload=False
)
_environment.filters |= {"preview": preview, "marked": marked, "short_key": short_key, "percent": "{:.0%}".format}


def render(template: str, _: Translate, zone: tzinfo | None = None, **context: Any) -> str:
    def when(moment: datetime | None) -> str:
        return with_zone(moment.astimezone(zone)) if moment else "–"

    shared = {"_": _, "when": when, "span": lambda minutes: duration(minutes, _), "style": STYLE, "script": SCRIPT}
    return _environment.get_template(f"{template}.html").render(shared | context)
