"""The routes for remote workers. They exist only when there is a worker key."""

import asyncio
import hashlib
import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import IO

from aiohttp import web

from bot.background import Background
from bot.clock import wall_clock
from bot.web.keys import require_key
from engines.errors import Skipped
from jobs import leases
from jobs.child import Child
from jobs.planning import Planner
from jobs.promotion import conclude
from jobs.remote import upload
from jobs.remote.client import CHECKSUM_HEADER, LEASE_HEADER
from jobs.remote.ticket import TICKET
from jobs.remote.training_set import pack
from jobs.worker import LocalRuns, see_through
from storage.registry import Run
from storage.store import Store

LONGEST_REASON = 500


class WorkerRoutes:
    def __init__(self, background: Background, key: str) -> None:
        self._background, self._key = background, key
        self._root = background.workshop.data / "remote"
        self._judges: dict[asyncio.Task[None], Child] = {}

    def routes(self) -> list[web.RouteDef]:
        run = r"/worker/runs/{run:\d{1,12}}"
        return [
            web.post(f"{run}/claim", self._claim),
            web.post(f"{run}/heartbeat", self._heartbeat),
            web.post(f"{run}/failure", self._failure),
            web.get(f"{run}/training-set", self._training_set),
            web.put(f"{run}/model", self._model),
        ]

    def close(self) -> None:
        """Their runs go quiet, and are queued again."""
        for judge in self._judges.values():
            judge.process.terminate()

    async def _claim(self, request: web.Request) -> web.Response:
        require_key(request, self._key)
        lease = await self._background.beside(
            partial(leases.claim, id=int(request.match_info["run"]), now=wall_clock())
        )
        if lease is None:
            raise web.HTTPConflict(text="That run is not waiting.")
        return web.Response(text=lease)

    async def _leased(self, request: web.Request) -> tuple[Run, str]:
        require_key(request, self._key)
        id, lease = int(request.match_info["run"]), request.headers.get(LEASE_HEADER, "")
        if (run := await self._background.beside(lambda store: leases.held(store, id, lease))) is None:
            raise web.HTTPConflict(text="That run is not yours.")
        return run, lease

    async def _heartbeat(self, request: web.Request) -> web.Response:
        run, lease = await self._leased(request)
        await self._background.beside(lambda store: leases.beat(store, run.id, lease, wall_clock()))
        return web.Response()

    async def _failure(self, request: web.Request) -> web.Response:
        run, lease = await self._leased(request)
        reason = (await request.read()).decode(errors="replace")[:LONGEST_REASON]
        await self._background.beside(lambda store: leases.fail(store, run.id, lease, reason, wall_clock()))
        return web.Response()

    async def _training_set(self, request: web.Request) -> web.StreamResponse:
        run, _ = await self._leased(request)
        # It has no name on disk, so not even a crash leaves people's words lying there.
        with tempfile.TemporaryFile(dir=self._background.workshop.data) as file:
            if not await self._background.beside(partial(self._pack, run, file)):
                raise web.HTTPConflict(text="There is nothing to train.")
            file.seek(0)
            response = web.StreamResponse(headers={"Content-Type": "application/zip"})
            await response.prepare(request)
            while chunk := file.read(2**18):
                await response.write(chunk)
            return response

    def _pack(self, run: Run, file: IO[bytes], store: Store) -> bool:
        planner = Planner(store, self._background.knowledge, run.engine, self._background.workshop.pins.get(run.engine))
        try:
            ticket = pack(planner, planner.plan(), file)
        except Skipped as reason:
            run.state, run.reason = "skipped", str(reason)
            conclude(store, run, None, planner.outdated)
            return False
        running = {self._folder(other) for other in store.runs.running()}
        for stale in set(self._root.glob("*")) - running:
            shutil.rmtree(stale, ignore_errors=True)
        self._folder(run).mkdir(parents=True, exist_ok=True)
        (self._folder(run) / TICKET).write_text(ticket.model_dump_json(), encoding="utf-8")
        return True

    def _folder(self, run: Run) -> Path:
        return self._root / f"{run.id}-{run.attempts}"

    async def _model(self, request: web.Request) -> web.Response:
        run, lease = await self._leased(request)
        folder = self._folder(run)
        if not (folder / TICKET).exists() or (folder / "trial").exists():
            raise web.HTTPConflict(text="No upload is expected for that run.")
        with tempfile.TemporaryFile(dir=folder) as file:
            await _receive(request, file)
            try:
                await asyncio.to_thread(upload.unpack, file, folder)
            except ValueError as cause:
                raise web.HTTPBadRequest(text=f"The upload was refused: {cause}.") from None
        judge = Child("train", self._background.workshop, run=run.id, lease=lease, upload=str(folder))
        task = asyncio.create_task(self._background.beside(partial(_await_verdict, judge, run.id, lease, folder)))
        self._judges[task] = judge
        task.add_done_callback(self._judges.pop)
        return web.Response(status=202)


async def _receive(request: web.Request, file: IO[bytes]) -> None:
    if (request.content_length or 0) > upload.MAX_BYTES:
        raise web.HTTPRequestEntityTooLarge(upload.MAX_BYTES, request.content_length or 0)
    checksum = hashlib.sha256()
    async for chunk in request.content.iter_any():
        checksum.update(chunk)
        file.write(chunk)
        if file.tell() > upload.MAX_BYTES:
            raise web.HTTPRequestEntityTooLarge(upload.MAX_BYTES, file.tell())
    if checksum.hexdigest() != request.headers.get(CHECKSUM_HEADER):
        raise web.HTTPBadRequest(text="The upload was refused: its checksum does not match.")


def _await_verdict(judge: Child, run: int, lease: str, folder: Path, store: Store) -> None:
    try:
        see_through(judge, LocalRuns(store), run, lease)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
