"""Decides which figures a report may show, so that none tells of fewer than five people."""

from bot.console.breakdowns import Column
from engines.arrays import Array, Mask

FEWEST_PEOPLE = 5


def is_few(people: Array) -> bool:
    """Returns whether there are from one to four different people."""
    seen = set()
    for person in people:
        seen.add(person)
        if len(seen) == FEWEST_PEOPLE:
            return False
    return bool(seen)


def tells_of_few(column: Column, entries: Mask) -> bool:
    """Returns whether a count is a few people's, or leaves a few people's when it is taken from all the questions."""
    chosen = column.having(entries)
    return is_few(column.askers[chosen]) or is_few(column.askers[~chosen])


def large_enough(column: Column, most: int) -> dict[str, int]:
    """Returns the counts that are not a few people's, largest first."""
    people = column.askers[column.questions]
    labels = column.labels
    return {name: count for name, count in labels.commonest(most).items() if not is_few(people[labels.are(name)])}


def showable(column: Column, most: int) -> dict[str, int]:
    """Returns the counts of what patients are or have that may be shown beside their total, largest first.

    What is left of the total must itself tell nothing. So if it is a few people's, or is all ones or all fours, the
    smallest count is left out too, with any that tie with it.
    """
    labels = column.labels
    shown = large_enough(column, most)
    rest = ~labels.are(*shown)
    if is_few(column.askers[column.questions][rest]) or set(labels[rest].sizes().tolist()) in (
        {1},
        {FEWEST_PEOPLE - 1},
    ):
        return {name: count for name, count in shown.items() if count > min(shown.values())}
    return shown
