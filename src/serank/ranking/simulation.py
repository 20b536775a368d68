"""Studies with a known truth, to see how often each ranking method gets it right."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Literal

import numpy as np
import pandas as pd

from serank.ranking.friedman import LEVEL, friedman

# What a method concludes: a score for each item, and whether it claims that i is better than j.
Verdict = tuple[np.ndarray, np.ndarray]
Judge = Callable[[pd.DataFrame, int], dict[str, Verdict]]
OUTCOMES = ["finds_best", "shows_lead", "false_claim"]


@dataclass(frozen=True)
class World:
    """How the items score on a dataset: `quality` plus noise. The first item is the best.

    With Gumbel noise, the order of the scores follows Plackett-Luce with log-worths `quality`
    (Yellott 1977). `spread` scales each item's noise, and `failure` is its chance of coming last
    whatever its quality. Items of equal quality each win half of their duels.
    """

    quality: tuple[float, ...]
    noise: Literal["gumbel", "normal"] = "gumbel"
    spread: tuple[float, ...] | float = 1.0
    failure: tuple[float, ...] | float = 0.0

    def scores(self, datasets: int, rng: np.random.Generator) -> pd.DataFrame:
        shape = (datasets, len(self.quality))
        scores = self.quality + self.spread * getattr(rng, self.noise)(size=shape)
        return pd.DataFrame(np.where(rng.random(shape) < self.failure, scores.min() - 1, scores))


def rank_tests(scores: pd.DataFrame, seed: int) -> dict[str, Verdict]:
    """Mean ranks taken at face value, and two post-hoc tests that follow a significant Friedman."""
    test = friedman(scores, higher_is_better=True)
    merit = -test.mean_ranks.to_numpy()
    verdicts = {"Mean ranks": (merit, merit[:, None] > merit)}
    for name, column in ("Nemenyi", "nemenyi"), ("Bergmann-Hommel", "bergmann_hommel"):
        claims = np.zeros((len(merit), len(merit)), dtype=bool)
        if test.p_value < LEVEL:
            pairs = test.pairwise
            claims[pairs["a"].to_numpy(), pairs["b"].to_numpy()] = pairs[column].to_numpy() < LEVEL
        verdicts[name] = merit, claims
    return verdicts


def compare(
    worlds: Mapping[str, World],
    datasets: Iterable[int],
    judges: Iterable[Judge],
    replicates: int,
    seed: int,
) -> pd.DataFrame:
    """How often each method finds the best item, shows that it beats the second, or errs.

    All methods judge the same simulated studies. A false claim is any statement that one item is
    better than another when it is not. Each rate has its Monte Carlo standard error (`_se`).
    """
    rng = np.random.default_rng(seed)
    judges, records = list(judges), []
    for (name, world), size, _ in product(worlds.items(), datasets, range(replicates)):
        scores, study_seed = world.scores(size, rng), int(rng.integers(2**32))
        for judge in judges:
            for method, verdict in judge(scores, study_seed).items():
                records.append((name, size, method, *_mark(verdict, world)))
    keys = ["world", "datasets", "method"]
    studies = pd.DataFrame(records, columns=keys + OUTCOMES).groupby(keys, sort=False)
    return studies.mean().join(studies.sem().add_suffix("_se"))


def _mark(verdict: Verdict, world: World) -> tuple[float, float, float]:
    merit, claims = verdict
    quality = np.array(world.quality)
    leaders = merit == merit.max()  # a shared lead earns a share of the credit
    untrue = quality[:, None] <= quality
    return leaders[0] / leaders.sum(), float(claims[0, 1]), float((claims & untrue).any())
