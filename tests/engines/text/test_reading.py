import numpy as np
import pytest

from engines.text.encoder import WINDOW_TOKENS
from engines.text.reading import Reader
from engines.text.segmenter import Segmenter, content_words

FILLER = "We had a long and pleasant walk by the river last weekend. " * 30


def test_windows_cover_a_long_text_evenly(encoder):
    lengths = [len(window) - 2 for window in encoder.windows(FILLER)]
    assert sum(lengths) == 30 * (len(encoder.windows(FILLER[: len(FILLER) // 30])[0]) - 2)
    assert len(lengths) > 2
    assert max(lengths) <= WINDOW_TOKENS
    assert max(lengths) - min(lengths) <= 1


def test_the_end_of_a_long_text_counts(encoder):
    toothache = encoder.embed("toothache")
    ending = "Now my tooth hurts badly and my gums are bleeding."
    assert encoder.embed(FILLER + ending) @ toothache > encoder.embed(FILLER) @ toothache + 0.03


@pytest.mark.parametrize("text", ["", "🙂", "头痛", FILLER], ids=["empty", "emoji", "short", "long"])
def test_vectors_have_length_one(encoder, text):
    assert np.linalg.norm(encoder.embed(text)) == pytest.approx(1, abs=1e-5)


def test_a_stored_vector_is_not_worked_out_again(encoder):
    stored = np.ones(encoder.width, np.float32)
    assert Reader(encoder).read("a cough", stored).vector is stored


@pytest.mark.parametrize("text", ["", "头痛", FILLER], ids=["empty", "short", "long"])
def test_embedding_on_another_thread_gives_the_same_numbers(encoder, text):
    reader = Reader(encoder)
    (reading := reader.read(text)).embed_meanwhile()
    assert np.array_equal(reading.vector, encoder.embed(text))
    assert np.array_equal(reading.tokens, reader.read(text).tokens)


def test_segments_mixed_scripts_and_keeps_terms_whole(encoder):
    words = Segmenter(encoder.folder, ["氨酚黄那敏"]).words("I’m on ＨｂＡ1c checks; 吃了氨酚黄那敏, ¿qué?")
    assert words == ["i'm", "on", "hba1c", "checks", "吃", "了", "氨酚黄那敏", "qué"]


def test_stop_words_go_and_negations_stay():
    assert content_words(["i", "have", "no", "pain", "的", "不", "疼"]) == ["no", "pain", "不", "疼"]
    kept = ["no", "sin", "nunca", "ni", "не", "нет", "без", "ни", "son", "soy", "hay", "mi", "once"]
    assert content_words(["el", "está", "esta", "у", "меня", "ещё", "еще", *kept]) == kept


def test_traditional_characters_give_the_words_of_simplified_ones(encoder):
    words = Segmenter(encoder.folder, ["氨酚黃那敏"]).words("請問醫生，吃了氨酚黃那敏頭暈")
    assert content_words(words) == ["吃", "氨酚黄那敏", "头晕"]


def test_ligatures_cost_no_more_than_twice_as_many_windows_as_the_densest_writing(encoder):
    assert len(encoder.windows("ﷺ" * 4090)) <= 2 * len(encoder.windows("咳痰" * 2045))
