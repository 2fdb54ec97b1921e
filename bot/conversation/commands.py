"""The commands. This one table drives their handling, /help and Telegram's menu."""

from collections.abc import Callable, Set
from dataclasses import dataclass, replace
from typing import Literal

from bot.conversation import cancelling, new_questions
from bot.core.context import ReadContext, WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Button, Line, Message, bold, italic
from bot.core.permissions import Refusal
from bot.core.translation import N_, Translate
from bot.library import searching
from bot.matching.live_engines import EngineContext
from bot.members import availability, consent, invitations, journey, privacy, role_changes, welcome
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
    """Whose /help and menu list it. Each use case checks the sender itself."""
    acts: bool = False
    """Whether it changes something with no further word. Anybody can make a link, so a link never runs it."""

    def works_in(self, private: bool) -> bool:
        return self.where in ("anywhere", "private" if private else "group")


def _help(ctx: WriteContext, incoming: IncomingMessage) -> None:
    _ = ctx.i18n.for_reader(incoming.sender)
    person = incoming.sender.id if incoming.sender else 0
    titles = {
        "everyone": _("I pass health questions to people who can help. I give no medical advice myself."),
        "helpers": _("As a helper"),
        "moderators": _("As a moderator"),
    }
    audiences = _audiences(ctx, person) if incoming.private else {"everyone"}
    sections = {who: title for who, title in titles.items() if who in audiences}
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


def _start(ctx: EngineContext, incoming: IncomingMessage) -> None:
    """Welcomes someone. If they came by a link that names a command, it goes on with that command."""
    name = incoming.text
    command = COMMANDS.get(name) if name != "start" else None
    if command is None or not ctx.store.people[incoming.chat].saw_terms:
        welcome.start(ctx, incoming)
    if command and command.acts:
        _ = ctx.i18n.for_reader(incoming.sender)
        ctx.messenger.reply(incoming, Message([_("You can send that here:"), f"/{name} — {_(command.description)}"]))
    elif command:
        run_command(ctx, replace(incoming, command=name, text=""))


COMMANDS: dict[str, Command] = {
    "ask": Command(new_questions.prompt_for_question, N_("Ask a health question"), "anywhere"),
    "help": Command(_help, N_("What I can do"), "anywhere"),
    "faq": Command(searching.search, N_("Search the answers that clinicians have approved"), "anywhere"),
    "start": Command(_start, N_("The welcome and the terms")),
    "apply": Command(welcome.apply, N_("Offer to help, as a clinician, patient or carer")),
    "cancel": Command(cancelling.cancel, N_("Stop what you are filling in"), acts=True),
    "learning": Command(consent.ask_again, N_("Choose whether I learn from your messages")),
    "journey": Command(journey.show, N_("Say which stage you are at")),
    "language": Command(welcome.offer_languages, N_("Choose my language")),
    "privacy": Command(privacy.explain, N_("What I keep about you")),
    "mydata": Command(privacy.send_personal_data, N_("Get a copy of your data")),
    "forget": Command(privacy.offer_to_forget, N_("Erase your data")),
    "offers": Command(groups.toggle_offers, N_("Turn my offers of help in groups off or on"), "anywhere", acts=True),
    "queue": Command(queue.show_queue, N_("Questions waiting for an answer"), who="helpers"),
    "pause": Command(availability.pause, N_("Take a break from questions"), who="helpers", acts=True),
    "resume": Command(availability.resume, N_("Get questions again"), who="helpers", acts=True),
    "hours": Command(availability.set_hours, N_("Set your quiet hours"), who="helpers"),
    "wake": Command(
        availability.toggle_waking, N_("Let me wake you for emergencies, or not"), who="helpers", acts=True
    ),
    "departments": Command(doctor_departments.show_own, N_("Change your departments"), who="helpers"),
    "name": Command(availability.toggle_name, N_("Show or hide your name on answers"), who="helpers", acts=True),
    "cap": Command(availability.set_cap, N_("How many open questions you can hold"), who="helpers"),
    "digest": Command(
        availability.toggle_digest, N_("One list a day instead of pings, or back"), who="helpers", acts=True
    ),
    "reads": Command(availability.set_languages, N_("Name the languages that you read"), who="helpers"),
    "review": Command(
        chat_review.show_review, N_("What needs a moderator now, or one question by its number"), who="moderators"
    ),
    "duty": Command(duty.set_duty, N_("Set the hours when alerts come to you first"), who="moderators"),
    "console": Command(console_link.send_console_link, N_("Get a link to the console"), who="moderators"),
    "settings": Command(community_settings.show, N_("The community's settings"), who="moderators"),
    "retrain": Command(retraining.retrain_command, N_("Retrain the models now"), who="moderators", acts=True),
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


def menu(audiences: Set[str], private: bool, _: Translate) -> list[tuple[str, str]]:
    return [
        (name, _(one.description)) for name, one in COMMANDS.items() if one.who in audiences and one.works_in(private)
    ]


def sync_menu(ctx: WriteContext, id: int) -> None:
    """Gives someone a menu of their own, if their roles or chosen language make it differ from everybody's."""
    person = ctx.store.people.get(id)
    if person and person.reachable:
        audiences = _audiences(ctx, id)
        is_own = len(audiences) > 1 or person.chosen_language
        ctx.messenger.set_menu(id, menu(audiences, True, ctx.i18n.for_reader(id)) if is_own else [])


def _audiences(ctx: ReadContext, person: int) -> set[str]:
    belongs = {"everyone": True, "helpers": ctx.roles.role_of(person), "moderators": person in ctx.roles.moderators()}
    return {audience for audience, does in belongs.items() if does}
