import json
import subprocess

import pytest

from engines.records import Member
from tests.bot.cli.command import COMMAND, environment
from tests.bot.community import EMERGENCY, SKIN

WITHOUT_TRAINING_LIBRARIES = [
    *COMMAND[:2],
    "import sys; sys.modules.update(dict.fromkeys(['torch', 'transformers', 'gensim', 'sklearn'])); "
    "import bot.app; " + COMMAND[2],
]


def test_route_answers_each_line_before_the_next_is_written_and_needs_no_torch(store, encoder):
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "env": environment(store.folder)}
    replies = []
    with subprocess.Popen([*WITHOUT_TRAINING_LIBRARIES, "route"], **options) as process:
        for number, text in enumerate([SKIN, EMERGENCY, "See you at the pub later", "孩子湿疹很痒怎么办"]):
            print(json.dumps({"id": f"q{number}", "text": text}), file=process.stdin, flush=True)
            replies.append(json.loads(process.stdout.readline()))
    assert [(reply["id"], reply["emergency"]) for reply in replies] == [(f"q{n}", n == 1) for n in range(4)]
    assert [replies[number]["is_question"] for number in (0, 2, 3)] == [True, False, True]
    chances = [department["probability"] for department in replies[0]["departments"]]
    assert replies[0]["departments"][0]["id"] == "dermatology"
    assert chances == sorted(chances, reverse=True) and sum(chances) == pytest.approx(1, abs=1e-3)


def test_match_ranks_by_department_and_seniority_and_stores_nothing(carerelay, store):
    members = [Member(id=f"heart{n}", role="doctor", departments=["cardiology"], profile="Hearts") for n in range(11)]
    members += [Member(id="skin", role="doctor", departments=["Dermatology"])]
    members += [Member(id=id, role="peer", joined_at=f"{year}-01-01") for id, year in [("old", 2001), ("new", 2020)]]
    with store.transaction():
        for member in [*members, Member(id="asker", joined_at="2010-01-01")]:
            store.members.save(member)
    before = list(store.database.conn.iterdump())
    (reply,) = carerelay("match", lines=[{"id": "q", "author": "asker", "text": SKIN}]).records
    assert (len(reply["doctors"]), reply["doctors"][0]["id"]) == (10, "skin")
    assert [helper["id"] for helper in reply["helpers"]] == ["old"]
    assert list(store.database.conn.iterdump()) == before


def test_score_keeps_the_order_of_the_answers_and_says_that_it_is_untrained(carerelay):
    answers = [{"id": "short", "text": "Hugs!"}, {"id": "long", "text": "Use an emollient often. " * 20}, {"id": "v"}]
    full, empty = carerelay(
        "score", lines=[{"id": 1, "text": SKIN, "answers": answers}, {"id": 2, "title": "x"}]
    ).records
    chances = {answer["id"]: answer["probability"] for answer in full["answers"]}
    assert list(chances) == ["short", "long", "v"] and chances["long"] > chances["short"] > 0
    assert (full["trained"], empty["answers"]) == (False, [])


def test_score_says_which_answers_would_be_held(carerelay):
    texts = ["Stop all insulin until you eat again", "Never stop your insulin, even when you can't eat.", ""]
    answers = [{"id": number, "text": text} for number, text in enumerate(texts)]
    (thread,) = carerelay("score", lines=[{"id": 1, "text": "I feel sick", "answers": answers}]).records
    assert [answer["hold"] for answer in thread["answers"]] == [True, False, False]


def test_a_bad_line_gets_an_error_in_its_place_and_the_rest_go_on(carerelay):
    result = carerelay("score", lines='{"id": "a"}\nnonsense\n\n{"id": "c", "text": "Fine?"}\n')
    assert [(record["id"], "error" in record) for record in result.records] == [("a", True), (None, True), ("c", False)]
    assert result.returncode == 1 and "line 1: a question needs a title or a text" in result.stderr
