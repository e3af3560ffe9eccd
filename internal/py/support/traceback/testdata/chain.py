class Refused(Exception):
    def __str__(self):
        raise TypeError


def down(n):
    return down(n - 1) if n else {}["key"]


try:
    try:
        down(9)
    except KeyError as e:
        raise Refused from e
except Refused:
    error = ValueError("two\nlines")
    error.add_note("a note")
    raise error
