# Random dates, durations and zones through arithmetic, formatting and parsing.
import time as clock
from datetime import date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

state = 19700101


def below(n):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 16) % n


def pick(options):
    return options[below(len(options))]


def show(source, **names):
    try:
        result = eval(source, globals(), names)
    except (ValueError, TypeError, ArithmeticError) as e:
        print(source, names, type(e).__name__, e)
        return None
    print(source, names, repr(result))
    return result


ZONES = [ZoneInfo(key) for key in ("America/New_York", "Europe/London", "Europe/Dublin", "Australia/Lord_Howe", "Asia/Kolkata")]


def zone():
    return pick([None, None, timezone.utc, timezone(timedelta(minutes=below(2800) - 1400)), pick(ZONES),
                 timezone(timedelta(microseconds=below(10**11) - 5 * 10**10), "Odd")])


def moment():
    day = pick([1 + below(3652059), 730000 + below(12000), 730000 + below(12000), pick([2, 3652058])])
    at = time(below(24), below(60), pick([0, below(60)]), pick([0, below(10**6)]), zone(), fold=below(2))
    return datetime.combine(date.fromordinal(day), at)


def number():
    return pick([below(100) - 50, (below(10**6) - 500000) / 8, below(10**9) / 10 ** below(14), below(10 ** below(13)), 0.5])


def duration():
    return timedelta(pick([0, 0, below(900) - 450, below(2 * 10**8) - 10**8]), below(86400), pick([0, below(10**6)]))


def damaged(text):
    at = below(len(text) + 1)
    return text[:at] + pick(["", "", *"0123456789:-+.,TWZ "]) + text[at + pick([0, 1, 1, 3, 99]):]


for _ in range(500):
    a, b, d, e = moment(), moment(), duration(), duration()
    for source in ("a + d", "a - b", "a < b, a == b", "a.date() - d", "a.timetz() < b.timetz()"):
        show(source, a=a, b=b, d=d)
    show("a.isocalendar(), a.timetuple(), a.utctimetuple(), a.ctime(), str(a), a.dst(), a.tzname(), a.timestamp()", a=a)
    show("a.astimezone(z)", a=a, z=zone())
    show(f"d {pick(['*', '/', '//'])} n", d=d, n=number())
    show("d / e, divmod(d, e), str(d - e), abs(d), d.total_seconds(), hash(d)", d=d, e=e)
    show("timedelta(**k)", k={pick(["days", "seconds", "microseconds", "milliseconds", "minutes", "hours", "weeks"]): number() for _ in range(3)})
    show("datetime.fromtimestamp(n, z), date.fromtimestamp(n), clock.gmtime(n)", n=number() * pick([1, -1]), z=zone())
    show("a.strftime(f)", a=a, f=" ".join("%" + pick(["", "", "", *"-_0^#", "5"]) + pick("aAbBcCdDefgGhHIjklmMpPrRSTuUVwWxXyY%") for _ in range(6)) + " %F%z%Z")

for _ in range(1500):
    a = moment()
    day = a.strftime(pick(["%Y-%m-%d", "%Y-%m-%d", "%Y%m%d", "%G-W%V-%u", "%GW%V%u", "%G-W%V", "%GW%V"]))
    hour = a.strftime(pick(["%H", "%H:%M", "%H%M", "%H:%M:%S", "%H%M%S", "%T.%f", "%T,%f123", "%T.5", "24:00"]) + pick(["", "Z", "%z", "%:z", " %z"]))
    for kind, text in (("date", day), ("time", hour), ("datetime", day + pick("TT _") + hour)):
        show(kind + ".fromisoformat(s)", s=pick([text, damaged(text)]))
    layout = pick(["", " ", "-", " "]).join(pick(part) for part in (
        ["%Y", "%y", "", "%Y", "%G"], ["%m%d", "%b %e", "%B %d", "%j", "%U %a", "%W%w", "%V %u"],
        ["%H:%M", "%I%p", "%T.%f", "%H%M%S", "%r", ""], ["", "%z", ""]))
    text = a.strftime(layout)
    show(pick(["datetime", "datetime", "clock", "date", "time"]) + ".strptime(s, f)", s=pick([text, text.upper(), damaged(text)]), f=layout)

# Every half hour around the changes of the clocks, on both sides of the end of the recorded transitions.
for z in ZONES:
    for year in (1968, 1996, 2024, 2040):
        day = datetime(year, 1, 1, tzinfo=z)
        for _ in range(366):
            if day.utcoffset() != (day + timedelta(1)).utcoffset():
                for step in range(9):
                    wall = day + timedelta(minutes=30 * step)
                    show("[(str(w), w.dst(), w.tzname(), w.astimezone(timezone.utc).astimezone(w.tzinfo), w == w.astimezone(timezone.utc))"
                         " for w in (a, a.replace(fold=1))]", a=wall)
            day += timedelta(1)
