"""What a visitor can do in a pane."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints, TypeAdapter

from bot.sandbox.messaging import MAX_CAPTION, MAX_TEXT
from bot.sandbox.page.attachments import Attachment
from bot.sandbox.page.pane import Pane

_Words = Annotated[str, StringConstraints(strip_whitespace=True)]


class BadAction(ValueError):
    """Something that Telegram's own apps would not let a person do."""


class Say(BaseModel):
    action: Literal["say"]
    person: int
    text: _Words
    attachment: Attachment | None = None
    reply_to: str | None = Field(None, alias="replyTo")

    def perform(self, pane: Pane) -> None:
        person = pane.person(self.person)
        reply_to = pane.message(self.reply_to) if self.reply_to else None
        _check_length(self.text, is_caption=self.attachment is not None)
        person.say(self.text, pane.chat, reply_to, **(self.attachment.fields(person.world) if self.attachment else {}))


class Edit(BaseModel):
    action: Literal["edit"]
    person: int
    message: str
    text: _Words

    def perform(self, pane: Pane) -> None:
        person = pane.person(self.person)
        message = pane.message(self.message)
        if message.sender_id != person.id:
            raise BadAction("Only its author can edit a message.")
        _check_length(self.text, is_caption=message.has_caption)
        person.edit(message, self.text)


class PressButton(BaseModel):
    action: Literal["press"]
    person: int
    message: str
    position: int
    label: str

    def perform(self, pane: Pane) -> None:
        message = pane.message(self.message)
        button = dict(enumerate(button for row in message.keyboard for button in row)).get(self.position)
        # The bot may have swapped the keyboard since the page drew it.
        if not button or button["text"] != self.label:
            raise LookupError("That button is gone.")
        pane.press(pane.person(self.person), message, button)


class OpenLink(BaseModel):
    action: Literal["open"]
    person: int
    url: str

    def perform(self, pane: Pane) -> None:
        pane.person(self.person).open_link(self.url)


def _check_length(text: str, is_caption: bool) -> None:
    longest = MAX_CAPTION if is_caption else MAX_TEXT
    if len(text) > longest:
        raise BadAction(f"That is longer than Telegram's limit of {longest:,} characters.")
    if not (text or is_caption):
        raise BadAction("A message needs some words.")


Action = Say | Edit | PressButton | OpenLink
ACTION: TypeAdapter[Action] = TypeAdapter(Annotated[Action, Field(discriminator="action")])
