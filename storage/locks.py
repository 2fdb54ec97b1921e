"""File locks between processes."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from engines.errors import CareRelayError


@contextmanager
def exclusively(path: Path, refusal: str, patience: float = 0) -> Iterator[None]:
    """Holds a lock, or refuses.

    The system frees the lock when its process dies, however it dies. A negative `patience` waits for ever.
    """
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        lock = FileLock(path).acquire(patience)
    except Timeout:
        raise CareRelayError(refusal) from None
    with lock:
        yield
