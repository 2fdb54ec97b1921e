"""Decides which figures a report may show, so that none is of fewer than five people."""

from bot.console.breakdowns import Column
from engines.arrays import Array

FEWEST_PEOPLE = 5


def is_few(people: Array) -> bool:
    """Returns whether there are from one to four different people."""
    seen = set()
    for person in people:
        seen.add(person)
        if len(seen) == FEWEST_PEOPLE:
            return False
    return bool(seen)


def showable(column: Column, most: int) -> dict[str, int]:
    """Returns the counts that are not a few people's, largest first."""
    labels = column.labels
    return {
        name: count for name, count in labels.commonest(most).items() if not is_few(column.people(labels.are(name)))
    }
