import pytest


@pytest.fixture(scope="session")
def screener(resources):
    return resources.screener


@pytest.fixture(scope="session")
def screen(screener):
    return screener.screen
