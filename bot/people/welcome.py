"""First contact: the community's terms, and the one question about learning."""

from dataclasses import replace

from bot.happenings import Press, Said
from bot.language import N_, Translate
from bot.messages import Line, Message, bold, button, italic
from bot.people import applying, invitations
from bot.relay import Relay
from storage.people import Person


def start(relay: Relay, said: Said) -> None:
    if said.text.startswith(invitations.PREFIX):
        invitations.accept(relay, said)
    person, _ = relay.store.people[said.chat], relay.language_of(said.sender)
    relay.store.people.update(person, saw_terms=True)
    relay.dispatch_due = True
    lines: list[Line | str] = [
        bold(_("Welcome to CareRelay.")),
        _("Write your health question here, and I will pass it to this community's doctors without your name."),
        bold(_("The terms")),
        relay.worded(N_("• This is not an emergency service. If it is urgent, call {emergency}."), said.sender),
        _("• Answers come from volunteers. They are general information, not a consultation."),
        _("• Your question is stored, and read by approved helpers and moderators."),
        _("• If it looks like an emergency, a moderator may see your name and write to you."),
        _("• Helpers keep what they read to themselves."),
        _("• /privacy says what is kept, and how to erase it."),
        relay.policy.terms,
        _("You are an approved helper, so questions will come here. Set quiet hours with /hours.")
        if relay.role_of(person.id)
        else _("Clinician, patient or carer? Send /apply to help others. /help lists everything."),
        italic("" if relay.moderators() else _no_moderator(person, _)),
    ]
    relay.reply(said, Message(lines))
    if not person.consent_asked:
        relay.store.people.update(person, consent_asked=True)
        relay.reply(said, _consent_question(_))
    if said.text == "apply":
        applying.offer_roles(relay, said)


def apply(relay: Relay, said: Said) -> None:
    """Nobody is pinged before they have seen the terms, and a chat that outlasts /forget has no new /start."""
    if not relay.store.people[said.chat].saw_terms:
        start(relay, replace(said, text=""))
    applying.offer_roles(relay, said)


def _no_moderator(person: Person, _: Translate) -> str:
    return _("There is no moderator yet. If you run this bot, set CARERELAY_OWNER={id}.").format(id=person.id)


def ask_consent(relay: Relay, said: Said) -> None:
    relay.reply(said, _consent_question(relay.language_of(said.sender)))


def set_consent(relay: Relay, press: Press, agreed: bool) -> None:
    person, _ = relay.meet(press.sender), relay.language_of(press.sender)
    relay.store.people.update(person, consent=agreed, consent_asked=True, consent_changed_at=relay.clock())
    state = _("Thank you. I may learn from your messages.") if agreed else _("I will not learn from your messages.")
    relay.replace_pressed(press, state + " " + _("/learning changes this."))


def _consent_question(_: Translate) -> Message:
    words = _(
        "May I learn from your questions and answers in this community, to pick departments and helpers better? "
        "You get the same help either way, and can change your mind at any time."
    )
    return Message([words], [[button(_("Yes, you may"), "consent", 1), button(_("No"), "consent", 0)]], silent=True)
