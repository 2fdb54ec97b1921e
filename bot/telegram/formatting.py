"""From Telegram's entities to styled runs, and from those to its HTML."""

from collections.abc import Sequence
from html import escape
from itertools import pairwise
from typing import Any

from bot.core.outgoing import Line
from bot.telegram.update_fields import EntityFields
from storage.rich_text import RichText, Run

_TAGS = {
    "bold": "b",
    "italic": "i",
    "underline": "u",
    "strikethrough": "s",
    "spoiler": "tg-spoiler",
    "code": "code",
    "pre": "pre",
}
# Relayed text is itself shown in a block quote, and those cannot nest.
_QUOTES = ("blockquote", "expandable_blockquote")
_LINE_TAGS = {"bold": "b", "italic": "i", "quote": "blockquote"}
# Telegram ignores a message's entities after the hundredth.
MOST_ENTITIES = 100


def rich_text(text: str, entities: Sequence[EntityFields], start: int = 0) -> RichText:
    """Returns the text from `start` on, trimmed, with its formatting."""
    start += len(text[start:]) - len(text[start:].lstrip())
    kept = [one for one in entities if one.type in (*_TAGS, *_QUOTES, "text_link")]
    if not kept:
        return RichText(text[start:].rstrip())
    # Entities count in UTF-16 units.
    units = text.rstrip().encode("utf-16-le")
    first = len(text[:start].encode("utf-16-le")) // 2
    last = len(units) // 2
    edges = {first, last, *(edge for one in kept for edge in (one.offset, one.offset + one.length))}
    runs: list[Run] = []
    for begin, end in pairwise(sorted(edge for edge in edges if first <= edge <= last)):
        over = [one for one in kept if one.offset <= begin < one.offset + one.length]
        words = units[2 * begin : 2 * end].decode("utf-16-le", "replace")
        for one in over:
            if one.type in _QUOTES:
                words = (
                    "“" * (begin == max(one.offset, first)) + words + "”" * (end == min(one.offset + one.length, last))
                )
        styles = sorted({one.type for one in over} & _TAGS.keys())
        runs.append((words, styles, next((one.url for one in over if one.url), "")))
    return RichText.of(runs)


def as_html(lines: Sequence[Sequence[Any]]) -> str:
    """Returns a message's lines as HTML. With more formatting than Telegram shows, they go in their plain form."""
    parsed = [Line(*line) for line in lines]
    count = len(parsed) + sum(len(styles) + bool(url) for line in parsed for _, styles, url in line.runs)
    shown = []
    for line in parsed:
        runs = line.runs if line.runs and count <= MOST_ENTITIES else [(line.text, (), "")]
        html = "".join(map(_run_as_html, runs))
        shown.append(_tagged(_LINE_TAGS[line.style], html) if line.style in _LINE_TAGS else html)
    return "\n".join(shown)


def _run_as_html(run: Run) -> str:
    text, styles, url = run
    html = escape(text, quote=False)
    for style in filter(_TAGS.__contains__, styles):
        html = _tagged(_TAGS[style], html)
    return f'<a href="{escape(url)}">{html}</a>' if url else html


def _tagged(tag: str, html: str) -> str:
    return f"<{tag}>{html}</{tag}>"
