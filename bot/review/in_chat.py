"""Reviewing from Telegram, for a moderator with only a phone."""

from collections.abc import Callable
from datetime import timedelta

from bot.happenings import Press, Said
from bot.language import N_
from bot.life import access, doubts, emergencies, following_up
from bot.messages import Message, bold, button, preview, quote
from bot.relay import Refusal, Relay
from bot.review import actions, verdicts
from bot.review.worklist import worklist
from bot.views.alert import alert_message, doubt_message
from bot.views.brief import brief, brief_moderators
from bot.views.picker import paged
from storage.threads import Thread

MOST_SHOWN = 8
LINK_LIFETIME = timedelta(minutes=10)


def as_button(action: Callable[[Relay, int, int], str]) -> Callable[[Relay, Press, int], str]:
    def pressed(relay: Relay, press: Press, id: int) -> str:
        return action(relay, access.moderator(relay, press.sender), id)

    return pressed


def show_review(relay: Relay, said: Said) -> None:
    moderator, _ = access.moderator(relay, said.sender), relay.language_of(said.sender)
    items = worklist(relay)
    for item in items[:MOST_SHOWN]:
        if item.alert:
            relay.say(moderator, alert_message(relay, item.alert, moderator), "alert", item.alert.id, anew=True)
        elif item.doubt:
            message = doubt_message(relay, item.doubt, doubts.thread_of(relay, item.doubt), _)
            relay.say(moderator, message, "doubt", item.doubt.id, anew=True)
        elif item.thread:
            message = brief(relay, item.thread, _)
            relay.say(moderator, message, "brief", item.thread.id, thread=item.thread.id, anew=True)
    if not items:
        relay.reply(said, _("Nothing needs you now."))
    elif len(items) > MOST_SHOWN:
        relay.reply(said, _("{count} more are waiting behind these.").format(count=len(items) - MOST_SHOWN))


def send_console_link(relay: Relay, said: Said) -> None:
    moderator, _ = access.moderator(relay, said.sender), relay.language_of(said.sender)
    words = _("This opens the console. It works once, within ten minutes. Do not pass it on.")
    relay.say(moderator, Message([words, console_link(relay, moderator)]))


def console_link(relay: Relay, moderator: int) -> str:
    secret = relay.store.passes.issue("link", moderator, relay.clock() + LINK_LIFETIME)
    return f"{relay.console_url}/login/{secret}"


def offer_helpers(relay: Relay, press: Press, number: int, page: int) -> None:
    moderator, _ = access.moderator(relay, press.sender), relay.language_of(press.sender)
    choices = [
        button(preview(describe(relay, one.person, _), 40), "assign", number, one.person)
        for one in actions.candidates(relay, access.open_thread(relay, number))
    ]
    if not choices:
        raise Refusal(N_("Nobody else is free. /people shows who is paused or busy."))
    rows = paged(choices, page, lambda arrow, other: button(arrow, "reassign", number, other))
    relay.say(moderator, Message([_("Who else should have #{number}?").format(number=number)], rows, silent=True))


def describe(relay: Relay, helper: int, _: Callable[[str], str]) -> str:
    member, directory = relay.store.members.of_person(helper), relay.engines.directory
    fields = [_(directory.label(id)) for id in sorted(directory.of_doctor(member))] if member else []
    field = ", ".join(fields) if relay.role_of(helper) == "doctor" else _("peer helper")
    return f"{relay.store.people[helper].name} · {field}"


def assign(relay: Relay, press: Press, number: int, helper: int) -> str:
    return actions.assign(relay, access.moderator(relay, press.sender), number, helper)


def mark_false(relay: Relay, press: Press, id: int, revision: int) -> str:
    return verdicts.mark_false(relay, access.moderator(relay, press.sender), id, revision)


def prompt_for_message(relay: Relay, press: Press, number: int) -> None:
    moderator, _ = access.moderator(relay, press.sender), relay.language_of(press.sender)
    thread = access.existing(relay.store.threads.get(number))
    words = _("Reply to this with your message to the person who asked #{number}.").format(number=number)
    where = "" if thread.private else _("It will be public in their group.")
    relay.say(moderator, Message([words, where], asks_for_reply=True), "to-asker", thread=number)


def write_to_asker(relay: Relay, said: Said, thread: Thread) -> None:
    outcome = actions.message_asker(relay, access.moderator(relay, said.sender), thread.id, said.text)
    relay.reply(said, relay.language_of(said.sender)(outcome))


def write_back(relay: Relay, said: Said, thread: Thread, moderator: int) -> None:
    if thread.state != "withdrawn" and emergencies.screen(relay, said).urgent:
        # The doctors who are now called on need these words too.
        following_up.follow_up(relay, said, thread)
    elif thread.state == "withdrawn":
        emergencies.watch(relay, said)
    moderators = relay.moderators()
    for reader in [moderator] if moderator in moderators else moderators:
        _ = relay.language_of(reader)
        lines = [bold(_("The person who asked #{number} wrote back:").format(number=thread.id)), quote(said.text)]
        relay.say(reader, Message(lines), "to-asker", thread=thread.id)


def report(relay: Relay, press: Press, id: int) -> str:
    """Anyone who can see an answer may report it."""
    reply = access.standing_reply(relay, id)
    thread = relay.store.threads[reply.thread]
    if press.chat != thread.chat:
        raise Refusal(access.OUT_OF_DATE)
    if reply.report == "settled":
        return N_("Thank you. A moderator has already looked at this answer.")
    if reply.report is None:
        relay.store.replies.update(reply, report="open")
        brief_moderators(relay, thread)
    return N_("Thank you. The moderators will look at it.")
