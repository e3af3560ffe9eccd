"""co_names, which scripts read to check a formula before they evaluate it."""

for source in "1 + 2", "price * qty + price", "math.sqrt(x).real", "f(a, key=b)['item']", "f'{a.b!r:{width}}'", "x.__class__.__base__", "(y := z)", "[n.a for n in rows if n]":
    print(source, sorted(compile(source, "<formula>", "eval").co_names))
for source in "import os.path", "from a.b import c as d", "a.b = c; del e, f.g", "total += row.cost":
    print(source, sorted(compile(source, "<script>", "exec").co_names))


def function(parameter):
    global counter
    local = len(parameter.items())
    counter = local


print(sorted(function.__code__.co_names))
