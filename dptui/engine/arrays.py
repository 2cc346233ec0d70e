"""Array types. Tables over actions and states are indexed [action, state]."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
States = slice | Ints
Weights = NDArray[Any]  # π(a | s): floats, or a mask where every choice is certain

# Differences below this share of a number's size are rounding noise.
NOISE = 256 * float(np.finfo(np.float64).eps)

# Once a block this large has been freed, glibc keeps smaller ones for reuse. Until then it returns
# a sweep's scratch tables to the system each time, and the page faults double the cost of the sweep.
np.empty(24 * 2**20, np.uint8)

ArrayT = TypeVar("ArrayT", bound=NDArray[Any])


def frozen(array: ArrayT) -> ArrayT:
    array.setflags(write=False)
    return array


def largest(numbers: Floats) -> float:
    """The greatest magnitude, ignoring the NaN of walls."""
    return float(max(np.fmax.reduce(numbers, None, initial=0.0), -np.fmin.reduce(numbers, None, initial=0.0)))


def ranges(starts: Ints, stops: Ints) -> Ints:
    """range(start, stop) for each pair, end to end."""
    lengths = stops - starts
    return np.asarray(np.arange(lengths.sum()) + np.repeat(starts - lengths.cumsum() + lengths, lengths))
