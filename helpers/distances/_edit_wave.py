"""The edit distance of one long pair: the lanes hold successive words of the same pattern.

A word needs to know what the word above it did with the same symbol. So each lane runs one symbol
behind the lane before it, and the work crosses the table as a slanting wave. A wave covers a
*strip* of rows, and leaves behind how the strip's bottom row rose and fell, for the next strip.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from helpers._compile import inlined, kernel
from helpers._threads import in_chunks
from helpers._vectors import (
    aligned_empty,
    lanes,
    last_lane,
    load,
    shift_lanes,
    store,
    sum_lanes,
    where,
    zeros,
)
from helpers.distances._edit_steps import Side, climb
from helpers.distances._sequences import Ragged, span

LANES = 2 * lanes(np.uint64)
STRIP = 64 * LANES
START = 300  # Nanoseconds to start on a strip.
LEAD = 12  # Masks are looked up so many steps early, while the CPU waits for the steps.
DELAYS = LEAD + np.arange(LANES, dtype=np.int64)
IN_USE = STRIP + 1  # The row of `masks` that marks the places which the strip has at all.


class Space(NamedTuple):
    """The working arrays of a wave."""

    slots: np.ndarray  # [symbol]: a row of `masks`. Row 0 matches nothing.
    masks: np.ndarray  # [row, lane]: the places in that lane's word that have that symbol.
    matches: np.ndarray  # [time, lane]: the mask of the symbol that the lane reads at that time.
    edge: np.ndarray  # [time]: whether the row above the strip rose, and fell.


class InWaves:
    """A plan for measuring each text against each pattern, one pair at a time."""

    def __init__(self, texts: Side, patterns: Side) -> None:
        self.texts, self.patterns = texts, patterns
        strips = patterns.total / STRIP + patterns.size / 2
        steps = max(strips, patterns.size) * (texts.total + LANES * texts.size)
        self.nanoseconds = steps * LANES + (2 * patterns.total + START * strips) * texts.size

    def run(self, step: Any) -> np.ndarray:
        out = np.empty((self.texts.size, self.patterns.size), np.int32)

        def measure(start: int, stop: int) -> None:
            times = LEAD + self.texts.longest + LANES
            space = Space(
                slots=np.zeros(self.texts.strings.alphabet, np.uint32),
                masks=np.empty((IN_USE + 1, LANES), np.uint64),
                matches=aligned_empty((times, LANES), np.uint64),
                edge=np.empty((times, 2), np.uint8),
            )
            _filler(step)(self.texts.strings, self.patterns.strings, space, out, start, stop)

        in_chunks(measure, out.size, cost=self.nanoseconds / out.size, label="pairwise")
        return out


@inlined
def _shared_ends(a: np.ndarray, b: np.ndarray) -> tuple[int, int]:
    """How many symbols they share at the start and at the end. Those cost no edits."""
    shorter, start, end = min(len(a), len(b)), 0, 0
    while start < shorter and a[start] == b[start]:
        start += 1
    while start + end < shorter and a[-1 - end] == b[-1 - end]:
        end += 1
    return start, end


@cache
def _filler(step: Any) -> Any:
    """The kernel for one kind of step."""

    def fill(
        texts: Ragged, patterns: Ragged, space: Space, out: np.ndarray, start: int, stop: int
    ) -> None:
        for entry in range(start, stop):
            row, column = divmod(entry, out.shape[1])
            text, pattern = (
                texts.symbols[span(texts, row)],
                patterns.symbols[span(patterns, column)],
            )
            head, tail = _shared_ends(text, pattern)
            text, pattern = text[head : len(text) - tail], pattern[head : len(pattern) - tail]
            out[row, column] = distance(text, pattern, space)

    @inlined
    def distance(text: np.ndarray, pattern: np.ndarray, space: Space) -> int:
        slots, masks, matches, edge = space
        for place in range(len(text)):
            edge[LEAD + place, 0], edge[LEAD + place, 1] = 1, 0  # The top row rises at every step.
        total = len(text)
        for top in range(0, len(pattern), STRIP):
            strip = pattern[top : top + STRIP]
            _admit(strip, slots, masks)
            zero = zeros(masks, LANES)
            up, down, rose, fell = ~zero, zero, zero, zero
            for time in range(LEAD + len(text) + LANES - 1):
                if time < len(text):
                    row = slots[text[time]]
                    for lane in range(LANES):
                        matches[LEAD + time + lane, lane] = masks[row, lane]
                rose, fell = shift_lanes(rose, edge[time, 0]), shift_lanes(fell, edge[time, 1])
                found = load(matches, (time, 0), LANES)
                next_up, next_down, rose, fell = step(found, up, down, rose, fell)
                place = time - load(DELAYS, 0, LANES)
                reading = (place >= 0) & (place < len(text))
                up, down = where(reading, next_up, up), where(reading, next_down, down)
                behind = max(time - (LANES - 1), 0)  # When the first lane was where the last is.
                edge[behind, 0], edge[behind, 1] = last_lane(rose), last_lane(fell)
            total += sum_lanes(climb(up, down, load(masks, (IN_USE, 0), LANES)))
            for place in range(len(strip)):
                slots[strip[place]] = 0
        return total

    fill.__qualname__ += step.__name__  # Its name in the cache.
    return kernel(fill)


@inlined
def _admit(strip: np.ndarray, slots: np.ndarray, masks: np.ndarray) -> None:
    """Put one strip of the pattern into the lanes."""
    store(masks, (0, 0), zeros(masks, LANES))
    store(masks, (IN_USE, 0), zeros(masks, LANES))
    for place in range(len(strip)):
        if slots[strip[place]] == 0:
            slots[strip[place]] = place + 1
            store(masks, (place + 1, 0), zeros(masks, LANES))
        bit = np.uint64(1) << np.uint64(place & 63)
        masks[slots[strip[place]], place >> 6] |= bit
        masks[IN_USE, place >> 6] |= bit
