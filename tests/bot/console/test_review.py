from playwright.async_api import expect

from tests.bot.community import EMERGENCY, SKIN, having, pinged
from tests.bot.console.visiting import card, click, confirm, refresh, visit
from tests.bot.console.waiting import HARMFUL, MEETUP, add_doubt, hold_answer, one_of_each

PHONE_NUMBER = "07700 900123"


async def test_every_kind_of_work_is_listed_counted_and_settled_on_the_page(c, screen):
    await one_of_each(c)
    await visit(c, screen, "/")
    await expect(screen).to_have_title("(7) Review · CareRelay")
    await confirm(c, card(screen, EMERGENCY), "False alarm")
    await card(screen, MEETUP).get_by_label("Your answer").fill("On Friday at six.")
    await click(c, card(screen, MEETUP), "Send")
    await confirm(c, card(screen, HARMFUL), "Publish")
    await click(c, card(screen, "Avoid soap."), "Keep")
    await click(c, card(screen, "a bit odd"), "Looks fine")
    await click(c, card(screen, "Nurse Wren"), "Approve")
    await confirm(c, card(screen, "Can I swim"), "Retire")
    await expect(screen.get_by_text("Nothing needs you now.")).to_be_visible()
    await expect(screen).to_have_title("Review · CareRelay")
    assert having(c.group, HARMFUL) and having(c.group, "taken back this notice")


async def test_a_doubt_is_raised_and_an_office_question_goes_to_doctors(c, console):
    doctor = c.doctor("Dr Owl", *c.service.engines.directory.ids)
    add_doubt(c, "I feel a bit odd")
    await c.say(c.patient, MEETUP)
    await console.reload()
    await click(c, console, "Send it to doctors")
    await click(c, console, "Raise the alarm")
    assert pinged([doctor], MEETUP) and having(c.group, "could be an emergency")


async def test_a_taken_alert_about_group_talk_stays_with_its_owner_time_group_and_conversation(c, screen):
    await c.set("Time zone", "Asia/Kolkata")
    await c.say(c.patient, EMERGENCY, c.group)
    await visit(c, screen, "/")
    await click(c, screen, "Take this")
    await expect(screen.get_by_text("It will be public in their group.")).to_be_visible()
    await screen.get_by_label("Write to them").fill("Have you called?")
    await click(c, screen, "Send")
    await c.say(c.patient, "Yes, they are on their way", c.group, reply_to=having(c.group, "Have you called?")[0])
    await visit(c, screen, "/")
    alert = card(screen, EMERGENCY)
    for words in ("Taken by Moderator Heron", "2027-01-04 17:30 UTC+5:30", "Patient Otter in Woodland Health"):
        await expect(alert).to_contain_text(words)
    await expect(alert.get_by_role("listitem")).to_contain_text(["Have you called?", "on their way"])
    await click(c, screen, "Hand it back")
    await click(c, screen, "Take this")
    await click(c, screen, "Close the emergency")
    await expect(screen.get_by_text("Nothing needs you now.")).to_be_visible()


async def test_the_page_refreshes_by_itself(c, console):
    await console.clock.install()
    await console.reload()
    await c.say(c.patient, EMERGENCY, c.group)
    await console.clock.fast_forward(10_000)
    await expect(console).to_have_title("(1) Review · CareRelay")
    await click(c, card(console, EMERGENCY), "Take this")


async def test_a_refresh_keeps_the_typing_the_focus_and_an_open_dialog(c, screen):
    await c.say(c.patient, MEETUP)
    await visit(c, screen, "/")
    await screen.get_by_label("Your answer").click()
    await screen.keyboard.type("On Friday")
    await c.say(c.sandbox.person("Stoat"), EMERGENCY, c.group)
    await refresh(screen)
    await expect(screen.get_by_role("article")).to_contain_text([EMERGENCY, MEETUP])
    await screen.keyboard.type(" at six.")

    await screen.get_by_role("button", name="Close the question").click()
    add_doubt(c, "I feel a bit odd")
    await refresh(screen)
    await expect(screen.get_by_role("article")).to_contain_text([EMERGENCY, MEETUP, "a bit odd"])
    await screen.get_by_role("alertdialog").get_by_role("button", name="Cancel").click()
    await click(c, screen, "Send")
    assert having(c.patient, "On Friday at six.")


async def test_typing_outlasts_its_card_being_settled_by_somebody_else(c, console):
    await c.say(c.patient, MEETUP)
    await console.reload()
    await console.get_by_label("Your answer").fill("On Friday")
    await c.press(c.moderator, having(c.moderator, MEETUP)[0], "Close")
    await refresh(console)
    await expect(console.get_by_text("Somebody else has dealt with this")).to_be_visible()
    await expect(console.get_by_label("Your answer")).to_have_value("On Friday")


async def test_a_page_that_can_no_longer_refresh_says_so(c, console):
    await c.wait(hours=13)
    await refresh(console)
    await expect(console.get_by_role("alert")).to_contain_text("stopped updating")
    await expect(console).to_have_title("⚠️ Review · CareRelay")


async def test_contact_details_in_a_private_question_are_masked_unless_it_is_an_emergency(c, console):
    await c.ask(f"{SKIN} Call me on {PHONE_NUMBER}", private=True)
    await c.wait(minutes=1)
    await c.say(c.patient, f"Or my sister on {PHONE_NUMBER}", reply_to=having(c.patient, "Question #")[0])
    await c.wait(hours=2)
    for path in ("/", "/threads/1"):
        await visit(c, console, path)
        assert "itchy" in await console.content() and PHONE_NUMBER not in await console.content()
    await c.ask(f"{EMERGENCY}. Call {PHONE_NUMBER}", c.sandbox.person("Stoat"), private=True)
    for path in ("/", "/threads/2"):
        await visit(c, console, path)
        assert PHONE_NUMBER in await console.content()


async def test_a_low_scoring_thread_can_be_marked_as_seen(c, console):
    doctor = c.doctor()
    await c.ask()
    await c.answer(doctor, "Try a cream.")
    with c.store.transaction():
        c.store.replies.update(c.store.replies[1], score=0.05)
    await console.reload()
    await click(c, console, "Mark as seen")
    await expect(console.get_by_text("Nothing needs you now.")).to_be_visible()


async def test_a_held_answer_says_why_and_asks_before_it_is_published(c, screen, monkeypatch):
    await hold_answer(c)
    await visit(c, screen, "/")
    # A refresh must not run the screener again.
    monkeypatch.setattr(c.service.engines, "check_reply", None)
    await visit(c, screen, "/")
    await expect(card(screen, HARMFUL)).to_contain_text("It may be harmful advice.")
    await screen.get_by_role("button", name="Publish").click()
    await screen.get_by_role("alertdialog").get_by_role("button", name="Cancel").click()
    assert c.store.replies[1].review == "held"


async def test_a_false_alarm_asks_first_and_can_be_undone(c, screen):
    await c.ask(EMERGENCY)
    for path, undo in [("/", "Undo"), ("/threads/1", "It was an emergency")]:
        await visit(c, screen, path)
        await confirm(c, screen, "False alarm")
        assert c.store.alerts[1].false_alarm
        await click(c, screen, undo)
        await expect(card(screen, EMERGENCY).first).to_contain_text("Taken by Moderator Heron")
        assert not c.store.alerts[1].false_alarm and not c.store.alerts[1].closed
