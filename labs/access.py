"""The one place that decides whether a seat may work on a lab now, and says why not."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from courseware.models import Enrollment
from courseware.refusals import Closed
from labs.models import Attempt, Lab, Rule

TIMES = ("opens_at", "due_at", "closes_at")
LISTED_DAYS = 3


@dataclass(frozen=True)
class Terms:
    """The dates that apply to one seat."""

    opens_at: datetime | None = None
    due_at: datetime | None = None
    closes_at: datetime | None = None
    extended_to: datetime | None = None

    @classmethod
    def of(cls, opens_at: datetime | None, due_at: datetime | None, closes_at: datetime | None) -> "Terms":
        """A lab closes when it is due, unless it has a later closing time."""
        return cls(opens_at, due_at or closes_at, max(filter(None, [due_at, closes_at]), default=None))

    def days_late(self, moment: datetime, zone: ZoneInfo) -> int:
        """In calendar days, so that a day ends at the due time on the clock even when the clocks change."""
        if not self.due_at or moment <= self.due_at:
            return 0
        days = max(1, (moment - self.due_at).days - 1)
        while moment > self.end_of_day(days, zone):
            days += 1
        return days

    def end_of_day(self, days: int, zone: ZoneInfo) -> datetime:
        assert self.due_at is not None
        return (self.due_at.astimezone(zone) + timedelta(days)).astimezone(UTC)

    def state_at(self, now: datetime) -> str:
        if self.opens_at and now < self.opens_at:
            return "Not open yet"
        return "Closed" if self.closes_at and now > self.closes_at else "Open"

    def in_words(self, lab: Lab) -> str:
        when, sentences = lab.course.local_time, []
        if self.opens_at:
            sentences.append(f"Opens {when(self.opens_at)}.")
        if self.due_at:
            sentences.append(f"Due {when(self.due_at)}{', with your extension' * bool(self.extended_to)}.")
        elif self.extended_to:
            sentences.append(f"Your extension runs until {when(self.extended_to)}.")
        if self.due_at and self.closes_at and self.closes_at > self.due_at:
            sentences.append(self._late_rule(lab, self.closes_at))
        return " ".join(sentences)

    def _late_rule(self, lab: Lab, closes_at: datetime) -> str:
        when, zone, rate = lab.course.local_time, lab.course.zone, lab.late_penalty
        if not rate:
            return f"Late work is taken, with no penalty, until {when(closes_at)}."
        days = self.days_late(closes_at, zone)
        if days > LISTED_DAYS:
            each_day = (
                f"{rate}% of its score until {when(self.end_of_day(1, zone))}, and {rate}% more at that time each day"
            )
            return f"Late work loses {each_day}. It is taken until {when(closes_at)}."
        steps = [
            f"{min(100, rate * n)}% until {when(min(closes_at, self.end_of_day(n, zone)))}" for n in range(1, days + 1)
        ]
        return f"Late work loses {', then '.join(steps)}, when the lab closes."


@dataclass(frozen=True)
class Access:
    terms: Terms
    closed_because: str = ""
    """Whether or not it has opened."""
    unopened_because: str = ""

    @property
    def reason(self) -> str:
        return self.unopened_because or self.closed_because

    @property
    def is_open(self) -> bool:
        return not self.reason

    def require_open(self) -> None:
        if self.reason:
            raise Closed(self.reason)

    def require_opened(self) -> None:
        if self.unopened_because:
            raise Closed(self.unopened_because)


def terms_for(seat: Enrollment, rules: Iterable[Rule]) -> Terms:
    """A section's dates replace the class's one by one. An extension never brings a date forward."""
    found = _applying(seat, rules)
    schedules = [rule for scope in ("section", "class") if (rule := found.get((Rule.Kind.SCHEDULE, scope)))]
    times = (next(filter(None, (getattr(rule, name) for rule in schedules)), None) for name in TIMES)
    terms = Terms.of(*times)
    if not (extension := found.get((Rule.Kind.EXTENSION, "seat"))):
        return terms
    until = max(filter(None, [extension.due_at, extension.closes_at]))
    due_at = terms.due_at and max(terms.due_at, extension.due_at or terms.due_at)
    return Terms(terms.opens_at, due_at, terms.closes_at and max(terms.closes_at, until), until)


def decide(seat: Enrollment, lab: Lab, rules: Collection[Rule], now: datetime) -> Access:
    """Given one lab's rules. Staff pass them all, so that they can try a lab before students do."""
    terms, found = terms_for(seat, rules), _applying(seat, rules)
    if seat.is_staff:
        return Access(terms)
    unopened = f"“{lab}” has not opened yet. {terms.in_words(lab)}" if terms.opens_at and now < terms.opens_at else ""
    closed = ""
    if lock := found.get((Rule.Kind.LOCK, "seat")):
        closed = f"Your instructor has locked this lab for you. {lock.reason}"
    elif terms.extended_to and now <= terms.extended_to:
        pass
    elif lock := found.get((Rule.Kind.LOCK, "section")) or found.get((Rule.Kind.LOCK, "class")):
        closed = f"Your instructor has locked this lab. {lock.reason}"
    elif terms.closes_at and now > terms.closes_at:
        closed = f"This lab closed on {lab.course.local_time(terms.closes_at)}."
    return Access(terms, closed.strip(), unopened)


def access_to(attempt: Attempt, now: datetime) -> Access:
    # A write that began in time, but waited while the closing handed its draft in, has come too late.
    access = decide(attempt.seat, attempt.lab, attempt.rules, max(now, attempt.closed_at or now))
    if not attempt.is_practice:
        return access
    if may_practise(access, attempt.lab):
        return Access(Terms())
    return Access(
        Terms(), unopened_because="Practice is for when the lab has closed for you and its keys are released."
    )


def may_practise(access: Access, lab: Lab) -> bool:
    return bool(lab.released_at and access.closed_because and not access.unopened_because)


def rules_by_seat(lab: Lab) -> Callable[[Enrollment], list[Rule]]:
    """Reads a lab's rules once, and gives each seat only those that could be its own."""
    scoped = defaultdict(list)
    for rule in lab.rules.all():
        scoped[rule.seat_id, rule.section_id].append(rule)
    return lambda seat: [
        rule for scope in {(None, None), (None, seat.section_id), (seat.pk, None)} for rule in scoped.get(scope, ())
    ]


def _applying(seat: Enrollment, rules: Iterable[Rule]) -> dict[tuple[str, str], Rule]:
    return {
        (rule.kind, "seat" if rule.seat_id else "section" if rule.section_id else "class"): rule
        for rule in rules
        if rule.seat_id in (None, seat.pk) and rule.section_id in (None, seat.section_id)
    }
