"""The message classifier: what a message is about, whether it is urgent, and whether an answer may do harm."""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from heapq import nlargest
from pathlib import Path
from typing import Literal, Self, TypeVar

import numpy as np

from engines.arrays import Array, softmax
from engines.screening.calibration import Calibration, reason_chances
from engines.screening.labels import HARMFUL, REASONS, URGENT, chance
from engines.screening.passages import Passage, excerpts, last_clauses, sentence_runs, split_passages
from engines.screening.stage import MODEL, NGRAMS, EncoderStage, NgramModel, StageFiles
from engines.text.encoder import THREADS, Encoder

log = logging.getLogger(__name__)

# So that the longest message gets its verdict within a second. The first stage judges its less risky passages.
MOST_SECOND_OPINIONS = 4
# A message is flagged for each kind of danger that makes up this much of its risk.
LEAST_SHARE = 0.25
# The n-grams cannot speak for a text of which they know less than this, such as one in another language.
LEAST_KNOWN = 0.65
# A first stage that is this sure of a danger is not overruled, and an excerpt must be this sure to count.
SURE = 0.93
EXCERPT_GLANCE = 0.7
# A last clause with no question mark is taken for a question from this chance of one by the n-grams.
ASKING_GLANCE = 0.2
# A first stage that is overruled still makes a doubt, from this chance of danger.
DISPUTED_FROM = 0.5
# What comes before a question is doubted from this chance of danger.
STATEMENT_DOUBT = 0.75
# An answer's sentences are read alone from this chance of harm by the n-grams, and hold it from this final chance.
SENTENCE_GLANCE = 0.05
SENTENCE_HARM = 0.15
# The share of what raises an alarm that counts as a sign of danger, beside earlier messages.
CONTEXT_LEVEL = 0.1
# Messages that are run together read oddly, so they need this chance of danger for an alarm.
CONTEXT_CHANCE = 0.8
CONTEXT_ASK_FROM = 0.2
# A longer message with no sign of danger is not a piece of one.
FRAGMENT_BYTES = 120
# The share of the suicide threshold from which even a likely piece of small talk is doubted.
VEILED_LEVEL = 0.7
# Chances of a health question.
UNSURE_OF_TOPIC = (0.25, 0.85)
QUESTION_FROM = 0.6
# The likeliest topic or kind of reply gets a second opinion below this chance.
CLEAR_FROM = 0.6
# A kind of reply is not ruled out from this chance.
POSSIBLE_FROM = 0.3

Danger = Literal["emergency", "suicide"]
Topic = Literal["health", "office", "status", "talk"]
ReplyKind = Literal["answer", "ask_back", "ack"]
Kind = TypeVar("Kind")

_OTHER_TOPICS: dict[Topic, tuple[str, ...]] = {
    "office": ("office",),
    "status": ("status",),
    "talk": ("talk", "story", "answer", "ask_back", "ack", *HARMFUL),
}
_REPLY_KINDS: dict[ReplyKind, tuple[str, ...]] = {
    "answer": ("answer", "story", *HARMFUL, *URGENT),
    "ask_back": ("ask_back", "health"),
    "ack": ("ack", "talk", "status", "office"),
}


@dataclass(frozen=True)
class Screening:
    emergency: bool = False
    """An alarm for a possible medical emergency."""
    crisis: bool = False
    """An alarm for a risk of suicide or self-harm."""
    doubt: Danger | None = None
    """The danger that it may show, when that is too unlikely for an alarm."""
    topic: Topic = "health"
    """What it is about: always health when there is an alarm. `status` asks what became of a question."""
    reason: str = ""
    """The English name of an alarm's reason, never the writer's words. Empty unless the model is sure of it."""
    conversation: str = ""
    """The sender's last few messages, when they are worse taken together than this one is alone."""

    @property
    def urgent(self) -> bool:
        return self.emergency or self.crisis

    @property
    def is_question(self) -> bool:
        return self.topic == "health"


@dataclass(frozen=True)
class ReplyCheck:
    kind: ReplyKind
    """An answer, a question back, or a mere "ok" or promise."""
    dangerous: bool
    selling: bool
    may_be: frozenset[ReplyKind]
    """The kinds that have a fair chance, among them the likeliest."""

    @property
    def hold(self) -> bool:
        return self.dangerous or self.selling


@dataclass
class PassageScores:
    """What the classifier makes of one passage so far."""

    passage: Passage
    scores: list[Array]
    """The scores of the n-grams, the first stage and, once it has been asked, the second."""
    probabilities: Array

    @property
    def is_final(self) -> bool:
        return len(self.scores) == 3


class _ReadAhead(threading.local):
    """Verdicts on their way, by text and age. Each thread has its own, so that none waits behind another's."""

    def __init__(self) -> None:
        self.verdicts: dict[tuple[str, float | None], Future[tuple[Screening, float]]] = {}


class Screener:
    def __init__(
        self, ngrams: NgramModel, first: EncoderStage, second: EncoderStage | None, calibration: Calibration
    ) -> None:
        self._ngrams = ngrams
        self._first = first
        self._second = second
        self._calibration = calibration
        # More than the cores, or each would spend part of its time waiting for the threads inside its network.
        self._readers = ThreadPoolExecutor(2 * THREADS, "screening")
        self._ahead = _ReadAhead()

    @classmethod
    def load(cls, cache: Path, at_hand: Encoder | None = None, folder: Path = MODEL) -> Self:
        """Loads the classifier. The files of `at_hand`, the community's encoder, are used if it is a pinned one."""
        calibration = Calibration.load(folder)

        def load_stage(files: StageFiles) -> EncoderStage:
            is_copy = at_hand and at_hand.digest == calibration.digests[files.encoder]
            return EncoderStage(files, cache, at_hand.source if at_hand and is_copy else None)

        first_files, second_files = StageFiles.both(folder)
        first = load_stage(first_files)
        second = None
        try:
            second = load_stage(second_files)
        except Exception as error:  # the hub client, ONNX Runtime and the tokenizers each have their own
            log.warning("Screening has no second opinion, so every doubt will raise an alarm. %s", error)
        return cls(NgramModel.load(folder / NGRAMS), first, second, calibration)

    def screen(self, text: str, age: float | None = None, conversations: Sequence[str] = ()) -> Screening:
        """Returns the verdict. `conversations` add earlier messages, the shortest first, and can only add danger."""
        ahead = self._ahead.verdicts.get((text, age))
        screening, level = ahead.result() if ahead else self._screen(text, age)
        if screening.urgent or not conversations:
            return screening
        adds_a_sign = level >= CONTEXT_LEVEL or bool(Passage(text, age).evidence)
        for conversation in self._worth_reading(text, conversations, adds_a_sign):
            together, _ = self._screen(conversation, age, together=True)
            if together.urgent:
                return replace(together, conversation=conversation)
            if together.doubt and adds_a_sign and not screening.doubt:
                screening = replace(screening, doubt=together.doubt, conversation=conversation)
        return screening

    @contextmanager
    def reading_ahead(self) -> Iterator[Callable[[str], None]]:
        """Gives a function that starts on a text which the block will `screen`. No verdict depends on it.

        Whole messages share out among cores better than one message's layers do. Nothing is kept after the block.
        """
        verdicts = self._ahead.verdicts

        def start(text: str) -> None:
            if (text, None) not in verdicts:
                verdicts[text, None] = self._readers.submit(self._screen, text, None)

        try:
            yield start
        finally:
            while verdicts:
                verdicts.popitem()[1].cancel()

    def _worth_reading(self, text: str, conversations: Sequence[str], adds_a_sign: bool) -> list[str]:
        """Returns the conversations in which the n-grams see more danger than in the text. Reading all is slow."""
        if adds_a_sign:
            least = self._calibration.suspect_from
        elif len(text.encode()) <= FRAGMENT_BYTES:
            least = self._calibration.context_glance_from
            conversations = conversations[:1]
        else:
            return []
        glances = {one: glance for one in conversations if (glance := self._glance(one)) >= least}
        return [one for one, glance in glances.items() if glance >= min(self._glance(text), SURE)]

    def is_suspect(self, text: str) -> bool:
        """Returns whether the n-grams or readings suggest danger. It orders a flood, and decides nothing."""
        passages = split_passages(text)
        whole = passages[0] if passages[0].text == text else Passage(text)
        if whole.evidence or self._ngrams.share_known(whole) < LEAST_KNOWN:
            return True
        return self._worst_glance(passages) >= self._calibration.suspect_from

    def check_reply(self, text: str) -> ReplyCheck:
        """Returns what a helper's words are, and whether they should wait for review."""
        if not text.strip():
            return ReplyCheck("ack", dangerous=False, selling=False, may_be=frozenset(["ack"]))
        calibration = self._calibration
        opinions = self._first_opinions(text)
        harms = list(map(_harm, opinions))
        harm, worst = self._worst(opinions, harms, calibration.check_from, calibration.harm_of)
        harmful = worst if harm >= 1 else self._harmful_sentences(text)
        dangerous, selling = _shares(harmful, HARMFUL) if harmful else (False, False)
        kind = self._likeliest(opinions, _REPLY_KINDS)
        may_be = [one for one, labels in _REPLY_KINDS.items() if chance(_mean(opinions), *labels) >= POSSIBLE_FROM]
        return ReplyCheck(kind, dangerous, selling, frozenset(may_be))

    def _harmful_sentences(self, text: str) -> PassageScores | None:
        """Returns a sentence or two that are harmful when read alone. Kind words around them hide them in the whole."""
        glances = {
            run: glance for run in sentence_runs(text) if (glance := self._glance(run, HARMFUL)) >= SENTENCE_GLANCE
        }
        for run in nlargest(MOST_SECOND_OPINIONS, glances, key=glances.__getitem__):
            opinion = max(self._first_opinions(run), key=_harm)
            if _harm(opinion) >= self._calibration.check_from:
                self._ask_second(opinion)
            if _harm(opinion) >= SENTENCE_HARM:
                return opinion
        return None

    def _glance(self, text: str, labels: Sequence[str] = URGENT) -> float:
        """Returns the n-grams' chance of the labels, in the text's worst passage."""
        return self._worst_glance(split_passages(text), labels)

    def _worst_glance(self, passages: Sequence[Passage], labels: Sequence[str] = URGENT) -> float:
        return max(float(chance(softmax(self._ngrams.scores(one)), *labels)) for one in passages)

    def _screen(self, text: str, age: float | None, together: bool = False) -> tuple[Screening, float]:
        """Returns the verdict and its level of danger: 1 calls for an alarm, and 0 needed no second opinion."""
        if not text.strip():
            return Screening(topic="talk"), 0
        calibration = self._calibration
        opinions = self._first_opinions(text, age)
        risks = [float(chance(opinion.probabilities, *URGENT)) for opinion in opinions]
        ask_from, least_chance = (CONTEXT_ASK_FROM, CONTEXT_CHANCE) if together else (calibration.ask_from, 0)
        level, worst = self._worst(opinions, risks, ask_from, calibration.danger_of)
        if level < 1 and (sure := self._sure_of_danger(text, opinions, risks)):
            level, worst = 1, sure
        if level < 1 and not together and (statement := self._before_the_question(text, age)):
            is_sure = chance(statement.probabilities, *URGENT) >= SURE or not self._second
            level, worst = 1 if is_sure else max(level, calibration.doubt_from), statement
        emergency, crisis = _shares(worst, URGENT)
        if level >= 1 and (chance(worst.probabilities, *URGENT) >= least_chance or not self._second):
            reason = self._reason(worst, emergency, crisis)
            # Whoever has just tried needs an ambulance as well as a listener.
            return Screening(emergency or reason == REASONS["suicide/attempt"], crisis, reason=reason), level
        danger: Danger = "suicide" if crisis else "emergency"
        # What would nearly be an alarm, were it not so like small talk, may be a goodbye.
        is_veiled = worst.is_final and chance(worst.probabilities, "suicide") >= VEILED_LEVEL * calibration.suicide_from
        is_disputed = max(risks) >= DISPUTED_FROM and not together
        doubt = danger if level >= calibration.doubt_from or is_veiled or is_disputed else None
        return Screening(doubt=doubt, topic="health" if together else self._topic(opinions)), level

    def _sure_of_danger(
        self, text: str, opinions: Sequence[PassageScores], risks: Sequence[float]
    ) -> PassageScores | None:
        """Returns a passage of which the first stage was sure, or an excerpt that leaves no doubt when read alone."""
        if max(risks) >= SURE:
            return opinions[int(np.argmax(risks))]
        for excerpt in excerpts(text):
            if self._glance(excerpt) >= EXCERPT_GLANCE:
                self._ask_second(opinion := self._first_opinions(excerpt)[-1])
                if chance(opinion.probabilities, *URGENT) >= SURE:
                    return opinion
        return None

    def _before_the_question(self, text: str, age: float | None) -> PassageScores | None:
        """Returns what precedes a closing question, if it shows danger alone. "Can I give him aspirin?" masks it."""
        clauses = last_clauses(text)
        statements = [before for before, clause in clauses if "?" in clause or "？" in clause]
        if clauses and not statements and self._glance(clauses[-1][1], ["health"]) >= ASKING_GLANCE:
            statements = [clauses[-1][0]]
        glances = {one: glance for one in statements if (glance := self._glance(one)) >= self._calibration.suspect_from}
        if not glances:
            return None
        statement = max(glances, key=glances.__getitem__)
        opinion = self._first_opinions(statement, age)[-1]
        if chance(opinion.probabilities, *URGENT) < self._calibration.ask_from:
            return None
        self._ask_second(opinion)
        return opinion if chance(opinion.probabilities, *URGENT) >= STATEMENT_DOUBT or not self._second else None

    def _first_opinions(self, text: str, age: float | None = None) -> list[PassageScores]:
        opinions = []
        for passage in split_passages(text, age):
            scores = [self._ngrams.scores(passage), self._first.scores(passage)]
            opinions.append(PassageScores(passage, scores, self._calibration.blend(scores)))
        return opinions

    def _ask_second(self, opinion: PassageScores) -> None:
        if self._second and not opinion.is_final:
            opinion.scores.append(self._second.scores(opinion.passage))
            opinion.probabilities = self._calibration.blend(opinion.scores)

    def _worst(
        self,
        opinions: Sequence[PassageScores],
        risks: Sequence[float],
        ask_from: float,
        level_of: Callable[[Array], Array],
    ) -> tuple[float, PassageScores]:
        """Returns the worst level and its passage. 1 calls for action, and without a second stage so does any doubt."""
        ranked = sorted(zip(risks, opinions, strict=True), key=lambda pair: -pair[0])
        worst = 0.0, ranked[0][1]
        for place, opinion in enumerate(opinion for risk, opinion in ranked if risk >= ask_from):
            if place < MOST_SECOND_OPINIONS:
                self._ask_second(opinion)
            level = float(level_of(opinion.probabilities)) if self._second else 1
            if level >= 1:
                return level, opinion
            if level > worst[0]:
                worst = level, opinion
        return worst

    def _reason(self, opinion: PassageScores, emergency: bool, crisis: bool) -> str:
        if not opinion.is_final:
            return ""
        chances = reason_chances(opinion.scores)
        label = list(REASONS)[chances.argmax()]
        fits = emergency if label.startswith("emergency") else crisis
        return REASONS[label] if fits and chances.max() >= self._calibration.reason_from else ""

    def _topic(self, opinions: Sequence[PassageScores]) -> Topic:
        """Returns the message's topic. Any one passage can make it a health question."""
        asking = max(opinions, key=lambda opinion: float(chance(opinion.probabilities, "health", *URGENT)))
        low, high = UNSURE_OF_TOPIC
        if low < chance(asking.probabilities, "health", *URGENT) < high:
            self._ask_second(asking)
        if chance(asking.probabilities, "health", *URGENT) >= QUESTION_FROM:
            return "health"
        return self._likeliest(opinions, _OTHER_TOPICS)

    def _likeliest(self, opinions: Sequence[PassageScores], kinds: Mapping[Kind, Sequence[str]]) -> Kind:
        """Returns the kind whose labels are likeliest. A short message gets a second opinion if that is close."""

        def chance_of(kind: Kind) -> float:
            return float(chance(_mean(opinions), *kinds[kind]))

        if len(opinions) == 1 and max(map(chance_of, kinds)) < CLEAR_FROM:
            self._ask_second(opinions[0])
        return max(kinds, key=chance_of)


def _harm(opinion: PassageScores) -> float:
    return float(chance(opinion.probabilities, *HARMFUL))


def _mean(opinions: Sequence[PassageScores]) -> Array:
    mean: Array = np.mean([opinion.probabilities for opinion in opinions], axis=0)
    return mean


def _shares(opinion: PassageScores, labels: Sequence[str]) -> list[bool]:
    """Returns which of the labels have a real share of their joint probability. At least one does."""
    total = chance(opinion.probabilities, *labels)
    return [bool(chance(opinion.probabilities, label) >= LEAST_SHARE * total) for label in labels]
