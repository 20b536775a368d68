"""Weka's arithmetic habits, which its predictions depend on though no algorithm calls for them.

- Its random numbers come from the generator of `java.util.Random`.
- Its sort is unstable. The order of equal keys changes the last bit of a running sum, and that
  decides between equally good splits of a tree.
- Each tree of a forest is seeded from the text of one training row.
- It prints numbers rounded half away from zero.

For the same reason the learners add their terms one at a time and in a fixed order. `numpy.sum`,
a matrix product or fast-math in place of such a loop changes the predictions.
"""

from collections.abc import Iterator

import numpy as np

from serank.learners.base import compiled

_MULTIPLIER = 0x5DEECE66D
_LOW_48_BITS = 2**48 - 1


@compiled
def generator(seed: int) -> np.ndarray:
    """The state of a new `java.util.Random`, which the draws below advance in place."""
    state = np.empty(1, np.int64)
    state[0] = (seed ^ _MULTIPLIER) & _LOW_48_BITS
    return state


@compiled
def _advance(state: np.ndarray) -> int:
    state[0] = (np.uint64(state[0]) * np.uint64(_MULTIPLIER) + np.uint64(11)) & _LOW_48_BITS
    return state[0]


@compiled
def int32(state: np.ndarray) -> np.int32:
    """Any signed 32-bit integer."""
    return np.int32(_advance(state) >> 16)


@compiled
def uniform(state: np.ndarray) -> float:
    """A number in [0, 1)."""
    return ((_advance(state) >> 22 << 27) + (_advance(state) >> 21)) / 2.0**53


@compiled
def below(state: np.ndarray, limit: int) -> int:
    """An integer in [0, limit)."""
    bits = _advance(state) >> 17
    if limit & (limit - 1) == 0:
        return (limit * bits) >> 31
    while bits - bits % limit + limit > 2**31:
        bits = _advance(state) >> 17
    return bits % limit


@compiled
def shuffle(rows: np.ndarray, state: np.ndarray) -> np.ndarray:
    """Shuffle `rows` in place, and return them."""
    for i in range(len(rows) - 1, 0, -1):
        j = below(state, i + 1)
        rows[i], rows[j] = rows[j], rows[i]
    return rows


def folds(rows: int, splits: int = 10, seed: int = 1) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The training and test rows of each fold of Weka's cross-validation, in Weka's order."""
    state = generator(seed)
    blocks = np.array_split(shuffle(np.arange(rows), state), splits)
    for fold, test in enumerate(blocks):
        yield shuffle(np.concatenate(blocks[:fold] + blocks[fold + 1 :]), state), test


@compiled
def sort_rows(rows: np.ndarray, column: np.ndarray, keys: np.ndarray) -> None:
    """Sort `rows` in place by their values in `column`, and leave those values in `keys`.

    This is quicksort with a median-of-three pivot.
    """
    for i in range(len(rows)):
        keys[i] = column[rows[i]]
    waiting = np.empty((64, 2), np.int64)  # the smaller part goes first, so this never fills
    depth, low, high = 0, 0, len(rows) - 1
    while True:
        if high - low > 2:
            pivot = _partition(rows, keys, low, high)
            if pivot - low < high - pivot:
                waiting[depth, 0], waiting[depth, 1], high = pivot + 1, high, pivot - 1
            else:
                waiting[depth, 0], waiting[depth, 1], low = low, pivot - 1, pivot + 1
            depth += 1
            continue
        if high > low:
            _order_three(rows, keys, low, high)
        if depth == 0:
            return
        depth -= 1
        low, high = waiting[depth, 0], waiting[depth, 1]


@compiled
def _partition(rows: np.ndarray, keys: np.ndarray, low: int, high: int) -> int:
    _order_three(rows, keys, low, high)
    _exchange(rows, keys, (low + high) // 2, high - 1)
    pivot, i, j = keys[high - 1], low, high - 1
    while True:
        i, j = i + 1, j - 1
        while keys[i] < pivot:
            i += 1
        while keys[j] > pivot:
            j -= 1
        if i >= j:
            _exchange(rows, keys, i, high - 1)
            return i
        _exchange(rows, keys, i, j)


@compiled
def _order_three(rows: np.ndarray, keys: np.ndarray, low: int, high: int) -> None:
    middle = (low + high) // 2
    for i, j in ((low, middle), (low, high), (middle, high)):
        if keys[i] > keys[j]:
            _exchange(rows, keys, i, j)


@compiled
def _exchange(rows: np.ndarray, keys: np.ndarray, i: int, j: int) -> None:
    rows[i], rows[j] = rows[j], rows[i]
    keys[i], keys[j] = keys[j], keys[i]


def printed(values: np.ndarray, decimals: int) -> list[str]:
    """Numbers as Weka writes them: rounded half away from zero, with no trailing zeros."""
    # Python rounds an exact half to even, so move those a hair outwards first.
    halves = values * 2.0 ** (decimals + 1) % 2 == 1
    values = np.where(halves, np.nextafter(values, 2 * values), values)
    layout = f".{decimals}f"
    return [format(value, layout).rstrip("0").rstrip(".") for value in values.tolist()]


def row_hashes(table: np.ndarray) -> np.ndarray:
    """Java's string hash of each row, written with six decimals and commas."""
    cells, width = printed(table.ravel(), 6), table.shape[1]
    lines = (",".join(cells[start : start + width]) for start in range(0, len(cells), width))
    return np.array([_string_hash(line.encode()) for line in lines])


@compiled
def _string_hash(text: bytes) -> np.int32:
    total = 0
    for code in text:
        total = (31 * total + code) & 0xFFFFFFFF
    return np.int32(total)
