"""A running bot follows what an import does to the library. All texts are model-written."""

import pytest

from storage.importers.import_files import import_files
from tests.bot.cli.command import json_lines
from tests.bot.community import EMERGENCY, having, newest

ASKED = "How should I store my insulin pens?"
PENS = {"type": "faq", "id": "pens", "text": ASKED, "answer": "Keep spare pens in the fridge."}


@pytest.fixture
def load(store, tmp_path):
    def save_and_import(*records):
        (path := tmp_path / "library.jsonl").write_text(json_lines(records))
        import_files(store, [path])

    return save_and_import


async def test_an_imported_entry_is_offered_then_corrected_then_taken_back(c, load):
    load(PENS)
    await c.sandbox.until(lambda: c.service.engines.library.entries, 30)
    await c.ask(ASKED, private=True)
    offer = newest(c.patient, PENS["answer"])
    load(PENS | {"answer": "Keep spare pens cool."})
    await c.wait(seconds=1)
    assert "pens cool" in offer.text
    load(PENS | {"retired": True})
    await c.wait(seconds=1)
    assert "no longer applies" in offer.text and not having(c.patient, "spare pens")


def test_suggest_lists_only_what_the_asker_would_be_shown_and_stores_nothing(carerelay, store, load):
    swim = "Can I go swimming with my glucose sensor on?"
    load(PENS, PENS | {"id": "swim", "text": swim, "retired": True}, PENS | {"id": "chest", "text": EMERGENCY})
    before = list(store.database.conn.iterdump())
    texts = [ASKED, swim, EMERGENCY, "Why is my knee stiff?"]
    replies = carerelay("suggest", lines=[{"id": f"q{n}", "text": text} for n, text in enumerate(texts)]).records
    assert replies[0] == {"id": "q0", "entries": [{"id": "pens", "score": pytest.approx(1, abs=0.3)}]}
    assert replies[1:] == [{"id": f"q{n}", "entries": []} for n in (1, 2, 3)]
    assert list(store.database.conn.iterdump()) == before
