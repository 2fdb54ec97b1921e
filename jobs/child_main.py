"""The entry point of a child process. Each job imports what it needs, so that an idle worker stays small."""

import contextlib
import json
import os
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from jobs.config import WorkerConfig
from jobs.failures import TRY_AGAIN, cause_of
from jobs.queue.child_process import CONFIG_JSON


def work(config: WorkerConfig) -> None:
    from jobs.queue.worker import work_for_ever

    work_for_ever(config)


def train(config: WorkerConfig, run: int, lease: str, upload: str | None = None) -> None:
    """Retrains on the server's own data. With an `upload`, a worker elsewhere has done the fitting."""
    from engines.resources import TextResources
    from engines.text.encoder_cache import load_encoder
    from jobs import leases
    from jobs.training.retraining import Trainer
    from jobs.training.uploads import Upload
    from storage.store import Store

    with closing(Store(config.data)) as store:
        if leased := leases.held(store, run, lease):
            resources = TextResources.load(load_encoder(config.encoder, config.cache), config.data)
            trainer = Trainer(store, resources, leased.engine, config.pins.get(leased.engine))
            trainer.retrain(leased, Upload(Path(upload)) if upload else None)


def fit(config: WorkerConfig, run: int, lease: str) -> None:
    """Fits on a worker with no access to the server's disk. Nothing of the training set stays behind."""
    from jobs.remote.client import Server, Unreachable
    from jobs.remote.fitting import fit_training_set

    server = Server(config)
    try:
        with tempfile.TemporaryDirectory(dir=config.data / "fitting") as folder:
            if training_set := server.download(run, lease, Path(folder)):
                server.upload(run, lease, fit_training_set(training_set, config))
    except Unreachable:
        sys.exit(TRY_AGAIN)


def name_device(_config: WorkerConfig) -> None:
    from engines.device_check import choose_device

    device, why_not = choose_device()
    print(why_not or f"Training uses {'the GPU' if device == 'cuda' else 'the CPU, because there is no GPU'}.")


JOBS: dict[str, Callable[..., None]] = {"work": work, "train": train, "fit": fit, "name-device": name_device}


def _exit_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _yield_to_the_bot() -> None:
    os.nice(19)
    with contextlib.suppress(OSError, AttributeError):  # Linux only
        Path("/proc/self/oom_score_adj").write_text("1000")
        os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def main() -> None:
    job = sys.argv[1]
    (fields, arguments) = json.loads(sys.stdin.readline())
    # The pipe to the parent carries one line, the cause of a failure. Whatever a library prints goes to the log.
    to_parent = os.fdopen(os.dup(sys.stdout.fileno()), "w")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    if job != "work":
        _yield_to_the_bot()
    threading.Thread(target=_exit_with_parent, daemon=True).start()

    try:
        JOBS[job](CONFIG_JSON.validate_python(fields), **arguments)
    except Exception as error:
        print(cause_of(error)[:1000], file=to_parent, flush=True)
        sys.exit(1)


if __name__ == "__main__":
    main()
