def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except Exception as e:
            print(expression, "!!", type(e).__name__, e)


def run(statement):
    try:
        exec(statement, globals())
    except Exception as e:
        print(statement.splitlines()[0], "!!", type(e).__name__, e)


class Custom(OSError):
    def __init__(self, path):
        super().__init__(2, "gone", path)


class Group(ExceptionGroup):
    def derive(self, excs):
        return Group(self.message, excs)


def caught(statement):
    try:
        exec(statement)
    except BaseException as e:
        return e


nested = ExceptionGroup("outer", [ValueError(1), Group("inner", [KeyError(2), ValueError(3)])])
nested.add_note("note")
error = ValueError()
show(*r"""
ValueError(); ValueError(1, 2); str(ValueError(1, 2)); str(KeyError("k")); ValueError(a=1); ValueError(1).__reduce__(); error.add_note(1); setattr(error, "args", "ab") or error
setattr(error, "__cause__", 1); setattr(error, "__cause__", None) or error.__suppress_context__; error.with_traceback(1); delattr(error, "__context__"); error.__setstate__({"a": 1}) or vars(error)
StopIteration(1, 2).value; StopIteration().value; SystemExit(1, 2).code; SystemExit().code; ImportError("m", name="n").name; ImportError("m").msg; ImportError(x=1); ImportError("m", path="p").__reduce__()
caught("nothing").name; caught("(1).x").obj; AttributeError("m", name="n").__reduce__(); caught("1/0").__traceback__.tb_next.tb_frame.f_code.co_name; caught("1/0").__traceback__.tb_next.tb_lineno
OSError(2, "x"); str(OSError(13, "x", "f", None, "g")); OSError(99, "x", "f").args; OSError("x").errno; OSError(2, "x", "f").__reduce__(); str(Custom("p")); BlockingIOError(11, "x", 5).characters_written
str(SyntaxError("m", ("d/f.py", 1, 2, "t"))); SyntaxError("m", ("f", 1)); SyntaxError("m").lineno; caught("1 +").msg; caught("1 +").lineno
str(UnicodeEncodeError("ascii", "aé", 1, 2, "r")); str(UnicodeDecodeError("utf-8", b"\xff\xfe", 0, 2, "r")); str(UnicodeTranslateError("a", 0, 1, "r")); UnicodeDecodeError("a"); caught("b'\\xff'.decode()").start
nested; str(nested); nested.split(ValueError); nested.subgroup(lambda e: e.args == (2,)); nested.subgroup(OSError); nested.split(KeyError)[0].__notes__; nested.split(1); nested.split(Exception)[0] is nested
BaseExceptionGroup("m", (error,)); BaseExceptionGroup("m", [SystemExit()]); ExceptionGroup("m", [SystemExit()]); Group("m", [SystemExit()]); ExceptionGroup("m", []); ExceptionGroup("m", [1]); ExceptionGroup("m", {1})
""".replace("\n", "; ").strip("; ").split("; "))
