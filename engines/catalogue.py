"""The engines that can be trained, each bound to one community."""

from functools import cached_property

from engines.acceptance.engine import AcceptanceEngine
from engines.community import Community
from engines.doctors.engine import DoctorsEngine
from engines.helpers.engine import HelpersEngine
from engines.resources import TextResources
from engines.routing.engine import RoutingEngine
from engines.trainable import Trainable


class EngineCatalogue:
    def __init__(self, resources: TextResources, community: Community) -> None:
        self._resources = resources
        self._community = community

    @cached_property
    def routing(self) -> RoutingEngine:
        return RoutingEngine(self._community.directory.departments, self._resources.lexicon, self._resources.reader)

    def trainable(self, name: str) -> Trainable:
        if name == "doctors":
            return DoctorsEngine(self._community, self._resources.lexicon, self._resources.reader, self.routing)
        if name == "helpers":
            return HelpersEngine(self._community)
        if name == "acceptance":
            return AcceptanceEngine(self._community, self._resources.reader)
        return self.routing
