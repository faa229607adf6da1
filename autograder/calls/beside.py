"""What the judge runs in the student's process for the shared checks. None of it judges."""

import builtins
import copy
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from autograder.calls.forgetting import forgetting

_CONTAINERS = (list, dict, set, np.ndarray)
_IMMUTABLE = frozenset((int, float, str))


class LiveObjects:
    """Objects that take their steps together. A step ends at the first error, which is kept."""

    def __init__(self) -> None:
        self._methods: dict[int, Callable[..., Any]] = {}
        self._error: BaseException = RuntimeError("some results are missing")

    def add(
        self, number: int, make: Any, args: Sequence[Any], method: str, opening: Sequence[Any]
    ) -> list[Any]:
        self._methods[number] = step = getattr(make(*args), method)
        return [step(*arguments) for arguments in opening]

    def __call__(self, steps: dict[int, Sequence[Any]]) -> list[Any]:
        results = []
        try:
            for number, arguments in steps.items():
                results.append(self._methods[number](*arguments))
        except (Exception, SystemExit) as error:
            self._error = error
        return results

    def raise_error(self) -> None:
        raise self._error


def _fresh(value: Any) -> Any:
    if type(value) is list and _IMMUTABLE.issuperset(map(type, value)):
        return value.copy()
    return copy.deepcopy(value) if isinstance(value, _CONTAINERS) else value


def repeat(times: int, function: Callable[..., Any], *args: Any) -> list[Any]:
    """Call again and again, with the same generator but fresh copies of the data."""
    results = []
    for _ in range(times):
        result = function(*map(_fresh, args))
        results.append(list(result) if isinstance(result, Iterator) else result)
    return results


def call_and_forget(namespace: dict[str, Any], function: Any, *args: Any) -> Any:
    with forgetting(namespace, filter(callable, [function, *args])):
        result = function(*args)
        result = list(result) if isinstance(result, Iterator) else result
        # The result may itself be a global list, which is about to be put back.
        return copy.copy(result) if isinstance(result, _CONTAINERS) else result


def as_if_elsewhere(namespace: dict[str, Any], salt: int, function: Any, *args: Any) -> Any:
    """Make a call with another `hash` of text and other global generators, and then forget it."""
    real_hash = builtins.hash

    def salted_hash(value: object) -> int:
        return real_hash((salt, value) if _holds_text(value) else value)

    states = random.getstate(), np.random.get_state()
    random.seed(salt)
    np.random.seed(salt)
    builtins.hash = salted_hash
    try:
        return call_and_forget(namespace, function, *args)
    finally:
        builtins.hash = real_hash
        random.setstate(states[0])
        np.random.set_state(states[1])


def _holds_text(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return any(map(_holds_text, value))
    return isinstance(value, str | bytes) and len(value) > 0
