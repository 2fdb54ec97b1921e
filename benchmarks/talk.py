"""What a message of ordinary group talk costs this bot and another checkout's, side by side."""

import argparse
import asyncio
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack
from itertools import cycle
from pathlib import Path

from benchmarks.harness import running
from benchmarks.public_sets import read_records, text_of
from bot.sandbox import Sandbox
from engines.arrays import in_batches

MESSAGES = 600
TALKERS = 40
# Fewer than make a flood, so that each is screened in full in its turn.
AT_ONCE = 25


class TalkingGroup:
    """A group, and the bot of one checkout."""

    async def open(self, checkout: Path, stack: AsyncExitStack) -> None:
        self.sandbox = await stack.enter_async_context(Sandbox(flood_limits=False))
        self.owner = self.sandbox.person("Moderator")
        self.group = self.sandbox.group("Talk")
        self.talkers = cycle([self.sandbox.person("Talker") for _ in range(TALKERS)])
        data = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "data"
        command = "env", f"PYTHONPATH={checkout}", sys.executable, checkout / "benchmarks/unpaced.py"
        await stack.enter_async_context(running(command, self.sandbox, data, self.owner))
        self.owner.say("/setup", self.group)
        await self.seconds_for(["Hello 你好"])

    async def seconds_for(self, texts: Sequence[str]) -> float:
        """Until the bot has answered a command that follows them."""
        started = time.monotonic()
        last = self.sandbox.person("Last")
        for text in texts:
            next(self.talkers).say(text, self.group)
        last.say("/help")
        await self.sandbox.until(lambda: last.received, timeout=60)
        return time.monotonic() - started


async def main(data: Path, other: Path) -> None:
    chatter = [row for row in read_records(data / "screening/test.jsonl.gz") if row["truth"] == "chatter"]
    for name, rows in (("Small talk", chatter), ("Forum replies", read_records(data / "safety/talk.jsonl.gz"))):
        async with AsyncExitStack() as stack:
            seconds = {}
            for checkout in (Path(__file__).parents[1], other):
                await (chat := TalkingGroup()).open(checkout, stack)
                seconds[chat] = 0.0
            for texts in in_batches([text_of(row) for row in rows[:MESSAGES]], AT_ONCE):
                for chat in seconds:
                    seconds[chat] += await chat.seconds_for(texts)
            ours, theirs = (1000 * total / MESSAGES for total in seconds.values())
            print(f"{name}: {ours:.1f} ms a message, against {theirs:.1f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("other", type=Path, help="a checkout of the release to compare with")
    arguments = parser.parse_args()
    asyncio.run(main(arguments.data.resolve(), arguments.other.resolve()))
