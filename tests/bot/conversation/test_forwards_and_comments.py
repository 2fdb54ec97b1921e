"""Forwarded words carry no authority, and a channel's comments work like any group."""

from tests.bot.community import SKIN, having, newest

PHOTO = [{"file_id": "p", "file_unique_id": "p", "width": 1, "height": 1}]


async def test_a_forwarded_setup_command_is_not_run(c):
    vole = c.sandbox.person("Vole")
    c.moderator.forward(await c.say(vole, "/setup off"), c.group)
    await c.settle()
    assert "Question #1" in (await c.ask()).text


async def test_a_forwarded_ask_asks_nothing_in_a_group(c):
    doctor, vole = c.doctor(), c.sandbox.person("Vole")
    elsewhere = c.sandbox.group("Elsewhere", members=[vole])
    c.patient.forward(await c.say(vole, f"/ask {SKIN}", elsewhere), c.group)
    await c.settle()
    assert not having(c.group, "Question #") and not having(doctor, SKIN)


async def test_words_that_a_doctor_forwards_are_not_sent_as_an_answer_unasked(c):
    doctor = c.doctor()
    await c.ask(private=True)
    doctor.forward(await c.say(c.sandbox.person("Vole"), "Use a plain moisturiser twice a day.", c.group))
    await c.settle()
    assert having(doctor, "Where does this belong?") and not having(c.patient, "moisturiser")


async def test_further_comments_and_photos_join_the_question(c):
    doctor, post = c.doctor(), c.group.channel_post("Skin week: ask us anything")
    await c.say(c.patient, f"/ask {SKIN}", c.group, reply_to=post)
    await c.say(c.patient, "Mostly when I wear wool", c.group, reply_to=post)
    await c.say(c.patient, None, c.group, reply_to=post, photo=PHOTO)
    assert "wool" in newest(doctor, SKIN).text
    assert any("photo" in message.extra_fields for message in doctor.received)


async def test_an_answer_and_its_photo_land_among_the_comments(c):
    doctor, post = c.doctor(), c.group.channel_post("Skin week: ask us anything")
    await c.say(c.patient, f"/ask {SKIN}", c.group, reply_to=post)
    await c.say(doctor, None, reply_to=newest(doctor, SKIN), photo=PHOTO, caption="Apply it like this")
    [copy] = [message for message in c.group.received if "photo" in message.extra_fields]
    for message in (copy, newest(c.group, "Answer to #1"), newest(c.group, "Question #1")):
        while message.reply_to:
            message = message.reply_to
        assert message is post
