"""A random story in which every name and every message has a marker of its own. All texts are model-written."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product
from string import ascii_lowercase

from storage.privacy.owners import IMPERSONAL_COLUMNS
from tests.bot.community import CRISIS, EMERGENCY, HEART, SKIN, having, newest
from tests.bot.members.test_roles import apply
from tests.bot.privacy import actions, traces
from tests.bot.privacy.actions import DOUBTFUL, HARMFUL

MARKER = re.compile("zq[a-z]{3}qz", re.IGNORECASE)
ANSWERS = ["Use a plain moisturiser twice a day.", "How long have you had it?", HARMFUL]
DETAIL = "It is on my knees too, and worse at night."
ACCIDENTS = [actions.leave_intact, actions.leave_intact, actions.ruin_the_database, actions.lose_the_machine]
BUTTONS = {
    "patients": [
        "Accept",
        "Report",
        "Also ask fellow",
        "Ask a doctor anyway",
        "Ask another",
        "Take out",
        "Take it out",
    ],
    "helpers": ["Pass", "Retract", "Mark urgent", "Publish", "Reject", "Take #", "Adapt it"],
    "moderators": ["Close the emergency", "Hand it back", "False alarm", "Publish", "Reject", "Hide", "Reassign", "·"],
}
STEPS = {
    **{"ask": 8, "answer": 9, "add_detail": 4, "answer_in_the_group": 2, "talk_in_the_group": 3, "edit": 3},
    **{"converse": 4, "message_an_asker": 2, "write_entry": 2, "apply": 1, "list_things": 4, "press": 8},
    **{"forget": 3, "withdraw": 3, "revoke": 2, "ban": 1, "choose_learning": 2, "recruit": 2, "block": 1},
    **{"back_up": 3, "restore": 3, "time_passes": 3},
}


def markers_in(text):
    return {found.lower() for found in MARKER.findall(text)}


@dataclass
class Choices:
    """What has been erased, taken back or refused so far."""

    erased: set = field(default_factory=set)
    """Markers."""
    forgotten: set = field(default_factory=set)
    """Everybody who has ever sent /forget."""
    absent: set = field(default_factory=set)
    """Those of them who have not been heard from since."""
    withdrawn: dict = field(default_factory=dict)
    """Askers, by their questions' numbers."""
    revoked: set = field(default_factory=set)
    banned: set = field(default_factory=set)
    unwilling: set = field(default_factory=set)


class MarkerStory:
    def __init__(self, c, seed):
        self.c, self.random, self.choices = c, random.Random(seed), Choices()
        self._markers = (f"zq{''.join(letters)}qz" for letters in product(ascii_lowercase, repeat=3))
        self.patients, self.helpers, self.moderators = [], [], [c.moderator]
        self.markers_of = defaultdict(set)
        self.messages = defaultdict(set)
        """The markers that each message has had, by its chat and id."""
        self.parts = defaultdict(set)
        """The messages that make up each question."""
        self.in_alerts, self.blocked, self.backups, self.steps = set(), set(), [], []
        self.untracked = set()
        """Each message and marker that was shown after a backup, in data that a restore could not read."""

    async def play(self, length):
        self.patients = [self.named(self.c.sandbox.person) for _ in range(4)]
        for role in ("doctor", "doctor", "doctor", "peer", "peer", "moderator"):
            await self.recruit(role)
        for name in self.random.choices(list(STEPS), list(STEPS.values()), k=length):
            await self.step(name)
        for person in list(self.blocked):
            self.hear_from(person)

    async def step(self, name, *arguments):
        self.steps.append(name)
        await getattr(self, name)(*arguments)
        await self.c.wait(seconds=self.random.choice([5, 120]))
        self.check()

    # People and their words

    def named(self, make):
        person = make((marker := next(self._markers)).title())
        self.markers_of[person].add(marker)
        return person

    def pick(self, options):
        return self.random.choice(options) if options else None

    def hear_from(self, person):
        self.choices.absent.discard(person)
        if person in self.blocked:
            self.blocked.remove(person)
            person.unblock()
        return person

    def words_of(self, person, text):
        self.markers_of[self.hear_from(person)].add(marker := next(self._markers))
        return f"{marker} {text}"

    async def write(self, person, text, chat=None, reply_to=None, command=""):
        words = f"{command} {self.words_of(person, text)}".strip()
        (marker,) = markers_in(words)
        photo = {"file_id": marker, "file_unique_id": marker, "width": 1, "height": 1}
        media = {"photo": [photo]} if self.random.random() < 0.25 else {}
        message = await self.c.say(person, words, chat, reply_to=reply_to, **media)
        self.messages[message.chat_id, message.id].add(marker)

    def serving(self, people):
        """Returns those who have a role in the data as it is now."""
        store = self.c.store
        members = {one: store.members.of_person(one.id) for one in people}
        moderators = {self.c.moderator.id, *(one.id for one in store.people.moderators())}
        return [one for one, member in members.items() if one.id in moderators or (member and member.verified)]

    def shown(self, people, *labels):
        return [
            (person, message, label)
            for person in people
            for message in person.received
            for label in labels
            if message.button(label)
        ]

    # Steps

    async def recruit(self, role=None):
        c = self.c
        role = role or self.pick(["doctor", "doctor", "peer", "moderator"])
        if role == "moderator":
            self.moderators.append(person := self.named(c.sandbox.person))
            await c.say(person, "/start")
            await c.say(c.moderator, f"/moderator {person.id}")
        else:
            enrol = c.peer if role == "peer" else lambda name: c.doctor(name, "dermatology", "general")
            self.helpers.append(person := self.named(enrol))
            await c.say(person, "/name")

    async def ask(self):
        patient, text = self.pick(self.patients), self.pick([SKIN, SKIN, SKIN, HEART, EMERGENCY, CRISIS])
        chat, command = self.pick([(patient, ""), (patient, "/ask"), (self.c.group, "/ask"), (self.c.group, "/ask")])
        await self.write(patient, text, chat, command=command)
        if self.random.random() < 0.3:
            await self.write(patient, DETAIL, chat)

    async def answer(self):
        if found := self.pick(self.shown(self.serving(self.helpers), "Re-route", "Needs a doctor")):
            await self.write(found[0], self.pick(ANSWERS), reply_to=found[1])

    async def add_detail(self):
        if found := self.pick(self.shown(self.patients, "Withdraw", "Report")):
            await self.write(found[0], DETAIL, reply_to=self.pick([found[1], None]))

    async def answer_in_the_group(self):
        if asked := self.pick([one for one in self.c.group.history if one.text.startswith("/ask")]):
            await self.write(self.pick(self.patients), self.pick(ANSWERS), self.c.group, reply_to=asked)

    async def talk_in_the_group(self):
        text = self.pick(["See you at the picnic", DOUBTFUL, CRISIS, EMERGENCY])
        await self.write(self.pick(self.patients), text, self.c.group)

    async def edit(self):
        people = [*self.patients, *self.serving(self.helpers + self.moderators)]
        written = [
            (person, message)
            for person in people
            for message in (*person.history, *self.c.group.history)
            if message.sender_id == person.id and self.messages.get((message.chat_id, message.id), set())
        ]
        if found := self.pick(written[-30:]):
            person, message = found
            marker = self.words_of(person, "").strip()
            self.messages[message.chat_id, message.id].add(marker)
            person.edit(message, MARKER.sub(marker, message.text))

    async def converse(self):
        if found := self.pick(self.shown(self.serving(self.moderators), "Take this")):
            await self.c.press(self.hear_from(found[0]), *found[1:])
        if found := self.pick(self.shown(self.serving(self.moderators), "Hand it back")):
            await self.write(found[0], "Are you still there?", reply_to=found[1])
            await self.write_back()

    async def message_an_asker(self):
        if found := self.pick(self.shown(self.serving(self.moderators), "Message asker")):
            moderator = self.hear_from(found[0])
            if not await self.c.press(*found):
                await self.write(moderator, "How are you now?", reply_to=newest(moderator, "Reply to this with"))
                await self.write_back()

    async def write_back(self):
        if found := self.pick([(one, last) for one in self.patients for last in having(one, "From a moderator")[-1:]]):
            await self.write(found[0], "Please phone my sister.", reply_to=found[1])

    async def write_entry(self):
        doctors = [one for one in self.serving(self.helpers) if self.c.store.members.of_person(one.id).role == "doctor"]
        if doctor := self.pick(doctors):
            await actions.write_entry(self.c, doctor, self.words_of(doctor, SKIN), self.words_of(doctor, ANSWERS[0]))
            await self.c.say(self.hear_from(self.pick(self.patients)), f"/faq {SKIN}", self.pick([None, self.c.group]))

    async def apply(self):
        patient = self.pick(self.patients)
        store = self.c.store
        is_busy = store.alerts.open_about(patient.id) or store.applications.undecided(patient.id)
        if not (is_busy or store.people.is_banned(patient.id)):
            form = self.words_of(patient, "eczema"), "2018", ["treatment"], ["English"], ["No quiet"], ["unnamed"]
            await apply(self.c, patient, "patient or carer", ["My own"], *form)

    async def list_things(self):
        for person in self.serving(self.helpers + self.moderators):
            commands = ["/review", "/people", "/queue"] if person in self.moderators else ["/queue"]
            if person not in self.blocked:
                await self.c.say(person, self.pick(commands))

    async def press(self):
        who = self.pick(list(BUTTONS))
        people = self.patients if who == "patients" else self.serving(getattr(self, who))
        if found := self.pick(self.shown(people, *BUTTONS[who])):
            person, message, label = found
            button = message.button(label)["callback_data"]
            for _ in range(self.pick([1, 1, 2])):
                await self.c.forge(self.hear_from(person), message, button)

    async def block(self):
        person = self.pick([*self.patients, *self.helpers, *self.moderators[1:]])
        if person not in self.blocked and person not in self.choices.absent:
            self.blocked.add(person)
            person.block()

    async def time_passes(self):
        await self.c.wait(minutes=(minutes := self.pick([31, 31, 180, 1500])))
        if minutes > 24 * 60:
            self.check_files()

    # Choices

    async def forget(self, person=None):
        choices = self.choices
        person = person or self.pick([*self.patients, *self.patients, *self.helpers, *self.moderators[1:]])
        await actions.forget(self.c, self.hear_from(person))
        choices.erased |= self.markers_of.pop(person, set())
        choices.forgotten.add(person)
        choices.absent.add(person)
        choices.revoked.discard(person)
        # Should they come back, it is under another name.
        person.name = (marker := next(self._markers)).title()
        self.markers_of[person].add(marker)

    async def withdraw(self):
        if thread := self.pick(self.c.store.threads.all_open()):
            await self.withdraw_thread(thread.id, self.c.sandbox.world.chats[thread.asker])

    async def withdraw_thread(self, number, asker):
        place = await self.c.say(self.hear_from(asker), "/help")
        if "Withdrawn" in await self.c.forge(asker, place, f"withdraw:{number}"):
            self.choices.withdrawn[number] = asker

    async def revoke(self):
        if person := self.pick(self.serving(self.helpers + self.moderators[1:])):
            await self.c.say(self.c.moderator, f"/revoke {person.id}")
            self.choices.revoked.add(person)

    async def ban(self):
        if self.c.store.people.get((patient := self.pick(self.patients)).id) and not self.choices.banned:
            await self.c.say(self.c.moderator, f"/ban {patient.id}")
            self.choices.banned.add(patient)

    async def choose_learning(self):
        if (patient := self.pick(self.patients)) not in self.choices.banned:
            await actions.set_consent(self.c, self.hear_from(patient), agrees := self.random.random() < 0.5)
            (self.choices.unwilling.discard if agrees else self.choices.unwilling.add)(patient)

    # The operator

    async def back_up(self):
        self.backups.append((await actions.back_up(self.c), self.on_show()))

    async def restore(self):
        if not self.backups:
            return
        (backup, shown_then), accident = self.pick(self.backups), self.pick(ACCIDENTS)
        self.steps[-1] += f" {backup.name} {accident.__name__}"
        if accident is not actions.leave_intact:
            self.untracked |= self.on_show() - shown_then
        before = {helper: set(helper.received) for helper in self.helpers}
        restored = await actions.restore(self.c, backup, accident)
        if not restored.is_checked:
            await self.repeat_choices(accident is actions.lose_the_machine)
            news = [one for helper in self.helpers for one in set(helper.received) - before[helper]]
            assert not [one for one in news if "Why you" in one.text], "Pinged during the hold"
            await actions.confirm_restore(self.c)

    async def repeat_choices(self, erasures_too):
        """Does what the hold asks of moderators and members."""
        c, choices = self.c, self.choices
        for person in sorted(choices.forgotten, key=lambda one: one.id) if erasures_too else ():
            await self.forget(person)
        for number, asker in list(choices.withdrawn.items()):
            if (thread := c.store.threads.get(number)) and thread.state != "withdrawn":
                del choices.withdrawn[number]
                await self.withdraw_thread(number, asker)
        for person in self.serving(sorted(choices.revoked, key=lambda one: one.id)):
            await c.say(c.moderator, f"/revoke {person.id}")
        for person in [one for one in self.patients if one in choices.unwilling]:
            if (account := c.store.people.get(person.id)) and account.consent:
                await c.forge(self.hear_from(person), person.history[-1], "consent:0")
        for person in list(choices.banned):
            await c.say(self.hear_from(person), "/help")
            await c.say(c.moderator, f"/ban {person.id}")

    # Endings

    async def everybody_leaves(self):
        for person in [*self.patients, *self.helpers, *self.moderators[1:]]:
            await self.step("forget", person)
        for _ in range(8):
            await self.c.wait(days=1)
            self.check_files()
        assert list(self.c.store.folder.rglob("*.zip"))
        self.check_files(with_backups=True)

    async def years_pass(self):
        c = self.c
        for alert in c.store.alerts.all_untaken():
            await c.forge(c.moderator, c.moderator.received[-1], f"take:{alert.id}")
        for days in (8, 740, 8):
            await c.wait(days=days)
        tables = traces.in_tables(c.store)
        names = {person.name.lower() for person in self.markers_of}
        kept = names | markers_in(tables["applications"] + tables["drafts"] + tables["library"])
        said = set().union(*self.messages.values())
        self.choices.erased |= said - kept
        self.check()
        self.check_files()

    # What must hold

    def on_show(self):
        chats = self.c.sandbox.world.chats.values()
        return {(one, marker) for chat in chats for one in chat.received for marker in markers_in(traces.readable(one))}

    def require_none(self, forbidden, text, complaint):
        found = forbidden & markers_in(text)
        assert not found, f"{complaint}: {sorted(found)}, after {self.steps}"

    def check(self):
        self.follow_the_data()
        self.check_chats()
        self.check_data()

    def follow_the_data(self):
        """Notes which messages the bot has made part of a question, and which of an alert."""
        run = self.c.store.database.execute
        for number, chat, message in run(
            """SELECT id, chat, message FROM threads UNION SELECT thread, chat, message FROM fragments
               UNION SELECT thread, chat, message FROM follow_ups
               UNION SELECT thread, chat, message FROM direct_messages WHERE NOT from_moderator"""
        ):
            self.parts[number].add((chat, message))
        for (text,) in run("SELECT text FROM alerts UNION SELECT text FROM direct_messages WHERE alert NOT NULL"):
            self.in_alerts |= markers_in(text)

    def check_chats(self):
        choices, chats = self.choices, self.c.sandbox.world.chats
        withdrawn = {one for number in choices.withdrawn for part in self.parts[number] for one in self.messages[part]}
        for message, marker in self.on_show() - self.untracked:
            chat = chats[message.chat_id]
            # The bot cannot edit anything in a chat that has blocked it.
            if chat not in self.blocked:
                where = f"{marker} in {chat.id} {message}, after {self.steps}"
                assert marker not in choices.erased, f"Erased, but shown: {where}"
                is_an_alerts = chat in self.moderators and marker in self.in_alerts
                assert marker not in withdrawn or is_an_alerts, f"Withdrawn, but shown: {where}"
                assert chat not in choices.revoked or marker in self.markers_of[chat], f"Revoked, but reads: {where}"

    def check_files(self, with_backups=False):
        """Holds after a night, when the database has been written afresh."""
        for name, content in traces.in_files(self.c.store.folder, with_backups).items():
            self.require_none(self.choices.erased, content.decode("latin-1"), f"Erased, but in the file {name}")

    def check_data(self):
        store, choices = self.c.store, self.choices
        for name, rows in traces.in_tables(store).items():
            self.require_none(choices.erased, rows, f"Erased, but in the table {name}")
            left = [one.id for one in choices.absent if str(one.id) in rows and name != "bans"]
            assert not left, f"Erased, but their id is in the table {name}: {left}, after {self.steps}"
        for table, columns in IMPERSONAL_COLUMNS.items():
            rows = repr(store.database.execute(f"SELECT {', '.join(columns.split())} FROM {table}").fetchall())
            is_personal = markers_in(rows) or any(str(one.id) in rows for one in self.markers_of)
            assert not is_personal, f"A column of {table} is not impersonal: {rows}"
        undone = [
            *self.serving(list(choices.revoked)),
            *(one for one in choices.banned if not store.people.is_banned(one.id)),
            *(one for one in choices.unwilling if (account := store.people.get(one.id)) and account.consent),
            *(one for one in map(store.threads.get, choices.withdrawn) if one and one.state != "withdrawn"),
        ]
        assert not undone, f"A choice was undone: {undone}, after {self.steps}"
