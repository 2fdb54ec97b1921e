"""The routes for remote workers. They exist only when there is a worker key."""

import asyncio
import hashlib
import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import IO

from aiohttp import web

from bot.core.clock import wall_clock
from bot.runtime.background import BackgroundWork
from bot.web.api_keys import require_key
from engines.errors import Skipped
from jobs import leases
from jobs.queue.child_process import ChildProcess
from jobs.queue.worker import LocalLeases, keep_lease_until_done
from jobs.remote.client import CHECKSUM_HEADER, LEASE_HEADER
from jobs.remote.training_set import pack
from jobs.training import uploads
from jobs.training.planning import Planner
from jobs.training.promotion import finish_run
from jobs.training.uploads import MANIFEST
from storage.store import Store
from storage.tables.models import Run

LONGEST_REASON = 500


class WorkerRoutes:
    def __init__(self, background: BackgroundWork, key: str) -> None:
        self._background = background
        self._key = key
        self._root = background.worker_config.data / "remote"
        self._judges: dict[asyncio.Task[None], ChildProcess] = {}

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
        """Stops the processes that judge uploads. Their runs go quiet, and are queued again."""
        for judge in self._judges.values():
            judge.process.terminate()

    async def _claim(self, request: web.Request) -> web.Response:
        require_key(request, self._key)
        lease = await self._background.in_thread(
            partial(leases.claim, id=int(request.match_info["run"]), now=wall_clock())
        )
        if lease is None:
            raise web.HTTPConflict(text="That run is not waiting.")
        return web.Response(text=lease)

    async def _leased(self, request: web.Request) -> tuple[Run, str]:
        require_key(request, self._key)
        id = int(request.match_info["run"])
        lease = request.headers.get(LEASE_HEADER, "")
        if (run := await self._background.in_thread(lambda store: leases.held(store, id, lease))) is None:
            raise web.HTTPConflict(text="That run is not yours.")
        return run, lease

    async def _heartbeat(self, request: web.Request) -> web.Response:
        run, lease = await self._leased(request)
        await self._background.in_thread(lambda store: leases.beat(store, run.id, lease, wall_clock()))
        return web.Response()

    async def _failure(self, request: web.Request) -> web.Response:
        run, lease = await self._leased(request)
        reason = (await request.read()).decode(errors="replace")[:LONGEST_REASON]
        await self._background.in_thread(lambda store: leases.fail(store, run.id, lease, reason, wall_clock()))
        return web.Response()

    async def _training_set(self, request: web.Request) -> web.StreamResponse:
        run, _ = await self._leased(request)
        # It has no name on disk, so not even a crash leaves people's words lying there.
        with tempfile.TemporaryFile(dir=self._background.worker_config.data) as file:
            if not await self._background.in_thread(partial(self._pack, run, file)):
                raise web.HTTPConflict(text="There is nothing to train.")
            file.seek(0)
            response = web.StreamResponse(headers={"Content-Type": "application/zip"})
            await response.prepare(request)
            while chunk := file.read(2**18):
                await response.write(chunk)
            return response

    def _pack(self, run: Run, file: IO[bytes], store: Store) -> bool:
        planner = Planner(
            store, self._background.resources, run.engine, self._background.worker_config.pins.get(run.engine)
        )
        try:
            manifest = pack(planner, planner.plan(), file)
        except Skipped as reason:
            run.state = "skipped"
            run.reason = str(reason)
            finish_run(store, run, None, planner.outdated)
            return False
        running = {self._folder(other) for other in store.runs.running()}
        for stale in set(self._root.glob("*")) - running:
            shutil.rmtree(stale, ignore_errors=True)
        self._folder(run).mkdir(parents=True, exist_ok=True)
        (self._folder(run) / MANIFEST).write_text(manifest.model_dump_json(), encoding="utf-8")
        return True

    def _folder(self, run: Run) -> Path:
        return self._root / f"{run.id}-{run.attempts}"

    async def _model(self, request: web.Request) -> web.Response:
        run, lease = await self._leased(request)
        folder = self._folder(run)
        if not (folder / MANIFEST).exists() or (folder / "trial").exists():
            raise web.HTTPConflict(text="No upload is expected for that run.")
        with tempfile.TemporaryFile(dir=folder) as file:
            await _receive(request, file)
            try:
                await asyncio.to_thread(uploads.unpack, file, folder)
            except ValueError as cause:
                raise web.HTTPBadRequest(text=f"The upload was refused: {cause}.") from None
        judge = ChildProcess("train", self._background.worker_config, run=run.id, lease=lease, upload=str(folder))
        task = asyncio.create_task(self._background.in_thread(partial(_await_verdict, judge, run.id, lease, folder)))
        self._judges[task] = judge
        task.add_done_callback(self._judges.pop)
        return web.Response(status=202)


async def _receive(request: web.Request, file: IO[bytes]) -> None:
    if (request.content_length or 0) > uploads.MAX_BYTES:
        raise web.HTTPRequestEntityTooLarge(uploads.MAX_BYTES, request.content_length or 0)
    checksum = hashlib.sha256()
    async for chunk in request.content.iter_any():
        checksum.update(chunk)
        file.write(chunk)
        if file.tell() > uploads.MAX_BYTES:
            raise web.HTTPRequestEntityTooLarge(uploads.MAX_BYTES, file.tell())
    if checksum.hexdigest() != request.headers.get(CHECKSUM_HEADER):
        raise web.HTTPBadRequest(text="The upload was refused: its checksum does not match.")


def _await_verdict(judge: ChildProcess, run: int, lease: str, folder: Path, store: Store) -> None:
    try:
        keep_lease_until_done(judge, LocalLeases(store), run, lease)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
