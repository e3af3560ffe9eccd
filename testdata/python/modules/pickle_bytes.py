# Pickles have CPython's bytes, at the edges of batches and frames too, and damaged ones its errors.
import collections
import dataclasses
import io
import pickle
from zlib import crc32


@dataclasses.dataclass
class Order:
    number: int
    lines: list


class Slotted:
    __slots__ = ("a",)


class Table(dict):
    pass


slotted = Slotted()
slotted.a = 1
loop = ([],)
loop[0].append(loop)
samples = [None, "é\ud800", b"", 1.5, [0, 255, 256, 65536, -1, 2**31, -(2**31) - 1, -(2**39), 2**63 - 1, -(2**63), 2**63, -(2**3000)]]
samples += [(), (1, 2, 3, 4), frozenset([1]), bytearray(b"ab"), "x" * 70_000, [b"y" * 70_000, 1], list(range(60_000))]
samples += [Order(1, [Order(2, [])]), Order, len, range(3)]
for size in (0, 1, 2, 1001):
    samples += [list(range(size)), dict.fromkeys(range(size)), set(range(size)), Table.fromkeys(range(size)), collections.deque(range(size))]
for sample in samples:
    data = [pickle.dumps(sample, protocol) for protocol in (4, 5)]
    print(type(sample).__name__, [(len(each), crc32(each)) for each in data], all(pickle.loads(each) == sample for each in data))

copy = pickle.loads(pickle.dumps([loop, slotted, ..., NotImplemented, ...]))
print(copy[0][0][0] is copy[0], copy[1].a, copy[2:])
chain = None
for number in range(2000):
    chain = Order(number, chain)
print(pickle.loads(pickle.dumps(chain)).lines.number)

file = io.BytesIO()
pickler, shared = pickle.Pickler(file), [1]
for part in (shared, "x" * 70_000, shared):
    pickler.dump(part)
print(len(pickler.memo.copy()))
file.write(b"(lp0\nI1\naL2L\naVthree\np1\nag1\naF4.5\na.rest")
file.seek(0)
unpickler = pickle.Unpickler(file)
print([len(unpickler.load()) for _ in range(2)], unpickler.load(), pickle.load(file), file.read())

for data in [b"", b"K", b"N", b".", b"(.", b"t.", b"]e.", b"(a.", b"}(Nu.", b"h\x01.", b"\x80\x09", b"\xff", b"?", b"X\xff\xff\xff\x7f", b"I1",
             b"NN\x93.", b"NN\x81.", b"NNR.", b"]K\x01b.", b"\x95\xff\0\0\0\0\0\0\0N.", "text"]:
    try:
        pickle.loads(data)
    except Exception as error:
        print(type(error).__name__, error)
