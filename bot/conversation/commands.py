"""The commands. This one table drives their handling, /help and Telegram's menu."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from bot.conversation import new_questions
from bot.core.context import WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Button, Line, Message, bold, italic
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.library import searching
from bot.matching.live_engines import EngineContext
from bot.members import applying, availability, invitations, journey, privacy, role_changes, welcome
from bot.moderation import (
    chat_review,
    community_settings,
    console_link,
    doctor_departments,
    duty,
    groups,
    people,
    retraining,
)
from bot.moderation.people import as_command
from bot.questions import queue


@dataclass(frozen=True)
class Command:
    run: Callable[[EngineContext, IncomingMessage], None]
    description: str
    where: Literal["private", "group", "anywhere"] = "private"
    who: Literal["everyone", "helpers", "moderators"] = "everyone"
    """Whose /help lists it. Each use case checks the sender itself."""

    def works_in(self, private: bool) -> bool:
        return self.where in ("anywhere", "private" if private else "group")


def _help(ctx: WriteContext, incoming: IncomingMessage) -> None:
    _ = ctx.i18n.for_reader(incoming.sender)
    person = incoming.sender.id if incoming.sender else 0
    sections = {"everyone": _("I pass health questions to people who can help. I give no medical advice myself.")}
    if incoming.private and ctx.roles.role_of(person):
        sections["helpers"] = _("As a helper")
    if incoming.private and person in ctx.roles.moderators():
        sections["moderators"] = _("As a moderator")
    lines: list[Line | str] = []
    for who, title in sections.items():
        lines.append(bold(title))
        lines += [
            f"/{name} — {_(command.description)}"
            for name, command in COMMANDS.items()
            if command.who == who and (command.works_in(incoming.private) or who == "moderators")
        ]
    lines.append(ctx.i18n.translate(N_("If it is urgent, call {emergency}."), incoming.sender))
    ctx.messenger.reply(
        incoming, Message([*lines, italic(_("Your id: {id}").format(id=person) if incoming.private else "")])
    )


COMMANDS = {
    "ask": Command(new_questions.prompt_for_question, N_("Ask a health question"), "anywhere"),
    "help": Command(_help, N_("What I can do"), "anywhere"),
    "faq": Command(searching.search, N_("Search the answers that clinicians have approved"), "anywhere"),
    "start": Command(welcome.start, N_("The welcome and the terms")),
    "apply": Command(welcome.apply, N_("Offer to help, as a clinician, patient or carer")),
    "cancel": Command(applying.cancel, N_("Stop filling in an application")),
    "learning": Command(welcome.ask_consent, N_("Choose whether I learn from your messages")),
    "journey": Command(journey.show, N_("Say which stage you are at")),
    "language": Command(welcome.offer_languages, N_("Choose my language")),
    "privacy": Command(privacy.explain, N_("What I keep about you")),
    "mydata": Command(privacy.send_personal_data, N_("Get a copy of your data")),
    "forget": Command(privacy.offer_to_forget, N_("Erase your data")),
    "offers": Command(groups.toggle_offers, N_("Turn my offers of help in groups off or on"), "anywhere"),
    "queue": Command(queue.show_queue, N_("Questions waiting for an answer"), who="helpers"),
    "pause": Command(availability.pause, N_("Take a break from questions"), who="helpers"),
    "resume": Command(availability.resume, N_("Get questions again"), who="helpers"),
    "hours": Command(availability.set_hours, N_("Set your quiet hours"), who="helpers"),
    "wake": Command(availability.toggle_waking, N_("Let me wake you for emergencies, or not"), who="helpers"),
    "departments": Command(doctor_departments.show_own, N_("Change your departments"), who="helpers"),
    "name": Command(availability.toggle_name, N_("Show or hide your name on answers"), who="helpers"),
    "cap": Command(availability.set_cap, N_("How many open questions you can hold"), who="helpers"),
    "digest": Command(availability.toggle_digest, N_("One list a day instead of pings, or back"), who="helpers"),
    "reads": Command(availability.set_languages, N_("Name the languages that you read"), who="helpers"),
    "review": Command(chat_review.show_review, N_("What needs a moderator now"), who="moderators"),
    "duty": Command(duty.set_duty, N_("Set the hours when alerts come to you first"), who="moderators"),
    "console": Command(console_link.send_console_link, N_("Get a link to the console"), who="moderators"),
    "settings": Command(community_settings.show, N_("The community's settings"), who="moderators"),
    "retrain": Command(retraining.retrain_command, N_("Retrain the models now"), who="moderators"),
    "setup": Command(groups.set_up, N_("Turn me on or off in a group"), "group", "moderators"),
    "noticing": Command(groups.set_noticing, N_("Offer help unasked in a group: on or off"), "group", "moderators"),
    "people": Command(people.list_people, N_("Helpers, moderators and applications"), who="moderators"),
    "invitations": Command(invitations.list_invitations, N_("Links for imported helpers"), who="moderators"),
    "moderator": Command(as_command(role_changes.promote), N_("Make someone a moderator"), "anywhere", "moderators"),
    "revoke": Command(as_command(role_changes.revoke), N_("Take away someone's roles"), "anywhere", "moderators"),
    "ban": Command(people.as_ban_command(role_changes.ban), N_("Stop someone from using me"), "anywhere", "moderators"),
    "unban": Command(people.as_ban_command(role_changes.unban), N_("Lift a ban"), "anywhere", "moderators"),
}


def run_command(ctx: EngineContext, incoming: IncomingMessage) -> None:
    command = COMMANDS.get(incoming.command or "")
    if command is None:
        if incoming.private:
            raise Refusal(N_("I do not know that command. To ask a question, just write it. /help lists the rest."))
    elif command.works_in(incoming.private):
        command.run(ctx, incoming)
    elif incoming.private:
        raise Refusal(N_("Send that in the group."))
    else:
        _ = ctx.i18n.for_reader(incoming.sender)
        link = Button(_("Open our chat"), url=ctx.bot.link(incoming.command or ""))
        ctx.messenger.reply(incoming, Message([_("That works in our private chat.")], [[link]], silent=True))
