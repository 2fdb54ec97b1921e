"""The server, as a remote worker calls it."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import Any

import httpx

from engines.errors import CareRelayError
from jobs.config import WorkerConfig
from jobs.proxies import client_options, explaining_a_bad_proxy

LEASE_HEADER = "X-CareRelay-Lease"
CHECKSUM_HEADER = "X-CareRelay-SHA256"


class Unreachable(Exception):
    """The server cannot be reached just now."""


class Server:
    def __init__(self, config: WorkerConfig) -> None:
        url = (config.server_url or "").rstrip("/")
        with explaining_a_bad_proxy():
            self._http = httpx.Client(
                base_url=f"{url}/worker/runs/",
                headers={b"Authorization": f"Bearer {config.worker_key}".encode()},
                timeout=20,
                **client_options(url),
            )

    def claim(self, run: int) -> str | None:
        with self._call("POST", f"{run}/claim") as response:
            return response.read().decode() if response.is_success else None

    def beat(self, run: int, lease: str) -> bool:
        with self._call("POST", f"{run}/heartbeat", lease) as response:
            return response.is_success

    def fail(self, run: int, lease: str, reason: str) -> None:
        with self._call("POST", f"{run}/failure", lease, content=reason):
            pass

    def download(self, run: int, lease: str, folder: Path) -> Path | None:
        """Downloads the training set. Returns None if there turns out to be nothing to train."""
        path = folder / "training-set.zip"
        with self._call("GET", f"{run}/training-set", lease, timeout=600) as response, path.open("wb") as file:
            file.writelines(response.iter_bytes())
            return path if response.is_success else None

    def upload(self, run: int, lease: str, path: Path) -> None:
        with path.open("rb") as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
            file.seek(0)
            with self._call("PUT", f"{run}/model", lease, {CHECKSUM_HEADER: checksum}, content=file, timeout=600):
                pass

    @contextmanager
    def _call(
        self, method: str, path: str, lease: str = "", headers: dict[str, str] | None = None, **options: Any
    ) -> Iterator[httpx.Response]:
        """Gives a success, or the conflict that says that the run is not this worker's."""
        try:
            with self._http.stream(
                method, path, headers={LEASE_HEADER: lease, **(headers or {})}, **options
            ) as response:
                if response.status_code == HTTPStatus.UNAUTHORIZED:
                    raise CareRelayError("The server rejected CARERELAY_WORKER_KEY. Both sides need the same one.")
                if response.status_code == HTTPStatus.NOT_FOUND:
                    raise CareRelayError("CARERELAY_SERVER_URL has no worker routes. Set CARERELAY_WORKER_KEY there.")
                if response.is_server_error:
                    raise Unreachable
                if not response.is_success and response.status_code != HTTPStatus.CONFLICT:
                    raise CareRelayError(
                        f"The server refused it ({response.status_code}): {response.read().decode()[:200]}"
                    )
                yield response
        except httpx.TransportError as error:
            raise Unreachable from error
