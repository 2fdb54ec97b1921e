"""Greetings and thanks with nothing else in them. "Yes" and "no" are not here: they can answer a doctor."""

import re
import unicodedata

from bot.core.context import WriteContext
from bot.core.events import IncomingMessage
from bot.core.outgoing import Message
from bot.core.translation import N_

# Nor is "goodbye", which can be a warning sign.
_THANKS = r"thanks?|thanku|thx|ty|cheers|谢谢|謝謝|多谢|感谢|辛苦了?"
_GREETING = (
    r"hi+|hello+|hey+|hiya|good ?(?:morning|afternoon|evening)|i have a question"
    r"|[你您]好|大家好|早上好|晚上好|嗨|哈喽|在吗|请问"
)
_PADDING = (
    r"you|u|so|very|much|many|a lot|all|there|everyone|doctor|doc|dr|bot|okay|ok|great"
    r"|医生|大夫|大家|好的|非常|[你您啊啦呀]"
)
_WORD = re.compile(rf"{_THANKS}|{_GREETING}|{_PADDING}")
_LONGEST = 60


def _words(incoming: IncomingMessage) -> str:
    return " ".join(re.findall(r"\w+", unicodedata.normalize("NFKC", incoming.text).lower()))


def is_small_talk(incoming: IncomingMessage) -> bool:
    if incoming.media or len(incoming.text) > _LONGEST:
        return False
    words = _words(incoming)
    return bool(re.search(f"{_THANKS}|{_GREETING}", words)) and not _WORD.sub("", words).strip()


def says_nothing(incoming: IncomingMessage) -> bool:
    return is_small_talk(incoming) or (not incoming.media and not _words(incoming))


def respond(ctx: WriteContext, incoming: IncomingMessage) -> None:
    if re.search(_THANKS, _words(incoming)):
        words = N_("You are welcome. If an answer helped, tap Accept under it, and I will thank its author.")
    else:
        words = N_("Hello. Write your health question here, and I will pass it on. If it is urgent, call {emergency}.")
    _ = ctx.i18n.for_reader(incoming.sender)
    ctx.messenger.reply(incoming, Message([_(words).format(emergency=ctx.i18n.emergency_number(_))], silent=True))
