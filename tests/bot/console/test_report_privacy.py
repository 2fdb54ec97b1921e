import numpy as np
import pytest

from bot.console.breakdowns import Column
from bot.console.report_privacy import showable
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
        ({"a": 20, "b": 2}, "a"),
        ({"a": 20, "b": 5, "c": 5, "d": 4}, "abc"),
    ],
)
def test_only_small_counts_are_hidden(counts, shown):
    assert list(shown_counts(counts).items()) == [(label, counts[label]) for label in shown]


def test_many_questions_from_a_few_people_are_a_small_count():
    assert shown_of({"hiv": [1, 2] * 9, "flu": [3, 4, 5, 6, 7], "acne": range(10, 20)}) == {"acne": 10, "flu": 5}


def test_a_long_list_is_cut_short():
    assert shown_counts({"a": 9, "b": 8, "c": 7, "d": 1}, most=2) == {"a": 9, "b": 8}
