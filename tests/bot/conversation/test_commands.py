"""Menus, links into the private chat, and /cancel."""

from engines.records import Member
from tests.bot.community import having, newest


def menu_of(c, person, chat=None):
    shown = c.sandbox.world.menus.shown_to(person.id, (chat or person).id, person.language)
    return {one.command: one.description for one in shown}


async def follow_link(c, person, command):
    await c.say(person, command, c.group)
    (link,) = newest(c.group, "private chat").keyboard[0]
    person.open_link(link["url"])
    await c.settle()


async def test_a_menu_lists_only_what_its_reader_can_use(c):
    doctor = c.doctor()
    await c.say(c.patient, "/start")
    await c.say(c.moderator, "/help")
    assert "ask" in menu_of(c, c.patient)
    assert not {"ban", "retrain", "queue"} & {*menu_of(c, c.patient), *menu_of(c, c.patient, c.group)}
    assert "queue" in menu_of(c, doctor) and "ban" not in menu_of(c, doctor)
    assert "ban" in menu_of(c, c.moderator)


async def test_a_menu_follows_a_change_of_role(c):
    doctor = c.doctor()
    await c.say(c.moderator, f"/moderator {doctor.id}")
    assert "ban" in menu_of(c, doctor)
    await c.say(c.moderator, f"/revoke {doctor.id}")
    assert menu_of(c, doctor) == menu_of(c, c.patient)


async def test_a_menu_follows_the_chosen_language_until_its_reader_is_forgotten(c):
    english = menu_of(c, c.patient)
    await c.say(c.patient, "/language")
    await c.press(c.patient, c.patient.received[-1], "中文")
    assert "提问" in menu_of(c, c.patient)["ask"]
    await c.say(c.patient, "/forget")
    question = c.patient.received[-1]
    await c.forge(c.patient, question, question.keyboard[0][0]["callback_data"])
    assert menu_of(c, c.patient) == english


async def test_the_link_to_the_private_chat_goes_on_with_the_command(c):
    await follow_link(c, c.patient, "/language")
    assert having(c.patient, "The terms")
    assert "Which language" in c.patient.received[-1].text


async def test_a_link_changes_nothing_by_itself(c):
    doctor = c.doctor()
    await follow_link(c, doctor, "/pause")
    assert "/pause" in doctor.received[-1].text
    assert not c.store.people[doctor.id].is_paused(c.now())


async def test_an_invited_doctor_is_greeted_as_a_helper_however_often_they_open_the_link(c):
    with c.store.transaction():
        c.store.members.save(Member(id="d1", role="doctor", name="Dr Owl", verified=True))
        ((_, secret),) = c.store.members.invitations()
    doctor = c.sandbox.person("Dr Owl")
    for _ in range(2):
        await c.say(doctor, f"/start join_{secret}")
    assert len(having(doctor, "You are an approved helper")) == 2
    assert not having(doctor, "Write your health question") and not having(doctor, "unused")


async def test_cancel_ends_a_settings_prompt(c):
    await c.say(c.moderator, "/settings")
    await c.press(c.moderator, c.moderator.received[-1], "Terms")
    prompt = c.moderator.received[-1]
    await c.say(c.moderator, "/cancel")
    assert "Cancelled" in c.moderator.received[-1].text
    assert prompt not in c.moderator.received
    await c.say(c.moderator, "Thanks, that is all")
    assert not c.store.preferences.get("terms")


async def test_cancel_with_nothing_to_cancel_says_so(c):
    await c.say(c.patient, "/cancel")
    assert "nothing to cancel" in c.patient.received[-1].text


async def test_invitations_come_a_hundred_at_a_time(c):
    with c.store.transaction():
        for number in range(101):
            c.store.members.save(Member(id=f"helper-{number}", role="peer"))
    await c.say(c.moderator, "/invitations")
    assert having(c.moderator, "helper-99:") and having(c.moderator, "/invitations 2")
    assert not having(c.moderator, "helper-100:")
    await c.say(c.moderator, "/invitations 2")
    assert c.moderator.received[-1].text.count("join_") == 1 and "helper-100:" in c.moderator.received[-1].text
    await c.say(c.moderator, "/invitations 3")
    assert "no more links" in c.moderator.received[-1].text
