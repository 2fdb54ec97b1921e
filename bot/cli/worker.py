"""The `worker` command."""

import contextlib
import signal

from bot.cli.tables import print_table
from bot.settings import load_settings
from engines.errors import CareRelayError
from jobs.queue.child_process import ChildProcess
from jobs.queue.worker import work_for_ever


def run_worker() -> None:
    config = load_settings().worker_config
    if config.queue_url and not (config.server_url and config.worker_key):
        raise CareRelayError("With CARERELAY_QUEUE_URL, a worker needs CARERELAY_SERVER_URL and CARERELAY_WORKER_KEY.")
    # A run that is under way is left to the server, which queues it again.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # In a child, so that the idle worker holds neither torch nor the GPU. Each run checks again.
    check = ChildProcess("name-device", config)
    try:
        with contextlib.suppress(KeyboardInterrupt):
            work_for_ever(config)
    finally:
        check.stop()


def check_worker() -> None:
    """Prints how fast each network trains, and fails if the GPU does not give what the CPU gives."""
    import torch

    from engines.device_check import check_device

    has_gpu = torch.cuda.is_available()
    checks = check_device("cuda" if has_gpu else "cpu")
    headings = ["network", "CPU rows/s", "GPU rows/s", "difference"]
    rows = [
        [one.name, f"{one.cpu_rows_per_second:,.0f}", *_on_the_gpu(one.rows_per_second, one.difference)]
        for one in checks
    ]
    shown = len(headings) if has_gpu else 2
    print_table(headings[:shown], [row[:shown] for row in rows])
    if faults := [f"It failed on {one.name}: {one.fault}" for one in checks if one.fault]:
        raise CareRelayError("\n".join(["Training would fall back to the CPU.", *faults]))
    print("The GPU gives what the CPU gives." if has_gpu else "There is no GPU, so training uses the CPU.")


def _on_the_gpu(rows_per_second: float, difference: float) -> list[str]:
    return [f"{rows_per_second:,.0f}", f"{difference:.1%}"] if rows_per_second else ["failed", ""]
