import io, logging, logging.config, logging.handlers, os, sys, warnings
def attempt(f):
    try: print(f())
    except Exception as e: print(type(e).__name__, e)
logging.basicConfig(stream=sys.stdout, level="INFO")
logging.info("hi %s %d", "a", 2); logging.debug("no"); logging.log(25, "%(a)s", {"a": 1}); logging.error({"x": 1})
c = logging.getLogger("a.b.c"); a = logging.getLogger("a"); print(c.parent, a.parent, list(logging.root.manager.loggerDict))
b = a.getChild("b"); print(c.parent, a.getChildren(), c.getEffectiveLevel(), logging.root.handlers, logging.lastResort, logging.NullHandler())
for fmt, style in [("%(levelname)-8s|%(funcName)s:%(lineno)d %(module)s %(message)s %(who)s", "%"), ("{name:>6} {levelno} {message!r} {who}", "{"), ("$name ${message} $who", "$")]:
    h = logging.StreamHandler(sys.stdout); h.setFormatter(logging.Formatter(fmt, style=style, defaults={"who": "-"})); b.handlers = [h]; b.propagate = False
    def speak(): c.warning("w"); c.critical("c", extra={"who": "me"}, stacklevel=2); logging.LoggerAdapter(c, {"who": "ad"}).info("i %s", 1)
    speak()
h.addFilter(lambda r: r.msg != "x"); h.addFilter(logging.Filter("a.b.c")); c.info("x"); b.info("y"); c.info("z")
logging.disable(logging.WARNING); c.warning("off"); c.error("on"); logging.disable(0)
r = logging.makeLogRecord({"msg": "m %s", "args": (1,), "created": 86400.25, "msecs": 250.0}); print(r, list(vars(r)))
print(logging.Formatter("%(asctime)s %(message)s").format(r), logging.Formatter("{asctime}", "%H.%M", "{").format(r))
a.error("e", exc_info=ValueError("v")); a.exception("none")
for f in [lambda: a.setLevel("x"), lambda: a.setLevel(None), lambda: a.log("x", "m"), lambda: logging.getLogger(3), lambda: logging.Formatter("x"), lambda: logging.Formatter("x", style="{"),
          lambda: logging.Formatter("{a", style="{"), lambda: logging.Formatter("$", style="$"), lambda: logging.Formatter(style="x"), lambda: a.error("m", extra={"name": 1}),
          lambda: a.error("m", foo=1), lambda: logging.Formatter("%(no)s").format(r), lambda: logging.Handler().emit(r), lambda: logging.basicConfig(force=True, stream=1, filename="f"),
          lambda: (logging.getLevelName(10), logging.getLevelName("WARN"), logging.getLevelName(7), logging.getLevelNamesMapping())]: attempt(f)
logging.basicConfig(filename="log.txt", force=True, format="%(message)s"); logging.warning("to file"); print(open("log.txt").read())
sys.stderr = io.StringIO(); logging.warning("%d", "x"); lines = sys.stderr.getvalue().splitlines(); print(lines[0], lines[-2:]); sys.stderr = sys.__stderr__
rot = logging.handlers.RotatingFileHandler("r.log", maxBytes=12, backupCount=2); b.handlers = [logging.handlers.MemoryHandler(3, target=rot)]
for i in range(10): b.info("n %d", i)
print({n: open(n).read() for n in sorted(os.listdir()) if n.startswith("r.")}); b.handlers[0].close()
logging.config.dictConfig({"version": 1, "formatters": {"f": {"format": "{name}>{message}", "style": "{"}}, "handlers": {"h": {"class": "logging.StreamHandler", "stream": "ext://sys.stdout", "formatter": "f", "level": "INFO"}},
                           "loggers": {"a.b": {"level": "DEBUG", "handlers": ["h"]}}, "root": {"handlers": ["h"]}})
c.info("configured"); c.debug("no"); print(a.disabled, logging.getHandlerNames())
attempt(lambda: logging.config.dictConfig({"version": 1, "handlers": {"h": {"class": "no.Such"}}}))
