from datetime import UTC, datetime, timedelta

from engines.records import Question
from jobs.training.holdout import held_out


def questions(count, dated):
    start = datetime(2026, 1, 1, tzinfo=UTC)
    return [Question(id=str(n), text="?", asked_at=start + timedelta(n) if dated else None) for n in range(count)]


def test_the_newest_fifth_is_held_out():
    assert held_out(questions(200, True)[::-1], set()) == {str(n) for n in range(160, 200)}


def test_undated_questions_are_held_out_by_hash_whatever_their_order():
    held = held_out(questions(200, False), set())
    assert len(held) == 40 and held == held_out(questions(200, False)[::-1], set())
    assert min(map(int, held)) < 50 < 150 < max(map(int, held))


def test_nothing_that_the_live_model_saw_is_held_out():
    seen = {str(n) for n in range(60, 500)}
    assert held_out(questions(500, True), seen) == {str(n) for n in range(30, 60)}
