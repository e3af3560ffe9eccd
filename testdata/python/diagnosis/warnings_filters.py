import io, os, sys, warnings
def attempt(f):
    try: print(f())
    except Exception as e: print(type(e).__name__, e)
def show(log): print([(type(w.message).__name__, str(w.message), w.lineno) for w in log])
def inner(level): warnings.warn("deep", FutureWarning, stacklevel=level)
for action in "default always once module ignore all".split():
    with warnings.catch_warnings(record=True, action=action) as log:
        for _ in range(2): warnings.warn("a")
        warnings.warn("a"); inner(1); inner(2); warnings.warn(RuntimeWarning("r", 1))
    show(log)
with warnings.catch_warnings(record=True) as log:
    warnings.filterwarnings("ignore", "SKIP", UserWarning); warnings.filterwarnings("error", category=SyntaxWarning, module="__main")
    warnings.warn("skip me"); warnings.warn("keep"); warnings.warn("d", DeprecationWarning); warnings.warn("p", PendingDeprecationWarning)
    attempt(lambda: warnings.warn("boom", SyntaxWarning))
    warnings.warn_explicit("x", UserWarning, "f.py", 7)
show(log); print(log[-1], warnings.filters)
for f in [lambda: warnings.warn("a", int), lambda: warnings.warn("a", 3), lambda: warnings.simplefilter("x"), lambda: warnings.filterwarnings("error", 1),
          lambda: warnings.filterwarnings("error", category=int), lambda: warnings.simplefilter("error", lineno=-1), lambda: warnings.deprecated(1),
          lambda: warnings.deprecated("m")(3), lambda: warnings.formatwarning("m", UserWarning, "none.py", 3, " src ")]: attempt(f)
sys.stderr = io.StringIO()
warnings.warn("shown")
print(sys.stderr.getvalue().split(".py")[1]); sys.stderr = sys.__stderr__
@warnings.deprecated("old class")
class Old:
    def __init__(self, x): self.x = x
with warnings.catch_warnings(record=True, action="always") as log:
    class New(Old): pass
    print(Old(1).x, New(2).x, Old.__deprecated__)
show(log)
