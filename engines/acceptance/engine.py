"""Trains, loads and evaluates the acceptance models."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engines.acceptance.blend import BlendAcceptance
from engines.acceptance.history import in_arrival_order, is_labelled, texts_of
from engines.acceptance.paper.model import PaperAcceptance
from engines.acceptance.scorer import ScoringModel
from engines.acceptance.starter import StarterAcceptance
from engines.community import Community
from engines.evaluation import binary_figures, calibration_bins
from engines.learning.model_files import load_model
from engines.learning.timeline import answered_before, training_split
from engines.progress import with_progress
from engines.records import Question
from engines.text.reading import Reader
from engines.trainable import Example, Figures, Fitting, Kind

MIN_THREADS = 40
MIN_OF_EACH = 10


@dataclass
class AcceptanceEngine:
    community: Community
    reader: Reader

    # Moderators read the probability itself, and unlike AUC this is defined on any holdout.
    headline = "1 - Brier"
    favours_blend = False

    def is_labelled(self, question: Question) -> bool:
        return is_labelled(question)

    def shortfall(self, questions: Sequence[Question]) -> str | None:
        if len(questions) < MIN_THREADS:
            return f"it needs {MIN_THREADS} threads with an accepted or followed-up answer, and has {len(questions)}"
        verdicts = [answer.accepted for question in questions for answer in question.answers]
        for verdict, words in ((True, "accepted"), (False, "passed over")):
            if verdicts.count(verdict) < MIN_OF_EACH:
                return f"it needs {MIN_OF_EACH} answers that were {words}, and has {verdicts.count(verdict)}"
        return None

    def fitting(self, examples: Sequence[Example], seed: int, device: str) -> Fitting:
        from engines.acceptance.training.fitting import AcceptanceFitting

        return AcceptanceFitting(self.community, self.reader, self._past(examples), seed, device)

    def starter(self) -> StarterAcceptance:
        return StarterAcceptance()

    def load(self, kind: Kind, folder: Path) -> ScoringModel:
        return load_model(BlendAcceptance, folder) if kind == "blend" else load_model(PaperAcceptance, folder)

    def figures(self, model: ScoringModel, examples: Sequence[Example]) -> Figures:
        """Returns the figures with each answer scored as it arrives, and `best of rivals` once the last one has."""
        questions = [example.question for example in examples]
        scorer = model.scorer(self.community.without({question.id for question in questions}))
        members = {member.id: member for member in self.community.members}
        texts = [text for question in questions for text in texts_of(question)]
        readings = dict(zip(texts, self.community.read(texts), strict=True))
        chances = []
        verdicts = []
        picks = []
        for question in with_progress(questions, "Comparing"):
            answers = in_arrival_order(question).answers
            for turn, answer in enumerate(answers, start=1):
                stage = question.with_answers(answers[:turn])
                scores = scorer.score(stage, members, lambda texts: [readings[text] for text in texts])
                chances.append(scores[-1].probability)
                verdicts.append(answer.accepted)
            if len(answers) > 1 and any(answer.accepted for answer in answers):
                picks.append(answers[np.argmax([score.probability for score in scores])].accepted)
        predicted = np.array(chances)
        truth = np.array(verdicts)
        rivals = {"best of rivals": float(np.mean(picks))} if picks else {}
        return binary_figures(predicted, truth) | rivals | calibration_bins(predicted, truth)

    def _past(self, examples: Sequence[Example]) -> list[Question]:
        """Returns the examples, and the unlabelled threads before the newest one as they stood when it ended."""
        history = training_split(self.community, examples, is_labelled).history
        end = max(filter(None, (answer.answered_at for answer in history[-1].answers)), default=None)
        return [answered_before(one, end + end.resolution) if end and not is_labelled(one) else one for one in history]
