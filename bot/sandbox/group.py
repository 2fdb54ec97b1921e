"""A group chat, as its administrator changes it."""

from itertools import count

from bot.sandbox.message import ChatMessage
from bot.sandbox.person import LINKED_CHANNEL
from bot.sandbox.text import COMMAND, Text
from bot.sandbox.wire import ApiError, Json, present
from bot.sandbox.world import BOT_USERNAME, Chat, World

FIRST_GROUP_ID = -4_000_000_001
FIRST_SUPERGROUP_ID = -1_002_000_000_001
GENERAL_TOPIC_ID = 1
# Whoever adds the bot, opens a topic or upgrades the group.
ADMINISTRATOR = {"id": 6_000_000_001, "is_bot": False, "first_name": "Administrator"}


class Group(Chat):
    def __init__(self, world: World, title: str, id: int | None, *, forum: bool, supergroup: bool) -> None:
        if forum and not supergroup:
            raise ValueError("Only a supergroup can be a forum")
        super().__init__(world, id or world.free_id(FIRST_SUPERGROUP_ID if supergroup else FIRST_GROUP_ID))
        self.title = title
        self.forum = forum
        self.supergroup = supergroup
        self._member_ids = {world.bot_id}
        if forum:
            self._message_ids = count(GENERAL_TOPIC_ID + 1)

    def topic(self, name: str) -> int:
        if not self.forum:
            raise ValueError(f"{self.title} is not a forum")
        root = self._announce(ADMINISTRATOR, forum_topic_created={"name": name, "icon_color": 0x6FB9F0})
        self.topics[root.id] = root
        return root.id

    def upgrade(self) -> None:
        if self.supergroup:
            raise ValueError(f"{self.title} is a supergroup already; make it with supergroup=False")
        old_id = self.id
        new_id = self.world.free_id(FIRST_SUPERGROUP_ID)
        self._announce(ADMINISTRATOR, migrate_to_chat_id=new_id)
        self.id = new_id
        self.supergroup = True
        self._message_ids = count(1)
        self.world.register(self)
        self._announce(ADMINISTRATOR, migrate_from_chat_id=old_id)

    def channel_post(self, text: str) -> ChatMessage:
        """Posts from the linked channel. Its comments are replies to what this returns."""
        channel = {"id": FIRST_SUPERGROUP_ID - 999, "type": "channel", "title": self.title}
        origin = {"type": "channel", "chat": channel, "message_id": 1, "date": self.world.now()}
        fields = {"sender_chat": channel, "is_automatic_forward": True, "forward_origin": origin}
        message = self.post(LINKED_CHANNEL, Text.as_delivered(text), extra_fields=fields)
        if self.bot_sees(message):
            self.world.updates.offer("message", message.as_json())
        return message

    def remove_bot(self) -> None:
        self._member_ids.discard(self.world.bot_id)
        self._announce_bot_status(ADMINISTRATOR, "member", "kicked")

    def add_bot(self) -> None:
        self.admit(self.world.bot_id)
        self._announce_bot_status(ADMINISTRATOR, "left", "member")
        self._announce(ADMINISTRATOR, new_chat_members=[self.world.bot_user])

    def see_off(self, user: Json, removed: bool = False) -> None:
        self._member_ids.discard(user["id"])
        self._announce(ADMINISTRATOR if removed else user, left_chat_member=user)

    def as_json(self) -> Json:
        kind = "supergroup" if self.supergroup else "group"
        return present(id=self.id, type=kind, title=self.title, is_forum=self.forum or None)

    def check_bot_may_write(self) -> None:
        if not self.has_member(self.world.bot_id):
            raise ApiError.forbidden(f"bot was kicked from the {self.as_json()['type']} chat")

    def has_member(self, user_id: int) -> bool:
        return user_id in self._member_ids

    def admit(self, user_id: int) -> None:
        self._member_ids.add(user_id)

    def bot_sees(self, message: ChatMessage) -> bool:
        if not self.has_member(self.world.bot_id):
            return False
        return not self.world.privacy_mode or self._is_addressed_to_bot(message)

    def _is_addressed_to_bot(self, message: ChatMessage) -> bool:
        if message.reply_to and message.reply_to.from_bot:
            return True
        if not (command := COMMAND.match(message.text)):
            return False
        addressee = command[0].partition("@")[2]
        # A bare command goes to the last bot that posted.
        return addressee.lower() == BOT_USERNAME if addressee else bool(self.received)
