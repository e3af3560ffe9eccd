import array, copy


def show(lines):
    for line in lines.strip().split("\n"):
        try:
            result = ascii(eval(line))
        except Exception as e:
            result = ascii(f"{type(e).__name__}: {e}")
        print(line, "->", result)


def after(start, statement):
    names = {"b": bytearray(start)}
    exec(statement, names)
    return names["b"]


class Packet:
    def __bytes__(self):
        return b"packet"


class Buffer(bytearray):
    pass


class Frozen(bytes):
    pass


view = memoryview(b"abcdefgh")
grid = view.cast("B", (2, 4))
show(r'''
bytes(), bytes(2), bytes([1, 255]), bytes("\xe9", "latin-1"), bytes(Packet()), bytes(range(3)), bytes(view[::-2])
bytearray(b"'"), bytearray(b"'\""), b"'", Buffer(b"a"), Frozen(b"a"), type(Frozen.fromhex("61")), copy.copy(Buffer(b"a"))
bytes(-1)
bytes([256])
bytearray([256])
bytes("a")
bytes(1, "ascii")
bytes(1.5)
bytes(["a"])
b"a" + "a"
b"a" + bytearray(b"b"), bytearray(b"a") + view[:1], b"a" == bytearray(b"a"), b"a" < bytearray(b"b"), b"a" == "a", b"ab" == view[:2]
b"a"[1]
b"a"["a"]
bytearray()[0]
"a" in b"a"
256 in b"a"
b"a".find("a")
b"a".index(98)
b"a".startswith("a")
b"a".split("a")
b"a".center(3, "a")
b"a".center(3, b"ab")
b"".join(["a"])
b"abcde".hex(), b"abcde".hex(":"), b"abcde".hex(b" ", 2), b"abcde".hex("-", -2), b"".hex(":"), bytes.fromhex(" 61 6A")
bytes.fromhex("6")
bytes.fromhex("6 1")
bytes.fromhex(1)
b"a".hex("ab")
b"abc".translate(bytes.maketrans(b"a", b"z"), b"c"), bytearray(b"abc").translate(None, delete=b"a")
b"a".translate(b"a")
hash(bytearray())
after(b"abc", "b[1] = 65; b.append(1); b.insert(-1, 2); b.extend([3]); b += b'xa'; b.reverse(); b.remove(97); b.pop(0)")
after(b"abcdefg", "del b[::2]"), after(b"abcdefg", "del b[5:0:-3]"), after(b"abcd", "b[::-2] = b'xy'"), after(b"abc", "b[2:1] = b")
after(b"abc", "b *= 3"), after(b"abc", "b.resize(1); b.resize(3)"), after(b"abcd", "b[:2] = b'x'"), after(b"abc", "b.clear()")
after(b"abc", "b[::2] = b'x'")
after(b"abc", "b[:] = 1")
after(b"abc", "b[0] = b'a'")
after(b"abc", "b += 'a'")
after(b"abc", "b.extend('a')")
after(b"abc", "b.extend(1)")
after(b"", "b.pop()")
after(b"a", "b.remove(1)")
after(b"abcd", "m = memoryview(b); m[0] = 65; m[2:] = m[:2]; m[::-3] = b'xy'"), after(bytes(4), "memoryview(b).cast('h')[1] = -2")
after(b"a", "memoryview(b)[0] = 256")
after(b"a", "memoryview(b)[:] = b'ab'")
after(b"a", "with memoryview(b) as m: pass\nm[0]")
view[1], view[-1], view[1:6:2].tolist(), view[9:].tobytes(), view.hex(), view.nbytes, view[::2].strides, view.obj, view.index(99)
view.cast("I").tolist(), view.cast("c")[0], hash(view) == hash(b"abcdefgh"), str(view, "ascii"), 97 in view, list(reversed(view[:2]))
memoryview(array.array("d", [1, 2])).format, memoryview(array.array("i", [97])) == b"a"
grid.tolist(), grid[1, -1], len(grid), grid.shape, grid.strides, grid[1:].tolist(), grid.f_contiguous, grid == view, bytes(grid)
grid[0]
grid[0, 4]
grid[0, 0, 0]
view.cast("B", [3, 3])
view.cast("B", [0])
view[8]
view.__setitem__(0, 1)
view[1:].cast("I")
memoryview("a")
''')
