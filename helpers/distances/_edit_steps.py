"""One step of each edit distance, for all the cells in a word at once.

Take the usual table, with a *pattern* down its side and a *text* along its top. Neighbouring cells
differ by at most 1, so a column is two strings of bits: `up` and `down` mark the cells that are 1
more and 1 less than the cell above. The first column is all `up`.

A step reads one symbol of the text, and turns a word of one column into the same word of the
next. `matches` marks where the pattern has that symbol. `rose` and `fell` are 1 if the cell just
above the word grew or shrank in this step, and they are returned for the word below.

Levenshtein follows Myers, "A fast bit-vector algorithm for approximate string matching based on
dynamic programming" (1999). The other follows Crochemore, Iliopoulos, Pinzon and Reid, "A fast
and practical bit-vector algorithm for the longest common subsequence problem" (2001).
"""

from typing import Any

import numpy as np

from helpers._compile import inlined
from helpers._vectors import convert, lane_bits, popcount
from helpers.distances._sequences import Ragged


class Side:
    """The strings along one side of a matrix of distances, and the sizes that plans go by."""

    def __init__(self, strings: Ragged) -> None:
        self.strings, self.lengths = strings, strings.bounds[1:] - strings.bounds[:-1]
        self.size, self.longest = len(self.lengths), int(self.lengths.max(initial=0))
        self.total = int(strings.bounds[-1] - strings.bounds[0])


@inlined
def levenshtein_step(matches: Any, up: Any, down: Any, rose: Any, fell: Any) -> Any:
    matches = matches | fell
    same_as_diagonal = (((matches & up) + up) ^ up) | matches | down
    rises = down | ~(same_as_diagonal | up)
    falls = up & same_as_diagonal
    rises_above, falls_above = (rises << 1) | rose, (falls << 1) | fell
    up = falls_above | ~(same_as_diagonal | rises_above)
    return up, rises_above & same_as_diagonal, _last_bit(rises), _last_bit(falls)


@inlined
def insert_delete_step(matches: Any, up: Any, down: Any, rose: Any, fell: Any) -> Any:
    """Without substitutions no two neighbours are equal, so `up` and `fell` say everything.

    In each run of ups the first match takes over the down that ends the run. The carry of an
    addition does that for all runs at once.
    """
    matched = up & matches
    total = up + matched + fell
    fell = _last_bit(matched | (up & ~total))
    up = total | (up & ~matches)
    return up, ~up, fell ^ 1, fell


@inlined
def climb(up: Any, down: Any, in_use: Any) -> Any:
    """How much a column gains over a word, of which the pattern fills the places `in_use`."""
    return convert(popcount(up & in_use), np.int32) - convert(popcount(down & in_use), np.int32)


@inlined
def _last_bit(words: Any) -> Any:
    return words >> (lane_bits(words) - 1)
