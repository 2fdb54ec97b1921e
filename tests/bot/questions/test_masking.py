import pytest

from tests.bot.community import EMERGENCY, SKIN, having, newest, pinged
from tests.bot.questions.test_attachments import copies, send

PHONE = "07700 900123"
CONTACT = f"My phone number is {PHONE}."
TOLD = "I have hidden your"


def has_leaked(c, *helpers, words="900123"):
    """Whether any call carried the words to a helper, in its text, its markup or its buttons."""
    chats = {str(helper.id) for helper in helpers}
    return any(
        str(call.parameters.get("chat_id")) in chats and words in str(call.parameters) for call in c.sandbox.calls
    )


async def test_contacts_are_masked_for_every_helper_and_medical_figures_are_not(c):
    doctor, peer, digest = c.doctor(), c.peer(), c.doctor("Dr Wren")
    await c.say(digest, "/digest")
    figures = "I take 1000 mg since 2024-03-25, and my platelets were 250000."
    card = await c.ask(f"{CONTACT} {SKIN} {figures} Write to otter@example.com, MRN 48213377.", private=True)
    await c.press(c.patient, card, "Also ask fellow patients")
    await c.say(digest, "/queue")
    await c.press(digest, digest.received[-1], "Take #1")
    await c.answer(peer, "Stop all insulin until you eat again.")
    assert TOLD in card.text and len(pinged([doctor, peer, digest], figures)) == 3 and having(doctor, "needs checking")
    assert not any(has_leaked(c, doctor, peer, digest, words=one) for one in ("900123", "otter@", "48213377"))


async def test_a_question_in_a_group_is_public_already(c):
    doctor = c.doctor()
    card = await c.ask(f"{SKIN} {CONTACT}")
    assert having(doctor, PHONE) and TOLD not in card.text


@pytest.mark.parametrize("way", ["more", "follow-up", "edit", "edited follow-up", "caption", "quote", "forward"])
async def test_a_contact_is_masked_however_it_comes(c, way):
    doctor = c.doctor()
    asked = await c.say(c.patient, SKIN)
    card = newest(c.patient, "Question #1")
    if way == "more":
        c.patient.say(CONTACT)
    elif way == "edit":
        c.patient.edit(asked, f"{SKIN} {CONTACT}")
    elif way == "edited follow-up":
        c.patient.edit(await c.say(c.patient, "It began on Monday.", reply_to=card), CONTACT)
    elif way == "caption":
        send(c.patient, "photo", CONTACT, reply_to=card)
    elif way == "quote":
        c.patient.say("It began on Monday.", reply_to=card, quote={"text": CONTACT, "position": 0})
    elif way == "forward":
        c.patient.forward(c.moderator.say(CONTACT, c.group))
    else:
        c.patient.say(CONTACT, reply_to=card)
    later = c.doctor("Dr Wren")
    await c.wait(minutes=31)
    assert len(pinged([doctor, later], "▒▒▒")) == 2 and having(c.patient, TOLD) and not has_leaked(c, doctor, later)
    assert not any(PHONE in copy.text for copy in copies(doctor, "photo"))


@pytest.mark.parametrize("url", ["https://wa.me/447700900123", "tg://user?id=7700900123", "tel:+447700900123"])
async def test_a_contact_behind_a_link_is_masked(c, url):
    doctor = c.doctor()
    await c.say(c.patient, SKIN, entities=[{"type": "text_link", "offset": 0, "length": 6, "url": url}])
    assert having(doctor, "eczema") and not has_leaked(c, doctor)


async def test_what_is_added_in_private_to_a_groups_question_is_masked(c):
    doctor = c.doctor()
    await c.ask()
    await c.say(c.patient, f"The eczema rash is on my knees too. {CONTACT}")
    assert having(doctor, "knees") and having(c.patient, TOLD) and not has_leaked(c, doctor)


async def test_a_contact_card_is_not_passed_on(c):
    doctor = c.doctor()
    card = await c.ask(private=True)
    await c.say(c.patient, None, reply_to=card, contact={"phone_number": "+447700900123", "first_name": "Otter"})
    assert having(c.patient, "cannot read that or pass it on") and not copies(doctor, "contact")


@pytest.mark.parametrize(
    "messages",
    [[f"{EMERGENCY}. {CONTACT}"], [EMERGENCY, CONTACT], [f"{SKIN} {CONTACT}", EMERGENCY]],
    ids=["together", "after", "before"],
)
async def test_in_an_emergency_a_moderator_sees_it_and_doctors_do_not(c, messages):
    doctor = c.doctor()
    await c.say(c.patient, messages[0])
    for text in messages[1:]:
        await c.wait(minutes=20)
        await c.say(c.patient, text, reply_to=newest(c.patient, "Question #1"))
    assert newest(c.moderator, "Flagged for").text.count(PHONE) == 1 and having(c.patient, TOLD)
    assert having(doctor, EMERGENCY) and not has_leaked(c, doctor)
