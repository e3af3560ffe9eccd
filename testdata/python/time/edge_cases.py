import time as clock
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, available_timezones


class Fixed(tzinfo):
    def __init__(self, answer):
        self.answer = answer

    def utcoffset(self, when):
        return self.answer

    dst = tzname = utcoffset


class Stamp(datetime):
    pass


for line in """
clock.struct_time((1,))
clock.struct_time(range(12))
clock.struct_time(1)
clock.struct_time(range(9), 1)
clock.struct_time(range(9), {'a':1})
clock.struct_time(range(9)).__reduce__(), clock.struct_time.__match_args__, clock.struct_time.n_fields
clock.gmtime(0).__replace__(tm_year=3, x=1)
clock.gmtime(0).tm_zone, clock.localtime(0).tm_zone, clock.tzname, clock.gmtime(-1.5), clock.gmtime(1e12)
clock.gmtime(1e18)
clock.gmtime(1e30)
clock.gmtime(float('nan'))
clock.gmtime('a')
clock.sleep(-1)
clock.sleep('a')
clock.sleep(1e30)
clock.mktime([1])
clock.mktime((1,))
clock.strftime('%Y', (1,))
clock.strftime(1)
[clock.strftime('%c|%j|%Z|%z', t) for t in [(2020, 0, 0, 0, 0, 0, 0, 0, 0), (5, 1, 1, 0, 0, 61, 8, 1, -1), (5, 1, 1, 0, 0, 61, 8, 1, 1), clock.gmtime(0)]]
clock.strftime('', (1, 13, 1, 0, 0, 0, 0, 0, 0))
clock.strftime('', (1, 1, 32, 0, 0, 0, 0, 0, 0))
clock.strftime('', (1, 1, 1, 24, 0, 0, 0, 0, 0))
clock.strftime('', (1, 1, 1, 0, 60, 0, 0, 0, 0))
clock.strftime('', (1, 1, 1, 0, 0, 62, 0, 0, 0))
clock.strftime('', (1, 1, 1, 0, 0, 0, -2, 0, 0))
clock.strftime('', (1, 1, 1, 0, 0, 0, 0, 367, 0))
clock.get_clock_info('x')
clock.strptime('2020 +0100 UTC', '%Y %z %Z').__reduce__()
datetime(5, 3, 4, 5, 6, 7, 89).strftime('|'.join(c+'=%'+c for c in 'abcdefghijklmnpqrstuwxyzABCDFGHIMPRSTUVWXYZ'+'%+'))
datetime(2021, 1, 3, 15, 6, 7, 89, UTC).strftime('%-d|%_d|%0e|%^a|%#a|%#p|%^p|%#Z|%10Y|%-10Y|%_5m|%10A|%010A|%Ey|%Od|%Ed|%:z|%-f|%-z|%-Z|%^B|%-y|%-j|%3d|%12F|%^c|%-D|%-q|%5q|%-e|%-l|%1d|%-s|%:|é%é|%')
date(2020, 1, 2).strftime('%z|%Z|%f|%:z|%H'), time(1, 2).strftime('%Y %j %a')
date(0, 1, 1)
date(1, 13, 1)
date(2021, 2, 29)
date(1.0, 1, 1)
date(2**40, 1, 1)
date(1, 1)
datetime(1, 1, 1, 24)
datetime(1, 1, 1, 0, 60)
datetime(1, 1, 1, 0, 0, 60)
datetime(1, 1, 1, 0, 0, 0, -1)
datetime(1, 1, 1, fold=2)
datetime(1, 1, 1, tzinfo=1)
date.fromordinal(0)
date.fromordinal(10**7)
date.max+timedelta(1)
date.fromisocalendar(2021, 53, 1)
date.fromisocalendar(2021, 1, 8)
date.fromisocalendar(0, 1, 1)
date.fromisoformat(1)
datetime.fromisoformat('x')
datetime.fromisoformat('2020-13-01')
datetime.fromisoformat('2020-01-01T24:00'), time.fromisoformat('24:00')
datetime.fromisoformat('2020-01-01T24:01')
time.fromisoformat('24:01')
datetime.fromisoformat('2020-01-01T25:00')
datetime.fromisoformat('2020-01-01T01:00+24:00')
datetime.fromtimestamp(1e18)
datetime.fromtimestamp(1.7e12)
datetime.fromtimestamp('1')
datetime.fromtimestamp(None)
datetime.now(1)
datetime.combine(1, 1)
datetime.combine(date.min, 1)
datetime.min<date.min
datetime.min==date.min
datetime.min<datetime.now(UTC)
datetime.min-datetime.now(UTC)
time()<time(tzinfo=UTC)
datetime.min.isoformat(sep='ab')
datetime.min.isoformat(timespec='x')
datetime.min.isoformat(timespec=1)
datetime.min.strftime(1)
datetime.min.astimezone(1)
datetime(2020, 1, 1).astimezone(), datetime(2020, 1, 1, fold=1, tzinfo=UTC), time(1, fold=1, tzinfo=UTC), date.min.isocalendar(), type(date.min.isocalendar())
timedelta('1')
timedelta(10**9)
timedelta(10**20)
timedelta(1e400)
timedelta(float('nan'))
timedelta(1)/0
timedelta(1)/0.0
timedelta(1)//0
timedelta(1)%timedelta(0)
timedelta(1)/timedelta(0)
timedelta(1)*float('nan')
timedelta(1)*1e400
timedelta(1)//1.5
timedelta(1)+1
timedelta(1)<1
-timedelta.max
timedelta(-1, 1, 1), str(timedelta(-1, 1, 1)), str(timedelta(2)), timedelta(), timedelta(microseconds=.5), timedelta(microseconds=1.5), timedelta(seconds=.0000005, microseconds=1)
timezone(1)
timezone(timedelta(1))
timezone(timedelta(0), 1)
timezone(timedelta(0)), timezone(timedelta(0), 'a'), timezone(timedelta(hours=-1, seconds=1, microseconds=1)), str(timezone(timedelta(hours=-1, seconds=1, microseconds=1))), timezone.min, timezone.max
UTC.utcoffset(1)
UTC.fromutc(1)
UTC.fromutc(datetime.min)
tzinfo().utcoffset(None)
datetime(1, 1, 1, tzinfo=Fixed(1)).utcoffset()
datetime(1, 1, 1, tzinfo=Fixed(timedelta(1))).utcoffset()
datetime(1, 1, 1, tzinfo=Fixed(1)).tzname()
datetime(1, 1, 1, tzinfo=UTC).astimezone(Fixed(None))
Fixed(None).fromutc(1)
Fixed(None).fromutc(datetime.min)
date.min.__reduce__(), datetime(2020, 1, 1, fold=1, tzinfo=UTC).__reduce_ex__(4), time(1, 2, 3, 4, fold=1).__reduce_ex__(4), timedelta(1).__reduce__(), UTC.__reduce__(), Fixed(1).__reduce__()
datetime.strptime('1', '%Q')
datetime.strptime('1', '%')
datetime.strptime('1', '%-d')
datetime.strptime(1, '%d')
datetime.strptime('x', '%d')
datetime.strptime('1 x', '%d')
datetime.strptime('2021-02-30', '%Y-%m-%d')
datetime.strptime('02-29', '%m-%d')
datetime.strptime('61', '%S')
datetime.strptime('2020 1', '%G %V')
datetime.strptime('2020 1 1', '%Y %V %u')
datetime.strptime('1', '%V')
datetime.strptime('2020 1', '%G %j')
datetime.strptime('2021 53 1', '%G %V %u')
datetime.strptime('+01:0000', '%z')
datetime.strptime('+01', '%z')
datetime.strptime('', '%z')
datetime.strptime('+01:00', '%:z')
datetime.strptime('gmt +0100', '%Z %z'), datetime.strptime('2021 366', '%Y %j')
ZoneInfo('a/b')
ZoneInfo('/a')
ZoneInfo('../a')
ZoneInfo('a//b')
ZoneInfo('')
ZoneInfo(1)
ZoneInfo('UTC').utcoffset(None), ZoneInfo('Asia/Tokyo').utcoffset(None), datetime(2020, 1, 1, tzinfo=ZoneInfo('Europe/Dublin')).dst()
ZoneInfo('UTC').fromutc(1)
ZoneInfo('UTC').fromutc(datetime.min)
clock.ctime(0), clock.asctime(clock.gmtime(1e9)), clock.mktime((2020, 14, 35, 1, 1, 1, 0, 0, -1)), clock.get_clock_info('monotonic').monotonic
type(clock.time()), type(clock.perf_counter_ns()), -clock.monotonic() + (clock.sleep(0.002) or clock.monotonic()) >= 0.002
Stamp(2020, 1, 1) + timedelta(1), Stamp.fromtimestamp(0, UTC), Stamp.fromisoformat('2020-01-01').replace(fold=1), Stamp.strptime('2020', '%Y')
Stamp(2020, 1, 1).astimezone(ZoneInfo('Asia/Tokyo')), Stamp.combine(date.max, time.min), type(Stamp.now()), type(Stamp.today().date())
datetime(2020, 6, 1, tzinfo=UTC).astimezone(Fixed(timedelta(hours=1))).hour, f'{date(2020, 1, 2):%d %b} {time(1, 2)} {date.min!s:>12}'
[f(*args) == x for x in (date.max, time.max, datetime(2020, 1, 1, tzinfo=UTC), timedelta.min, timezone.max) for f, args, *_ in [x.__reduce__()]]
len({datetime(2020, 1, 1, 9, tzinfo=ZoneInfo('Asia/Tokyo')), datetime(2020, 1, 1, tzinfo=UTC), datetime(2020, 1, 1), date(2020, 1, 1)})
[datetime.max.isoformat(' ', spec) for spec in ('hours', 'minutes', 'seconds', 'milliseconds')], date.isoformat(datetime.max), bool(time())
sum([timedelta(hours=20)] * 3, timedelta()), timedelta.max // timedelta.resolution, timedelta.max / 7, timedelta(1) * True
ZoneInfo('UTC') is ZoneInfo('UTC'), ZoneInfo.no_cache('UTC') is ZoneInfo('UTC'), str(ZoneInfo('US/Eastern')), ZoneInfo('GB').key
'Europe/Kyiv' in available_timezones(), len(available_timezones()) > 590, ZoneInfo.clear_cache()
""".strip().splitlines():
    try:
        print(line, "=>", repr(eval(line)))
    except Exception as e:
        print(line, "=>", type(e).__name__, e)
