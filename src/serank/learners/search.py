"""Best-first search over sets of columns (Kohavi and John 1997), for CFS and the decision table."""

from bisect import insort
from collections.abc import Callable

import numpy as np

PATIENCE = 5  # rounds without progress before stopping; also the length of the queue
PROGRESS = 1e-5


def best_first(merits: Callable[[np.ndarray], np.ndarray], size: int, empty: float) -> np.ndarray:
    """The best set found, as a mask over `size` columns, starting from none.

    `merits(mask)` gives the merit of the set with each column added in turn; larger is better.
    `empty` is the merit of the empty set.
    """
    best, best_merit = np.zeros(size, dtype=bool), empty
    queue = [(best_merit, best)]
    stale = 0
    while queue and stale < PATIENCE:
        _, chosen = queue.pop(0)
        stale += 1
        for column, merit in enumerate(merits(chosen).tolist()):
            promising = len(queue) < PATIENCE or merit > queue[-1][0]
            improves = merit - best_merit > PROGRESS
            if chosen[column] or not (promising or improves):
                continue
            extended = chosen.copy()
            extended[column] = True
            insort(queue, (merit, extended), key=lambda entry: -entry[0])
            del queue[PATIENCE:]
            if improves:
                best, best_merit, stale = extended, merit, 0
    return best
