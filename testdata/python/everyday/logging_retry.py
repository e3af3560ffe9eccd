import logging, sys, functools, time, traceback, warnings, contextlib, io

logging.basicConfig(
    level=logging.DEBUG, stream=sys.stdout, format="%(levelname)-8s %(name)s:%(funcName)s:%(lineno)d %(message)s"
)
log = logging.getLogger(__name__)


def retry(n=3, exc=(ValueError,)):
    def deco(f):
        @functools.wraps(f)
        def w(*a, **k):
            for i in range(n):
                try:
                    return f(*a, **k)
                except exc as e:
                    log.warning("try %d/%d %s: %r", i + 1, n, f.__qualname__, e)
                    last = e
            raise RuntimeError("gave up") from last

        return w

    return deco


@retry(2)
def p(x: str, *, base: int = 10) -> int:
    """Parse."""
    return int(x, base)


try:
    p("1.5")
except RuntimeError as e:
    e.add_note("row 3")
    print(
        traceback.format_exception_only(e),
        e.__cause__,
        [(f.name, f.lineno, f.line) for f in traceback.extract_tb(e.__traceback__)],
    )
import inspect

print(inspect.signature(p), p.__doc__, inspect.getsource(p))
with contextlib.redirect_stdout(io.StringIO()) as o, warnings.catch_warnings(record=True) as ws:
    warnings.warn("x", DeprecationWarning)
    print("hid")
print(o.getvalue(), [str(w.message) for w in ws])
