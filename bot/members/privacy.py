"""What is kept about a person: they can read about it, have it, and erase it."""

from datetime import timedelta

from pydantic_core import to_json

from bot.core.context import WriteContext
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.outgoing import Line, Message, bold, button, naming, of_person
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.emergencies import alerts
from bot.matching.live_engines import EngineContext
from bot.questions import retracting, waves
from jobs.schedule import DAYS_TO_LEAVE_BACKUPS, DAYS_TO_LEAVE_MODELS
from storage.privacy.erasure import ERASED_MARK
from storage.privacy.personal_data import personal_data
from storage.tables.alerts import Alert
from storage.tables.outbox import MessageKind, Priority

EXPIRED_AT_ONCE = 200


def explain(ctx: WriteContext, incoming: IncomingMessage) -> None:
    _ = ctx.i18n.for_reader(incoming.sender)
    days = ctx.policy.retention_days
    lines: list[Line | str] = [
        bold(_("What I keep")),
        _("• Your Telegram id, name and language; your questions, answers and follow-ups; any application or stage."),
        _("• Photos, files and voice stay with Telegram. I keep only which message they were in."),
        _("• I may transcribe voice and video notes, on this server alone. The words are then treated as typed ones."),
        _("• Other talk in a group is checked for emergencies and not kept, unless it raises an alert or a doubt."),
        _("• For that check I hold your last few messages in memory for ten minutes."),
        bold(_("Who sees it")),
        _("• Helpers and moderators read your question without your name. A group question is public in that group."),
        _("• In a possible emergency, the moderator who handles it can see your name."),
        _("• Moderators can read a message that I doubt: with your name if it is from a group, and otherwise without."),
        _("• I learn from your messages only if you agree. /learning changes that."),
        _("• If you answer questions, I count how often and how quickly, without your words, to choose whom to ask."),
        bold(_("For how long")),
        _("• A question is erased {days} days after it ends.").format(days=days)
        if days
        else _("• Questions are kept until you erase them."),
        _("• A doubtful message stays on the moderators' list for two days at most."),
        _("• /mydata sends you everything that I keep about you. /forget erases it."),
    ]
    ctx.messenger.reply(incoming, Message(lines))


def send_personal_data(ctx: WriteContext, incoming: IncomingMessage) -> None:
    data = to_json(personal_data(ctx.store.database, incoming.chat), indent=2).decode()
    caption = ctx.i18n.translate(N_("Everything that I keep about you."), incoming.sender)
    ctx.messenger.send_file(incoming.chat, "carerelay-my-data.json", data, caption)


def offer_to_forget(ctx: WriteContext, incoming: IncomingMessage) -> None:
    _ = ctx.i18n.for_reader(incoming.sender)
    words = _(
        "This erases your questions, answers, roles and settings at once, and cannot be undone. Open questions will "
        "get no answer. It all leaves the trained models within {models} days and the backups within {backups}. What "
        "you wrote in Telegram yourself is yours to delete there."
    ).format(models=DAYS_TO_LEAVE_MODELS, backups=DAYS_TO_LEAVE_BACKUPS)
    caution = N_(
        "This also erases your open emergency, so no moderator can reach you about it. "
        "If it is urgent, call {emergency}."
    )
    lines = [
        # It is theirs, so that its button goes with the rest.
        naming(words, of_person(incoming.chat)),
        bold(ctx.i18n.translate(caution, incoming.sender) if ctx.store.alerts.open_about(incoming.chat) else ""),
    ]
    ctx.messenger.reply(incoming, Message(lines, [[button(_("Erase everything"), "forget", incoming.chat)]]))


def forget(ctx: EngineContext, press: ButtonPress, person: int) -> str:
    if person != press.sender.id:
        raise Refusal(N_("That button is for somebody else."))
    store = ctx.store
    is_first_tap = store.people.get(person) is not None
    emergencies = store.alerts.open_about(person)
    # The advice is erased with its question, so the number is given again.
    farewell = [N_("Done. Your data is erased."), *([N_("If it is urgent, call {emergency}.")] if emergencies else [])]
    message = Message([ctx.i18n.translate(words, press.sender) for words in farewell])
    for alert in emergencies:
        _tell_it_is_gone(ctx, alert)
    for ping in store.pings.open_for(person):
        waves.replace_ping(ctx, ping, "cancelled")
    for reply in store.replies.visible_by(person):
        if store.threads[reply.thread].state == "open":
            retracting.take_down(ctx, reply, hidden=False)
    had_own_menu = bool(store.outbox.about(MessageKind.MENU, person))
    touched = ctx.changes.threads | store.erasure.forget(person, ctx.clock())
    ctx.changes.threads = {number for number in touched if store.threads.get(number)}
    ctx.recent.forget(person)
    ctx.changes.dispatch_due = True
    for alert in store.alerts.all_open():
        alerts.show(ctx, alert)
    if is_first_tap:
        ctx.messenger.send(person, message, MessageKind.FAREWELL)
    if had_own_menu:
        ctx.messenger.set_menu(person, [], MessageKind.FAREWELL)
    return N_("Erased.")


def _tell_it_is_gone(ctx: WriteContext, alert: Alert) -> None:
    """Tells an emergency's owner, or else all who were alerted. Blanking their copies would notify nobody."""
    words = N_("The person in this emergency has erased their data, so it is gone. What you write cannot reach them.")
    copies = {post.chat: post.message for post in ctx.store.outbox.about(MessageKind.ALERT, alert.id) if post.message}
    for moderator in ctx.roles.moderators():
        if moderator == alert.taken_by or (moderator in copies and not alert.taken_by):
            notice = f"{ERASED_MARK} {ctx.i18n.translate(words, moderator)}"
            ctx.messenger.send(
                moderator, notice, MessageKind.ERASED, reply_to=copies.get(moderator), priority=Priority.EMERGENCY
            )


def erase_expired(ctx: WriteContext) -> int:
    """Erases a batch of the questions and alerts that are past retention, and returns how many."""
    store = ctx.store
    if not ctx.policy.retention_days:
        return 0
    cutoff = ctx.clock() - timedelta(days=ctx.policy.retention_days)
    store.erasure.take_back_orphans(cutoff)
    questions = [thread.question for thread in store.threads.ended_before(cutoff, EXPIRED_AT_ONCE)]
    questions += store.history.expired_imports(cutoff, EXPIRED_AT_ONCE)
    quoting = {number for id in questions for number in store.erasure.erase_question(id)}
    ctx.changes.threads |= {number for number in quoting if store.threads.get(number)}
    ended = store.alerts.expired(cutoff, EXPIRED_AT_ONCE)
    for alert in ended:
        store.erasure.erase_alert(alert.id)
    return len(questions) + len(ended)
