"""What an import did, or would do."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from engines.records import Department


class MemberChange(NamedTuple):
    id: str
    old_name: str
    old_role: str
    name: str
    role: str


@dataclass
class ImportReport:
    """What an import did. Counters are by the singular name of what they count."""

    counts: Counter[str] = field(default_factory=Counter)
    """What the files hold, less what is left out."""
    new: int = 0
    changed: int = 0
    erased: Counter[str] = field(default_factory=Counter)
    left_to_the_bot: int = 0
    """Questions that were asked through this bot, whose own record of them stands."""
    corrected_answers: int = 0
    """Answers with no id that were taken for corrections of answers here."""
    encodings: dict[str, str] = field(default_factory=dict)
    """By file, for those that are not in Unicode."""
    groups_not_named: int = 0
    groups: dict[int, str] = field(default_factory=dict)
    """The names of the Telegram groups that were read."""
    skipped_in_chats: Counter[str] = field(default_factory=Counter)
    ignored: list[str] = field(default_factory=list)
    """Columns, sheets and rows, each with its place."""
    departments: list[Department] = field(default_factory=list)
    departments_named: set[str] = field(default_factory=set)
    helpers_to_invite: int = 0
    helpers_unapproved: int = 0
    """Among the files' members."""
    member_changes: list[MemberChange] = field(default_factory=list)
    """Of a name or a role, which may mean that a file has given an id to somebody else."""
    entries_left_retired: list[str] = field(default_factory=list)
    entries_newer_here: list[str] = field(default_factory=list)
    """The ids of library entries that differ from the files' and were approved later."""
    unknown_approvers: set[str] = field(default_factory=set)
    """Those that are not approved clinicians here."""
    read_as_history: list[str] = field(default_factory=list)
    """Tables of questions and answers that may have been meant for the library."""
