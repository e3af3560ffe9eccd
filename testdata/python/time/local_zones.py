import email.utils, os, time
from datetime import UTC, date, datetime

for zone in "Europe/London", "Australia/Sydney", "EST5EDT,M3.2.0,M11.1.0", "JST-9", "<+03>-3", "UTC":
    os.environ["TZ"] = zone
    time.tzset()
    print(zone, time.tzname, time.timezone, time.altzone, time.daylight)
    for stamp in 1704067199, 1719790200, 1729989000, 1729992600, 1730615400:
        local, moment = time.localtime(stamp), datetime.fromtimestamp(stamp)
        print(" ", tuple(local), time.strftime("%Z %z", local), time.ctime(stamp), time.mktime(local) == stamp, date.fromtimestamp(stamp))
        print(" ", repr(moment), moment.timestamp() == stamp, repr(moment.astimezone()), moment.astimezone(UTC), email.utils.formatdate(stamp, True))
    print(" ", [time.mktime((2024, month, 1, 12, 0, 0, 0, 0, dst)) for month in (1, 7) for dst in (-1, 0, 1)], datetime(2024, 3, 31, 1, 30).timestamp())
    print(" ", abs(datetime.now().timestamp() - time.time()) < 60, datetime.fromtimestamp(0, UTC))
