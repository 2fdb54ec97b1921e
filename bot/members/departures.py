"""Somebody leaves one of the community's groups, or is removed from it."""

from bot.core.context import WriteContext
from bot.core.events import Departure
from bot.core.outgoing import Message, button
from bot.core.translation import N_
from bot.members.role_changes import end_roles
from storage.tables.outbox import MessageKind
from storage.tables.replies import FollowUp

LEFT = N_("{name}, a helper, has left {group}. They still get questions.")
REMOVED = N_("{name} was removed from {group}, so I have ended their role as a helper.")


def handle_departure(ctx: WriteContext, departure: Departure) -> None:
    store = ctx.store
    group = store.groups.get(departure.chat)
    person = store.people.get(departure.person)
    if not (group and group.enabled and person):
        return
    store.people.update(person, membership_checked_at=None)
    for thread in store.threads.open_for(person.id):
        # They would never see the answers in the group.
        if thread.chat == group.id and person.reachable:
            if thread.message and store.attachments.anchored_at(group.id, thread.message):
                # Its attachments hang from the message in the group, which is about to stop being the thread's own.
                store.follow_ups.add(
                    FollowUp(thread=thread.id, chat=group.id, message=thread.message, text="", audience="helpers")
                )
            store.threads.update(thread, chat=person.id, topic=None, message=None, private=True)
            store.history.amend(thread.question, private=True)
            ctx.changes.touch(thread.id)
    if ctx.roles.role_of(person.id):
        if departure.removed:
            end_roles(ctx, person, as_moderator_too=False)
        words = REMOVED if departure.removed else LEFT
        ctx.messenger.tell_moderators(
            lambda _: Message(
                [_(words).format(name=person.name, group=group.title)], [[button(_("Review"), "person", person.id)]]
            ),
            MessageKind.DEPARTURE,
            person.id,
        )
