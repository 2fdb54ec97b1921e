"""Everything that decides what a message is."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

from bot.conversation.reply_target import EntryDraft, Target
from bot.core.events import IncomingMessage
from bot.core.policy import Policy
from bot.members.applying import FormState
from engines.screening.screener import ReplyKind, Screening
from storage.tables.accounts import HelperRole
from storage.tables.alerts import Alert
from storage.tables.replies import Reply
from storage.tables.threads import Thread


class Intent(StrEnum):
    """What a message is."""

    COMMAND = "command"
    NEW_QUESTION = "new-question"
    OFFICE_QUESTION = "office-question"
    MORE_OF_QUESTION = "more-of-question"
    """A later message of a question that is still being typed."""
    FOLLOW_UP = "follow-up"
    ANSWER = "answer"
    QUESTION_BACK = "question-back"
    REMARK = "remark"
    """A helper's "ok" or promise, which answers nothing."""
    TO_MODERATOR = "to-moderator"
    FROM_MODERATOR = "from-moderator"
    STATUS = "status"
    SMALL_TALK = "small-talk"
    GROUP_TALK = "group-talk"
    BARE_ASK = "bare-ask"
    FORM = "form"
    SETTING = "setting"
    CONSENT = "consent"
    """A yes or a no to learning, typed where a tap is needed."""
    TRANSCRIPT = "transcript"
    """What a recording of the sender's really says."""
    ENTRY_QUESTION = "entry-question"
    ENTRY_ANSWER = "entry-answer"
    ENTRY_ADDITION = "entry-addition"
    """More of a library draft's answer."""
    LOOKUP = "lookup"
    """A clinician's or a moderator's search of the library, whose words say nothing of their own state."""
    UNCLEAR = "unclear"
    """A wrong guess would leak or lose something, so the sender is asked."""
    REFUSED = "refused"


@dataclass(frozen=True)
class Previous:
    """Where the sender's last message went, if that was moments ago."""

    intent: Intent
    thread: Thread
    reply: Reply | None = None


@dataclass(frozen=True)
class OwnQuestion:
    """One of the sender's open questions."""

    thread: Thread
    length: int = 1
    has_replies: bool = False
    question_back: Reply | None = None
    """A helper's question that is waiting for the sender."""
    last_answer: Reply | None = None
    """The newest from a doctor."""
    likeness: float = 0
    """How alike its words and the message's are."""


@dataclass(frozen=True)
class Conversation:
    """Somebody whom the sender may be writing to, as a helper or a moderator."""

    kind: Literal["ping", "alert", "asker"]
    thread: Thread | None = None
    alert: Alert | None = None
    public: bool = False
    """Their words would appear in a group."""
    active: bool = True
    """It is waiting for them, or they were in it moments ago."""
    in_exchange: bool = False
    """The two have just been writing to each other."""


@dataclass(frozen=True)
class Situation:
    message: IncomingMessage
    screening: Screening
    reply_kind: ReplyKind = "answer"
    """What its words would be, were they a helper's."""
    may_do_harm: bool = False
    """Whether it would wait for review, were it a peer's."""
    may_be_corrected: bool = False
    """Whether it is about a question whose accepted answer no clinician has written or checked."""
    policy: Policy = field(default_factory=Policy)
    role: HelperRole | None = None
    is_moderator: bool = False
    is_banned: bool = False
    target: Target = field(default_factory=Target)
    """What it replies to."""
    prompt: Target = field(default_factory=Target)
    """The bot's prompt to the sender, if they have written nothing since."""
    fits_setting: bool = False
    """Whether it can be nothing but a value of the setting that the prompt asks for."""
    follows_consent: bool = False
    """Whether the last word in this private chat is the bot's question about learning."""
    entry_draft: EntryDraft | None = None
    previous: Previous | None = None
    questions: Sequence[OwnQuestion] = ()
    """The most recently active first."""
    has_asked_before: bool = False
    own_alert: Alert | None = None
    """The sender's open emergency."""
    moderator_wrote_about: Thread | None = None
    """The sender's question about which a moderator has lately had the last word."""
    conversations: Sequence[Conversation] = ()
    form: FormState = "none"
