def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except Exception as e:
            print(expression, "!!", type(e).__name__, e)


def run(statement):
    try:
        exec(statement, globals())
    except Exception as e:
        print(statement.splitlines()[0], "!!", type(e).__name__, e)


import annotationlib
import enum
from collections.abc import Iterable, Sized
from typing import *

T, U = TypeVar("T"), TypeVar("U")


class Box(Generic[T]):
    def __init__(self, item: T, other: "Box[T] | None" = None) -> None:
        self.item = item


class Pair(Box[T], Dict[T, U]): ...


class Stack[A: int, *Rest, **Q]:
    def push[B = str](self, a: A, b: B) -> list[B]: ...


type Tree[X] = list[Tree[X]] | X
type Later = Missing


class Point(NamedTuple):
    """A place."""

    x: int
    y: "float" = 0.0

    def norm(self):
        return abs(self.x) + abs(self.y)


class Both[V](NamedTuple):
    left: V


class Movie(TypedDict):
    title: ReadOnly[str]
    year: NotRequired[Annotated[int, "year"]]


class Sequel(Movie, total=False):
    after: "Movie"
    next: Required[Optional[Sequel]]


class Page[V](TypedDict):
    items: list[V]


@runtime_checkable
class Closer(Protocol):
    def close(self): ...


@runtime_checkable
class Named(Protocol):
    name: str


class Quiet(Sized, Protocol[T]):
    def hush(self) -> T: ...


class File:
    size: ClassVar[int] = 1
    owner: Unknown

    def __init__(self):
        self.name = "f"

    def close(self): ...


class Explicit(Closer):
    pass


@overload
def twice(x: int) -> int: ...
@overload
def twice(x: str) -> str: ...
def twice(x): ...


show(*r"""
Box[int]; Box[int](1).__orig_class__; Box[int, str]; Box.__parameters__; Pair.__mro__; Pair.__parameters__; Pair[int]; Generic[int]; Generic[T, T]
get_type_hints(Box.__init__); Stack.__type_params__; Stack.__orig_bases__; Stack[int, str, bytes, [int]]; Stack.__type_params__[0].__bound__
Stack.push.__type_params__[0].__default__; get_type_hints(Stack.push); Tree; Tree[int]; Tree.__value__; Later.__value__; Later[int]; Tree | None
Point(1); Point(1, -2).norm(); Point.__annotations__; get_type_hints(Point); Point._field_defaults; Point.__doc__; Point.__bases__; Point.__module__
Both[int](1); Both.__parameters__; NamedTuple("N", [("a", int)])(1); NamedTuple("N", [("a", int)]).__annotations__
Movie(title="x"); sorted(Sequel.__required_keys__); sorted(Sequel.__optional_keys__); Sequel.__readonly_keys__; Sequel.__total__; Sequel.__annotations__
get_type_hints(Sequel); get_type_hints(Movie, include_extras=True); isinstance({}, Movie); is_typeddict(Sequel); Page[int]; Page[int](items=[]); Sequel.__bases__
TypedDict("D", {"a-b": int}, total=False).__optional_keys__; get_type_hints(Pair); get_type_hints(Quiet); Named.register(Box); isinstance(Box(1), Named); get_type_hints(enum.IntFlag("F", "a"))
isinstance(File(), Closer); issubclass(File, Closer); isinstance(1, Closer); isinstance(File(), Named); issubclass(File, Named); isinstance(1, Quiet)
isinstance(1, Sized); Closer(); type(Explicit()); sorted(get_protocol_members(Quiet)); is_protocol(Explicit); isinstance(1, SupportsInt); SupportsAbs[int]
File.__annotations__; annotationlib.get_annotations(File, format=annotationlib.Format.STRING); annotationlib.get_annotations(File, format=3)
annotationlib.ForwardRef("list[int]").evaluate(); annotationlib.ForwardRef("nope").evaluate(); len(get_overloads(twice)); final(File).__final__; IO[str]
""".replace("\n", "; ").strip("; ").split("; "))
run("class A(Generic): pass")
run("class A(Box[U], Generic[T]): pass")
run("class A(File, Protocol): pass")
run("class A(NamedTuple):\n a: int = 1\n b: int")
run("class A(Movie, File): pass")
run("class A(Optional): pass")
run("class A(NewType('N', int)): pass")
