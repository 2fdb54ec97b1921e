"""A community as it stood at one moment.

Training and the chat run the same feature code on it, but not on the same inputs. Training sees an earlier history, no
workload, and only the pings and profiles that may be learned from. docs/engines/layout.md lists the differences.
"""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from engines.activity import Activity, Response
from engines.arrays import Matrix, in_batches
from engines.departments import Directory
from engines.int8_vectors import Int8Vectors
from engines.records import Member, Question, Role
from engines.text.reading import Reading

TEXTS_AT_ONCE = 500

Read = Callable[[Sequence[str]], list[Reading]]
"""A function from texts to their readings. It is slow for a text whose vector is not stored."""


class Contact(NamedTuple):
    """The outcome of a ping in the chat. Imported history has none."""

    question: str
    member: str
    outcome: Literal["answered", "passed", "ignored", "covered", "closed"]
    """`ignored`: it timed out in silence. `covered`: a colleague answered first. `closed`: the thread closed first."""

    @property
    def is_their_choice(self) -> bool:
        """Whether the outcome says anything of the helper's willingness."""
        return self.outcome not in ("covered", "closed")


@dataclass(frozen=True)
class Community:
    directory: Directory
    members: Sequence[Member]
    load_history: Callable[[], Sequence[Question]]
    contacts: Sequence[Contact]
    read: Read
    width: int
    activity: Activity = field(default_factory=Activity)

    @cached_property
    def history(self) -> Sequence[Question]:
        """The questions that may be learned from, oldest first. Loaded on first use, since a starter needs none."""
        return self.load_history()

    def drop_history(self) -> None:
        """Frees the history's memory. It is loaded again if it is asked for."""
        for name in ("history", "activity_in_history"):
            vars(self).pop(name, None)

    def with_role(self, role: Role) -> list[Member]:
        return [member for member in self.members if member.role == role]

    def vectors(self, texts: Sequence[str]) -> Matrix:
        """Returns the encoder's vector of each text, and zeros for an empty one."""
        indices = [index for index, text in enumerate(texts) if text]
        vectors = np.zeros((len(texts), self.width), np.float32)
        for index, reading in zip(indices, self.read([texts[index] for index in indices]), strict=True):
            vectors[index] = reading.vector
        return vectors

    def compact_vectors(self, texts: Sequence[str]) -> Int8Vectors:
        """Returns `vectors` in a quarter of the memory, without ever holding them all in full."""
        return Int8Vectors.joined([Int8Vectors.of(self.vectors(batch)) for batch in in_batches(texts, TEXTS_AT_ONCE)])

    @cached_property
    def activity_in_history(self) -> Activity:
        """The answers and pings that `history` and `contacts` hold. A trained ranker adds the rest to its scores.

        It would otherwise take for idle a helper who has not agreed to learning, or whose answers are too old or too
        new to be in the history.
        """
        answers = {question.id: question.answers for question in self.history}
        pings = {(contact.question, contact.member) for contact in self.contacts if contact.question in answers}

        def is_in_history(one: Response) -> bool:
            if one.answered:
                return one.question in answers and any(answer.author == one.member for answer in answers[one.question])
            return (one.question, one.member) in pings

        return self.activity.where(is_in_history)

    def without(self, questions: Set[str]) -> "Community":
        """Returns the community without these questions and their pings, and its activity up to the first of them."""
        dates = (one.asked_at.timestamp() for one in self.history if one.id in questions and one.asked_at)
        return replace(
            self,
            load_history=lambda: [question for question in self.history if question.id not in questions],
            contacts=[contact for contact in self.contacts if contact.question not in questions],
            activity=self.activity.without(questions, since=min(dates, default=np.inf)),
        )
