"""Facts about months and weeks, and calendars as lists, text and HTML."""

from datetime import date
from enum import IntEnum

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence
    from typing import Any

error = ValueError
EPOCH = 1970


class IllegalMonthError(ValueError, IndexError):
    """A month that is not 1 to 12."""

    def __init__(self, month: int) -> None:
        self.month = month

    def __str__(self) -> str:
        return f"bad month number {self.month!r}; must be 1-12"


class IllegalWeekdayError(ValueError):
    """A weekday that is not 0 to 6."""

    def __init__(self, weekday: int) -> None:
        self.weekday = weekday

    def __str__(self) -> str:
        return f"bad weekday number {self.weekday!r}; must be 0 (Monday) to 6 (Sunday)"


class _Constant(IntEnum):
    def __repr__(self) -> str:
        return f"calendar.{self.name}"


class Day(_Constant):
    """The days of the week."""

    MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = range(7)


class Month(_Constant):
    """The months of the year."""

    JANUARY, FEBRUARY, MARCH, APRIL, MAY, JUNE, JULY, AUGUST, SEPTEMBER, OCTOBER, NOVEMBER, DECEMBER = range(1, 13)


globals().update(Day.__members__)
globals().update(Month.__members__)


class _Names:
    """A read-only sequence whose slices are lists."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = list(names)

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, index: int) -> str:
        return self._names[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)


day_name = _Names(name.title() for name in Day.__members__)
day_abbr = _Names(name[:3] for name in day_name)
month_name = _Names(name.title() for name in ("", *Month.__members__))
month_abbr = _Names(name[:3] for name in month_name)
mdays = [0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
_DAYS = tuple(Day)


def isleap(year: int) -> bool:
    """Tell whether February of a year has 29 days."""
    return year % (4 if year % 100 else 400) == 0


def leapdays(y1: int, y2: int) -> int:
    """Count the leap years in range(y1, y2)."""
    return sum(sign * ((y2 - 1) // every - (y1 - 1) // every) for sign, every in ((1, 4), (-1, 100), (1, 400)))


def weekday(year: int, month: int, day: int) -> Day:
    """Return the day of the week of a date in any year. Monday is 0."""
    # The calendar repeats every 400 years.
    return _DAYS[date(year if 0 < year < 10000 else year % 400 + 400, month, day).weekday()]


def _check_month(month: int) -> None:
    if month < 1 or month > 12:
        raise IllegalMonthError(month)


def monthrange(year: int, month: int) -> tuple[Day, int]:
    """Return the weekday on which a month starts, and its number of days."""
    _check_month(month)
    return weekday(year, month, 1), 29 if month == 2 and isleap(year) else mdays[month]


def timegm(tuple: Sequence[int]) -> int:
    """Return the Unix timestamp of a time tuple in UTC."""
    year, month, day, hour, minute, second = tuple[:6]
    whole_days = (date(year, month, 1) - date(EPOCH, 1, 1)).days + day - 1
    return whole_days * 86400 + hour * 3600 + minute * 60 + second


def _rows(items: Iterable[Any], width: int) -> list[list[Any]]:
    flat = list(items)
    return [flat[start : start + width] for start in range(0, len(flat), width)]


class Calendar:
    """Lays months out in whole weeks."""

    def __init__(self, firstweekday: int = 0) -> None:
        self.firstweekday = firstweekday

    @property
    def firstweekday(self) -> int:
        """The day on which weeks start. Monday is 0."""
        return self._week_start % 7

    @firstweekday.setter
    def firstweekday(self, day: int) -> None:
        self._week_start = day

    def getfirstweekday(self) -> int:
        return self.firstweekday

    def setfirstweekday(self, firstweekday: int) -> None:
        self.firstweekday = firstweekday

    def iterweekdays(self) -> Iterator[int]:
        """Yield the weekday of each column."""
        return ((self.firstweekday + column) % 7 for column in range(7))

    def itermonthdays4(self, year: int, month: int) -> Iterator[tuple[int, int, int, int]]:
        """Yield (year, month, day, weekday) for every day of the weeks that touch a month."""
        first, length = monthrange(year, month)
        lead = (first - self.firstweekday) % 7
        earlier = (year, month - 1) if month > 1 else (year - 1, 12)
        later = (year, month + 1) if month < 12 else (year + 1, 1)
        for cell in range((lead + length + 6) // 7 * 7):
            day, column = cell - lead + 1, (self.firstweekday + cell) % 7
            if day < 1:
                yield (*earlier, day + monthrange(*earlier)[1], column)
            elif day > length:
                yield (*later, day - length, column)
            else:
                yield year, month, day, column

    def itermonthdays3(self, year: int, month: int) -> Iterator[tuple[int, int, int]]:
        """Yield (year, month, day)."""
        return (cell[:3] for cell in self.itermonthdays4(year, month))

    def itermonthdays2(self, year: int, month: int) -> Iterator[tuple[int, int]]:
        """Yield (day, weekday), with a day of 0 outside the month."""
        return ((day if own == month else 0, column) for _, own, day, column in self.itermonthdays4(year, month))

    def itermonthdays(self, year: int, month: int) -> Iterator[int]:
        """Yield the days, with 0 outside the month."""
        return (day for day, _ in self.itermonthdays2(year, month))

    def itermonthdates(self, year: int, month: int) -> Iterator[date]:
        """Yield the dates."""
        return (date(*cell) for cell in self.itermonthdays3(year, month))

    def monthdatescalendar(self, year: int, month: int) -> list[list[date]]:
        return _rows(self.itermonthdates(year, month), 7)

    def monthdays2calendar(self, year: int, month: int) -> list[list[tuple[int, int]]]:
        return _rows(self.itermonthdays2(year, month), 7)

    def monthdayscalendar(self, year: int, month: int) -> list[list[int]]:
        return _rows(self.itermonthdays(year, month), 7)

    def yeardatescalendar(self, year: int, width: int = 3) -> list[list[list[list[date]]]]:
        return _rows((self.monthdatescalendar(year, month) for month in range(1, 13)), width)

    def yeardays2calendar(self, year: int, width: int = 3) -> list[list[list[list[tuple[int, int]]]]]:
        return _rows((self.monthdays2calendar(year, month) for month in range(1, 13)), width)

    def yeardayscalendar(self, year: int, width: int = 3) -> list[list[list[list[int]]]]:
        return _rows((self.monthdayscalendar(year, month) for month in range(1, 13)), width)


def _title(year: int, month: int, with_year: bool) -> str:
    _check_month(month)
    return f"{month_name[month]} {year}" if with_year else month_name[month]


def _spaced(lines: Iterable[str], spacing: int) -> str:
    return "".join(line.rstrip() + "\n" * max(spacing, 1) for line in lines)


def formatstring(cols: Iterable[str], colwidth: int = 20, spacing: int = 6) -> str:
    """Centre texts in columns, side by side."""
    return (" " * spacing).join(text.center(colwidth) for text in cols)


def format(cols: Iterable[str], colwidth: int = 20, spacing: int = 6) -> None:
    """Print what formatstring returns."""
    print(formatstring(cols, colwidth, spacing))


class TextCalendar(Calendar):
    """Draws calendars as text. w is a day's width, l a week's height, c the gap between months, m their number."""

    def formatday(self, day: int, weekday: int, width: int) -> str:
        return (f"{day:2}" if day else "").center(width)

    def formatweek(self, theweek: Iterable[tuple[int, int]], width: int) -> str:
        return " ".join(self.formatday(*cell, width) for cell in theweek)

    def formatweekday(self, day: int, width: int) -> str:
        return (day_name if width > 8 else day_abbr)[day][:width].center(width)

    def formatweekheader(self, width: int) -> str:
        return " ".join(self.formatweekday(day, width) for day in self.iterweekdays())

    def formatmonthname(self, theyear: int, themonth: int, width: int, withyear: bool = True) -> str:
        return _title(theyear, themonth, withyear).center(width)

    def _month_lines(self, year: int, month: int, width: int, *, withyear: bool) -> list[str]:
        heading = [self.formatmonthname(year, month, 7 * width + 6, withyear), self.formatweekheader(width)]
        return heading + [self.formatweek(week, width) for week in self.monthdays2calendar(year, month)]

    def formatmonth(self, theyear: int, themonth: int, w: int = 0, l: int = 0) -> str:  # noqa: E741
        return _spaced(self._month_lines(theyear, themonth, max(w, 2), withyear=True), l)

    def formatyear(self, theyear: int, w: int = 2, l: int = 1, c: int = 6, m: int = 3) -> str:  # noqa: E741
        width, gap = max(w, 2), max(c, 2)
        span = 7 * width + 6
        lines = [str(theyear).center(m * (span + gap) - gap)]
        for band in _rows((self._month_lines(theyear, month, width, withyear=False) for month in range(1, 13)), m):
            lines.append("")
            for row in range(max(map(len, band))):
                lines.append(formatstring((month[row] if row < len(month) else "" for month in band), span, gap))
        return _spaced(lines, l)

    def prweek(self, theweek: Iterable[tuple[int, int]], width: int) -> None:
        print(end=self.formatweek(theweek, width))

    def prmonth(self, theyear: int, themonth: int, w: int = 0, l: int = 0) -> None:  # noqa: E741
        print(end=self.formatmonth(theyear, themonth, w, l))

    def pryear(self, theyear: int, w: int = 0, l: int = 0, c: int = 6, m: int = 3) -> None:  # noqa: E741
        print(end=self.formatyear(theyear, w, l, c, m))


def _table(style: str, content: str) -> str:
    return f'<table border="0" cellpadding="0" cellspacing="0" class="{style}">\n{content}</table>'


def _banner(columns: int, style: str, text: object) -> str:
    return f'<tr><th colspan="{columns}" class="{style}">{text}</th></tr>'


def _table_row(cells: Iterable[str]) -> str:
    return f"<tr>{''.join(cells)}</tr>"


class HTMLCalendar(Calendar):
    """Draws calendars as HTML tables."""

    cssclasses = cssclasses_weekday_head = [name.lower() for name in day_abbr]
    cssclass_noday = "noday"
    cssclass_month = cssclass_month_head = "month"
    cssclass_year = cssclass_year_head = "year"

    def formatday(self, day: int, weekday: int) -> str:
        return f'<td class="{self.cssclasses[weekday] if day else self.cssclass_noday}">{day or "&nbsp;"}</td>'

    def formatweek(self, theweek: Iterable[tuple[int, int]]) -> str:
        return _table_row(self.formatday(*cell) for cell in theweek)

    def formatweekday(self, day: int) -> str:
        return f'<th class="{self.cssclasses_weekday_head[day]}">{day_abbr[day]}</th>'

    def formatweekheader(self) -> str:
        return _table_row(map(self.formatweekday, self.iterweekdays()))

    def formatmonthname(self, theyear: int, themonth: int, withyear: bool = True) -> str:
        return _banner(7, self.cssclass_month_head, _title(theyear, themonth, withyear))

    def formatmonth(self, theyear: int, themonth: int, withyear: bool = True) -> str:
        rows = [self.formatmonthname(theyear, themonth, withyear=withyear), self.formatweekheader()]
        rows += map(self.formatweek, self.monthdays2calendar(theyear, themonth))
        return _table(self.cssclass_month, "\n".join(rows) + "\n") + "\n"

    def formatyear(self, theyear: int, width: int = 3) -> str:
        columns = max(width, 1)
        cells = (f"<td>{self.formatmonth(theyear, month, withyear=False)}</td>" for month in range(1, 13))
        body = "".join(map(_table_row, _rows(cells, columns)))
        return _table(self.cssclass_year, _banner(columns, self.cssclass_year_head, theyear) + body)

    def formatyearpage(
        self, theyear: int, width: int = 3, css: str | None = "calendar.css", encoding: str | None = None
    ) -> bytes:
        charset = encoding or "utf-8"
        style = "" if css is None else f'<link rel="stylesheet" type="text/css" href="{css}" />\n'
        page = (
            f'<?xml version="1.0" encoding="{charset}"?>\n'
            '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN" '
            '"http://www.w3.org/TR/xhtml1/DTD/xhtml1-strict.dtd">\n'
            f'<html>\n<head>\n<meta http-equiv="Content-Type" content="text/html; charset={charset}" />\n'
            f"{style}<title>Calendar for {theyear}</title>\n</head>\n"
            f"<body>\n{self.formatyear(theyear, width)}</body>\n</html>\n"
        )
        return page.encode(charset, "xmlcharrefreplace")


class _InLocale(Calendar):
    def __init__(self, firstweekday: int = 0, locale: object = None) -> None:
        if locale not in (None, "", "C", "POSIX") and not str(locale).startswith(("C.", "en_")):
            raise ValueError(f"unsupported locale setting: {locale!r}; only English names are available")
        super().__init__(firstweekday)
        self.locale = locale


class LocaleTextCalendar(_InLocale, TextCalendar):
    """A TextCalendar for a locale, which must be an English one."""


class LocaleHTMLCalendar(_InLocale, HTMLCalendar):
    """An HTMLCalendar for a locale, which must be an English one."""


_default = TextCalendar()
firstweekday, monthcalendar = _default.getfirstweekday, _default.monthdayscalendar
week, weekheader, prweek = _default.formatweek, _default.formatweekheader, _default.prweek
month, prmonth, calendar, prcal = _default.formatmonth, _default.prmonth, _default.formatyear, _default.pryear


def setfirstweekday(firstweekday: int) -> None:
    """Choose the day on which weeks start, for the functions of this module."""
    if firstweekday < 0 or firstweekday > 6:
        raise IllegalWeekdayError(firstweekday)
    _default.firstweekday = firstweekday


_UNLISTED = {"EPOCH", "IntEnum", "TYPE_CHECKING", "date", "error", "format", "formatstring", "mdays", "prweek", "week"}
__all__ = [name for name in globals() if not name.startswith("_") and name not in _UNLISTED]
