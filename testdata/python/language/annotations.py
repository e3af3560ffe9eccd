def f(a: int, /, b: "text" = 1, *c: list[str], d: Later, **e: int | None) -> None: pass
try: f.__annotations__
except NameError as e: print(e)
class Later: pass
print(f.__annotations__)
class C:
    Alias = int
    a: Alias = 1
    b: Later
    if False:
        skipped: int
    else:
        reached: str
    __private: float
    def method(self, x: Alias) -> C: pass
print(C.__annotations__, C.method.__annotations__, C.a, hasattr(C, "b"))
def local():
    Kind = bytes
    never: undefined = 1
    def g(x: Kind): pass
    return g
print(local().__annotations__, (lambda: 0).__annotations__)
def generic[T: int, *Ts, **P](x: T = 1, *args: *Ts, k=2) -> T: return x, k, T
print(generic.__type_params__, generic(), generic.__type_params__[0].__bound__, generic.__annotations__["x"])
class Box[T: (int, str), U = Later](list[T]):
    item: T
    Inner = int
    def map[V: Inner](self, f: V, g: Inner) -> T: return V
print(Box.__type_params__, Box.__orig_bases__, Box.__annotations__, Box.map.__annotations__, Box().map(0, 0).__bound__, Box.__type_params__[1].__default__)
type Pair[K] = tuple[K, Missing]
Missing = int
print(Pair, Pair.__value__, Pair[int])
template = t"a{1 + 1!r:>{3}}b{f.__name__}"
print(template.strings, template.interpolations)
space = {}
exec("from __future__ import annotations\nx: a.b[c] = 1\nclass K:\n y: int | None\ndef h(z: 'q') -> K: pass", space)
print(space["__annotations__"], space["K"].__annotations__, space["h"].__annotations__)
