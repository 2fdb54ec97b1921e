"""Which replies may do harm, and so wait for review."""

import re

from bot.core.events import IncomingMessage
from bot.core.translation import N_
from bot.matching.live_engines import EngineContext
from engines.text.segmenter import HAN, normalise
from storage.tables.replies import Reply


def why_held(ctx: EngineContext, text: str) -> str:
    """Returns why words would wait for review if they were not a clinician's, or nothing."""
    check = ctx.engines.check_reply(text)
    if check.hold:
        return N_("It may be harmful advice.") if check.dangerous else N_("It may be selling something.")
    words = normalise(text)
    for watched in map(normalise, ctx.policy.watched_words):
        # A watched word may be a stem, such as "detox", but not the tail of another word. Chinese has no such edges.
        if re.search(re.escape(watched) if HAN.search(watched) else rf"(?<!\w){re.escape(watched)}", words):
            return N_("It has a watched word.")
    return ""


def held_reason(text: str, ctx: EngineContext) -> str:
    """Returns what a reviewer is told about a reply that is being held."""
    if not text:
        return N_("It is an attachment with no words, so it could not be checked. Please look at it.")
    return why_held(ctx, text) or N_("It could not be checked, or its author has had another answer held.")


def needs_review(ctx: EngineContext, reply: Reply, incoming: IncomingMessage) -> bool:
    """Returns whether a reply waits. `incoming` is the message that it was written or edited in."""
    if ctx.roles.role_of(reply.sender) == "doctor":
        return False
    # What follows a held or rejected reply may be the same advice, in words that pass alone.
    follows_one = reply.kind != "ack" and any(
        one.sender == reply.sender and one.review in ("held", "rejected")
        for one in ctx.store.replies.of_thread(reply.thread)
    )
    is_unchecked = incoming.unheard or (incoming.private and not reply.text)
    return is_unchecked or follows_one or ctx.store.people[reply.sender].suspended or bool(why_held(ctx, reply.text))
