"""A message as the classifier reads it: normalised, and cut into passages if it is long."""

import re
import unicodedata
from functools import cached_property
from itertools import pairwise

from engines.screening.measurements import find_evidence
from engines.text.ngrams import Hashes, hashed, ngrams
from engines.text.patient import stated_age
from engines.text.segmenter import normalise

# About 200 tokens, in any script.
PASSAGE_BYTES = 900
MOST_EXCERPTS = 6
MOST_CLAUSES = 4

_APOSTROPHES = re.compile(r"(?<=[a-zA-Z])[‘ʼ´`′](?=[a-zA-Z])")
_SENTENCE = re.compile(r".{1,200}?(?:[.!?]\s|[。！？\n]|\Z)|.{1,200}\s|.{1,200}", re.DOTALL)
_WORD = re.compile(r"[\u3400-\u9fff]|[^\W_\u3400-\u9fff]+|[?:]|[\U0001f300-\U0001faff]")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s|(?<=[。！？\n])")
_CLAUSE_END = re.compile(r"[.!?,;]\s|[。！？，；\n]")
_CLAUSE_MARKS = ".!,;。！，； \n"
_LIST_ITEM = re.compile(r"[^:：\n]{1,60}[:：] ?([^\s:：,，.;；]+)")
_YES = {"yes", "y", "有", "是", "sí", "si", "да", "есть"}
_REPEATS = re.compile(r"(.{1,80}?)\1{5,}", re.DOTALL)
_LINE_BREAK = re.compile(r"\s*\n\s*")


class Passage:
    """A short message, or a part of a long one. Each view of it is worked out when it is first needed."""

    def __init__(self, text: str, age: float | None = None) -> None:
        self.text = text
        self._age = age

    @cached_property
    def normalised(self) -> str:
        """The text in lower case and simplified characters, with one kind of apostrophe."""
        # The tokenizer drops line breaks, which are all that keeps a list's items apart.
        return _LINE_BREAK.sub(" | ", normalise(_APOSTROPHES.sub("'", self.text)).strip())

    @cached_property
    def evidence(self) -> list[str]:
        found = find_evidence(self.normalised)
        if "temperature high" not in found:
            return found
        # Both ages count, since a parent may give their own. A given 0 means only "under one".
        stated = stated_age(self.text)
        ages = [age for age in (stated, self._age) if age is not None and (age or stated is None or age == stated)]
        return find_evidence(self.normalised, min(ages, default=None))

    @cached_property
    def grams(self) -> Hashes:
        # Not the segmenter's words, which depend on a community's own lexicon.
        return hashed(ngrams(self.normalised, _WORD.findall(self.normalised.replace("'", ""))))


def split_passages(text: str, age: float | None = None) -> list[Passage]:
    """Returns one passage or more. Each begins with the last sentence of the one before, so that no phrase is cut."""
    # Measured as the tokenizer will see it: one character can stand for eighteen.
    expanded = unicodedata.normalize("NFKC", _APOSTROPHES.sub("'", text))
    if len(expanded.encode()) <= PASSAGE_BYTES:
        return [Passage(text, age)]
    parts: list[list[str]] = [[]]
    # Repetition says nothing new, and would drown what does.
    for sentence in _SENTENCE.findall(_REPEATS.sub(r"\1\1", expanded)):
        if len(parts[-1]) > 1 and len("".join([*parts[-1], sentence]).encode()) > PASSAGE_BYTES:
            parts.append(parts[-1][-1:])
        parts[-1].append(sentence)
    return [Passage(part, age) for part in dict.fromkeys(map("".join, parts))]


def excerpts(text: str) -> list[str]:
    """Returns the parts that earlier words most often mask: the last sentence, and list items answered "yes"."""
    parts = [item[0].strip() for item in _LIST_ITEM.finditer(text) if item[1].lower() in _YES]
    *earlier, last = _SENTENCE_END.split(text.strip().rstrip("。！？"))
    # Without its neighbours, an item that is answered "no" misleads.
    if earlier and last.strip() and not _LIST_ITEM.search(last):
        parts.append(last)
    return list(dict.fromkeys(parts))[-MOST_EXCERPTS:]


def last_clauses(text: str) -> list[tuple[str, str]]:
    """Returns each of a text's last few clauses with the passage that leads up to it, as (passage, clause)."""
    starts = [end.end() for end in _CLAUSE_END.finditer(text.rstrip())][-MOST_CLAUSES:]
    cuts = [(text[:start].rstrip(_CLAUSE_MARKS), text[start:end]) for start, end in pairwise([*starts, len(text)])]
    return [(split_passages(before)[-1].text, clause) for before, clause in cuts if before and clause.strip()]


def sentence_runs(text: str) -> list[str]:
    """Returns each sentence, and each two in a row, unless that is the whole text."""
    sentences = [one.strip() for one in _SENTENCE_END.split(text) if one.strip()]
    pairs = map(" ".join, pairwise(sentences))
    return [run for run in dict.fromkeys([*sentences, *pairs]) if run != " ".join(sentences)]
