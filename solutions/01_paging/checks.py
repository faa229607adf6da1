"""Hidden checks for lesson 1."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from autograder.checks import (
    Exercise,
    Steps,
    Trial,
    Wrong,
    as_list,
    compare,
    in_steps,
    require,
    same,
    show,
    verify,
)
from helpers.paging import cache_states
from solutions.common.opponents import (
    CHANGING,
    EVICTS,
    FIFO,
    HASHED,
    HIGHEST,
    IGNORES,
    KEEPS,
    LOWEST,
    LRU,
    MRU,
    Opponent,
)
from solutions.common.paging import (
    Case,
    as_schedule,
    awkward_cases,
    before_any_choice,
    built_trace,
    describe,
    legal_cost,
    plain_cases,
    shrink,
)

SIMULATORS = ["helpers.paging"]
fifo = Exercise("fifo", forbids=SIMULATORS)
lru = Exercise("lru", forbids=SIMULATORS)
lfu = Exercise("lfu", forbids=SIMULATORS)
optimal = Exercise("optimal", forbids=SIMULATORS)
phases = Exercise("phases")
lfu_trap = Exercise("lfu_trap")
adversary = Exercise("adversary")
outwit = Exercise("outwit")


def misses(trace: list[int], k: int, schedule: list[int | None]) -> int:
    """The misses of a schedule that is known to be legal."""
    return min(k, len(set(trace))) + len(schedule) - schedule.count(None)


@lru_cache(maxsize=1024)
def right_schedule(reference: Any, name: str, trace: tuple[int, ...], k: int) -> list[int | None]:
    """What the master's policy evicts. Most of the class meets the same traces."""
    cache = getattr(reference, name)(k)
    return [cache.request(page) for page in trace]


def fewest_misses(trial: Trial, trace: list[int], k: int) -> int:
    return misses(trace, k, trial.reference.optimal_schedule(trace, k))


# Exercises 1 to 3: online policies


@in_steps
def replay(policy: Any, trace: list[int], k: int) -> Steps:
    requests = list(zip(trace))
    return Steps(policy, (k,), "request", requests, opening=before_any_choice(trace, k))


def reason(name: str, past: list[int], schedule: list[Any], yours: Any, victim: Any) -> str:
    """Why the policy evicts `victim` rather than `yours`, after the requests in `past`."""
    if name != "LFU":
        return "was loaded earlier" if name == "FIFO" else "was used less recently"
    counts: Counter[int] = Counter()
    for page, evicted in zip(past, schedule, strict=False):
        counts[page] += 1
        del counts[evicted]
    if counts[yours] == counts[victim]:
        return "has the same count and was used less recently"
    return f"has had fewer requests since it was loaded ({counts[victim]} against {counts[yours]})"


def check_policy(trial: Trial, name: str, cases: list[Case], *, small: bool = True) -> None:
    """Compare every eviction with the master's. Only `small` cases are cheap enough to shrink."""

    def judge(got: Any, _: object, trace: list[int], k: int) -> None:
        right = right_schedule(trial.reference, name, tuple(trace), k)
        schedule = as_schedule(got, trace)
        if schedule == right:
            return
        for number, (yours, victim) in enumerate(zip(schedule, right, strict=True), 1):
            if yours != victim:
                legal_cost(trace[:number], k, schedule[:number])
                when = "" if number == len(trace) else f"at request {number} "
                why = reason(name, trace[: number - 1], right, yours, victim)
                raise Wrong(f"{when}you evicted {yours}, but {victim} {why}")

    with_policy = [(getattr(trial.student, name), *case) for case in cases]
    verify(replay, with_policy, judge, shrink=shrink if small else None, describe=describe)


def check_policy_edges(trial: Trial, name: str, *more: Case) -> None:
    # Pages 1, 2 and 3 are in different orders by number, by loading and by last use.
    long_wait = [2, 3, 1, 2, *[4] * 1990, 5, 6, 7, 8, 2, 4]
    large_cache = [*range(1, 1201), 1, 600, 1201, 1202, 1, 2, 3, 1200, 1203, 600, 4, 5]
    cases = [*awkward_cases(trial.rng), (long_wait, 4), (large_cache, 1200), *more]
    check_policy(trial, name, cases, small=False)


@fifo.part("traces without hits", points=2)
def fifo_without_hits(trial: Trial) -> None:
    cases = [((1 + trial.rng.permutation(3 * k + 2)).tolist(), k) for k in range(1, 6)]
    check_policy(trial, "FIFO", cases)


@fifo.part("random traces", points=3)
def fifo_random(trial: Trial) -> None:
    known = [([2, 1, 2, 3, 2, 4, 1], 2), ([1, 1, 2, 1, 3, 3, 4, 5, 1] * 2 + [6] * 7, 3)]
    # The longest case starts last. If it resets a shared clock, page 3 seems older than page 2.
    known += [([*[1] * 21, 2, 3, 4], 2)]
    check_policy(trial, "FIFO", known + plain_cases(trial.rng, 9, longest=24, largest_k=6))


@fifo.part("page 0 and the ends of the ranges", points=1)
def fifo_edges(trial: Trial) -> None:
    check_policy_edges(trial, "FIFO")


@lru.part("one hit in a full cache", points=3)
def lru_one_hit(trial: Trial) -> None:
    cases = []
    for k in range(2, 6):
        pages = (1 + trial.rng.permutation(2 * k)).tolist()
        cases += [([*pages[:k], again, *pages[k:]], k) for again in pages[:k]]
    check_policy(trial, "LRU", cases)


@lru.part("random traces", points=4)
def lru_random(trial: Trial) -> None:
    known = [([1, 2, 1, 3, 4, 5], 3), ([1, 2, 3, 2, 1, 4, 5, 6], 3), ([2, 1, 1, 2, 1, 2, 3], 2)]
    check_policy(trial, "LRU", known + plain_cases(trial.rng, 12, longest=24, largest_k=6))


@lru.part("page 0 and the ends of the ranges", points=1)
def lru_edges(trial: Trial) -> None:
    # A clock of one byte starts again between the requests for pages 1 and 2.
    check_policy_edges(trial, "LRU", ([*[3] * 250, 1, *[3] * 10, 2, 4, 5, 6], 3))


def lfu_cases(trial: Trial, *, ties: bool, returns: bool) -> list[Case]:
    """Traces with ties, or with evicted pages that return, only if asked: a slip costs once."""
    cases = []
    for k in [2, 3, 4] * 3:
        cache, trace = trial.reference.LFU(k), []
        counts: dict[int, int] = {}
        names = (1 + trial.rng.permutation(40)).tolist()
        for draw in trial.rng.integers(k + 2, size=20).tolist():
            page = names[draw]
            if page not in counts and len(counts) == k and not ties:
                rarest = sorted(counts, key=counts.__getitem__)
                if counts[rarest[0]] == counts[rarest[1]]:
                    page = rarest[draw % 2]
            trace.append(page)
            counts[page] = counts.get(page, 0) + 1
            if (evicted := cache.request(page)) is not None:
                del counts[evicted]
                if not returns:
                    names[names.index(evicted)] = names.pop()
        cases.append((trace, k))
    return cases


@lfu.part("counts", points=3)
def lfu_counts(trial: Trial) -> None:
    check_policy(trial, "LFU", lfu_cases(trial, ties=False, returns=False))


@lfu.part("ties", points=2)
def lfu_ties(trial: Trial) -> None:
    known = [([1, 2, 2, 1, 3], 2), ([2, 1, 1, 2, 3], 2), ([1, 2, 3], 2)]
    check_policy(trial, "LFU", known + lfu_cases(trial, ties=True, returns=False))


@lfu.part("pages that return", points=2)
def lfu_returns(trial: Trial) -> None:
    known = [([1, 1, 1, 2, 2, 3, 2, 2, 4], 2)]
    check_policy(trial, "LFU", known + lfu_cases(trial, ties=False, returns=True))


@lfu.part("random traces", points=2)
def lfu_random(trial: Trial) -> None:
    check_policy(trial, "LFU", plain_cases(trial.rng, 18, largest_k=6))


@lfu.part("page 0 and the ends of the ranges", points=1)
def lfu_edges(trial: Trial) -> None:
    # High counts that differ by one, and a count that a byte cannot hold.
    close, past_a_byte = [*[1] * 600, *[2] * 599, 3, 4], [*[1] * 257, 2, 2, 2, 3]
    highest_victim = [*[1] * 1999, 2]
    check_policy_edges(trial, "LFU", (close, 2), (past_a_byte, 2), (highest_victim, 1))


# Exercise 4: any schedule with the fewest misses is right


def check_optimal(trial: Trial, cases: list[Case], *, small: bool = True) -> None:
    def judge(got: Any, trace: list[int], k: int) -> None:
        yours, fewest = (
            legal_cost(trace, k, as_schedule(got, trace)),
            fewest_misses(trial, trace, k),
        )
        if yours > fewest:
            raise Wrong(f"your schedule {show(got)} misses {yours} times, but {fewest} is possible")

    answer = trial.student.optimal_schedule
    verify(answer, cases, judge, shrink=shrink if small else None, describe=describe)


@optimal.part("the first eviction", points=4)
def first_eviction(trial: Trial) -> None:
    """Every cached page returns, and only the first choice is judged."""

    def judge(got: Any, trace: list[int], k: int) -> None:
        schedule = as_schedule(got, trace)[: k + 1]
        legal_cost(trace[: k + 1], k, schedule)
        cache = cache_states(trace[: k + 1], k, schedule)[-1]
        best_after = 1 + fewest_misses(trial, [*cache, *trace[k + 1 :]], k)
        fewest = fewest_misses(trial, trace, k)
        require(
            best_after == fewest,
            f"evicting {schedule[k]} first leads to at least {best_after} misses, not {fewest}",
        )

    cases = [([1, 2, 3, 1, 2, 2, 2, 3, 2], 2), ([2, 1, 3, 1, 3, 2, 2, 2], 2)]
    for k in [2, 3, 4] * 5:
        first, last = (1 + trial.rng.permutation(k + 1) for _ in range(2))
        later = 1 + trial.rng.integers(k + 1, size=2 * k)
        cases.append(([*first.tolist(), *later.tolist(), *last.tolist()], k))
    verify(trial.student.optimal_schedule, cases, judge, describe=describe)


@optimal.part("short traces", points=5)
def optimal_short(trial: Trial) -> None:
    known: list[Case] = [([5, 5], 3), ([1, 2, 3, 1], 2), ([1, 2, 3, 2], 2), ([1, 1, 2, 3, 2], 2)]
    check_optimal(trial, known + plain_cases(trial.rng, 24, longest=14, largest_k=4))


@optimal.part("long traces", points=3)
def optimal_long(trial: Trial) -> None:
    check_optimal(trial, plain_cases(trial.rng, 8, longest=120, largest_k=8))


@optimal.part("page 0 and the ends of the ranges", points=2)
def optimal_edges(trial: Trial) -> None:
    cases: list[Case] = [([], 2), ([7], 1), ([1, 2, 1], 300), *awkward_cases(trial.rng)]
    # After a long wait, pages 2 and 3 never return. In the next case all do, and page 2 is last.
    cases += [([1, 2, 3, 4, 5, *[6] * 1989, 4, 1, 6, 4, 1, 6], 4)]
    cases += [([1, 2, 3, 4, *[4] * 1100, 3, 1, 4, 3, 1, 4, 2], 3)]
    cases += [([*range(1, 303), *range(1, 150), *range(151, 300), 301, 302], 300)]
    check_optimal(trial, cases, small=False)


# Exercise 5: phases


@phases.part("where phases end", points=4)
def phase_ends(trial: Trial) -> None:
    def judge(got: Any, trace: list[int], k: int) -> None:
        yours = as_list(got)
        for index, phase in enumerate(trial.reference.phases(trace, k)[:-1]):
            if index == len(yours) or not same(yours[index], phase):
                raise Wrong(f"phase {index + 1} is {show(phase)}, but you returned {show(yours)}")

    cases = plain_cases(trial.rng, 18, longest=40, largest_k=6)
    verify(trial.student.phases, cases, judge, shrink=shrink, describe=describe)


@phases.part("the last phase", points=2)
def last_phase(trial: Trial) -> None:
    cases: list[Case] = [([7], 2), ([4, 4, 9, 4], 3), ([1, 2, 1], 1), ([1, 2, 3, 4, 1, 2], 2)]
    cases += [([1, 2, 1, 2], 2), ([1, 2, 3, 3, 3], 2), ([1, 2, 3, 1, 3], 2)]
    cases += [((1 + trial.rng.permutation(n)).tolist(), k) for n, k in [(4, 3), (6, 3), (11, 4)]]
    compare(trial.student.phases, trial.reference.phases, cases, describe=describe)


@phases.part("page 0 and the ends of the ranges", points=2)
def phases_edges(trial: Trial) -> None:
    cases: list[Case] = [([], 3), ([], 1), ([1, 0, 0], 1), *awkward_cases(trial.rng)]
    cases += [([1, *[2] * 1996, 1, 3, 1], 2), ([*range(1, 301), 1, *range(301, 603)], 300)]
    # In the second, page 1 never returns, but still counts at the end of its long phase.
    cases += [(list(range(1, 1101)), 1), ([1, *[2] * 1997, 3, 2], 2)]
    compare(trial.student.phases, trial.reference.phases, cases, describe=describe)


# Exercise 6: a trace that breaks LFU


def check_trap(
    trial: Trial, cases: list[tuple[int, int]], longest: Callable[[int, int], int]
) -> None:
    def judge(got: Any, k: int, m: int) -> None:
        trace = built_trace(got, longest(k, m))
        lfu_misses = misses(trace, k, right_schedule(trial.reference, "LFU", tuple(trace), k))
        if lfu_misses < m:
            raise Wrong(f"LFU misses only {lfu_misses} times on your trace {show(trace)}")
        if (fewest := fewest_misses(trial, trace, k)) > 2 * k:
            raise Wrong(f"OPT misses {fewest} times on your trace {show(trace)}")

    verify(trial.student.lfu_trap, cases, judge)


def trap_sizes(trial: Trial) -> list[tuple[int, int]]:
    return [(k, 6 * k + 2 * int(trial.rng.integers(8)) + k % 2) for k in (3, 4, 5, 8)]


@lfu_trap.part("any cache size", points=4)
def trap_any_size(trial: Trial) -> None:
    check_trap(trial, trap_sizes(trial), lambda k, m: 10 * k * m)


@lfu_trap.part("a short trace", points=4)
def trap_short(trial: Trial) -> None:
    check_trap(trial, trap_sizes(trial), lambda k, m: m + 2 * k)


@lfu_trap.part("a short trace at the ends of the ranges", points=2)
def trap_edges(trial: Trial) -> None:
    small = [(k, m) for k in (2, 3, 4) for m in (1, 2, k, k + 1, k + 2, 2 * k + 1)]
    check_trap(trial, [*small, (300, 1), (300, 331), (2, 2000)], lambda k, m: m + 2 * k)


# Exercises 7 and 8: the policy stays with the judge, which so sees every request


def describe_game(opponent: Opponent, k: int, n: int, lookahead: int = 0) -> str:
    sizes = f"k={k}, n={n}" + (f", lookahead={lookahead}" if lookahead else "")
    habit = f"{opponent.waiting} the pages in its queue, and otherwise " if lookahead else ""
    return (
        f"{sizes}, against a policy that {habit}prefers to evict {opponent.rule}, "
        f"you requested {show(opponent.trace)}"
    )


def check_adversary(trial: Trial, games: list[tuple[str, int, int]]) -> None:
    def judge(_: object, opponent: Opponent, k: int, n: int) -> None:
        require(len(opponent.trace) == n, f"that is {len(opponent.trace)} requests, not {n}")
        if opponent.hits:
            raise Wrong(f"request {opponent.hits[0] + 1} was a hit")
        fewest = fewest_misses(trial, opponent.trace, k)
        require(fewest <= k + n / k, f"OPT misses {fewest} times, which is more than k + n/k")

    cases = [(Opponent(rule, k, limit=n), k, n) for rule, k, n in games]
    verify(trial.student.adversary, cases, judge, describe=describe_game)


@adversary.part("LRU and FIFO", points=4)
def familiar_policies(trial: Trial) -> None:
    check_adversary(trial, [(LRU, 2, 10), (FIFO, 4, 4 * int(trial.rng.integers(4, 6)))])


@adversary.part("any policy", points=6)
def unknown_policies(trial: Trial) -> None:
    n = 5 * int(trial.rng.integers(4, 6))
    check_adversary(trial, [(MRU, 2, 8), (HIGHEST, 3, 12), (LOWEST, 3, 12), (HASHED, 5, n)])


@adversary.part("the ends of the ranges", points=2)
def adversary_edges(trial: Trial) -> None:
    # Unless k divides n, one needless miss by OPT against LRU breaks the bound.
    tight = [(LRU, 1, 2), (LRU, 1, 5), (LRU, 3, 4), (LRU, 3, 5), (LRU, 2, 7), (LRU, 4, 13)]
    tight += [(LRU, 4, 119)]  # A slip may come late in the game.
    check_adversary(trial, [*tight, (CHANGING, 3, 24), (HASHED, 100, 120)])


def check_outwit(trial: Trial, games: list[tuple[str, str, int, int, int]]) -> None:
    def judge(_: object, opponent: Opponent, k: int, n: int, lookahead: int) -> None:
        evictions = len(opponent.answers) - opponent.answers.count(None)
        require(evictions >= n, f"the policy evicted only {evictions} pages")
        fewest = fewest_misses(trial, opponent.trace, k)
        require(
            fewest <= k + 1 + evictions / k,
            f"OPT misses {fewest} times, which is more than k + 1 + {evictions}/k",
        )

    cases = [
        (Opponent(rule, k, 2 * (ahead + 1) * (k + n), ahead, waiting), k, n, ahead)
        for rule, waiting, k, n, ahead in games
    ]
    verify(trial.student.outwit, cases, judge, describe=describe_game)


@outwit.part("one request ahead", points=4)
def one_ahead(trial: Trial) -> None:
    n = int(trial.rng.integers(9, 12))
    check_outwit(trial, [(MRU, KEEPS, 2, 8, 1), (HASHED, KEEPS, 3, n, 1)])


@outwit.part("any lookahead", points=6)
def further_ahead(trial: Trial) -> None:
    n = int(trial.rng.integers(9, 12))
    check_outwit(trial, [(LRU, KEEPS, 2, 7, 4), (MRU, KEEPS, 3, n, 2)])


@outwit.part("unusual policies and the ends of the ranges", points=2)
def outwit_edges(trial: Trial) -> None:
    games = [(LRU, KEEPS, 2, 1, 1), (LRU, IGNORES, 3, 2, 1), (LOWEST, EVICTS, 3, 7, 2)]
    games += [(MRU, IGNORES, 2, 4, 2), (HIGHEST, KEEPS, 2, 2, 12), (LRU, KEEPS, 12, 1, 1)]
    check_outwit(trial, [*games, (HASHED, EVICTS, 12, 30, 1)])
