import copy
from datetime import date, datetime, timedelta
import six
from dateutil import easter, parser, rrule, tz, utils
from dateutil.relativedelta import FR, MO, relativedelta

default = datetime(2024, 1, 15)
for text in ["2024-03-10T14:30:00Z", "March 3rd, 2021 4:05pm", "Tue, 02 Jan 2024 09:00:01 -0330", "10/11/12", "20240229T0102",
             "friday", "12h30m15.25s", "1 Feb 2003 10:00 BRST", "2024.05.06 AD at 15:08:56", "2023-02-30", "not a date", ""]:
    try:
        print(repr(parser.parse(text, default=default, tzinfos={"BRST": -7200}).isoformat()))
    except parser.ParserError as e:
        print(type(e).__name__, e)
print(parser.parse("10/11/12", dayfirst=True), parser.parse("10/11/12", yearfirst=True), parser.parse("2020-01-01 00:00+01", ignoretz=True))
print(parser.parse("Shipped on 5 June 2022 at 8:21 by rail", fuzzy_with_tokens=True))
print([str(parser.isoparse(s)) for s in ("2024-W09-4", "2024-060", "2024-02-29T24:00", "2024-02-29T10:11:12.345+05:30")])

print(date(2024, 1, 31) + relativedelta(months=1), default - relativedelta(years=1, day=31, hour=3), default + relativedelta(day=31, weekday=FR(-1)))
age = relativedelta(datetime(2024, 3, 1, 12), date(1990, 7, 15))
print(age, -age, age * 2, age.weeks, age == copy.deepcopy(age), relativedelta(days=1.5).normalized(), MO(+2), bool(relativedelta()))

for rule in [rrule.rrule(rrule.MONTHLY, default, count=3, byweekday=FR, bymonthday=13),
             rrule.rrule(rrule.WEEKLY, default, interval=2, until=datetime(2024, 2, 20), byweekday=(rrule.TU, rrule.TH)),
             rrule.rrule(rrule.MONTHLY, default, count=3, byweekday=range(5), bysetpos=-1, cache=True),
             rrule.rrule(rrule.YEARLY, default, count=2, byeaster=0),
             rrule.rrulestr("DTSTART:20240101T090000\nRRULE:FREQ=HOURLY;INTERVAL=7;COUNT=4")]:
    print(rule, [str(d) for d in rule], rule[1], rule.count(), rule.after(default), rule.between(default, datetime(2024, 2, 1)))
days = rrule.rruleset()
days.rrule(rrule.rrule(rrule.DAILY, default, count=4))
days.exdate(default + timedelta(1))
days.rdate(datetime(2023, 1, 1))
print(list(days), easter.easter(2025), easter.easter(2025, easter.EASTER_ORTHODOX))

york = tz.gettz("America/New_York")
for zone in york, tz.gettz("Asia/Kolkata"), tz.UTC, tz.tzlocal(), tz.tzoffset("X", 3600), tz.tzstr("EST5EDT,M3.2.0,M11.1.0"), tz.gettz("UTC+3"):
    print([datetime(2021, month, 1, 12, tzinfo=tz.UTC).astimezone(zone).strftime("%F %T %Z %z") for month in (1, 7)])
repeated, skipped = datetime(2021, 11, 7, 1, 30, tzinfo=york), datetime(2021, 3, 14, 2, 30, tzinfo=york)
print(tz.datetime_ambiguous(repeated), tz.enfold(repeated), tz.datetime_exists(skipped), tz.resolve_imaginary(skipped))
print(york is tz.gettz("America/New_York"), tz.gettz("No/Where"), tz.tzutc(), utils.default_tzinfo(default, york))
print(six.PY3, list(six.iteritems({1: 2})), six.ensure_str(b"x"), list(six.moves.range(2)), six.moves.urllib.parse.quote("a b"))
