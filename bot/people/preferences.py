"""What moderators set for the whole community."""

from bot.happenings import Press, Said
from bot.language import Translate
from bot.life import access
from bot.messages import Message, bold, button, preview
from bot.people.moderating import log_action
from bot.people.preference_form import PREFERENCES, Preference
from bot.relay import Refusal, Relay
from engines.directory import Directory
from engines.records import Department


def show(relay: Relay, said: Said) -> None:
    access.moderator(relay, said.sender)
    _ = relay.language_of(said.sender)
    lines = [f"{_(one.title)}: {_value(relay, one, _)}" for one in PREFERENCES]
    rows = [[button(_(one.title), "set", place)] for place, one in enumerate(PREFERENCES)]
    relay.reply(said, Message([bold(_("Settings")), *lines], rows))


def pressed(relay: Relay, press: Press, place: int) -> None:
    if place >= len(PREFERENCES):
        raise Refusal(access.OUT_OF_DATE)
    _prompt(relay, access.moderator(relay, press.sender), place)


def ask_for_numbers(relay: Relay, moderator: int) -> None:
    for place, preference in enumerate(PREFERENCES[:2]):
        if not getattr(relay.policy, preference.name):
            _prompt(relay, moderator, place)
            return


def take_reply(relay: Relay, said: Said, place: int) -> None:
    moderator, preference = access.moderator(relay, said.sender), PREFERENCES[place]
    _ = relay.language_of(moderator)
    try:
        value = preference.read(said.text)
    except ValueError:
        _prompt(relay, moderator, place, _("I could not use that."))
        return
    if preference.name == "departments":
        _set_departments(relay, value)
    else:
        relay.store.preferences.set(preference.name, value)
        relay.load_policy()
    log_action(relay, moderator, "set", detail=preference.name)
    relay.reply(said, f"✓ {_(preference.title)}: {_value(relay, preference, _)}")
    if preference.name == "emergency_number" and value:
        ask_for_numbers(relay, moderator)


def _prompt(relay: Relay, moderator: int, place: int, complaint: str = "") -> None:
    words = relay.language_of(moderator)(PREFERENCES[place].prompt)
    relay.say(moderator, Message([complaint, words], asks_for_reply=True), "preference", place, anew=True)


def _set_departments(relay: Relay, names: list[str]) -> None:
    """One that is already known keeps its id, and so its doctors, labels and vocabulary."""
    known = {one.id: one for one in [*relay.engines.built_in_departments, *relay.engines.directory.departments]}
    directory = Directory(list(known.values()))
    translated = {
        relay.catalogues.translator(tag)(one.label): id
        for tag in relay.catalogues.languages
        for id, one in known.items()
    }
    ids = dict.fromkeys(directory.find(name) or translated.get(name) or name for name in names)
    relay.store.departments.replace([known.get(id) or Department(id=id, name=id) for id in ids])


def _value(relay: Relay, preference: Preference, _: Translate) -> str:
    if preference.name == "departments":
        return ", ".join(_(one.label) for one in relay.store.departments.all()) or _("the built-in list")
    match value := getattr(relay.policy, preference.name):
        case bool():
            return _("yes") if value else _("no")
        case list() | tuple():
            return ", ".join(map(_, value))
    return preview(str(value)) or _("none")
