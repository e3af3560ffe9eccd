# Operators on dates, durations and decimals, and on subclasses that have their own.
from datetime import date, datetime, time, timedelta, timezone
from decimal import Decimal


class Backwards(date):
    def __gt__(self, other):
        return "own"


class Pause(timedelta):
    def __radd__(self, other):
        return "own"


east = timezone(timedelta(hours=2))
moments = [date(2024, 2, 28), Backwards(2024, 2, 27), date.max, datetime(2024, 2, 28, 23, fold=1), datetime(2024, 2, 28, 23, tzinfo=east),
           datetime(2024, 2, 28, 21, tzinfo=timezone.utc), time(1), timedelta(1), timedelta(-1, 5), Pause(2), Decimal("1.50"), Decimal(2), 2]
for a in moments:
    for b in moments:
        for operate in (lambda: a < b), (lambda: a == b), (lambda: a + b), (lambda: a - b):
            try:
                print(operate(), end=" ")
            except (TypeError, OverflowError) as e:
                print(type(e).__name__[0], end=" ")
    print()
print((moments[3] + timedelta(0)).fold, timedelta(hours=0, minutes=1.5), timedelta(1, weeks=True))
