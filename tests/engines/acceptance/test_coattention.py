import numpy as np
import pytest
import torch

from engines.acceptance.paper.model import WordPair
from engines.acceptance.training.paper import WORD_WIDTH, CoAttentionNetwork, train_coattention
from engines.arrays import unit
from engines.errors import CareRelayError
from engines.learning.train_loop import pad_batch
from engines.text.word_vectors import WordVectors

pytestmark = pytest.mark.slow

both_heads = pytest.mark.parametrize("head", ["MLP", "LSTM"])
WORDS = ["rash", "rest", "dunno", "today"]
VECTORS = WordVectors(WORDS, unit(np.random.default_rng(0).normal(size=(len(WORDS), WORD_WIDTH))))


def words(length):
    return torch.randn(length, WORD_WIDTH) / 10


@both_heads
def test_the_export_matches_torch_at_unseen_lengths(head):
    torch.manual_seed(0)
    network = CoAttentionNetwork(head)
    served = network.export()
    for lengths in [(1, 1), (2, 37), (100, 1), (61, 200)]:
        question, answer = (words(length)[None] for length in lengths)
        outputs = served.run(question=question[0].numpy(), answer=answer[0].numpy())
        for output, expected in zip(outputs, network(question, answer), strict=True):
            np.testing.assert_allclose(output, expected[0].detach(), atol=1e-5)


@both_heads
@torch.no_grad()
def test_padding_changes_nothing(head):
    torch.manual_seed(0)
    network, question, answer = CoAttentionNetwork(head).eval(), words(3), words(5)
    questions, question_padding = pad_batch([question, words(9)], "cpu")
    answers, answer_padding = pad_batch([answer, words(12)], "cpu")
    features, attention = network(questions, answers, question_padding, answer_padding)
    alone = network(question[None], answer[None])
    torch.testing.assert_close((features[:1], attention[:1, :5]), alone)
    assert attention[0, :5].sum() == pytest.approx(1)


@both_heads
def test_it_learns_which_words_win(head):
    pairs = [WordPair(["rash"], ["rest", "today"]), WordPair(["rash"], ["dunno", "today"])]
    network = train_coattention(VECTORS, pairs * 64, [True, False] * 64, head, 0, "cpu")
    inputs = [[torch.from_numpy(side)[None] for side in map(VECTORS.embed, pair)] for pair in pairs]
    good, poor = (network.output(network(*one)[0]).item() for one in inputs)
    assert good > 0 > poor


def test_a_nan_loss_stops_training():
    broken = WordVectors(["rash"], np.full((1, WORD_WIDTH), np.nan, np.float32))
    with pytest.raises(CareRelayError, match="loss became nan"):
        train_coattention(broken, [WordPair(["rash"], ["rash"])], [True], "MLP", 0, "cpu")
