"""How much each measure counts in the choice."""

from collections.abc import Iterable, Mapping

import numpy as np

from serank.effort.measures import MEASURES
from serank.errors import InputError


def checked_weights(
    weights: Mapping[str, float] | None, measures: Iterable[str] = MEASURES
) -> np.ndarray:
    """A share for each measure. Names match in any case, and one that is not named weighs 1."""
    names = list(measures)
    place = {name.casefold(): j for j, name in enumerate(names)}
    shares = np.ones(len(names))
    for name, weight in (weights or {}).items():
        if name.casefold() not in place:
            raise InputError(f"--weights: {name!r} is not a measure. Use {', '.join(names)}.")
        shares[place[name.casefold()]] = weight
    if not ((shares >= 0).all() and 0 < shares.sum() < np.inf):
        raise InputError("Weights must be finite, none negative and at least one positive.")
    return shares / shares.sum()
