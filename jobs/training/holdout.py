"""Which labelled questions a comparison is judged on."""

from collections.abc import Sequence, Set

from engines.records import Question
from storage.community import oldest_first

FEWEST_ROWS = 20
LARGEST_SHARE = 0.2


def held_out(questions: Sequence[Question], seen: Set[str]) -> set[str]:
    """Returns the newest that the live model has not `seen`.

    The older of those are left for its rivals to learn from.
    """
    unseen = [question.id for question in oldest_first(questions) if question.id not in seen]
    count = max(min(int(LARGEST_SHARE * len(questions)), len(unseen) // 2), FEWEST_ROWS)
    return set(unseen[-count:])


def shortfall(questions: Sequence[Question], seen: Set[str]) -> str | None:
    unseen = sum(question.id not in seen for question in questions)
    if len(questions) < 2 * FEWEST_ROWS:
        return f"it needs at least {2 * FEWEST_ROWS} labelled questions, and has {len(questions)}"
    if unseen < FEWEST_ROWS:
        return f"it needs {FEWEST_ROWS} labelled questions that the live model has not seen, and has {unseen}"
    return None
