"""Precision and recall of the similarity leads, on simulated classes with planted copies.

python -m benchmarks.term.similarity [--students 200] [--seeds 3] [LESSON...]
"""

import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Callable

import typer

from autograder.base.reasons import CellKey
from autograder.lessons.assignment import lesson_assignment
from autograder.lessons.library import Lesson
from autograder.lessons.samples import Sample, read_samples
from autograder.report.answers import starter_code
from autograder.report.similarity import find_leads
from autograder.simulation.styles import rename_and_comment, restyle
from benchmarks.grading.classes import LessonsArgument, lessons_named
from benchmarks.grading.tables import heading, row

Code = dict[CellKey, str]
COPIES_OF_A_KIND = 5


def _renamed(source: Code, own: Code, rng: random.Random) -> Code:
    return {exercise: rename_and_comment(code, rng) for exercise, code in source.items()}


def _half(source: Code, own: Code, rng: random.Random) -> Code:
    taken = rng.sample(sorted(source), len(source) // 2)
    return own | _renamed({exercise: source[exercise] for exercise in taken}, own, rng)


def _rewritten(source: Code, own: Code, rng: random.Random) -> Code:
    return _renamed({e: restyle(code, rng, 0.15) for e, code in source.items()}, own, rng)


KINDS: dict[str, Callable[[Code, Code, random.Random], Code]] = {
    "renamed": _renamed,
    "half copied": _half,
    "rewritten": _rewritten,
}


def _independent(samples: dict[str, list[Sample]], rng: random.Random) -> Code:
    """A sample answer to each exercise, in a style of the student's own."""
    skill, chance, code = rng.uniform(0.45, 1), rng.uniform(0.2, 0.7), {}
    for exercise, choices in samples.items():
        right = rng.random() < skill
        sample = rng.choice([s for s in choices if (s.caught_by is None) == right])
        code["", exercise] = rename_and_comment(restyle(sample.source, rng, chance), rng)
    return code


def simulate(lesson: Lesson, size: int, seed: int) -> tuple[dict[str, Code], dict[frozenset, str]]:
    """The class's answers, and the kind of each pair that did not work apart."""
    rng, samples = random.Random(f"{lesson.name} {seed}"), defaultdict(list)
    for sample in read_samples(lesson):
        samples[sample.exercise].append(sample)
    answers = {f"student{number}": _independent(samples, rng) for number in range(size)}
    students, planted = rng.sample(sorted(answers), size), {}
    for kind, _ in itertools.product(KINDS, range(min(COPIES_OF_A_KIND, size // 15))):
        source, copier = students.pop(), students.pop()
        answers[copier] = KINDS[kind](answers[source], answers[copier], rng)
        planted[frozenset((source, copier))] = kind
    return answers, planted


def count(lesson: Lesson, size: int, seeds: int) -> Counter[str]:
    starter, counts = starter_code(lesson_assignment(lesson, "").masters), Counter[str]()
    for seed in range(seeds):
        answers, planted = simulate(lesson, size, seed)
        leads = {frozenset(lead.students) for lead in find_leads(answers, starter)}
        counts.update(leads=len(leads), true=len(leads & set(planted)))
        counts.update(f"planted {kind}" for kind in planted.values())
        counts.update(planted[pair] for pair in leads & set(planted))
    return counts


def _show(name: str, counts: Counter[str]) -> None:
    shares = [(counts["true"], counts["leads"])]
    shares += [(counts[kind], counts[f"planted {kind}"]) for kind in KINDS]
    cells = [f"{part / whole:.0%} ({part}/{whole})" if whole else "-" for part, whole in shares]
    row(name, *cells)


def main(lessons: LessonsArgument = None, students: int = 200, seeds: int = 3) -> None:
    total = Counter[str]()
    heading("lesson", "precision", *(f"recall, {kind}" for kind in KINDS))
    for lesson in lessons_named(lessons):
        counts = count(lesson, students, seeds)
        total += counts
        _show(lesson.name, counts)
    _show("all", total)


if __name__ == "__main__":
    typer.run(main)
