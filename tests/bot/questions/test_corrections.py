"""A clinician corrects a peer's answer that the asker has accepted."""

import pytest

from tests.bot.community import having, newest
from tests.bot.questions.test_attachments import copies, send

TIP = "Oat baths helped me."
CORRECTION = "Hot baths dry the skin, so keep them lukewarm and short."
TITLE = "Please read this too"


async def accept_a_peers_answer(c, asker=None):
    """Returns the doctor."""
    doctor, peer, asker = c.doctor(), c.peer(), asker or c.patient
    await c.ask(person=asker)
    await c.answer(peer, TIP)
    await c.press(asker, newest(c.group, TIP), "Accept")
    return doctor


async def test_a_correction_reaches_the_group_and_the_asker_in_private_as_do_its_edits(c):
    doctor = await accept_a_peers_answer(c)
    ping = newest(doctor, TIP)
    await c.press(doctor, ping, "Correct it")
    written = await c.say(doctor, CORRECTION)
    assert CORRECTION in newest(c.group, TITLE).text and CORRECTION in newest(c.patient, TITLE).text
    assert not ping.buttons
    doctor.edit(written, "Avoid baths for now.")
    await c.settle()
    assert having(c.patient, "Avoid baths for now.")
    await c.press(doctor, newest(doctor, "was delivered"), "Retract")
    assert not having(c.patient, "baths")


async def test_a_spoken_correction_reaches_the_asker_in_private(c):
    doctor = await accept_a_peers_answer(c)
    send(doctor, "voice", reply_to=newest(doctor, TIP))
    await c.settle()
    assert copies(c.patient, "voice")


@pytest.mark.parametrize("words", [CORRECTION, "Are you sure that it is eczema?", "I would not."])
async def test_whatever_a_clinician_says_to_it_in_the_group_reaches_the_asker(c, words):
    doctor = await accept_a_peers_answer(c)
    await c.say(doctor, words, c.group, reply_to=newest(c.group, TIP))
    assert words in newest(c.patient, TITLE).text


async def test_an_asker_with_no_private_chat_is_told_under_their_question(c):
    vole = c.sandbox.person("Vole")
    doctor = await accept_a_peers_answer(c, vole)
    await c.say(doctor, CORRECTION, c.group, reply_to=newest(c.group, TIP))
    assert any(one.reply_to.sender_id == vole.id for one in having(c.group, CORRECTION))


async def test_a_clinicians_thanks_alarms_nobody(c):
    doctor = await accept_a_peers_answer(c)
    await c.say(doctor, "Thanks!", c.group, reply_to=newest(c.group, TIP))
    await c.answer(doctor, "ok", about=TIP)
    assert not having(c.patient, TITLE) and not having(c.group, TITLE)
