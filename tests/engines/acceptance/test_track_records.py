from engines.acceptance.history import AnswerCounts, AnswerEvent, RunningTotals, TrackRecords
from engines.records import Answer, Question
from tests.engines.acceptance.threads import answer, thread


def record_on(day, history):
    (record,) = TrackRecords(history).at_arrivals(thread("new", answer("a", day=day, minutes=30), day=day))
    return record


def test_an_answer_counts_at_once_and_its_verdict_a_day_later():
    history = [thread("old", answer("a", day=5, accepted=True), day=5)]
    seen = [record_on(day, history).author for day in (4, 5, 6)]
    assert [(counts.answers, counts.accepted) for counts in seen] == [(0, 0), (1, 0), (1, 1)]


def test_an_answer_has_not_lost_before_the_winner_arrives():
    history = [thread("old", answer("a"), answer("b", "bo", day=10, accepted=True))]
    before, after = record_on(5, history).author, record_on(12, history).author
    assert (before.judged, before.overtaken, before.edge) == (0, 0, 0)
    assert (after.judged, after.overtaken, after.edge) == (1, 1, -0.5)


def test_a_thread_without_a_response_judges_nobody():
    author = record_on(9, [thread("old", answer("a"))]).author
    assert (author.answers, author.judged) == (1, 0)


def test_a_pair_counts_only_this_askers_verdicts():
    history = [thread(asker, answer("a", accepted=True), author=asker) for asker in ("pat", "other")]
    record = record_on(9, history)
    assert (record.author.accepted, record.pair.accepted, record.asker.answers) == (2, 1, 1)


def test_a_threads_own_entries_never_count():
    own = thread("own", answer("a", accepted=True), answer("b", day=9))
    assert TrackRecords([own]).at_arrivals(own) == TrackRecords([]).at_arrivals(own)


def test_undated_threads_know_only_those_before_them():
    def undated(id):
        return Question(id=id, text="Why?", answers=[Answer(id="a", author="ann", accepted=True)])

    records = TrackRecords([undated(id) for id in "xyz"])
    assert [records.at_arrivals(undated(id))[0].author.accepted for id in ("x", "y", "z", "new")] == [0, 1, 2, 3]


def test_a_window_holds_the_latest_entries_of_other_threads():
    events = [AnswerEvent(day, day, None, "ann", AnswerCounts(answers=1, length=day)) for day in range(10)]
    totals = RunningTotals(events, lambda one: one.author)
    assert totals.total("ann", before=8, except_thread=6, latest=3) == AnswerCounts(answers=3, length=4 + 5 + 7)
