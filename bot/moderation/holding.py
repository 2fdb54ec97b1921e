"""A peer's answer that may do harm waits for a pinged clinician or a moderator to publish or reject it."""

import math

from bot.core import permissions
from bot.core.audit_log import log_action
from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress
from bot.core.messenger import Place
from bot.core.outgoing import Line, Message, bold, button, naming, of_person, of_question, preview, quote
from bot.core.permissions import Refusal
from bot.core.pickers import short_key
from bot.core.quiet_hours import is_quiet
from bot.core.translation import N_
from bot.matching.live_engines import EngineContext
from bot.members import availability
from bot.questions import answering, retracting
from bot.questions.follow_ups import is_available
from bot.questions.harm_check import held_reason
from bot.questions.messages.answer import attribution
from bot.questions.messages.ping import is_readable
from bot.questions.messages.question_text import question_for_helpers
from storage.tables.accounts import Account
from storage.tables.outbox import MessageKind, Priority
from storage.tables.replies import Reply
from storage.tables.threads import Thread


def sync_held(ctx: EngineContext, thread: Thread) -> None:
    """Puts each held reply before its reviewers, and shows them how it ended."""
    for reply in ctx.store.replies.of_thread(thread.id):
        if reply.review is None:
            continue
        is_waiting = reply.review == "held" and not reply.retracted and thread.state != "withdrawn"
        reviewers = _reviewers(ctx, thread, reply) if is_waiting else []
        posts = [post for post in ctx.store.outbox.about(MessageKind.HELD, reply.id) if post.part == 0]
        first_shown = {post.chat: post.id for post in posts if post.serial == _round(reply)}
        for post in posts:
            # One that showed earlier words loses its buttons, so that nobody publishes what they have not read.
            is_current = post.chat in reviewers and post.id >= first_shown.get(post.chat, math.inf)
            ctx.messenger.rewrite(
                post, held_message(ctx, reply, post.chat) if is_current else _outcome(ctx, reply, post.chat)
            )
        for reviewer in reviewers:
            send_for_review(ctx, reply, reviewer, _round(reply))


def send_for_review(ctx: EngineContext, reply: Reply, reviewer: int, serial: int | None = None) -> None:
    """Sends a held reply with its media. With a `serial`, it sends only what the reviewer does not have under it."""
    if reviewer == ctx.store.threads[reply.thread].asker:
        words = N_("An answer to your own question, #{number}, is waiting for somebody else to check it.")
        ctx.messenger.send(reviewer, ctx.i18n.translate(words, reviewer, number=reply.thread))
        return
    message = held_message(ctx, reply, reviewer)
    ctx.messenger.send(
        reviewer,
        message,
        MessageKind.HELD,
        reply.id,
        thread=reply.thread,
        priority=Priority.ANSWER,
        anew=True,
        serial=serial,
    )
    for attachment in ctx.store.attachments.anchored_at(reply.chat, reply.message):
        ctx.messenger.copy(attachment, Place(reviewer), reply.thread, Priority.ANSWER)


def held_message(ctx: EngineContext, reply: Reply, reviewer: int) -> Message:
    _ = ctx.i18n.for_reader(reviewer)
    thread = ctx.store.threads[reply.thread]
    person = ctx.store.people.get(reviewer)
    is_public = reply.chat < 0
    lines: list[Line | str] = [
        bold(_("✋ An answer to #{number} needs checking").format(number=thread.id)),
        quote(preview(question_for_helpers(ctx.store, thread).text, 300), of_question(thread)),
        _("From {who}:").format(who=attribution(reply, _, signed=False)),
        quote(reply.content, of_person(reply.sender)),
        _(held_reason(reply.text, ctx)),
        _("It is already public in the group, but cannot be accepted.")
        if is_public
        else _("The asker has not seen these words.")
        if reply.text
        else "",
    ]
    key = short_key(reply.text)
    buttons = [button(_("Publish"), "publish", reply.id, key), button(_("Reject"), "reject", reply.id)]
    return Message(lines, [buttons], silent=bool(person and is_quiet(person.quiet_hours, ctx.clock())))


def publish_pressed(ctx: EngineContext, press: ButtonPress, id: int, key: str) -> str:
    return publish(ctx, press.sender.id, id, key)


def reject_pressed(ctx: EngineContext, press: ButtonPress, id: int) -> str:
    return reject(ctx, press.sender.id, id)


def publish(ctx: EngineContext, reviewer: int, id: int, key: str) -> str:
    """Lets a held reply go on. `key` stands for its words as the reviewer saw them, since its author can edit them."""
    reply = _for_review(ctx, reviewer, id)
    if reply.review != "published":
        permissions.visible_reply(ctx.store, id)
        if key != short_key(reply.text):
            raise Refusal(N_("Its author has changed it. Please read it again."))
        answering.release(ctx, reply)
        log_action(ctx, reviewer, "publish", person=reply.sender, thread=reply.thread)
    return N_("Published.")


def reject(ctx: EngineContext, reviewer: int, id: int) -> str:
    reply = _for_review(ctx, reviewer, id)
    if reply.review == "published":
        raise Refusal(N_("Somebody has already published it. A moderator can still hide it."))
    if reply.review != "rejected":
        retracting.take_down(ctx, permissions.visible_reply(ctx.store, id), hidden=True)
        ctx.store.replies.update(reply, review="rejected")
        log_action(ctx, reviewer, "reject", person=reply.sender, thread=reply.thread)
        if reply.chat < 0:
            ctx.messenger.delete(reply.chat, reply.message)
        _count_rejection(ctx, ctx.store.people[reply.sender])
    return N_("Rejected.")


def _count_rejection(ctx: WriteContext, author: Account) -> None:
    if ctx.roles.role_of(author.id) != "peer":
        return
    ctx.store.people.update(author, rejections=author.rejections + 1)
    if author.rejections < ctx.policy.rejections_allowed or author.suspended:
        return
    ctx.store.people.update(author, suspended=True)
    availability.pause_until(ctx, author, availability.UNTIL_RESUMED)
    words = N_("Your questions are paused for now. A moderator will look at your answers, and be in touch.")
    ctx.messenger.send(author.id, ctx.i18n.translate(words, author.id))
    news = N_("I have paused {name}, a peer helper, after two rejected answers. Please resume or revoke them.")
    ctx.messenger.tell_moderators(
        lambda _: Message(
            [naming(_(news).format(name=author.name), of_person(author.id))],
            [[button(_("Resume"), "resume", author.id), button(_("Revoke"), "revoke", author.id)]],
        )
    )


def _reviewers(ctx: ReadContext, thread: Thread, reply: Reply) -> list[int]:
    """Returns the moderators and, unless it is public already, the clinicians who have the question."""
    pings = ctx.store.pings.of_thread(thread.id) if reply.chat > 0 else []
    doctors = [ping.helper for ping in pings if ping.role == "doctor" and is_readable(ctx, ping, thread)]
    present = [doctor for doctor in doctors if is_available(ctx, doctor, thread)]
    everyone = [one for one in dict.fromkeys(present + ctx.roles.moderators()) if one != thread.asker]
    # A moderator checks their own reply only if it would otherwise wait for ever.
    return [one for one in everyone if one != reply.sender] or everyone


def _for_review(ctx: ReadContext, reviewer: int, id: int) -> Reply:
    reply = ctx.store.replies.get(id)
    if reply is None or reply.review is None:
        raise Refusal(permissions.OUT_OF_DATE)
    thread = ctx.store.threads[reply.thread]
    # A moderator who asked the question is not shown its held answers, but may still settle them in the console.
    if reviewer not in (*_reviewers(ctx, thread, reply), *set(ctx.roles.moderators()) - {reply.sender}):
        raise Refusal(N_("Only a clinician who has the question, or a moderator, can do that."))
    return reply


def _outcome(ctx: ReadContext, reply: Reply, reader: int) -> str:
    if reply.review == "published":
        words = N_("The held answer to #{number} was published.")
    elif reply.review == "rejected":
        words = N_("The held answer to #{number} was rejected.")
    else:
        words = N_("The held answer to #{number} no longer needs you.")
    return ctx.i18n.translate(words, reader, number=reply.thread)


def _round(reply: Reply) -> int:
    """Returns a number for its present words, so that an edit that is held again makes a new message."""
    return int(short_key(reply.text), 16)
