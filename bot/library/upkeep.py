"""Once a day: reminds clinicians to review their entries, and finds the subjects that keep coming without one."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

import numpy as np

from bot.core.context import WriteContext
from bot.core.outgoing import Message, button
from bot.core.translation import Translate
from bot.library.messages import keepers_message
from bot.matching.live_engines import EngineContext
from engines.lexicon.subjects import recurring_subjects
from storage.tables.outbox import MessageKind

SUBJECTS_NOTE = "library subjects"
OFFERED_NOTE = "library subjects offered"
LOOK_BACK = timedelta(days=90)
MOST_QUESTIONS = 500
MOST_SUBJECTS = 5
MOST_REMINDERS_A_DAY = 3


def remind_approvers(ctx: WriteContext) -> None:
    """Asks each approver once a year. An entry whose approver cannot be asked stays on the moderators' list."""
    sent = Counter[int]()
    for entry in ctx.store.library.due_for_review(ctx.clock()):
        member = ctx.store.members.get(entry.approved_by)
        person = member.telegram_id if member else None
        if (
            person
            and not entry.reminded
            and ctx.roles.role_of(person) == "doctor"
            and sent[person] < MOST_REMINDERS_A_DAY
        ):
            sent[person] += 1
            ctx.store.library.update(entry, reminded=True)
            ctx.messenger.send(person, keepers_message(ctx, entry, person), MessageKind.ENTRY, entry.id, anew=True)


def offer_subjects(ctx: EngineContext) -> None:
    """Notes the recurring subjects, as lexicon terms, and tells clinicians when there is a new one."""
    now = ctx.clock()
    asked = ctx.store.history.unanswered_by_the_library(now - LOOK_BACK, MOST_QUESTIONS)
    stored = [(asker, text, vector) for asker, text in asked if (vector := ctx.engines.stored_vector(text)) is not None]
    # An entry may have been written since they were asked.
    lacking = [one for one in stored if not ctx.engines.library.has_one_like(one[2])]
    askers, texts, vectors = zip(*lacking, strict=True) if lacking else ((), (), ())
    found = recurring_subjects(ctx.engines.lexicon, texts, np.array(vectors), askers)[:MOST_SUBJECTS] if lacking else []
    subjects = [(", ".join(subject.terms), subject.count) for subject in found]
    ctx.store.notes.set(SUBJECTS_NOTE, subjects)
    offered = ctx.store.notes.get(OFFERED_NOTE) or []
    if new := [name for name, _ in subjects if name not in offered]:
        ctx.store.notes.set(OFFERED_NOTE, offered + new)
        for helper in ctx.store.people.volunteers(now, now):
            if helper.member.role == "doctor":
                ctx.messenger.send(helper.person, subjects_message(subjects, ctx.i18n.for_reader(helper.person)))


def subjects_message(subjects: Sequence[tuple[str, int]], _: Translate) -> Message:
    title = _("📚 These subjects keep coming, and the library has no answer on them:") if subjects else ""
    lines = [title, *(f"• {name} ({count})" for name, count in subjects)]
    return Message(lines, [[button(_("Write an entry"), "entry-new")]], silent=True)
