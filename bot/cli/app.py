"""The `carerelay` command. Each command imports what it needs when it runs, so that the light ones start quickly."""

import gc
import os
import signal
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.runtime.logs import configure_logging
from engines.errors import CareRelayError

app = typer.Typer(
    help="Gets a patient's question to the right doctors and fellow patients. Settings come from CARERELAY_* "
    "variables or a .env file.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


class Engine(StrEnum):
    router = "router"
    doctors = "doctors"
    helpers = "helpers"
    acceptance = "acceptance"


Engines = Annotated[list[Engine] | None, typer.Argument(help="All four by default.", show_default=False)]
AsJson = Annotated[bool, typer.Option("--json", help="Write JSON, for scripts.")]


@app.command()
def demo(
    port: Annotated[int, typer.Option(min=0, max=65535, help="Of the chat page. Any free one by default.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Try the real bot on a made-up community, in your browser. Needs no token."""
    from bot.cli.serve import run_demo

    run_demo(port, browser)


@app.command()
def serve() -> None:
    """Run the bot."""
    from bot.cli.serve import run_service

    run_service()


@app.command()
def worker(
    check: Annotated[bool, typer.Option("--check", help="Only try each network on the GPU and the CPU.")] = False,
) -> None:
    """Run a training worker. It uses a GPU if there is one that works."""
    from bot.cli.worker import check_worker, run_worker

    check_worker() if check else run_worker()


@app.command()
def init() -> None:
    """Ask for the bot's token, and write .env."""
    from bot.cli.init import write_env

    write_env()


@app.command()
def doctor() -> None:
    """Check the token, the clock, the webhook, the encoders, the data, the daily jobs, the queue and the worker."""
    from bot.cli.doctor import examine

    examine()


@app.command()
def backup(
    file: Annotated[Path | None, typer.Argument(help="By default, a new one in the data folder's backups/.")] = None,
) -> None:
    """Write a backup. Safe while the bot runs."""
    from bot.cli.backup import back_up

    back_up(file)


@app.command()
def restore(file: Path) -> None:
    """Check a backup, then put it in place of the data. Erased people stay erased."""

    from bot.cli.backup import restore_backup

    restore_backup(file)


@app.command()
def invitations(
    bot: Annotated[str | None, typer.Option(metavar="NAME", help="The bot's username, if there is no token.")] = None,
) -> None:
    """Write a one-time link for each imported helper who has no Telegram id, as CSV."""
    from bot.cli.importing import list_invitations

    list_invitations(bot)


@app.command("import")
def import_(
    files: Annotated[list[Path], typer.Argument(help="Community files, CSV, XLSX or Telegram Desktop exports.")],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would happen, and change nothing.")] = False,
    day_first: Annotated[
        bool | None, typer.Option("--day-first/--month-first", help="How to read a date such as 01/02/2024.")
    ] = None,
    time_zone: Annotated[str | None, typer.Option(help="For times without one, such as Europe/London.")] = None,
    encoding: Annotated[str | None, typer.Option(help="Of CSV files that are not in Unicode, such as big5.")] = None,
    group: Annotated[
        list[str] | None, typer.Option(metavar="NAME_OR_ID", help="A group to take from a Telegram export. Repeatable.")
    ] = None,
) -> None:
    """Load departments, members, history and the library. Safe to repeat, and a file with faults imports nothing."""
    from bot.cli.importing import import_community

    import_community(files, dry_run, day_first, time_zone, encoding, group or ())


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="A name ending in .gz is gzipped; - is standard output.")],
    force: Annotated[bool, typer.Option("--force", help="Replace FILE even if it is not our own export.")] = False,
    library: Annotated[bool, typer.Option("--library", help="Write only the library, as CSV or XLSX.")] = False,
) -> None:
    """Write the community file, or a spreadsheet of the library."""
    from bot.cli.exporting import export_community, export_library

    (export_library if library else export_community)(file, force)


@app.command()
def train(engines: Engines = None) -> None:
    """Retrain now, and promote what wins."""
    from bot.cli.training import train_engines

    train_engines([engine.value for engine in engines or Engine])


@app.command()
def evaluate(engines: Engines = None, as_json: AsJson = False) -> None:
    """Compare the starters, the papers' models and the blends on your own history."""
    from bot.cli.training import evaluate_engines

    evaluate_engines([engine.value for engine in engines or Engine], as_json)


@app.command()
def rollback(engine: Engine) -> None:
    """Go back to the model that was live before the last promotion."""
    from bot.cli.status import roll_back_engine

    roll_back_engine(engine.value)


@app.command()
def status(as_json: AsJson = False) -> None:
    """Show the live models and the latest training runs."""
    from bot.cli.status import show_status

    show_status(as_json)


@app.command()
def route() -> None:
    """Filter: screen each question on standard input, and rank the departments."""
    from bot.cli.filters import route_filter, run_filter

    run_filter(route_filter)


@app.command()
def match() -> None:
    """Filter: rank the doctors and the more senior peers for each question."""
    from bot.cli.filters import match_filter, run_filter

    run_filter(match_filter)


@app.command()
def score() -> None:
    """Filter: give each answer's chance of being accepted."""
    from bot.cli.filters import run_filter, score_filter

    run_filter(score_filter)


@app.command()
def suggest() -> None:
    """Filter: give the library's entry that each question's asker would be shown."""
    from bot.cli.filters import run_filter, suggest_filter

    run_filter(suggest_filter)


class _Terminated(BaseException):
    """Raised on SIGTERM, so that drafts and scratch folders are removed on the way out."""


def _terminate(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise _Terminated


def main() -> None:
    os.umask(0o077)
    # With Python's default, most of the time that a large history takes to load goes on looking for cycles in it.
    gc.set_threshold(50_000)
    configure_logging(None)
    signal.signal(signal.SIGTERM, _terminate)
    try:
        app()
    except _Terminated:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTERM)
        sys.exit(128 + signal.SIGTERM)  # As a container's first process, it outlives that signal.
    except CareRelayError as error:
        sys.exit(f"carerelay: {error}")
    except Exception as error:
        from storage.database import explain

        if (line := explain(error)) is None:
            raise
        sys.exit(f"carerelay: {line}")
