"""The live models, bound to the community as it stood at one moment. Each part is loaded when first used."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

from engines.acceptance.scorer import Scorer
from engines.activity import Activity
from engines.catalogue import EngineCatalogue
from engines.community import Community
from engines.departments import Directory
from engines.ranking import Ranker
from engines.resources import TextResources
from engines.routing.router import Router
from engines.routing.starter import StarterRouter
from engines.trainable import Kind
from engines.workload import Usage
from storage.live_models import ModelInputs, load_live
from storage.store import Store


class LoadedModels:
    def __init__(
        self,
        store: Store,
        resources: TextResources,
        pins: Mapping[str, Kind | None],
        community: Community,
        earlier: "LoadedModels | None" = None,
    ) -> None:
        """Binds the live models to a community.

        Models are taken over from `earlier` if only members and history have changed since.
        """
        self._store = store
        self._pins = pins
        self.community = community
        self.directory = community.directory
        self.good_models = store.models.good_ids()
        self.basis = ModelInputs(resources.reader.encoder.version, self.directory.ids)
        self._catalogue = EngineCatalogue(resources, community)
        self._models: dict[str, tuple[Kind, Any]] = {}
        if earlier and earlier.has_models_for(self.good_models, self.directory):
            self._models = {
                name: one for name, one in earlier._models.items() if earlier._pins.get(name) == pins.get(name)
            }
            self._catalogue.routing = earlier._catalogue.routing

    def has_models_for(self, good_models: list[int], directory: Directory) -> bool:
        return (good_models, directory.departments) == (self.good_models, self.directory.departments)

    def load_all(self) -> "LoadedModels":
        """Loads every part now. After this it does not use its store again, so another thread can take it over."""
        for part in ("starter_router", "router", "doctors", "peers", "scorer"):
            getattr(self, part)
        self.usage.less_used(self.doctors.roster.indices)
        self.community.drop_history()
        return self

    def follow_activity(self, store: Store) -> None:
        """Counts the latest answers and passes, without reading any words. It may run beside the serving thread."""
        activity = Activity(store.history.responses)
        for ranker in (self.doctors, self.peers):
            ranker.roster.follow(activity)
        self.community = replace(self.community, activity=activity)
        self.usage = Usage(store.history.answer_counts())

    def kind(self, name: str) -> Kind:
        return self._live(name)[0]

    def nearest_departments(self, department: str) -> list[str]:
        # An import may have replaced the list since a question was routed.
        known = department in self.directory.ids
        return self.starter_router.nearest(department) if known else self.directory.ids

    @property
    def starter_router(self) -> StarterRouter:
        return self._catalogue.routing.starter()

    @cached_property
    def router(self) -> Router:
        router: Router = self._live("router")[1]
        return router

    @cached_property
    def doctors(self) -> Ranker:
        ranker: Ranker = self._live("doctors")[1].ranker(self.community)
        return ranker

    @cached_property
    def usage(self) -> Usage:
        return Usage(self._store.history.answer_counts())

    @cached_property
    def peers(self) -> Ranker:
        ranker: Ranker = self._live("helpers")[1].ranker(self.community)
        return ranker

    @cached_property
    def scorer(self) -> Scorer:
        scorer: Scorer = self._live("acceptance")[1].scorer(self.community)
        return scorer

    def _live(self, name: str) -> tuple[Kind, Any]:
        if name not in self._models:
            engine = self._catalogue.trainable(name)
            record, model = load_live(self._store, name, engine, self.basis, self._pins.get(name))
            self._models[name] = record.kind if record else "starter", model
        return self._models[name]
