"""The `serve` and `demo` commands, which run until they are stopped."""

import asyncio
import logging
import signal
import webbrowser
from collections.abc import Awaitable, Callable

from bot.app import Service
from bot.runtime.logs import configure_logging
from bot.settings import load_settings
from engines.errors import CareRelayError
from storage.database import explain

log = logging.getLogger(__name__)


def run_service() -> None:
    settings = load_settings()
    configure_logging(settings.token.get_secret_value() if settings.token else None)
    service = Service(settings)
    _until_stopped(service.run, service.ready)


def run_demo(port: int, browser: bool) -> None:
    from bot.demo.run import running_demo

    ready = asyncio.Event()

    async def show(stop: asyncio.Event) -> None:
        async with running_demo(load_settings(), port) as url:
            print(f"The demo is at {url}  (Ctrl-C stops it)", flush=True)
            ready.set()
            if browser:
                asyncio.get_running_loop().run_in_executor(None, webbrowser.open, url)
            await stop.wait()

    _until_stopped(show, ready)


def _until_stopped(run: Callable[[asyncio.Event], Awaitable[None]], ready: asyncio.Event) -> None:
    async def supervise() -> None:
        stop = asyncio.Event()
        work = asyncio.current_task()
        assert work

        def on_signal() -> None:
            # Before it is ready there is no work in hand to finish, and a second signal means "now".
            if stop.is_set() or not ready.is_set():
                work.cancel()
            stop.set()

        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, on_signal)
        await run(stop)

    try:
        asyncio.run(supervise())
    except asyncio.CancelledError:
        pass
    except CareRelayError:
        raise
    except Exception as error:
        cause = error.exceptions[0] if isinstance(error, ExceptionGroup) else error
        if line := explain(cause):
            raise CareRelayError(line) from None
        # Through the log, which leaves out tokens and people's words. Python's own traceback would not.
        log.exception("Stopped by an unexpected error")
        raise SystemExit(1) from None
