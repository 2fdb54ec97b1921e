"""The transcriber in a process of its own. Audio reaches it by a pipe, and never touches the disk."""

import asyncio
import contextlib
import json
import os
import sys
from pathlib import Path

NICENESS = 15
LONGEST_LINE = 2**20


class TranscriberProcess:
    """Starts when it is first needed, and holds its memory until it is stopped."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._process: asyncio.subprocess.Process | None = None

    @property
    def is_loaded(self) -> bool:
        return self._process is not None and self._process.returncode is None

    async def transcribe(self, recording: bytes) -> str:
        """Returns the words, or none for silence or a file that cannot be played. Raises if the process fails."""
        process = self._process if self._process and self.is_loaded else await self._start()
        assert process.stdin and process.stdout
        try:
            process.stdin.write(b"%d\n%b" % (len(recording), recording))
            await process.stdin.drain()
            return str(json.loads(await process.stdout.readuntil()))
        except BaseException:
            # An answer that came late would be taken for the next recording's.
            await self.stop()
            raise

    async def stop(self) -> None:
        if process := self._process:
            self._process = None
            with contextlib.suppress(ProcessLookupError):
                process.kill()
            await process.communicate()

    async def _start(self) -> asyncio.subprocess.Process:
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", __name__, self._folder),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            env={name: value for name, value in os.environ.items() if not name.startswith("CARERELAY_")},
            limit=LONGEST_LINE,
            process_group=0,
        )
        return self._process


def main() -> None:
    os.nice(NICENESS)
    # CTranslate2 imports these for its converters wherever they are installed, at a cost of seconds and 400 MB.
    sys.modules.update(dict.fromkeys(["torch", "transformers"]))  # type: ignore[arg-type]
    from av import FFmpegError

    from engines.speech.transcriber import Transcriber

    transcriber = Transcriber(Path(sys.argv[1]))
    while size := sys.stdin.buffer.readline():
        try:
            words = transcriber.transcribe(sys.stdin.buffer.read(int(size)))
        except (FFmpegError, ValueError, IndexError):  # not audio, too long, or a video with no sound
            words = ""
        print(json.dumps(words), flush=True)


if __name__ == "__main__":
    main()
