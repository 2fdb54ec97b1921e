"""Every message reaches whom it was meant for, or its sender is told."""

from tests.bot.stories.account import REPLY, number_of

NOT_DELIVERED = (
    "Not sent",
    "Not passed on",
    "Not delivered",
    "not been delivered",
    "could not deliver",
    "Where does this belong?",
)
WAITING = ("No doctor is free", "No doctor has answered yet", "I have found no other yet", "the next free doctor")
# Each comes with a button that moves the words.
WENT_ELSEWHERE = (
    "I have not passed that on",
    "You are welcome",
    "with the moderators",
    "Passed on",
    "was delivered",
    "If it is urgent, call",
)
EDIT_WENT_NOWHERE = "That edit has not reached anyone"


def check_delivery(account):
    # Somebody who has blocked the bot cannot be told until they come back.
    due = [said for said in account.unchecked if said.sender.id not in account.blocked]
    account.unchecked = [said for said in account.unchecked if said not in due]
    for said in due:
        responses = account.responses(said)
        is_accounted_for = _has_arrived(account, said) or _was_told(account, said, responses)
        assert is_accounted_for, f"Lost without a word: {said.message}. Its sender saw {responses}"


def _has_arrived(account, said):
    chats = [account.people.get(id, account.group) for id in account.seen_in[said.mark] & said.readers]
    return any(account.has_media(chat, said) for chat in chats)


def _was_told(account, said, responses):
    words = [*NOT_DELIVERED]
    if said.readers >= {doctor.id for doctor in account.doctors}:
        words += [*WAITING, "could not receive an attachment"]
    if said.may_be_guessed:
        words += WENT_ELSEWHERE
    if said.replaces:
        words += [EDIT_WENT_NOWHERE, "could not tell the person"]
    became_a_question = said.may_be_guessed and said.sender not in account.patients and any(map(number_of, responses))
    own_words = [message.text for message in responses if not REPLY.match(message.text)]
    return became_a_question or any(one in text for one in words for text in own_words)
