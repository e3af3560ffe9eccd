import abc, collections, dataclasses, functools, inspect, math, typing
def attempt(f, *a, **k):
    try: print(repr(f(*a, **k)))
    except Exception as e: print(type(e).__name__, e)
# About f.
def f(a, /, b: int, c: "str" = "x", *d, e: typing.Optional[list[int]], g=2, **h) -> typing.Any:
    """First.

        Indented.
    """
@functools.wraps(f)
def wrapper(*args, **kwargs): return f(*args, len(missing))
class Base(abc.ABC):
    "Base doc."
    @abc.abstractmethod
    def m(self, x, y=1): "Inherited."
class C(Base):
    def __init__(self, n: float = 0): pass
    def m(self, x, y=1): yield x
    @classmethod
    async def k(cls, *, z): pass
    @property
    def p(self): return 1
    def __call__(self, q): pass
@dataclasses.dataclass
class D:
    x: int
    y: str = "a"
for thing in [f, wrapper, C, C(), C.m, C().m, C.k, D, Base, lambda: 0, functools.partial(f, 1, c=3), functools.cache(C.m), len, sorted, str.split, "".split, math.isclose, collections.namedtuple("P", "a b"), 3]:
    attempt(inspect.signature, thing)
s = inspect.signature(f); print(s.parameters["d"], [(p.kind, p.kind.name, str(p.kind), p.default is p.empty) for p in s.parameters.values()], s == inspect.signature(wrapper), s.format(max_width=20), inspect.signature(f, eval_str=True))
b = s.bind(1, 2, e=3, a=4); print(b, b.args, b.kwargs); b.apply_defaults(); print(b, b.args, b.kwargs, s.bind_partial(c=1))
for sig, args, kwargs in [(s, (), {}), (s, (1, 2), {}), (s, (1, 2, 3, 4), {}), (s, (1, 2), {"b": 1}), (s, (), {"a": 1}), (inspect.signature(C), (1, 2), {}), (inspect.signature(C), (), {"z": 1}), (inspect.signature(C.k), (), {})]: attempt(sig.bind, *args, **kwargs)
P = inspect.Parameter
attempt(P, "1", 0); attempt(P, "a", 9); attempt(P, "a", P.VAR_KEYWORD, default=1); attempt(inspect.Signature, [P("a", P.KEYWORD_ONLY), P("b", 1)]); attempt(s.replace, parameters=[P("n", 1).replace(default=1)], return_annotation=s.empty)
print(inspect.getfullargspec(f), inspect.getfullargspec(C().m), sorted(inspect.getcallargs(f, 1, 2, e=3).items()), inspect.get_annotations(D), inspect.unwrap(wrapper) is f)
print([inspect.getdoc(x) for x in (f, C, C.m, C().m, wrapper, C.p)], [n for n, _ in inspect.getmembers(C, inspect.isfunction)], type(inspect.getattr_static(C(), "p")))
tests = sorted(n for n in dir(inspect) if n.startswith("is") and n != "iskeyword")
for thing in [f, Base, C().m, C.k, C.p, len, str.split, math, C().m(1), f.__code__, inspect.currentframe(), (1).__add__]: print([n for n in tests if getattr(inspect, n)(thing)])
print(inspect.getsource(wrapper), inspect.getsourcelines(D), inspect.getsource(C.k), len(inspect.getsource(C)), inspect.getcomments(f), inspect.getmodule(C).__name__); attempt(inspect.getsource, len); attempt(inspect.getsource, int)
def where(a, *b): return [(i.function, i.lineno, i.code_context[0][:9]) for i in inspect.stack()], inspect.getargvalues(inspect.currentframe())
g = C().m(1); print(where(1), inspect.getgeneratorstate(g), next(g), inspect.getgeneratorstate(g), inspect.getclosurevars(wrapper)[2:])
def documented(a: int, b="x") -> bool:
    """Say what it does.

    And more."""
help(documented)
import logging
class Sink(logging.Handler):
    lines: list[str]
print(typing.get_type_hints(Sink))
