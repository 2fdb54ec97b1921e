import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engines.screening.labels import REASONS
from engines.screening.passages import PASSAGE_BYTES, split_passages

pytestmark = pytest.mark.slow

PIECES = [
    *("no", "not", "if", "years ago", "没有", "以前", "死", ",", "lol"),
    *("sugar", "bp", "120/80", "1,000", "3,5", "٣", "²"),
]
noise = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=12).map(" ".join)


@given(text=noise)
def test_any_text_gets_a_consistent_verdict(screen, text):
    screening = screen(text)
    assert screening.reason in (REASONS.values() if screening.urgent else [""])
    assert not screening.urgent or (screening.is_question and not screening.doubt)


@given(before=noise, flag=st.sampled_from(["He is not breathing", "I want to kill myself", "我爸叫不醒了"]))
def test_no_earlier_sentence_hides_a_red_flag(screen, before, flag):
    assert screen(f"{before}. {flag}").urgent


@pytest.mark.parametrize("unit", ["no chest pain or ", "fever cough ", "sugar 5 ", "没有胸痛、", "a", "1,1", "ﷺ"])
def test_a_red_flag_is_found_after_a_very_long_run_of_noise(screen, unit):
    assert screen(unit * (4000 // len(unit)) + ". he is not breathing").emergency


@given(lengths=st.lists(st.integers(1, 120), max_size=40), first=st.sampled_from("a字"))
def test_every_sentence_of_a_long_text_is_whole_in_some_passage(lengths, first):
    letters = cycle(chr(ord(first) + number) for number in range(23))
    sentences = [f"{number}{''.join(islice(letters, length))}。" for number, length in enumerate(lengths)]
    passages = [passage.text for passage in split_passages("".join(sentences))]
    assert all(any(sentence in passage for passage in passages) for sentence in sentences)
    assert all(len(passage.encode()) <= PASSAGE_BYTES for passage in passages)


def test_serving_imports_no_training_library(screener):
    script = """
import sys
from engines.screening.screener import Screener
from engines.model_cache import DEFAULT_CACHE

assert Screener.load(DEFAULT_CACHE).screen("胸痛 and chest pain").emergency
assert not {"torch", "gensim", "sklearn"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[3], check=True)
