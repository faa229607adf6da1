"""The benchmark's verdicts. Nothing here is timed."""

import pytest

from benchmarks.helpers.__main__ import DISAGREE, agreement
from benchmarks.helpers.measure import Measurement
from benchmarks.helpers.rows import discover
from benchmarks.helpers.table import Comparison, report

ROWS = {name: row for name, (_, row) in discover().items()}


def line(name, size, ours, theirs):
    return Comparison(ROWS[name], size, Measurement(ours, 0), "peer", Measurement(theirs, 0), "")


def test_every_row_has_all_three_inputs():
    assert all({"small", "large", "awkward"} <= set(row.inputs) for row in ROWS.values())


def test_the_report_judges_each_size_by_its_own_target():
    text = report(
        1,
        [
            line("l1", "large", 1, 2),
            line("l2", "large", 1, 8),
            line("l2", "awkward", 1, 1.1),
            line("l2", "small", 0.003, 0.002),
            line("l1", "small", 0.003, 0.0002),
        ],
    )
    assert "**4x missed**" in text and "**1x missed**" in text
    assert "Targets met: 2 of 5. Geometric mean of 2 large inputs: 4.00x." in text


@pytest.mark.parametrize("name", ["l2", "edit", "knn", "kd-query", "k-means"])
def test_a_row_agrees_with_its_peer_and_notices_a_wrong_result(name):
    row = ROWS[name]
    case = row.inputs["small"][1]()
    ours, theirs = row.ours(case, 1)(), next(iter(row.peers.values()))(case, 1)()
    wrong = (ours[0], ours[1][::-1]) if isinstance(ours, tuple) else ours * 2
    assert agreement(row, case, ours, theirs) != DISAGREE
    assert agreement(row, case, wrong, theirs) == DISAGREE
