import ast, copy
def attempt(f, *a, **k):
    try: print(repr(f(*a, **k)))
    except Exception as e: print(type(e).__name__, e)
for text in [" {'a': [1, -2.5, (3,), {4}, set(), None, ...], b'b': -1+2j, 10**0: 1}", "\n[1_0, 'a' 'b', +1, 123456789012345678901234567890, {}, -1-2j, True]", "x", "f(1, 2, 3)", "1 + 2", "--1", "-'a'", "{**a}", "{[]: 1}", "[1,", "", "a = 1", "f'{1}'", b"1", None, ast.parse("[1, -2]", mode="eval"), ast.Name("n")]:
    attempt(ast.literal_eval, text)
source = '''"""Doc."""
import a.b as c, d
from ..e import f as g
@deco(1, *a, k=2, **b)
async def fn[T: int = str, *Ts, **P](a, /, b: int = 1, *c, d, e=2, **f) -> None:
    'it\\'s'
    global x
    async with a as (b, c), d:
        async for i, *j in await k:
            yield i
    x: int = lambda a, *, b=1: a if b else (yield)
    del a[1:2, ::3], b.c
class K(B, metaclass=M):
    x = y = (1, [2], {3}, {4: 5, **z}, ())
    x **= -(a + b) * c ** (d ** e) // ~f - (g - h)
while not a and (b or c) and d < e is not f:
    if (n := 1): break
    elif b: continue
    else: pass
try: raise E from None
except (A, B) as e: assert a, b
except: pass
else: print(f"a{b!r:>{w}}'{{", t"{x}\\n", f"{d['k']}", 1e999, u'x', 1 .real)
finally: [x for x in y if z], {k: v async for k, v in w}, sum(x for x in y)
match a:
    case [1, *_] | {"k": None, **r} if r: pass
    case P(x, y=(2 | 3) as z): pass
type A[T] = list[T]
'''
tree = ast.parse(source); print(ast.dump(tree)); print(ast.unparse(tree)); print(ast.compare(tree, ast.parse(ast.unparse(copy.deepcopy(tree)))))
small = ast.parse("x = f(a, [])\ndef g(): return"); print(ast.dump(small, indent=1), ast.dump(small, False), ast.dump(small.body[0].targets[0], include_attributes=True), ast.dump(small.body[1], show_empty=True), small)
print([type(n).__name__ for n in ast.walk(small)], ast.get_docstring(tree), ast.get_source_segment(source, tree.body[4].body[1].value), ast.BinOp._fields, ast.increment_lineno(small, 2).body[1].end_lineno)
class Double(ast.NodeTransformer):
    def visit_Constant(self, node): return ast.BinOp(node, ast.Mult(), ast.Constant(2))
print(eval(compile(ast.fix_missing_locations(Double().visit(ast.parse("1 + 2 ** 3", mode="eval"))), "<t>", "eval")), compile("1", "f", "eval", ast.PyCF_ONLY_AST))
attempt(ast.parse, "def (", "name.py"); attempt(compile, small, "f", "eval"); attempt(ast.Name, 1, 2, 3); attempt(ast.dump, 1)
