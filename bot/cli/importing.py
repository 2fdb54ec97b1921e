"""The `import` command, and `invitations` for the helpers that it brings in."""

import asyncio
import csv
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from bot.core.context import BotInfo
from bot.members.invitations import PREFIX
from bot.settings import Settings, load_settings
from engines.departments import Directory
from engines.errors import CareRelayError
from engines.lexicon import load_lexicon
from engines.progress import console
from engines.resources import LEXICON_FOLDER
from storage.community import directory_of
from storage.exporting import spreadsheet_text
from storage.importers.entries import KINDS
from storage.importers.faults import printable
from storage.importers.import_files import import_files
from storage.importers.report import ImportReport
from storage.store import existing_store, has_data, store_for_reading, store_for_writing

MOST_NAMED = 10
_NOUNS = {"faq": ("library entry", "library entries")}


def import_community(
    files: Sequence[Path],
    dry_run: bool = False,
    day_first: bool | None = None,
    time_zone: str | None = None,
    encoding: str | None = None,
    groups: Sequence[str] = (),
) -> None:
    folder = load_settings().data
    is_new = not has_data(folder)
    with (store_for_reading if dry_run else store_for_writing)(folder) as store:
        report = import_files(store, files, dry_run, day_first, time_zone, encoding, groups)
        # A dry run has not stored the files' departments.
        listed = [*store.departments.all(), *report.departments]
        directory = Directory(listed) if listed else directory_of(store, load_lexicon(folder / LEXICON_FOLDER))
    if is_new:
        print(
            f"{'Would start' if dry_run else 'Started'} a new data folder, {folder.absolute()}. "
            "If you have one already, check CARERELAY_DATA."
        )
    for line in _summary(report, dry_run):
        print(line)
    for line in _warnings(report, directory):
        console.print(printable(line), markup=False, emoji=False)


def counted(counts: Mapping[str, int]) -> str:
    *first, last = [f"{count:,} {_NOUNS.get(kind, (kind, kind + 's'))[count != 1]}" for kind, count in counts.items()]
    return f"{', '.join(first)} and {last}" if first else last


def counted_records(counts: Mapping[str, int]) -> str:
    """Counts the community's records, the library's, or both, as there are any."""
    community = {kind: counts.get(kind, 0) for kind in KINDS if kind != "faq"}
    library = {"faq": counts["faq"]} if counts.get("faq") else {}
    return counted(community | library if any(community.values()) or not library else library)


def _listed(names: Iterable[str]) -> str:
    names = sorted(names)
    return printable(", ".join(names[:MOST_NAMED])) + (", …" if len(names) > MOST_NAMED else "")


def _summary(report: ImportReport, dry_run: bool) -> Iterator[str]:
    yield f"{'Would import' if dry_run else 'Imported'} {counted_records(report.counts)}."
    if known := report.counts.total() - report.new:
        yield f"{report.new:,} new, {known:,} already here, {report.changed:,} changed."
    for one in report.member_changes:
        before, after = f"{one.old_name} ({one.old_role})".strip(), f"{one.name} ({one.role})".strip()
        yield printable(f"Member {one.id} was {before}, and {'would be' if dry_run else 'is now'} {after}.")
    if report.member_changes:
        yield "An id keeps its Telegram account and its history, so a different person needs a new id."
    if report.corrected_answers:
        yield f"Corrected {counted({'answer': report.corrected_answers})} that had no answer_id."
    if erased := +report.erased:
        yield f"Skipped {counted(erased)}, because people who were erased stay erased."
    if report.left_to_the_bot:
        yield f"Skipped {counted({'question': report.left_to_the_bot})} that this bot handled and keeps as it has them."
    if ids := report.entries_left_retired:
        yield f"Skipped {counted({'faq': len(ids)})} retired here ({_listed(ids)}). To restore one, give it a new id."
    if ids := report.entries_newer_here:
        yield (
            f"Skipped {counted({'faq': len(ids)})} with a newer approval here ({_listed(ids)}). To change one, edit "
            "the file that `carerelay export --library` writes."
        )
    if skipped := +report.skipped_in_chats:
        yield f"Skipped {counted(skipped)}: only a group's questions and their answers are kept."
    if report.groups_not_named:
        yield f"Skipped {counted({'group': report.groups_not_named})} that --group does not name."
    if report.groups:
        yield "Messages from Telegram are learned from only once their authors agree."
    if count := report.helpers_unapproved:
        yield (
            f"{counted({'helper': count})} {'is' if count == 1 else 'are'} not approved, and will get no questions. "
            "To approve a helper, write yes under verified."
        )
    if report.helpers_to_invite:
        yield (
            f"{counted({'helper': report.helpers_to_invite})} {'has' if report.helpers_to_invite == 1 else 'have'} "
            "no telegram_id: `carerelay invitations` gives each a one-time link."
        )
    if dry_run:
        yield "This was a dry run, and nothing was changed."


def _warnings(report: ImportReport, directory: Directory) -> Iterator[str]:
    for id, name in report.groups.items():
        yield f"Read the Telegram group {name} ({id})."
    for path, encoding in report.encodings.items():
        yield f"Read {path} as {encoding}."
    for ignored in report.ignored:
        yield f"Ignored in {ignored}."
    for sheet in report.read_as_history:
        yield f'Read {sheet} as past questions. A table for the library needs an "Approved by" column.'
    if report.unknown_approvers:
        yield (
            "These approvers are not the ids of approved clinicians here, so nobody will be reminded to review their "
            f"entries, and a revoked one's are not shown: {_listed(report.unknown_approvers)}"
        )
    if unknown := [name for name in report.departments_named if directory.find(name) is None]:
        yield (
            "These departments are not in the list, so they count for nothing until you import department records "
            f"for them: {_listed(unknown)}"
        )


def list_invitations(bot: str | None = None) -> None:
    settings = load_settings()
    with existing_store(settings.data, "invite anyone to") as store:
        bot = _username(bot) if bot else store.notes.get("bot username") or _ask_telegram(settings)
        with store.transaction():
            invitations = store.members.invitations()
    writer = csv.writer(sys.stdout)
    writer.writerow(["id", "name", "link"])
    writer.writerows(
        [spreadsheet_text(one.id), spreadsheet_text(one.name), BotInfo(bot).link(PREFIX + secret)]
        for one, secret in invitations
    )


def _username(typed: str) -> str:
    if found := re.fullmatch(r"(?:@|(?:https://)?t\.me/)?([a-z]\w{1,28}bot)", typed.strip(), re.IGNORECASE | re.ASCII):
        return found[1]
    # What was typed is not repeated, since it may be the token.
    raise CareRelayError("--bot takes the bot's username, which ends in bot, such as @our_clinic_bot.")


def _ask_telegram(settings: Settings) -> str:
    """Returns the username of the token's bot."""
    from telegram.error import InvalidToken, TelegramError

    from bot.telegram.connection import make_bot

    async def username(token: str) -> str:
        async with make_bot(token, str(settings.api_url), read_timeout=10) as bot:
            return bot.username

    advice = "Give it with --bot NAME"
    if settings.token is None:
        raise CareRelayError(f"A link needs the bot's username. {advice}, or set CARERELAY_TOKEN.")
    try:
        return asyncio.run(username(settings.token.get_secret_value()))
    except TelegramError as error:
        # The error's own words may quote the token.
        cause = "rejected CARERELAY_TOKEN" if isinstance(error, InvalidToken) else "cannot be reached"
        raise CareRelayError(f"A link needs the bot's username, and Telegram {cause}. {advice}.") from None
