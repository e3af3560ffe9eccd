# A named tuple hashes and compares as a tuple, until its class says otherwise.
from collections import namedtuple

Point = namedtuple("Point", "x y")
Size = namedtuple("Size", "w h")


class Child(Point):
    pass


class Loud:
    def __init__(self, name):
        self.name = name

    def __eq__(self, other):
        print(self.name, "==", other.name)
        return False

    def __lt__(self, other):
        print(self.name, "<", other.name)
        return True

    def __gt__(self, other):
        print(self.name, ">", other.name)
        return True


def show():
    table = {Point(1, "a"): 1, (2, 2.0): 2, Child(None, (3,)): 3}
    keys = [(1, "a"), Size(1, "a"), Child(1, "a"), Point(2.0, 2), Point(None, (3,)), Point(1, "b"), (1, "a", 0), Point(True, "a")]
    print([table.get(key) for key in keys], len({*keys}), [hash(key) == hash(tuple(key)) for key in keys])
    print(Point(1, 2) < Point(1, 3), Point(1, 2) >= (1, 2), (1, 2) != Point(1, 2), Point(1, 2) == Child(1, 2), Point(1, 2) == [1, 2])


for _ in range(2):
    show()
a, b = Loud("a"), Loud("b")
for left, right in (Point, Point), (Point, Child), (Child, Point), (Point, Size), (Point, lambda *v: v), (lambda *v: v, Point):
    print(left(0, a) < right(0, b))

Point.__lt__ = lambda self, other: "mine"
show()
Point.__eq__ = lambda self, other: False
show()
del Point.__eq__
Point.__hash__ = lambda self: 7
show()
Point.__hash__ = None
try:
    show()
except TypeError as error:
    print(error)


class Plain:
    pass


class Agreeable(Plain):
    def __eq__(self, other):
        return True


last = Plain()
for filler, sought in (1, 2), ("a", "b"), ("a" * 70, "a" * 69 + "b"), (Plain(), last), (Size(1, 2), (1, 3)), (1, 2.0), (2.5, 2):
    rows = [[filler] * count + [end] + [filler] for count in (0, 1, 255, 256, 257, 600) for end in (sought, Agreeable(), filler)]
    print([row.index(sought) if sought in row else None for row in rows], [row.count(sought) for row in rows])
