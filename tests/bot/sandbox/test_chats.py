import pytest
from telegram import BotCommand, BotCommandScopeAllGroupChats, BotCommandScopeChat, ReplyParameters
from telegram.error import BadRequest, ChatMigrated, Forbidden

from bot.sandbox import Sandbox


async def test_a_bot_cannot_open_a_private_chat(sandbox, bot):
    bob = sandbox.person("Bob")
    bob.say("Hello", sandbox.group("Circle"))
    with pytest.raises(Forbidden, match="can't initiate conversation"):
        await bot.send_message(bob.id, "Hi")
    with pytest.raises(BadRequest, match="Chat not found"):
        await bot.send_message(12345, "Hi")


async def test_blocking_and_unblocking(bot, ann, last_update):
    ann.block()
    assert (await last_update()).my_chat_member.new_chat_member.status == "kicked"
    with pytest.raises(Forbidden, match="blocked by the user"):
        await bot.send_message(ann.id, "Hi")
    ann.unblock()
    assert (await last_update()).my_chat_member.new_chat_member.status == "member"
    await bot.send_message(ann.id, "Hi")


async def test_a_kicked_bot_neither_hears_nor_speaks(sandbox, bot, ann, last_update):
    group = sandbox.group("Circle")
    group.remove_bot()
    ann.say("Anyone?", group)
    assert (await last_update()).my_chat_member.new_chat_member.status == "kicked"
    with pytest.raises(Forbidden, match="kicked from the supergroup"):
        await bot.send_message(group.id, "Hi")
    group.add_bot()
    await bot.send_message(group.id, "Hi")


async def test_an_upgrade_changes_the_chat_id_and_voids_message_ids(sandbox, bot, ann):
    group = sandbox.group("Circle", supergroup=False)
    question = ann.say("Hello", group)
    group.upgrade()
    *_, farewell, greeting = [update.message for update in await bot.get_updates()]
    assert (farewell.chat.id, farewell.migrate_to_chat_id) == (question.chat_id, group.id)
    assert (greeting.chat.id, greeting.migrate_from_chat_id) == (group.id, question.chat_id)
    with pytest.raises(ChatMigrated) as refusal:
        await bot.send_message(question.chat_id, "Hi")
    assert refusal.value.new_chat_id == group.id
    with pytest.raises(BadRequest, match="to be replied not found"):
        await bot.send_message(group.id, "Hi", reply_parameters=ReplyParameters(question.id))


async def test_a_topic_message_seems_to_reply_to_the_topics_creation(sandbox, bot, ann, last_update):
    forum = sandbox.group("Circle", forum=True)
    topic = forum.topic("Heart")
    ann.say("Hello", forum, topic=topic)
    message = (await last_update()).message
    assert (message.is_topic_message, message.message_thread_id) == (True, topic)
    assert message.reply_to_message.forum_topic_created.name == "Heart"
    await message.reply_text("Hi")
    assert forum.received[0].topic == topic
    with pytest.raises(BadRequest, match="thread not found"):
        await bot.send_message(forum.id, "Hi, General", message_thread_id=1)


async def test_a_reply_chain_is_one_level_deep_and_has_a_useless_thread_id(sandbox, bot, ann, last_update):
    group = sandbox.group("Circle")
    first = ann.say("One", group)
    ann.say("Three", group, reply_to=ann.say("Two", group, reply_to=first))
    message = (await last_update()).message
    assert (message.reply_to_message.text, message.reply_to_message.reply_to_message) == ("Two", None)
    assert message.message_thread_id == first.id and not message.is_topic_message
    with pytest.raises(BadRequest, match="thread not found"):
        await bot.send_message(group.id, "Hi", message_thread_id=first.id)


async def test_privacy_mode_passes_only_what_is_addressed_to_the_bot(connect):
    async with Sandbox(privacy_mode=True) as sandbox:
        bot, ann, group = await connect(sandbox), sandbox.person("Ann"), sandbox.group("Circle")
        for text in ("Chatter", "@carerelay_bot hi", "/ask@other_bot", "/early", "/ask@carerelay_bot"):
            ann.say(text, group)
        await bot.send_message(group.id, "Hi")
        ann.say("/late", group)
        ann.say("Thanks", group, reply_to=group.received[0])
        assert [update.message.text for update in await bot.get_updates()] == ["/ask@carerelay_bot", "/late", "Thanks"]
        assert not bot.can_read_all_group_messages


async def test_an_edited_caption_arrives_without_text(ann, last_update):
    photo = ann.say(None, photo=[{"file_id": "p", "file_unique_id": "p", "width": 1, "height": 1}], caption="Rash")
    ann.edit(photo, "A rash on my arm")
    edited = (await last_update()).edited_message
    assert (edited.id, edited.text, edited.caption) == (photo.id, None, "A rash on my arm")
    assert edited.edit_date


async def test_an_anonymous_admin_is_hidden(sandbox, ann, last_update):
    group = sandbox.group("Circle")
    ann.say("Hello", group, sender_chat=group.as_json())
    assert (await last_update()).message.from_user.id == 1087968824
    assert not group.received


async def test_speaking_in_a_group_joins_it(sandbox, bot, ann):
    group = sandbox.group("Circle")
    assert (await bot.get_chat_member(group.id, ann.id)).status == "left"
    ann.say("Hello", group)
    assert (await bot.get_chat_member(group.id, ann.id)).status == "member"


async def test_the_narrowest_menu_in_the_users_language_is_shown(sandbox, bot, ann):
    await bot.set_my_commands([("help", "Help")])
    await bot.set_my_commands([("ask", "Ask")], BotCommandScopeAllGroupChats())
    await bot.set_my_commands([("ask", "提问")], BotCommandScopeAllGroupChats(), "zh")
    await bot.set_my_commands([("queue", "Queue")], BotCommandScopeChat(ann.id))
    assert await bot.get_my_commands(BotCommandScopeAllGroupChats(), "zh") == (BotCommand("ask", "提问"),)
    viewers = [(5, 5, "en"), (5, -1, "en"), (5, -1, "zh-hans"), (ann.id, ann.id, "en")]
    shown = [sandbox.world.menus.shown_to(*viewer)[0].description for viewer in viewers]
    assert shown == ["Help", "Ask", "提问", "Queue"]
    with pytest.raises(BadRequest, match="command_invalid"):
        await bot.set_my_commands([("Not Valid", "Help")])
