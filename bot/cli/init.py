"""Writes .env."""

import re
from pathlib import Path

import typer
from dotenv import dotenv_values, set_key

ENV_FILE = Path(".env")


def _token(text: str) -> str:
    if not re.fullmatch(r"\d+:[\w-]+", text.strip(), re.ASCII):
        raise typer.BadParameter("A token is digits, a colon and then letters, as @BotFather gives it.")
    return text.strip()


def _owner(text: str) -> str:
    if not re.fullmatch(r"([1-9]\d{0,14})?", text.strip(), re.ASCII):
        raise typer.BadParameter("It is a number, not a @username. Leave it empty if you do not know it.")
    return text.strip()


def write_env() -> None:
    """Asks for the token and the owner, and writes them to `.env`. Anything else that is in the file stays."""
    known = dotenv_values(ENV_FILE, encoding="utf-8-sig")
    if known.get("CARERELAY_TOKEN"):
        typer.confirm(".env has a token already. Replace it?", abort=True)
    token = typer.prompt("The bot's token, from @BotFather (not shown)", hide_input=True, value_proc=_token)
    owner = typer.prompt(
        "Your Telegram id, as the first moderator (Enter if you do not know it)",
        known.get("CARERELAY_OWNER") or "",
        show_default=False,
        value_proc=_owner,
    )
    ENV_FILE.touch()
    ENV_FILE.chmod(0o600)
    for name, value in (("CARERELAY_TOKEN", token), ("CARERELAY_OWNER", owner)):
        set_key(ENV_FILE, name, value, quote_mode="never")
    print("Wrote .env. Next: `carerelay doctor` checks it, and `carerelay serve` runs the bot.")
    if not owner:
        print("Once it runs, send it /start. It tells you your id. Then run `carerelay init` again.")
