"""First contact: the terms, the consent to learning, and the choice of language."""

from dataclasses import replace

from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.outgoing import Line, Message, bold, button, italic
from bot.core.permissions import OUT_OF_DATE, Refusal
from bot.core.translation import N_, Translate
from bot.matching.languages import language_name
from bot.members import applying, invitations
from storage.store import Store
from storage.tables.accounts import Account


def start(ctx: WriteContext, incoming: IncomingMessage) -> None:
    if incoming.text.startswith(invitations.PREFIX):
        invitations.accept(ctx, incoming)
    person = ctx.store.people[incoming.chat]
    _ = ctx.i18n.for_reader(incoming.sender)
    ctx.store.people.update(person, saw_terms=True)
    ctx.changes.dispatch_due = True
    lines: list[Line | str] = [
        bold(_("Welcome to CareRelay.")),
        _(_greeting(ctx, person.id)),
        bold(_("The terms")),
        ctx.i18n.translate(
            N_("• This is not an emergency service. If it is urgent, call {emergency}."), incoming.sender
        ),
        _("• Answers come from volunteers. They are general information, not a consultation."),
        _("• Your question is stored, and read by approved helpers and moderators."),
        _("• If it looks like an emergency, a moderator may see your name and write to you."),
        _("• Helpers keep what they read to themselves."),
        _("• /privacy says what is kept, and how to erase it."),
        ctx.policy.terms,
        _("/help lists everything, and /ask puts a question of your own.")
        if _is_a_helper(ctx.store, person.id)
        else _("Clinician, patient or carer? Send /apply to help others. /help lists everything."),
        italic("" if ctx.roles.moderators() else _no_moderator(person, _)),
    ]
    ctx.messenger.reply(incoming, Message(lines))
    if not person.consent_asked:
        ctx.store.people.update(person, consent_asked=True)
        ctx.messenger.reply(incoming, _consent_question(_))


def _greeting(ctx: ReadContext, person: int) -> str:
    if ctx.roles.role_of(person):
        return N_("You are an approved helper, so questions will come here. Set quiet hours with /hours.")
    if _is_a_helper(ctx.store, person):
        return N_("Thank you for joining as a helper. Questions will come here once a moderator has approved you.")
    return N_("Write your health question here, and I will pass it to this community's doctors without your name.")


def _is_a_helper(store: Store, person: int) -> bool:
    """Returns whether they are one, or are waiting to be approved."""
    member = store.members.of_person(person)
    return member is not None and member.role != "patient" and not store.members.is_revoked(member.id)


def apply(ctx: WriteContext, incoming: IncomingMessage) -> None:
    """Starts an application, after the terms if they are unseen.

    Nobody is pinged before they have seen the terms, and a chat that outlasts /forget has no new /start.
    """
    if not ctx.store.people[incoming.chat].saw_terms:
        start(ctx, replace(incoming, text=""))
    applying.offer_roles(ctx, incoming)


def _no_moderator(person: Account, _: Translate) -> str:
    return _("There is no moderator yet. If you run this bot, set CARERELAY_OWNER={id}.").format(id=person.id)


def ask_consent(ctx: WriteContext, incoming: IncomingMessage) -> None:
    ctx.messenger.reply(incoming, _consent_question(ctx.i18n.for_reader(incoming.sender)))


def set_consent(ctx: WriteContext, press: ButtonPress, agreed: bool) -> None:
    person = ctx.register(press.sender)
    _ = ctx.i18n.for_reader(press.sender)
    ctx.store.people.update(person, consent=agreed, consent_asked=True, consent_changed_at=ctx.clock())
    state = _("Thank you. I may learn from your messages.") if agreed else _("I will not learn from your messages.")
    ctx.messenger.replace_pressed(press, state + " " + _("/learning changes this."))


def _consent_question(_: Translate) -> Message:
    words = _(
        "May I learn from your questions and answers in this community, to pick departments and helpers better? "
        "You get the same help either way, and can change your mind at any time."
    )
    return Message([words], [[button(_("Yes, you may"), "consent", 1), button(_("No"), "consent", 0)]], silent=True)


def offer_languages(ctx: WriteContext, incoming: IncomingMessage) -> None:
    _ = ctx.i18n.for_reader(incoming.sender)
    rows = [[button(language_name(tag), "language", tag)] for tag in ctx.i18n.catalogues.languages]
    ctx.messenger.reply(
        incoming, Message([_("Which language shall I use?")], [*rows, [button(_("As in Telegram"), "language", "")]])
    )


def choose_language(ctx: WriteContext, press: ButtonPress, tag: str) -> None:
    if tag and tag not in ctx.i18n.catalogues.languages:
        raise Refusal(OUT_OF_DATE)
    ctx.store.people.update(ctx.register(press.sender), chosen_language=tag or None)
    ctx.changes.people.add(press.sender.id)
    ctx.messenger.replace_pressed(press, ctx.i18n.translate(N_("I will use this language."), press.sender))
