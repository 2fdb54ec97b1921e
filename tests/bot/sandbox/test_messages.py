import html

import pytest
from hypothesis import given
from hypothesis import strategies as st
from telegram import ForceReply, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions, ReplyParameters
from telegram.error import BadRequest

from bot.sandbox.markup import parse


def keyboard(label="Yes", **action):
    return InlineKeyboardMarkup.from_button(InlineKeyboardButton(label, **action or {"callback_data": "yes"}))


async def test_html_becomes_text_and_entities(bot, ann):
    source = (
        ' 🩺 <b>Dr <i>Li</i></b> &lt;3 <a href="https://example.org/?a=1&amp;b=2">link</a> /help <code>/no</code>\n'
    )
    sent = await bot.send_message(ann.id, source, parse_mode="HTML")
    assert sent.text == ann.received[0].text == "🩺 Dr Li <3 link /help /no"
    assert ann.received[0].html == source
    assert [(entity.type, text) for entity, text in sent.parse_entities().items()] == [
        ("bold", "Dr Li"),
        ("italic", "Li"),
        ("text_link", "link"),
        ("bot_command", "/help"),
        ("code", "/no"),
    ]
    assert sent.entities[2].url == "https://example.org/?a=1&b=2"


@given(st.text(st.characters(codec="utf-8")))
def test_escaped_text_arrives_intact(text):
    assert parse(html.escape(text), "HTML").plain == text.strip()


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("", "text is empty"),
        ("<b> </b>", "text is empty"),
        ("x" * 4097, "message is too long"),
        ("🩺" * 2049, "message is too long"),
        ("<b></b>" * 5000 + "x", "text is too long"),
        ("glucose <4 & >11", 'unsupported start tag "4" at byte offset 8'),
        ("one<br>two", 'unsupported start tag "br"'),
        ("I <3 you", "unclosed start tag"),
        ("<b>bold", 'end tag corresponding to start tag "b"'),
        ("<b><i>x</b></i>", "unmatched end tag"),
        ("x</b>", "unexpected end tag"),
    ],
    ids=lambda value: value[:20],
)
async def test_bad_text_is_refused(bot, ann, text, error):
    with pytest.raises(BadRequest, match=f"(?i){error}"):
        await bot.send_message(ann.id, text, parse_mode="HTML")
    assert not ann.received


@pytest.mark.parametrize("text", ["<b>" + "&amp;" * 4096 + "</b>", "42", "null", '"quoted"'], ids=lambda text: text[:9])
async def test_awkward_text_is_accepted(bot, ann, text):
    sent = await bot.send_message(ann.id, text, parse_mode="HTML")
    assert sent.text_html == text.replace('"', "&quot;")


async def test_sending_options(bot, ann):
    sent = await bot.send_message(
        ann.id,
        "Your age?",
        reply_markup=ForceReply(),
        link_preview_options=LinkPreviewOptions(is_disabled=True),
        protect_content=True,
        disable_notification=True,
    )
    assert sent.has_protected_content and sent.link_preview_options.is_disabled
    assert sent.reply_markup is None and ann.received[0].forces_reply


async def test_a_parameter_that_is_not_imitated_is_refused(bot, ann):
    with pytest.raises(BadRequest, match="does not imitate the parameter message_effect_id"):
        await bot.send_message(ann.id, "Hi", message_effect_id="1")


@pytest.mark.parametrize(
    ("markup", "error"),
    [
        (keyboard(callback_data="é" * 33), "button_data_invalid"),
        (keyboard(callback_data=""), "text buttons are unallowed"),
        (keyboard(url="javascript:void(0)"), "is invalid"),
        (InlineKeyboardMarkup.from_row([InlineKeyboardButton("x", callback_data="x")] * 9), "too long"),
    ],
)
async def test_bad_keyboards_are_refused(bot, ann, markup, error):
    with pytest.raises(BadRequest, match=f"(?i){error}"):
        await bot.send_message(ann.id, "Pick", reply_markup=markup)


async def test_replying_to_a_missing_message(bot, ann):
    with pytest.raises(BadRequest, match="to be replied not found"):
        await bot.send_message(ann.id, "Hi", reply_parameters=ReplyParameters(99))
    await bot.send_message(ann.id, "Hi", reply_parameters=ReplyParameters(99, allow_sending_without_reply=True))
    await bot.send_message(ann.id, "Hi", reply_parameters=ReplyParameters(1))
    assert [message.reply_to and message.reply_to.text for message in ann.received] == [None, "/start"]


async def test_edits_show_live_and_drop_a_keyboard_that_is_not_repeated(bot, ann):
    sent = await bot.send_message(ann.id, "Waiting", reply_markup=keyboard())
    [card] = ann.received
    await sent.edit_reply_markup(keyboard("No"))
    assert (card.text, card.buttons) == ("Waiting", ["No"])
    await sent.edit_text("Answered")
    assert (card.text, card.buttons, card.edits) == ("Answered", [], 2)


async def test_edits_that_telegram_refuses(bot, ann):
    sent = await bot.send_message(ann.id, "<b>Same</b>", parse_mode="HTML")
    prompt = await bot.send_message(ann.id, "Your age?", reply_markup=ForceReply())
    with pytest.raises(BadRequest, match="is not modified"):
        await sent.edit_text("<strong>Same</strong> ", parse_mode="HTML")
    with pytest.raises(BadRequest, match="to edit not found"):
        await bot.edit_message_text("New", ann.id, 99)
    for message_id in (1, prompt.id):
        with pytest.raises(BadRequest, match="can't be edited"):
            await bot.edit_message_text("New", ann.id, message_id)


async def test_deleting(sandbox, bot, ann):
    group = sandbox.group("Circle")
    question = ann.say("Hello", group)
    sent = await bot.send_message(group.id, "Hi")
    await sent.delete()
    with pytest.raises(BadRequest, match="to delete not found"):
        await sent.delete()
    with pytest.raises(BadRequest, match="can't be deleted"):
        await bot.delete_message(group.id, question.id)
    assert sandbox.messages(group.id) == [question]


async def test_copying_keeps_media_and_hides_the_sender(sandbox, bot, ann):
    group = sandbox.group("Circle")
    voice = ann.say(None, voice={"file_id": "v", "file_unique_id": "v", "duration": 3}, caption="Listen")
    await bot.copy_message(group.id, ann.id, voice.id, caption="<b>A patient</b>", parse_mode="HTML")
    copy = group.received[0].as_json()
    assert (copy["voice"]["file_id"], copy["caption"], copy["from"]["id"]) == ("v", "A patient", bot.id)
    with pytest.raises(BadRequest, match="caption is too long"):
        await bot.copy_message(group.id, ann.id, voice.id, caption="x" * 1025)


async def test_a_press_is_answered_once_and_briefly(bot, ann, last_update):
    await bot.send_message(ann.id, "Pick", reply_markup=keyboard("✅ Yes"))
    press = ann.press(ann.received[0], "Yes")
    query = (await last_update()).callback_query
    assert (query.data, query.from_user.id, query.message.text, press.answered) == ("yes", ann.id, "Pick", False)
    with pytest.raises(BadRequest, match="too_long"):
        await query.answer("x" * 201)
    await query.answer("Done")
    assert (press.answered, press.answer) == (True, "Done")
    with pytest.raises(BadRequest, match="is too old"):
        await query.answer()
    with pytest.raises(LookupError):
        ann.press(ann.received[0], "Maybe")


async def test_a_deep_link_starts_the_private_chat(sandbox, bot, last_update):
    group, bob = sandbox.group("Circle"), sandbox.person("Bob")
    await bot.send_message(group.id, "Join", reply_markup=keyboard(url=f"{bot.link}?start=apply"))
    bob.press(group.received[0], "Yes")
    message = (await last_update()).message
    assert (message.text, message.chat.id) == ("/start apply", bob.id)
