"""Greetings, thanks and "ok" with nothing else in them. "Yes" and "no" are not here: they can answer a doctor."""

import re
import unicodedata
from collections.abc import Sequence

from bot.core.context import WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Button, Message, button

# Nor is "goodbye", which can be a warning sign.
_THANKS = r"thanks?|thanku|thx|\bty\b|cheers|谢谢|謝謝|多谢|感谢|辛苦了?|gracias|спасибо|благодарю"
_GREETING = (
    r"hi+|hello+|hey+|hiya|good ?(?:morning|afternoon|evening)|i have a question"
    r"|[你您]好|大家好|早上好|晚上好|嗨|哈喽|在吗|请问"
    r"|hola|buen[oa]s(?: d[ií]as| tardes| noches)?|здравствуйте|привет|добр\w+ (?:день|утро|вечер)"
)
_ACKNOWLEDGEMENT = r"okay|ok|lol|(?:ha){2,}|got it|好的|收到|嗯+|vale|ок|хорошо"
_PADDING = (
    r"you|u|so|very|much|many|a lot|all|there|everyone|doctora?|doc|dr|bot|great"
    r"|医生|大夫|大家|非常|[你您啊啦呀]|much[oaí]\w*|большое|вам|доктор"
)
_WORD = re.compile(rf"{_THANKS}|{_GREETING}|{_ACKNOWLEDGEMENT}|{_PADDING}")
_YES_OR_NO = (
    r"\b(?:ye[sp]|yeah|sure|fine|no|nope|not|don t|dont|agree|consent|go ahead|of course|you may|s[ií]|acepto|да|нет)\b"
    r"|可以|同意|愿意|没问题|[是行不]"
)
_ABOUT_LEARNING = (
    r"\b(?:i|d|do|that|thats|it|s|is|can|please|rather|use|learn|from|with|by|me|my|messages?|questions?|answers?|data)\b"
    r"|[我的要用了吧好]"
)
_CHOICE_WORD = re.compile(rf"{_YES_OR_NO}|{_ABOUT_LEARNING}|{_WORD.pattern}")
_CLAUSE = re.compile(r"[^.,!\n。，！]*[.,!\n。，！]*")
_LONGEST = 60


def says_nothing(incoming: IncomingMessage) -> bool:
    """Returns whether it has no words at all, or only those of courtesy."""
    if incoming.media or incoming.quotation.text or len(incoming.text) > _LONGEST:
        return False
    words = _words(incoming)
    return not words or _is_courtesy(words)


def says_yes_or_no(incoming: IncomingMessage) -> bool:
    """Returns whether it only agrees or refuses. "No fever, though" says more."""
    words = _words(incoming)
    is_bare = not (incoming.media or "?" in incoming.text or _CHOICE_WORD.sub("", words).strip())
    return is_bare and bool(re.search(_YES_OR_NO, words))


def gives_thanks(incoming: IncomingMessage) -> bool:
    return bool(re.search(_THANKS, _words(incoming)))


def greets(incoming: IncomingMessage) -> bool:
    return bool(re.search(_GREETING, _words(incoming)))


def without_courtesies(incoming: IncomingMessage) -> str:
    """Returns its text less the clauses that only greet, thank or say "ok"."""
    clauses = _CLAUSE.findall(incoming.text)
    return "".join(one for one in clauses if one.isspace() or not _is_courtesy(_normalised(one))).strip()


def respond(ctx: WriteContext, incoming: IncomingMessage, elsewhere: Sequence[Button]) -> None:
    """Replies courteously, with one tap to send it on after all, to doctors or `elsewhere`."""
    _ = ctx.i18n.for_reader(incoming.sender)
    if gives_thanks(incoming):
        has_an_answer = any(ctx.store.replies.answers_in(one.id) for one in ctx.store.threads.open_for(incoming.chat))
        accepting = _("You are welcome. If an answer helped, tap Accept under it, and I will thank its author.")
        words = accepting if has_an_answer else _("You are welcome.")
        if not says_nothing(incoming):
            words += "\n" + _("I have not passed your message on.")
    elif says_nothing(incoming) and greets(incoming):
        words = _("Hello. Write your health question here, and I will pass it on. If it is urgent, call {emergency}.")
    else:
        words = _(
            "I have not passed that on, since it does not look like a question. If it is urgent, call {emergency}."
        )
    rows = [[button(_("Send it to doctors"), "move", "new", 0)], elsewhere]
    ctx.messenger.reply(incoming, Message([words.format(emergency=ctx.i18n.emergency_number(_))], rows, silent=True))


def _is_courtesy(words: str) -> bool:
    return bool(re.search(f"{_THANKS}|{_GREETING}|{_ACKNOWLEDGEMENT}", words)) and not _WORD.sub("", words).strip()


def _words(incoming: IncomingMessage) -> str:
    return _normalised(incoming.text)


def _normalised(text: str) -> str:
    return " ".join(re.findall(r"\w+", unicodedata.normalize("NFKC", text).lower()))
