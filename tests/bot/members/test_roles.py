import pytest

from bot.conversation.commands import COMMANDS
from tests.bot.community import EMERGENCY, SKIN, having, newest, pinged


async def apply(c, person, role, *replies):
    """A reply in a list is a button to press."""
    await c.say(person, "/apply")
    for reply in ([role], *replies):
        if isinstance(reply, list):
            await c.press(person, person.received[-1], reply[0])
        else:
            await c.say(person, reply)


async def apply_as_nurse(c):
    person = c.sandbox.person("Nurse Wren")
    form = (
        "Skin nurse",
        ["Dermatology"],
        ["Done"],
        "Reg. 0000, Woodland Clinic",
        ["Skip"],
        ["English"],
        "10pm-7am London",
    )
    await apply(c, person, "clinician", *form, ["Show my name"])
    return person


async def test_an_applicant_who_never_sent_start_is_shown_the_terms_and_is_pinged(c):
    nurse = await apply_as_nurse(c)
    await c.press(c.moderator, newest(c.moderator, "Application as"), "Approve")
    await c.ask()
    assert len(having(nurse, "The terms")) == 1 and pinged([nurse])


async def test_a_clinician_gets_questions_once_approved_and_not_before(c):
    nurse = await apply_as_nurse(c)
    await c.ask()
    application = newest(c.moderator, "Application as a clinician")
    assert "Reg. 0000" in application.text and "22:00-07:00 Europe/London" in application.text
    assert "Only a moderator" in await c.forge(nurse, nurse.received[-1], "decide:1:1")
    assert not pinged([nurse])

    await c.press(c.moderator, application, "Approve")
    await c.answer(nurse, "Avoid soap.")
    assert "verified clinician · Skin nurse · Nurse Wren" in newest(c.group, "Avoid soap.").text


async def test_a_declined_applicant_gets_nothing(c):
    nurse = await apply_as_nurse(c)
    await c.press(c.moderator, newest(c.moderator, "Application as"), "Decline")
    await c.ask()
    assert having(nurse, "did not approve") and not pinged([nurse])


async def test_a_carer_applies_as_a_peer_and_a_bad_date_is_asked_again(c):
    carer = c.sandbox.person("Hare")
    form = (
        ["As a carer"],
        "eczema, asthma",
        "ages ago",
        "2018",
        ["treatment"],
        "English, 中文",
        ["No quiet hours"],
        ["unnamed"],
    )
    await apply(c, carer, "patient or carer", *form)
    assert having(carer, "Please write a year")
    await c.press(c.moderator, newest(c.moderator, "Application as a peer"), "Approve")
    member = c.store.members.of_person(carer.id)
    assert (member.carer, member.conditions, member.diagnosed_at.year) == (True, ("eczema", "asthma"), 2018)
    await c.ask()
    assert pinged([carer])


async def test_an_emergency_typed_into_the_form_gets_advice_and_can_reach_doctors(c):
    doctor, person = c.doctor(), c.sandbox.person("Hare")
    await apply(c, person, "patient or carer", ["My own"], EMERGENCY)
    await c.press(person, newest(person, "If this is happening now"), "get help")
    assert pinged([doctor], EMERGENCY)


@pytest.mark.parametrize("accepted", [False, True])
async def test_revoking_takes_back_the_questions_that_a_helper_had(c, accepted):
    doctor = c.doctor()
    await c.ask(private=True)
    ping = newest(doctor, SKIN)
    if accepted:
        await c.answer(doctor, "Avoid soap.")
        await c.press(c.patient, newest(c.patient, "Avoid soap."), "Accept")
    await c.say(c.moderator, "/people")
    await c.press(c.moderator, c.moderator.received[-1], "Dr Owl")
    await c.press(c.moderator, c.moderator.received[-1], "Revoke")
    await c.say(doctor, "Still here.", reply_to=ping)
    assert not pinged([doctor]) and not having(c.patient, "Still here.")


async def test_importing_the_roster_again_does_not_undo_a_revocation(c):
    doctor = c.doctor()
    await c.say(c.moderator, f"/revoke {doctor.id}")
    with c.store.transaction():
        c.store.members.save(c.store.members.get("Dr Owl").model_copy(update={"verified": True}))
    await c.ask()
    assert not pinged([doctor])


async def test_moderators_add_and_revoke_moderators(c):
    second = c.sandbox.person("Stag")
    await c.say(second, "/start")
    hello = await c.say(second, "Hello", c.group)
    await c.say(c.patient, "/moderator", c.group, reply_to=hello)
    assert not having(second, "now a moderator")

    await c.say(c.moderator, "/moderator", c.group, reply_to=hello)
    await c.say(c.patient, EMERGENCY)
    alert = newest(second, "Possible emergency")
    await c.say(c.moderator, f"/revoke {second.id}")
    assert EMERGENCY not in alert.text and "Only a moderator" in await c.forge(second, alert, "take:1")


async def test_help_and_the_menu_list_the_commands(c):
    both = c.doctor()
    await c.say(c.moderator, f"/moderator {both.id}")
    await c.say(both, "/help")
    await c.say(c.patient, "/help")
    assert all(f"/{name} " in both.received[-1].text for name in COMMANDS)
    assert "/revoke" not in c.patient.received[-1].text
    menus = str([call.parameters for call in c.sandbox.calls if call.method == "setMyCommands" and call.status == 200])
    assert all(name in menus for name in COMMANDS)
