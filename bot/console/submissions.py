"""Carries out a form once however often it is sent, and keeps its outcome for the next page."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

from bot.console import forms
from bot.console.request import ConsoleRequest
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.matching.live_engines import EngineContext
from bot.runtime.transactions import TransactionRunner


@dataclass(frozen=True)
class Submission:
    moderator: int
    action: str
    fields: Mapping[str, str]
    """With the id of the page that it came from, which tells a second click from the same action chosen again."""


@dataclass(frozen=True)
class Notice:
    submission: Submission
    text: str
    refused: bool
    page: str | None = None
    """Where it is shown, if not on the page that the form came from."""

    @property
    def undo(self) -> str | None:
        return None if self.refused else forms.UNDO.get(self.submission.action)


class Submissions:
    def __init__(self, runner: TransactionRunner) -> None:
        self._runner = runner
        self._turn = asyncio.Lock()
        self._last: dict[int, Notice] = {}
        self._unread: dict[int, Notice] = {}

    async def submit(self, submission: Submission) -> Notice:
        async with self._turn:
            notice = self._last.get(submission.moderator)
            if notice is None or notice.submission != submission:
                notice = await self._runner.write(partial(_perform, submission))
            self._last[submission.moderator] = self._unread[submission.moderator] = notice
            return notice

    def take_notice(self, moderator: int) -> Notice | None:
        return self._unread.pop(moderator, None)


def _perform(submission: Submission, ctx: EngineContext) -> Notice:
    moderator = submission.moderator
    try:
        # Checked again here, where it cannot change before the action commits.
        if moderator not in ctx.roles.moderators():
            raise Refusal(N_("Only a moderator can do that."))
        outcome = forms.ACTIONS[submission.action](ConsoleRequest(ctx, moderator, submission.fields))
    except Refusal as refusal:
        page = refusal.page if isinstance(refusal, forms.Overtaken) else None
        return Notice(submission, ctx.i18n.translate(str(refusal), moderator), refused=True, page=page)
    return Notice(submission, ctx.i18n.translate(outcome, moderator), refused=False)
