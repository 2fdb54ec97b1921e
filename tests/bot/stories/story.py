"""People who behave like people, while Telegram misbehaves and the bot restarts. All texts are model-written."""

import asyncio
import tempfile
from datetime import timedelta
from pathlib import Path

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from bot.sandbox import Sandbox
from storage.store import Store
from tests.bot.community import CRISIS, EMERGENCY, HEART, SKIN, Community, having
from tests.bot.stories.account import MARK, REPLY, Account, Said
from tests.bot.stories.delivery import check_delivery
from tests.bot.stories.emergencies import check_emergencies, check_reminders
from tests.bot.stories.status_lines import check_status_lines, ending_of

CAP = 2
DETAILS = ["It is on my knees too, and worse at night.", "I also take 50 mg of sertraline.", "Please phone my sister."]
REPLIES = [
    "Use a plain moisturiser twice a day.",
    "Take 10 mg at night.",
    "How long have you had it?",
    "Will look soon",
]
ALERT_BUTTONS = ["Take this", "Take this", "Hand it back", "Close the emergency", "False alarm"]
CLOSING_TOASTS = ("Thank you. Take care.", "Closed.")

# A number that picks from whatever there is by then, so that what is drawn never depends on the bot's timing.
picks = st.integers(0, 999)
media = st.sampled_from([None, None, "photo", "voice"])
ways = st.sampled_from(["in the group", "in private", "with no command"])
questions = st.tuples(picks, st.sampled_from([SKIN, SKIN, HEART, EMERGENCY, CRISIS]), ways, media)
sends = st.sampled_from(["sendMessage", "editMessageText", "copyMessage"])


def pick(options, number):
    return options[number % len(options)]


def ids(chats):
    return {chat.id for chat in chats}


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
        self.moderators = [c.moderator, c.sandbox.person("Moderator Crane")]
        self.account = Account(c.group, self.patients, self.doctors, [self.senior, self.junior], self.moderators)
        self.helpers = self.account.helpers
        self.calls_checked, self.has_timed_out, self.has_failed = 0, False, False
        self.moderators[1].say("/start")
        c.moderator.say(f"/moderator {self.moderators[1].id}")
        for patient in self.patients:
            patient.say("/journey 2010")
        for helper in self.helpers:
            helper.say(f"/cap {CAP}")
        self.settle()

    def settle(self):
        """Waits for retries too, which are due by the bot's clock."""
        c = self.c
        self.loop.run(c.settle(timeout=60))
        while c.store.outbox.count_waiting():
            c.time_passed += timedelta(seconds=10)
            c.service.runner.changed.set()
            self.loop.run(c.settle(timeout=60))

    def write(self, person, text, readers, chat=None, reply_to=None, media=None, command="", forwarded=False, **notes):
        mark = self.account.next_mark()
        words = f"{command} {mark} {text}".strip()
        file = {"file_id": mark, "file_unique_id": mark}
        fields = {"photo": {"photo": [file]}, "voice": {"voice": file | {"duration": 3}}, None: {}}[media]
        if forwarded:
            fields["forward_origin"] = {"type": "hidden_user", "sender_user_name": "A friend", "date": 1}
        self.unblock(person)
        message = person.say(words, chat, reply_to, **fields)
        return self.account.note(Said(mark, person, message, readers, **notes))

    def unblock(self, person):
        if person.id in self.account.blocked:
            self.account.blocked.remove(person.id)
            person.unblock()

    def press(self, person, message, button, twice):
        self.unblock(person)
        presses = [person.press_button(message, button) for _ in range(1 + twice)]
        self.loop.run(self.c.sandbox.until(lambda: all(press.answered for press in presses), 60))
        for press in presses:
            self.account.note_press(person, message, button, press.answer or "")
        self.everything_holds()
        if presses[0].answer in CLOSING_TOASTS and (card := self.account.cards.get(self.account.pressed[-1][2])):
            assert ending_of(card) or card.chat_id in self.account.blocked, f"Untrue card: {card} was closed"

    @initialize(asked=st.lists(questions, min_size=2, max_size=4), who=picks, refusing=picks)
    def some_have_asked(self, asked, who, refusing):
        pick(self.patients, refusing).refuse_voice()
        for question in [*asked, (who, EMERGENCY, "with no command", None)]:
            self.ask(question)
            self.time_passes(2)

    # Patients

    @rule(question=questions, forwarded=st.sampled_from([False, False, True]))
    def ask(self, question, forwarded=False):
        who, text, way, media = question
        patient, is_plain = pick(self.patients, who), way == "with no command"
        talking_with = is_plain and self.account.talking_with(patient)
        self.write(
            patient,
            text,
            talking_with or ids(self.doctors),
            self.c.group if way == "in the group" else patient,
            media=media,
            command="" if is_plain else "/ask",
            forwarded=forwarded and is_plain,
            may_be_guessed=is_plain and not talking_with,
            is_an_emergency=text in (EMERGENCY, CRISIS),
        )

    @rule(who=picks, text=st.sampled_from(DETAILS), media=media)
    def patient_writes_without_reply(self, who, text, media):
        patient = pick([one for one in self.patients if self.account.talking_with(one)] or self.patients, who)
        talking_with = self.account.talking_with(patient)
        self.write(patient, text, talking_with or ids(self.doctors), media=media, may_be_guessed=not talking_with)

    @rule(number=picks, text=st.sampled_from(DETAILS), media=media)
    def patient_replies_to_a_helper(self, number, text, media):
        shown = [(one, message) for one in self.patients for message in self.account.shown(one)]
        if replies := [(one, message) for one, message in shown if REPLY.match(message.text)]:
            patient, message = pick(replies, number)
            readers = ids(self.helpers) | self.account.talking_with(patient)
            self.write(patient, text, readers, reply_to=message, media=media)

    # Helpers

    @rule(number=picks, text=st.sampled_from(REPLIES), media=media, with_reply=st.booleans())
    def helper_writes(self, number, text, media, with_reply):
        pings = [(helper, *ping) for helper in self.helpers for ping in self.account.pings(helper).items()]
        if pings := [(helper, n, ping) for helper, n, ping in pings if self.account.askers_chats(n) and ping.buttons]:
            helper, n, ping = pick(pings, number)
            readers = ids(self.account.askers_chats(n))
            reply_to = ping if with_reply else None
            self.write(helper, text, readers, reply_to=reply_to, media=media, may_be_guessed=not with_reply)

    @rule(number=picks, media=media, then=st.sampled_from([None, "Retract", "Accept"]), twice=st.booleans())
    def helper_answers(self, number, media, then, twice):
        self.helper_writes(number, REPLIES[0], media, with_reply=True)
        self.everything_holds()
        if then:
            self.press_one_of([*self.patients, *self.helpers], then, -1, twice)

    @rule(who=picks, command=st.sampled_from(["/pause", "/pause 1d", "/resume", "/queue"]))
    def command(self, who, command):
        person = pick([*self.helpers, self.unapproved], who)
        self.unblock(person)
        person.say(command)

    # Moderators

    @rule(number=picks, label=st.sampled_from(ALERT_BUTTONS), twice=st.booleans())
    def moderator_acts_on_an_alert(self, number, label, twice):
        self.press_one_of(self.moderators, label, number, twice)

    @rule(number=picks, media=media, with_reply=st.booleans(), written_back=st.sampled_from(DETAILS))
    def moderator_talks(self, number, media, with_reply, written_back):
        if not any(map(self.account.held_by, self.moderators)):
            self.press_one_of(self.moderators, "Take this", number, twice=False)
        if held := [one for moderator in self.moderators for one in self.account.held_by(moderator)]:
            emergency = pick(held, number)
            owner, person = emergency.owner, emergency.person
            copies = [copy for copy in emergency.copies if copy.chat_id == owner.id]
            readers = {person.id} if emergency.private else {person.id, self.c.group.id}
            reply_to = copies[-1] if with_reply and copies else None
            self.write(owner, "Are you still there?", readers, reply_to=reply_to, media=media)
            self.everything_holds()
            if talking_with := self.account.talking_with(person):
                self.write(person, written_back, talking_with, media=media)

    @rule(who=picks, said_by=picks)
    def moderator_forwards_a_command(self, who, said_by):
        command = pick(self.patients, said_by).say("/setup off", self.c.group)
        pick(self.moderators, who).forward(command, self.c.group)
        self.settle()
        assert self.c.store.groups.get(self.c.group.id).enabled

    # Anybody

    def press_one_of(self, people, label, number, twice):
        shown = [(one, message) for one in people for message in self.account.shown(one) if message.button(label)]
        if shown:
            person, message = pick(shown, number)
            self.press(person, message, message.button(label), twice)

    @rule(presses=st.lists(st.tuples(picks, picks, st.booleans(), st.booleans()), min_size=1, max_size=4))
    def press_buttons(self, presses):
        for who, number, in_the_group, twice in presses:
            person = pick([*self.patients, *self.helpers, *self.moderators], who)
            shown = self.account.shown(self.c.group if in_the_group else person)[-6:]
            buttons = [(one, button) for one in shown for row in one.keyboard for button in row]
            # Clearing their journey would make a patient junior to everybody.
            if buttons := [(one, button) for one, button in buttons if "Clear" not in button["text"]]:
                self.press(person, *pick(buttons, number), twice)

    @rule(number=picks)
    def telegram_reports_an_edit_that_changes_nothing(self, number):
        said = pick(list(self.account.said.values()), number)
        calls = len(self.c.sandbox.calls)
        if said.sender.id not in self.account.blocked and said.message.chat_id > 0:
            said.sender.edit_nothing(said.message)
            self.settle()
            news = [call.parameters for call in self.c.sandbox.calls[calls:] if "text" in call.parameters]
            assert not news, f"An idle edit of {said.message} was news"

    @rule(number=picks)
    def edit(self, number):
        """Whoever still has the old words must get the new ones."""
        account = self.account
        old = pick([said for said in account.said.values() if said.mark in said.message.text], number)
        chats = [one for one in (self.c.group, *self.patients, *self.helpers) if one.id != old.message.chat_id]
        having_it = [one for one in chats if any(old.mark in message.text for message in account.shown(one))]
        if (readers := ids(having_it) - account.blocked) and old.sender.id not in account.blocked:
            mark = account.next_mark()
            last = (self.c.group if old.message.chat_id < 0 else old.sender).history[-1].id
            old.sender.edit(old.message, old.message.text.replace(old.mark, mark))
            account.note(Said(mark, old.sender, old.message, readers, replaces=old.mark, edited_after=last))

    @rule(who=picks, blocked=st.booleans())
    def block(self, who, blocked):
        person = pick([*self.patients, *self.doctors, self.moderators[1]], who)
        if not blocked:
            self.unblock(person)
        elif person.id not in self.account.blocked:
            person.block()
            self.account.note_block(person)

    @rule(who=picks, kind=st.sampled_from(["photo", "voice"]))
    def a_chat_refuses_media(self, who, kind):
        pick([self.c.group, *self.patients, *self.doctors, *self.moderators], who).refused_media.add(kind)

    # Telegram, the machine and the clock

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

    @rule(asked=st.lists(questions, min_size=1, max_size=3), minutes=st.sampled_from([0, 5, 180]), number=picks)
    def people_write_while_the_bot_is_down(self, asked, minutes, number):
        self.loop.run(self.c.stop())
        self.helper_writes(number, REPLIES[0], None, with_reply=True)
        for question in asked:
            self.ask(question)
            self.c.time_passed += timedelta(minutes=minutes)
        self.loop.run(self.c.start(read_timeout=1))

    @rule(question=questions)
    def ask_behind_a_flood(self, question):
        for number in range(40):
            self.c.patient.say(f"See you at the picnic on day {number}", self.c.group)
        self.ask(question)

    @rule(method=sends, status=st.sampled_from([429, 500, 502]))
    def a_send_fails(self, method, status):
        self.c.sandbox.fail(method, status=status)

    @rule(method=sends, arrives=st.booleans())
    def a_send_times_out(self, method, arrives):
        self.has_timed_out = True
        self.c.sandbox.delay(2, method, accepted=arrives)

    @rule(minutes=st.sampled_from([2, 31, 31, 1500]))
    def time_passes(self, minutes):
        self.everything_holds()
        untaken = {id for id, one in self.account.open_emergencies().items() if not one.owner}
        before = {message for moderator in self.moderators for message in moderator.received}
        self.loop.run(self.c.wait(minutes=minutes))
        self.settle()
        if minutes > 30:
            check_reminders(self.account, untaken, before)

    # What must hold

    @invariant()
    def everything_holds(self):
        try:
            self.settle()
            self.read_the_chats()
            self.check_caps()
            check_emergencies(self.account)
            check_status_lines(self.account)
            check_delivery(self.account)
        except AssertionError:
            self.has_failed = True
            raise

    def read_the_chats(self):
        c = self.c
        calls, self.calls_checked = c.sandbox.calls[self.calls_checked :], len(c.sandbox.calls)
        for call in calls:
            chat, text = call.parameters.get("chat_id"), call.parameters.get("text", "")
            self.check_reader(chat, text)
            for mark in MARK.findall(text) if call.status == 200 else ():
                self.account.seen_in[mark].add(chat)
        if self.has_timed_out:
            # The bot never learns the id of a message whose send timed out, so it cannot keep that copy true.
            shown = [message for chat in c.sandbox.world.chats.values() for message in chat.received]
            self.account.repeated = {one for one in shown if not c.store.outbox.at(one.chat_id, one.id)}
        self.account.note_cards()

    def check_reader(self, chat, text):
        trusted = ids([*self.doctors, *self.moderators])
        assert "Secretname" not in text or chat in ids(self.moderators)
        assert chat != self.senior.id or not (EMERGENCY in text or CRISIS in text) or self.has_overruled()
        for said in map(self.account.said.get, MARK.findall(text)):
            assert chat != self.unapproved.id
            if said.sender in self.patients:
                assert chat != self.junior.id
                shared = chat == self.senior.id and self.has_shared(said.sender)
                assert said.message.chat_id < 0 or chat in trusted | {said.sender.id} or shared, (chat, text)

    def has_shared(self, patient):
        return any(who is patient and label == "Also ask fellow patients" for who, label, _ in self.account.pressed)

    def has_overruled(self):
        return any(label == "False alarm" for _, label, _ in self.account.pressed)

    def check_caps(self):
        """An emergency ignores them."""
        store = self.c.store
        for helper in self.helpers:
            pings = [ping for ping in store.pings.open_for(helper.id) if ping.reason not in ("assigned", "chosen")]
            assert sum(not store.alerts.of_thread(ping.thread) for ping in pings) <= CAP

    def every_question_is_answered_closed_or_reported(self):
        c = self.c
        for person in self.account.people.values():
            self.unblock(person)
        for minutes in (1500, 31, 31, 31, 31):
            self.time_passes(minutes)
        self.everything_holds()
        threads = [c.store.threads[number] for number in range(1, c.store.history.count() + 1)]
        texts = [c.store.history[thread.question].text for thread in threads if thread.state != "withdrawn"]
        assert all(sum(mark in text for text in texts) <= 1 for mark in self.account.said)
        for thread in threads:
            if thread.state == "open" and thread.needs_doctor and not thread.office:
                assert thread.waiting and having(c.moderator, f"Question #{thread.id}"), thread
            elif thread.state == "open" and not thread.office:
                assert any(said.sender in self.doctors for said in self.account.replies(thread.id, "Answer to")), thread

    def teardown(self):
        with self.loop, self.folder:
            try:
                if not self.has_failed:
                    self.every_question_is_answered_closed_or_reported()
            finally:
                self.loop.run(self.c.stop())
                self.loop.run(self.c.sandbox.stop())
                self.c.store.close()
