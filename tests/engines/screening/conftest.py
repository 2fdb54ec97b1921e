import pytest


@pytest.fixture(scope="session")
def screener(knowledge):
    return knowledge.screener


@pytest.fixture(scope="session")
def screen(screener):
    return screener.screen
