"""The `worker` command."""

import contextlib
import signal

from bot.settings import load_settings
from engines.errors import CareRelayError
from jobs.queue.worker import work_for_ever


def run_worker() -> None:
    config = load_settings().worker_config
    if config.queue_url and not (config.server_url and config.worker_key):
        raise CareRelayError("With CARERELAY_QUEUE_URL, a worker needs CARERELAY_SERVER_URL and CARERELAY_WORKER_KEY.")
    # A run that is under way is left to the server, which queues it again.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        work_for_ever(config)
