import locale

print(locale.setlocale(locale.LC_ALL, "C"), locale.getlocale(), sorted(locale.localeconv().items()), locale.getpreferredencoding())
print(locale.format_string("%d %.2f", (1234567, 2.5), grouping=True), locale.atof("1.5"), locale.atoi("12"), locale.str(0.1 + 0.2))
print(sorted("bAa", key=locale.strxfrm), locale.strcoll("a", "b") < 0)
for call in lambda: locale.setlocale(locale.LC_ALL, "xx_YY"), lambda: locale.currency(1):
    try:
        call()
    except (locale.Error, ValueError) as e:
        print(type(e).__name__, e)
