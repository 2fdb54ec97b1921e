from bot.core.policy import Policy
from tests.bot.community import SKIN, having, newest, pinged


async def test_waves_go_on_past_a_peers_answer_and_end_with_everyone_told(c):
    doctors, peer = c.doctors(7), c.peer()
    await c.ask()
    await c.answer(peer, "Hugs!")
    counts = []
    for minutes in (29, 2, 30, 30):
        await c.wait(minutes=minutes)
        counts.append(len(pinged(doctors)))
    assert counts == [2, 4, 6, 6]
    assert having(c.group, "No doctor has answered #1") and having(c.moderator, "no doctor has answered")


async def test_a_doctors_answer_ends_the_waves(c):
    doctors = c.doctors(4)
    await c.ask()
    await c.answer(pinged(doctors)[0])
    await c.wait(hours=2)
    assert len(pinged(doctors)) == 2


async def test_deadlines_outlast_a_restart(c):
    doctors = c.doctors(4)
    await c.ask()
    await c.restart()
    await c.wait(minutes=31)
    assert [len(having(doctor, SKIN)) for doctor in doctors] == [1] * 4


async def test_a_pass_moves_on_at_once(c):
    doctors = c.doctors(3)
    await c.ask()
    passer = pinged(doctors)[0]
    await c.press(passer, newest(passer, SKIN), "Pass")
    assert pinged(doctors) == [doctor for doctor in doctors if doctor is not passer]


async def test_a_refused_ping_moves_on_at_once_and_is_not_sent_later(c):
    doctors = c.doctors(3)
    await c.settle()
    c.sandbox.fail(chat_id=doctors[0].id, status=403)
    await c.ask()
    assert pinged(doctors) == doctors[1:]
    await c.say(doctors[0], "/help")
    assert pinged(doctors) == doctors[1:]


async def test_with_nobody_free_everyone_is_told_and_the_first_one_back_gets_it(c):
    doctor = c.doctor()
    await c.say(doctor, "/pause")
    card = await c.ask()
    assert "No doctor is free" in card.text and having(c.moderator, "no doctor is free")
    await c.say(doctor, "/resume")
    assert pinged([doctor]) and "Doctors asked: 1" in card.text


async def test_a_timed_pause_and_quiet_hours_end_by_themselves(c):
    paused, asleep = c.doctors(2)
    await c.say(paused, "/pause 2h")
    await c.say(asleep, "/hours 19:00-21:00 UTC+8")
    await c.ask()
    assert not pinged([paused, asleep])
    await c.wait(minutes=61)
    assert pinged([paused, asleep]) == [asleep]
    await c.wait(minutes=60)
    assert pinged([paused])


async def test_a_freed_slot_goes_to_the_oldest_waiting_question(c):
    doctor = c.doctor()
    for number in range(7):
        await c.ask(f"{SKIN} ({number})")
    assert len(having(doctor, SKIN)) == 5
    doctor.say("Avoid soap.", reply_to=newest(doctor, "(0)"))
    await c.ask(f"{SKIN} (newer)")
    assert having(doctor, "(5)") and not having(doctor, "(6)") and not having(doctor, "(newer)")


async def test_a_ping_frees_its_slot_after_a_day(c):
    await c.restart(policy=Policy(open_ping_cap=1))
    doctor = c.doctor()
    await c.ask(f"{SKIN} (first)")
    await c.ask(f"{SKIN} (second)")
    assert not having(doctor, "(second)")
    await c.wait(hours=25)
    assert having(doctor, "(second)")


async def test_equal_doctors_share_a_burst_equally(c):
    await c.restart(policy=Policy(open_ping_cap=4, wave_size=1, questions_per_day=20))
    doctors = c.doctors(5)
    for number in range(20):
        c.patient.say(f"/ask {SKIN} ({number})", c.group)
    await c.settle()
    assert [len(having(doctor, SKIN)) for doctor in doctors] == [4] * 5


async def test_a_department_without_doctors_falls_back_to_general(c):
    generalist, dentist = c.doctor("Dr Wide", "general"), c.doctor("Dr Tooth", "cardiology")
    await c.ask()
    assert pinged([generalist, dentist]) == [generalist]


async def test_only_approved_helpers_who_saw_the_terms_are_pinged(c):
    unverified, unstarted = c.doctor("Dr Maybe", verified=False), c.doctor("Dr Later", start=False)
    await c.say(unstarted, "/help")
    await c.ask()
    assert not pinged([unverified, unstarted])
    await c.say(unstarted, "/start")
    assert pinged([unverified, unstarted]) == [unstarted]


async def test_a_peer_is_never_junior_to_the_asker(c):
    asker = c.peer("Asker", diagnosed_at="2020-01-01")
    junior, senior = c.peer("Junior", diagnosed_at="2026-06-01"), c.peer("Senior", diagnosed_at="1990-01-01")
    await c.ask(person=asker)
    assert pinged([asker, junior, senior]) == [senior]
    await c.say(junior, "/queue")
    assert not having(junior, "rash")
    assert "not one for you" in await c.forge(junior, junior.received[-1], "claim:1")


async def test_the_queue_lets_a_helper_take_a_waiting_question(c):
    doctor, peer = c.doctor("Dr Hart", "cardiology"), c.peer()
    await c.ask(private=True)
    for person in (doctor, peer, c.patient):
        await c.say(person, "/queue")
    assert having(peer, "No question is waiting") and having(c.patient, "for approved helpers")
    await c.press(doctor, doctor.received[-1], "Take #1")
    assert "You took this from the queue" in newest(doctor, SKIN).text


async def test_an_idle_thread_closes_with_no_label(c):
    doctor = c.doctor()
    card = await c.ask()
    await c.answer(doctor)
    await c.wait(days=8)
    assert "Closed after a long silence" in card.text
    assert not any(answer.accepted for answer in c.store.history[c.store.threads[1].question].answers)
