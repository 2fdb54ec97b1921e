"""CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator

from aiohttp import web

from bot.console.indexing import backlog
from bot.console.request import ConsoleRequest
from storage.exporting import spreadsheet_text

Cell = str | float | None
Spreadsheet = Callable[[ConsoleRequest], Iterable[list[list[Cell]]]]
"""Gives the rows of a download, in batches."""


def refuse_if_incomplete(request: ConsoleRequest) -> None:
    """Refuses a download while many questions are still to be indexed, since a file could not say so."""
    if count := backlog(request.ctx):
        _ = request.translate
        words = _("{count} questions are still being read, and are not counted here yet. Reload in a minute.")
        raise web.HTTPServiceUnavailable(text=words.format(count=count))


def as_csv(batches: Iterable[list[list[Cell]]]) -> Iterator[str]:
    """Yields the text of each batch of rows. No cell of text can be taken for a formula."""
    # Without the mark, Excel misreads Chinese.
    text = io.StringIO()
    text.write("\ufeff")
    for rows in batches:
        cells = ([spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
        csv.writer(text, quoting=csv.QUOTE_ALL).writerows(cells)
        yield text.getvalue()
        text = io.StringIO()
