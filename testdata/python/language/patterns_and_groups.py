class Point:
    __match_args__ = ("x", "y")
    def __init__(self, x, y): self.x, self.y = x, y
class Limits: LOW = 1
def classify(v):
    match v:
        case None | True: return "singleton"
        case Limits.LOW | -2 | 1 + 2j | "s" | b"b": return "value"
        case int(n) if n > 100: return f"big {n}"
        case str() | float() as other: return f"other {other}"
        case []: return "empty"
        case [Point(0, y) | Point(y, 0)]: return f"axis {y}"
        case [first, *_, "end"]: return f"ends {first}"
        case (a, [b, *c], *d): return f"nested {a} {b} {c} {d}"
        case [_, _]: return "two"
        case {"kind": "a", "n": int() as n, **rest}: return f"a {n} {rest}"
        case {"kind": _}: return "kind"
        case {}: return "mapping"
        case Point(x=1, z=_): return "never"
        case Point(x, y=y): return f"point {x} {y}"
    return "nothing"
for v in [None, True, 1, -2, 1 + 2j, b"b", 101, 5, "text", 2.5, (), [Point(0, 3)], [Point(4, 0)], [1, 2, "end"], (1, [2, 3], 4), range(2),
          {"kind": "a", "n": 1, "z": 2}, {"kind": "a"}, {1: 2}, Point(1, 2), {1}, iter([])]:
    print(classify(v))
for source in ["case Point(1, 2, 3)", "case Point(1, x=1)", "case classify()", "case {Limits.LOW: _, 1: _}"]:
    try:
        exec(f"for v in (Point(1, 2), {{1: 1, 2: 2}}):\n match v:\n  {source}: pass")
    except Exception as e:
        print(type(e).__name__, e)

def run(exception, handle):
    try:
        try:
            raise exception
        except* ValueError as g:
            print("values", repr(g))
            if handle is None: raise
            handle(g)
        except* (KeyError, OSError) as g:
            print("lookups", repr(g))
        else:
            print("else")
        finally:
            print("finally")
    except BaseException as e:
        print("escaped", repr(e))
def again(g): raise
def fresh(g): raise RuntimeError("fresh")
for handle in (id, None, again, fresh):
    run(ExceptionGroup("all", [ValueError(1), ExceptionGroup("inner", [TypeError(2), ValueError(3), KeyError(4)])]), handle)
    run(ExceptionGroup("only", [ValueError(1)]), handle)
    run(ValueError("naked"), handle)
    run(TypeError("other"), handle)
try:
    try: raise ValueError
    except* ExceptionGroup: pass
except TypeError as e: print(e)
