"""Transcribes the recordings that wait in the inbox, one at a time, while other messages go on."""

import asyncio
import logging
from functools import partial
from pathlib import Path

from telegram import Bot
from telegram.error import BadRequest, NetworkError, RetryAfter

from bot.core.context import WriteContext
from bot.runtime.transactions import Signal, TransactionRunner
from bot.settings import Settings
from engines.errors import CareRelayError
from engines.speech.model import OFF, prepare_speech_model
from engines.speech.process import TranscriberProcess
from jobs.memory import transcribing
from storage.tables.inbox import Received

log = logging.getLogger(__name__)

IDLE_SECONDS = 60
# Ample for the longest recording, with a larger model on a slow server.
SECONDS_TO_TRANSCRIBE = 300
SECONDS_BETWEEN_DOWNLOADS = (1, 4)
SECONDS_BETWEEN_PREPARATIONS = 3600


def prepare(settings: Settings) -> Path | None:
    """Returns the speech model's folder, or None if it is turned off or cannot be had."""
    if settings.speech_model == OFF:
        return None
    try:
        return prepare_speech_model(settings.speech_model, settings.cache)
    except (CareRelayError, OSError) as error:
        log.warning("Voice notes are passed on unheard. %s", error)
        return None


class Listener:
    def __init__(self, bot: Bot, runner: TransactionRunner, settings: Settings, model: Path | None) -> None:
        self._bot = bot
        self._runner = runner
        self._settings = settings
        self.process = TranscriberProcess(model) if model else None
        self.wanted = Signal()

    async def run(self, transcribed: Signal) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._keep_preparing())
            while True:
                self.wanted.clear()
                if await self._next():
                    await self._work_until_idle(transcribed)
                else:
                    await self.wanted.wait()

    async def _keep_preparing(self) -> None:
        while self.process is None and self._settings.speech_model != OFF:
            await asyncio.sleep(SECONDS_BETWEEN_PREPARATIONS)
            if model := await asyncio.to_thread(prepare, self._settings):
                self.process = TranscriberProcess(model)

    async def _next(self) -> Received | None:
        return await self._runner.read(lambda ctx: ctx.store.inbox.next_recording())

    async def _work_until_idle(self, transcribed: Signal) -> None:
        """Keeps the model loaded for as long as recordings keep coming."""
        with transcribing(self._settings.data):
            try:
                while received := await self._next_within(IDLE_SECONDS):
                    words = await self._transcribe(received.recording or "")
                    await self._runner.write(partial(_add_transcript, received, words))
                    transcribed.set()
            finally:
                if self.process:
                    await self.process.stop()

    async def _next_within(self, seconds: float) -> Received | None:
        self.wanted.clear()
        if received := await self._next():
            return received
        await self.wanted.wait_up_to(seconds)
        return await self._next()

    async def _transcribe(self, file: str) -> str:
        """Returns no words if anything fails, so that the recording is still passed on."""
        try:
            async with asyncio.timeout(SECONDS_TO_TRANSCRIBE):
                return await self.process.transcribe(await self._download(file)) if self.process else ""
        except Exception as error:
            # Its type alone, since a download's address holds the token.
            log.warning("A recording could not be transcribed (%s), and is passed on unheard.", type(error).__name__)
            return ""

    async def _download(self, file: str) -> bytes:
        for pause in SECONDS_BETWEEN_DOWNLOADS:
            try:
                return await self._download_once(file)
            except BadRequest:
                raise
            except (NetworkError, RetryAfter):
                await asyncio.sleep(pause)
        return await self._download_once(file)

    async def _download_once(self, file: str) -> bytes:
        return bytes(await (await self._bot.get_file(file)).download_as_bytearray())


def _add_transcript(received: Received, words: str, ctx: WriteContext) -> None:
    ctx.store.inbox.add_transcript(received, words)
