"""Checks of who may act on what. Each returns the thing, or raises a `Refusal`."""

from typing import TypeVar

from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, Sender
from bot.core.translation import N_
from storage.store import Store
from storage.tables.replies import Reply
from storage.tables.table import UNCONFIRMED_RESTORE
from storage.tables.threads import Ping, Thread

Found = TypeVar("Found")

OUT_OF_DATE = N_("That button is out of date.")
EDIT_WENT_NOWHERE = N_("That edit has not reached anyone. Please send it as a new message.")
NOT_ANONYMOUSLY = N_("Send that from your own account, not anonymously.")


class Refusal(Exception):
    """Tells the sender why not, in words that are marked for the catalogue. What was already written stays."""


def existing(found: Found | None) -> Found:
    if found is None:
        raise Refusal(OUT_OF_DATE)
    return found


def require_moderator(ctx: WriteContext, sender: Sender | None) -> int:
    if sender is None:
        raise Refusal(NOT_ANONYMOUSLY)
    if sender.id not in ctx.roles.moderators():
        raise Refusal(N_("Only a moderator can do that."))
    return ctx.register(sender).id


def open_thread(store: Store, number: int) -> Thread:
    thread = existing(store.threads.get(number))
    if thread.state != "open":
        raise Refusal(N_("That question is closed."))
    return thread


def visible_reply(store: Store, id: int) -> Reply:
    reply = existing(store.replies.get(id))
    if reply.retracted:
        raise Refusal(N_("That answer has been taken down."))
    return reply


def own_thread(store: Store, press: ButtonPress, number: int) -> Thread:
    thread = existing(store.threads.get(number))
    if thread.asker != press.sender.id:
        raise Refusal(N_("Only the person who asked can do that."))
    return thread


def own_open_thread(store: Store, press: ButtonPress, number: int) -> Thread:
    return open_thread(store, own_thread(store, press, number).id)


def own_ping(ctx: ReadContext, press: ButtonPress, id: int, may_be_solved: bool = False) -> tuple[Ping, Thread]:
    ping = ctx.store.pings.get(id)
    if ping is None or ping.helper != press.sender.id:
        raise Refusal(OUT_OF_DATE)
    thread = ctx.store.threads[ping.thread]
    if not (may_be_solved and thread.state == "accepted"):
        open_thread(ctx.store, thread.id)
    if not ctx.roles.may_help(ping.helper, thread):
        raise Refusal(N_("That question is now with other helpers."))
    return ping, thread


def is_on_hold(store: Store) -> bool:
    """Returns whether pings are held, because a backup was restored and no moderator has yet confirmed it."""
    return bool(store.notes.get(UNCONFIRMED_RESTORE))


def require_no_hold(store: Store) -> None:
    if is_on_hold(store):
        raise Refusal(N_("Questions are on hold until a moderator has confirmed a restore."))
