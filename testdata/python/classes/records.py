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


from dataclasses import *
from typing import ClassVar


@dataclass(order=True)
class Point:
    x: int
    y: float = 0.5
    tags: list[str] = field(default_factory=list, compare=False, metadata={"m": 1})
    count: ClassVar[int] = 0
    total: "ClassVar[int]" = 0


@dataclass(frozen=True, slots=True)
class Frozen:
    a: int
    b: tuple = field(default=(), repr=False)

    def __str__(self):
        return "frozen " + super().__repr__()[:9]


@dataclass
class Child(Point):
    _: KW_ONLY
    scale: InitVar[int] = 1
    self: Later | None = None
    area: int = field(init=False)

    def __post_init__(self, scale):
        self.area = self.x * scale


@dataclass
class Node:
    next: object = None


loop = Node()
loop.next = loop
show(*r"""
Point(1); Point(); Point(1, 2, 3, 4); Point(1) == Point(1, 0.5, ["a"]); Point(1) < Point(2); Point(1) < 2; hash(Point(1)); Point.__doc__; Point.__match_args__; Point.y; Point.tags
[(f.name, f.type, f.default is MISSING, dict(f.metadata)) for f in fields(Point)]; Point.__dataclass_params__; Point.__init__.__qualname__; Point.__init__.__annotations__
Frozen(1); str(Frozen(1)); hash(Frozen(1)) == hash((1, ())); setattr(Frozen(1), "a", 2); delattr(Frozen(1), "a"); Frozen.__slots__; vars(Frozen(1)); replace(Frozen(1), a=2)
Child(2, scale=3); Child(2, 1, [], 3); Child.__match_args__; replace(Child(1), area=2); replace(Child(1), x=5, self=1); Child(1) == Point(1); loop; loop == loop
asdict(Node([Point(1), {"k": (Frozen(2),)}])); astuple(Node(Point(1))); asdict(Point); fields(1); is_dataclass(Point); is_dataclass(Point(1)); is_dataclass(int); InitVar[int]
make_dataclass("M", ["a", ("b", int), ("c", int, field(default=3))], frozen=True)(1, 2); make_dataclass("M", ["class"]); make_dataclass("M", []); field(default=1, default_factory=int)
""".replace("\n", "; ").strip("; ").split("; "))
run("@dataclass\nclass A:\n a: int = 1\n b: int")
run("@dataclass\nclass A:\n a: list = []")
run("@dataclass\nclass A:\n a = field()")
run("@dataclass\nclass A(Frozen): pass")
run("@dataclass(order=True)\nclass A:\n def __lt__(self, other): ...")
