def show(*calls):
    for call in calls:
        try:
            print(repr(call()))
        except Exception as e:
            print(type(e).__name__, e)


import copy
import io
import sys

for newline in (None, "", "\n", "\r", "\r\n"):
    s = io.StringIO("a\nb\r\nc\rd", newline=newline)
    print(repr(s.getvalue()), list(s), s.tell(), repr(s.newlines), s.write("é\r\n"), s.tell())
s = io.StringIO("añb€c\nxyz")
show(lambda: s.read(2), s.tell, lambda: s.write("12"), s.getvalue, lambda: s.readline(1), s.readline, lambda: s.seek(12),
     s.read, lambda: s.write("€"), s.getvalue, lambda: s.seek(1), lambda: s.write("€€"), lambda: s.seek(2), lambda: s.read(3),
     s.truncate, s.getvalue, lambda: s.truncate(2), s.tell, lambda: s.write("z"), s.getvalue, lambda: s.seek(0, 2),
     lambda: s.seek(-1), lambda: s.seek(1, 1), lambda: s.seek(0, 3), lambda: s.truncate(-1), lambda: s.write(b"x"),
     lambda: s.read("1"), s.fileno, s.isatty, s.detach, lambda: (s.encoding, s.errors, s.line_buffering, s.closed),
     lambda: io.StringIO(1), lambda: io.StringIO(newline="x"), lambda: io.StringIO(newline=1), lambda: io.StringIO(None).read(),
     lambda: io.StringIO("a\nb\nc\n").readlines(2), lambda: io.StringIO("a\nb\nc\n").readlines(3), lambda: s.writelines([1]),
     lambda: (copy.copy(s).getvalue(), copy.deepcopy(s).tell()))
s.close()
show(s.read, s.getvalue, s.tell, s.flush, s.readable, s.__enter__, lambda: next(s), s.__iter__, s.close)
b = io.BytesIO(b"ab\ncd")
space = bytearray(3)
show(b.readline, lambda: b.readinto(space), lambda: space, lambda: b.seek(-9, 1), lambda: b.write(memoryview(b"X")), lambda: b.seek(2, 2),
     lambda: b.write(bytearray(b"!")), b.getvalue, lambda: b.truncate(20), lambda: b.truncate(2), b.read, b.tell, lambda: b.write("x"),
     lambda: b.seek(-1), lambda: b.seek(0, 5), lambda: b.readinto(b"x"), lambda: io.BytesIO("x"), lambda: bytes(b.getbuffer()),
     lambda: list(io.BytesIO(b"a\n\nb")), lambda: copy.copy(b).getvalue(), b.close, b.read, b.flush, lambda: next(b))
view = (b := io.BytesIO(b"abc")).getbuffer()
view[0] = 65
view.release()
print(b.getvalue(), [isinstance(b, c) for c in (io.IOBase, io.RawIOBase, io.BufferedIOBase, io.TextIOBase, io.Reader, io.Writer)])


class Upper(io.StringIO):
    def __init__(self, text):
        super().__init__(text)
        self.lines = 0

    def readline(self, size=-1):
        self.lines += 1
        return super().readline(size).upper()


class Counter(io.RawIOBase):
    left = b"one\ntwo\r\nthr\xc3\xa9e"

    def readable(self):
        return True

    def readinto(self, space):
        n = min(len(space), 2, len(self.left))
        space[:n], self.left = self.left[:n], self.left[n:]
        return n


class Tee(io.TextIOBase):
    def write(self, text):
        print("tee", repr(text))


u = Upper("a\nb")
print(list(u), u.lines, list(Counter()), Counter().read(), io.BufferedReader(Counter()).read(5), list(io.TextIOWrapper(io.BufferedReader(Counter()))))
with Tee() as tee:
    print(1, file=tee)
    tee.writelines("ab")
    show(tee.read, tee.tell, tee.readable, lambda: io.BufferedWriter(Counter()), lambda: io.TextIOWrapper(io.BufferedReader(Counter())).tell())
print(tee.closed, io.UnsupportedOperation.__mro__)
d = io.IncrementalNewlineDecoder(None, True)
print([d.decode(p) for p in ("a\r", "\nb\r", "c\n")], d.newlines)
print(isinstance(sys.stdout, io.TextIOBase), flush=True)
sys.stdout = io.TextIOWrapper(sys.stdout.detach(), encoding="utf-8", line_buffering=True)
print("rewrapped é")
