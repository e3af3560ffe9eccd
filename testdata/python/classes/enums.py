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


import enum
from dataclasses import dataclass
from enum import *


class Color(Enum):
    RED = 1
    GREEN = auto()
    CRIMSON = 1
    value = 7
    LIST = nonmember([1])

    @classmethod
    def _missing_(cls, value):
        return cls.__members__.get(str(value).upper())


class Level(IntEnum):
    LOW = auto()
    HIGH = 10


class Mode(StrEnum):
    FAST = auto()
    title = "t"


class Old(str, Enum):
    A = "a"


class Planet(Enum):
    EARTH = (5.9, 6.3)
    NAMES = [1], 2

    def __init__(self, mass, radius):
        self.mass = mass

    @enum.property
    def heavy(self):
        return self.mass > 1


class Coded(int, Enum):
    def __new__(cls, code, label):
        made = int.__new__(cls, code)
        made._value_, made.label = code, label
        return made

    OK = 200, "fine"
    NEXT = 201, "next"


@dataclass
class Size:
    legs: int


class Pet(Size, Enum):
    DOG = 4


class Perm(Flag):
    R = 4
    W = 2
    X = 1
    RW = R | W
    NONE = 0


class Bits(IntFlag):
    A = auto()
    B = auto()
    D = 8


class Loose(Flag, boundary=CONFORM):
    A = 1


class Ejecting(IntFlag, boundary=EJECT):
    A = 1


show(*r"""
sorted(enum.__all__); Color; list(Color); Color.CRIMSON; Color(2); Color("red"); Color(9); Color["GREEN"]; Color["x"]; Color.value; Color.value.value; Color.name; Color.LIST
str(Color.RED); f"{Color.RED:>12}"; len(Color); 1 in Color; 5 in Color; Color.__members__; list(reversed(Color)); Color.RED < Color.GREEN; Color.BLUE; Color.RED.GREEN
setattr(Color, "RED", 2); setattr(Color.RED, "name", 2); delattr(Color, "RED"); hash(Color.RED) == hash("RED"); dir(Color); bool(Color.RED); type(Color)
Level.LOW; str(Level.HIGH); f"{Level.HIGH:03}"; Level.LOW + 1; sorted(Level, reverse=True); Level(10.0); Level(3); Mode.FAST; str(Mode.FAST); Mode("fast") == "fast"; Mode.title
Old.A; str(Old.A); f"{Old.A}"; Old.A.upper(); Planet.EARTH; Planet(5.9, 6.3).heavy; Planet(([1], 2)); Coded(200).label; list(Coded); Pet.DOG; Pet.DOG.legs
list(Perm); Perm.R | Perm.X; Perm(6); Perm(7); ~Perm.R; Perm(0); Perm(8); Perm(-1); list(Perm.RW); Perm.R in Perm.RW; 1 in Perm.RW; Perm.R | 1; str(Perm(5)); len(Perm.RW); 3 in Perm; Perm
Bits(0); Bits.A | 2; 1 | Bits.B; Bits(5); Bits(4); ~Bits.A; str(Bits(3)); Bits(-1); Bits(3).name; Bits.A + 1; Bits(32) & 1; Loose(3); Ejecting(3); list(FlagBoundary)
list(Enum("E", "a b")); list(IntEnum("E", ["a", "b"], start=5)); list(Flag("E", "a, b, c")); list(Enum("E", {"x": 1})); list(StrEnum("E", "A")); Enum("E", "a").__module__; Enum(1)
unique(Color); verify(CONTINUOUS)(Level); verify(UNIQUE)(Color); verify(NAMED_FLAGS)(Flag("F", {"a": 1, "b": 7})); StrEnum("E", {"a": 1}); Color.RED.__reduce_ex__(2)
""".replace("\n", "; ").strip("; ").split("; "))
run("class A(Color): pass")
run("class A(Enum):\n a = 1\n a = 2")
run("class A(Enum): _x_ = 1")
run("class A(Enum, int): a = 1")
run("class A(Enum):\n _ignore_ = 'i'\n i = 1\n a = auto(), 'x'\n b = auto(), 'y'\nprint(list(A))")
