"""Random people doing random things while Telegram misbehaves and the bot restarts. The stories are seeded."""

import asyncio
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from bot.sandbox import Sandbox
from storage.store import Store
from tests.bot.community import EMERGENCY, HEART, SKIN, Community, having

pytestmark = pytest.mark.slow

CAP = 2
# A number that picks from whatever there is by then, so that what is drawn never depends on the bot's timing.
picks = st.integers(0, 999)
questions = st.tuples(picks, st.sampled_from([SKIN, SKIN, HEART, EMERGENCY]), st.booleans())
sends = st.sampled_from(["sendMessage", "editMessageText"])


def pick(options, number):
    return options[number % len(options)]


class Story(RuleBasedStateMachine):
    def __init__(self, resources):
        super().__init__()
        self.loop, self.folder = asyncio.Runner(), tempfile.TemporaryDirectory()
        self.c = c = Community(Sandbox(flood_limits=False), Store(Path(self.folder.name)), resources)
        self.loop.run(c.sandbox.start())
        self.loop.run(c.open(read_timeout=1))
        self.doctors = [c.doctor(f"Dr Owl {n}", ["dermatology", "general"][n % 2]) for n in range(4)]
        self.senior, self.junior = c.peer("Senior", diagnosed_at="1950-01-01"), c.peer("Junior", diagnosed_at=None)
        self.unapproved = c.doctor("Dr Maybe", "dermatology", "general", verified=False)
        self.patients = [c.sandbox.person(f"Secretname{n}") for n in range(4)]
        self.helpers = [*self.doctors, self.senior, self.junior]
        self.private, self.public, self.shared, self.calls_checked = {}, [], set(), 0
        for patient in self.patients:
            patient.say("/journey 2010")
        for helper in self.helpers:
            helper.say(f"/cap {CAP}")
        self.settle()

    def settle(self):
        self.loop.run(self.c.settle(timeout=60))

    @initialize(asked=st.lists(questions, min_size=2, max_size=5))
    def some_have_asked(self, asked):
        for question in asked:
            self.ask(question)

    @rule(question=questions)
    def ask(self, question):
        who, text, private = question
        patient, mark = pick(self.patients, who), f"[mark{len(self.private) + len(self.public)}]"
        if private:
            self.private[mark] = patient
        else:
            self.public.append(mark)
        patient.say(f"/ask {mark} {text}", patient if private else self.c.group)

    @rule(question=questions)
    def ask_and_telegram_repeats_it(self, question):
        self.ask(question)
        updates = self.c.sandbox.world.updates.pending
        updates.append(updates[-1])

    @rule(question=questions, moment=st.integers(0, 60))
    def ask_and_the_bot_restarts(self, question, moment):
        self.ask(question)
        self.loop.run(asyncio.sleep(moment / 1000))
        self.loop.run(self.c.restart(read_timeout=1))

    @rule(question=questions)
    def ask_behind_a_flood(self, question):
        for number in range(40):
            self.c.patient.say(f"See you at the picnic on day {number}", self.c.group)
        self.ask(question)

    @rule(number=picks)
    def answer(self, number):
        if pings := [(helper, ping) for helper in self.helpers for ping in having(helper, "[mark")]:
            helper, ping = pick(pings, number)
            helper.say("A made-up answer.", reply_to=ping)

    @rule(number=picks)
    def follow_up(self, number):
        if messages := [(patient, message) for patient in self.patients for message in having(patient, "#")]:
            patient, message = pick(messages, number)
            patient.say("[private follow-up] It is on my knees too.", reply_to=message)

    @rule(presses=st.lists(st.tuples(picks, picks, st.booleans()), min_size=1, max_size=4))
    def press_buttons(self, presses):
        for who, number, in_the_group in presses:
            person = pick([*self.patients, *self.helpers, self.c.moderator], who)
            shown = (self.c.group if in_the_group else person).received[-6:]
            # Clearing their journey would make a patient junior to everybody.
            if buttons := [(one, label) for one in shown for label in one.buttons if "Clear" not in label]:
                message, label = pick(buttons, number)
                if label == "Also ask fellow patients":
                    self.shared.add(person)
                person.press(message, label)

    @rule(who=picks, command=st.sampled_from(["/pause", "/resume", "/queue"]))
    def command(self, who, command):
        pick([*self.helpers, self.unapproved], who).say(command)

    @rule(who=picks, blocked=st.booleans())
    def block(self, who, blocked):
        person = pick([*self.patients, *self.doctors], who)
        person.block() if blocked else person.unblock()

    @rule(method=sends, status=st.sampled_from([429, 500, 502]))
    def a_send_fails(self, method, status):
        self.c.sandbox.fail(method, status=status)

    @rule(method=sends, arrives=st.booleans())
    def a_send_times_out(self, method, arrives):
        self.c.sandbox.delay(2, method, accepted=arrives)

    @rule(minutes=st.sampled_from([1, 31, 1500]))
    def time_passes(self, minutes):
        self.loop.run(self.c.wait(minutes=minutes))

    @invariant()
    def nothing_leaks_and_nobody_is_overloaded(self):
        self.settle()
        calls, self.calls_checked = self.c.sandbox.calls[self.calls_checked :], len(self.c.sandbox.calls)
        for call in calls:
            self.check_reader(call.parameters.get("chat_id"), call.parameters.get("text", ""))
        assert all(len(self.c.store.pings.open_for(helper.id)) <= CAP for helper in self.helpers)

    def check_reader(self, chat, text):
        moderator = self.c.moderator
        readers = {one.id for one in (*self.doctors, moderator)}
        assert "[mark" not in text or chat not in (self.junior.id, self.unapproved.id)
        assert "Secretname" not in text or chat == moderator.id
        assert "[private follow-up]" not in text or chat in readers or (self.shared and chat == self.senior.id)
        assert EMERGENCY not in text or chat != self.senior.id
        for mark, asker in self.private.items():
            assert mark not in text or chat in readers | {asker.id} or (asker in self.shared and chat == self.senior.id)

    def every_question_is_answered_closed_or_reported(self):
        c = self.c
        for person in (*self.patients, *self.doctors):
            person.unblock()
        for _ in range(6):
            self.time_passes(31)
        self.nothing_leaks_and_nobody_is_overloaded()
        threads = [c.store.threads[number] for number in range(1, c.store.history.count() + 1)]
        texts = [c.store.history[thread.question].text for thread in threads]
        assert all(sum(mark in text for text in texts) == 1 for mark in [*self.private, *self.public])
        for thread in threads:
            if thread.state == "open" and thread.needs_doctor:
                assert thread.waiting and having(c.moderator, f"Question #{thread.id} "), thread
            elif thread.state == "open":
                assert having(c.sandbox.world.chats[thread.chat], f"Answer to #{thread.id} from a verified"), thread

    def teardown(self):
        with self.loop, self.folder:
            try:
                self.every_question_is_answered_closed_or_reported()
            finally:
                self.loop.run(self.c.stop())
                self.loop.run(self.c.sandbox.stop())
                self.c.store.close()


def test_whatever_happens_nothing_is_lost_leaked_or_overloaded(resources, monkeypatch, caplog):
    monkeypatch.setattr("bot.telegram.send_errors.LONGEST_HOLD_AFTER_A_TIMEOUT", 0)
    # A story takes seconds, so a failing one is shown as it ran, and not shrunk.
    quick = settings(
        max_examples=10, stateful_step_count=40, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    run_state_machine_as_test(lambda: Story(resources), settings=quick)
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []
