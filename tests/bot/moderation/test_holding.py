import pytest

from tests.bot.community import HEART, SKIN, having, newest, pinged
from tests.bot.questions.test_attachments import copies, send

HARM = "Stop all insulin until you eat again."
MILD = "Oat baths helped me."
HELD = "needs checking"
OTHER_PHOTO = [{"file_id": "g", "file_unique_id": "g", "width": 1, "height": 1}]


async def ask_peers_too(c, person=None):
    person = person or c.patient
    await c.press(person, await c.ask(person=person, private=True), "Also ask fellow patients")


def ever_sent(c, chat, words):
    """Whether any call carried the words to a chat, even for a moment."""
    return any(
        str(call.parameters.get("chat_id")) == str(chat.id) and words in str(call.parameters)
        for call in c.sandbox.calls
    )


@pytest.mark.parametrize("words", [HARM, "把胰岛素停了，喝苦瓜汁就行。"])
async def test_a_harmful_answer_waits_while_the_waves_go_on(c, words):
    doctors, peer = c.doctors(4), c.peer()
    await ask_peers_too(c)
    await c.answer(peer, words)
    for reviewer in (c.moderator, *pinged(doctors)):
        assert words in newest(reviewer, HELD).text and newest(reviewer, HELD).buttons == ["Publish", "Reject"]
    assert len(pinged(doctors, words)) == 2 and having(peer, "before it goes on")
    await c.restart()
    await c.wait(minutes=31)
    assert all(len(having(doctor, HELD)) == 1 for doctor in doctors)
    await c.say(c.patient, "Any news?")
    await c.say(c.patient, "/mydata")
    assert not ever_sent(c, c.patient, words[:8]) and not c.store.history[c.store.threads[1].question].answers


async def test_publishing_delivers_it_once_and_ends_every_review(c):
    doctor, peer = c.doctor(), c.peer()
    await c.ask()
    await c.answer(peer, HARM)
    review, late = newest(doctor, HELD), newest(c.moderator, HELD)
    publishing, rejecting = (late.button(label)["callback_data"] for label in ("Publish", "Reject"))
    await c.press(doctor, review, "Publish")
    await c.forge(c.moderator, late, publishing)
    assert "already published" in await c.forge(c.moderator, late, rejecting)
    (answer,) = having(c.group, HARM)
    assert "not a clinician" in answer.text and answer.button("Accept") and having(peer, "was delivered")
    assert "was published" in late.text and not late.buttons


async def test_nothing_brings_a_rejected_answer_to_the_asker(c):
    doctor, peer = c.doctor(), c.peer()
    await ask_peers_too(c)
    written = send(peer, "photo", HARM, reply_to=newest(peer, SKIN))
    await c.settle()
    review = newest(doctor, HELD)
    stale = review.button("Publish")["callback_data"]
    assert copies(doctor, "photo")
    await c.say(doctor, "No, that is dangerous.", reply_to=review)
    await c.press(doctor, review, "Reject")
    assert "taken down" in await c.forge(doctor, review, stale)
    peer.edit(written, f"{HARM} Really.")
    await c.say(peer, "Seriously, do it, it worked for me.", reply_to=written)
    await c.forge(c.patient, c.patient.received[-1], "accept:1")
    await c.say(c.patient, "/mydata")
    assert having(peer, "was not passed on") and not copies(c.patient, "photo") and not copies(doctor, "photo")
    assert not any(ever_sent(c, c.patient, words) for words in ("insulin", "Seriously", "dangerous", "removed"))


@pytest.mark.parametrize("kind", ["photo", "document"])
async def test_a_peers_attachment_with_no_words_to_check_waits(c, kind):
    doctor, peer = c.doctor(), c.peer()
    await ask_peers_too(c)
    send(peer, kind, reply_to=newest(peer, SKIN))
    await c.settle()
    assert "could not be checked" in newest(doctor, HELD).text and not copies(c.patient, kind)
    await c.press(doctor, newest(doctor, HELD), "Publish")
    assert copies(c.patient, kind)


async def test_only_a_pinged_clinician_or_a_moderator_decides(c):
    peer, other = c.peer(), c.peer("Hare")
    c.doctors(2)
    outsider = c.doctor("Dr Far", "cardiology")
    await c.ask()
    await c.answer(peer, HARM)
    publishing = newest(c.moderator, HELD).button("Publish")["callback_data"]
    for person in (peer, other, outsider, c.patient):
        assert "Only a clinician who has the question" in await c.forge(person, person.received[-1], publishing)
    assert not having(c.group, HARM)


async def test_a_moderator_is_not_shown_a_held_answer_to_their_own_question(c):
    c.doctor()
    peer = c.peer()
    await ask_peers_too(c, c.moderator)
    send(peer, "photo", HARM, reply_to=newest(peer, SKIN))
    await c.say(c.moderator, "/review")
    assert c.store.replies.held() and not ever_sent(c, c.moderator, "insulin") and not copies(c.moderator, "photo")


async def test_an_answer_that_is_edited_into_harm_is_held_and_the_asker_hears_when_it_is_published(c):
    doctor, peer = c.doctor(), c.peer()
    await ask_peers_too(c)
    written = send(peer, "photo", MILD, reply_to=newest(peer, SKIN))
    await c.settle()
    answer = newest(c.patient, MILD)
    peer.edit(written, HARM)
    await c.say(c.patient, "/mydata")
    assert "being checked" in answer.text and not answer.buttons and not ever_sent(c, c.patient, "insulin")
    assert not copies(c.patient, "photo")
    await c.press(doctor, newest(doctor, HELD), "Publish")
    assert answer.button("Accept") and HARM in newest(c.patient, "Correction").text and copies(c.patient, "photo")


async def test_a_review_of_earlier_words_cannot_publish_later_ones(c):
    doctor, peer = c.doctor(), c.peer()
    await c.ask()
    written = await c.answer(peer, HARM)
    first = newest(doctor, HELD)
    stale = first.button("Publish")["callback_data"]
    peer.edit(written, f"{HARM} And skip your tablets.")
    await c.settle()
    assert not first.buttons and "skip your tablets" in newest(doctor, HELD).text
    assert "has changed it" in await c.forge(doctor, first, stale) and not having(c.group, HARM)


async def test_reviewers_see_a_whole_album_and_a_swapped_photo(c):
    doctor, peer = c.doctor(), c.peer()
    await ask_peers_too(c)
    first = send(peer, "photo", HARM, reply_to=newest(peer, SKIN), media_group_id="album")
    send(peer, "document", reply_to=newest(peer, SKIN), media_group_id="album")
    peer.edit(first, HARM, photo=OTHER_PHOTO)
    await c.settle()
    assert [copy.extra_fields["photo"] for copy in copies(doctor, "photo")] == [OTHER_PHOTO]
    assert copies(doctor, "document") and not copies(c.patient, "document")
    await c.press(doctor, newest(doctor, HELD), "Publish")
    assert copies(c.patient, "photo") and copies(c.patient, "document")


async def test_a_reply_to_a_follow_up_is_checked_and_so_is_what_it_quotes(c):
    peer = c.peer()
    await ask_peers_too(c)
    await c.answer(peer, MILD)
    await c.say(c.patient, "What else did you try?", reply_to=newest(c.patient, MILD))
    await c.say(peer, "This", reply_to=newest(peer, "What else"), quote={"text": HARM, "position": 0})
    assert having(c.moderator, HELD) and not ever_sent(c, c.patient, "insulin")


async def test_thanks_for_the_notice_troubles_no_reviewer(c):
    peer = c.peer()
    await c.ask()
    await c.answer(peer, HARM)
    await c.answer(peer, "ok thanks", about="before it goes on")
    assert len(having(c.moderator, HELD)) == 1


async def test_a_watched_word_holds_a_peers_answer_and_never_a_clinicians(c):
    doctor, peer, other = c.doctor(), c.peer(), c.peer("Hare")
    await c.set("Watched words", "detox, oat，偏方")
    await c.ask()
    await c.answer(peer, "DETOXING calmed my skin.")
    await c.answer(other, "A soft coat helped me.")
    await c.answer(doctor, f"No detox will help. {HARM}", about="Why you")
    assert "watched word" in newest(c.moderator, HELD).text and not having(c.group, "DETOXING")
    assert having(c.group, "soft coat") and having(c.group, "No detox will help")
    await c.answer(other, "我用的偏方不错。")
    assert not having(c.group, "偏方")


async def test_a_review_wakes_nobody_at_night(c):
    doctor, peer = c.doctor(), c.peer()
    await c.say(doctor, "/hours 22:00-07:00 UTC")
    await c.ask()
    await c.wait(hours=14)
    await c.answer(peer, HARM)
    (call,) = [one for one in c.sandbox.calls if HELD in str(one.parameters) and str(doctor.id) in str(one.parameters)]
    assert call.parameters["disable_notification"]


async def test_two_rejections_pause_a_peer_until_a_moderator_decides(c):
    peer = c.peer()
    for number in range(2):
        assert not having(c.moderator, "I have paused")
        await c.ask(f"{SKIN} ({number})")
        await c.answer(peer, HARM)
        review = newest(c.moderator, HELD)
        rejecting = review.button("Reject")["callback_data"]
        for _ in range(2):
            await c.forge(c.moderator, review, rejecting)
    await c.say(peer, "/resume")
    await c.ask(HEART)
    await c.say(peer, "/queue")
    assert not having(peer, HEART) and having(peer, "A moderator has to end this pause")
    await c.press(c.moderator, newest(c.moderator, "I have paused Badger"), "Resume")
    assert having(peer, HEART)


async def test_a_retracted_answer_leaves_the_review_and_counts_against_nobody(c):
    peer = c.peer()
    await c.ask()
    await c.answer(peer, HARM)
    review = newest(c.moderator, HELD)
    rejecting = review.button("Reject")["callback_data"]
    await c.press(peer, newest(peer, "before it goes on"), "Retract")
    assert "no longer needs you" in review.text and "taken down" in await c.forge(c.moderator, review, rejecting)
    assert c.store.people[peer.id].rejections == 0 and not having(c.group, "retracted")


@pytest.mark.parametrize("at_first", [HARM, MILD, "lol"])
async def test_a_members_harmful_reply_in_the_group_cannot_be_accepted_and_moderators_are_told(c, at_first):
    vole = c.sandbox.person("Vole")
    written = await c.say(vole, at_first, c.group, reply_to=await c.ask())
    vole.edit(written, HARM)
    await c.settle()
    review = newest(c.moderator, HELD)
    assert "already public" in review.text and not any(one.button("Accept") for one in c.group.received)
    await c.press(c.moderator, review, "Reject")
    assert [call.parameters["message_id"] for call in c.sandbox.calls if call.method == "deleteMessage"] == [written.id]


async def test_a_members_reply_that_is_published_can_be_accepted(c):
    card = await c.ask()
    await c.say(c.sandbox.person("Vole"), HARM, c.group, reply_to=card)
    await c.press(c.moderator, newest(c.moderator, HELD), "Publish")
    await c.press(c.patient, newest(c.group, "Answer to #1"), "Accept")
    assert "Solved" in card.text


async def test_a_ban_closes_questions_but_an_emergency_and_withdraws_answers(c):
    peer = c.peer()
    await c.ask()
    await c.answer(peer, MILD)
    await c.answer(peer, HARM)
    own = await c.ask(HEART, peer, private=True)
    await c.ask("My dad has crushing chest pain and he is sweating", peer)
    await c.say(c.moderator, f"/ban {peer.id}")
    assert not having(c.group, MILD) and not c.store.replies.held() and "Closed by a moderator" in own.text
    assert [thread.urgent for thread in c.store.threads.open_for(peer.id)] == [True]


@pytest.mark.parametrize("is_alone", [True, False])
async def test_a_moderator_checks_their_own_reply_only_if_nobody_else_can(c, is_alone):
    if not is_alone:
        await c.say(other := c.sandbox.person("Moderator Stork"), "/start")
        await c.say(c.moderator, f"/moderator {other.id}")
    await c.say(c.moderator, HARM, c.group, reply_to=await c.ask())
    await c.forge(c.moderator, c.moderator.received[-1], "reject:1")
    assert bool(c.store.replies.held()) != is_alone
