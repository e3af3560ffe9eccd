import ast, operator as op

OPS = {ast.Add: op.add, ast.Mult: op.mul, ast.USub: op.neg, ast.Pow: op.pow}


def ev(n, env):
    match n:
        case ast.Expression(body):
            return ev(body, env)
        case ast.Constant(value=int() | float() as v):
            return v
        case ast.Name(id=i):
            return env[i]
        case ast.BinOp(l, o, r):
            return OPS[type(o)](ev(l, env), ev(r, env))
        case ast.UnaryOp(o, x):
            return OPS[type(o)](ev(x, env))
    raise ValueError(ast.dump(n))


print(ev(ast.parse("-x**2+3*.5", mode="eval"), {"x": 2}), ast.literal_eval("{'a': (1, None), 'b': {1}}"))
for s in "f(1)", "1 +":
    try:
        ev(ast.parse(s, mode="eval"), {})
    except (ValueError, SyntaxError) as e:
        print(e)


class V(ast.NodeVisitor):
    def visit_FunctionDef(s, n):
        print(n.name, n.lineno, n.end_lineno, ast.get_docstring(n), ast.unparse(n.args))
        s.generic_visit(n)


V().visit(ast.parse('def a(x:int=1,*y):\n "d"\n def b(): pass'))
print(eval("a+b", {"__builtins__": {}}, {"a": 1, "b": 2}), compile("a+b.c", "s", "eval").co_names)
