"""An imported helper binds their Telegram account with a one-time link."""

import re

from bot.core import permissions
from bot.core.audit_log import log_action
from bot.core.context import WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Message, bold, button, naming
from bot.core.permissions import Refusal
from bot.core.translation import N_
from storage.tables.outbox import MessageKind, mention

PREFIX = "join_"
PAGE = 100


def list_invitations(ctx: WriteContext, incoming: IncomingMessage) -> None:
    moderator = permissions.require_moderator(ctx, incoming.sender)
    _ = ctx.i18n.for_reader(incoming.sender)
    page = max(int(incoming.text), 1) if re.fullmatch(r"[0-9]{1,6}", incoming.text) else 1
    found = ctx.store.members.invitations(PAGE + 1, (page - 1) * PAGE)
    lines = [
        naming(f"{one.name or one.id}: {ctx.bot.link(PREFIX + secret)}", mention("member", one.id))
        for one, secret in found[:PAGE]
    ]
    if not lines:
        none_left = N_("Every imported helper has a Telegram account already.")
        raise Refusal(none_left if page == 1 else N_("There are no more links."))
    log_action(ctx, moderator, "list-invitations")
    warning = _("Send each link only to its owner. Whoever opens it first becomes that helper.")
    more = _("For the next ones, send /invitations {page}.").format(page=page + 1) if len(found) > PAGE else ""
    ctx.messenger.reply(incoming, Message([bold(warning), *lines, more]))


def accept(ctx: WriteContext, incoming: IncomingMessage) -> None:
    secret = incoming.text.removeprefix(PREFIX)
    own = ctx.store.members.of_person(incoming.chat)
    if own and own.role != "patient" and not ctx.store.members.is_invitation(secret):
        # They have opened their link a second time.
        return
    if ctx.roles.role_of(incoming.chat):
        raise Refusal(N_("You are a helper already, so that invitation is still unused."))
    try:
        member = ctx.store.members.bind(secret, incoming.chat)
    except ValueError:
        raise Refusal(N_("Your account already belongs to another imported member. Please ask a moderator.")) from None
    if member is None:
        raise Refusal(N_("That invitation has been used, or does not exist. Please ask a moderator."))
    words = N_("{name} has used the invitation for {member}.")
    waiting = "" if member.verified else N_("They get no questions until you approve them.")
    ctx.messenger.tell_moderators(
        lambda _: Message(
            [
                _(words).format(name=ctx.store.people[incoming.chat].name, member=member.name or member.id),
                waiting and _(waiting),
            ],
            [[button(_("Review"), "person", incoming.chat)]],
        ),
        MessageKind.INVITATION_USED,
        incoming.chat,
    )
