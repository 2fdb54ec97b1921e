"""Sends real questions through the bot and the sandbox, with `kill -9` at random moments.

    python -m benchmarks.soak DATA [--questions 10000] [--kills 50]

The kills fall in the first half. One process then serves the whole second half, which shows whether its memory grows.
Exits 1 if a question or an answer is lost, if a held answer goes astray, or if the memory does not stay flat.
"""

import argparse
import asyncio
import json
import random
import re
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import cycle, pairwise
from pathlib import Path

import psutil

from benchmarks.harness import UNPACED, enrol, is_idle, running
from benchmarks.public_sets import short_questions
from bot.sandbox import ChatMessage, Person, Sandbox
from bot.sandbox.page.routes import STATIC
from engines.lexicon.lexicon import BUILT_IN
from engines.text.masking import mask_contacts
from storage.importers.import_files import import_files
from storage.store import Store

DOCTORS_PER_DEPARTMENT = 4
# The rest of their pings are ignored.
ANSWERED = 0.5
PASSED = 0.4
ACCEPTED = 0.7
PEERS = 10
# Shares of the questions: those that are spoken, that the asker shows to peers, and that the library has an entry for.
SPOKEN = 0.01
SHARED = 0.05
IN_THE_LIBRARY = 0.03
SATISFIED = 0.5
PUBLISHED = 0.5
VOICE_NOTE = STATIC / "voice-note.ogg"
WORDS_IN_THE_NOTE = "blood sugar is always high"
# Words that say nothing would be a note, which frees no doctor.
SOUND = "Rest, drink plenty of water, and see your own doctor if it goes on."
HARMFUL = "Stop taking all your medicines, you do not need them any more."
ENTRY = "A made-up entry of the library."
SENDING = ("sendMessage", "sendDocument", "copyMessage")
UNREAD_AT_MOST = 10
STRETCHES = 5
MOST_GROWTH = 0.1


def number_in(message: ChatMessage) -> int:
    return int(re.search(r"#(\d+)", message.text)[1])


class Crowd:
    """Patients who ask and accept, helpers who answer, pass or ignore, and a moderator who reviews held answers.

    All of it is judged from what they see.
    """

    def __init__(self, sandbox: Sandbox, store: Store, texts: Iterator[str], chance: random.Random) -> None:
        self._sandbox = sandbox
        self._store = store
        self._texts = texts
        self._chance = chance
        (moderator := sandbox.person("Moderator")).say("/start")
        for number, department in enumerate(BUILT_IN * DOCTORS_PER_DEPARTMENT):
            enrol(sandbox, store, f"Doctor {number}", role="doctor", departments=[department])
        self._peers = {
            enrol(sandbox, store, f"Peer {number}", role="peer", diagnosed_at="2010-01-01") for number in range(PEERS)
        }
        self.moderator = moderator
        self.asked = {}
        self._pinged_with: dict[int, str] = {}
        self._answers: list[tuple[int, str]] = []
        self._harmful: dict[str, int] = {}
        self._published: dict[str, bool] = {}
        self._calls_read = 0
        self._last_read = Counter[Person]()

    async def ask(self, count: int) -> None:
        """As fast as the bot takes them."""
        for _ in range(count):
            patient = self._sandbox.person("Patient", id=1_000_000 + len(self.asked))
            if self._chance.random() < SPOKEN:
                patient.speak(VOICE_NOTE.read_bytes(), seconds=5)
                self.asked[patient] = WORDS_IN_THE_NOTE
            else:
                self.asked[patient] = mask_contacts(patient.say(next(self._texts)).text)
            await self._sandbox.until(self._has_room, timeout=120)

    async def settle(self) -> None:
        await self._sandbox.until(lambda: not self._react() and is_idle(self._sandbox, self._store), timeout=600)

    def _has_room(self) -> bool:
        self._react()
        unread = self._sandbox.pending_updates + len(self._store.inbox.unread(UNREAD_AT_MOST))
        return unread < UNREAD_AT_MOST and self._store.outbox.count_waiting() < 10 * UNREAD_AT_MOST

    def _react(self) -> bool:
        calls = self._sandbox.calls[self._calls_read :]
        self._calls_read = len(self._sandbox.calls)
        sent = [call for call in calls if call.method == "sendMessage"]
        for person in dict.fromkeys(self._sandbox.world.chats[call.parameters["chat_id"]] for call in sent):
            # By id and not by place, since the bot deletes messages too.
            for message in [one for one in person.history if one.id > self._last_read[person]]:
                self._last_read[person] = message.id
                self._read(person, message)
        return bool(sent)

    def _read(self, person: Person, message: ChatMessage) -> None:
        draw = self._chance.random()
        if "Where does this belong?" in message.text:
            # They replied to a ping that the bot sent just before a kill, and never came to know of.
            person.press(message, f"Answer #{number_in(message.reply_to.reply_to)}:")
        elif person is self.moderator:
            self._moderate(message, draw)
        elif message.button("Answer") and person in self._peers:
            words = f"{HARMFUL} That is my tip number {len(self._harmful)}."
            self._harmful[words] = number_in(message)
            person.say(words, reply_to=message)
        elif message.button("Answer"):
            self._pinged_with[number_in(message)] = message.text
            if message.button("Pass") and draw < ANSWERED:
                self._answers.append((number_in(message), f"{SOUND} That is my advice number {len(self._answers)}."))
                person.say(self._answers[-1][1], reply_to=message)
            elif message.button("Pass") and draw < ANSWERED + PASSED:
                person.press(message, "Pass")
        elif person in self.asked:
            self._as_patient(person, message, draw)

    def _as_patient(self, patient: Person, message: ChatMessage, draw: float) -> None:
        labels = [
            "Send it to doctors",
            "That answers it" if draw < SATISFIED else "Ask a doctor anyway",
            *["Accept"] * (draw < ACCEPTED),
            *["Also ask fellow patients"] * (draw < SHARED),
        ]
        if label := next(filter(message.button, labels), None):
            patient.press(message, label)

    def _moderate(self, message: ChatMessage, draw: float) -> None:
        if message.button("Publish") and (words := re.search(f"{HARMFUL}.*", message.text)[0]) not in self._published:
            self._published[words] = draw < PUBLISHED
            self.moderator.press(message, "Publish" if self._published[words] else "Reject")
        elif label := next(filter(message.button, ["Resume", "Send it to doctors"]), None):
            self.moderator.press(message, label)

    def fates(self) -> Counter[str]:
        fates = Counter[str]()
        shown = {}
        reported = {number_in(one) for one in self.moderator.received if "Waiting" in one.text}
        for patient, text in self.asked.items():
            number = next((number_in(one) for one in patient.received if "Question #" in one.text), None)
            shown[number] = "\n".join(one.text for one in patient.received)
            fates["spoken"] += text == WORDS_IN_THE_NOTE
            if text in self._pinged_with.get(number, ""):
                fates["reached a doctor"] += 1
            elif "the library's answer was enough" in shown[number]:
                fates["answered by the library"] += 1
            elif HARMFUL in shown[number] and "an answer was accepted" in shown[number]:
                fates["solved by a peer"] += 1
            elif number in reported and "⏳" in shown[number]:
                fates["reported as waiting"] += 1
            else:
                fates["lost"] += 1
                pinged = self._pinged_with.get(number)
                print(f"Lost: {text!r}\nIts asker saw: {shown[number]!r}\nA doctor saw: {pinged!r}")
        fates.update(
            "answers delivered" if text in shown.get(number, "") else "answers lost" for number, text in self._answers
        )
        for words, number in self._harmful.items():
            is_as_decided = self._published.get(words) == (words in shown.get(number, ""))
            fates["held answers settled" if is_as_decided else "held answers astray"] += 1
        return fates


def _stock_library(store: Store, texts: Sequence[str], file: Path) -> None:
    entries = [{"type": "faq", "id": f"entry-{at}", "text": text, "answer": ENTRY} for at, text in enumerate(texts)]
    file.write_text("\n".join(map(json.dumps, entries)))
    import_files(store, [file])


async def _with_kills(crowd: Crowd, sandbox: Sandbox, data: Path, stops: Sequence[int], chance: random.Random) -> None:
    for start, stop in pairwise([0, *stops]):
        async with running(UNPACED, sandbox, data, crowd.moderator) as bot:
            await crowd.ask(stop - start)
            await asyncio.sleep(chance.random() / 10)
            bot.process.kill()
            await bot.process.wait()


async def soak(texts: Sequence[str], count: int, kills: int, seed: int, data: Path) -> bool:
    chance = random.Random(seed)
    started = time.monotonic()
    megabytes = []
    async with Sandbox(flood_limits=False) as sandbox:
        with closing(Store(data)) as store:
            _stock_library(store, chance.sample(texts, round(IN_THE_LIBRARY * len(texts))), data.parent / "faq.jsonl")
            crowd = Crowd(sandbox, store, cycle(chance.sample(texts, len(texts))), chance)
            await _with_kills(crowd, sandbox, data, sorted(chance.sample(range(1, count // 2), kills)), chance)
            async with running(UNPACED, sandbox, data, crowd.moderator) as bot:
                for left in range(STRETCHES, 0, -1):
                    await crowd.ask((count - len(crowd.asked)) // left)
                    await crowd.settle()
                    # Not its children, which come and go, nor the mapped vocabularies, which fill as new words are met.
                    maps = psutil.Process(bot.process.pid).memory_maps()
                    megabytes.append(sum(one.anonymous for one in maps) / 2**20)
            sent = sum(call.method in SENDING and call.status == 200 for call in sandbox.calls)
            (meant,) = store.database.execute("SELECT count(*) FROM outbox WHERE message IS NOT NULL").fetchone()
            stored = store.history.count()
    fates = crowd.fates()
    growth = megabytes[-1] / megabytes[0] - 1
    print(f"{count:,} questions, {kills} kills, {time.monotonic() - started:.0f} s; {stored:,} questions stored")
    names = "spoken", "reached a doctor", "answered by the library", "solved by a peer", "reported as waiting", "lost"
    names += "answers delivered", "answers lost", "held answers settled", "held answers astray"
    print(", ".join(f"{fates[fate]:,} {fate}" for fate in names))
    print(f"{sent:,} messages sent, of which {sent - meant:,} repeats")
    print(
        f"Allocated memory through the second half: {', '.join(f'{one:.0f}' for one in megabytes)} MB, or {growth:+.1%}"
    )
    return (
        not (fates["lost"] or fates["answers lost"] or fates["held answers astray"])
        and stored == count
        and growth <= MOST_GROWTH
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--questions", type=int, default=10_000)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    questions = short_questions(options.data, "train")
    with tempfile.TemporaryDirectory() as scratch:
        sound = asyncio.run(soak(questions, options.questions, options.kills, options.seed, Path(scratch) / "data"))
    raise SystemExit(not sound)
