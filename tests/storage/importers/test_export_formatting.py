"""A Telegram export keeps what its formatting means. All texts are model-written."""

import json

import pytest

from tests.storage.importers.test_telegram_exports import chat, said, threads

LEAFLET = "https://example.org/leaflet"


@pytest.mark.parametrize(
    ("part", "kept"),
    [
        ({"type": "strikethrough", "text": "20"}, "~~20~~"),
        ({"type": "text_link", "text": "this", "href": LEAFLET}, f"this ({LEAFLET})"),
        ({"type": "link", "text": LEAFLET}, LEAFLET),
        ({"type": "bold", "text": "only"}, "only"),
    ],
)
def test_strikes_and_links_survive_in_questions_and_answers(load, store, part, kept):
    export = chat(said(1, 5, ["Is ", part, " right for my itch?"]), said(2, 6, ["Take ", part, " 10 mg"], to=1))
    load(json.dumps(export), "result.json")
    assert threads(store) == {f"Is {kept} right for my itch?": [f"Take {kept} 10 mg"]}
