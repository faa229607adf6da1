"""A matrix of edit distances, by whichever plan looks quickest for these strings."""

import numpy as np

from helpers.distances._edit_lanes import InLanes
from helpers.distances._edit_steps import Side, insert_delete_step, levenshtein_step
from helpers.distances._edit_wave import InWaves
from helpers.distances._sequences import Ragged

LONGEST = 100_000


def edit_matrix(x: Ragged, y: Ragged, substitutions: bool) -> np.ndarray:
    rows, columns = Side(x), Side(y)
    if (longest := max(rows.longest, columns.longest)) > LONGEST:
        raise ValueError(f"strings may have at most {LONGEST:,} symbols, but one has {longest:,}")
    if not (rows.size and columns.size):
        return np.empty((rows.size, columns.size), np.int32)
    plans: list[InLanes | InWaves] = [InLanes(rows, columns), InLanes(columns, rows)]
    plans += [InWaves(rows, columns), InWaves(columns, rows)]
    transposing = 3 * (rows.size - 1) * (columns.size - 1)
    plan = min(plans, key=lambda plan: plan.nanoseconds + transposing * (plan.texts is columns))
    out = plan.run(levenshtein_step if substitutions else insert_delete_step)
    return out if plan.texts is rows else np.ascontiguousarray(out.T)
