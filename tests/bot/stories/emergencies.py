"""Every open emergency has an owner or a pending reminder."""

import re

from tests.bot.stories.account import alerts_on

VERDICT = re.compile(r"✓ (Taken|Closed|Marked as a false alarm) by (.+)\.")


def check_emergencies(account):
    account.note_alerts()
    present = [moderator for moderator in account.moderators if moderator.id not in account.blocked]
    for said in account.said.values():
        if said.is_an_emergency:
            said.is_an_emergency = False
            alerted = account.seen_in[said.mark] & {moderator.id for moderator in present}
            assert alerted, f"Unattended emergency: no moderator has seen {said.message}"
    for emergency in account.emergencies.values():
        copies = [copy for copy in emergency.copies if copy.chat_id not in account.blocked]
        if copies and not emergency.closed:
            _note_what_a_moderator_did_in_passing(account, emergency, copies[-1])
        for copy in copies:
            verdict = VERDICT.search(copy.text)
            if emergency.closed:
                assert verdict and verdict[1] != "Taken", f"Untrue alert: {copy} is closed"
            elif emergency.owner:
                assert verdict and verdict.groups() == ("Taken", emergency.owner.name), f"Untrue alert: {copy}"
            else:
                assert "Take this" in copy.buttons, f"Unattended emergency: nobody has {copy}, and nobody can take it"
        assert copies or emergency.closed, f"Unattended emergency: {emergency.copies} is before no moderator"
    account.acted.clear()


def _note_what_a_moderator_did_in_passing(account, emergency, copy):
    """Writing to the person takes their alert, and closing their question closes it."""
    verdict = VERDICT.search(copy.text)
    moderator = next((one for one in account.acted if verdict and one.name == verdict[2]), None)
    if moderator and verdict[1] == "Taken" and emergency.owner is None:
        emergency.owner, emergency.person_left = moderator, False
    elif moderator and verdict[1] == "Closed" and any(label == "Close" for _, label, _ in account.pressed[-2:]):
        emergency.closed = True


def check_reminders(account, untaken, before):
    """Checks that a wait has brought each of the `untaken` alerts up again, in a message that is not among `before`."""
    for moderator in account.moderators:
        if moderator.id not in account.blocked:
            news = [message for message in moderator.received if message not in before]
            reminded = {id for message in news for id in alerts_on(message, "take")}
            # One reminder lists ten at most.
            assert reminded >= untaken or len(reminded) >= 10, f"Unattended emergency: no reminder of {untaken}: {news}"
