"""The hierarchical Plackett-Luce model in PyMC, in coordinates that are easy to sample.

    overall[i] ~ Normal(0, 2.5 / sqrt(prior))
    typical ~ Normal(log 0.5, 0.7)
    log spread[i] ~ Normal(typical, 0.7)
    departure[g, i] ~ Normal(0, spread[i])
    a ranking in group g ~ Plackett-Luce(exp(overall + departure[g]))

The pooled model's Dirichlet prior would not do here. It resists a wide lead so strongly that the
model would rather explain one as a large departure, upwards, in every group.

Sampling the departures directly fails where the data says little about them, and sampling them in
units of their spread fails where it says much. One table often holds both. So each quantity is
sampled in units of its approximate posterior given the spreads, which suits both cases. The
approximation only chooses coordinates: the posterior stays exact.
"""

import numpy as np
import pymc as pm
import pytensor.tensor as pt

from serank.ranking import kernels
from serank.ranking.choices import Choices, reduce_rankings
from serank.ranking.pymc_model import log_likelihood
from serank.ranking.rankings import Rankings

OVERALL_SD = 2.5  # of a log worth, at a prior of 1


def hierarchical_model(rankings: Rankings, groups: np.ndarray, prior: float) -> pm.Model:
    """The model, where `groups` has a number from 0 for each ranking."""
    shape = int(groups.max()) + 1, len(rankings.items)
    guide = _normal_approximation(reduce_rankings(rankings, groups), shape, prior / OVERALL_SD**2)
    with pm.Model() as model:
        firmness = pm.Data("firmness", prior / OVERALL_SD**2)
        precision, pull = pm.Data("precision", guide[0]), pm.Data("pull", guide[1])
        typical = pm.Normal("typical", np.log(0.5), 0.7)
        # Two items have only one difference, which cannot say which of them varies.
        spread = pm.LogNormal("spread", typical, 0.7, shape=shape[1] if shape[1] > 2 else 1)
        overall_z = pm.Flat("overall_z", shape=shape[1])
        departure_z = pm.Flat("departure_z", shape=shape)

        kept = 1 / (1 + precision * spread**2)  # the share of a departure's prior variance
        certainty = firmness + (kept * precision).sum(axis=0)
        surprise = overall_z / pt.sqrt(certainty)
        overall = pm.Deterministic("overall", (kept * pull).sum(axis=0) / certainty + surprise)
        standardised = kept * spread * (pull - precision * overall) + pt.sqrt(kept) * departure_z
        log_worth = pm.Deterministic("log_worth", overall + spread * standardised)

        jacobian = pt.log(kept).sum() - pt.log(certainty).sum()
        priors = -firmness * ((overall - overall.mean()) ** 2).sum() - (standardised**2).sum()
        # A constant added to all log worths changes nothing, so it can have any density.
        level = pt.log(certainty.sum()) - (certainty * surprise).sum() ** 2 / certainty.sum()
        pm.Potential("prior", (jacobian + priors + level) / 2)
        pm.Potential("rankings", log_likelihood(log_worth, rankings, groups))
    return model


def _normal_approximation(
    choices: Choices, shape: tuple[int, int], firmness: float
) -> tuple[np.ndarray, np.ndarray]:
    """Precision and pull such that the log likelihood is about sum(pull x - precision x² / 2).

    The expansion is around a rough estimate, found by EM with damped Newton steps.
    """
    log_worth, variance = np.zeros(shape), np.ones(shape[1])
    for _ in range(100):
        slope, precision = _slope_and_curvature(choices, log_worth)
        pull = slope + precision * log_worth
        kept = 1 / (1 + precision * variance)
        overall = (kept * pull).sum(axis=0) / (firmness + (kept * precision).sum(axis=0))
        departure = kept * variance * (pull - precision * overall)
        log_worth += np.clip((overall + departure - log_worth) / 2, -1, 1)
        log_worth -= overall.mean()
        variance = ((departure**2 + kept * variance).sum(axis=0) + 1) / (shape[0] + 1)
    return precision, pull


def _slope_and_curvature(choices: Choices, log_worth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Groups share no terms, so one nudge of an item gives its curvature in all of them."""

    def slope(point: np.ndarray) -> np.ndarray:
        return kernels.log_likelihood(point.ravel(), choices)[1].reshape(point.shape)

    here, nudge = slope(log_worth), 1e-3
    nudges = nudge * np.eye(log_worth.shape[1])
    there = np.column_stack([slope(log_worth + step)[:, i] for i, step in enumerate(nudges)])
    return here, np.maximum(here - there, 0) / nudge
