"""Who took part in which thread and when, as arrays. It holds no text and no records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np

from engines.arrays import Mask, Places
from engines.community import Community
from engines.helpers.seniority import Seniority
from engines.helpers.stages import Stages
from engines.helpers.timeline import DAY, Timeline, Times, seconds
from engines.ranking import profile_text
from engines.records import Member, Question

UNDATED_GAP = timedelta(minutes=1)
EPOCH = datetime(2000, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Turns:
    """A person's first word in a thread. Oldest first."""

    people: Places
    threads: Places
    times: Times

    def __getitem__(self, which: slice | Mask | Places) -> "Turns":
        return Turns(self.people[which], self.threads[which], self.times[which])

    def __len__(self) -> int:
        return len(self.times)

    def before(self, cutoff: float) -> "Turns":
        return self[: np.searchsorted(self.times, cutoff)]


class Ledger:
    """People are numbered with the peers first, in the roster's order. Threads are numbered as in the history."""

    def __init__(self, community: Community) -> None:
        history, peers = community.history, community.with_role("peer")
        moments = asking_moments(community)
        turns = [(id, thread, at) for thread, one in enumerate(history) for id, at in _turns(one, moments[thread])]
        members = {member.id: member for member in (*peers, *community.members)}
        blank = Member(id="stranger")
        members |= {id: blank.model_copy(update={"id": id}) for id, _, _ in turns if id not in members}
        self._places = {id: place for place, id in enumerate(members)}
        self.peers = np.arange(len(peers))
        self.stranger = len(members)
        """Stands for anybody with no record, and for a question with no author."""
        people = [*members.values(), blank.model_copy(update={"id": ""})]
        self.population = len(people)
        self.seniority = Seniority(people, ((id, at) for id, _, at in turns))
        self.stages = Stages(people)

        self.asked_at = seconds(moments, np.nan)
        self.askers = np.array([self.person(question.author) for question in history], np.intp)
        times = seconds((at for _, _, at in turns), np.nan)
        speakers = np.array([self._places[id] for id, _, _ in turns], np.intp)
        every = Turns(speakers, np.array([thread for _, thread, _ in turns], np.intp), times)
        self.turns = every[np.argsort(times, kind="stable")]
        self.timeline = Timeline(self.turns.people, self.turns.times, self.population)
        self.helps = self.turns[(self.turns.people < len(peers)) & ~self.is_asking(self.turns)]
        """The peers' answers."""
        self.pings, self.declined = self._pings(community)
        self.end: float = times.max(initial=_last_date(peers).timestamp()) + 1
        """Just after the last thing that is known of a thread or a peer."""

        applied = np.array([has_applied(peer) for peer in peers], bool)
        self._peer_since = np.where(applied, seconds((peer.joined_at for peer in peers), -np.inf), np.inf)
        np.minimum.at(self._peer_since, self.helps.people, self.helps.times)

    @property
    def ids(self) -> list[str]:
        return list(self._places)

    def person(self, id: str | None) -> int:
        return self._places.get(id or "", self.stranger)

    def is_asking(self, turns: Turns) -> Mask:
        return np.asarray(self.askers[turns.threads] == turns.people)

    def known_peers(self, cutoff: float) -> Mask:
        """Those who had answered or applied. To count the others would give away that they answer later."""
        return self._peer_since < cutoff

    def _pings(self, community: Community) -> tuple[Turns, Turns]:
        """All that peers got, and those that they passed or ignored, dated when the outcome was surely known."""
        threads = {question.id: thread for thread, question in enumerate(community.history)}
        rows = [
            (self.person(contact.member), threads[contact.question], contact.outcome != "answered")
            for contact in community.contacts
            if contact.question in threads and self.person(contact.member) < len(self.peers)
        ]
        people, asked, declined = (
            np.array(sorted(rows, key=lambda row: self.asked_at[row[1]]), np.intp).reshape(-1, 3).T
        )
        pings = Turns(people, asked, self.asked_at[asked] + DAY)
        return pings, pings[declined == 1]


def has_applied(peer: Member) -> bool:
    return bool(peer.verified or profile_text(peer) or peer.stages or peer.diagnosed_at)


def asking_moments(community: Community) -> list[datetime]:
    """Undated questions keep their order, a minute apart, and end where the dated ones begin."""
    dates = [_date_of(question) for question in community.history]
    end = min(filter(None, dates), default=None) or _last_date(community.members) + UNDATED_GAP * (len(dates) + 1)
    return [date or end - UNDATED_GAP * (len(dates) - place) for place, date in enumerate(dates)]


def _date_of(question: Question) -> datetime | None:
    return question.asked_at or min(filter(None, (answer.answered_at for answer in question.answers)), default=None)


def _last_date(members: Sequence[Member]) -> datetime:
    dates = (date for one in members for date in (one.joined_at, one.diagnosed_at, *(s.since for s in one.stages)))
    return max(filter(None, dates), default=EPOCH)


def _turns(question: Question, asked_at: datetime) -> Iterator[tuple[str, datetime]]:
    first: dict[str | None, datetime] = {question.author: asked_at}
    for answer in question.answers:
        at = max(answer.answered_at or asked_at, asked_at)
        first[answer.author] = min(at, first.get(answer.author, at))
    return ((id, at) for id, at in first.items() if id)
