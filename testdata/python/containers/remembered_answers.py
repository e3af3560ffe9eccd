"""What is remembered so that it need not be worked out again must stay right."""
import struct

# A large key that is only looked up is used again for the next one.
table = {tuple([i] * 30): i for i in range(3000)}
def look_up(a):
    return table.get((a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a))
print(all(look_up(i) == i for i in range(3000)))
keys = [tuple(range(i, i + 60)) for i in range(600)]
print(sum(map(hash, keys)), sum(map(hash, keys)), sum(map(hash, reversed(keys))))

view = memoryview(b"abcdef")
print(hash(view) == hash(b"abcdef"), hash(view[1:]) == hash(b"bcdef"))

class A: pass
class B: pass
class C(A): pass
print(A.__subclasses__(), B.__subclasses__())
class D(A, B): pass
C.__bases__ = (B,)
print(A.__subclasses__(), sorted(c.__name__ for c in B.__subclasses__()))

data = bytearray(b"\1\2\3")
records = struct.iter_unpack("b", data)
data[1] = 9
print(list(records))

for size in 0, 255, 256, 257, 512:
    left = bytearray(size)
    print([(left < right, left == right, left > right) for right in (bytes(size), bytes(size + 1), bytearray(size) + b"a", bytes(size // 2), b"\1")])

class Text(str): pass
print([type(x).__name__ for x in (f"{Text('a')}", "%s" % "a", "{}".format("a"))][1:], f"{Text('a')}", "aB".isupper(), "1A".isupper(), "1".islower())

def f():
    """  first
	  tabbed	on
          spaced

    	"""
    type T = int
print(repr(f.__doc__), "f" in f.__code__.co_names)
