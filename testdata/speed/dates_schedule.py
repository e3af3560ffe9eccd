# Parse timestamps, convert zones, bucket by week and count working days.
from collections import defaultdict
from datetime import date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

ZONES = [ZoneInfo(name) for name in ("Europe/Berlin", "America/New_York", "Asia/Tokyo")]
start = datetime(2024, 1, 1, tzinfo=timezone.utc)
stamps = [(start + timedelta(minutes=i * 7919 % 525600)).isoformat() for i in range(6000)]


def working_days(first, last):
    count = 0
    while first <= last:
        if first.weekday() < 5:
            count += 1
        first += timedelta(days=1)
    return count


check = 0
for rnd in range(8):
    weeks = defaultdict(timedelta)
    moments = sorted(datetime.fromisoformat(s) for s in stamps)
    for i, (earlier, later) in enumerate(zip(moments, moments[1:])):
        local = later.astimezone(ZONES[i % 3])
        weeks[local.isocalendar().week] += later - earlier
        if i % 4 == 0:
            check += len(local.strftime("%a %d %b %Y %H:%M")) + local.hour
    check += sum(int(total.total_seconds()) for total in weeks.values())
    check += sum(working_days(date(2024, month, 1), date(2027, month, 28)) for month in range(1, 13))
print(check)
