"""Text with its entities, in UTF-16 units."""

import re
from dataclasses import dataclass, field
from typing import Self

from bot.sandbox.wire import Json

COMMAND = re.compile(r"(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?(?![\w/<>])")
SHOWN_AS_TYPED = {"code", "pre", "text_link"}


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


@dataclass(frozen=True)
class Text:
    """Plain text and its entities, whose offsets and lengths are UTF-16 units."""

    plain: str = ""
    entities: list[Json] = field(default_factory=list)

    @classmethod
    def as_delivered(cls, plain: str, entities: list[Json] | None = None) -> Self:
        """Returns the text as Telegram delivers it: trimmed, and with its commands marked."""
        trimmed = plain.strip()
        shift = utf16_length(plain) - utf16_length(plain.lstrip())
        kept = []
        for entity in entities or []:
            start = max(entity["offset"] - shift, 0)
            end = min(entity["offset"] + entity["length"] - shift, utf16_length(trimmed))
            if end > start:
                kept.append(entity | {"offset": start, "length": end - start})
        kept += [command for command in _commands(trimmed) if not _is_shown_as_typed(command["offset"], kept)]
        return cls(trimmed, sorted(kept, key=lambda entity: (entity["offset"], -entity["length"])))


def _commands(plain: str) -> list[Json]:
    return [
        {"type": "bot_command", "offset": utf16_length(plain[: match.start()]), "length": len(match[0])}
        for match in COMMAND.finditer(plain)
    ]


def _is_shown_as_typed(offset: int, entities: list[Json]) -> bool:
    return any(
        entity["type"] in SHOWN_AS_TYPED and entity["offset"] <= offset < entity["offset"] + entity["length"]
        for entity in entities
    )
