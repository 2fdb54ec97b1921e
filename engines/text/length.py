"""How much a text or an answer says, on one scale for English, Chinese and speech."""

import math

from engines.records import Answer
from engines.text.segmenter import HAN

# Rough sizes in letters of English. Speech runs at about 150 words a minute.
LETTERS_PER_HAN = 3
LETTERS_PER_SPOKEN_SECOND = 14
LONGEST_SPEECH_SECONDS = 3600


def count_letters(text: str) -> int:
    return len(text) + (LETTERS_PER_HAN - 1) * sum(map(len, HAN.findall(text)))


def answer_length(answer: Answer) -> float:
    spoken = LETTERS_PER_SPOKEN_SECOND * min(answer.voice_seconds, LONGEST_SPEECH_SECONDS)
    # A spoken answer's text may be its transcript.
    return math.log1p(max(count_letters(answer.text), spoken))
