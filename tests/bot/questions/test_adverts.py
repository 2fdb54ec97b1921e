import pytest

from tests.bot.community import SKIN, having, newest, pinged

ADVERT = "Buy our miracle eczema cure now, 50% off! DM me or visit skincure.example"


@pytest.mark.parametrize("words", [ADVERT, "祖传秘方根治湿疹，加微信购买，八折优惠"])
async def test_an_advert_goes_to_the_moderators_who_can_send_it_on(c, words):
    doctor = c.doctor("Dr Owl", "dermatology", "general")
    await c.say(c.patient, words)
    summary = newest(c.moderator, "It looks like an advert")
    assert not pinged([doctor], words[:6])
    await c.press(c.moderator, summary, "Send it to doctors")
    assert pinged([doctor], words[:6])


@pytest.mark.parametrize("data", ["doctors:1", "again:1", "anyway:1", "peers:1"])
async def test_its_sender_cannot_send_it_on(c, data):
    helpers = [c.doctor("Dr Owl", "dermatology", "general"), c.peer()]
    card = await c.ask(ADVERT, private=True)
    await c.forge(c.patient, card, data)
    await c.wait(hours=1)
    assert card.buttons == ["Withdraw"] and not pinged(helpers, ADVERT)


@pytest.mark.parametrize(
    "words",
    [
        "I saw an ad for a herbal diabetes cure, $40 a bottle. Does it work?",
        "Where can I buy a cheap glucose meter online?",
    ],
)
async def test_a_question_about_something_for_sale_is_no_advert(c, words):
    await c.ask(words)
    assert c.store.threads[1].needs_doctor and not having(c.moderator, "advert")


@pytest.mark.parametrize(
    "words",
    [
        f"{SKIN} Please email me at otter@example.com or call 555 010 0100",
        "Is eczema contagious? WhatsApp me on +44 7700 900123",
        "湿疹很痒怎么办？请加我微信ana_1990",
    ],
)
async def test_a_patient_who_leaves_a_contact_reaches_the_doctors(c, words):
    doctor = c.doctor("Dr Owl", "dermatology", "general")
    await c.say(c.patient, words)
    assert pinged([doctor], words[:8])


async def test_an_advert_with_a_contact_is_still_one(c):
    await c.ask("Buy our miracle eczema cure now, 50% off! Call 07700 900123.")
    assert having(c.moderator, "It looks like an advert")


async def test_a_question_that_is_edited_into_an_advert_goes_to_the_moderators(c):
    doctor = c.doctor("Dr Owl", "dermatology", "general")
    written = await c.say(c.patient, SKIN)
    c.patient.edit(written, ADVERT)
    await c.settle()
    assert not having(doctor, ADVERT[:20]) and not having(doctor, SKIN)
    await c.press(c.moderator, newest(c.moderator, "It looks like an advert"), "Send it to doctors")
    assert having(doctor, ADVERT[:20])
