"""Brings the template, and every translation beside it, up to date with the source."""

from babel.messages import Catalog
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po, write_po

from bot.core.translation import LOCALES
from engines.lexicon import load_lexicon
from engines.screening.labels import REASONS

TEMPLATE = LOCALES / "messages.pot"
SOURCES = [("sandbox/**", "ignore"), ("**.py", "python"), ("console/**.html", "jinja2")]


def extract() -> Catalog:
    catalog = Catalog(project="CareRelay")
    for _file, _line, message, *_ in extract_from_dir(LOCALES.parent, SOURCES):
        catalog.add(message)
    for name in (*(department.label for department in load_lexicon().departments), *filter(None, REASONS.values())):
        catalog.add(name)
    return catalog


def update() -> None:
    template = extract()
    with TEMPLATE.open("wb") as file:
        write_po(file, template, width=120, omit_header=True)
    for path in LOCALES.glob("*.po"):
        with path.open("rb") as file:
            catalog = read_po(file)
        catalog.update(template, no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            write_po(file, catalog, width=120, ignore_obsolete=True)


if __name__ == "__main__":
    update()
