"""Fits the peers' candidates on one history."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from engines.community import Community
from engines.errors import Skipped
from engines.helpers.blend import LearnedPeers
from engines.helpers.paper.mint import Mint
from engines.helpers.paper.sequences import SequenceBuilder, StepEncoding
from engines.helpers.snapshot import CommunitySnapshot
from engines.helpers.training.baselines import BASELINE_LAYERS, train_id_embeddings
from engines.helpers.training.blend import PeerList, fit_blend, fit_blend_without, short_lists
from engines.helpers.training.examples import CutoffExamples, replay_history
from engines.helpers.training.network import MintConfig, MintNetwork
from engines.helpers.training.paper import encoder_of, train_mint
from engines.learning.model_files import save_model
from engines.trainable import WITHOUT_PAPER, Candidate, Example

ABLATIONS = {"MINT w/ VAE": MintConfig(disentangled=False), "MINT w/o Senior": MintConfig(seniority=False)}


@dataclass
class HelpersFitting:
    community: Community
    """The community, with nothing that may not be learned from."""
    examples: Sequence[Example]
    seed: int
    device: str

    def candidates(self) -> Sequence[Candidate]:
        threads = len(self.community.history)
        # Examples and texts are capped, so past a few thousand threads only the history's arrays grow.
        memory = 250 + min(threads, 4_000) // 16 + threads // 500
        studies = [Candidate(name, "paper", memory, study=True) for name in (*BASELINE_LAYERS, *ABLATIONS)]
        blends = [Candidate(name, "blend", memory + 100, study=name != "blend") for name in (WITHOUT_PAPER, "blend")]
        return [*studies, Candidate("MINT", "paper", memory), *blends]

    def fit(self, candidate: Candidate, folder: Path) -> None:
        if not self.groups:
            raise Skipped("Too little data: no question was answered by a peer senior to its asker.")
        if (name := candidate.name) in BASELINE_LAYERS:
            model = train_id_embeddings(name, self._whole.history, BASELINE_LAYERS[name], self.seed, self.device)
            save_model(model, folder)
        elif name in ABLATIONS:
            save_model(LearnedPeers(Mint(self.encoding, self.train(self.groups, ABLATIONS[name]).export())), folder)
        elif name == WITHOUT_PAPER:
            save_model(LearnedPeers(self._mint, fit_blend_without("MINT", self._lists)), folder)
        else:
            save_model(LearnedPeers(self._mint, fit_blend(self._lists) if candidate.kind == "blend" else None), folder)

    def train(self, groups: Sequence[CutoffExamples], config: MintConfig) -> MintNetwork:
        return train_mint(groups, self.sequences, config, self.seed, self.device)

    @cached_property
    def groups(self) -> list[CutoffExamples]:
        return replay_history(self.community, self._whole, self.examples, self.seed)

    @cached_property
    def encoding(self) -> StepEncoding:
        return StepEncoding.fit(self._whole)

    @cached_property
    def sequences(self) -> SequenceBuilder:
        return SequenceBuilder(self._whole, self.encoding)

    @cached_property
    def _whole(self) -> CommunitySnapshot:
        return CommunitySnapshot.of(self.community)

    @cached_property
    def _mint(self) -> Mint:
        return Mint(self.encoding, self.train(self.groups, MintConfig()).export())

    @cached_property
    def _lists(self) -> list[PeerList]:
        lists = short_lists(self.groups, self.sequences, lambda half: encoder_of(self.train(half, MintConfig())))
        return list(lists)
