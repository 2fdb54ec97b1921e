import pytest

from engines.records import Member
from tests.bot.community import CRISIS, EMERGENCY, SKIN, having, newest, pinged
from tests.bot.members.test_roles import apply


async def test_a_reply_chains_thread_id_is_not_sent_back(c):
    hello = await c.say(c.moderator, "Morning", c.group)
    asked = await c.say(c.patient, f"/ask {SKIN}", c.group, reply_to=hello)
    assert "message_thread_id" in asked.as_json() and having(c.group, "Question #1")
    assert not any(call.parameters.get("message_thread_id") for call in c.sandbox.calls)


async def test_a_question_in_a_forums_general_topic_is_carded_without_a_topic(c):
    c.group = c.sandbox.group("Forum", forum=True)
    await c.say(c.moderator, "/setup", c.group)
    assert (await c.ask()).topic is None


async def test_an_anonymous_admin_can_neither_set_up_nor_ask_nor_answer(c):
    anonymous = {"sender_chat": c.group.as_json()}
    asked = await c.say(c.patient, f"/ask {SKIN}", c.group)
    await c.say(c.moderator, "/setup off", c.group, **anonymous)
    await c.say(c.moderator, "/ask Another rash?", c.group, **anonymous)
    await c.say(c.moderator, "Try oats.", c.group, reply_to=asked, **anonymous)
    assert having(c.group, "not anonymously") and having(c.group, "ask me in private")
    assert c.store.history.count() == 1 and not c.store.replies.of_thread(1)


async def test_answers_wait_while_the_bot_is_out_of_the_group(c):
    doctor = c.doctor()
    await c.ask()
    c.group.remove_bot()
    await c.answer(doctor, "Avoid soap.")
    assert not having(c.group, "Avoid soap.")
    c.group.add_bot()
    await c.settle()
    assert having(c.group, "Avoid soap.")


async def test_an_asker_who_leaves_gets_their_answers_in_private(c):
    doctor = c.doctor()
    await c.ask()
    c.group.see_off(c.patient.user)
    await c.settle()
    await c.answer(doctor, "Avoid soap.")
    assert having(c.patient, "Avoid soap.") and not having(c.group, "Avoid soap.")


@pytest.mark.parametrize("removed", [False, True])
async def test_a_helper_who_is_removed_from_the_group_stops_getting_questions(c, removed):
    doctor = c.doctor()
    await c.settle()
    c.group.see_off(doctor.user, removed)
    await c.ask()
    assert bool(pinged([doctor])) != removed and having(c.moderator, "was removed" if removed else "has left")


async def test_members_only_turns_outsiders_away_but_not_their_emergencies(c):
    doctor, outsider = c.doctor(), c.sandbox.person("Stoat")
    await c.set("Only group members", "yes")
    await c.say(outsider, SKIN)
    await c.say(outsider, EMERGENCY)
    assert having(outsider, "Only members") and having(outsider, "could be an emergency") and not pinged([doctor])
    await c.say(c.patient, SKIN)
    assert pinged([doctor])


async def test_when_telegram_will_not_say_who_is_a_member_the_question_goes_through(c):
    await c.set("Only group members", "yes")
    c.sandbox.fail("getChatMember", status=502)
    await c.say(c.sandbox.person("Stoat"), SKIN)
    assert c.store.history.count() == 1


async def test_the_daily_limit_is_polite_and_never_stops_an_emergency(c):
    await c.set("Questions a person", "1")
    await c.ask()
    await c.say(c.patient, f"/ask {SKIN} Again.")
    assert "helpers are volunteers" in c.patient.received[-1].text and c.store.history.count() == 1
    await c.ask(EMERGENCY)
    await c.wait(hours=25)
    await c.ask()
    assert c.store.history.count() == 3


async def test_applications_are_limited(c):
    person = c.sandbox.person("Hare")
    for _ in range(3):
        form = ["My own"], "eczema", "2018", ["treatment"], ["English"], ["No quiet hours"], ["unnamed"]
        await apply(c, person, "patient or carer", *form)
        await c.press(c.moderator, newest(c.moderator, "Application as"), "Decline")
    await c.say(person, "/apply")
    assert "several times" in await c.press(person, person.received[-1], "clinician")


async def test_a_ban_by_question_number_stops_questions_but_not_advice_or_erasure(c):
    await c.ask(private=True)
    await c.say(c.moderator, "/ban #1")
    await c.say(c.patient, CRISIS)
    assert having(c.patient, "real distress") and having(c.patient, "stopped your access")
    await c.say(c.patient, "/forget")
    await c.press(c.patient, c.patient.received[-1], "Erase")
    await c.say(c.patient, f"/ask {SKIN}", c.group)
    assert c.store.history.count() == 0 and not having(c.moderator, "Otter")
    await c.say(c.moderator, f"/unban {c.patient.id}")
    assert await c.ask()


async def test_setup_asks_for_the_numbers_and_advice_then_gives_them(c):
    await c.say(c.moderator, "the usual", reply_to=newest(c.moderator, "call in an emergency"))
    await c.say(c.moderator, "999 {0}", reply_to=newest(c.moderator, "could not use that"))
    await c.say(c.moderator, "116 000", reply_to=newest(c.moderator, "crisis line"))
    await c.restart()
    await c.say(c.patient, CRISIS)
    assert having(c.patient, "call 116 000 or 999 {0} now")


async def test_settings_change_terms_waves_and_departments(c):
    doctors = c.doctors(4)
    for title, value in [("Terms", "Be kind."), ("Wave size", "1"), ("Minutes", "5"), ("Time zone", "Tokyo")]:
        await c.set(title, value)
    await c.set("Departments", "dermatology, Cardiology, Foot clinic")
    await c.service.background.refresh_engines()
    card = await c.ask()
    await c.wait(minutes=6)
    await c.press(c.patient, card, "Change department")
    await c.say(c.patient, "/start")
    assert len(pinged(doctors)) == 2 and having(c.patient, "Be kind.") and having(c.moderator, "Asia/Tokyo")
    assert newest(c.group, "Which department").buttons == ["Dermatology", "Cardiology", "Foot clinic"]


async def test_an_invitation_binds_one_account_once(c):
    with c.store.transaction():
        c.store.members.save(Member(id="007", role="doctor", name="Dr Owl", verified=True, departments=["dermatology"]))
    await c.say(c.moderator, "/invitations")
    link = c.moderator.received[-1].text.rpartition(" ")[2]
    first, second = c.sandbox.person("Owl"), c.sandbox.person("Stoat")
    first.open_link(link)
    second.open_link(link)
    await c.ask()
    assert pinged([first, second]) == [first] and having(second, "has been used")
    assert having(c.moderator, "Owl has used the invitation for Dr Owl")
