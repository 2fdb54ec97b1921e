"""The sandbox against the published Bot API reference."""

import json

import pytest

from bot.sandbox.parameters import BotCommand, ReplyParameters

PRIMITIVES = {"Integer": int, "String": str, "Boolean": bool, "Float": float}


@pytest.fixture(scope="module")
def reference(shared):
    return json.loads((shared / "telegram" / "api.json").read_text())


def conforms(value, type_name, reference):
    if type_name in PRIMITIVES:
        return type(value) is PRIMITIVES[type_name]
    if (item_type := type_name.removeprefix("Array of ")) != type_name:
        return isinstance(value, list) and all(conforms(item, item_type, reference) for item in value)
    described = reference["types"][type_name]
    if "subtypes" in described:
        return any(conforms(value, subtype, reference) for subtype in described["subtypes"])
    fields = {field["name"]: field for field in described.get("fields", [])}
    return (
        isinstance(value, dict)
        and {name for name in fields if fields[name]["required"]} <= value.keys() <= fields.keys()
        and all(any(conforms(value[name], kind, reference) for kind in fields[name]["types"]) for name in value)
    )


def test_methods_accept_only_real_parameters_and_all_required_ones(sandbox, reference):
    models = [(model, reference["methods"][method]) for method, (model, _) in sandbox.api.methods.items()]
    models += [(model, reference["types"][model.__name__]) for model in (BotCommand, ReplyParameters)]
    for model, described in models:
        fields = described.get("fields", [])
        required = {field["name"] for field in fields if field["required"]}
        assert required <= model.model_fields.keys() <= {field["name"] for field in fields}, described["name"]


async def test_every_method_returns_what_the_reference_describes(sandbox, reference, ann):
    called = set()

    async def call(method, **parameters):
        result = await sandbox.api.call(method, parameters)
        assert any(conforms(result, kind, reference) for kind in reference["methods"][method]["returns"]), result
        called.add(method)
        return result

    forum, old_group = sandbox.group("Forum", forum=True), sandbox.group("Old", supergroup=False)
    question = ann.say("/ask Why?", forum, topic=forum.topic("Heart"))
    card = await call(
        "sendMessage",
        chat_id=forum.id,
        text='<blockquote><a href="https://example.org">Why?</a></blockquote>',
        parse_mode="HTML",
        protect_content=True,
        reply_parameters={"message_id": question.id},
        reply_markup={"inline_keyboard": [[{"text": "Yes", "callback_data": "yes"}]]},
    )
    ann.press(forum.received[0], "Yes")
    ann.edit(question, "/ask How?")
    ann.block()
    old_group.remove_bot()
    old_group.add_bot()
    old_group.upgrade()
    on_card = {"chat_id": forum.id, "message_id": card["message_id"]}
    await call("getMe")
    await call("getUpdates")
    await call("answerCallbackQuery", callback_query_id="1")
    await call("editMessageReplyMarkup", **on_card)
    await call("editMessageText", text="Answered", **on_card)
    await call("copyMessage", from_chat_id=forum.id, **on_card)
    await call("sendDocument", chat_id=forum.id, document={"file_name": "a.json", "content": b"{}"})
    await call("deleteMessage", **on_card)
    await call("setMyCommands", commands=[{"command": "ask", "description": "Ask"}])
    await call("getMyCommands")
    await call("deleteMyCommands")
    await call("getChatMember", chat_id=forum.id, user_id=ann.id)
    await call("getFile", file_id=ann.speak(b"sound", 1, forum).extra_fields["voice"]["file_id"])
    await call("setWebhook", url=f"{sandbox.url}/hook")
    await call("getWebhookInfo")
    await call("deleteWebhook")
    assert called == sandbox.api.methods.keys()
