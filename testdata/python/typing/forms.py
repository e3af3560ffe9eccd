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


import collections.abc as abc
import typing
from typing import *

T, K = TypeVar("T"), TypeVar("K", bound=int, default=bool)
P, Ts = ParamSpec("P"), TypeVarTuple("Ts")
UserId = NewType("UserId", int)
show(*r"""
sorted(typing.__all__); List; List[int]; Dict[str, List[T]][int]; Optional[int]; Union[int, str, int]; Union[int]; Union[()]
Optional["X"]; List["X"]; List[None]; List[int, int]; Dict[int]; List[int][int]; Tuple[()]; Tuple[int, ...]; Type[int]; Any
Any(); isinstance(1, Any); isinstance([], List); isinstance([], List[int]); List(); DefaultDict[str, int](); issubclass(List, Sequence)
Callable[[int, str], None]; Callable[..., T][int]; Callable[P, T][[int], str]; Callable[Concatenate[int, P], T][[str], int]; Callable[int]
abc.Callable[[int], str]; abc.Callable[..., T][int]; abc.Callable[P, T][[int, str], None]; get_args(abc.Callable[[], int])
Callable[Concatenate[int, P], T][Concatenate[str, P], int]; list(Callable[..., T]); get_args(Callable[[int], str]); get_origin(Callable); get_origin(List[int]); get_origin(int | None) is Union; get_origin(Generic); get_origin(int)
Literal[1, True, 1, Literal["a", None]]; Literal[1, 2] == Literal[2, 1]; Literal[0] == Literal[False]; get_args(Literal["a"]); Literal["a"] | None
Annotated[Annotated[int, 1], "x"]; Annotated[int]; get_args(Annotated[T, 1][str]); get_origin(Annotated[int, 1]); Annotated[int, 1]("3")
ClassVar[int]; Final[int]; ClassVar[int, str]; List[ClassVar[int]]; Optional[int, str]; List[Optional]; Self; Never[int]; Required[int, str]; Optional()
TypeGuard[int]; Generator[int]; ContextManager.__name__; Generator[int, int, int, int]; Hashable[int]; Iterable[int].__origin__; List[int].__name__
T; K; K.__bound__; K.__default__; T.__default__; T.has_default(); TypeVar("A", int); TypeVar("A", covariant=True); AnyStr.__constraints__; T.__module__
T | None; P.args; Ts; Tuple[*Ts][int, str]; tuple[T, *Ts][int]; tuple[*Ts, T][int, str, bytes]; [*Ts]; [*tuple[int]]; Unpack[Tuple[int]]
UserId; UserId(3); UserId.__supertype__; UserId | None; cast(int, "a"); assert_never(1); hash(List[int]) == hash(List[int])
list[int]; dict[str, list[T]][int]; list[T].__parameters__; list[int][int]; dict[T, K][int]; dict[T, T][int, int]; list[int](); type[int]; list[[int]]
list[int] == list[int]; list[int] == List[int]; isinstance([], list[int]); list[int].__name__; tuple[()]; list[None]; list["a"]
int | None; int | int; None | None; int | "a"; (int | str) | "a"; (int | str) == (str | int); isinstance(1, int | None); issubclass(bool, str | int)
list(T | None); isinstance(1, str | list[int]); (T | list[K])[int, bool]; (int | None).__args__; type(int | None); {int | str: 1}[str | int]; Optional[int] == int | None
""".replace("\n", "; ").strip("; ").split("; "))
