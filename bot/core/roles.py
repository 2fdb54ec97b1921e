"""Who is a helper or a moderator, and who may read a question."""

from dataclasses import dataclass

from storage.store import Store
from storage.tables.accounts import HelperRole
from storage.tables.threads import Thread


@dataclass(frozen=True)
class Roles:
    store: Store
    owner: int | None

    def role_of(self, person: int) -> HelperRole | None:
        """Returns their role as a helper, if a moderator has approved it."""
        member = self.store.members.of_person(person)
        return member.role if member and member.verified and member.role != "patient" else None

    def may_help(self, person: int, thread: Thread) -> bool:
        role = self.role_of(person)
        return thread.state != "withdrawn" and (role == "doctor" or (role == "peer" and thread.open_to_peers))

    def moderators(self) -> list[int]:
        ids = [self.owner, *(person.id for person in self.store.people.moderators())]
        return list(dict.fromkeys(filter(None, ids)))
