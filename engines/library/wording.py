"""One wording of a question, read into what the pair model compares."""

import re
import zlib
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engines.arrays import Array, Matrix, Vector, unit
from engines.library.spelling import plain
from engines.text.encoder import Encoder

BUCKETS = 4096
_WORDS = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+")
_SENTENCES = re.compile(r".+?(?:[?？!！。\n]+|\.+(?=\s)|$)", re.DOTALL)
_OPENS_A_QUESTION = re.compile(r"\W*(?:what|why|how|which|when|where|should|can|could|is|are|does|do|will|any)\b", re.I)


def bucket(gram: str) -> int:
    return zlib.crc32(gram.encode()) % BUCKETS


def split_words(text: str) -> list[str]:
    """Returns the words in `plain` spelling. Each Chinese character is one."""
    return _WORDS.findall(plain(text))


@dataclass(frozen=True)
class Wording:
    words: list[str]
    ids: Array
    tokens: Matrix
    """A unit vector for each of `ids`."""
    vector: Vector
    ask: Vector
    """The vector of the sentences that ask, without the story around them."""
    ask_grams: list[int]
    """The hashed words and word pairs of those sentences."""

    @property
    def intent_features(self) -> Vector:
        grams = np.zeros(BUCKETS, np.float32)
        grams[self.ask_grams] = 1
        return np.concatenate([self.ask, unit(grams)])


def token_ids(text: str, encoder: Encoder) -> list[int]:
    return [one for window in encoder.windows(text) for one in window[1:-1]]


def read_wording(text: str, encoder: Encoder, tokens: Array | None = None) -> Wording:
    """Returns the wording of a text that has words. Pass the encoder's `tokens` for it if they are at hand."""
    if tokens is None:
        tokens = np.concatenate([window[1:-1] for window in encoder.embed_tokens(text)]).astype(np.float16)
    vectors = tokens.astype(np.float32)
    sentences = _SENTENCES.findall(text)
    asks = [bool(re.search("[?？]", one) or _OPENS_A_QUESTION.match(one)) for one in sentences]
    if not any(asks):
        asks = [True] * len(sentences)
    # Tokenised apart, sentences may have a token more or less than together, so the mask is stretched to fit.
    mask = np.repeat(asks, [max(1, len(token_ids(one, encoder))) for one in sentences])
    mask = mask[np.linspace(0, len(mask) - 1, len(vectors)).round().astype(int)]
    asked = ["^", *split_words(" ".join(one for one, is_ask in zip(sentences, asks, strict=True) if is_ask))]
    grams = [*asked, *(word[:5] + "-" for word in asked), *map(" ".join, pairwise(asked))]
    return Wording(
        words=split_words(text),
        ids=np.array(token_ids(text, encoder)),
        tokens=unit(vectors),
        vector=unit(vectors.mean(0)),
        ask=unit((vectors[mask] if mask.any() else vectors).mean(0)),
        ask_grams=sorted(set(map(bucket, grams))),
    )
