import pytest
from playwright.async_api import TimeoutError as PlaywrightTimeout
from playwright.async_api import expect

from bot.console.rendering import marked
from tests.bot.community import EMERGENCY, having, newest, pinged
from tests.bot.console.visiting import card, click, confirm, visit
from tests.bot.console.waiting import HARMFUL, hold_answer


async def test_every_action_on_a_thread_works_and_is_logged(c, screen):
    doctor, other = c.doctor(), c.doctor("Dr Hart", "cardiology")
    await c.ask(private=True)
    for text in ("Avoid soap.", "Scrub it hard."):
        await c.answer(doctor, text)
        await c.press(c.patient, newest(c.patient, text), "Report")
    await screen.reload()
    await screen.get_by_role("link", name="#1").first.click()
    await click(c, card(screen, "Avoid soap."), "Keep")
    await confirm(c, card(screen, "Scrub it hard."), "Hide")
    assert having(c.patient, "Avoid soap.") and not having(c.patient, "Scrub")

    await screen.get_by_label("Ping someone else").select_option(label="Dr Hart · Cardiology")
    await click(c, screen, "Ping")
    await screen.get_by_label("Department").select_option("ent")
    await click(c, screen, "Re-route")
    await screen.get_by_label("Message asker").fill("How are you now?")
    await click(c, screen, "Send")
    await c.say(c.patient, "A little better", reply_to=newest(c.patient, "How are you now?"))
    await confirm(c, screen, "Close the question")
    assert pinged([other]) and c.store.threads[1].department == "ent"
    logged = [(one.moderator, one.action) for one in c.store.moderator_actions.of_thread(1)]
    assert logged == [
        (c.moderator.id, name) for name in ("keep", "hide", "assign", "reroute", "message-asker", "close")
    ]
    said = screen.get_by_role("list", name="Conversation").get_by_role("listitem")
    await expect(said).to_contain_text(["How are you now?", "A little better"])
    await expect(screen.get_by_text("Changed a department · Ear")).to_be_visible()
    assert "Otter" not in await screen.content()


async def test_hide_asks_first_keeps_the_words_for_moderators_and_can_be_undone(c, screen):
    doctor = c.doctor()
    await c.ask(private=True)
    await c.answer(doctor, "Avoid soap.")
    await visit(c, screen, "/threads/1")
    await expect(screen.get_by_text("Words in yellow")).to_be_visible()
    await screen.get_by_role("button", name="Hide").click()
    await screen.get_by_role("button", name="Cancel").click()
    assert not c.store.replies[1].hidden
    for undo in ("Undo", "Show it again"):
        await confirm(c, screen, "Hide")
        await expect(card(screen, "Avoid soap.")).to_contain_text("Only moderators can read it.")
        assert not having(c.patient, "Avoid soap.")
        await click(c, screen, undo)
        assert having(c.patient, "Avoid soap.")


async def test_the_page_behind_a_dialog_takes_no_clicks(c, screen):
    await hold_answer(c)
    await visit(c, screen, "/threads/1")
    await screen.get_by_role("button", name="Reject").click()
    with pytest.raises(PlaywrightTimeout, match="intercepts pointer events"):
        await screen.get_by_role("button", name="Sign out").click(timeout=2000)


async def test_a_message_that_did_not_arrive_is_marked(c, console):
    await c.ask(private=True)
    c.patient.block()
    await visit(c, console, "/threads/1")
    await console.get_by_label("Message asker").fill("How are you now?")
    await click(c, console, "Send")
    await console.reload()
    await expect(console.get_by_role("list", name="Conversation")).to_contain_text("Not delivered.")


async def test_close_asks_first_and_can_be_undone(c, screen):
    await c.ask()
    await visit(c, screen, "/threads/1")
    for undo in ("Undo", "Reopen the question"):
        await confirm(c, screen, "Close the question")
        assert c.store.threads[1].state == "moderated"
        await click(c, screen, undo)
        assert c.store.threads[1].state == "open"


async def test_a_held_answer_is_rejected_from_its_thread_and_stays_readable(c, screen):
    await hold_answer(c)
    await visit(c, screen, "/threads/1")
    await expect(card(screen, HARMFUL).get_by_role("button", name="Publish")).to_be_visible()
    await confirm(c, screen, "Reject")
    await expect(card(screen, HARMFUL)).to_contain_text("Rejected.")
    await click(c, screen, "Hold it again")
    assert c.store.replies[1].review == "held" and not having(c.group, HARMFUL)


async def test_a_private_asker_is_named_only_to_whoever_took_the_emergency_and_that_is_logged(c, console):
    await c.ask(EMERGENCY, private=True)
    await visit(c, console, "/threads/1")
    await expect(console.get_by_role("button", name="Show who asked")).to_have_count(0)
    await click(c, console, "Take this")
    for path in ("/", "/threads/1"):
        await visit(c, console, path)
        assert "Otter" not in await console.content()
    await click(c, console, "Show who asked")
    await expect(console.get_by_role("main")).to_contain_text("Patient Otter")
    await expect(console.get_by_role("main")).to_contain_text("Moderator Heron: Saw who asked")


def test_weighty_words_are_marked_whole_in_either_script():
    pieces = marked("Rest, not interest. 多喝水", ["rest", "喝水"])
    assert [piece for piece, weighty in pieces if weighty] == ["Rest", "喝水"]
    assert "".join(piece for piece, _ in pieces) == "Rest, not interest. 多喝水"
