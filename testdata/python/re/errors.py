import re

for pattern in ["é(", "a\n b\n  *+*", b"[z-a]", "(?<=a+)"]:
    try:
        re.compile(pattern)
    except re.error as error:
        print(repr(error), vars(error))

print(re.error, re.error is re.PatternError, issubclass(re.error, ValueError))
print(re.error("x"), re.error("x", "a\nb", 2), re.error(msg="x", pos=2).pos)


class Refined(re.PatternError):
    pass


print(Refined("bad", "abc", 1).colno)
