from abc import ABC, abstractmethod
from typing import *
from functools import *
import enum


class Repo[T: Hashable](ABC):
    registry = {}

    def __init_subclass__(cls, key=None, **k):
        super().__init_subclass__(**k)
        Repo.registry[key] = cls

    @abstractmethod
    def get(self, i: int) -> T: ...


class Mem(Repo[str], key="m"):
    @override
    def get(self, i):
        return str(i)

    @cached_property
    def size(self):
        print("once")
        return 3

    @singledispatchmethod
    def put(self, x):
        return "any"

    @put.register
    def _(self, x: int | float):
        return "num"


try:
    Repo()
except TypeError as e:
    print(e)


class Row(TypedDict, total=False):
    id: Required[int]
    tag: Annotated[Literal["a", "b"], "doc"]


class Perm(enum.Flag):
    R = 4
    W = 2
    X = 1


type Json = dict[str, Json] | list[Json] | None
m = Mem()
print(
    m.size,
    m.size,
    m.put(1.0),
    Repo.registry,
    Row.__required_keys__,
    Row.__annotations__,
    Perm(6),
    list(Perm(5)),
    ~Perm.R,
    Json.__value__,
    Callable[[int], Awaitable[str]],
    Mem.__orig_bases__,
)
print(
    sorted(["1.10", "1.2"], key=cmp_to_key(lambda a, b: len(a) - len(b))),
    reduce(lambda a, b: a | b, [{1: 2}, {3: 4}], initial={}),
    partial(pow, Placeholder, 2)(5),
)
