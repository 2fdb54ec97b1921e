from datetime import timedelta

import numpy as np

from benchmarks.helpers_community import START, read
from engines.ranking import Request
from engines.records import Answer, Question
from engines.workload import Workload


def day(number):
    return START + timedelta(days=number)


def thread(id, author, asked, helpers=(), text="sleep", answered=None):
    at = None if asked is None else day(asked)
    answered_at = at if answered is None else day(answered)
    answers = [Answer(id=f"a{n}", author=helper, answered_at=answered_at) for n, helper in enumerate(helpers)]
    return Question(id=id, author=author, asked_at=at, text=text, answers=answers)


def request(ranker, text="sleep", author="stranger", at=601, count=10, workload=None, eligible=None):
    everyone = np.ones(len(ranker.roster.members), bool) if eligible is None else eligible
    question = Question(id="new", author=author, text=text)
    return Request(question, read([text])[0], day(at), {}, lambda: False, everyone, workload or Workload(), count, 2)


def ranked(ranker, **details):
    return {match.member.id: match for match in ranker.rank(request(ranker, **{"count": 1000, **details}))}
