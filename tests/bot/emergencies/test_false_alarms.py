from tests.bot.community import CRISIS, EMERGENCY, having, newest, pinged


def alert(moderator):
    return newest(moderator, "🚨 Possible")


async def test_it_takes_back_all_the_public_advice_ends_the_reminders_and_is_counted(c):
    await c.say(c.patient, EMERGENCY, c.group)
    await c.say(c.patient, "He has stopped breathing", c.group)
    assert len(having(c.group, "could be an emergency")) == 2
    await c.press(c.moderator, alert(c.moderator), "False alarm")
    await c.wait(minutes=6)
    assert not having(c.group, "could be an emergency") and len(having(c.group, "If you do need urgent help")) == 2
    assert "false alarm by Moderator Heron" in alert(c.moderator).text and not having(c.moderator, "Nobody has taken")
    assert "already" in await c.forge(c.moderator, alert(c.moderator), "false:1:1")
    assert c.store.moderator_actions.count("false-alarm", None) == 1


async def test_private_advice_stays(c):
    await c.say(c.patient, CRISIS)
    await c.press(c.moderator, alert(c.moderator), "False alarm")
    assert having(c.patient, "crisis line")


async def test_the_question_goes_on_as_an_ordinary_one(c):
    doctor, peer = c.doctor(), c.peer()
    card = await c.ask(EMERGENCY)
    await c.press(c.moderator, alert(c.moderator), "False alarm")
    assert "may be urgent" not in card.text and pinged([doctor, peer], EMERGENCY) == [doctor, peer]


async def test_it_is_refused_when_the_person_has_written_more_than_the_moderator_saw(c):
    await c.say(c.patient, EMERGENCY, c.group)
    await c.say(c.patient, f"{EMERGENCY}, and now he looks grey", c.group)
    assert "written more" in await c.forge(c.moderator, alert(c.moderator), "false:1:0")
    assert c.store.alerts.all_untaken()


async def test_only_the_moderator_who_took_an_alert_can_call_it_false(c):
    other = c.sandbox.person("Moderator Crane")
    await c.say(other, "/start")
    await c.say(c.moderator, f"/moderator {other.id}")
    await c.say(c.patient, EMERGENCY, c.group)
    await c.forge(c.patient, c.patient.received[0], "false:1:0")
    await c.press(c.moderator, alert(c.moderator), "Take this")
    assert "already taken" in await c.forge(other, alert(other), "false:1:0")
    assert having(c.group, "could be an emergency")
    await c.press(c.moderator, alert(c.moderator), "False alarm")
    assert not having(c.group, "could be an emergency")


async def test_danger_after_a_false_alarm_raises_a_new_one_even_in_the_same_message(c):
    message = await c.say(c.patient, EMERGENCY, c.group)
    await c.press(c.moderator, alert(c.moderator), "False alarm")
    await c.say(c.patient, "/ask", c.group, reply_to=message)
    assert having(c.group, "could be an emergency") and len(c.store.alerts.all_untaken()) == 1


async def test_a_doctor_can_still_mark_the_question_urgent(c):
    doctor = c.doctor()
    await c.ask(EMERGENCY, private=True)
    await c.press(c.moderator, alert(c.moderator), "False alarm")
    await c.press(doctor, newest(doctor, EMERGENCY), "Mark urgent")
    assert having(c.moderator, "marked urgent by a helper") and len(having(c.patient, "could be an emergency")) == 2


async def test_an_edit_that_the_moderator_has_not_seen_counts_as_more_and_reaches_every_copy(c):
    message = await c.say(c.patient, EMERGENCY, c.group)
    await c.say(c.moderator, "/review")
    c.patient.edit(message, "My dad has stopped breathing")
    await c.settle()
    assert "written more" in await c.forge(c.moderator, alert(c.moderator), "false:1:0")
    assert all("has stopped breathing" in copy.text for copy in having(c.moderator, "Possible emergency"))


async def test_an_alert_shows_the_answers_so_far_without_their_scores(c):
    doctor = c.doctor("Dr Owl", "cardiology", "general")
    await c.say(c.patient, EMERGENCY)
    await c.answer(doctor, "Call an ambulance now, and keep him sitting.", about=EMERGENCY)
    assert "keep him sitting" in alert(c.moderator).text and "accepted" not in alert(c.moderator).text
