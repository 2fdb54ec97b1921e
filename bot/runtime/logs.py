"""Logs hold no token and nothing that a person wrote."""

import logging
import re
import traceback
from types import TracebackType

_TOKEN = re.compile(r"\d+(?::|%3A)[\w-]{20,}")


class DiscreetFormatter(logging.Formatter):
    def __init__(self, token: str | None) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None
        line = _TOKEN.sub("<token>", super().format(record))
        return line.replace(self._token, "<token>") if self._token else line

    def formatException(
        self, ei: tuple[type[BaseException], BaseException, TracebackType | None] | tuple[None, None, None]
    ) -> str:
        """Gives only the traceback and the type: an exception's own words can quote the value that caused it."""
        error = ei[1]
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        return "".join(traceback.format_tb(error.__traceback__ if error else None)) + type(error).__name__


def configure_logging(token: str | None) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(DiscreetFormatter(token))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for package in ("bot", "jobs"):
        logging.getLogger(package).setLevel(logging.INFO)
