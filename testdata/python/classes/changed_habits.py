# What is remembered about a class must be forgotten when the class changes.
from collections import namedtuple
from enum import Enum
from operator import attrgetter


class Base:
    limit = 1


class Thing(Base):
    pass


class Other:
    pass


one, two = Thing(), Thing()
limit_of = attrgetter("limit")


def look():
    for _ in range(3):
        seen = (
            one == two, one != two, one == "x", one in [None, two], bool(one), hash(one) == 7, isinstance(one, Other),
            one.__class__.__name__, one.limit, Thing.limit, limit_of(one), getattr(one, "size", None),
        )
    print(seen)


look()
for name, member in {
    "limit": 2,
    "__eq__": lambda self, other: True,
    "__ne__": lambda self, other: "differs",
    "__len__": lambda self: 0,
    "__bool__": lambda self: True,
    "__hash__": lambda self: 7,
    "__getattr__": lambda self, name: name,
    "size": property(lambda self: 5),
}.items():
    setattr(Base, name, member)
    look()
one.limit = 3
look()
Thing.__bases__ = (type("Liar", (), {"__class__": Other, "limit": 4}),)
look()

Point = namedtuple("Point", "x y")


class Sub(Point):
    pass


def points():
    for _ in range(3):
        made = Point(1, 2), Sub(3, 4)
        seen = made, [p.x for p in made], list(map(attrgetter("y"), made)), hash(made[0]) == hash((1, 2))
    print(seen)


points()
Point.x = property(lambda self: "replaced")
Point.__hash__ = lambda self: 0
points()
Point.__init__ = lambda self, x, y: print("init", end=" ")
points()
Sub.__new__ = lambda cls, x, y: tuple.__new__(cls, (y, x))
points()


class Color(Enum):
    RED = 1


print(hash(Color.RED) == hash("RED"), Color.RED == 1, Color.RED in {Color.RED})
Color.__hash__ = lambda self: 3
print(hash(Color.RED))


class Tools:
    @staticmethod
    def pick(x):
        return "static", x


def picks(tools):
    return tools.pick(1), tools.pick.__name__


tools = Tools()
print([picks(tools) for _ in range(3)])
tools.pick = abs
print(picks(tools), picks(Tools()))
del tools.pick
vars(Tools)["pick"].__init__(str)
print(picks(tools))
Tools.pick = lambda self, x: "method"
print(picks(tools))
base = {"a": 1, 2: 3}
print(dict(base, a=5, c=6), dict({}, a=1), dict(dict.fromkeys("abc"), d=1), base)
