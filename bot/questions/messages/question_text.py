"""A question's own words, put together from its first message and the later ones."""

import re

from bot.core.outgoing import Button, button
from bot.core.translation import Translate
from engines.text.masking import MASK, mask_contacts
from storage.rich_text import RichText
from storage.store import Store
from storage.tables.threads import Thread

_SENTENCE_END = re.compile(r"(?<=[.!?])(?=\s)|(?<=[。！？，\n])")


def question_content(store: Store, thread: Thread) -> RichText:
    """Returns the whole question, with its formatting."""
    whole = RichText.join([first_message(store, thread), later_messages(store, thread)])
    return whole if whole.runs else RichText(store.history[thread.question].full_text)


def first_message(store: Store, thread: Thread) -> RichText:
    text = store.history[thread.question].text.removesuffix(later_messages(store, thread).text).strip()
    return RichText(text, thread.formatting)


def later_messages(store: Store, thread: Thread) -> RichText:
    return RichText.join(fragment.content for fragment in store.fragments.of_thread(thread.id))


def correcting_button(recording: int, _: Translate) -> Button:
    return button(_("✏️ Correct the transcript"), "retype", recording)


def for_helpers(content: RichText, is_private: bool) -> RichText:
    """Returns an asker's words as helpers read them: without contact details, if they were said in private."""
    masked = mask_contacts(content.text) if is_private else content.text
    if masked == content.text:
        return content
    return RichText.transcript(masked) if content.is_automatic else RichText(masked)


def masking_notice(content: RichText, is_private: bool, _: Translate) -> str:
    """Returns what an asker is told if contact details are hidden from helpers, or nothing."""
    if for_helpers(content, is_private) == content:
        return ""
    spoken = content.spoken_part()
    if for_helpers(spoken, is_private) != spoken:
        return _("I have hidden your contact details in the transcript, but helpers can hear them in the recording.")
    return _("I have hidden your phone number, e-mail address or record number from helpers.")


def without_contacts(text: str) -> str:
    """Returns a text less the sentences that give a contact. The classifier takes "call me on…" for selling."""
    masked = mask_contacts(text)
    rest = "".join(one for one in _SENTENCE_END.split(masked) if MASK not in one).strip()
    return text if masked == text else rest or masked


def question_for_helpers(store: Store, thread: Thread) -> RichText:
    return for_helpers(question_content(store, thread), thread.private)


def for_moderators(content: RichText, thread: Thread, is_private: bool) -> RichText:
    """Returns an asker's words as moderators read them: masked, unless it is an emergency or is meant for them."""
    return for_helpers(content, is_private and not (thread.urgent or thread.office))


def question_for_moderators(store: Store, thread: Thread) -> RichText:
    return for_moderators(question_content(store, thread), thread, thread.private)


def lines_with_contacts(store: Store, thread: Thread) -> list[str]:
    """Returns, unmasked, the lines of the asker's messages in which something is hidden from helpers."""
    texts = [question_content(store, thread).text] if thread.private else []
    texts += [added.text for added in store.follow_ups.of_thread(thread.id) if added.chat > 0]
    return [
        line for text in texts for shown in [mask_contacts(text)] for line in text.splitlines() if line not in shown
    ]
