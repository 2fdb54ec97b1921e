import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from engines.learning.timeline import MANY, Timeline


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 9)), max_size=20), st.integers(0, 11), st.integers(1, 4))
def test_a_timeline_gives_each_owners_events_from_strictly_before_a_moment(events, moment, most):
    timeline = Timeline([owner for owner, _ in events], np.array([time for _, time in events], float), 3)
    by_time = sorted(range(len(events)), key=lambda event: events[event][1])
    expected = [[one for one in by_time if events[one][0] == owner and events[one][1] < moment] for owner in range(3)]
    owners, latest = timeline.latest(np.arange(3), moment, most)
    for owner, own in enumerate(expected):
        assert timeline.order[timeline.span(owner, moment)].tolist() == own
        assert latest[owners == owner].tolist() == own[-most:]
    for repeats in (1, MANY):
        assert timeline.count(np.tile(np.arange(3), repeats), moment).tolist() == list(map(len, expected)) * repeats
