"""Opens a file within the limits, unpacking it if it is gzipped."""

import gzip
import io
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, cast

from engines.errors import CareRelayError

MAX_FILE_BYTES = 500_000_000
MAX_ROWS = 2_000_000


@contextmanager
def opened(path: Path, scratch: Path) -> Iterator[IO[bytes]]:
    """Opens a file so that it can seek: a gzip or a pipe is first copied to a nameless file in `scratch`."""
    try:
        with ExitStack() as stack:
            file = stack.enter_context(path.open("rb"))
            packed = file.peek(2).startswith(b"\x1f\x8b")
            stream: IO[bytes] = file
            if packed or not file.seekable():
                source = cast(IO[bytes], stack.enter_context(gzip.open(file))) if packed else file
                stream = stack.enter_context(tempfile.TemporaryFile(dir=scratch))
                while stream.tell() <= MAX_FILE_BYTES and (chunk := source.read(2**20)):
                    stream.write(chunk)
            size = stream.seek(0, io.SEEK_END)
            if size > MAX_FILE_BYTES:
                when = " once unpacked" if packed else ""
                raise CareRelayError(f"{path}: larger than the limit of {MAX_FILE_BYTES:,} bytes{when}; split it")
            if size == 0:
                raise CareRelayError(f"{path}: the file is empty")
            stream.seek(0)
            yield stream
    except (OSError, EOFError, zlib.error) as error:
        raise CareRelayError(f"{path}: {getattr(error, 'strerror', None) or error}") from error


def head(stream: IO[bytes], size: int) -> bytes:
    start = stream.read(size)
    stream.seek(0)
    return start
