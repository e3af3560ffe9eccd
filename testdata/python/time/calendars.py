import calendar

print(calendar.month(2024, 2), calendar.month(2021, 8, w=4, l=2), calendar.month(2015, 2, 9))
print(calendar.calendar(2024), calendar.TextCalendar(6).formatyear(1999, 3, 2, 1, 5))
page = calendar.HTMLCalendar(calendar.SUNDAY)
print(page.formatmonth(2024, 2), page.formatyearpage(2023, 5, css=None).decode())
for start in (0, 3, 6):
    c = calendar.Calendar(start)
    print(list(c.iterweekdays()), list(c.itermonthdays4(2024, 1)), c.monthdatescalendar(2023, 12)[-1], c.yeardayscalendar(2000, 5)[2])
print(calendar.monthrange(2024, 2), calendar.weekday(0, 1, 1), calendar.weekday(12345, 6, 7), calendar.MAY, repr(calendar.Month(5)))
print(calendar.month_name[:3], list(calendar.day_abbr), calendar.day_name[-1], len(calendar.month_abbr), calendar.weekheader(3))
print(calendar.leapdays(1896, 2025), calendar.leapdays(2000, 1900), calendar.isleap(1900), calendar.timegm((2024, 2, 30, 25, 0, 1)))
calendar.setfirstweekday(6)
print(calendar.firstweekday(), calendar.monthcalendar(2026, 2), sorted(calendar.__all__))
for step in (lambda: calendar.monthrange(1, 13), lambda: calendar.setfirstweekday(7), lambda: calendar.month_name[13], lambda: calendar.month(1, 0)):
    try:
        step()
    except Exception as e:
        print(repr(e), e)
