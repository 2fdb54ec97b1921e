"""What the sandbox refuses to copy, in the words of TDLib's source and of bug reports, and what its people can do."""

import pytest
from telegram.error import BadRequest, ChatMigrated, Forbidden

FILE = {"file_id": "f", "file_unique_id": "f", "duration": 1, "width": 1, "height": 1, "length": 1}
STRIKE = [{"type": "strikethrough", "offset": 5, "length": 2}]


def media(kind):
    return {kind: [FILE] if kind == "photo" else FILE}


@pytest.mark.parametrize("kind", ["voice", "video_note"])
async def test_a_person_can_refuse_voice_and_still_take_photos(bot, ann, kind):
    ann.refuse_voice()
    with pytest.raises(BadRequest, match=r"(?i)voice_messages_forbidden"):
        await bot.copy_message(ann.id, ann.id, ann.say(None, **media(kind)).id)
    await bot.copy_message(ann.id, ann.id, ann.say(None, **media("photo")).id)
    assert len(ann.received) == 1


@pytest.mark.parametrize(
    ("kind", "name"),
    [("photo", "photos"), ("video", "videos"), ("document", "documents"), ("voice", "voice notes"), ("audio", "music")],
)
async def test_a_group_can_refuse_a_kind_of_media_and_still_take_text(sandbox, bot, ann, kind, name):
    group = sandbox.group("Circle")
    group.refused_media.add(kind)
    with pytest.raises(BadRequest, match=f"Not enough rights to send {name} to the chat"):
        await bot.copy_message(group.id, ann.id, ann.say(None, **media(kind)).id)
    await bot.send_message(group.id, "Hi")


async def test_a_deleted_message_cannot_be_copied_and_the_bot_is_not_told(sandbox, bot, ann):
    sent = ann.say(None, **media("photo"))
    updates = sandbox.pending_updates
    ann.delete(sent)
    assert sandbox.pending_updates == updates
    with pytest.raises(BadRequest, match="Message to copy not found"):
        await bot.copy_message(ann.id, ann.id, sent.id)


async def test_a_copys_source_is_checked_before_its_destination(sandbox, bot, ann):
    removed, upgraded = sandbox.group("Circle"), sandbox.group("Old", supergroup=False)
    first, second = ann.say("Hi", removed), ann.say("Hi", upgraded)
    removed.remove_bot()
    upgraded.upgrade()
    ann.block()
    with pytest.raises(Forbidden, match="bot was kicked from the supergroup chat"):
        await bot.copy_message(ann.id, removed.id, first.id)
    with pytest.raises(ChatMigrated):
        await bot.copy_message(ann.id, second.chat_id, second.id)


async def test_an_edit_replaces_media_and_formatting(ann, last_update):
    sent = ann.say(None, caption="Take 20 mg", caption_entities=STRIKE, **media("video"))
    ann.edit(sent, "Take 10 mg", **media("photo"))
    edited = (await last_update()).edited_message
    assert (edited.caption, edited.caption_entities, edited.video) == ("Take 10 mg", (), None) and edited.photo


async def test_an_idle_edit_changes_nothing(ann, last_update):
    ann.edit_nothing(ann.say("Hello"))
    assert (await last_update()).edited_message.text == "Hello"


async def test_a_forward_names_its_origin_and_keeps_media_and_formatting(sandbox, bot, ann, last_update):
    bob = sandbox.person("Bob")
    ann.forward(bob.say(None, caption="Take 20 mg", caption_entities=STRIKE, **media("photo")))
    message = (await last_update()).message
    assert (message.from_user.id, message.forward_origin.sender_user.id) == (ann.id, bob.id)
    assert message.photo and list(message.parse_caption_entities().values()) == ["20"]

    ann.forward(bob.say(None, **media("video_note")))
    assert (await last_update()).message.video_note
    await bot.send_message(ann.id, "Take <s>20</s> mg", parse_mode="HTML")
    ann.forward(ann.received[-1])
    assert list((await last_update()).message.parse_entities().values()) == ["20"]


async def test_a_comment_replies_to_the_channels_automatic_forward(sandbox, ann, last_update):
    group = sandbox.group("Circle")
    ann.say("Nice", group, reply_to=group.channel_post("News"))
    comment = (await last_update()).message
    post = comment.reply_to_message
    assert post.is_automatic_forward and (post.from_user.id, post.sender_chat.type) == (777000, "channel")
    assert comment.message_thread_id == post.message_id and not comment.is_topic_message


async def test_messages_are_dated_by_the_worlds_clock(sandbox, ann, last_update):
    sandbox.world.clock = lambda: 1_800_000_000
    ann.say("Hello")
    assert (await last_update()).message.date.timestamp() == 1_800_000_000
