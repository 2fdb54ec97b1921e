"""Where the seniority constraint holds: between the two ends of each edge, at every step since the edge appeared."""

import numpy as np

from engines.arrays import Array, Indices


def step_pairs(times: Array, seniority: Array, seekers: Indices, helpers: Indices, since: Array) -> Indices:
    """Returns the seekers' steps in one row and their helpers' in another, as indices into the flattened steps.

    `times` and `seniority` have a row for each person and a column for each step, and padding is infinitely late.
    Each edge has a seeker's row, a helper's row and a time. Whenever either of the two takes a step from then on, their
    latest steps are a pair, provided that the helper really is the senior.
    """
    moments = np.hstack([times[seekers], times[helpers]])
    steps = np.array([(times[rows, None] <= moments[..., None]).sum(-1) - 1 for rows in (seekers, helpers)])
    in_graph = np.isfinite(moments) & (moments >= since[:, None]) & (steps >= 0).all(0)
    lower, upper = (np.array([seekers, helpers])[..., None] * times.shape[1] + steps)[:, in_graph]
    distinct = np.unique((lower * times.size + upper)[seniority.flat[upper] > seniority.flat[lower]])
    return np.array(np.divmod(distinct, times.size))
