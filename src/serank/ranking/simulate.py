"""Draw rankings from the Plackett-Luce model."""

import numpy as np


def simulate_ranks(worth: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """One ranking for each vector of worths along the last axis, as ranks where 1 is best.

    Items that finish at exponential times, with their worths as rates, arrive in Plackett-Luce
    order. For many rankings from the same worths, pass `np.tile(worth, (rows, 1))`.
    """
    order = np.argsort(rng.standard_exponential(np.shape(worth)) / worth, axis=-1)
    ranks = np.empty_like(order)
    np.put_along_axis(ranks, order, np.arange(1, order.shape[-1] + 1), axis=-1)
    return ranks
