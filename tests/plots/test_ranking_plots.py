import numpy as np
import pandas as pd
import pytest

from serank import Rankings
from serank.plots import ranking as plots
from serank.ranking.posterior import Posterior


def posterior(items, span=1.0):
    rng = np.random.default_rng(0)
    worth = np.exp(rng.normal(np.linspace(span, 0, items), 0.2, (2, 100, items)))
    names = [f"$a_{{{item}$" for item in range(items)]
    rankings = Rankings.from_orderings([names])
    return Posterior(worth / worth.sum(axis=-1, keepdims=True), rankings)


@pytest.mark.parametrize("items", [2, 100])
@pytest.mark.parametrize("plot", [plots.intervals, plots.rank_probabilities, plots.pairwise])
def test_names_are_in_order_and_do_not_overlap(plot, items):
    fit = posterior(items)
    fig = plot(fit)
    fig.draw_without_rendering()
    labels = fig.axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == list(fit.summary().index[: len(labels)])
    boxes = [label.get_window_extent() for label in labels]
    assert all(below.y1 <= above.y0 for above, below in zip(boxes, boxes[1:], strict=False))


def test_a_long_list_is_cut_and_says_so():
    ax = plots.intervals(posterior(300)).axes[0]
    assert ax.get_title("left") == "The first 100 of 300 items"


@pytest.mark.parametrize(("span", "scale"), [(1, "linear"), (12, "log")])
def test_the_scale_follows_the_spread(span, scale):
    fit = posterior(5, span)
    for fig in plots.intervals(fit), plots.densities(fit.draws()):
        ax = fig.axes[0]
        assert ax.get_xscale() == scale
        low, high = ax.get_xlim()
        assert fit.draws().median().between(low, high).all()


def test_a_ridge_traces_the_density_even_below_zero():
    draws = pd.DataFrame({"x": np.random.default_rng(0).normal(-5, 1, 20_000), "fixed": 1.0})
    outline = plots.densities(draws).axes[0].collections[0].get_paths()[0].vertices
    x, height = outline[1:-2].T * [[1], [-1 / 0.9]]
    np.testing.assert_allclose(height, np.exp(-0.5 * (x + 5) ** 2), atol=0.06)
