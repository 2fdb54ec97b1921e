"""Starts and stops background work in a process of its own."""

import contextlib
import json
import os
import signal
import subprocess
import sys
from typing import Any, Literal

from pydantic import TypeAdapter

from jobs.config import WorkerConfig
from jobs.failures import TRY_AGAIN

Job = Literal["work", "train", "fit", "name-device"]
CONFIG_JSON = TypeAdapter(WorkerConfig)


class ChildProcess:
    def __init__(self, job: Job, config: WorkerConfig, **arguments: Any) -> None:
        command = [sys.executable, "-P", "-m", "jobs.child_main", job]
        environment = {name: value for name, value in os.environ.items() if not name.startswith("CARERELAY_")}
        # Its own group, so that Ctrl-C reaches the parent alone. Secrets go by pipe, where `ps` cannot see them.
        self.process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment, process_group=0
        )
        print(
            json.dumps([CONFIG_JSON.dump_python(config, mode="json"), arguments]), file=self.process.stdin, flush=True
        )

    def ended_within(self, seconds: float) -> bool:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(seconds)
        return self.process.returncode is not None

    def stop(self) -> str | None:
        """Returns why it failed, if it had."""
        status = self.process.poll()
        self.process.kill()
        words, _ = self.process.communicate()
        if status in (None, 0, TRY_AGAIN, -signal.SIGTERM):
            return None
        return words.strip() or f"Training was killed (status {status}), most likely for lack of memory."
