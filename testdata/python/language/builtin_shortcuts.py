# What the dispatch loop does by itself must heed rebinding, subclasses and changes on the way.
import builtins
import traceback


def measure(x):
    n = len(x)
    x = len(x)
    return n, x, len([x] * n) + 1


class Longer(list):
    def __len__(self):
        return 7


class Never(str):
    def __bool__(self):
        return False

    def __getitem__(self, i):
        return "item"

    def __contains__(self, part):
        return "truthy"

    def __iter__(self):
        return iter("xy")


for x in [1], "héllo", {1: 2}, (1, 2), {1}, b"abc", Longer(), range(3):
    print(measure(x))
try:
    measure(5)
except TypeError as e:
    print(e, traceback.extract_tb(e.__traceback__)[-1].line)
len = lambda x: 2
print(measure([1]))
del len
real, builtins.len = len, lambda x: 3
print(measure([1]))
builtins.len = real
print(measure([1]), (lambda len: len([5]))(sum))

for x in [], [0], "", "é", {}, {0: 0}, (), Longer(), Never("a"), 0.0:
    print("yes" if x else "no", end=" ")
print()


def at(sequence, i):
    try:
        return sequence[i]
    except (IndexError, TypeError) as e:
        return str(e)


for sequence in "ab", "éb", (1, 2), Never("ab"):
    print([at(sequence, i) for i in (0, 1, 2, -1, -3, True, 1.0)])
print([c for c in "aé€😀b\ud800c"] == list("aé€😀b\ud800c"), [c for c in Never("ab")], list(c for c in "çà"))


def within(item, container):
    try:
        if item in container:
            return "in"
        return "out" if item not in container else "neither"
    except TypeError as e:
        return str(e)


class LikeA:
    def __hash__(self):
        return hash("a")

    def __eq__(self, other):
        return other == "a"


print([within("a", c) for c in ({"a"}, {LikeA()}, {"b"}, "ba", "", Never(""), ["a"], 5)])
print(within("", ""), within(1, "1"), within(([],), {1}), within({1}, {frozenset({1})}), within(1, {1.0}))

# A generator expression takes its iterator when it is made.
numbers = [1, 2]
lazy = (n for n in numbers)
numbers.append(3)
numbers = None
print(list(lazy), list(lazy))
try:
    (n for n in numbers)
except TypeError as e:
    print(e)


# One instruction that sees many classes, which then change.
def make(n):
    class Shape:
        def __init__(self):
            for i in range(n):
                setattr(self, f"pad{i}", i)
            self.size = n

        def area(self):
            return self.size * 2

        @property
        def half(self):
            return self.size / 2

    return Shape


def survey(shapes):
    for shape in shapes:
        shape.seen = True
    return [(shape.size, shape.area(), shape.half) for shape in shapes]


shapes = [make(n)() for n in range(9)]
for count in 3, 3, 9, 9:
    print(survey(shapes[:count]))
type(shapes[0]).area = lambda self: "replaced"
type(shapes[1]).size = property(lambda self: 100)
shapes[2].area = lambda: "own"
type(shapes[2]).half = property(lambda self: self.missing)
type(shapes[2]).__getattr__ = lambda self, name: name
print(survey(shapes[:3]), survey(shapes[:3]))


class Refused(KeyError):
    def __init__(self, code, *, detail=None):
        self.code = code
        if code < 0:
            raise ValueError(self.args)
        return detail


class Pooled(Exception):
    def __new__(cls, *args):
        return "pooled"


class Failed(OSError):
    def __init__(self, path):
        super().__init__(2, "gone", path)


for _ in range(2):
    print(repr(Refused(1, detail=None)), Refused(code=2).args, Pooled(1), Failed("f"), Failed("f").errno)
    for arguments in {"code": -1}, {"code": 1, "detail": 5}, {}:
        try:
            Refused(**arguments)
        except (ValueError, TypeError) as e:
            print(repr(e))


def collect(target, item):
    result = target.append(item)
    item = target.append([item])
    return result, item, target


class Logged(list):
    def append(self, item):
        return "own"


class Borrower:
    append = staticmethod(list.append)


shared = [0]
shared.append(shared := [1])
print(collect(shared, 2), collect(Logged(), 2))
for target in Borrower(), list, (), bytearray():
    try:
        collect(target, 1)
    except (TypeError, AttributeError) as e:
        print(e)


def padded(a, b=2, c=3):
    return a, b, c


for defaults in (2, 3), (2, 3), (0, 1, 2, 3), (9,), None:
    padded.__defaults__ = defaults
    for arguments in (), (1,), (1, 5), (1, 5, 6), (1, 5, 6, 7):
        try:
            print(padded(*arguments), end=" ")
        except TypeError as e:
            print(e, end="; ")
    print()


class Root:
    def name(self):
        return "root"


class Side(Root):
    def name(self):
        return "side"


def subclass(base):
    class Child(base):
        def name(self):
            return "child of " + super().name()

    return Child


class Mixed(subclass(Root), Side):
    pass


family = [subclass(Root)(), Mixed(), subclass(subclass(Root))()]
print([member.name() for member in family * 2])
Root.name = staticmethod(lambda: "static")
del Side.name
print([member.name() for member in family * 2])
try:
    type(family[0]).name(Root())
except TypeError as e:
    print(e)
print([byte for byte in b"a\xff"], [byte for byte in b""], list(byte for byte in b"xy"))
