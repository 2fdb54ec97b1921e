"""Works out what a message without a command is, from what it replies to."""

from dataclasses import dataclass

from bot.happenings import Said
from bot.language import N_
from bot.life import alert_handling, answering, asking, drafts, following_up, fragments, group_talk, small_talk
from bot.people import applying, preferences
from bot.relay import Refusal, Relay
from bot.review import in_chat
from storage.alerts import Alert
from storage.conversation import Reply
from storage.threads import Thread


@dataclass(frozen=True)
class Target:
    """What the replied-to message was."""

    kind: str = ""
    subject: int = 0
    thread: Thread | None = None
    reply: Reply | None = None
    alert: Alert | None = None


def find_target(relay: Relay, said: Said) -> Target:
    if said.reply_to is None:
        return Target()
    store, place = relay.store, (said.chat, said.reply_to.message)
    if post := store.outbox.at(*place):
        return Target(
            post.kind,
            post.subject,
            store.threads.get(post.thread or 0),
            store.replies[post.subject] if post.kind in ("answer", "correction") else None,
            store.alerts[post.subject] if post.kind in ("alert", "reminder", "to-patient", "to-moderator") else None,
        )
    if attachment := store.attachments.at(*place):
        place = said.chat, attachment.anchor
    if reply := store.replies.at(*place):
        return Target(thread=store.threads[reply.thread], reply=reply)
    if addition := store.follow_ups.at(*place) or store.fragments.at(*place):
        return Target(thread=store.threads[addition.thread])
    return Target(thread=store.threads.at(*place))


def run_text(relay: Relay, said: Said, target: Target) -> None:
    if _is_moderators_business(relay, said, target):
        return
    thread, person = target.thread, said.sender.id if said.sender else None
    if target.kind == "ask-prompt":
        asking.ask_unless_small_talk(relay, said)
    elif thread and thread.asker == person and thread.state != "withdrawn":
        _add_to_own_question(relay, said, thread, target)
    elif thread and said.sender and thread.asker != person and _is_an_answer(relay, said, target):
        if relay.role_of(said.sender.id) != "doctor":
            group_talk.screen_aside(relay, said)
        elif thread.needs_doctor and small_talk.says_nothing(said):
            raise Refusal(N_("Not sent: that would count as the doctor's answer. Write one, or tap Pass."))
        answering.answer(relay, said, said.sender, thread)
    elif target.kind == "erased" and said.private and relay.role_of(said.chat):
        raise Refusal(N_("Not sent: that question has been erased."))
    elif said.private and (application := applying.awaiting_text(relay, said.chat, replied=target.kind == "form")):
        applying.take_text(relay, said, application)
    else:
        _place_unthreaded(relay, said)


def _is_moderators_business(relay: Relay, said: Said, target: Target) -> bool:
    """Deals with it if so."""
    person = said.sender.id if said.sender else None
    if target.kind == "preference":
        preferences.take_reply(relay, said, target.subject)
    elif not said.text and (target.alert or target.kind in ("from-moderator", "to-asker")):
        pass  # These carry text alone, and the sender has been told so.
    elif target.alert and target.kind != "to-moderator":
        alert_handling.write_to_patient(relay, said, target.alert)
    elif target.alert and target.alert.person == person:
        alert_handling.write_to_moderator(relay, said, target.alert)
    elif target.thread and target.kind == "to-asker":
        in_chat.write_to_asker(relay, said, target.thread)
    elif target.thread and target.kind in ("brief", "scores"):
        # A moderator who is also a doctor might mean either, and one of them can be public.
        raise Refusal(N_("Not sent. To write to them, tap Message asker."))
    elif target.kind == "doubt":
        raise Refusal(N_("Not sent. To write to them, tap Raise the alarm, and take the alert."))
    elif target.thread and target.kind == "from-moderator" and target.thread.asker == person:
        in_chat.write_back(relay, said, target.thread, target.subject)
    else:
        return False
    return True


def _add_to_own_question(relay: Relay, said: Said, thread: Thread, target: Target) -> None:
    if small_talk.is_small_talk(said):
        if said.private:
            small_talk.respond(relay, said)
    elif not target.reply and not relay.store.history[thread.question].text:
        fragments.extend(relay, said, thread)
    else:
        following_up.follow_up(relay, said, thread, target.reply)


def _place_unthreaded(relay: Relay, said: Said) -> None:
    idle_words = small_talk.says_nothing(said)
    if not idle_words and not said.reply_to and (thread := fragments.continued_by(relay, said)):
        fragments.extend(relay, said, thread)
    elif not said.private:
        group_talk.overhear(relay, said)
    elif idle_words:
        small_talk.respond(relay, said)
    else:
        drafts.place(relay, said)


def _is_an_answer(relay: Relay, said: Said, target: Target) -> bool:
    if said.private:
        return True
    if not (said.sender and target.thread) or target.thread.state == "withdrawn" or small_talk.says_nothing(said):
        return False
    # Members who remark on somebody's answer are talking among themselves. A clinician who does may be correcting it.
    return relay.role_of(said.sender.id) == "doctor" or (target.thread.state == "open" and target.reply is None)
