"""A community on the real bot and the sandbox, with a clock that tests move. All texts are model-written."""

import asyncio
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta

from benchmarks.unpaced import UNPACED
from bot.app import Service
from bot.core.policy import Policy
from bot.settings import Settings
from bot.telegram.parsing import is_plain_talk, sender_of
from engines.records import Member

SKIN = "I have an itchy red rash and eczema on my elbows. Which cream helps?"
HEART = "My blood pressure pills make me dizzy and I get palpitations. Should I see a cardiologist?"
EMERGENCY = "My dad has crushing chest pain spreading to his left arm and he is sweating"
CRISIS = "I want to end my life, I have the pills ready"


class Community:
    def __init__(self, sandbox, store, resources):
        self.sandbox, self.store, self.resources = sandbox, store, resources
        self.moderator = sandbox.person("Moderator Heron")
        self.patient = sandbox.person("Patient Otter")
        self.group = sandbox.group("Woodland Health", members=[self.moderator, self.patient])
        self.time_passed = timedelta()
        self._running = AsyncExitStack()
        sandbox.world.clock = lambda: self.now().timestamp()

    def now(self):
        return datetime(2027, 1, 4, 12, tzinfo=UTC) + self.time_passed

    async def start(self, settings=None, **options):
        given = {"token": self.sandbox.token, "api_url": self.sandbox.url, "owner": self.moderator.id, "port": 0}
        # Most tests send voice notes with no sound behind them, as any other attachment.
        given["speech_model"] = "off"
        self.settings = Settings.only(**given | {"data": self.store.folder} | (settings or {}))
        options = (
            {"limits": UNPACED, "policy": Policy(questions_per_day=100), "resources": self.resources}
            | {"local_worker": False}
            | options
        )
        self.service = Service(self.settings, self.now, **options)
        await self._running.enter_async_context(self.service.running())
        await self.service.background.refresh_engines()

    async def stop(self):
        await self._running.aclose()

    async def restart(self, settings=None, **options):
        await self.stop()
        await self.start(settings, **options)

    async def open(self, **options):
        await self.start(**options)
        self.moderator.say("/start")
        self.patient.say("/start")
        self.moderator.say("/setup", self.group)
        await self.settle()

    def _enrol(self, name, start, **fields):
        person = self.sandbox.person(name)
        with self.store.transaction():
            self.store.members.save(Member(**{"id": name, "telegram_id": person.id, "verified": True} | fields))
        if start:
            person.say("/start")
        return person

    def doctor(self, name="Dr Owl", *departments, start=True, **fields):
        return self._enrol(name, start, role="doctor", title="GP", departments=departments or ["dermatology"], **fields)

    def doctors(self, count, *departments):
        return [self.doctor(f"Dr Owl {number}", *departments) for number in range(count)]

    def peer(self, name="Badger", start=True, **fields):
        fields = {"conditions": ["eczema"], "diagnosed_at": "2015-06-01"} | fields
        return self._enrol(name, start, role="peer", **fields)

    def _is_idle(self):
        store = self.store
        return not (
            self.sandbox.pending_updates
            or store.inbox.next_recording()
            or store.inbox.next()
            or store.outbox.next_for_each_chat(self.now())
        )

    async def settle(self, timeout=30):
        """Until every update is handled and everything that can be sent has been."""
        await self.sandbox.until(self._is_idle, timeout)

    async def wait(self, **span):
        await self.settle()
        self.time_passed += timedelta(**span)
        await self.service.background.run_daily_jobs()
        await self.service.background.run_deadlines()
        await self.settle()

    def put_off(self):
        """While the bot is stopped: leaves the newest update in the inbox, as a flood would."""
        with self.store.transaction():
            update = self.sandbox.world.updates.pending.pop()
            self.store.inbox.receive(update, self.now(), False, sender_of(update), is_plain_talk(update))
            self.store.inbox.mark_skimmed(self.store.inbox.unread(1)[0])

    async def pause_typing(self):
        """Long enough that the next message is not part of the last question."""
        await self.wait(minutes=2)

    async def set(self, title, value):
        await self.say(self.moderator, "/settings")
        await self.press(self.moderator, newest(self.moderator, "Settings"), title)
        await self.say(self.moderator, value, reply_to=self.moderator.received[-1])

    async def say(self, person, text, chat=None, **options):
        message = person.say(text, chat, **options)
        await self.settle()
        return message

    async def ask(self, text=SKIN, person=None, private=False):
        """Returns the card."""
        person = person or self.patient
        chat = person if private else self.group
        await self.say(person, f"/ask {text}", chat)
        return newest(chat, "Question #")

    async def press(self, person, message, label):
        """Returns the words that were flashed."""
        return await self._answer_to(person.press(message, label))

    async def forge(self, person, message, data):
        return await self._answer_to(person.press_data(message, data))

    async def _answer_to(self, press):
        await self.sandbox.until(lambda: press.answered)
        await self.settle()
        await asyncio.sleep(0)
        return press.answer or ""

    async def answer(self, helper, text="Use a plain moisturiser twice a day.", about="Question #"):
        return await self.say(helper, text, reply_to=newest(helper, about))


def having(chat, words):
    """What the bot has in a chat, as it reads now."""
    return [message for message in chat.received if words in message.text]


def newest(chat, words):
    found = having(chat, words)
    assert found, f"No {words!r} in {[message.text for message in chat.received]}"
    return found[-1]


def pinged(helpers, text=SKIN):
    return [helper for helper in helpers if having(helper, text)]
