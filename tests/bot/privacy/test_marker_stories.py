"""Plays seeded stories, and finds no marker where it should not be. `MARKER_SEEDS=100-300` plays others."""

import os

import pytest

from tests.bot.privacy.marker_story import MarkerStory

FIRST, LAST = map(int, os.environ.get("MARKER_SEEDS", "0-3").split("-"))
LENGTH = 60


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
async def test_no_marker_is_where_it_should_not_be(c, doubting, seed):
    story = MarkerStory(c, seed)
    await story.play(LENGTH)
    await (story.years_pass() if seed % 2 else story.everybody_leaves())


async def test_a_story_notices_an_erasure_that_does_nothing(c, monkeypatch):
    monkeypatch.setattr("storage.privacy.erasure.Erasure.forget", lambda *_: set())
    story = MarkerStory(c, 0)
    await story.play(0)
    with pytest.raises(AssertionError, match="Erased, but"):
        await story.step("forget", story.helpers[0])
