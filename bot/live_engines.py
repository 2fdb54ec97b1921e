"""The engines as the chat and the filters call them, joined to what the store knows."""

import logging
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace

from threadpoolctl import threadpool_limits

from bot.panels import Case, Panel, SeniorPanel
from engines.acceptance.scorer import AnswerScore
from engines.community import Community
from engines.directory import Directory
from engines.doctors.starter import StarterDoctors
from engines.helpers.starter import StarterPeers
from engines.ranking import Match, Ranker
from engines.records import Member, Question
from engines.routing.router import Router
from engines.screening.screener import Screener
from engines.text.encoder import Vector
from engines.text.reading import Reading
from engines.trainable import Kind
from engines.workload import Workload
from jobs.knowledge import Knowledge
from jobs.lineup import Lineup
from jobs.live_models import fitting_models
from storage.registry import ENGINES, Model
from storage.store import Store

log = logging.getLogger(__name__)

# Following new answers may take at most this share of a core.
REFRESH_SHARE = 0.05


class LiveEngines:
    def __init__(self, store: Store, knowledge: Knowledge, pins: Mapping[str, Kind | None], serving: bool) -> None:
        """The bot keeps the vectors that it makes. Until its first refresh it has the router, and starters that have
        read no history, since a large one takes minutes. A filter stores nothing, and loads each part on first use.
        """
        # A question's products are too small to share out: waking BLAS's threads costs more than they save.
        threadpool_limits(1)
        self._store, self._knowledge, self._pins, self._serving = store, knowledge, pins, serving
        self.built_in_departments = knowledge.lexicon.departments
        self._revision: int | None = None
        self._rested_at = 0.0
        self._at_hand: dict[str, Reading] = {}
        if serving:
            starters: dict[str, Kind | None] = {**dict.fromkeys(ENGINES, "starter"), "router": pins.get("router")}
            self.lineup = Lineup(store, knowledge, starters, knowledge.empty_community(store)).load_all()
        else:
            self.lineup = Lineup(store, knowledge, pins, knowledge.community(store, keep_vectors=False))

    def refresh(self, store: Store) -> None:
        """Safe beside the thread that serves, given another connection as `store`."""
        started, revision = time.monotonic(), store.history.revision()
        grown = revision != self._revision and started >= self._rested_at
        if grown or not self.lineup.has_models_for(store.models.good_ids(), self._knowledge.directory(store)):
            community = self._knowledge.community(store, self._serving)
            self.lineup = Lineup(store, self._knowledge, self._pins, community, self.lineup).load_all()
            self._revision, self._rested_at = revision, started + (time.monotonic() - started) / REFRESH_SHARE
            store.models.delete_retired_files()

    @property
    def directory(self) -> Directory:
        return self.lineup.directory

    @property
    def router(self) -> Router:
        return self.lineup.router

    @property
    def screener(self) -> Screener:
        return self._knowledge.screener

    def live_record(self, store: Store, name: str) -> Model | None:
        return next(iter(fitting_models(store, name, self.lineup.basis, self._pins.get(name))), None)

    def read(self, text: str) -> Reading:
        """Nothing is stored unless `keep` is called."""
        reading = self._at_hand.get(text) or self._knowledge.recall(self._store, text)
        if self._serving:
            self._at_hand[text] = reading
        return reading

    def stored_vector(self, text: str) -> Vector | None:
        return self._store.vectors.get(text, self._knowledge.reader.encoder.version)

    def keep(self, reading: Reading) -> Reading:
        if self._serving:
            self._knowledge.keep(self._store, reading)
        return reading

    def put_readings_away(self) -> None:
        """Within one piece of work a text passes through the encoder once. Its token vectors are kept no longer."""
        self._at_hand.clear()

    def doctors(self, members: Sequence[Member], starter_only: bool = False) -> Panel:
        ranker = self.lineup.doctors
        if starter_only or not _knows(ranker, members):
            ranker = StarterDoctors().ranker(self._only(members))
        return Panel(ranker, members)

    def peers(self, members: Sequence[Member], starter_only: bool = False) -> SeniorPanel:
        ranker = self.lineup.peers
        if starter_only or not _knows(ranker, members):
            ranker = StarterPeers().ranker(self._only(members))
        return SeniorPanel(ranker, members, self._store)

    def rank(self, role: str, members: Sequence[Member], case: Case, workload: Workload, count: int) -> list[Match]:
        """Every transaction may need this, so a trained model that fails must not take the bot down with it."""
        if not members:
            return []
        panel = self.doctors if role == "doctor" else self.peers
        try:
            return panel(members).rank(case, workload, count)
        except Exception:
            log.exception("The live model could not rank %ss, so the starter did", role)
            return panel(members, starter_only=True).rank(case, workload, count)

    def route(self, question: Question, reading: Reading) -> dict[str, float]:
        try:
            return self.router.route(question, reading)
        except Exception:
            log.exception("The live model could not route, so the starter did")
            return self.lineup.starter_router.route(question, reading)

    def score(self, question: Question) -> list[AnswerScore]:
        authors = filter(None, (self._store.members.get(answer.author) for answer in question.answers))
        return self.lineup.scorer.score(question, {author.id: author for author in authors}, self._read_and_keep)

    def _only(self, members: Sequence[Member]) -> Community:
        return replace(self.lineup.community, members=members, read=self._read_and_keep, load_history=list)

    def _read_and_keep(self, texts: Sequence[str]) -> list[Reading]:
        return [self.keep(self.read(text)) for text in texts]


def _knows(ranker: Ranker, members: Sequence[Member]) -> bool:
    """Until the next refresh takes in a member who is new or has changed, the starter stands in."""
    roster = ranker.roster
    return all(member.id in roster.places and roster.members[roster.places[member.id]] == member for member in members)
