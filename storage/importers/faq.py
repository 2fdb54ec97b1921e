"""A library entry as a file gives it."""

import hashlib
import re
import unicodedata
from functools import cache
from typing import Annotated, Literal

from babel import Locale
from pydantic import AfterValidator, Field, StringConstraints

from engines.records import Id, Moment, Record, Text
from storage.importers.dates import LANGUAGES
from storage.rich_text import RichText
from storage.tables.library import LONGEST

_Style = Literal["bold", "italic", "underline", "strikethrough", "spoiler", "code", "pre"]
_Run = tuple[Annotated[str, StringConstraints(strip_whitespace=False)], list[_Style], str]


@cache
def _tags_by_name() -> dict[str, str]:
    locales = [Locale.parse(tag, sep="-") for tag in LANGUAGES]
    names = {name.casefold(): tag for locale in locales for tag, name in locale.languages.items() if "_" not in tag}
    # `ga` is the tag of Irish before it is the name of Ga.
    return names | {tag: tag for tag in names.values()}


def tag_of_language(typed: str) -> str:
    """Returns the tag for a name such as `English`. Anything else is only tidied."""
    plain = unicodedata.normalize("NFKC", typed).casefold().rstrip(".。")
    return _tags_by_name().get(plain, plain.replace("_", "-"))


def _language_tag(typed: str) -> str:
    tag = tag_of_language(typed)
    if not re.fullmatch(r"[a-z]{2,3}(-[a-z0-9]{2,8})*", tag):
        raise ValueError("write one language, as a tag such as en or a name such as English")
    return tag


def _on_one_line(text: str) -> str:
    return " ".join(text.split())


def _without_controls(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0e-\x1f]", "", text).strip()


def _within_limit(part: str) -> AfterValidator:
    def check(text: str) -> str:
        if not 0 < len(text) <= LONGEST[part]:
            raise ValueError(f"the {part} has {len(text):,} characters; write 1 to {LONGEST[part]:,}")
        return text

    return AfterValidator(check)


_Words = Annotated[Text, AfterValidator(_without_controls)]


class FaqEntry(Record):
    """A general question, as `text`, and its answer. A field that is None leaves the one that is here."""

    id: Id
    text: Annotated[_Words, AfterValidator(_on_one_line), _within_limit("question")] | None = None
    answer: Annotated[_Words, _within_limit("answer")] | None = None
    formatting: Annotated[tuple[_Run, ...], Field(max_length=LONGEST["answer"])] = ()
    language: Annotated[Id, AfterValidator(_language_tag)] | None = None
    approved_by: Id | None = None
    approved_at: Moment | None = None
    retired: bool = False

    @property
    def content(self) -> RichText:
        """The answer, with its formatting only while that spells the same words."""
        styled = RichText.of(self.formatting)
        return styled if reads_the_same(styled.text, self.answer or "") else RichText(self.answer or "")


def reads_the_same(one: str, other: str) -> bool:
    """Returns whether two texts differ at most in what saving a file changes: spaces, line ends and composition."""
    return _words_by_line(one) == _words_by_line(other)


def _words_by_line(text: str) -> list[list[str]]:
    return [line.split() for line in unicodedata.normalize("NFC", text).strip().splitlines()]


def id_from_question(question: str) -> str:
    """Returns the id of a row that gives none."""
    plain = _on_one_line(unicodedata.normalize("NFKC", question).casefold())
    return "faq-" + hashlib.sha256(plain.encode()).hexdigest()[:12]
