"""Messages in a person's language, from Babel catalogues. What a catalogue lacks stays in English."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from babel.support import Translations

from bot.core.events import Sender
from engines.text.language import detect_language
from storage.store import Store

Translate = Callable[[str], str]

LOCALES = Path(__file__).parents[1] / "locales"


def N_(message: str) -> str:
    """Marks a message for the catalogue, to be translated where it is used."""
    return message


class Catalogues:
    def __init__(self, folder: Path = LOCALES) -> None:
        self._languages = {path.stem.lower(): _compile(path) for path in folder.glob("*.po")}
        self.languages = ["en", *sorted(self._languages)]

    def closest(self, language: str) -> str:
        """Returns the language that is spoken to somebody with this tag of Telegram's, such as `pt-br`."""
        tag = language.lower()
        return next((one for one in (tag, tag.partition("-")[0]) if one in self._languages), "en")

    def translator(self, language: str) -> Translate:
        return self._languages.get(self.closest(language), N_)


def _compile(path: Path) -> Translate:
    compiled = io.BytesIO()
    with path.open("rb") as source:
        write_mo(compiled, read_po(source))
    compiled.seek(0)
    return Translations(compiled).gettext


@dataclass(frozen=True)
class Translator:
    """Finds each reader's language."""

    store: Store
    catalogues: Catalogues
    community_number: Callable[[], str]
    """The emergency number that moderators have set, if any."""

    def language_of(self, reader: int | Sender | None) -> str:
        """Returns the tag of the language that they chose, or else that of their Telegram."""
        known = self.store.people.get(reader.id if isinstance(reader, Sender) else reader or 0)
        speaker = reader if isinstance(reader, Sender) and reader.language else known
        return (known and known.chosen_language) or (speaker.language if speaker else "")

    def for_reader(self, reader: int | Sender | None) -> Translate:
        return self.catalogues.translator(self.language_of(reader))

    def for_writer(self, text: str, writer: int | Sender | None) -> Translate:
        """Translates into the language of their own words, if the bot speaks it, whatever they have set."""
        written = detect_language(text, self.locale_of(writer))
        is_another = written != self.locale_of(writer) and written in self.catalogues.languages
        return self.catalogues.translator(written) if is_another else self.for_reader(writer)

    def locale_of(self, reader: int | Sender | None) -> str:
        """Returns the language that the bot speaks to them, as Babel names it."""
        return self.catalogues.closest(self.language_of(reader)).partition("-")[0]

    def translate(self, message: str, reader: int | Sender | None, **blanks: object) -> str:
        """Translates a marked message, and fills its blanks. `{emergency}` is filled without being given."""
        _ = self.for_reader(reader)
        return _(message).format(emergency=self.emergency_number(_), **blanks)

    def emergency_number(self, _: Translate) -> str:
        return self.community_number() or _("your local emergency number")
