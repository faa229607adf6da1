import os
from functools import partial

import pytest

from autograder.engine.pool import share_out
from autograder.sandbox.fork_server import uses_fresh_processes


def sign(path):
    with path.open("a") as file:
        print(os.getpid(), file=file)


@pytest.mark.parametrize("count, jobs", [(0, 2), (3, 2), (40, 1), (40, 2)])
def test_each_step_is_taken_once_and_only_many_are_shared_out(tmp_path, count, jobs):
    share_out([partial(sign, tmp_path / str(number)) for number in range(count)], jobs)
    signed = [int(path.read_text()) for path in tmp_path.iterdir()]
    assert len(signed) == count
    forks = (count, jobs) == (40, 2) and not uses_fresh_processes()
    assert bool(set(signed) - {os.getpid()}) == forks


def test_the_error_of_a_step_reaches_the_caller(tmp_path):
    steps = [partial(sign, tmp_path / "signed")] * 40 + [partial(sign, tmp_path / "no" / "folder")]
    with pytest.raises(FileNotFoundError):
        share_out(steps, 2)
