"""Everything that the page shows, as JSON. Text travels with its entities, never as HTML."""

from collections.abc import Sequence

from bot.sandbox.group import Group
from bot.sandbox.message import ChatMessage
from bot.sandbox.page.attachments import attachment_of
from bot.sandbox.page.pane import Pane, message_key
from bot.sandbox.page.story import Story
from bot.sandbox.person import DEEP_LINK, Person
from bot.sandbox.wire import Json


def snapshot(panes: Sequence[Pane], story: Story) -> Json:
    return {"panes": [_pane(pane) for pane in panes], "story": _story(story)}


def _pane(pane: Pane) -> Json:
    return {
        "key": pane.key,
        "title": pane.title,
        "subtitle": pane.subtitle,
        "column": pane.column or pane.key,
        "chatId": pane.chat.id,
        "isGroup": isinstance(pane.chat, Group),
        "people": [_person(person, pane) for person in pane.people],
        "messages": [_message(message) for message in pane.chat.history],
        "lastPress": _last_press(pane) if pane.presses else None,
    }


def _person(person: Person, pane: Pane) -> Json:
    menu = person.world.menus.shown_to(person.id, pane.chat.id, person.language)
    return {"id": person.id, "name": person.name, "commands": [command.model_dump() for command in menu]}


def _message(message: ChatMessage) -> Json:
    return _quotation(message) | {
        "text": message.text,
        "attachment": attachment_of(message),
        "fromBot": message.from_bot,
        "date": message.date,
        "edited": message.edits > 0,
        "entities": [entity | _link(entity) for entity in message.content.entities],
        "keyboard": [[{"label": button["text"]} | _link(button) for button in row] for row in message.keyboard],
        "replyTo": _quotation(message.reply_to) if message.reply_to else None,
        "forcesReply": message.forces_reply,
        "placeholder": message.markup.get("input_field_placeholder"),
    }


def _quotation(message: ChatMessage) -> Json:
    attachment = attachment_of(message)
    return {
        "key": message_key(message),
        "senderId": message.sender_id,
        "sender": message.sender["first_name"],
        "summary": message.text or (attachment["name"] if attachment else "(attachment)"),
    }


def _link(owner: Json) -> Json:
    """Returns a link's address for the page.

    A link to the bot is followed inside the sandbox; only other web links are left to the browser.
    """
    url = owner.get("url", "")
    if DEEP_LINK.fullmatch(url):
        return {"botLink": url}
    return {"webLink": url} if url.startswith("http") else {}


def _last_press(pane: Pane) -> Json:
    press = pane.presses[-1]
    return {
        "number": len(pane.presses),
        "message": message_key(press.message),
        "label": press.label,
        "answered": press.outcome.answered,
        "answer": press.outcome.answer,
    }


def _story(story: Story) -> Json:
    spotlight = story.spotlight
    return {
        "length": len(story.steps),
        "done": story.steps_done,
        "busy": story.busy,
        "problem": story.problem,
        "spotlight": spotlight
        and {
            "number": spotlight.number,
            "caption": spotlight.step.caption,
            "pane": spotlight.step.pane,
            "message": spotlight.message and message_key(spotlight.message),
            "button": spotlight.button,
        },
    }
