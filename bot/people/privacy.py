"""What is kept about a person: they can read about it, have it, and erase it."""

from datetime import timedelta

from pydantic_core import to_json

from bot.happenings import Press, Said
from bot.language import N_
from bot.life import retracting, waves
from bot.messages import Line, Message, bold, button
from bot.relay import Refusal, Relay
from jobs.daily import DAYS_TO_LEAVE_BACKUPS, DAYS_TO_LEAVE_MODELS
from storage.outbox import Body
from storage.personal_data import personal_data

EXPIRED_AT_ONCE = 200


def blank() -> Body:
    # One body for every reader, so it is in both languages.
    return Message(["🗑 Erased on request · 已应要求删除"]).bodies()[0]


def explain(relay: Relay, said: Said) -> None:
    _, days = relay.language_of(said.sender), relay.policy.retention_days
    lines: list[Line | str] = [
        bold(_("What I keep")),
        _("• Your Telegram id, name and language; your questions, answers and follow-ups; any application or stage."),
        _("• Photos, files and voice stay with Telegram. I keep only which message they were in."),
        _("• Other talk in a group is checked for emergencies and not kept, unless it raises an alert or a doubt."),
        _("• For that check I hold your last few messages in memory for ten minutes."),
        bold(_("Who sees it")),
        _("• Helpers and moderators read your question without your name. A group question is public in that group."),
        _("• In a possible emergency, the moderator who handles it can see your name."),
        _("• Moderators can read a message that I doubt: with your name if it is from a group, and otherwise without."),
        _("• I learn from your messages only if you agree. /learning changes that."),
        bold(_("For how long")),
        _("• A question is erased {days} days after it ends.").format(days=days)
        if days
        else _("• Questions are kept until you erase them."),
        _("• A doubtful message stays on the moderators' list for two days at most."),
        _("• /mydata sends you everything that I keep about you. /forget erases it."),
    ]
    relay.reply(said, Message(lines))


def hand_over(relay: Relay, said: Said) -> None:
    data = to_json(personal_data(relay.store.database, said.chat), indent=2).decode()
    caption = relay.language_of(said.sender)(N_("Everything that I keep about you."))
    relay.send_file(said.chat, "carerelay-my-data.json", data, caption)


def offer_to_forget(relay: Relay, said: Said) -> None:
    _ = relay.language_of(said.sender)
    words = _(
        "This erases your questions, answers, roles and settings at once, and cannot be undone. Open questions will "
        "get no answer. It all leaves the trained models within {models} days and the backups within {backups}. What "
        "you wrote in Telegram yourself is yours to delete there."
    ).format(models=DAYS_TO_LEAVE_MODELS, backups=DAYS_TO_LEAVE_BACKUPS)
    relay.reply(said, Message([words], [[button(_("Erase everything"), "forget", said.chat)]]))


def forget(relay: Relay, press: Press, person: int) -> str:
    if person != press.sender.id:
        raise Refusal(N_("That button is for somebody else."))
    store, farewell = relay.store, relay.language_of(press.sender)(N_("Done. Your data is erased."))
    for ping in store.pings.open_for(person):
        waves.hand_on(relay, ping, "cancelled")
    for reply in store.replies.standing_by(person):
        if store.threads[reply.thread].state == "open":
            retracting.take_down(relay, reply, hidden=False)
    touched = relay.touched | store.erasure.forget(person, relay.clock(), blank())
    relay.touched = {number for number in touched if store.threads.get(number)}
    relay.recent.forget(person)
    relay.dispatch_due = True
    relay.say(person, farewell)
    return N_("Erased.")


def erase_expired(relay: Relay) -> int:
    """A few at a time, so that nothing else waits long. Returns how many."""
    if not relay.policy.retention_days:
        return 0
    cutoff = relay.clock() - timedelta(days=relay.policy.retention_days)
    threads = relay.store.threads.ended_before(cutoff, EXPIRED_AT_ONCE)
    for thread in threads:
        relay.store.erasure.erase_question(thread.question, None)
    return len(threads)
