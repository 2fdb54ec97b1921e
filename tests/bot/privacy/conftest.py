from dataclasses import replace

import pytest

from engines.screening.screener import Screener
from tests.bot.privacy.actions import DOUBTFUL


@pytest.fixture
async def c(c):
    """A restore gives the community another store, which has to be closed too."""
    yield c
    c.store.close()


@pytest.fixture
def doubting(monkeypatch):
    """Which messages the model doubts changes with each fit, so one is made to be."""
    screen = Screener.screen

    def doubt(screener, text, *arguments, **options):
        screening = screen(screener, text, *arguments, **options)
        return replace(screening, emergency=False, crisis=False, doubt="suicide") if DOUBTFUL in text else screening

    monkeypatch.setattr(Screener, "screen", doubt)
