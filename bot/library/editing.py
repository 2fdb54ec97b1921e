"""A clinician writes, approves, edits and retires entries in the chat. Each change is a draft until it is approved."""

import re
import uuid
from datetime import timedelta
from typing import Literal

from bot.core import permissions
from bot.core.audit_log import log_action
from bot.core.context import ReadContext, WriteContext
from bot.core.events import ButtonPress, IncomingMessage
from bot.core.outgoing import Message
from bot.core.permissions import Refusal
from bot.core.translation import N_
from bot.library.messages import keepers_message, version_of
from bot.matching.languages import language_of_question
from bot.matching.live_engines import EngineContext
from bot.questions import waves
from engines.text.segmenter import normalise
from storage.rich_text import RichText
from storage.store import Store
from storage.tables.library import LONGEST, LibraryEntry
from storage.tables.outbox import MessageKind
from storage.tables.replies import columns_of

EntryPart = Literal["question", "answer"]

# An entry that shares a run of this many words with a patient's message is quoting it.
QUOTED_WORDS = 8
DRAFTS_KEPT_FOR = timedelta(days=7)
# An entry that changes is brought up to date for those who were shown it this lately.
SHOWN_FOR = timedelta(days=30)

_PROMPTS: dict[EntryPart, tuple[MessageKind, str]] = {
    "question": (
        MessageKind.ENTRY_QUESTION_PROMPT,
        N_(
            "Write the general question that this answers, as anyone might ask it. Leave out any one patient's details."
        ),
    ),
    "answer": (MessageKind.ENTRY_ANSWER_PROMPT, N_("Write the answer, so that it is right for anyone who asks this.")),
}
_WORD = re.compile(r"[\u3400-\u9fff]{1,2}|[^\W\u3400-\u9fff]+")


def start_from_reply(ctx: WriteContext, press: ButtonPress, id: int) -> None:
    reply = permissions.visible_reply(ctx.store, id)
    if reply.sender != press.sender.id or not reply.text:
        raise Refusal(permissions.OUT_OF_DATE)
    _go_on(ctx, press.sender.id, _draft(ctx, press.sender.id, "", reply.content.as_typed(), source_thread=reply.thread))


def start_afresh(ctx: WriteContext, press: ButtonPress) -> None:
    _go_on(ctx, press.sender.id, _draft(ctx, press.sender.id, "", RichText()))


def start_editing(ctx: WriteContext, press: ButtonPress, id: int) -> None:
    entry = _published(ctx.store, id)
    _go_on(ctx, press.sender.id, _draft(ctx, press.sender.id, entry.question, entry.content, replaces=entry.id))


def change_part(ctx: WriteContext, press: ButtonPress, id: int, part: EntryPart) -> None:
    _prompt(ctx, press.sender.id, _own_draft(ctx, press.sender.id, id), part)


def take_text(ctx: WriteContext, incoming: IncomingMessage, id: int, part: EntryPart) -> None:
    draft = _own_draft(ctx, incoming.chat, id)
    if not incoming.text or len(incoming.text) > LONGEST[part]:
        complaint = N_("Please write it in words, in up to {count} characters.")
        _prompt(ctx, incoming.chat, draft, part, ctx.i18n.translate(complaint, incoming.chat, count=LONGEST[part]))
        return
    if part == "question":
        ctx.store.library.update(draft, question=" ".join(incoming.text.split()))
    else:
        ctx.store.library.update(draft, **columns_of(RichText(incoming.text, incoming.formatting).as_typed()))
    _go_on(ctx, incoming.chat, draft)


def add_to_answer(ctx: WriteContext, incoming: IncomingMessage, id: int) -> None:
    whole = RichText.join([_own_draft(ctx, incoming.chat, id).content, RichText(incoming.text, incoming.formatting)])
    take_text(ctx, incoming.saying(whole), id, "answer")


def approve(ctx: EngineContext, press: ButtonPress, id: int, version: str) -> str:
    """Publishes a draft, or renews or restores an entry, for a year and in the clinician's name."""
    author = _clinician(ctx, press.sender.id)
    draft = permissions.existing(ctx.store.library.get(id))
    if version != version_of(draft) or (draft.state == "draft" and draft.approved_by != author):
        raise Refusal(permissions.OUT_OF_DATE)
    if len(draft.text) > LONGEST["answer"]:
        raise Refusal(N_("Not approved: the answer is too long for the library. Please shorten it."))
    if _quotes_a_patient(ctx.store, draft):
        raise Refusal(N_("Not approved: it repeats the patient's own words. Please put it in general terms."))
    entry = ctx.store.library.get(draft.replaces or 0) or draft
    if entry is not draft and entry.state == "retired":
        raise Refusal(N_("Not approved: that entry has been retired meanwhile."))
    is_new_question = entry.state != "approved" or entry.question != draft.question
    if is_new_question and _is_in_the_library(ctx.store, draft.question, but=entry):
        raise Refusal(N_("Not approved: the library already has this question. /faq finds its entry to edit."))
    language = entry.language
    if entry.question != draft.question:
        ctx.store.vectors.forget([entry.question])
        language = ""
    ctx.store.library.update(
        entry,
        state="approved",
        question=draft.question,
        language=language or language_of_question(draft.question, ctx.i18n.language_of(press.sender)),
        approved_by=author,
        approved_at=ctx.clock(),
        reminded=False,
        replaces=None,
        source_thread=None,
        **columns_of(draft.content),
    )
    if entry is not draft:
        for preview in ctx.store.outbox.about(MessageKind.ENTRY, draft.id):
            ctx.store.outbox.update(preview, subject=entry.id)
        ctx.store.library.remove(draft)
    ctx.engines.keep(ctx.engines.read(entry.question))
    _follow_change(ctx, entry)
    return N_("Approved. Anyone who asks the same will see it.")


def discard(ctx: WriteContext, press: ButtonPress, id: int) -> str:
    ctx.store.library.remove(_own_draft(ctx, press.sender.id, id))
    ctx.messenger.rewrite_all(MessageKind.ENTRY, id, lambda chat: ctx.i18n.translate(N_("Discarded."), chat))
    return N_("Discarded.")


def retire(ctx: EngineContext, person: int, id: int) -> str:
    entry = permissions.existing(ctx.store.library.get(id))
    if person not in ctx.roles.moderators():
        _clinician(ctx, person)
    if entry.state == "draft":
        raise Refusal(permissions.OUT_OF_DATE)
    if entry.state != "retired":
        ctx.store.library.update(entry, state="retired")
        if person in ctx.roles.moderators():
            log_action(ctx, person, "retire-entry", detail=entry.key)
        _follow_change(ctx, entry)
    return N_("Retired: it is shown to nobody.")


def retire_pressed(ctx: EngineContext, press: ButtonPress, id: int) -> str:
    return retire(ctx, press.sender.id, id)


def touch_threads_showing(ctx: WriteContext, entry: LibraryEntry) -> None:
    for thread in ctx.store.threads.showing(entry.id, ctx.clock() - SHOWN_FOR):
        ctx.changes.touch(thread.id)
        waves.end_library_wait(ctx, thread)


def drop_old_drafts(ctx: WriteContext) -> None:
    ctx.store.library.drop_drafts(ctx.clock() - DRAFTS_KEPT_FOR)


def _follow_change(ctx: EngineContext, entry: LibraryEntry) -> None:
    ctx.engines.refresh_library(ctx.store, embed=False)
    ctx.messenger.rewrite_all(MessageKind.ENTRY, entry.id, lambda chat: keepers_message(ctx, entry, chat))
    touch_threads_showing(ctx, entry)


def _clinician(ctx: ReadContext, person: int) -> str:
    """Returns their member id, if they are an approved clinician."""
    member = ctx.store.members.of_person(person)
    if member is None or ctx.roles.role_of(person) != "doctor":
        raise Refusal(N_("Only a clinician can do that."))
    return member.id


def _draft(
    ctx: WriteContext,
    person: int,
    question: str,
    answer: RichText,
    replaces: int | None = None,
    source_thread: int | None = None,
) -> LibraryEntry:
    """Returns a new draft, or the one that an earlier tap began."""
    author = _clinician(ctx, person)
    for draft in ctx.store.library.by_member(author):
        has_same_origin = (draft.replaces, draft.source_thread) == (replaces, source_thread)
        is_same = has_same_origin and draft.text == answer.text and (source_thread or draft.question == question)
        if draft.state == "draft" and is_same:
            return draft
    draft = LibraryEntry(
        key=uuid.uuid4().hex,
        question=question,
        approved_by=author,
        replaces=replaces,
        source_thread=source_thread,
        drafted_at=ctx.clock(),
        **columns_of(answer),
    )
    return ctx.store.library.add(draft)


def _own_draft(ctx: ReadContext, person: int, id: int) -> LibraryEntry:
    draft = ctx.store.library.get(id)
    if draft is None or (draft.state, draft.approved_by) != ("draft", _clinician(ctx, person)):
        raise Refusal(N_("That draft has been approved or discarded. /faq finds an entry to edit."))
    return draft


def _published(store: Store, id: int) -> LibraryEntry:
    entry = store.library.get(id)
    return permissions.existing(entry if entry and entry.state == "approved" else None)


def _go_on(ctx: WriteContext, person: int, draft: LibraryEntry) -> None:
    """Prompts for what a draft lacks, or shows it."""
    if draft.question and draft.text:
        _preview(ctx, person, draft)
    else:
        _prompt(ctx, person, draft, "answer" if draft.question else "question")


def _prompt(ctx: WriteContext, person: int, draft: LibraryEntry, part: EntryPart, complaint: str = "") -> None:
    kind, words = _PROMPTS[part]
    message = Message([complaint, ctx.i18n.translate(words, person)], asks_for_reply=True)
    ctx.messenger.send(person, message, kind, draft.id, anew=True)


def _preview(ctx: WriteContext, person: int, draft: LibraryEntry) -> None:
    ctx.messenger.rewrite_all(MessageKind.ENTRY, draft.id, lambda chat: keepers_message(ctx, draft, chat))
    ctx.messenger.send(person, keepers_message(ctx, draft, person), MessageKind.ENTRY, draft.id, anew=True)


def _is_in_the_library(store: Store, question: str, but: LibraryEntry) -> bool:
    words = _WORD.findall(normalise(question))
    return any(one.id != but.id and _WORD.findall(normalise(one.question)) == words for one in store.library.offered())


def _quotes_a_patient(store: Store, draft: LibraryEntry) -> bool:
    if (thread := store.threads.get(draft.source_thread or 0)) is None:
        return False
    patients = [store.history[thread.question].text, *(one.text for one in store.follow_ups.of_thread(thread.id))]
    flat = "".join(_WORD.findall(normalise(f"{draft.question}\n{draft.text}")))
    for text in patients:
        words = _WORD.findall(normalise(text))
        if any("".join(words[at : at + QUOTED_WORDS]) in flat for at in range(len(words) - QUOTED_WORDS + 1)):
            return True
    return False
