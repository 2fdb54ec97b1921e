from collections import defaultdict
from itertools import product

import numpy as np
import pytest

from bot.console.breakdowns import BREAKDOWNS, Column
from bot.console.report_privacy import large_enough, showable
from storage.question_facts import Labels


def shown_of(people_by_label, most=10):
    labels = Labels.of([label for label, people in people_by_label.items() for _ in people], {})
    askers = np.array([one for people in people_by_label.values() for one in people])
    return showable(Column.one_each(labels, askers), most)


def shown_counts(counts, most=10):
    return shown_of({label: [f"{label}{n}" for n in range(count)] for label, count in counts.items()}, most)


@pytest.mark.parametrize(
    ("counts", "shown"),
    [
        ({}, ""),
        ({"a": 4}, ""),
        ({"a": 5, "b": 9}, "ba"),
        ({"a": 20, "b": 2}, ""),
        ({"a": 20, "b": 7, "c": 2}, "a"),
        ({"a": 20, "b": 5, "c": 5, "d": 3}, "a"),
        ({"a": 20, "b": 7, "c": 2, "d": 2}, "a"),
        ({"a": 20, "b": 7, "c": 2, "d": 3}, "ab"),
        ({"a": 20, "b": 7, "c": 4, "d": 4}, "a"),
        ({"a": 20, "b": 7, **dict.fromkeys("cdefg", 1)}, "a"),
    ],
)
def test_small_counts_are_hidden_with_any_that_would_give_them_away(counts, shown):
    assert list(shown_counts(counts).items()) == [(label, counts[label]) for label in shown]


def test_many_questions_from_a_few_people_are_a_small_count():
    assert shown_of({"hiv": [1, 2] * 9, "flu": [3, 4, 5, 6, 7], "acne": range(10, 20)}) == {"acne": 10}


def test_what_is_too_far_down_a_list_covers_for_a_small_count():
    assert shown_counts({"a": 9, "b": 8, "c": 7, "d": 1}, most=2) == {"a": 9, "b": 8}


def test_no_small_count_follows_from_the_total_and_the_rest_even_for_one_who_knows_the_rule():
    alike = defaultdict(list)
    for counts in product(range(17), repeat=3):
        if sum(counts) <= 16:
            alike[sum(counts), *shown_counts(dict(zip("abc", counts, strict=True))).items()].append(counts)
    for (total, *_), possible in alike.items():
        for values in map(set, zip(*possible, strict=True)):
            assert len(values) > 1 or not values & {1, 2, 3, 4}, (total, possible)


def test_a_service_that_nearly_always_meets_its_goal_may_say_so():
    column = Column.one_each(Labels.of(["in-goal"] * 20 + ["unanswered"] * 2, {}), np.arange(22))
    assert not BREAKDOWNS["outcome"].describes_patients
    assert large_enough(column, 6) == {"in-goal": 20}
