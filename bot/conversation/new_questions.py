"""A message becomes a question, if its sender may ask here."""

from dataclasses import replace

from bot.conversation import handled
from bot.conversation.situation import Intent
from bot.conversation.small_talk import gives_thanks, says_nothing
from bot.core.context import ReadContext, WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Button, Message
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.matching.live_engines import EngineContext
from bot.questions import admission, fragments, waves
from bot.questions.asking import open_thread
from bot.questions.fragments import question_at
from bot.questions.messages.moderator_summary import send_summary
from bot.questions.messages.question_text import without_contacts
from engines.screening.screener import Screening
from storage.rich_text import RichText
from storage.store import Store
from storage.tables.outbox import MessageKind
from storage.tables.threads import Thread

MOST_EARLIER_MESSAGES = 3


def meant_by_ask(store: Store, incoming: IncomingMessage) -> IncomingMessage:
    """Returns the sender's earlier message, with any new words, if this is an /ask in reply to it."""
    earlier = incoming.reply_to
    is_own = earlier and incoming.person and earlier.person == incoming.person and (earlier.text or earlier.media)
    if incoming.command != "ask" or earlier is None or not is_own:
        return incoming
    if question_at(store, earlier) and (incoming.text or incoming.media):
        return incoming
    words = RichText.join([earlier.content, RichText(incoming.text, incoming.formatting)])
    return replace(earlier.saying(words), command="ask", topic=incoming.topic, sent_at=incoming.sent_at)


def prompt_for_question(ctx: WriteContext, incoming: IncomingMessage) -> None:
    prompt = ctx.i18n.translate(N_("What is your question? Reply to this message with it."), incoming.sender)
    ctx.messenger.reply(incoming, Message([prompt], asks_for_reply=True), MessageKind.ASK_PROMPT, incoming.person)


def ask(ctx: EngineContext, incoming: IncomingMessage, screening: Screening, office: bool = False) -> Thread | None:
    """Opens the question. Returns None if the sender has been sent to the private chat instead."""
    group = ctx.store.groups.get(incoming.chat)
    if incoming.sender is None or not (incoming.private or (group and group.enabled)):
        _send_to_private_chat(ctx, incoming)
        return None
    check_may_ask(ctx, incoming, screening)
    if question_at(ctx.store, incoming):
        raise Refusal(N_("That message is already a question."))
    is_urgent_in_pieces = screening.urgent and incoming.text and screening.conversation.endswith(incoming.text)
    before = screening.conversation.removesuffix(incoming.text).strip() if is_urgent_in_pieces else ""
    words = RichText.join([RichText(before), incoming.content])
    is_advert = _is_advert(ctx, incoming.text, screening)
    thread = open_thread(ctx, incoming.saying(words), incoming.sender, office or is_advert, is_advert)
    if not is_urgent_in_pieces:
        # As additions, so that the card shows them and each can be taken out.
        for earlier in _lead_in(ctx, incoming):
            fragments.extend(ctx, earlier, thread)
            handled.record(ctx, earlier, Intent.MORE_OF_QUESTION, thread)
    if not ctx.store.history[thread.question].text:
        plea = ctx.i18n.translate(N_("Please add a few words, so that I can find the right doctor."), incoming.sender)
        ctx.messenger.tell_asker(thread, Message([plea], asks_for_reply=True))
    return thread


def check_may_ask(ctx: ReadContext, incoming: IncomingMessage, screening: Screening) -> None:
    person = incoming.person or 0
    if why := admission.barred(ctx, person, incoming.private):
        raise Refusal(why)
    if not screening.urgent and admission.has_asked_enough(ctx, person):
        raise Refusal(admission.TOO_MANY)


def take_back_if_advert(ctx: EngineContext, thread: Thread, screening: Screening) -> None:
    """Takes a question from its helpers and gives it to the moderators, if an edit has made it an advert."""
    is_with_helpers = thread.state == "open" and not (thread.office or thread.urgent)
    if is_with_helpers and _is_advert(ctx, ctx.store.history[thread.question].text, screening):
        waves.stop(ctx, thread)
        waves.end_pings(ctx, ctx.store.pings.open_in(thread.id), "cancelled")
        ctx.store.threads.update(thread, office=True, advert=True)
        send_summary(ctx, thread, ctx.roles.moderators())


def _is_advert(ctx: EngineContext, text: str, screening: Screening) -> bool:
    """Returns whether it sells something. A patient who asks about what they were sold uses the same words."""
    check = ctx.engines.check_reply(without_contacts(text))
    return check.selling and not ("ask_back" in check.may_be or screening.urgent or screening.doubt)


def _lead_in(ctx: WriteContext, incoming: IncomingMessage) -> list[IncomingMessage]:
    """Returns the messages just before a question that were too few words to be one, the oldest first."""
    found: list[IncomingMessage] = []
    for earlier in ctx.store.handled_messages.latest(incoming.person or 0, incoming.chat, MOST_EARLIER_MESSAGES):
        is_recent = 0 <= incoming.sent_at - earlier.sent_at < ctx.policy.fragment_gap.total_seconds()
        if earlier.message >= (incoming.message or 0):
            continue
        if earlier.intent != Intent.SMALL_TALK or not is_recent:
            break
        text = ctx.recent.text_of(incoming, earlier.message)
        message = IncomingMessage(incoming.chat, earlier.message, incoming.sender, text, sent_at=earlier.sent_at)
        if not (says_nothing(message) or gives_thanks(message)):
            found.insert(0, message)
    return found


def _send_to_private_chat(ctx: WriteContext, incoming: IncomingMessage) -> None:
    _ = ctx.i18n.for_reader(incoming.sender)
    if incoming.sender is None:
        why = _("I cannot take a question from an anonymous sender, but you can ask me in private.")
    else:
        why = _("I take questions in this group once a moderator has sent /setup. You can ask me in private now.")
    ctx.messenger.reply(incoming, Message([why], [[Button(_("Ask in private"), url=ctx.bot.link("ask"))]]))
