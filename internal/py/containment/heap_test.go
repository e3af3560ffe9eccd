package containment

import (
	"context"
	"runtime"
	"strconv"
	"testing"

	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/testing/hosttest"
)

const shapeHelpers = `
import array, asyncio, collections, csv, dataclasses, datetime, decimal, fractions, functools, hashlib, io, itertools
import json, pathlib, random, re, zlib

class Point:
    def __init__(self, x): self.x, self.y, self.label = x, x / 2, None

@dataclasses.dataclass(slots=True)
class Slotted:
    x: int
    y: int

class Text(str): pass

Pair = collections.namedtuple("Pair", "a b")
loop = asyncio.new_event_loop()

def generate(n): yield n
async def work(n): return n
def closure(n): return lambda: n

def caught(n):
    try: {}[n]
    except KeyError as error: return error

def appended(n):
    text = ""
    for _ in range(n): text += "twenty more letters."
    return text

def outgrown(make, add, remove):
    item = bytes(5000)
    container = make(item)
    for i in range(40): add(container, i)
    remove(container, item)
    return container

def filled(container, add, n):
    for i in range(n): add(container, i)
    return container
`

// shapes are expressions of n, with how many of each make a few megabytes.
var shapes = []struct {
	name, expression string
	count            int
}{
	{"floats", "n / 3", 100_000},
	{"short strings", "f'doc{n}'", 50_000},
	{"non-ASCII strings", "f'é{n}' * 30", 10_000},
	{"long strings", "str(n) * 5000", 200},
	{"appended strings", "appended(100)", 1000},
	{"split lines", "(f'{n} words in a line ' * 20).split()", 1000},
	{"bytes", "bytes(n % 200)", 20_000},
	{"bytearrays", "bytearray(n % 200)", 20_000},
	{"big ints", "3 ** (50 + n % 500)", 20_000},
	{"differences of big ints", "((1 << 9000) + 10**30) - (1 << 9000)", 20_000},
	{"complex numbers", "complex(n, 1)", 50_000},
	{"tuples", "(n, n + 1)", 30_000},
	{"lists", "[n] * (n % 10)", 20_000},
	{"grown lists", "[i for i in range(n % 100)]", 3000},
	{"outgrown lists", "outgrown(lambda item: [item], list.append, list.remove)", 1000},
	{"cleared lists", "outgrown(lambda item: [item], lambda *_: None, lambda items, _: items.clear())", 20_000},
	{"outgrown dicts", "outgrown(lambda item: {'a': item, item: 1}, dict.setdefault, lambda d, item: (d.pop('a'), d.pop(item)))", 1000},
	{"outgrown sets", "outgrown(lambda item: {item}, set.add, set.remove)", 1000},
	{"lists of changing sizes", "[i for i in range(n * 7 % 23) if i]", 10_000},
	{"wide ints", "2**63 + n, 2**70 + n", 30_000},
	{"generator expressions", "(i + n for i in range(3))", 10_000},
	{"records", "{'id': n, 'name': f'doc{n}', 'score': n / 2}", 20_000},
	{"small dicts", "{n: 1, -1: 2}", 10_000},
	{"large dicts", "{str(i): i for i in range(5000)}", 8},
	{"small sets", "{n, -1, -2}", 10_000},
	{"large sets", "set(range(5000))", 10},
	{"parsed JSON", `json.loads('{"id": 1, "tags": ["alpha", "beta"], "more": {"text": "some words"}}')`, 8000},
	{"instances", "Point(n)", 20_000},
	{"slotted instances", "Slotted(n, n)", 20_000},
	{"str subclass", "Text(n)", 20_000},
	{"named tuples", "Pair(n, n)", 20_000},
	{"classes", "type('C', (Point,), {'n': n})", 3000},
	{"closures", "closure(n)", 20_000},
	{"bound methods", "[].append", 20_000},
	{"generators", "generate(n)", 10_000},
	{"iterators", "zip(map(abs, [n]), enumerate('ab'), itertools.chain(range(3)))", 5000},
	{"exceptions", "caught(n)", 10_000},
	{"code", "compile(f'def f(a, b):\\n return [a + b * {n} for x in a if x.y]', 'f', 'exec')", 1000},
	{"tasks", "loop.create_task(work(n))", 5000},
	{"deques", "collections.deque(range(n % 100))", 2000},
	{"ordered dicts", "collections.OrderedDict.fromkeys(range(50))", 1000},
	{"counters", "collections.Counter('a few words')", 3000},
	{"caches", "filled(functools.lru_cache(500)(abs), lambda f, i: f(i), 500)", 50},
	{"arrays", "array.array('d', range(n % 100))", 5000},
	{"patterns", `re.compile(rf'(?P<a>\w+)[a-f]*{n}|x{{2,}}')`, 1000},
	{"matches", `re.match(r'(\w+) (\w+)', f'doc {n}')`, 10_000},
	{"dates", "datetime.datetime(2020, 1, 1) + datetime.timedelta(n)", 30_000},
	{"decimals", "decimal.Decimal(n) / 7", 20_000},
	{"fractions", "fractions.Fraction(n, 7)", 10_000},
	{"paths", "pathlib.PurePath('a', str(n))", 5000},
	{"text buffers", "filled(io.StringIO(), lambda f, i: f.write('a line\\n'), 100)", 2000},
	{"byte buffers", "filled(io.BytesIO(), lambda f, i: f.write(b'a line\\n'), 100)", 2000},
	{"CSV readers", "csv.reader(['a,b'])", 5000},
	{"hashes", "hashlib.sha256(b'a'), hashlib.sha3_256(), hashlib.blake2b()", 10_000},
	{"random generators", "random.Random(n)", 1000},
	{"compressors", "filled(zlib.compressobj(), lambda c, i: c.compress(b'abc'), 1)", 10},
}

func heapInUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestCountedMemoryIsCloseToTheHeap(t *testing.T) {
	for _, shape := range shapes {
		t.Run(shape.name, func(t *testing.T) {
			s := interp.New(new(hosttest.Host), budget.Limits{})
			s.Begin(context.Background())
			defer s.End()
			run := func(code string) (counted, heap, charged int64) {
				if _, err := s.Execute(code, "<shape>"); err != nil {
					t.Fatal(err)
				}
				return s.Live(), heapInUse(), s.Charged()
			}
			// The first one builds what all sessions share.
			countedBefore, heapBefore, chargedBefore := run(shapeHelpers + "make = lambda n: (" + shape.expression + ")\nfirst = make(1)")
			counted, heap, charged := run("data = list(map(make, range(" + strconv.Itoa(shape.count) + ")))")
			counted, heap, charged = counted-countedBefore, heap-heapBefore, charged-chargedBefore
			if ratio := float64(counted) / float64(heap); ratio < 0.75 || ratio > 1.25 {
				t.Errorf("counted %d bytes, %.2f times the %d on the heap", counted, ratio, heap)
			}
			// Charges decide when memory is counted, so too few would let a script pass its limit unseen.
			if ratio := float64(charged) / float64(heap); ratio < 0.75 {
				t.Errorf("charged %d bytes, %.2f times the %d on the heap", charged, ratio, heap)
			}
		})
	}
}
