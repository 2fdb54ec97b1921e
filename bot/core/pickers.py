"""Ways of choosing: buttons for one among many things, and a typed yes or no."""

import hashlib
import math
from collections.abc import Callable, Sequence

from bot.core.outgoing import Button
from bot.core.permissions import Refusal
from bot.core.translation import N_
from engines.departments import Directory

PAGE_SIZE = 24
YES = ("yes", "on", "是", "sí", "si", "да", "вкл")
NO = ("no", "off", "否", "нет", "выкл")


def short_key(id: str) -> str:
    """Returns a short hash of an id. A button holds 64 bytes, and a department's id or a stage's name can be longer."""
    return hashlib.sha256(id.encode()).hexdigest()[:10]


def department_with_key(directory: Directory, key: str) -> str:
    for id in directory.ids:
        if short_key(id) == key:
            return id
    raise Refusal(N_("That department no longer exists."))


def paged(choices: Sequence[Button], page: int, turn: Callable[[str, int], Button]) -> list[Sequence[Button]]:
    pages = math.ceil(len(choices) / PAGE_SIZE)
    shown = choices[page * PAGE_SIZE : (page + 1) * PAGE_SIZE]
    arrows = [turn(arrow, other) for arrow, other in (("←", page - 1), ("→", page + 1)) if 0 <= other < pages]
    return [*(shown[start : start + 2] for start in range(0, len(shown), 2)), arrows]


def yes_or_no(text: str) -> bool:
    """Reads a typed yes or no. Raises ValueError for anything else."""
    if text.lower() not in (*YES, *NO):
        raise ValueError("neither yes nor no")
    return text.lower() in YES
