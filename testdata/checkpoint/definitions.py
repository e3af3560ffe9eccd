import abc, contextlib, enum, functools
import json as encoding
from collections import namedtuple
from dataclasses import asdict, dataclass, field, fields, replace
from math import sqrt
from typing import Generic, NamedTuple, Optional, TypedDict, TypeVar

RATE = 2


def counter(start=0, *, step=1):
    def bump():
        nonlocal start
        start += step
        return start

    return bump, lambda: start


bump, peek = counter(10, step=5)
bump()
scalers = [lambda x, k=k: x * k * RATE for k in (1, 2)]
low, high = lambda x: x - 1, lambda x: x + 1


def remember(item, seen=[]) -> list:
    """Keeps what it is given."""
    seen.append(item)
    return seen


remember("first")
remember.tag = "tagged"


def logged(function):
    @functools.wraps(function)
    def wrapper(*args):
        return "logged", function(*args)

    return wrapper


@logged
def root(x: float):
    return sqrt(x)


@functools.lru_cache(maxsize=None)
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)


@contextlib.contextmanager
def section(name):
    print("in", name)
    yield
    print("out", name)


def evens(n):
    yield from range(0, n, 2)


class Shape(abc.ABC):
    made = 0
    kinds = []

    def __init_subclass__(cls):
        Shape.kinds.append(cls.__name__)

    def __init__(self):
        Shape.made += 1

    @abc.abstractmethod
    def area(self): ...

    @classmethod
    def unit(cls):
        return cls(1)

    @staticmethod
    def describe():
        return "a shape"


class Square(Shape):
    def __init__(self, side):
        super().__init__()
        self.__side = side

    @property
    def side(self):
        return self.__side

    @side.setter
    def side(self, side):
        self.__side = side

    def area(self):
        return self.side**2


class Node:
    __slots__ = ("name", "links")

    def __init__(self, name):
        self.name, self.links = name, set()

    def __hash__(self):
        return hash(self.name)

    def __eq__(self, other):
        return self.name == other.name


class Tags(list):
    label = "tags"


class Refused(ValueError):
    def __init__(self, code, reason):
        super().__init__(reason)
        self.code = code


class Colour(enum.Enum):
    RED = 1
    GREEN = 2
    CRIMSON = 1

    def shout(self):
        return self.name + "!"


class Access(enum.IntFlag):
    READ = 4
    WRITE = 2


@dataclass(frozen=True, order=True)
class Point:
    x: int
    y: int = 0


@dataclass
class Order:
    where: Point
    colour: Optional[Colour] = None
    lines: list[str] = field(default_factory=list, repr=False)

    def total(self):
        return len(self.lines)


class Span(NamedTuple):
    start: int
    end: int = 9

    def length(self):
        return self.end - self.start


class Movie(TypedDict):
    title: str


T = TypeVar("T")


class Box(Generic[T]):
    def __init__(self, item: T):
        self.item = item


Pair = namedtuple("Pair", "left right", defaults=[0])
square, a, b = Square(3), Node("a"), Node("b")
a.links.add(b), b.links.add(a)
area, half = square.area, functools.partial(pow, exp=2)
tags, refused = Tags([1]), Refused(7, "no")
tags.extra = True
order = Order(Point(1, 2), Colour.RED, ["tea"])
names = {Colour.GREEN: "go", Point(1): "origin", Pair(1): "pair"}
access, span, box = Access.READ | Access.WRITE, Span(2), Box(1)
fib(30)

# checkpoint

RATE = 10
print(bump(), peek(), [scale(1) for scale in scalers], low(1), high(1), remember("second"), remember.tag, remember.__doc__)
print(root(9.0), root.__name__, root.__wrapped__.__annotations__, fib(31), list(evens(5)), half(3), encoding.dumps([1]))
with section("x"):
    square.side = 4
print(area(), Square.unit().area(), Shape.made, Shape.kinds, Square.describe(), isinstance(square, Shape), vars(square))
try:
    Shape()
except TypeError:
    print("abstract")


class Circle(Shape): ...


print(Shape.kinds, Node("b") in a.links, a in b.links, hasattr(a, "__dict__"))
print(tags, tags.label, tags.extra, type(tags).__name__, repr(refused), refused.code)
print(Colour(1) is Colour.CRIMSON is order.colour, list(Colour), Colour.GREEN.shout(), int(access), Access.READ in access)
print(order, order.total(), asdict(order.where), replace(order.where, y=5), Order(Point(0)).lines, [f.name for f in fields(order)])
print(names[Colour.GREEN], names[Point(1, 0)], names[Pair(1, 0)], Point(1) < Point(2), fields(Order)[2].type)
try:
    order.where.x = 2
except AttributeError as e:
    print(type(e).__name__)
print(span, span.length(), Span(1)._replace(end=2), Pair(2), Movie(title="x"), Movie.__annotations__, Box[int](2).item, box.item)
