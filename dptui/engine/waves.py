"""Groups the states of an in-place sweep into waves that can be updated together, exactly."""

import numpy as np

from dptui.engine.arrays import Ints, ranges
from dptui.engine.model import Model
from dptui.engine.terms import END


def waves(model: Model, rank: Ints) -> list[Ints]:
    """Of two states where one reads the other, the lower in `rank` is in an earlier wave.

    On a grid swept by rows, the waves are the anti-diagonals.
    """
    terms = model.links(model.available)
    linked = (terms.next != END) & (terms.next != terms.state) & model.acting[terms.next]
    reader, read = terms.state[linked], terms.next[linked]
    reads_earlier = rank[read] < rank[reader]
    earlier, later = np.where(reads_earlier, read, reader), np.where(reads_earlier, reader, read)
    later = later[np.argsort(earlier, kind="stable")]
    starts = np.concatenate([[0], np.bincount(earlier, minlength=model.size).cumsum()])

    waiting = np.bincount(later, minlength=model.size)
    wave: Ints = np.flatnonzero(model.acting & (waiting == 0))
    found = []
    while len(wave):
        found.append(wave)
        links = slice(*starts[wave[0] :][:2]) if len(wave) == 1 else ranges(starts[wave], starts[wave + 1])
        released = later[links]
        np.subtract.at(waiting, released, 1)
        wave = np.sort(released[waiting[released] == 0])
        wave = np.append(wave[:1], wave[1:][wave[1:] != wave[:-1]])
    return found
