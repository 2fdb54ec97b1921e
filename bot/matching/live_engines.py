"""The engines as the chat and the filters call them, joined to what the store knows."""

import logging
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np
from threadpoolctl import threadpool_limits

from bot.core.context import WriteContext
from bot.matching.candidate_pool import CandidatePool, MatchQuery, SeniorPool
from bot.matching.library_index import LibraryIndex
from bot.matching.loaded_models import LoadedModels
from engines.acceptance.scorer import AnswerScore
from engines.activity import Activity
from engines.arrays import Vector
from engines.community import Community
from engines.departments import Directory
from engines.doctors.starter import StarterDoctors
from engines.helpers.starter import StarterPeers
from engines.lexicon import Lexicon
from engines.library.matcher import LibraryMatcher
from engines.ranking import Match, Ranker
from engines.records import Member, Question
from engines.resources import TextResources
from engines.routing.router import Router, best_first
from engines.screening.screener import ReplyCheck, Screener, Screening
from engines.text.reading import Reading
from engines.trainable import Kind
from engines.workload import Workload
from storage.community import directory_of, embed_and_keep, load_community, load_departments_only, read_stored
from storage.live_models import compatible_models
from storage.store import Store
from storage.tables.models import ENGINES, Model

log = logging.getLogger(__name__)

# Rebuilding the rankers may take at most this share of a core, and so may counting new answers.
REFRESH_SHARE = 0.05
# It bounds the time and memory of loading. Older questions count towards activity and seniority alone.
QUESTIONS_READ = 20_000


@dataclass(frozen=True)
class Refresh:
    """When a kind of refresh was last done."""

    revision: int | None = None
    rested_at: float = 0

    @classmethod
    def ending(cls, revision: int, started: float) -> "Refresh":
        return cls(revision, started + (time.monotonic() - started) / REFRESH_SHARE)

    def is_due(self, revision: int, now: float) -> bool:
        return revision != self.revision and now >= self.rested_at


class LiveEngines:
    def __init__(self, store: Store, resources: TextResources, pins: Mapping[str, Kind | None], serving: bool) -> None:
        """Loads the engines for the bot, if `serving`, or else for a filter.

        The bot keeps the vectors that it makes. Until its first refresh it has the router, and starters that have read
        no history, since a large one is slow to load. A filter stores nothing, and loads each part on first use.
        """
        # A question's products are too small to share out: waking BLAS's threads costs more than they save.
        threadpool_limits(1)
        self._store = store
        self._resources = resources
        self._pins = pins
        self._serving = serving
        self.built_in_departments = resources.lexicon.departments
        self._rebuilt = self._counted = Refresh()
        self._readings: dict[str, Reading] = {}
        self._checks: dict[str, ReplyCheck] = {}
        self._screenings: dict[str, Screening] = {}
        self._matcher = LibraryMatcher.load(resources)
        self.medicines = self._matcher.medicines
        self.library = LibraryIndex(self._matcher, [], [])
        if serving:
            self.refresh_library(store, embed=False)
            self._serve_starters(Activity())
        else:
            self.models = LoadedModels(store, resources, pins, self._load_community(store))

    def follow_departments(self) -> None:
        """Serves the store's departments at once, with the router and with starters that have read no history."""
        self._serve_starters(self.models.community.activity)

    def _serve_starters(self, activity: Activity) -> None:
        pins: dict[str, Kind | None] = {**dict.fromkeys(ENGINES, "starter"), "router": self._pins.get("router")}
        community = replace(load_departments_only(self._store, self._resources), activity=activity)
        self.models = LoadedModels(self._store, self._resources, pins, community).load_all()
        self._rebuilt = self._counted = Refresh()

    def refresh(self, store: Store) -> None:
        """Takes in new history and models. It may run beside the serving thread, given another connection."""
        self.refresh_library(store, embed=True)
        started = time.monotonic()
        revision = store.history.revision()
        earlier = self.models
        directory = directory_of(store, self._resources.lexicon)
        if directory.departments != earlier.directory.departments:
            # The models may be ahead of this connection, until the transaction that changed the list commits.
            with store.transaction():
                earlier = self.models
        if self._rebuilt.is_due(revision, started) or not earlier.has_models_for(store.models.good_ids(), directory):
            community = self._load_community(store, earlier.community.members)
            models = LoadedModels(store, self._resources, self._pins, community, earlier).load_all()
            if self.models is not earlier:
                return  # The departments changed meanwhile.
            self.models = models
            self._rebuilt, self._counted = Refresh.ending(revision, started), Refresh(revision)
            store.models.delete_retired_files()
        elif self._counted.is_due(revision, started):
            earlier.follow_activity(store)
            self._counted = Refresh.ending(revision, started)

    def _load_community(self, store: Store, known: Sequence[Member] = ()) -> Community:
        return load_community(store, self._resources, self._serving, QUESTIONS_READ, known)

    @property
    def directory(self) -> Directory:
        return self.models.directory

    @property
    def router(self) -> Router:
        return self.models.router

    @property
    def screener(self) -> Screener:
        return self._resources.screener

    def live_record(self, store: Store, name: str) -> Model | None:
        return next(iter(compatible_models(store, name, self.models.basis, self._pins.get(name))), None)

    def read(self, text: str) -> Reading:
        """Segments and embeds a text. Nothing is stored unless `keep` is called."""
        reading = self._readings.get(text) or read_stored(self._store, self._resources.reader, text)
        if self._serving:
            self._readings[text] = reading
        return reading

    def check_reply(self, text: str) -> ReplyCheck:
        if (check := self._checks.get(text)) is None:
            check = self._checks[text] = self.screener.check_reply(text)
        return check

    def stored_vector(self, text: str) -> Vector | None:
        return self._store.vectors.get(text, self._resources.reader.encoder.version)

    def refresh_library(self, store: Store, embed: bool) -> None:
        """Follows the library's entries. Unless told to `embed`, it leaves out those that have no stored vector yet."""
        if store.library.offered() == self.library.entries:
            return
        # The index may be ahead of this connection, until the transaction that changed it commits.
        with store.transaction() if embed and self._serving else nullcontext():
            earlier = self.library
            entries = store.library.offered()
        reader = self._resources.reader
        texts = [entry.question for entry in entries]
        if not embed:
            vectors = [store.vectors.get(text, reader.encoder.version) for text in texts]
        elif self._serving:
            vectors = list(embed_and_keep(store, reader, texts))
        else:
            vectors = [read_stored(store, reader, text).vector for text in texts]
        known = [(entry, vector) for entry, vector in zip(entries, vectors, strict=True) if vector is not None]
        # A clinician may have approved one meanwhile.
        if self.library is earlier:
            self.library = LibraryIndex(self._matcher, [entry for entry, _ in known], [vector for _, vector in known])

    @property
    def lexicon(self) -> Lexicon:
        return self._resources.lexicon

    def keep(self, reading: Reading) -> Reading:
        if self._serving:
            self._store.vectors.put(reading.text, self._resources.reader.encoder.version, reading.vector)
        return reading

    def clear_readings(self) -> None:
        """Forgets the texts that were read.

        Within one piece of work a text passes through the encoder once. Its token vectors are kept no longer.
        """
        self._readings.clear()
        self._checks.clear()
        self._screenings.clear()

    def doctors(self, members: Sequence[Member], starter_only: bool = False) -> CandidatePool:
        ranker = self.models.doctors
        if starter_only or not _knows(ranker, members):
            ranker = StarterDoctors().ranker(self._only(members))
        return CandidatePool(ranker, members)

    def peers(self, members: Sequence[Member], starter_only: bool = False) -> SeniorPool:
        ranker = self.models.peers
        if starter_only or not _knows(ranker, members):
            ranker = StarterPeers().ranker(self._only(members))
        return SeniorPool(ranker, members, self._store)

    def query(
        self, question: Question, reading: Reading, moment: datetime, is_urgent: Callable[[], bool]
    ) -> MatchQuery:
        """Returns what the rankers are given: a question with its label, or else with the router's probabilities."""
        label = self.directory.find(question.department)
        return MatchQuery(
            question, reading, moment, {label: 1.0} if label else self.route(question, reading), is_urgent
        )

    def rank(
        self, role: str, members: Sequence[Member], query: MatchQuery, workload: Workload, count: int
    ) -> list[Match]:
        """Returns the best `count` of the members. If the trained model fails, the starter ranks instead."""
        if not members:
            return []
        panel = self.doctors if role == "doctor" else self.peers
        try:
            return panel(members).rank(query, workload, count)
        except Exception:
            log.exception("The live model could not rank %ss, so the starter did", role)
            return panel(members, starter_only=True).rank(query, workload, count)

    def route(self, question: Question, reading: Reading) -> dict[str, float]:
        """Returns the departments' chances, best first. One that is not medical has none of a health question."""
        try:
            chances = self.router.route(question, reading)
        except Exception:
            log.exception("The live model could not route, so the starter did")
            chances = self.models.starter_router.route(question, reading)
        desks = self.models.starter_router.not_medical
        if not 0 < len(desks) < len(chances) or not self._is_about_health(reading.text):
            return chances
        # The router weighs words, and "my boss" can outweigh "I can't sleep or eat".
        medical = np.array([chance * (id not in desks) for id, chance in chances.items()])
        return best_first(list(chances), medical / medical.sum())

    def score(self, question: Question) -> list[AnswerScore]:
        authors = filter(None, (self._store.members.get(answer.author) for answer in question.answers))
        return self.models.scorer.score(question, {author.id: author for author in authors}, self._read_and_keep)

    def _is_about_health(self, text: str) -> bool:
        if text not in self._screenings:
            self._screenings = {text: self.screener.screen(text)}
        screening = self._screenings[text]
        return screening.is_question or screening.doubt is not None

    def _only(self, members: Sequence[Member]) -> Community:
        return replace(self.models.community, members=members, read=self._read_and_keep, load_history=list)

    def _read_and_keep(self, texts: Sequence[str]) -> list[Reading]:
        return [self.keep(self.read(text)) for text in texts]


def _knows(ranker: Ranker, members: Sequence[Member]) -> bool:
    """Returns whether the ranker has these members as they are now.

    Until the next refresh takes in a member who is new or has changed, the starter stands in.
    """
    roster = ranker.roster
    return all(
        member.id in roster.indices and roster.members[roster.indices[member.id]] == member for member in members
    )


@dataclass(kw_only=True)
class EngineContext(WriteContext):
    """The context of use cases that screen, route, rank or score."""

    engines: LiveEngines
