import io
import sys


def show(source):
    try:
        print(source, "=>", repr(eval(source)))
    except BaseException as e:
        print(source, "=>", repr(e), getattr(e, "code", ""))


for line in r"""
sys.version_info[:2], sys.version_info >= (3, 8), sys.version_info.major, sys.version[:4], sys.hexversion >> 16
sys.float_info, sys.int_info, sys.hash_info.modulus, sys.maxsize, sys.maxunicode, sys.byteorder, sys.flags.optimize
sys.stdout, sys.stdout.encoding, sys.stderr.errors, sys.stdout.isatty(), sys.stderr.fileno(), sys.stdout is sys.__stdout__
[sys.getsizeof(x) for x in (None, 1, 2**64, 1.0, "", "€", "😀", b"", [], [1], (1,), {}, {1: 1}, {"a": 1}, set(), object())]
sys.setrecursionlimit(0)
sys.setrecursionlimit(5000), sys.getrecursionlimit()
sys.set_int_max_str_digits(5)
sys.set_int_max_str_digits(0), sys.get_int_max_str_digits(), len(str(10**5000))
sys.intern(1)
sys.intern("-".join("ab")) is sys.intern("-".join("ab"))
sys.stdout.write(1)
sys.stdout.write("é\n"), sys.stdout.writelines(["a", "\n"])
sys.stdout.write("\ud800")
sys.stdout.flush(), sys.stdout.buffer.write(b"\xc3"), sys.stdout.buffer.write(b"\xa9\n"), sys.stdout.reconfigure(encoding="UTF-8")
sys.stdout.read()
isinstance(sys.stdout, io.TextIOBase), isinstance(sys.stdout.buffer, io.IOBase), sys.stdout.writable()
type(sys.version_info)()
sys.exit()
sys.exit(3)
sys.exit("failed")
sys.exc_info(), sys.exception()
sys.modules["sys"] is sys, "json" in sys.stdlib_module_names, type(sys.argv), type(sys.path), sys.implementation.version.minor
sys._getframe().f_back.f_code.co_name
""".strip().splitlines():
    show(line)

try:
    1 / 0
except ZeroDivisionError as e:
    print(sys.exception() is e, sys.exc_info()[0], sys.exc_info()[2].tb_lineno)
sys.stdout, sys.stdin = io.StringIO(), io.StringIO("typed\n")
print(input("prompt: "))
captured, sys.stdout = sys.stdout, sys.__stdout__
print(repr(captured.getvalue()))
