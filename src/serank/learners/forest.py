"""The random forest."""

import numpy as np

from serank.learners.base import Learner, compiled
from serank.learners.trees import Nodes, find_leaves, split_rows
from serank.learners.weka import below, generator, int32, row_hashes, sort_rows, uniform

TREES = 100
PURE = 1e-3  # a node whose variance is below this share of the root's is not split
LEAST_GAIN = 1e-6  # in squared units of the target


class RandomForest(Learner):
    """RF: the mean of 100 unpruned trees, each grown on a bootstrap sample (Breiman 2001).

    A split chooses among log2(p) + 1 random predictors. As in Weka, a tree's random numbers are
    seeded from one of its rows, so a change in a sixth decimal can give a different forest.
    """

    def _fit(self, X: np.ndarray, y: np.ndarray) -> None:
        bags = np.zeros((TREES, len(y)), np.int32)
        seeds, seed_rows = _draw_bags(bags)
        seed_rows, tree_row = np.unique(seed_rows, return_inverse=True)
        seeds += row_hashes(np.column_stack([X[seed_rows], y[seed_rows]]))[tree_row]

        ends = np.cumsum(2 * np.count_nonzero(bags, axis=1))
        self.roots_ = [0, *ends[:-1].tolist()]
        self.nodes_, self.means_ = Nodes.empty(ends[-1]), np.zeros(ends[-1])
        columns = X.T.copy()
        for root, bag, seed in zip(self.roots_, bags, seeds.tolist(), strict=True):
            _grow(self.nodes_, self.means_, root, columns, y, bag, bag.nonzero()[0], seed)

    def _predict(self, X: np.ndarray) -> np.ndarray:
        total = np.zeros(len(X))
        for root in self.roots_:
            total += self.means_[find_leaves(self.nodes_, root, X)]
        return total / TREES


@compiled
def _draw_bags(bags: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Count how often each tree draws each row. Return a number and a row to seed each tree."""
    n, master = bags.shape[1], generator(np.int64(1))
    seeds, seed_rows, drawn = np.empty(TREES, np.int64), np.empty(TREES, np.int64), 0
    in_bag = np.empty(n, np.int64)
    for tree in range(TREES):
        state, drawn = generator(1 + tree), 0
        for _ in range(n):
            bags[tree, int(n * uniform(state))] += 1
        for row in range(n):
            in_bag[drawn] = row
            drawn += bags[tree, row] > 0
        seeds[tree] = int32(master)
        seed_rows[tree] = in_bag[below(generator(seeds[tree]), drawn)]
    return seeds, seed_rows


@compiled
def _grow(
    nodes: Nodes,
    means: np.ndarray,
    root: int,
    columns: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
    seed: int,
) -> None:
    """Grow one tree depth first, filling the nodes from `root` on."""
    state, keys, features = generator(seed), np.empty(len(rows)), np.empty(len(columns), np.int64)
    for feature in range(len(columns)):
        features[feature] = feature
    total, squares, weight = _sums(y, weights, rows)
    means[root], pure = total / weight, PURE * (_deviance(total, squares, weight) / weight)

    waiting, count = [(root, 0, len(rows))], root + 1
    while waiting:
        node, start, stop = waiting.pop()
        own = rows[start:stop]
        total, squares, weight = _sums(y, weights, own)
        if weight < 2 or _deviance(total, squares, weight) / weight < pure:
            continue
        feature, (gain, threshold, left, right) = _best_split(
            columns, y, weights, own, keys, features, state
        )
        if gain > LEAST_GAIN:
            nodes.feature[node], nodes.threshold[node], nodes.left[node] = feature, threshold, count
            means[count], means[count + 1] = left, right
            middle = start + split_rows(own, columns[feature], threshold)
            waiting.append((count + 1, middle, stop))
            waiting.append((count, start, middle))
            count += 2


@compiled
def _best_split(
    columns: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    rows: np.ndarray,
    keys: np.ndarray,
    features: np.ndarray,
    state: np.ndarray,
) -> tuple[int, tuple[float, float, float, float]]:
    """Draw log2(p) + 1 predictors, and more until one of them is of use."""
    chosen, best = 0, (-np.inf, 0.0, 0.0, 0.0)
    for drawn in range(1, len(features) + 1):
        last = len(features) - drawn
        position = below(state, last + 1)
        feature = features[position]
        features[position], features[last] = features[last], feature
        sort_rows(rows, columns[feature], keys)
        cut = _best_cut(keys, y, weights, rows)
        if cut[0] > best[0] or (cut[0] == best[0] and feature < chosen):
            chosen, best = feature, cut
        if 1 << drawn > len(features) and best[0] > LEAST_GAIN:
            break
    return chosen, best


@compiled
def _best_cut(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, rows: np.ndarray
) -> tuple[float, float, float, float]:
    """For rows sorted by x: the best cut's gain, its threshold and the means on its two sides."""
    right, right_squares, right_weight = _sums(y, weights, rows)
    whole = _deviance(right, right_squares, right_weight)
    left = left_squares = left_weight = left_mean = right_mean = 0.0
    least, cut = np.inf, 0
    for i in range(len(rows) - 1):
        value, weight = y[rows[i]], weights[rows[i]]
        term = value * weight
        left, left_squares = left + term, left_squares + value * term
        right, right_squares = right - term, right_squares - value * term
        left_weight, right_weight = left_weight + weight, right_weight - weight
        if x[i + 1] > x[i]:
            deviance = _deviance(left, left_squares, left_weight)
            deviance += _deviance(right, right_squares, right_weight)
            if deviance < least:
                least, cut = deviance, i
                left_mean, right_mean = left / left_weight, right / right_weight
    if least == np.inf:
        return 0.0, 0.0, 0.0, 0.0
    # A value on the midpoint goes right, so the threshold is the number just below it.
    threshold = max(x[cut], np.nextafter((x[cut] + x[cut + 1]) / 2, -np.inf))
    return whole - least, threshold, left_mean, right_mean


@compiled
def _sums(y: np.ndarray, weights: np.ndarray, rows: np.ndarray) -> tuple[float, float, float]:
    total = squares = weight = 0.0
    for i in range(len(rows)):
        row = rows[i]
        total += y[row] * weights[row]
        squares += y[row] * y[row] * weights[row]
        weight += weights[row]
    return total, squares, weight


@compiled
def _deviance(total: float, squares: float, weight: float) -> float:
    """The sum of squared differences from the mean."""
    return squares - total * total / weight
