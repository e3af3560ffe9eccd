import io, linecache, re, sys, traceback as tb
def clean(parts):
    text = re.sub(r'File "[^"<]*"', "File", "".join(parts))
    print(re.sub(r"(?m)^[ |]*(~[~^]*|\^+~[~^]*)\n", "", text))
def fail(n):
    if n: fail(n - 1)
    raise KeyError("k")
def caught(f, *a):
    try:
        f(*a)
    except BaseException as e: return e
def chained():
    try:
        fail(0)
    except KeyError as e:
        raise ValueError("v") from e
e = caught(fail, 6); e.add_note("one\ntwo")
clean(tb.format_exception(e)); clean(tb.format_exception(type(e), e, e.__traceback__, limit=1)); clean(tb.format_tb(e.__traceback__, -1))
print(tb.format_exception_only(e), [(f.name, f.lineno, f.line) for f in tb.extract_tb(e.__traceback__)][-2:])
clean(tb.format_exception(caught(chained))); clean(tb.format_exception(caught(chained), chain=False))
g = ExceptionGroup("g", [caught(chained), ExceptionGroup("h", [TypeError(1), OSError(2, "x")])])
clean(tb.format_exception(g)); print(tb.format_exception_only(g, show_group=True))
clean(tb.TracebackException.from_exception(g, max_group_width=1).format(chain=False)); clean(tb.TracebackException.from_exception(g, max_group_depth=1).format(chain=False))
print(tb.format_exception_only(caught(compile, "a = (1 +* 2)", "<x>", "exec")), tb.format_exception_only(caught(lambda: [].apend)))
print(tb.format_exc(), tb.format_exception(None), repr(caught(tb.format_exception, 3)), repr(caught(tb.format_exception, e, e)))
t = tb.TracebackException.from_exception(caught(chained)); print(t.exc_type_str, str(t), t.__cause__.exc_type_str, len(t.stack), t.exceptions)
def where(): return [(f.name, f.lineno) for f in tb.extract_stack()], tb.format_stack(limit=1)[0].split("\n")[1][:20]
print(where(), tb.format_list([("f", 1, "n", "src")]), tuple(tb.FrameSummary("f", 1, "n")))
class Bad(Exception):
    def __str__(self): raise TypeError
out = io.StringIO(); tb.print_exception(Bad(), file=out); print(out.getvalue())
with open("lines.txt", "w") as f: f.write("a\nb")
print([linecache.getline("lines.txt", n) for n in range(4)], linecache.getline("absent", 1))
