"""What people wrote, pressed and saw. It is kept from the chats, and calls none of the bot's code."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import product

from bot.sandbox import Person
from bot.sandbox.message import ChatMessage

# Letters only, since a figure changes what the bot takes a message for.
MARKS = ["[zq" + "".join(letters) + "]" for letters in product("bcdfghjk", repeat=3)]
MARK = re.compile(r"\[zq\w+\]")
HEADING = re.compile(r"^Question #(\d+)", re.MULTILINE)
PING = re.compile(r"(🚨 May be urgent\n)?Question #\d+(\n| · .*\n(Why you|You took this))", re.DOTALL)
REPLY = re.compile(r"(Answer to|A question about|A note about) #(\d+) from a (verified|peer|member)")
ALERT_TITLE = "🚨 Possible "


@dataclass(eq=False)
class Said:
    mark: str
    sender: Person
    message: ChatMessage
    readers: set[int]
    """The chats that it was meant for. Any one of them will do."""
    may_be_guessed: bool = False
    """The sender left it open where it goes, so it is enough that they are told where it went."""
    is_an_emergency: bool = False
    replaces: str = ""
    """The mark that an edit took out."""
    edited_after: int = 0

    @property
    def media(self):
        return self.message.extra_fields.get("photo") or self.message.extra_fields.get("voice")


@dataclass
class Emergency:
    person: Person
    private: bool
    copies: list[ChatMessage] = field(default_factory=list)
    owner: Person | None = None
    closed: bool = False
    person_left: bool = False


def number_of(message):
    found = HEADING.search(message.text)
    return int(found[1]) if found else None


def alerts_on(message, *actions):
    """Returns the ids of the alerts that a message's buttons act on."""
    data = [button.get("callback_data", "").split(":") for row in message.keyboard for button in row]
    return [int(parts[1]) for parts in data if parts[0] in actions]


class Account:
    def __init__(self, group, patients, doctors, peers, moderators):
        self.group, self.patients, self.doctors, self.moderators = group, patients, doctors, moderators
        self.helpers = [*doctors, *peers]
        self.people = {person.id: person for person in (*patients, *self.helpers, *moderators)}
        self.said, self.unchecked = {}, []
        self.seen_in = defaultdict(set)
        """By mark, every chat where the bot has ever shown it."""
        self.blocked, self.repeated = set(), set()
        self.pressed = []
        """Who pressed what, on which question."""
        self.acted = set()
        """The moderators who have written or pressed since the last look."""
        self.cards, self.emergencies = {}, {}

    def next_mark(self):
        return MARKS[len(self.said)]

    def note(self, said):
        self.said[said.mark] = said
        self.unchecked.append(said)
        self.acted.add(said.sender)
        return said

    def shown(self, chat):
        """Returns the bot's messages, less the first copies of those that a timeout repeated."""
        return [message for message in chat.received if message not in self.repeated]

    def note_cards(self):
        """Finds each question's card, which is a reply to its asker's message."""
        self.cards = {
            number: message
            for chat in (self.group, *self.people.values())
            for message in self.shown(chat)
            if message.reply_to and not message.reply_to.from_bot and (number := number_of(message))
        }

    def pings(self, helper):
        """Returns the helper's newest ping for each question."""
        shown = [message for message in self.shown(helper) if not message.reply_to and PING.match(message.text)]
        return {number_of(message): message for message in shown}

    def askers_chats(self, number):
        card = self.cards.get(number)
        chats = [self.people[card.reply_to.sender_id]] if card else []
        return [*chats, self.group] if card and card.chat_id < 0 else chats

    def replies(self, number, title):
        """Returns what helpers said that the asker now has under a title, with all its media."""
        found = []
        for chat in self.askers_chats(number):
            for message in self.shown(chat):
                if (match := REPLY.match(message.text)) and (match[1], int(match[2])) == (title, number):
                    said = self.said[MARK.search(message.text)[0]]
                    found += [said] if self.has_media(chat, said) else []
        return found

    def has_media(self, chat, said):
        return not said.media or any(said.media in message.extra_fields.values() for message in chat.received)

    def responses(self, said):
        """Returns what the bot says in reply to a message. In private, a refusal only follows it."""
        chat = self.group if said.message.chat_id < 0 else said.sender
        after = max(said.message.id, said.edited_after)
        return [
            message
            for message in self.shown(chat)
            if message.reply_to is said.message
            or (message.id > after and not message.reply_to and not number_of(message))
            or f"): {said.mark}" in message.text
        ]

    def has_pressed(self, labels, number, person=None):
        return any(
            label in labels and about in (number, None) and person in (who, None) for who, label, about in self.pressed
        )

    def note_press(self, person, message, button, toast):
        action, *arguments = button.get("callback_data", "").split(":")
        label = "A department" if action == "route" else button["text"]
        about = re.search(r"#(\d+)", message.text)
        self.pressed.append((person, label, int(about[1]) if about else None))
        self.acted.add(person)
        if action not in ("take", "over", "false", "hand-back", "leave"):
            return
        emergency = self.emergencies[int(arguments[0])]
        if toast == "It is yours.":
            emergency.person_left &= emergency.owner is person
            emergency.owner = person
        elif toast.startswith(("The emergency is closed", "Marked as a false alarm")):
            emergency.closed = True
        elif toast.startswith("It is back with all"):
            emergency.owner = None
        elif toast.startswith("What you write no longer") and emergency.owner:
            emergency.person_left = True

    def note_block(self, person):
        self.blocked.add(person.id)
        for emergency in self.held_by(person):
            emergency.owner = None

    def note_alerts(self):
        for moderator in self.moderators:
            for message in self.shown(moderator):
                for id in alerts_on(message, "false", "over") if self._is_an_alert(message) else ():
                    said = self.said[MARK.search(message.text)[0]]
                    emergency = self.emergencies.setdefault(id, Emergency(said.sender, said.message.chat_id > 0))
                    if message not in emergency.copies:
                        emergency.copies.append(message)

    def _is_an_alert(self, message):
        return message.text.startswith(ALERT_TITLE) and "\nFrom " in message.text and MARK.search(message.text)

    def open_emergencies(self):
        return {id: one for id, one in self.emergencies.items() if not one.closed}

    def held_by(self, moderator):
        return [one for one in self.open_emergencies().values() if one.owner is moderator]

    def talking_with(self, person):
        """Returns the moderators who have taken an emergency that this person raised in private."""
        own = [one for one in self.open_emergencies().values() if one.person is person]
        is_talking = any(one.owner and one.private and not one.person_left for one in own)
        return {one.owner.id for one in own if one.owner and is_talking}
