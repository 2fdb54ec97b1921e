"""An entry as patients see it, and as the clinicians who keep it do."""

from bot.core.context import ReadContext
from bot.core.outgoing import Line, Message, bold, button, italic, naming, of_approver, quote
from bot.core.pickers import short_key
from bot.core.translation import Translate
from storage.store import Store
from storage.tables.library import LibraryEntry
from storage.tables.threads import Thread


def entry_lines(ctx: ReadContext, entry: LibraryEntry, _: Translate) -> list[Line | str]:
    author = of_approver(entry)
    return [
        naming(bold(entry.question), author),
        quote(entry.content, author),
        naming(italic(approval(ctx.store, entry, _)), author),
    ]


def approval(store: Store, entry: LibraryEntry, _: Translate) -> str:
    """Returns who approved it and when. They are named only if they sign their answers, or came in an import."""
    member = store.members.get(entry.approved_by)
    person = store.people.get(member.telegram_id or 0) if member else None
    name = member.name if member and (person is None or person.named) else ""
    who = " · ".join(filter(None, [_("a verified clinician"), member.title if member else "", name]))
    if entry.approved_at is None:
        return _("To be approved by {who}.").format(who=who)
    return _("Approved by {who} on {date}.").format(who=who, date=f"{entry.approved_at:%Y-%m-%d}")


def offer_message(ctx: ReadContext, thread: Thread, entry: LibraryEntry | None) -> Message:
    _ = ctx.i18n.for_reader(thread.asker)
    anyway = button(_("Ask a doctor anyway"), "anyway", thread.id)
    reopening = [[anyway]] if thread.state == "library" else []
    if entry is None:
        words = _("The general answer to #{number} no longer applies. Please do not rely on it.")
        return Message([italic(words.format(number=thread.id))], reopening)
    lines = [
        _("📚 A clinician has answered a question like #{number} before:").format(number=thread.id),
        *entry_lines(ctx, entry, _),
        italic(_("General information, not a consultation. Your case may differ.")),
    ]
    enough = button(_("That answers it"), "enough", thread.id)
    if thread.state == "open":
        return Message(lines, [[enough], [anyway] if thread.needs_doctor else []])
    return Message(lines, reopening)


def keepers_message(ctx: ReadContext, entry: LibraryEntry, reader: int) -> Message:
    """Returns an entry with what a clinician or a moderator can do to it."""
    _ = ctx.i18n.for_reader(reader)
    lines = entry_lines(ctx, entry, _)
    is_doctor = ctx.roles.role_of(reader) == "doctor"
    if entry.state == "retired":
        restoring = [button(_("Put it back"), "entry-approve", entry.id, version_of(entry))] if is_doctor else []
        return Message([*lines, bold(_("Retired: it is shown to nobody."))], [restoring], silent=True)
    if entry.state == "draft":
        editing = [
            button(_("Change the question"), "entry-part", entry.id, "question"),
            button(_("Change the answer"), "entry-part", entry.id, "answer"),
        ]
        approving = [button(_("Approve for everyone"), "entry-approve", entry.id, version_of(entry))]
        hint = _("This is how patients will see it. Approve it only if it is right for anyone who asks this.")
        return Message([*lines, hint], [approving, editing, [button(_("Discard"), "entry-discard", entry.id)]])
    is_due = entry in ctx.store.library.due_for_review(ctx.clock())
    retiring = button(_("Retire"), "entry-retire", entry.id)
    if not is_doctor:
        return Message([*lines, _("It is due for a clinician's review.") if is_due else ""], [[retiring]], silent=True)
    renewing = [button(_("It is still right"), "entry-approve", entry.id, version_of(entry))] if is_due else []
    rows = [renewing, [button(_("Edit"), "entry-edit", entry.id), retiring]]
    return Message([*lines, bold(_("Please review this entry.") if is_due else "")], rows, silent=True)


def version_of(entry: LibraryEntry) -> str:
    """Returns a key for its words and whether it is retired, so that a button approves only what it was shown under."""
    return short_key(f"{entry.state == 'retired'}\n{entry.question}\n{entry.text}")
