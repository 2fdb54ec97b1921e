"""Fits the pair model on the model-written questions in corpus/library: `python -m engines.library.training`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from engines.arrays import Array
from engines.library.facets import FacetReader, conflict
from engines.library.pair_model import TOKEN_BUCKETS, PairModel, pair_features
from engines.library.wording import Wording, read_wording
from engines.text.encoder import Encoder
from engines.text.encoder_cache import load_encoder

CORPUS = Path("corpus/library")
WITHOUT_SUBJECT = "asks"
FOLDS = 5
OTHER_SUBJECTS = 2
# Written look-alikes differ in intent more neatly than real ones do. A strong penalty keeps the other features in.
PAIR_C = 0.005
INTENT_C = 20


@dataclass(frozen=True)
class WrittenQuestion:
    text: str
    intent: str
    file: str
    group: int
    line: int
    """Questions on one line are the same, and those on the other lines of their group are look-alikes."""


def read_written_questions(folder: Path) -> list[WrittenQuestion]:
    groups = [
        (path.stem, one) for path in sorted(folder.glob("*.txt")) for one in path.read_text("utf-8").split("\n\n")
    ]
    return [
        WrittenQuestion(text, line.partition(": ")[0], file, group, number)
        for group, (file, lines) in enumerate(groups)
        for number, line in enumerate(lines.splitlines())
        if line and not line.startswith("#")
        for text in line.partition(": ")[2].split(" | ")
    ]


def _pairs(questions: Sequence[WrittenQuestion], wordings: Sequence[Wording]) -> Iterator[tuple[int, int, bool]]:
    """Yields the pairs within each group, and each question with the nearest that ask the same of another subject."""
    vectors = np.array([one.vector for one in wordings])
    for first, one in enumerate(questions):
        if one.file == WITHOUT_SUBJECT:
            continue
        others = []
        for second in np.argsort(-(vectors @ vectors[first])).tolist():
            other = questions[second]
            if other.group == one.group and second != first:
                yield first, second, other.line == one.line
            # Subjects recur from file to file, so only a question's own file is sure to have different ones.
            elif other.group != one.group and (other.file, other.intent) == (one.file, one.intent):
                others.append(second)
        yield from ((first, second, False) for second in others[:OTHER_SUBJECTS])


def _fit_intents(questions: Sequence[WrittenQuestion], wordings: Sequence[Wording]) -> tuple[Array, Array, Array]:
    """Returns the weights, the bias, and each question's intents by a model that has not seen its group."""
    features = sparse.csr_matrix(np.array([one.intent_features for one in wordings]))
    labels = np.array([one.intent for one in questions])
    folds = np.array([-1 if one.file == WITHOUT_SUBJECT else one.group % FOLDS for one in questions])
    model = LogisticRegression(C=INTENT_C, max_iter=300)
    unseen = np.zeros((len(questions), len(set(labels))))
    for fold in range(FOLDS):
        model.fit(features[folds != fold], labels[folds != fold])
        unseen[folds == fold] = model.predict_proba(features[folds == fold])
    model.fit(features, labels)
    return model.coef_.astype(np.float32), model.intercept_, unseen


def fit_pair_model(questions: Sequence[WrittenQuestion], encoder: Encoder) -> PairModel:
    wordings = [read_wording(one.text, encoder) for one in questions]
    intent_weights, intent_bias, intents = _fit_intents(questions, wordings)
    buckets = np.concatenate([np.unique(one.ids % TOKEN_BUCKETS) for one in wordings])
    rarity = np.log((len(wordings) + 3) / (np.bincount(buckets, minlength=TOKEN_BUCKETS) + 2)).astype(np.float16)

    reader = FacetReader()
    facets = [reader.read(one.text) for one in questions]
    pairs = [pair for pair in _pairs(questions, wordings) if not conflict(facets[pair[0]], facets[pair[1]])]
    features = np.array(
        [pair_features(wordings[a], wordings[b], (intents[a], intents[b]), rarity) for a, b, _ in pairs]
    )
    mean, spread = features.mean(0), features.std(0)
    model = LogisticRegression(C=PAIR_C).fit((features - mean) / spread, [same for *_, same in pairs])
    weights = model.coef_[0] / spread
    bias = np.array(model.intercept_[0] - weights @ mean)
    return PairModel(intent_weights, intent_bias, rarity, weights, bias, np.array(encoder.digest))


if __name__ == "__main__":
    fit_pair_model(read_written_questions(CORPUS), load_encoder()).save()
