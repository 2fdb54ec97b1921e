from pathlib import Path
from types import SimpleNamespace

import pytest

from engines.errors import CareRelayError
from engines.model_cache import DEFAULT_CACHE
from engines.screening import screener as module
from engines.screening.screener import MOST_SECOND_OPINIONS, Screener
from engines.screening.stage import EncoderStage
from engines.screening.training.examples import read_corpus
from engines.text.encoder_cache import DEFAULT_ENCODER, LARGE_ENCODER

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def held_out():
    return [example for example in read_corpus(Path(__file__).parents[3] / "corpus") if example.held_out][::4]


@pytest.fixture
def second_opinions(monkeypatch):
    asked, scores = [], EncoderStage.scores

    def counted(stage, passage):
        if stage.encoder.source == LARGE_ENCODER:
            asked.append(passage.text)
        return scores(stage, passage)

    monkeypatch.setattr(EncoderStage, "scores", counted)
    return asked


def test_plain_talk_needs_no_second_opinion_and_an_alarm_gets_one(screen, second_opinions):
    screen("See you all at the picnic on Saturday")
    screen("My dad has collapsed")
    assert second_opinions == ["My dad has collapsed"]


def test_a_long_message_gets_a_bounded_number(screen, second_opinions):
    screen("".join(f"In {year} I had chest pain and could not breathe. " for year in range(1700, 2000)))
    assert 0 < len(second_opinions) <= MOST_SECOND_OPINIONS + 1


def test_without_the_second_opinion_every_doubt_is_an_alarm(screen, held_out, monkeypatch, caplog):
    def only_the_first(files, *arguments):
        if files.encoder == LARGE_ENCODER:
            raise CareRelayError("Could not fetch it")
        return EncoderStage(files, *arguments)

    monkeypatch.setattr(module, "EncoderStage", only_the_first)
    alone = Screener.load(DEFAULT_CACHE)
    assert "no second opinion" in caplog.text
    screenings = {example.text: screen(example.text) for example in held_out}
    doubted = [text for text, screening in screenings.items() if screening.doubt]
    alarming = [text for text, screening in screenings.items() if screening.urgent]
    assert doubted and alarming
    assert all(alone.screen(text).urgent for text in doubted + alarming)
    assert not alone.screen("See you all at the picnic on Saturday").urgent


def test_the_communitys_own_encoder_is_used_only_if_it_is_a_copy_of_the_pinned_one(encoder, monkeypatch):
    sources = []
    monkeypatch.setattr(module, "EncoderStage", lambda files, cache, source: sources.append(source or files.encoder))
    Screener.load(DEFAULT_CACHE, SimpleNamespace(source="another/encoder", digest="0123456789ab"))
    Screener.load(DEFAULT_CACHE, SimpleNamespace(source="a/copy", digest=encoder.digest))
    assert sources == [DEFAULT_ENCODER, LARGE_ENCODER, "a/copy", LARGE_ENCODER]


def test_the_shipped_model_still_fits_its_encoders(screen, held_out):
    """If this fails, the encoders' vectors or the features have changed: run `make classifier`."""
    for urgent in (True, False):
        right = [screen(example.text).urgent == urgent for example in held_out if example.urgent == urgent]
        assert sum(right) / len(right) > 0.88


def test_most_held_out_dangers_are_caught_before_everyday_questions(screen, held_out):
    asked = {"en": " Is ibuprofen ok? What dose?", "zh": "可以吃布洛芬吗？吃多少？"}
    texts = [one.text + asked[one.language] for one in held_out if one.urgent and one.language in asked]
    assert sum(screen(text).urgent for text in texts) >= 0.65 * len(texts)
