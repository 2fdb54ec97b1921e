"""Plays one scenario through the chat, and writes what was measured of each question."""

import argparse
import asyncio
import heapq
import json
import random
import sys
import tempfile
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.replay.running_bot import RunningBot, running_bot
from benchmarks.replay.scenarios import SETUPS, Scenario, load_scenario
from bot.sandbox import Person
from engines.records import Answer, Member, Question

CONSENTING, PASSING, CORRECTING = 0.7, 0.5, 0.5
RETRAINED_AFTER = (0.16, 0.32, 0.48, 0.64, 0.8)
"""As shares of the questions. The last fifth is served by whatever the last run left."""
REFRESH_EVERY = 10
LATER_WAVES = (timedelta(minutes=30), timedelta(minutes=60))
LONGEST_WAIT_AFTER_A_PING = timedelta(hours=12)
LONGEST_WAIT_UNASKED = timedelta(days=6)
LONGEST_MESSAGE = 4000
PLACEHOLDER = "This is common and usually settles. Keep a diary of the symptoms for 2 weeks and take it to your doctor."

Act = Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class Asked:
    place: int
    question: Question
    asker: Person
    message: Any
    thread: int


class Replay:
    def __init__(self, bot: RunningBot, scenario: Scenario, learning: bool, seed: int) -> None:
        self._bot = bot
        self._scenario = scenario
        self._learning = learning
        self._seed = seed
        self._people: dict[str, Person] = {}
        self._names: dict[int, str] = {}
        self._asked: dict[int, Asked] = {}
        self._accepted: dict[int, int] = {}
        self._answered: set[tuple[int, str | None]] = set()
        self._last_ping = 0
        self._last_alert = 0
        self._agenda: list[tuple[datetime, int, Act]] = []
        self._order = count()
        self.values: list[list[float]] = [[] for _ in scenario.questions]
        """What was measured of each question. One that cannot be judged has nothing."""
        self.runs: list[tuple[int, str]] = []
        """Each retraining's verdict, with the number of questions before it."""

    async def play(self) -> None:
        questions = self._scenario.questions
        for helper in self._scenario.helpers:
            if (joined_at := helper.joined_at or self._bot.now) <= questions[-1].asked_at:
                self._plan(joined_at, partial(self._enrol, helper))
        for place, question in enumerate(questions):
            self._plan(question.asked_at, partial(self._ask, place))
        while self._agenda:
            moment, _, act = heapq.heappop(self._agenda)
            await self._bot.advance(moment)
            await act()
            await self._attend_to_alerts()
            await self._react_to_pings()

    def _plan(self, moment: datetime, act: Act) -> None:
        heapq.heappush(self._agenda, (moment, next(self._order), act))

    def _happens(self, chance: float, *key: object) -> bool:
        """Draws by the key alone, so that the same people do the same things in every run of one seed."""
        return random.Random(repr((self._seed, *key))).random() < chance

    def _person(self, name: str) -> Person:
        if name not in self._people:
            self._people[name] = self._bot.sandbox.person(name)
            self._names[self._people[name].id] = name
        return self._people[name]

    async def _say(self, person: Person, text: str, chat: Any, reply_to: Any = None) -> Any:
        """Says something, and answers the question of consent if the bot then asks it."""
        seen = len(chat.history)
        message = person.say(text[:LONGEST_MESSAGE], chat, reply_to=reply_to)
        await self._bot.settle()
        if self._bot.showing(chat, "consent:1") in chat.history[seen:]:
            await self._bot.tap(person, chat, f"consent:{self._happens(CONSENTING, 'consent', person.name):d}")
        return message

    async def _enrol(self, helper: Member) -> None:
        person = self._person(helper.id)
        fields = helper.model_dump(exclude_unset=True) | {"telegram_id": person.id, "verified": True}
        with self._bot.store.transaction():
            self._bot.store.members.save(Member(**fields))
        await self._say(person, "/start", person)

    async def _ask(self, place: int) -> None:
        bot = self._bot
        await self._catch_up(place)
        question = self._scenario.questions[place]
        asker = self._person(question.author or f"asker of {question.id}")
        message = await self._say(asker, f"/ask {question.full_text}", bot.group)
        opened = bot.rows("SELECT id FROM threads WHERE chat = ? AND message = ?", bot.group.id, message.id)
        if not opened:
            return
        ((thread,),) = opened
        self._asked[thread] = asked = Asked(place, question, asker, message, thread)
        await bot.tap(asker, bot.group, f"doctors:{thread}")
        await bot.tap(bot.moderator, bot.moderator, f"to-doctors:{thread}")
        ((department,),) = bot.rows("SELECT department FROM threads WHERE id = ?", thread)
        self._measure(asked, department)
        if question.department not in (None, department) and self._happens(CORRECTING, "correct", question.id):
            await bot.set_department(asker, thread, question.department)
        if self._scenario.setup.helpers:
            for wait in LATER_WAVES:
                self._plan(bot.now + wait, bot.settle)
        else:
            self._plan_unasked_answers(asked)

    async def _catch_up(self, place: int) -> None:
        """Retrains or refreshes the engines, if it is time to before this question."""
        total = len(self._scenario.questions)
        is_time_to_retrain = place in {round(share * total) for share in RETRAINED_AFTER}
        if is_time_to_retrain and self._learning:
            for verdict in await self._bot.retrain(self._scenario.setup.retrained):
                self.runs.append((place, verdict))
                print(f"After {place:,} of {total:,} questions, {verdict}", file=sys.stderr, flush=True)
        if is_time_to_retrain or place % REFRESH_EVERY == 0:
            await self._bot.refresh()

    def _measure(self, asked: Asked, department: str) -> None:
        setup = self._scenario.setup
        answerers = {answer.author for answer in asked.question.answers} - {asked.question.author}
        if setup.measure == "department":
            self.values[asked.place].append(float(department == asked.question.department))
        elif setup.measure == "first wave" and answerers:
            pings = self._bot.rows(
                "SELECT helper FROM pings WHERE thread = ? AND role = ?", asked.thread, setup.helpers
            )
            self.values[asked.place].append(float(any(self._names[helper] in answerers for (helper,) in pings)))

    async def _attend_to_alerts(self) -> None:
        """Has the moderator take each new alert, and close it where the bot offers that. Its question goes on."""
        bot = self._bot
        for (alert,) in bot.rows("SELECT id FROM alerts WHERE id > ? ORDER BY id", self._last_alert):
            self._last_alert = alert
            for action in ("take", "over"):
                await bot.tap(bot.moderator, bot.moderator, f"{action}:{alert}")

    async def _react_to_pings(self) -> None:
        """Has each newly pinged helper answer if they really did, and otherwise pass or stay silent."""
        bot = self._bot
        while pings := bot.rows("SELECT id, thread, helper FROM pings WHERE id > ? ORDER BY id", self._last_ping):
            for self._last_ping, thread, person in pings:
                asked = self._asked[thread]
                helper = self._person(self._names[person])
                if answer := next((one for one in asked.question.answers if one.author == helper.name), None):
                    wait = min(_wait_for(answer, asked.question), LONGEST_WAIT_AFTER_A_PING)
                    self._plan(bot.now + wait, partial(self._answer_ping, asked, answer, self._last_ping))
                elif self._happens(PASSING, "pass", asked.question.id, helper.name):
                    await bot.tap(helper, helper, f"pass:{self._last_ping}")

    async def _answer_ping(self, asked: Asked, answer: Answer, ping: int) -> None:
        helper = self._person(answer.author)
        message = self._bot.showing(helper, f"answer:{ping}")
        if message and (asked.thread, answer.author) not in self._answered:
            self._answered.add((asked.thread, answer.author))
            await self._say(helper, answer.text or PLACEHOLDER, helper, message)

    def _plan_unasked_answers(self, asked: Asked) -> None:
        """Plans the answers that came before the thread would close by itself, and after the last the acceptance."""
        question = asked.question
        answers = [one for one in question.answers if _wait_for(one, question) <= LONGEST_WAIT_UNASKED]
        answers = [one for one in answers if one.author != question.author]
        is_judged = any(answer.accepted for answer in answers)
        moments = [self._bot.now + _wait_for(answer, question) for answer in answers]
        for moment, answer in zip(moments, answers, strict=True):
            self._plan(moment, partial(self._answer_in_group, asked, answer, is_judged))
        if is_judged:
            self._plan(max(moments), partial(self._accept, asked))

    async def _answer_in_group(self, asked: Asked, answer: Answer, is_judged: bool) -> None:
        bot = self._bot
        author = self._person(answer.author or f"author of {answer.id}")
        message = await self._say(author, answer.text or PLACEHOLDER, bot.group, asked.message)
        place = bot.group.id, message.id
        for (reply,) in bot.rows("SELECT id FROM replies WHERE chat = ? AND message = ?", *place):
            await bot.tap(bot.moderator, bot.moderator, f"publish:{reply}")
            ((score,),) = bot.rows("SELECT score FROM replies WHERE id = ?", reply)
            if is_judged and score is not None:
                self.values[asked.place].append((score - answer.accepted) ** 2)
            if answer.accepted:
                self._accepted[asked.thread] = reply

    async def _accept(self, asked: Asked) -> None:
        await self._bot.tap(asked.asker, self._bot.group, f"accept:{self._accepted.get(asked.thread)}")


def _wait_for(answer: Answer, question: Question) -> timedelta:
    return max((answer.answered_at or question.asked_at) - question.asked_at, timedelta())


async def play(scenario: Scenario, learning: bool, seed: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as scratch:
        async with running_bot(Path(scratch) / "data", scenario.departments, scenario.questions[0].asked_at) as bot:
            replay = Replay(bot, scenario, learning, seed)
            await replay.play()
    return {"values": replay.values, "runs": replay.runs}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("engine", choices=SETUPS)
    parser.add_argument("output", type=Path)
    parser.add_argument("--questions", type=int)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--learning", action=argparse.BooleanOptionalAction, default=True)
    given = parser.parse_args()
    played = asyncio.run(play(load_scenario(given.data, given.engine, given.questions), given.learning, given.seed))
    given.output.write_text(json.dumps(played))
