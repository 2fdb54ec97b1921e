"""Plays a story, one step at a time."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.sandbox.message import ChatMessage
from bot.sandbox.page.pane import Pane
from bot.sandbox.person import Person
from bot.sandbox.server import Sandbox
from bot.sandbox.wire import Json

# A bot often removes a button as soon as it is pressed, so the visitor is shown it first.
POINT_BEFORE_PRESS_SECONDS = 0.9


@dataclass(frozen=True)
class Step:
    """One step of the story.

    Says `say`, presses `press`, or with neither only points. The other fields pick the bot's message that it
    concerns. A button is named by its action, which is its callback data up to the first colon.
    """

    caption: str
    pane: str
    person: Person | None = None
    say: str | None = None
    press: str | None = None
    on: str | None = None
    """Words in the message, or in the one that it replies to."""
    having: str | None = None
    """A button that the message has."""
    prompted: bool = False
    """Whether the message asks for a reply."""

    @property
    def action(self) -> str | None:
        return self.press or self.having

    def concerns(self, message: ChatMessage) -> bool:
        texts = [message.text, message.reply_to.text if message.reply_to else ""]
        return (
            any((self.on or "") in text for text in texts)
            and (self.action is None or _button_for(message, self.action) is not None)
            and (message.forces_reply or not self.prompted)
        )


def _button_for(message: ChatMessage, action: str) -> Json | None:
    buttons = (button for row in message.keyboard for button in row)
    return next((one for one in buttons if one.get("callback_data", "").partition(":")[0] == action), None)


@dataclass(frozen=True)
class Spotlight:
    number: int
    step: Step
    message: ChatMessage | None
    button: str | None
    """The label of the button that is about to be pressed."""


class Story:
    def __init__(self, sandbox: Sandbox, panes: Mapping[str, Pane], steps: Sequence[Step], patience: float) -> None:
        if unknown := {step.pane for step in steps} - panes.keys():
            raise ValueError(f"The story names panes that do not exist: {sorted(unknown)}")
        self._sandbox = sandbox
        self._panes = panes
        self._patience = patience
        self.steps = steps
        self.steps_done = 0
        self.busy = False
        self.problem: str | None = None
        self.spotlight: Spotlight | None = None

    async def advance(self) -> None:
        if self.busy or self.steps_done == len(self.steps):
            return
        step = self.steps[self.steps_done]
        self.busy = True
        self.problem = None
        try:
            await self._perform(step)
            self.steps_done += 1
        except TimeoutError:
            self.problem = self._explain_wait(step)
        finally:
            self.busy = False

    def skip(self) -> None:
        """Gets past a step that cannot happen, usually because the visitor has done it already."""
        if self.problem:
            self.problem = None
            self.steps_done += 1

    async def _perform(self, step: Step) -> None:
        pane = self._panes[step.pane]
        person = step.person or pane.people[0]
        message = await self._message_concerned(step) if step.on or step.action or step.prompted else None
        if step.say:
            message = person.say(step.say, pane.chat, reply_to=message)
        button = _button_for(message, step.press) if step.press and message else None
        self.spotlight = Spotlight(self.steps_done + 1, step, message, button["text"] if button else None)
        if step.press and message:
            await asyncio.sleep(POINT_BEFORE_PRESS_SECONDS)
            # The visitor may have pressed it in the meantime.
            if button := _button_for(message, step.press):
                pane.press(person, message, button)

    async def _message_concerned(self, step: Step) -> ChatMessage:
        def newest_match() -> ChatMessage | None:
            return next(filter(step.concerns, reversed(self._panes[step.pane].chat.received)), None)

        return await self._sandbox.until(newest_match, self._patience)

    def _explain_wait(self, step: Step) -> str:
        wanted = [f"the words “{step.on}”"] if step.on else []
        if step.action:
            wanted.append(f"the “{step.action}” button")
        if step.prompted:
            wanted.append("a request for a reply")
        chat = self._panes[step.pane].title
        return f"The next step needs a message with {' and '.join(wanted)} in the chat “{chat}”, and none came."
