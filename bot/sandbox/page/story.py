"""Plays a story, one step at a time."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.sandbox.message import ChatMessage
from bot.sandbox.page.pane import Pane
from bot.sandbox.person import Person
from bot.sandbox.server import Sandbox

# A bot often removes a button as soon as it is pressed, so the visitor is shown it first.
POINT_BEFORE_PRESS_SECONDS = 0.9


@dataclass(frozen=True)
class Step:
    """One step of the story.

    Says `say`, presses `press`, or with neither only points. `on` is text in the message concerned.
    """

    caption: str
    pane: str
    person: Person | None = None
    say: str | None = None
    press: str | None = None
    on: str | None = None


@dataclass(frozen=True)
class Spotlight:
    number: int
    step: Step
    message: ChatMessage | None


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
        message = await self._message_concerned(step) if step.on or step.press else None
        if step.say:
            message = person.say(step.say, pane.chat, reply_to=message)
        self.spotlight = Spotlight(self.steps_done + 1, step, message)
        if step.press and message:
            await asyncio.sleep(POINT_BEFORE_PRESS_SECONDS)
            # The visitor may have pressed it in the meantime.
            if button := message.button(step.press):
                pane.press(person, message, button)

    async def _message_concerned(self, step: Step) -> ChatMessage:
        def newest_match() -> ChatMessage | None:
            for message in reversed(self._panes[step.pane].chat.history):
                if (step.on or "") in message.text and (not step.press or message.button(step.press)):
                    return message
            return None

        return await self._sandbox.until(newest_match, self._patience)

    def _explain_wait(self, step: Step) -> str:
        wanted = [f"the words “{step.on}”"] if step.on else []
        if step.press:
            wanted.append(f"a “{step.press}” button")
        chat = self._panes[step.pane].title
        return f"The next step needs a message with {' and '.join(wanted)} in the chat “{chat}”, and none came."
