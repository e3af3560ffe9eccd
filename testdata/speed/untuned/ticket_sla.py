# Replay helpdesk events through a state machine and measure resolution time in business hours.
import json
import random
import statistics
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from enum import StrEnum

N = 4300
random.seed(106)
State = StrEnum("State", "NEW OPEN WAITING SOLVED")
ALLOWED = {State.NEW: {State.OPEN}, State.OPEN: {State.WAITING, State.SOLVED}, State.WAITING: {State.OPEN}}
HOLIDAYS = {date(2024, 1, 1), date(2024, 3, 29), date(2024, 4, 1), date(2024, 5, 27)}
TARGET_HOURS = {"urgent": 8, "normal": 16, "low": 32}


def business_time(start, end):
    total, day = timedelta(), start.date()
    while day <= end.date():
        if day.weekday() < 5 and day not in HOLIDAYS:
            total += max(timedelta(), min(end, datetime.combine(day, time(17))) - max(start, datetime.combine(day, time(9))))
        day += timedelta(days=1)
    return total


@dataclass
class Ticket:
    priority: str
    since: datetime
    state: State = State.NEW
    worked: timedelta = timedelta()

    def move(self, state, when):
        if state not in ALLOWED.get(self.state, ()):
            raise ValueError(f"{self.state} -> {state}")
        if self.state is not State.WAITING:
            self.worked += business_time(self.since, when)
        self.state, self.since = state, when


log = []
for i in range(N):
    when, priority = datetime(2024, 1, 1) + timedelta(minutes=random.randrange(250000)), random.choice(list(TARGET_HOURS))
    for state in ["open"] + ["waiting", "open"] * random.randrange(3) + ["solved"]:
        when += timedelta(minutes=random.randint(5, 2400))
        log.append(json.dumps({"at": when.isoformat(), "id": f"T-{i}", "to": state if random.random() > 0.02 else "spam", "priority": priority}))

tickets, rejected = {}, defaultdict(int)
for event in sorted(map(json.loads, log), key=lambda e: e["at"]):
    when = datetime.fromisoformat(event["at"])
    try:
        tickets.setdefault(event["id"], Ticket(event["priority"], when)).move(State(event["to"]), when)
    except ValueError as exc:
        rejected[str(exc)] += 1
for priority, target in TARGET_HOURS.items():
    hours = [t.worked / timedelta(hours=1) for t in tickets.values() if t.priority == priority and t.state is State.SOLVED]
    print(f"{priority:<7} n={len(hours)} mean={statistics.mean(hours):.3f} late={sum(h > target for h in hours) / len(hours):.1%}")
print(sorted(rejected.items(), key=lambda kv: -kv[1])[:4])
