"""Gathering what the late policy needs to know, and applying it to a lesson's standings."""

from datetime import datetime, timedelta
from functools import cached_property

from autograder.base.reasons import Code, Reason, for_student
from autograder.base.times import UnclearTime, show_when
from autograder.policy.attempts import Worth, best_score, worth
from autograder.policy.lateness import penalties, seconds_late, slip_days_spent, without_slip_days
from autograder.store.deadlines import lessons_by_due_date, penalty_rule, read_deadlines
from autograder.store.decisions import read_groups, read_overrides, read_owners
from autograder.store.earlier import Attempt, contents_digest, earlier_attempts
from autograder.store.folder import Course
from autograder.store.model import Standing, State
from autograder.store.submissions import read_attempt, read_receipts, read_work, stated_time

# No clock on Earth is further behind UTC than this.
_MOST_BEHIND = timedelta(hours=12)


class Lateness:
    """One lesson's deadlines. `digest` is that of the lesson as it stands."""

    def __init__(self, course: Course, lesson: str, digest: str | None) -> None:
        self._course, self.lesson, self._digest = course, lesson, digest
        self._policy = course.settings.late
        self._rule = penalty_rule(course, self._policy)
        self._deadlines = read_deadlines(course, lesson)
        self._partners = {
            one: members for members in read_groups(course, lesson) for one in members
        }

    def deadline(self, student: str) -> datetime | None:
        """A group has until the last of its members' deadlines."""
        members = self._partners.get(student, [student])
        return max(filter(None, map(self._deadlines.of, members)), default=None)

    def _attempts(
        self, student: str, owner: str, at: datetime | None
    ) -> tuple[datetime | None, list[Attempt]]:
        """When the present work first came in, and the attempts before that if it was late."""
        if not (at and self._rule and seconds_late(at, self.deadline(student))):
            return at, []
        earlier = earlier_attempts(self._course, owner, self.lesson, at, self._digest)
        present = contents_digest(read_work(self._course, owner, self.lesson)) if earlier else ""
        first = next((one.at for one in earlier if one.contents == present), at)
        return first, [one for one in earlier if one.at < first]

    def _seconds_of(self, student: str) -> float:
        """For the count of slip days. Work whose score was set by hand uses none."""
        owner = self._owners.get(student, student)
        try:
            at = stated_time(self._course, read_receipts(self._course, owner, self.lesson))
        except UnclearTime:
            return 0
        first, _ = self._attempts(student, owner, at)
        return 0 if student in self._overridden else seconds_late(first, self.deadline(student))

    @cached_property
    def _owners(self) -> dict[str, str]:
        return read_owners(self._course, self.lesson)

    @cached_property
    def _overridden(self) -> set[str]:
        return set(read_overrides(self._course, self.lesson))

    @cached_property
    def _lessons_before(self) -> list["Lateness"]:
        lessons = lessons_by_due_date(self._course)
        return [
            Lateness(self._course, name, None) for name in lessons[: lessons.index(self.lesson)]
        ]

    def _slip_days(self, student: str, seconds: float) -> tuple[int, int]:
        """How many work this late would use, and how many that would leave."""
        if not (seconds and self._policy and self._policy.slip_days):
            return 0, 0
        term = [lesson._seconds_of(student) for lesson in self._lessons_before]
        spent = slip_days_spent(self._policy, [*term, seconds])
        return spent[-1], self._policy.slip_days - sum(spent)

    def _read_time(self, standing: Standing) -> None:
        receipts = read_receipts(self._course, standing.owner, self.lesson)
        try:
            standing.timestamp = stated_time(self._course, receipts) or standing.timestamp
        except UnclearTime as unclear:
            standing.timestamp, deadline = None, self.deadline(standing.student)
            if (
                self._rule
                and deadline
                and not (unclear.clock and unclear.clock + _MOST_BEHIND < deadline)
            ):
                fix = f"autograder received {self.lesson} {standing.owner} WHEN"
                why = f"timestamp.txt is unclear: {unclear} To give the time: {fix}"
                standing.hold(Reason(Code.UNCLEAR_TIME, why))

    def apply(self, standing: Standing) -> list[Attempt]:
        """Set the time and the penalty. Returns the earlier attempts that would lose less."""
        # The time of work that is not graded yet says nothing of the scores that are here.
        if all(reason.code is not Code.WORK_CHANGED for reason in standing.reasons):
            self._read_time(standing)
        standing.timestamp, earlier = self._attempts(
            standing.student, standing.owner, standing.timestamp
        )
        seconds = seconds_late(standing.timestamp, self.deadline(standing.student))
        days, left = self._slip_days(standing.student, seconds)
        if days and self._policy:
            total = self._policy.slip_days
            note = f"This work used {days} of {total} slip days, which leaves {left}."
            standing.notes.append(for_student(Code.SLIP_DAYS, note))
        seconds = without_slip_days(seconds, days)
        standing.penalties = penalties(
            self._rule, standing.student, standing.earned_by_notebook, seconds
        )
        full = dict.fromkeys(standing.cells, standing.points)
        loses = any(penalties(self._rule, standing.student, full, seconds).values())
        return earlier if loses else []

    def _worth(self, standing: Standing, attempt: Attempt) -> Worth:
        assert standing.record
        if not attempt.result:
            return Worth(0, standing.points)
        seconds = seconds_late(attempt.at, self.deadline(standing.student))
        seconds = without_slip_days(seconds, self._slip_days(standing.student, seconds)[0])

        def after_penalty(earned: dict[str, float]) -> float:
            lost = penalties(self._rule, standing.student, earned, seconds)
            return sum(earned.values()) - sum(lost.values())

        by_hand = {
            (name, cell): grade.score
            for name, cells in standing.cells.items()
            for cell, grade in cells.items()
            if grade.by_hand
        }
        if by_hand and not self._same_side_files(standing, attempt):
            by_hand = {}
        return worth(attempt.result, standing.record.result, by_hand, after_penalty)

    def _same_side_files(self, standing: Standing, attempt: Attempt) -> bool:
        """A mark may have been given for a file beside the notebook."""
        now = read_work(self._course, standing.owner, self.lesson)
        then = read_attempt(self._course, attempt.folder) if attempt.folder else now
        return contents_digest(now, notebooks=False) == contents_digest(then, notebooks=False)

    def compare(self, standing: Standing, earlier: list[Attempt]) -> Reason | None:
        """Let the best attempt count. Returns a question for a person if that cannot be told."""
        if any(one.folder and not one.result for one in earlier):
            why = f"An earlier attempt may be worth more. Run: autograder grade {self.lesson}"
            standing.hold(Reason(Code.EARLIER_NOT_GRADED, why), State.NOT_GRADED)
        if standing.state is not State.FINAL or not (earlier and standing.record):
            return None
        worths = {attempt.at: self._worth(standing, attempt) for attempt in earlier}
        best, late = best_score(standing.score, list(worths.values())), standing.score
        attempt = max(earlier, key=lambda one: worths[one.at].most)
        when, found = show_when(attempt.at, self._course.settings.zone), worths[attempt.at]
        if best is None:
            why = (
                f"The late attempt is worth {late:.4g} after its penalty. The attempt of {when} is "
                f"worth {found.least:.4g} to {found.most:.4g}, as not all of it has been marked"
                f"{f' (see {attempt.folder})' if attempt.folder else ''}. "
                "Accept the late one, or set the score with `autograder override`."
            )
            return Reason(Code.UNCLEAR_ATTEMPT, why)
        if best > late + 1e-9:
            standing.adjustment = best - late
            note = (
                f"The late attempt is worth {late:.4g} after its penalty. "
                f"The attempt of {when} is worth {best:.4g}, and that score counts."
            )
            standing.notes.append(for_student(Code.EARLIER_COUNTS, note))
        return None
