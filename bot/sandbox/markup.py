"""Telegram's HTML mode. `html.parser` will not do: it forgives the mistakes that Telegram refuses."""

import html
import re

from bot.sandbox.text import Text, utf16_length
from bot.sandbox.wire import ApiError, Json

ENTITY_TYPES = {
    "a": "text_link",
    "b": "bold",
    "blockquote": "blockquote",
    "code": "code",
    "del": "strikethrough",
    "em": "italic",
    "i": "italic",
    "ins": "underline",
    "pre": "pre",
    "s": "strikethrough",
    "strike": "strikethrough",
    "strong": "bold",
    "tg-spoiler": "spoiler",
    "u": "underline",
}
LINK_SCHEMES = ("http://", "https://", "tg://")
MAX_ENTITIES = 100
MAX_SOURCE_BYTES = 32_768

TOKEN = re.compile(r"""<(?P<slash>/?)(?P<name>[^\s>]*)(?P<attributes>(?:"[^"]*"|'[^']*'|[^>])*)(?P<closed>>?)|[^<]+""")
HREF = re.compile(r"""\bhref\s*=\s*(["'])(.*?)\1""")
# Other named references, such as &nbsp;, reach the reader as typed.
CHARACTER_REFERENCE = re.compile(r"&(?:lt|gt|amp|quot|#\d{1,7}|#x[0-9a-fA-F]{1,6});")


def parse(source: str, parse_mode: str | None) -> Text:
    if len(source.encode()) > MAX_SOURCE_BYTES:
        raise ApiError.bad_request("text is too long")
    if not parse_mode:
        return Text.as_delivered(source)
    if parse_mode.lower() != "html":
        raise ApiError.bad_request("unsupported parse_mode")
    return _parse_html(source)


def _parse_html(source: str) -> Text:
    plain = ""
    entities: list[Json] = []
    open_tags: list[tuple[str, Json]] = []
    for token in TOKEN.finditer(source):
        if token["name"] is None:
            plain += _unescape(token[0])
            continue
        name = token["name"].lower()
        place = f"at byte offset {len(source[: token.start()].encode())}"
        if not token["closed"]:
            raise _unparsable(f"Unclosed {'end' if token['slash'] else 'start'} tag {place}")
        if not token["slash"]:
            if name not in ENTITY_TYPES:
                raise _unparsable(f'Unsupported start tag "{name}" {place}')
            entities.append(_entity(name, token["attributes"]) | {"offset": utf16_length(plain)})
            open_tags.append((name, entities[-1]))
            continue
        if not open_tags:
            raise _unparsable(f"Unexpected end tag {place}")
        expected, entity = open_tags.pop()
        if name != expected:
            raise _unparsable(f'Unmatched end tag {place}, expected "</{expected}>", found "</{name}>"')
        entity["length"] = utf16_length(plain) - entity["offset"]
    if open_tags:
        raise _unparsable(f'Can\'t find end tag corresponding to start tag "{open_tags[-1][0]}"')
    return Text.as_delivered(plain, [entity for entity in entities if not _is_dead_link(entity)][:MAX_ENTITIES])


def _entity(tag: str, attributes: str) -> Json:
    if tag == "a":
        href = HREF.search(attributes)
        return {"type": "text_link", "url": _unescape(href[2]) if href else ""}
    if tag == "blockquote" and "expandable" in attributes:
        return {"type": "expandable_blockquote"}
    return {"type": ENTITY_TYPES[tag]}


def _is_dead_link(entity: Json) -> bool:
    return entity["type"] == "text_link" and not entity["url"].startswith(LINK_SCHEMES)


def _unescape(text: str) -> str:
    return CHARACTER_REFERENCE.sub(lambda reference: html.unescape(reference[0]), text)


def _unparsable(reason: str) -> ApiError:
    return ApiError.bad_request(f"can't parse entities: {reason}")
