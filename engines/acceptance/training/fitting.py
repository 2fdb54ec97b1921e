"""Fits the acceptance candidates on one stretch of history."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from engines.acceptance.blend import BlendAcceptance
from engines.acceptance.history import TrackRecords, is_labelled, texts_of
from engines.acceptance.paper.model import CoAttention, PaperAcceptance, PaperInputs, word_pairs
from engines.acceptance.scorer import Effects, ThreadInput
from engines.acceptance.training.blend import fit_blend
from engines.acceptance.training.examples import AnswerTable
from engines.acceptance.training.paper import WORD_WIDTH, HeadKind, fit_paper, train_coattention
from engines.community import Community
from engines.learning.model_files import save_model
from engines.progress import with_progress
from engines.records import Question
from engines.text.reading import Reader
from engines.text.segmenter import content_words
from engines.text.word_vectors import WordVectors, train_word_vectors
from engines.trainable import WITHOUT_PAPER, Candidate

MOST_LABELLED, MOST_UNLABELLED = 20_000, 10_000
"""The newest threads that are learned from. Older ones still count in the helpers' records."""
LSTM_HEAD_MB = 220
ABLATIONS: dict[str, tuple[HeadKind | None, bool]] = {
    "text only, LSTM head": ("LSTM", False),
    "text only, MLP head": ("MLP", False),
    "numbers only": (None, True),
    "both, LSTM head": ("LSTM", True),
}
"""The rows of the paper's Table 4: the network's head, if there is a network, and whether the numbers are read."""


@dataclass
class AcceptanceFitting:
    community: Community
    reader: Reader
    past: Sequence[Question]
    """All that may be learned from, oldest first."""
    seed: int
    device: str
    _encoders: dict[HeadKind, CoAttention] = field(default_factory=dict)

    def candidates(self) -> list[Candidate]:
        millions = sum(len(text) for question in self._questions for text in texts_of(question)) / 1e6
        # From benchmarks/acceptance.py. The peak is the network's, so the blend adds nothing to it.
        needed = round(520 + 20 * millions)
        studies = [Candidate(name, "paper", needed + LSTM_HEAD_MB, study=True) for name in ABLATIONS]
        blends = [Candidate(WITHOUT_PAPER, "blend", needed, study=True), Candidate("blend", "blend", needed)]
        return [*studies, Candidate("paper", "paper", needed), *blends]

    def fit(self, candidate: Candidate, folder: Path) -> None:
        if candidate.kind == "blend":
            save_model(self._fit_blend(with_paper=candidate.name != WITHOUT_PAPER), folder)
        elif candidate.study:
            save_model(self._fit_paper(*ABLATIONS[candidate.name])[0], folder)
        else:
            save_model(self._paper[0], folder)

    @cached_property
    def _questions(self) -> list[Question]:
        labelled = [one for one in self.past if is_labelled(one)][-MOST_LABELLED:]
        unlabelled = [one for one in self.past if one.answers and not is_labelled(one)][-MOST_UNLABELLED:]
        chosen = {one.id for one in (*labelled, *unlabelled)}
        return [one for one in self.past if one.id in chosen]

    @cached_property
    def _threads(self) -> list[ThreadInput]:
        records = TrackRecords(self.past)
        members = {member.id: member for member in self.community.members}
        # Not through the community, which would embed every text.
        read = self.reader.read
        return [ThreadInput.of(one, members, records, lambda texts: list(map(read, texts))) for one in self._questions]

    @cached_property
    def _halves(self) -> tuple[list[ThreadInput], list[ThreadInput]]:
        """The labelled threads for the network, and the newer ones for the trees, which are calibrated."""
        labelled = [thread for thread in self._threads if is_labelled(thread.question)]
        return labelled[: len(labelled) // 2], labelled[len(labelled) // 2 :]

    @cached_property
    def _word_vectors(self) -> WordVectors:
        threads = with_progress(self._threads, "Segmenting")
        texts = [content_words(words) for one in threads for words in (one.reading.words, *one.answer_words)]
        return train_word_vectors(texts, self.seed, WORD_WIDTH)

    @cached_property
    def _paper(self) -> tuple[PaperAcceptance, list[Effects]]:
        return self._fit_paper("MLP", numbers=True)

    def _fit_paper(self, head: HeadKind | None, numbers: bool) -> tuple[PaperAcceptance, list[Effects]]:
        return fit_paper(PaperInputs(self._encoder(head) if head else None, numbers), self._halves[1], self.seed)

    def _encoder(self, head: HeadKind) -> CoAttention:
        """Returns the exported network, so that the trees learn from the very numbers that they will be served."""
        if head not in self._encoders:
            pairs = [pair for thread in self._halves[0] for pair in word_pairs(self._word_vectors, thread)]
            labels = AnswerTable(self._halves[0]).positive.tolist()
            network = train_coattention(self._word_vectors, pairs, labels, head, self.seed, self.device)
            self._encoders[head] = CoAttention(self._word_vectors, network.export())
        return self._encoders[head]

    def _fit_blend(self, with_paper: bool) -> BlendAcceptance:
        paper, effects = self._paper
        # Only the labelled threads are embedded: they are often few, and embedding is the slowest step.
        readings = [reading for half in self._halves for thread in half for reading in thread.readings]
        for reading, vector in zip(readings, self.community.vectors([one.text for one in readings]), strict=True):
            reading.vector = vector
        # The network has seen the older half's labels, so the paper's model has no honest opinion of those.
        unknown = [None for thread in self._halves[0] for _ in thread.records]
        known = [one if with_paper else None for one in effects]
        return fit_blend(self._threads, paper, [*unknown, *known], self.seed)
