"""Edit distances for many pairs: each lane holds a pattern, and all lanes read the same text.

Short patterns get narrow lanes, so that more of them fit. Long ones take several words.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from helpers._compile import inlined, kernel
from helpers._threads import FINE_GRAIN, in_chunks
from helpers._vectors import (
    REGISTER_COUNT,
    aligned_empty,
    lanes,
    load,
    mask_bits,
    splat,
    store,
    zeros,
)
from helpers.distances._edit_steps import Side, climb, levenshtein_step
from helpers.distances._sequences import SHORT, Ragged, span


class Group(NamedTuple):
    """The patterns that are in the lanes now, and their columns."""

    slots: np.ndarray  # [word, symbol]: a row of `masks`. Row 0 matches nothing.
    owners: np.ndarray  # [row]: the word and the symbol that have that row.
    masks: np.ndarray  # [row, lane]: the places in that word where the pattern has that symbol.
    in_use: np.ndarray  # [word, lane]: the places that the pattern has at all.
    ups: np.ndarray  # [word, lane]
    downs: np.ndarray


class InLanes:
    """A plan for measuring each text against each pattern."""

    def __init__(self, texts: Side, patterns: Side) -> None:
        self.texts, self.patterns = texts, patterns
        words = max(1, patterns.total / 64 / patterns.size + 0.5)  # Of a typical pattern.
        # Each step waits for the last, so keep several registers in flight. Long patterns have
        # other words to work on meanwhile, and small groups pad them less.
        self.word: type[np.unsignedinteger] = np.uint64
        if patterns.size <= lanes(np.uint64) * (1 if words < 3 else 100):
            registers = 1
        elif patterns.longest <= 32:
            registers, self.word = 4, np.uint16 if patterns.longest <= SHORT else np.uint32
        else:
            registers = 8 if patterns.longest <= 64 else 4
        self.width = registers * lanes(self.word)
        steps = -(-patterns.size // self.width) * (texts.total + 8 * texts.size) * words
        self.nanoseconds = steps * (1 + registers / 4) + patterns.total + 3 * patterns.size

    def run(self, step: Any) -> np.ndarray:
        texts, patterns, width = self.texts, self.patterns, self.width
        if step is levenshtein_step and REGISTER_COUNT < 32:  # This step needs more registers.
            width = min(width, 4 * lanes(self.word))
        alphabet = patterns.strings.alphabet
        out = np.empty((texts.size, patterns.size), np.int32)
        lengths, order = patterns.lengths, np.arange(patterns.size)
        if patterns.longest > 64:  # A group costs as much as its longest pattern.
            order = np.argsort((lengths - 1 >> 6).astype(np.int16), kind="stable")

        def measure(start: int, stop: int) -> None:
            last = order[min(-(-stop // texts.size) * width, patterns.size) - 1]
            words = max(1, int(lengths[last] + 63) // 64)
            rows = 1 + words * min(max(alphabet, SHORT), 64 * width)
            space = aligned_empty((3 * words + rows, width), self.word)
            tables = np.zeros((words, alphabet), np.uint32), np.empty((rows, 2), np.uint32)
            group = Group(*tables, space[:rows], *space[rows:].reshape(3, words, width))
            _filler(step, width)(texts.strings, patterns.strings, order, group, out, start, stop)

        pieces = -(-patterns.size // width) * texts.size
        in_chunks(
            measure, pieces, cost=self.nanoseconds / pieces, label="pairwise", grain=FINE_GRAIN
        )
        return out


@cache
def _filler(step: Any, width: int) -> Any:
    """The kernel for one kind of step and one number of lanes."""

    def fill(
        texts: Ragged,
        patterns: Ragged,
        order: np.ndarray,
        group: Group,
        out: np.ndarray,
        start: int,
        stop: int,
    ) -> None:
        """Piece `number * rows + row` is one text against one group of patterns."""
        rows, found = len(out), np.empty(width, np.int32)
        words = used = 1
        few_symbols = group.masks.itemsize == 2 and texts.bounds[-1] - texts.bounds[0] <= SHORT
        for number in range(start // rows, (stop - 1) // rows + 1):
            members = order[number * width : (number + 1) * width]
            if few_symbols:
                compare(texts, patterns, members, group)
            else:
                words, used = admit(patterns, members, group)
            in_a_row = len(members) == width and _are_consecutive(members)
            for row in range(max(start - number * rows, 0), min(stop - number * rows, rows)):
                text = texts.symbols[span(texts, row)]
                gain = one_word(text, group) if words == 1 else many_words(text, group, words)
                distances = gain + len(text)  # The last column's top cell is len(text).
                if in_a_row:
                    store(out, (row, members[0]), distances)
                    continue
                store(found, 0, distances)
                for lane in range(len(members)):
                    out[row, np.uint64(members[lane])] = found[lane]
            for slot in range(1, used):
                group.slots[group.owners[slot, 0], group.owners[slot, 1]] = 0

    @inlined
    def one_word(text: np.ndarray, group: Group) -> Any:
        """The climb of the last column, which stays in registers all the way."""
        zero = zeros(group.masks, width)
        up, down = ~zero, zero
        for place in range(len(text)):
            matches = load(group.masks, group.slots[0, text[place]] * width, width)
            up, down, _, _ = step(matches, up, down, zero + 1, zero)
        return climb(up, down, load(group.in_use, 0, width))

    @inlined
    def many_words(text: np.ndarray, group: Group, words: int) -> Any:
        slots, _, masks, in_use, ups, downs = group
        zero = zeros(masks, width)
        for word in range(words):
            store(ups, word * width, ~zero)
            store(downs, word * width, zero)
        for place in range(len(text)):
            symbol, rose, fell = text[place], zero + 1, zero
            for word in range(words):
                matches = load(masks, slots[word, symbol] * width, width)
                up, down = load(ups, word * width, width), load(downs, word * width, width)
                up, down, rose, fell = step(matches, up, down, rose, fell)
                store(ups, word * width, up)
                store(downs, word * width, down)
        gain = splat(np.int32(0), width)
        for word in range(words):
            up, down = load(ups, word * width, width), load(downs, word * width, width)
            gain += climb(up, down, load(in_use, word * width, width))
        return gain

    @inlined
    def admit(patterns: Ragged, members: np.ndarray, group: Group) -> tuple[int, int]:
        """Put these patterns into the lanes. Return how many words and rows of masks they use."""
        slots, owners, masks, in_use = group[:4]
        store(masks, 0, zeros(masks, width))
        for word in range(len(in_use)):
            store(in_use, (word, 0), zeros(masks, width))
        words, used = 1, 1
        for lane in range(len(members)):
            pattern = patterns.symbols[span(patterns, members[lane])]
            for word in range((len(pattern) + 63) >> 6):
                places, bit = pattern[64 * word : 64 * word + 64], np.uint64(1)
                for place in range(len(places)):
                    symbol = places[place]
                    if slots[word, symbol] == 0:
                        slots[word, symbol], owners[used, 0], owners[used, 1] = used, word, symbol
                        store(masks, (used, 0), zeros(masks, width))
                        used += 1
                    masks[slots[word, symbol], lane] |= bit
                    bit += bit
                in_use[word, lane], words = bit - np.uint64(1), max(words, word + 1)
        return words, used

    @inlined
    def compare(texts: Ragged, patterns: Ragged, members: np.ndarray, group: Group) -> None:
        """Like `admit`, for one word against a dictionary: only that word's symbols need masks."""
        wanted = texts.symbols[texts.bounds[0] : texts.bounds[-1]]
        for place in range(len(wanted)):
            group.slots[0, wanted[place]] = place + 1
        for lane in range(len(members)):
            start, stop = patterns.bounds[members[lane]], patterns.bounds[members[lane] + 1]
            pattern = load(patterns.symbols, start, SHORT)  # What follows it is never in use.
            group.in_use[0, lane] = (1 << (stop - start)) - 1
            for place in range(len(wanted)):
                group.masks[place + 1, lane] = mask_bits(pattern == wanted[place])

    fill.__qualname__ += f"{step.__name__}_{width}"  # Its name in the cache.
    return kernel(fill)


@inlined
def _are_consecutive(numbers: np.ndarray) -> bool:
    gaps = 0
    for place in range(len(numbers)):
        gaps += numbers[place] != numbers[0] + place
    return gaps == 0
