"""Every card, ping and receipt agrees with the account."""

import re

CLOSING_BUTTONS = {
    "Solved: an answer was accepted": ("✓ Accept this answer",),
    "Closed by the asker": ("Close",),
    "Closed by a moderator": ("Close",),
}
ENDINGS = (*CLOSING_BUTTONS, "Withdrawn by the asker", "Closed after a long silence", "A moderator has replied")
LOST_MEDIA = "#{} has an attachment that I could not bring you"


def check_status_lines(account):
    """A chat that has blocked the bot cannot be kept up to date, so nothing is judged from it."""
    pings = {helper: account.pings(helper) for helper in account.helpers if helper.id not in account.blocked}
    for number, card in account.cards.items():
        if card.reply_to.sender_id not in account.blocked:
            _check_card(account, number, card)
            for helper, own in pings.items():
                if ping := own.get(number):
                    _check_ping(account, number, card, helper, ping)
    for said in {said.message: said for said in account.said.values()}.values():
        if said.sender.id not in account.blocked:
            for message in account.responses(said):
                if message.reply_to is said.message:
                    _check_receipt(account, said, message.text)


def ending_of(message):
    return next((words for words in ENDINGS if words in message.text), None)


def _check_card(account, number, card):
    if ending := ending_of(card):
        buttons = CLOSING_BUTTONS.get(ending)
        assert not buttons or account.has_pressed(buttons, number), f"Untrue card: nobody ended {card}"
        return
    if "with the moderators" in card.text:
        return
    if "A clinician has asked you something" in card.text:
        asking = [said for said in account.replies(number, "A question about") if said.sender in account.doctors]
        assert asking, f"Untrue card: no clinician has asked on {card}"
        return
    answers = [said.message for said in account.replies(number, "Answer to") if said.sender in account.doctors]
    assert ("A doctor has answered" in card.text) == bool(answers), f"Untrue card: {card}, with answers {answers}"
    if counts := re.search(r"Doctors asked: (\d+)\.(?: Fellow patients asked: (\d+))?", card.text):
        asked = [helper for helper in account.helpers if number in account.pings(helper)]
        in_part = [one for one in asked if any(LOST_MEDIA.format(number) in m.text for m in one.received)]
        count = int(counts[1]) + int(counts[2] or 0)
        assert len(asked) - len(in_part) <= count <= len(asked), f"Untrue card: {card}, with {len(asked)} pinged"


def _check_ping(account, number, card, helper, ping):
    if "You passed." in ping.text:
        assert account.has_pressed(("Pass", "Needs a doctor", "A department"), number, helper), f"Untrue ping: {ping}"
    if "Why you" not in ping.text and "You took this" not in ping.text:
        return
    assert ending_of(ping) == ending_of(card), f"Untrue ping: {ping}, beside {card}"
    if ending_of(card):
        return
    assert ("May be urgent" in ping.text) == ("Do not wait" in card.text), f"Untrue ping: {ping}, beside {card}"
    authors = {said.sender for said in account.replies(number, "Answer to")}
    assert ("✓ You answered." in ping.text) == (helper in authors), f"Untrue ping: {ping}"
    assert "A colleague has answered" not in ping.text or authors - {helper}, f"Untrue ping: {ping}"


def _check_receipt(account, said, text):
    complaint = f"Untrue receipt: {text!r} for {said.message}"
    marks = [mark for mark, one in account.said.items() if one.message is said.message]
    seen_in = set().union(*(account.seen_in[mark] for mark in marks)) - {said.message.chat_id}
    assert "Sending" not in text, complaint
    if text.startswith("Passed on to a moderator"):
        assert seen_in & {one.id for one in account.moderators}, complaint
    elif text.startswith("Passed on"):
        chats = [account.people.get(id, account.group) for id in seen_in]
        assert any(account.has_media(chat, said) for chat in chats), complaint
        assert ("in the group" in text) == (account.group in chats), complaint
    elif re.match(r"Added to #\d+\. Passed on", text):
        assert seen_in & {one.id for one in account.helpers}, complaint
    elif found := re.search(r"[Yy]our (answer to|question about|note about|reply to) #(\d+)", text):
        chats = account.askers_chats(int(found[2]))
        if chats and chats[0].id not in account.blocked:
            titles = ("Answer to", "A question about", "A note about")
            standing = [one.message for title in titles for one in account.replies(int(found[2]), title)]
            assert ("was delivered" in text) == (said.message in standing), complaint
