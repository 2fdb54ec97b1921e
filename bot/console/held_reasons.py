"""Why each held answer waits, for a page that refreshes too often to screen them all every time."""

from functools import partial

from bot.questions.harm_check import held_reason
from bot.runtime.transactions import TransactionRunner


class HeldReasons:
    def __init__(self, runner: TransactionRunner, reader: TransactionRunner) -> None:
        self._runner = runner
        self._reader = reader
        self._known: dict[int, str] = {}

    async def by_text(self) -> dict[str, str]:
        """Screens only new words, and one answer at a time, since the engines belong to the main thread."""
        texts = await self._reader.read(lambda ctx: {reply.text for reply in ctx.store.replies.held()})
        reasons = {
            text: self._known.get(hash(text)) or await self._runner.read(partial(held_reason, text)) for text in texts
        }
        # By hash, so that no words outlast their erasure.
        self._known = {hash(text): reason for text, reason in reasons.items()}
        return reasons
