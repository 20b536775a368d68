"""R-hat and effective sample sizes, as ArviZ computes them but without its two-second import.

Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), "Rank-normalization, folding, and
localization: an improved R-hat for assessing convergence of MCMC", Bayesian Analysis 16(2).
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri


class Convergence(NamedTuple):
    """One value for each quantity."""

    r_hat: np.ndarray
    ess_bulk: np.ndarray
    ess_tail: np.ndarray  # the lesser for the 5% and 95% quantiles


def convergence(draws: np.ndarray) -> Convergence:
    """Diagnose draws shaped (chain, draw, quantity). Chains are split, so one is enough."""
    half = draws.shape[1] // 2
    split = np.concatenate([draws[:, :half], draws[:, -half:]]).transpose(2, 0, 1)
    batches = np.array_split(split, min(len(split), 1 + split.size // 500_000))
    return Convergence(*np.hstack([_diagnose(np.ascontiguousarray(b)) for b in batches]))


def _diagnose(split: np.ndarray) -> np.ndarray:
    bulk, ordered = _normal_scores(split)
    n = ordered.shape[1]
    low, high = ordered[:, n // 20 - 1, None, None], ordered[:, -(n // 20), None, None]
    median = (ordered[:, n // 2 - 1] + ordered[:, n // 2]) / 2
    folded, _ = _normal_scores(np.abs(split - median[:, None, None]))
    ess = _ess(np.concatenate([bulk, split <= low, split >= high])).reshape(3, -1)
    return np.array([np.maximum(_r_hat(bulk), _r_hat(folded)), ess[0], ess[1:].min(axis=0)])


def _normal_scores(split: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The draws replaced by the normal quantiles of their ranks, and the sorted draws."""
    flat = split.reshape(len(split), -1)
    order = np.argsort(flat, axis=1)
    order += flat.shape[1] * np.arange(len(flat))[:, None]
    ordered = flat.ravel()[order]
    quantiles = np.tile(_normal_quantiles(flat.shape[1]), len(flat))
    # A rejected move repeats a draw. Equal draws share a score, whichever chain they are in.
    first = np.flatnonzero(np.diff(ordered, axis=1, prepend=-np.inf))
    repeats = np.diff(first, append=flat.size)
    scores = np.empty(flat.size)
    scores[order.ravel()] = np.repeat(quantiles[first + repeats // 2], repeats)
    return scores.reshape(split.shape), ordered


@lru_cache(maxsize=4)
def _normal_quantiles(n: int) -> np.ndarray:
    return ndtri((np.arange(1, n + 1) - 3 / 8) / (n + 1 / 4))


def _r_hat(split: np.ndarray) -> np.ndarray:
    n = split.shape[2]
    within = np.maximum(split.var(axis=2, ddof=1).mean(axis=1), 1e-300)
    return np.sqrt((n - 1) / n + split.mean(axis=2).var(axis=1, ddof=1) / within)


def _ess(split: np.ndarray) -> np.ndarray:
    """Sum the autocorrelations over Geyer's initial monotone sequence."""
    _, chains, n = split.shape
    means = split.mean(axis=2, keepdims=True)
    spectrum = np.fft.rfft(split - means, 2 * n)
    power = (spectrum.real**2 + spectrum.imag**2).mean(axis=1)
    covariance = np.fft.irfft(power)[:, : n - n % 2] / n
    total = np.maximum(covariance[:, :1] + means.var(axis=1, ddof=1), 1e-300)
    correlation = 1 - (covariance[:, :1] * n / (n - 1) - covariance) / total
    correlation[:, 0] = 1
    pairs = np.minimum.accumulate(correlation[:, ::2] + correlation[:, 1::2], axis=1)
    time = 2 * np.maximum(pairs, 0).sum(axis=1) - 1
    return chains * n / np.maximum(time, 1 / np.log10(chains * n))
