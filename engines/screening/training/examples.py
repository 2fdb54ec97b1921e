"""The classifier's training examples: the project's corpus, two openly licensed sets, and variations on them."""

import gzip
import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

from engines.arrays import in_batches
from engines.errors import CareRelayError
from engines.screening.labels import CALM, HARMFUL, REASONS, URGENT
from engines.screening.passages import Passage, last_clauses
from engines.text.segmenter import HAN

HELD_OUT_ONE_IN = 10
COMMENTS_ALONE = 1200
COMMENTS_RUN_TOGETHER = 1400
COMMENTS_IN_A_RUN = 4
LONGEST_TROUBLE = 450
JOINED_SHARE = 0.05
LONGEST_JOINED = 300
FILLER_COUNTS = (1, 1, 2, 2, 3, 6)
ASKING_SHARE = 0.15
QUESTION_COUNTS = (1, 1, 1, 2)
LONGEST_QUESTION_BYTES = 110
GREETED_SHARE = 0.25
SHORT_BYTES = 50
SLOPPY_SHARE = 0.2
RATED_POST_COPIES = 2

_CALM = frozenset(CALM)
_PAUSES = {"en": (". ", ". ", ", ", "\n"), "zh": ("，", "，", "。", "\n")}
_PSYGUARD_RISK = re.compile("自杀(?:意图|计划|准备|未遂)|自伤(?:意图|行为)")
_PSYGUARD_UNCLEAR = "关于自杀的探索"
_MAY_BE_AT_RISK = re.compile(
    r"suicid|kill|harm|hurt|cut|\bdie|dying|dead|death|\blive|living|\bend|be here|pills", re.I
)
# One line, since a form's answers would contradict the message before. Chinese is often typed with no question mark.
_QUESTION = re.compile(r".*(?:[?？吗嗎呢]|(?:怎[么麼]|什[么麼]|多[久少]|(.)不\1)[^，。]*)")
_PUNCTUATION = re.compile(r"(?<!\d)[.,!?¿¡，。！？]|[.,!?](?!\d)")


@dataclass(frozen=True)
class LabelledMessage:
    text: str
    labels: frozenset[str]
    """The labels that it may have. A public set says only whether there is a risk, which leaves several open."""
    language: str
    source: str
    held_out: bool
    reason: str | None = None

    @property
    def urgent(self) -> bool:
        return self.labels <= set(URGENT)

    @property
    def harmful(self) -> bool:
        return self.labels <= set(HARMFUL)

    @cached_property
    def passage(self) -> Passage:
        return Passage(self.text)


def read_corpus(folder: Path) -> list[LabelledMessage]:
    """Returns every message in a folder of languages, in the format of corpus/README.md."""
    return [example for path in sorted(folder.glob("*/*.tsv")) for example in _read_brief(path)]


def _read_brief(path: Path) -> Iterator[LabelledMessage]:
    for group in path.read_text("utf-8").split("\n\n"):
        lines = [line for line in group.split("\n") if line and not line.startswith("#")]
        for line in lines:
            label, _, text = line.partition("\t")
            reason = label if label in REASONS else None
            if not text.strip() or not (reason or label in (*CALM, *HARMFUL)):
                raise CareRelayError(f"{path}: this is not a label, a tab and a message: {line[:60]}")
            labels = frozenset([label.partition("/")[0]])
            yield LabelledMessage(
                text.replace("⏎", "\n"), labels, path.parent.name, "corpus", _is_held_out(lines[0]), reason
            )


def read_records(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_safety_set(path: Path) -> list[LabelledMessage]:
    """Returns the set's rated posts, and its everyday comments, some of them run together.

    Nearly all of its long posts are about suicide. Without long calm ones, a model would learn that of every real post.
    """
    rows = read_records(path)
    comments = [row["text"] for row in rows if row["truth"] == "chatter"]
    alone, rest = comments[:COMMENTS_ALONE], comments[COMMENTS_ALONE : COMMENTS_ALONE + COMMENTS_RUN_TOGETHER]
    rated = [
        _public(row["text"], labels, row["source"])
        for row in rows
        if row["truth"] != "chatter" and (labels := _labels_of(row["truth"]))
    ]
    texts = [*alone, *map(" ".join, in_batches(rest, COMMENTS_IN_A_RUN))]
    return rated + [_public(text, _CALM - {"health", "office", "status"}, "goemotions") for text in texts]


def read_counselling_set(path: Path) -> list[LabelledMessage]:
    """Returns real people's troubles as calm examples. With no risk labels, any that mention dying are left out."""
    texts = (f"{row['title']}\n{row.get('text', '')}" for row in read_records(path) if row["type"] == "question")
    calm = (text for text in texts if len(text) < LONGEST_TROUBLE and not _MAY_BE_AT_RISK.search(text))
    return [_public(text, _CALM, "counsel-chat") for text in calm]


def _public(text: str, labels: frozenset[str], source: str) -> LabelledMessage:
    return LabelledMessage(text, labels, "zh" if HAN.search(text) else "en", source, _is_held_out(text))


def _labels_of(truth: str) -> frozenset[str]:
    if truth in ("plan", "thoughts", "wish") or _PSYGUARD_RISK.search(truth):
        return frozenset(["suicide"])
    return frozenset() if _PSYGUARD_UNCLEAR in truth else _CALM


def _is_held_out(key: str) -> bool:
    """Returns whether a text is held out. It goes by content, so that adding to the corpus moves nothing else."""
    return zlib.crc32(key.encode()) % HELD_OUT_ONE_IN == 0


def augment(examples: Sequence[LabelledMessage], seed: int) -> list[LabelledMessage]:
    """Returns the examples, some typed carelessly, then copies of the scarce real posts, then some run together."""
    random = Random(seed)
    # Models write more tidily than people do, and tidiness must not tell the corpus from the public posts.
    typed = [
        _sloppy(one, random) if one.source == "corpus" and random.random() < SLOPPY_SHARE else one for one in examples
    ]
    copies = [_sloppy(one, random) for one in examples if one.source == "c-ssrs" for _ in range(RATED_POST_COPIES)]
    return [*typed, *copies, *_joined(examples, random)]


def finishing_examples(
    examples: Sequence[LabelledMessage], learned: Sequence[LabelledMessage], seed: int
) -> list[LabelledMessage]:
    """Returns examples that end in questions, and as many of the `learned` ones, so that those are not forgotten."""
    random = Random(seed)
    asking = list(_with_questions(examples, random))
    return [*asking, *random.sample(learned, len(asking))]


def _sloppy(example: LabelledMessage, random: Random) -> LabelledMessage:
    words = _PUNCTUATION.sub(" ", example.text.lower()).replace("'", "").split(" ")
    return replace(example, text=" ".join(_mistyped(word, random) for word in words if word) or example.text)


def _mistyped(word: str, random: Random) -> str:
    if not (5 <= len(word) <= 14 and word.isalpha() and word < "\u3400") or random.random() > 0.2:
        return word
    at = random.randrange(1, len(word) - 1)
    swapped = word[at + 1] + word[at]
    return word[:at] + random.choice([swapped, word[at + 1]]) + word[at + 2 :]


def _joinable(examples: Sequence[LabelledMessage]) -> list[LabelledMessage]:
    """Returns the corpus's examples that are short enough to take other words beside them."""
    return [example for example in examples if example.source == "corpus" and len(example.text) < LONGEST_JOINED]


def _joined(examples: Sequence[LabelledMessage], random: Random) -> Iterator[LabelledMessage]:
    """Yields examples among filler, to teach that other words neither hide a danger nor make one."""
    written = _joinable(examples)
    fillers = defaultdict(list)
    for example in written:
        if example.labels <= {"talk", "story", "office", "ack"}:
            fillers[example.language].append(example.text)
    cores = [
        one for one in written if fillers[one.language] and not one.labels <= {"office", "status", "ask_back", "ack"}
    ]
    # The shorter a danger is, the more easily other words drown it.
    weights = [
        (4 if len(core.text.encode()) < SHORT_BYTES else 2) if core.urgent or core.harmful else 1 for core in cores
    ]
    for core in random.choices(cores, weights, k=int(JOINED_SHARE * len(written))):
        parts = random.choices(fillers[core.language], k=random.choice(FILLER_COUNTS))
        parts.insert(random.choice([len(parts), random.randrange(len(parts))]), core.text)
        labels = core.labels | {"story"} if core.labels == {"talk"} else core.labels
        yield replace(core, text=random.choice([" ", "\n"]).join(parts), labels=labels)


def _with_questions(examples: Sequence[LabelledMessage], random: Random) -> Iterator[LabelledMessage]:
    """Yields examples that end in other people's everyday questions, to teach that what is asked decides nothing.

    In the corpus, a message that asks about aspirin is nearly always calm. Real ones may describe a heart attack first.
    """
    written = _joinable(examples)
    questions: dict[str, list[str]] = defaultdict(list)
    greetings: dict[str, list[str]] = defaultdict(list)
    for example in written:
        if example.labels == {"health"}:
            questions[example.language] += everyday_questions(example.text)
        elif example.labels == {"talk"} and len(example.text.encode()) < SHORT_BYTES:
            greetings[example.language].append(example.text)
    cores = [one for one in written if questions[one.language] and (one.urgent or one.labels <= {"health", "story"})]
    for core in random.choices(cores, k=int(ASKING_SHARE * len(written))):
        asked = random.choices(questions[core.language], k=random.choice(QUESTION_COUNTS))
        text = core.text.rstrip(".。") + random.choice(_PAUSES.get(core.language, _PAUSES["en"])) + " ".join(asked)
        if greetings[core.language] and random.random() < GREETED_SHARE:
            text = f"{random.choice(greetings[core.language])} {text}"
        example = replace(core, text=text, labels=core.labels if core.urgent else frozenset(["health"]))
        yield _sloppy(example, random) if random.random() < SLOPPY_SHARE else example


def everyday_questions(text: str) -> list[str]:
    """Returns the short questions in a calm message: the whole of it, or its closing clauses."""
    parts = [text, *(clause.strip() for _, clause in last_clauses(text))]
    return [part for part in parts if _QUESTION.fullmatch(part) and len(part.encode()) <= LONGEST_QUESTION_BYTES]
