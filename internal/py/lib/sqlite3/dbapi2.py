"""The names of sqlite3 and sqlite3.dbapi2: the native ones, and what DB-API 2.0 asks for besides."""

import datetime
import time
from _sqlite3 import *  # noqa: F403
from _sqlite3 import Row, register_adapter, register_converter, sqlite_version
from collections.abc import Sequence as _Sequence

apilevel = "2.0"
paramstyle = "qmark"
sqlite_version_info = tuple(map(int, sqlite_version.split(".")))

Binary = memoryview
Date = datetime.date
Time = datetime.time
Timestamp = datetime.datetime


def DateFromTicks(ticks: float) -> datetime.date:
    return TimestampFromTicks(ticks).date()


def TimeFromTicks(ticks: float) -> datetime.time:
    return TimestampFromTicks(ticks).time()


def TimestampFromTicks(ticks: float) -> datetime.datetime:
    year, month, day, hour, minute, second, *_ = time.localtime(ticks)
    return Timestamp(year, month, day, hour, minute, second)


def _warn_of_default(what: str) -> None:
    import warnings

    advice = "see the sqlite3 documentation for suggested replacement recipes"
    warnings.warn(f"The default {what} is deprecated as of Python 3.12; {advice}", DeprecationWarning, stacklevel=3)


def _adapt_date(day: datetime.date) -> str:
    _warn_of_default("date adapter")
    return day.isoformat()


def _adapt_datetime(moment: datetime.datetime) -> str:
    _warn_of_default("datetime adapter")
    return moment.isoformat(" ")


def _date_of(text: bytes) -> datetime.date:
    return Date(*map(int, text.split(b"-")))


def _convert_date(text: bytes) -> datetime.date:
    _warn_of_default("date converter")
    return _date_of(text)


def _convert_timestamp(text: bytes) -> datetime.datetime:
    _warn_of_default("timestamp converter")
    day, clock = text.split(b" ")
    whole, _, fraction = clock.partition(b".")
    hour, minute, second = map(int, whole.split(b":"))
    return Timestamp.combine(_date_of(day), Time(hour, minute, second, int(fraction[:6].ljust(6, b"0"))))


_Sequence.register(Row)
register_adapter(Date, _adapt_date)
register_adapter(Timestamp, _adapt_datetime)
register_converter("date", _convert_date)
register_converter("timestamp", _convert_timestamp)
