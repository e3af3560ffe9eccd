from datetime import *
import calendar, zoneinfo

ny, ldn = zoneinfo.ZoneInfo("America/New_York"), zoneinfo.ZoneInfo("Europe/London")
t = datetime(2024, 3, 9, 2, 30, tzinfo=ny)
for i in range(3):
    u = t + timedelta(days=i)
    print(u, u.astimezone(ldn).strftime("%a %H:%M %Z"), u.dst(), u.timestamp())
print(
    datetime(2024, 11, 3, 1, 30, fold=1, tzinfo=ny).utcoffset(),
    repr(t),
    calendar.monthrange(2024, 2),
    calendar.month_abbr[1:4],
    calendar.day_name[-1],
)
print(
    [w[calendar.THURSDAY] for w in calendar.monthcalendar(2024, 11) if w[3]][3],
    date.fromisocalendar(2025, 1, 1),
    date(2024, 1, 31).strftime("%G-W%V-%u %j %U"),
)
d = datetime.fromisoformat("2024-05-01T10:00:00.123456789Z") - datetime.fromisoformat("20240101T00+01")
print(d, d / timedelta(hours=1), divmod(d, timedelta(weeks=1)), -d, repr(d * 1.5))
for f in (
    lambda: date(2024, 1, 31).replace(month=2),
    lambda: datetime.strptime("2024-13-01", "%Y-%m-%d"),
    lambda: datetime.fromtimestamp(1.7e12, UTC),
    lambda: date.today() < datetime.now(),
    lambda: zoneinfo.ZoneInfo("Mars/X"),
    lambda: date.fromisoformat("1/2/24"),
):
    try:
        f()
    except Exception as e:
        print(type(e).__name__, e)
print(
    calendar.month(2024, 2),
    date.strptime("5 Jan 24", "%d %b %y"),
    time.fromisoformat("04:05"),
    sum([timedelta(1)] * 2, timedelta()) / 3,
)
