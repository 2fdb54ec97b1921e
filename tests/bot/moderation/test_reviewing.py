import pytest

from engines.acceptance.scorer import AnswerScore, Influence
from tests.bot.community import EMERGENCY, HEART, SKIN, having, newest, pinged


def score_everything(c, monkeypatch, probability, kind="blend"):
    def score(question):
        return [AnswerScore(probability, (Influence("length", False),)) for _ in question.answers]

    monkeypatch.setattr(c.service.engines, "score", score)
    monkeypatch.setattr("bot.matching.loaded_models.LoadedModels.kind", lambda *_: kind)


async def test_review_lists_what_needs_a_person_in_order(c, monkeypatch):
    doctor = c.doctor()
    score_everything(c, monkeypatch, 0.05)
    for number in (1, 2):
        await c.ask(f"{SKIN} ({number})")
        await c.answer(doctor, f"Use cream {number} twice a day.")
    await c.press(c.sandbox.person("Vole"), newest(c.group, "Use cream 2"), "Report")
    await c.ask(HEART)
    await c.ask(EMERGENCY)
    before = len(c.moderator.received)
    await c.say(c.moderator, "/review")
    emergency, untaken, reported, low, _rota = c.moderator.received[before:]
    assert "Possible emergency" in emergency.text and "#3" in untaken.text and "reported" in reported.text
    assert "#1" in low.text and "5%" in low.text and "↓ Answers of this length (24 characters)" in low.text
    assert emergency.buttons == ["Take this", "Message asker", "Reassign", "Re-route", "Close", "False alarm"]
    await c.say(c.patient, "/review")
    assert "Only a moderator" in c.patient.received[-1].text


async def test_hiding_takes_an_answer_out_of_the_chat_and_tells_the_asker(c):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.answer(doctor, "Drink bleach.")
    await c.press(c.patient, newest(c.patient, "bleach"), "Report")
    await c.press(c.moderator, newest(c.moderator, "reported"), "Hide 1")
    assert not having(c.patient, "bleach") and having(c.patient, "A moderator removed the answer")
    assert [(one.action, one.moderator) for one in c.store.moderator_actions.of_thread(1)] == [("hide", c.moderator.id)]
    assert not having(c.moderator, "Otter")


async def test_hiding_tries_to_delete_a_members_own_message_and_carries_on_if_it_cannot(c):
    asked = await c.say(c.patient, f"/ask {SKIN}", c.group)
    incoming = await c.say(
        c.sandbox.person("Vole"), "Rub some toothpaste into it every night.", c.group, reply_to=asked
    )
    assert "please delete it" in await c.press(c.moderator, newest(c.moderator, "Chance that"), "Hide 1")
    assert [call.parameters["message_id"] for call in c.sandbox.calls if call.method == "deleteMessage"] == [
        incoming.id
    ]
    assert having(c.group, "A moderator removed")


async def test_a_kept_answer_cannot_be_reported_again_and_again(c):
    doctor = c.doctor()
    await c.ask()
    await c.answer(doctor, "Avoid soap.")
    await c.press(c.patient, newest(c.group, "Avoid soap."), "Report")
    await c.press(c.moderator, newest(c.moderator, "reported"), "Keep 1")
    assert "already looked" in await c.press(c.patient, newest(c.group, "Avoid soap."), "Report")
    assert not having(c.moderator, "reported")


async def test_a_moderator_reassigns_writes_and_closes_from_an_alert(c):
    doctor, junior = c.doctor("Dr Hart", "cardiology"), c.peer()
    await c.ask(private=True)
    alert = newest(c.moderator, "no doctor is free")
    await c.press(c.moderator, alert, "Reassign")
    assert c.moderator.received[-1].buttons == ["Dr Hart · Cardiology"]
    assert "no longer free" in await c.forge(c.moderator, alert, f"assign:1:{junior.id}")
    await c.press(c.moderator, c.moderator.received[-1], "Dr Hart")
    assert "a moderator chose you" in newest(doctor, SKIN).text

    await c.press(c.moderator, alert, "Message asker")
    await c.say(c.moderator, "Is it spreading?", reply_to=c.moderator.received[-1])
    await c.say(c.patient, "Not at all.", reply_to=newest(c.patient, "Is it spreading?"))
    assert having(c.moderator, "Not at all.") and not having(doctor, "Not at all.")
    await c.press(c.moderator, alert, "Close")
    assert having(c.patient, "A moderator has closed #1")


@pytest.mark.parametrize(
    ("probability", "kind", "count"), [(0.05, "blend", 3), (0.6, "blend", 1), (0.05, "starter", 1)]
)
async def test_the_next_wave_goes_out_only_if_a_trained_model_scores_every_answer_low(
    c, monkeypatch, probability, kind, count
):
    doctors = c.doctors(4)
    score_everything(c, monkeypatch, probability, kind)
    await c.ask()
    await c.answer(pinged(doctors)[0], "Try a cream.")
    await c.wait(minutes=31)
    assert sum(ping.state in ("open", "answered") for ping in c.store.pings.of_thread(1)) == count


async def test_a_model_that_fails_loses_no_question_and_no_answer(c, monkeypatch, caplog):
    class Broken:
        roster = None

    doctor = c.doctor()
    await c.settle()
    for part in ("router", "doctors", "scorer"):
        monkeypatch.setattr(c.service.engines.models, part, Broken())
    monkeypatch.setattr(c.service.engines, "refresh", lambda store: None)
    await c.ask()
    await c.answer(doctor, "Avoid soap.")
    assert having(c.group, "Avoid soap.")
    assert all(f"could not {work}" in caplog.text for work in ("route", "rank doctors", "be scored"))


async def test_the_digest_comes_only_when_there_is_something_in_it(c):
    await c.wait(seconds=1)
    await c.wait(days=1)
    assert not having(c.moderator, "daily digest")
    await c.ask()
    await c.wait(hours=21)
    assert "Nobody has taken these: 1" in newest(c.moderator, "daily digest").text
