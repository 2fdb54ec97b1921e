"""Which doctors a past question is ranked among, in training and in trials."""

from collections import defaultdict

import numpy as np

from engines.arrays import Mask
from engines.community import Community
from engines.doctors.ranker import DoctorRoster
from engines.learning.timeline import day_of
from engines.records import Question


class Candidates:
    def __init__(self, community: Community, roster: DoctorRoster) -> None:
        self._roster = roster
        self._joined = np.array([day_of(one.joined_at, -np.inf) for one in roster.members])
        self._pinged: dict[str, list[int]] = defaultdict(list)
        # Any other doctor cannot be reached, or has not agreed to learning, so their answers would be missing.
        self._in_the_chat = np.zeros(len(roster.members), bool)
        for contact in community.contacts:
            if (index := roster.indices.get(contact.member)) is not None:
                self._pinged[contact.question].append(index)
                self._in_the_chat[index] = roster.members[index].verified

    def of(self, question: Question) -> Mask:
        """Returns the doctors who could have been asked. A question with no pings was open to all.

        In the chat, those are the doctors of the departments that it went to, or of any if the answerer had no rival
        there. The pinged alone will not do: pings stop at an answer, so the answerer is the last whom the bot chose.
        """
        roster = self._roster
        others: Mask = np.arange(len(roster.members)) != roster.indices.get(question.author or "", -1)
        if question.id not in self._pinged:
            return others
        answered = [roster.indices[one.author] for one in question.answers if one.author in roster.indices]
        asked = np.zeros(len(others), bool)
        asked[[*self._pinged[question.id], *answered]] = True
        present = others & (asked | (self._in_the_chat & ~(self._joined > day_of(question.asked_at))))
        colleagues = present & (asked | (roster.works_in @ roster.works_in[asked].sum(0) > 0))
        candidates: Mask = colleagues if colleagues.sum() > len(set(answered)) else present
        return candidates
