def show(lines):
    """Evaluate each line, or execute it if it is a statement, and print the outcome."""
    for line in lines.strip().splitlines():
        try:
            try:
                code = compile(line, "<case>", "eval")
            except SyntaxError:
                exec(line, globals())
            else:
                print(line, "->", repr(eval(code, globals())))
        except BaseException as e:
            print(line, "!!", type(e).__name__, e)


import pprint, reprlib
from collections import *
from types import MappingProxyType, SimpleNamespace
class Loop:
    @reprlib.recursive_repr("<again>")
    def __repr__(self): return f"Loop({self!r})"

show(r"""
pprint.pprint({"b": list(range(30)), "a": {"x": "word " * 20, 1: None}}), pprint.pp({"b": 1, "a": 10**6}, underscore_numbers=True)
pprint.pformat([[1, [2]], {1: {2: 3}}, (1,)], depth=2), pprint.isreadable([object()]), pprint.isreadable({1: "a"}), pprint.saferepr({2: 1, 1: ()})
a = [1]; a.append(a); print(pprint.isrecursive(a), pprint.pformat(a).replace(str(id(a)), "ID"))
pprint.pformat(1, indent=-1)
pprint.pformat(1, depth=0)
[reprlib.repr(x) for x in (list(range(9)), (1,), "a" * 50, "\n" * 20, 10**50, set(range(9)), dict.fromkeys(range(9)), deque(range(9)), [[[[[[[[1]]]]]]]], frozenset(), b"a" * 50, {}, Loop())]
reprlib.Repr(indent=2, maxlevel=2, fillvalue="~").repr([1, (2,), {1: [3]}, []])
""")

state = 9
def below(n):
    global state
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
    return (state >> 33) % n
def words(): return "".join("abcdefg  \n"[below(10)] for _ in range(below(40)))
def items(depth): return [make(depth - 1) for _ in range(below(5))]
def entries(depth): return {"k" * below(6): item for item in items(depth)}
leaves = [lambda: below(10 ** below(9)), words, lambda: words().encode(), lambda: bytearray(words().encode()), lambda: None,
          lambda: set(range(below(15))), lambda: frozenset(range(below(15))), lambda: Counter(words())]
branches = {
    "list": items, "tuple": lambda d: tuple(items(d)), "dict": entries, "deque": lambda d: deque(items(d), (None, 9)[below(2)]),
    "OrderedDict": lambda d: OrderedDict(entries(d)), "defaultdict": lambda d: defaultdict(int, entries(d)),
    "ChainMap": lambda d: ChainMap(entries(d), entries(d)), "UserList": lambda d: UserList(items(d)),
    "mappingproxy": lambda d: MappingProxyType(entries(d)), "namespace": lambda d: SimpleNamespace(**entries(d)),
}
def make(depth):
    if depth <= 0 or below(4) == 0:
        return leaves[below(len(leaves))]()
    return branches[("list", "dict", name)[below(3)]](depth)
def cases():
    for _ in range(12):
        value = make(3)
        yield pprint.pformat(value, 1 + below(2) * 3, 20 + below(70), compact=below(2), sort_dicts=below(2))

for name in branches:
    print(name, hash(tuple("".join(cases()).encode())))

from dataclasses import dataclass, field
@dataclass
class Order:
    items: list
    note: str = field(default="", repr=False)
    parent: object = None
order = Order([{"sku": "a" * 30, "quantity": n} for n in range(3)])
order.parent = order
pprint.pprint([order, namedtuple("Point", "x y")("x" * 50, "y" * 50)], width=60)
