"""Decides which figures a report may show, so that none tells of fewer than five people."""

from engines.arrays import Array
from storage.question_facts import Labels

FEWEST_PEOPLE = 5


def is_few(people: Array) -> bool:
    """Returns whether there are from one to four different people."""
    seen = set()
    for person in people:
        seen.add(person)
        if len(seen) == FEWEST_PEOPLE:
            return False
    return bool(seen)


def showable(labels: Labels, people: Array, most: int) -> dict[str, int]:
    """Returns the counts that may be shown beside their total, largest first.

    What is left of the total must itself tell nothing. So if it is a few people's, or is all ones or all fours, the
    smallest count is left out too, with any that tie with it.
    """
    counts = labels.commonest(most)
    shown = {name: count for name, count in counts.items() if not is_few(people[labels.are(name)])}
    rest = ~labels.are(*shown)
    if is_few(people[rest]) or set(labels[rest].sizes().tolist()) in ({1}, {FEWEST_PEOPLE - 1}):
        return {name: count for name, count in shown.items() if count > min(shown.values())}
    return shown
