"""Who took part in which thread, and which health stage they were in, as dated arrays with no text and no records."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np

from engines.arrays import Array, Indices, Mask
from engines.community import Community
from engines.helpers.seniority import Seniority
from engines.learning.timeline import DAY, Timeline, seconds
from engines.ranking import profile_text
from engines.records import Member, Question

UNDATED_GAP = timedelta(minutes=1)
EPOCH = datetime(2000, 1, 1, tzinfo=UTC)
NO_STAGE = -1
# Nobody's journey is longer than this, short of pressing buttons for fun.
MOST_STAGES = 16


@dataclass(frozen=True)
class Posts:
    """Each person's first post in each thread, oldest first."""

    people: Indices
    threads: Indices
    times: Array

    def __getitem__(self, which: slice | Mask | Indices) -> "Posts":
        return Posts(self.people[which], self.threads[which], self.times[which])

    def __len__(self) -> int:
        return len(self.times)

    def before(self, cutoff: float) -> "Posts":
        return self[: np.searchsorted(self.times, cutoff)]


class ThreadHistory:
    """The history's posts and pings. People are numbered with the peers first, and threads as in the history."""

    def __init__(self, community: Community) -> None:
        history = community.history
        peers = community.with_role("peer")
        moments = asking_moments(community)
        posts = [(id, row, at) for row, one in enumerate(history) for id, at in _first_posts(one, moments[row])]
        members = {member.id: member for member in (*peers, *community.members)}
        blank = Member(id="stranger")
        members |= {id: blank.model_copy(update={"id": id}) for id, _, _ in posts if id not in members}
        self.indices = {id: index for index, id in enumerate(members)}
        self.peers = np.arange(len(peers))
        self.stranger = len(members)
        """The person who stands for anybody with no record, and for a question with no author."""
        people = [*members.values(), blank.model_copy(update={"id": ""})]
        self.population = len(people)
        self.seniority = Seniority(people, ((id, at) for id, _, at in posts))
        self.stages = StageHistory(people)

        self.asked_at = seconds(moments, np.nan)
        self.askers = np.array([self.person(question.author) for question in history], np.intp)
        times = seconds((at for _, _, at in posts), np.nan)
        speakers = np.array([self.indices[id] for id, _, _ in posts], np.intp)
        every = Posts(speakers, np.array([thread for _, thread, _ in posts], np.intp), times)
        self.posts = every[np.argsort(times, kind="stable")]
        self.timeline = Timeline(self.posts.people, self.posts.times, self.population)
        self.peer_answers = self.posts[(self.posts.people < len(peers)) & ~self.is_asking(self.posts)]
        self.pings, self.declined = self._pings(community)
        self.end: float = times.max(initial=_last_date(peers).timestamp()) + 1
        """The moment just after the last thing that is known of a thread or a peer."""

        applied = np.array(
            [any((one.verified, profile_text(one), one.stages, one.diagnosed_at)) for one in peers], bool
        )
        self._peer_since = np.where(applied, seconds((peer.joined_at for peer in peers), -np.inf), np.inf)
        np.minimum.at(self._peer_since, self.peer_answers.people, self.peer_answers.times)

    def person(self, id: str | None) -> int:
        return self.indices.get(id or "", self.stranger)

    def is_asking(self, posts: Posts) -> Mask:
        return np.asarray(self.askers[posts.threads] == posts.people)

    def known_peers(self, cutoff: float) -> Mask:
        """Returns which peers had answered or applied. To count the others would give away that they answer later."""
        return self._peer_since < cutoff

    def _pings(self, community: Community) -> tuple[Posts, Posts]:
        """Returns all of the peers' pings, and those that they passed or ignored, dated when that was surely known."""
        threads = {question.id: thread for thread, question in enumerate(community.history)}
        rows = [
            (self.person(contact.member), threads[contact.question], contact.outcome != "answered")
            for contact in community.contacts
            if contact.is_their_choice and contact.question in threads and self.person(contact.member) < len(self.peers)
        ]
        rows.sort(key=lambda row: self.asked_at[row[1]])
        people, asked, declined = np.array(rows, np.intp).reshape(-1, 3).T
        pings = Posts(people, asked, self.asked_at[asked] + DAY)
        return pings, pings[declined == 1]


def asking_moments(community: Community) -> list[datetime]:
    """Returns when each question was asked. Undated ones keep their order, a minute apart, before the dated ones."""
    dates = [_date_of(question) for question in community.history]
    end = min(filter(None, dates), default=None) or _last_date(community.members) + UNDATED_GAP * (len(dates) + 1)
    return [date or end - UNDATED_GAP * (len(dates) - index) for index, date in enumerate(dates)]


def _date_of(question: Question) -> datetime | None:
    return question.asked_at or min(filter(None, (answer.answered_at for answer in question.answers)), default=None)


def _last_date(members: Sequence[Member]) -> datetime:
    dates = (date for one in members for date in (one.joined_at, one.diagnosed_at, *(s.since for s in one.stages)))
    return max(filter(None, dates), default=EPOCH)


def _first_posts(question: Question, asked_at: datetime) -> Iterator[tuple[str, datetime]]:
    first: dict[str | None, datetime] = {question.author: asked_at}
    for answer in question.answers:
        at = max(answer.answered_at or asked_at, asked_at)
        first[answer.author] = min(at, first.get(answer.author, at))
    return ((id, at) for id, at in first.items() if id)


class StageHistory:
    """Which health stage each person was in at any moment. Stages are the community's to name."""

    def __init__(self, members: Sequence[Member]) -> None:
        entries = [(index, stage) for index, member in enumerate(members) for stage in member.stages]
        self.names = [name for name, _ in Counter(stage.stage.casefold() for _, stage in entries).most_common()]
        """The stages' names, the commonest first. A stage is its index here."""
        numbers = {name: number for number, name in enumerate(self.names)}
        self._stages = np.array([numbers[stage.stage.casefold()] for _, stage in entries], np.intp)
        times = seconds((stage.since for _, stage in entries), -np.inf)
        self._timeline = Timeline([index for index, _ in entries], times, len(members))

    def current(self, people: Indices, now: Array | float) -> Indices:
        rows, events = self._timeline.latest(people, now, 1)
        stages = np.full(len(people), NO_STAGE)
        stages[rows] = self._stages[events]
        return stages

    def have_reached(self, people: Indices, now: float, stage: int) -> Mask:
        rows, events = self._timeline.latest(people, now, MOST_STAGES)
        return np.bincount(rows[self._stages[events] == stage], minlength=len(people)) > 0
