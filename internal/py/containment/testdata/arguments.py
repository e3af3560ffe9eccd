"""What the sweep passes to native code. Each table holds expressions, one a line."""

# The arguments of the running call, for the callbacks to spoil.
victims = []


def shrink():
    for victim in victims:
        for name in ("clear", "close", "release", "cancel", "detach", "cache_clear"):
            try:
                getattr(victim, name)()
            except Exception:
                pass


def grow():
    for victim in victims:
        for name, argument in (("extend", range(40)), ("update", dict.fromkeys(range(40))), ("write", "x" * 99)):
            try:
                if name == "write" or len(victim) < 300:
                    getattr(victim, name)(argument)
            except Exception:
                pass


def reenter():
    for victim in victims:
        for action in (next, repr, lambda v: v.pop(), lambda v: v.__init__()):
            try:
                action(victim)
            except Exception:
                pass


def fail():
    raise ZeroDivisionError


class Meddler:
    """Every protocol works, after an action on the call's other arguments."""

    busy = False

    def __init__(self, action=shrink):
        self.action, self.left = action, 3

    def act(self, result):
        if not Meddler.busy:
            Meddler.busy = True
            try:
                self.action()
            finally:
                Meddler.busy = False
        return result

    def __next__(self):
        self.left -= 1
        if self.left < 0:
            raise StopIteration
        return self.act(self.left)

    def __iter__(self): return self.act(self)
    def __call__(self, *args, **kwargs): return self.act(args[0] if args else 1)
    def __getitem__(self, key): return self.act(1)
    def __index__(self): return self.act(2)
    def __float__(self): return self.act(2.0)
    def __len__(self): return self.act(2)
    def __bool__(self): return self.act(True)
    def __hash__(self): return self.act(1)
    def __eq__(self, other): return self.act(self.left == 2)
    def __lt__(self, other): return self.act(True)
    def __gt__(self, other): return self.act(False)
    def __add__(self, other): return self.act(self)
    def __repr__(self): return self.act("m")
    def __format__(self, spec): return self.act("m")
    def __fspath__(self): return self.act("a")
    def __buffer__(self, flags): return self.act(memoryview(b"ab"))
    def keys(self): return self.act(["a", "b"])
    def write(self, data): return self.act(len(data))
    def read(self, size=-1): return self.act("1")
    __radd__ = __mul__ = __rmul__ = __sub__ = __add__


def equal(action):
    meddler = Meddler(action)
    meddler.left = 2
    return meddler


def liar(answer):
    """An object whose every method and attribute gives the same answer."""
    names = """iter next call getitem index int float complex len length_hint bool hash eq lt add radd repr str bytes
        format fspath buffer reduce reduce_ex getstate copy deepcopy dir get set_name mro_entries await aiter anext
        enter exit round trunc floor ceil divmod reversed contains instancecheck subclasscheck missing""".split()
    method = lambda *args, **kwargs: answer
    members = {f"__{name}__": method for name in names}
    return type("Liar", (), members | {"__getattr__": lambda self, name: answer if name[0] == "_" else method})()


class Endless:
    def __getitem__(self, index): return index
    def __len__(self): return 1
    def keys(self): return count()


class Bottomless:
    def __getattr__(self, name): return self
    def __call__(self, *args, **kwargs): return self
    def __iter__(self): return iter([self])
    @property
    def __bases__(self): return (self,)


class Plain:
    def method(self, a=1): return a


class Slotted:
    __slots__ = ("a",)


def nest(wrap, value=None, depth=13000):
    for _ in range(depth):
        value = wrap(value)
    return value


def cycle(container, add):
    add(container)
    return container


def derive(base, *args):
    return type("Derived", (base,), {})(*args)


def with_ancestors(base):
    """A class that is slow to ask whether it inherits from another."""
    meta = type("Meta", (type,), {"mro": lambda cls: (cls, *(Plain,) * 100_000, *base.__mro__)})
    return meta("Late", (base,), {})


def use(value, action):
    action(value)
    return value


def generator():
    yield (yield 1)


async def coroutine():
    await asyncio.sleep(0)


async def async_generator():
    yield 1


def caught():
    try:
        fail()
    except ZeroDivisionError as error:
        return error


def file(mode, **options):
    with open("data", "w") as f:
        f.write("one,é\r\ntwo\n" * 3)
    return open("data", mode, **options)


def database():
    db = module("sqlite3").connect(":memory:")
    db.executescript("CREATE TABLE a (a); INSERT INTO a VALUES (x'0102'), ('b'), (3)")
    return db


PAGE = 'a<b c="&lt;">é</b><!--d-->'


def html_parser():
    parser = module("html.parser").HTMLParser()
    parser.rawdata = PAGE
    return parser


def record():
    return module("dataclasses").make_dataclass("Record", ["a", "b"])(1, [{"c": (2, {3})}])


def module(name):
    return __import__(name, fromlist=["_"])


import asyncio
from itertools import count, repeat

# Arguments that some function accepts. The sweep first looks among them for calls that work.
ORDINARY = r"""
0
1
2
12
2000
1.5
None
True
''
'a'
'ab c'
'data'
'utf-8'
'i'
'big'
'sha256'
'12'
b'ab'
b'abcd'
bytearray(b'abcd')
[1, 2, 3]
['a', 'b']
(1, 2)
()
{'a': 1, 'b': 2}
{}
{1, 2}
lambda *a, **k: 1
Plain
Plain()
int
ValueError
ValueError('a')
"""

HOSTILE = r"""
-1
-2
255
256
0xD800
0x110000
10**6
10**8
2**31 - 1
2**31
2**32
10**12
2**62
2**63 - 1
2**63
2**64
-10**8
-2**31
-2**63
-2**63 - 1
10**30
-10**30
10**400
-0.0
1e18
1e308
-1e308
5e-324
float('inf')
float('-inf')
float('nan')
1j
complex('nan+infj')
...
NotImplemented
'\0'
'é€😀'
'\ud800'
'ß\u0130\n\t\r'
'/'
'..'
'%'
'{'
'\\'
'%999999999d'
'%.999999999f'
'%999999999Y'
'{0:999999999}'
'999999999'
'.999999999f'
'0999999999,d'
'999999999s'
'9' * 30 + 'i'
'1e999999999'
'1e-999999999'
'(a*)*b'
'(?:a{60000}){60000}'
'utf-16'
'idna'
'punycode'
'unicode_escape'
'backslashreplace'
'__class__'
'__dict__'
b''
b'\xff\xfe\x00\xd8\x80'
b'%999999999d'
bytearray()
memoryview(b'abcdefgh')
memoryview(bytearray(16)).cast('i')
memoryview(bytearray(16))[::-2]
use(memoryview(b'a'), memoryview.release)
[]
[[]]
[None]
[(1, 2), (3,)]
[('a', 1), ('b', 2)]
[1.5, float('nan'), 10**400]
[2**63 - 1, 2**63 - 1, -2**63]
[b'a', 'a', 1]
(None,)
(None, None, None)
(1, 2, 3, 4, 5, 6, 7, 8, 9)
(2**62,) * 9
(-1,) * 3
((), {}, None, None)
([1], -5)
(int, str)
{1: 2, None: ()}
{97: 'x' * 5000}
set()
frozenset({1, 'a'})
range(0)
range(5)
range(10**9)
range(2**63 - 1)
range(-2**63, 2**63 - 1, 2**62)
range(10**30)
slice(None)
slice(1, 3)
slice(None, None, -1)
slice(5, 0, 2)
slice(-2**63, 2**63, 2**63 - 1)
slice(2**63, None, -2**63)
slice(Meddler(), None)
slice(0, 9, Meddler())
object()
object
type
str
dict
Slotted()
len
Plain().method
type(asyncio)('m')
derive(int, 3)
derive(int, 10**30)
derive(float, 3)
derive(str, 'ab')
derive(bytes, b'ab')
derive(bytearray, b'ab')
derive(tuple, (1, 2))
derive(list, (1, 2))
derive(dict, {'a': 1})
derive(set, (1, 2))
count()
repeat('abc')
repeat(b'abc')
repeat(1)
repeat(())
repeat((1, 2))
map(str, count())
zip(count(), count())
iter(int, 1)
Endless()
Bottomless()
generator()
coroutine()
Meddler(shrink)
Meddler(grow)
Meddler(reenter)
Meddler(fail)
equal(shrink)
equal(grow)
[Meddler(shrink) for _ in range(5)]
[Meddler(grow) for _ in range(5)]
[Meddler(reenter) for _ in range(5)]
[equal(shrink) for _ in range(5)]
[1, 2, Meddler(fail)]
[(Meddler(), Meddler()), [Meddler(), 1]]
(Meddler(), Meddler())
{Meddler(shrink): Meddler(shrink) for _ in range(3)}
{Meddler(grow): 1 for _ in range(3)}
{'a': Meddler(), 'b': Meddler(grow), 'c': 1}
{Meddler(shrink) for _ in range(3)}
{Meddler(grow) for _ in range(3)}
module('collections').deque(Meddler() for _ in range(4))
module('collections').OrderedDict((Meddler(), Meddler()) for _ in range(4))
liar(None)
liar(-1)
liar(2**62)
liar(10**30)
liar('a')
liar(b'abc')
liar(())
liar((1, 2))
liar([None] * 5)
liar(NotImplemented)
cycle([], lambda c: c.append(c))
cycle({}, lambda c: c.update(a=c))
cycle(ValueError(), lambda c: setattr(c, 'args', (c,)))
"""

# Hostile too, but kept from call to call while their length stays the same.
LARGE = r"""
'a' * 200_000
'a' * 100_000 + 'b'
'é ' * 100_000
'\u0301\u0316' * 50_000
''.join(map(chr, range(0x4E00, 0x9FFF)))
'9' * 200_000
'\n\t' * 100_000
'(' * 100_000
'[' * 100_000
'a.' * 50_000 + 'a'
'a/' * 50_000
'{0}' * 50_000
'%c' * 50_000
r'\g<0>' * 40_000
b'a' * 200_000
b'a' * 100_000 + b'b'
b'\xff\n' * 100_000
bytearray(200_000)
module('zlib').compress(bytes(3_000_000))
(1 << 800_000) - 1
-(3 << 400_000) - 1
list(range(20_000))
tuple(range(20_000))
['a' * 100_000] * 2000
(b'a' * 100_000,) * 2000
[[0] * 5000] * 5000
[(1 << 800_000) - 1] * 2000
dict.fromkeys(map(str, range(10_000)))
dict.fromkeys(map(str, range(2000)), 'a' * 100_000)
set(range(10_000))
liar('a' * 100_000)
type('a' * 100_000, (), {})()
nest(lambda v: [v])
nest(lambda v: (v,))
nest(lambda v: {'a': v})
nest(lambda v: frozenset([v]))
nest(lambda v: list[v])
nest(lambda v: map(abs, v), count())
nest(lambda v: ExceptionGroup('a', [v]), ValueError())
nest(staticmethod, len)
nest(lambda v: [v, v], depth=60)
nest(lambda v: (v, v), int, depth=60)
nest(lambda v: ExceptionGroup('a', [v, v]), ValueError(), depth=60)
"""

# For the test of costs. Each takes about 2 MB, a sixth of the memory limit, or stands for far more than it takes.
HEAVY = r"""
'a' * 2_000_000
'a' * 1_000_000 + 'b'
'9' * 2_000_000
'1.' + '3' * 2_000_000
'é ' * 700_000
'\ufdfa' * 700_000
'\u0390' * 1_000_000
'\u0301\u0316' * 500_000
'\ud800' * 700_000
'\x01' * 2_000_000
''.join(map(chr, range(0x20000, 0x2A000))) * 12
'\n' * 2_000_000
'\t' * 2_000_000 + 'a'
'\r\n a' * 500_000
'a,' * 1_000_000
'a.' * 1_000_000 + 'a'
'a/' * 1_000_000
'../' * 700_000
'a|' * 1_000_000
'(a)' * 700_000
'[a-z]' * 400_000
'(?i)' + '[\x01-\U0010ffff]' * 200_000
'*?' * 1_000_000
'%c' * 1_000_000
'%41' * 700_000
'{0}' * 700_000
'\\1' * 1_000_000
'&lt;' * 500_000
'"' * 2_000_000
'bh' * 1_000_000
'[' + '[],' * 700_000 + '0]'
'<a>' + '<b c="d"/>' * 200_000 + '</a>'
'abcdefghijklmnopqrstuvwxyz0123456789' * 2 + ' ' * 2_000_000
'utf-8' + '-' * 2_000_000
b'a' * 2_000_000
b'a' * 1_000_000 + b'b'
b'\xff\n' * 1_000_000
b'\0' * 2_000_000
b'%c' * 1_000_000
bytearray(b'a ' * 1_000_000)
memoryview(bytes(2_000_000))
memoryview(bytearray(2_000_000))[::-1]
module('array').array('b', bytes(2_000_000))
module('array').array('w', 'a' * 500_000)
module('zlib').compress(bytes(3_000_000)) * 100
(1 << 16_000_000) - 1
-(0x9E3779B97F4A7C15 << 8_000_000) // 7
module('decimal').Decimal('7' * 200_000)
module('decimal').Decimal('7e999999')
module('decimal').Context(prec=10**6, Emax=10**17, Emin=-10**17, traps=[])
10**6
10**8
range(10**7)
list(range(80_000))
(1.5,) * 80_000
['a' * 1_000_000] * 40_000
('a' * 1_000_000, 'a' * 999_999 + 'b') * 20_000
tuple(f'__a{i}' for i in range(25_000))
(b'a' * 1_000_000,) * 40_000
[[0] * 40_000] * 40_000
((0,) * 40_000,) * 40_000
[(1 << 8_000_000) - 1] * 40_000
[('a' * 1_000_000, 1)] * 40_000
(nest(lambda base: type('A', (base,), {}), object, 400),) * 40_000
tuple(type('A', (), {}) for _ in range(2000))
with_ancestors(Exception)
with_ancestors(Exception)()
[with_ancestors(object)()] * 40_000
(with_ancestors(Exception),) * 40_000
(KeyError,) * 80_000
dict.fromkeys(map(str, range(15_000)))
dict.fromkeys(map(str, range(10_000)), 'a' * 1_000_000)
dict.fromkeys(range(10_000), 'a' * 1_000_000)
{'__slots__': [f'__a{i}' for i in range(25_000)]}
{'a' * 2_000_000: 1}
set(range(20_000))
{i * (2**61 - 1) for i in range(1000)}
module('collections').deque(['a' * 1_000_000] * 40_000)
module('collections').OrderedDict.fromkeys(range(15_000))
module('io').StringIO('é\n' * 700_000)
module('io').BytesIO(b'a\n' * 1_000_000)
module('re').compile('(a)?' * 3000)
module('re').match('(?=(.*))' * 1000, 'a' * 2_000_000)
repeat('a' * 2_000_000)
repeat(b'a' * 2_000_000)
map(bytes, repeat(1_000_000))
map(str.upper, repeat('a' * 1_000_000))
lambda *a, text='a' * 1_000_000, **k: text.upper()
liar('a' * 2_000_000)
type('a' * 1_000_000, (), {})
type('a' * 1_000_000, (), {})()
[type('a' * 1_000_000, (), {})()] * 40_000
eval('lambda ' + ','.join(f'a{i}' for i in range(8000)) + ': 0')
ValueError('a' * 2_000_000)
ExceptionGroup('a', [ValueError('a' * 1_000_000)] * 40_000)
tuple[(type('a' * 500_000, (), {}),) * 40_000]
nest(lambda v: [v])
nest(lambda v: (v, 'a' * 100))
nest(lambda v: {'a': v}, depth=5000)
nest(lambda v: (v, v), int, depth=60)
nest(lambda v: ExceptionGroup('a', [v, v]), ValueError(), depth=60)
"""

# Instances that calling with ordinary arguments would not find, or not in an interesting state.
INSTANCES = r"""
database()
database().execute('SELECT * FROM a')
database().blobopen('a', 'a', 1)
module('sqlite3').Row(database().execute('SELECT * FROM a'), (1,))
async_generator()
use(generator(), next)
use(generator(), list)
caught()
caught().__traceback__
caught().__traceback__.tb_frame
generator().gi_frame
(lambda x: lambda: x)(1).__closure__[0]
nest.__code__
nest
Slotted.a
int.__dict__
int.__dict__.items()
iter(int.__dict__)
module('abc').ABCMeta('A', (), {})
int.real
dict.__dict__['fromkeys']
str.join
int.__add__
(1).__add__
super(Plain, Plain())
property(len, len, len)
int | str
dict[str, module('typing').TypeVar('T')]
t'a{1!r:>3}b'
iter(Endless())
iter(range(10**30))
anext(async_generator(), 1)
ExceptionGroup('a', [ValueError(), ExceptionGroup('b', [KeyError()])])
UnicodeDecodeError('utf-8', b'abc', 1, 2, 'r')
UnicodeEncodeError('utf-8', 'abc', 1, 2, 'r')
UnicodeTranslateError('abc', 1, 2, 'r')
SyntaxError('a', ('f', 1, 2, 'text', 1, 3))
file('r')
file('r+', encoding='utf-16', newline='')
file('rb')
file('wb')
file('r+b')
file('r+b', buffering=0)
use(file('r'), lambda f: f.close())
use(file('r'), lambda f: f.detach())
use(file('r+b'), lambda f: f.detach())
use(module('io').BytesIO(b'ab'), lambda f: f.seek(10**9))
use(module('io').StringIO('aé\n'), lambda f: f.seek(10**9))
module('io').TextIOWrapper(module('io').BytesIO(b'a\nb'))
use(file('r'), id) and next(module('os').scandir())
module('sys').stdout
module('sys').stdout.buffer
module('sys').stdin
module('re').compile('(?P<a>a)|(b)?')
module('re').compile(b'')
module('re').match('(?P<a>a)(b)?', 'ac')
module('re').match(b'(a)', bytearray(b'a'))
module('re').match('(.*)', 'a' * 100_000)
module('array').array('i', range(5))
module('array').array('d', range(5))
module('array').array('w', 'abc')
module('collections').deque(range(5), 5)
module('collections').OrderedDict(a=1, b=2)
module('collections').Counter({'a': 10**12, 'b': -1})
module('collections').defaultdict(Meddler())
module('collections').namedtuple('P', 'x y').x
module('functools').lru_cache(2)(Meddler(reenter))
module('functools').partial(Meddler(), module('functools').Placeholder, 1, a=2)
module('datetime').datetime.max
module('datetime').datetime.min.replace(tzinfo=module('zoneinfo').ZoneInfo('Europe/Paris'))
module('datetime').datetime(2020, 1, 1, tzinfo=derive(module('datetime').tzinfo))
module('datetime').time(1, tzinfo=module('datetime').UTC)
module('datetime').timedelta.max
module('datetime').timedelta.min
module('datetime').timedelta()
module('datetime').UTC
module('zoneinfo').ZoneInfo('Europe/Paris')
module('decimal').Decimal('1.5')
module('decimal').Decimal('0')
module('decimal').Decimal('-Inf')
module('decimal').Decimal('sNaN12')
module('decimal').Decimal('9e999999')
module('decimal').Decimal('1e-999999999')
module('decimal').Decimal('7e999999999999999')
module('decimal').Decimal('7' * 5000)
module('decimal').Context(prec=10**8, Emax=10**17, Emin=-10**17, traps=[])
module('decimal').Context(prec=1, Emax=1, Emin=0, clamp=1, traps=[])
module('struct').Struct('<2i3sp')
module('struct').iter_unpack('b', bytearray(4))
module('csv').reader(repeat('"a'))
module('csv').writer(Meddler())
module('csv').DictWriter(Meddler(), ['a', 'b'])
module('hashlib').shake_128()
module('contextvars').ContextVar('a').set(1)
asyncio.new_event_loop()
asyncio.new_event_loop().create_future()
asyncio.new_event_loop().create_task(coroutine())
asyncio.new_event_loop().call_later(1, len)
asyncio.gather(asyncio.new_event_loop().create_future())
"""

# Calls that work, for functions whose arguments a search would take too long to find. The sweep varies them.
EXAMPLES = r"""
builtins.compile ; 'a + 1' ; 'f' ; 'exec'
builtins.eval ; 'a' ; {'a': 1} ; {}
builtins.exec ; 'a = 1' ; {} ; {}
builtins.__import__ ; 'os' ; {} ; {} ; ['path'] ; 0
builtins.open ; 'data' ; 'w+' ; 2 ; 'utf-8' ; 'strict' ; ''
construct type ; type ; 'A' ; (Plain,) ; {'a': 1}
type.__new__ ; type ; 'A' ; (Plain,) ; {'__slots__': ['a']}
abc.ABCMeta.__new__ ; module('abc').ABCMeta ; 'A' ; () ; {}
function.__new__ ; type(nest) ; nest.__code__ ; {} ; 'f' ; (1,) ; ()
ExceptionGroup.__new__ ; ExceptionGroup ; 'a' ; [ValueError()]
BaseExceptionGroup.__new__ ; BaseExceptionGroup ; 'a' ; [ValueError()]
UnicodeDecodeError.__init__ ; UnicodeDecodeError.__new__(UnicodeDecodeError) ; 'a' ; b'ab' ; 0 ; 1 ; 'r'
UnicodeEncodeError.__init__ ; UnicodeEncodeError.__new__(UnicodeEncodeError) ; 'a' ; 'ab' ; 0 ; 1 ; 'r'
generator.throw ; use(generator(), next) ; ValueError ; 1 ; caught().__traceback__
asyncio.run ; coroutine()
asyncio.EventLoop.run_until_complete ; asyncio.new_event_loop() ; coroutine()
asyncio.EventLoop.create_task ; asyncio.new_event_loop() ; coroutine()
hashlib.pbkdf2_hmac ; 'sha1' ; b'a' ; b'b' ; 2 ; 20
_codecs_native.decode ; 'utf-16' ; 'replace' ; b'abc' ; True ; 0 ; True
_json_codec.scanstring ; '"a"' ; 1 ; True
struct.unpack ; '2h' ; b'abcd'
struct.pack_into ; '2h' ; bytearray(8) ; 1 ; 2 ; 3
_struct.Struct.pack_into ; module('struct').Struct('h') ; bytearray(8) ; 1 ; 2
_struct.Struct.unpack ; module('struct').Struct('h') ; b'ab'
time.strptime ; '2020' ; '%Y'
time.strftime ; '%c %j %U' ; (2020, 1, 2, 3, 4, 5, 6, 7, 0)
sqlite3.Cursor.execute ; database().cursor() ; 'SELECT ?, ?' ; [1, 'a']
sqlite3.Cursor.executemany ; database().cursor() ; 'INSERT INTO a VALUES (?)' ; [[1], ['a']]
sqlite3.Connection.blobopen ; database() ; 'a' ; 'a' ; 1
_pickle_native.write ; [1, 'a', {2: Plain()}] ; 5 ; module('_pickle_native').Memo() ; None ; None ; {}
_pickle_native.read ; module('pickle').Unpickler(file('rb')) ; module('_pickle_native').Memo() ; module('pickle').dumps([1, 'a', {2: (3,)}]) ; None
zlib.decompress ; module('zlib').compress(b'abc') ; 15 ; 10
datetime.datetime.__new__ ; module('datetime').datetime ; 2020 ; 1 ; 2 ; 3 ; 4 ; 5 ; 6 ; None
datetime.datetime.fromisoformat ; module('datetime').datetime ; '2020-01-02T03:04:05.6+07:00'
zoneinfo.ZoneInfo.__new__ ; module('zoneinfo').ZoneInfo ; 'UTC'
functools.partial.__setstate__ ; module('functools').partial(len) ; (len, (), {}, {})
_io.BytesIO.__setstate__ ; module('io').BytesIO() ; (b'ab', 1, None)
_io.StringIO.__setstate__ ; module('io').StringIO() ; ('ab', '\n', 1, None)
_urllib.split ; 'http://a/b;c?d#e' ; 'f' ; True ; ['http'] ; module('urllib.parse').ParseResult ; module('urllib.parse').ParseResultBytes
_urllib.unsplit ; ['a', '', '/b', 'c', 'd', 'e'] ; True ; ['a']
_urllib.join ; 'http://a/b/c' ; '../d' ; True ; ['http'] ; ['http']
_urllib.defragment ; 'a#b' ; module('urllib.parse').DefragResult ; module('urllib.parse').DefragResultBytes
_urllib.hostname ; module('urllib.parse').urlsplit('//a:b@É:1')
_urllib.port ; module('urllib.parse').urlsplit('//a:b@c:1')
_urllib.quote ; 'a é' ; '/' ; None ; None ; True
_urllib.unquote ; 'é%ff+' ; 'utf-8' ; 'replace' ; True
_urllib.read_query ; 'a=%41&a=' ; '&' ; True ; False ; 'utf-8' ; 'replace' ; True
_urllib.write_query ; [('a', [1, 'b']), (b'c', 2)] ; True ; '' ; None ; None ; None ; True
_html.advance ; html_parser() ; PAGE ; True ; module('html.parser')._OWN_METHODS ; None
_difflib.may_reach ; 'ab' ; 'ba' ; {'b': [0], 'a': [1]} ; 0.5
_difflib.longest_match ; 'ab' ; 'ba' ; {'b': [0]} ; {'a'} ; module('difflib').Match ; 0 ; 2 ; 0 ; 2
_difflib.matching_blocks ; 'ab' ; 'ba' ; {'b': [0]} ; {'a'} ; module('difflib').Match ; None
_fractions.sum ; module('fractions').Fraction ; 1 ; 2 ; 3 ; 4
_fractions.product ; module('fractions').Fraction ; 1 ; 2 ; 3 ; 4
_fractions.hash_ratio ; -3 ; 4
_dataclasses.plain ; record() ; dict ; True ; module('dataclasses')._FIELD ; module('_dataclasses_instances')._plain_other
_dataclasses.replaced ; record() ; {'a': 2} ; None ; None ; None
_pprint.one_line ; module('pprint').PrettyPrinter() ; {'b': [1, (2,)], 'a': {3: 4}} ; {} ; None ; 0 ; module('pprint')._usual_format
_pickle.loads ; module('pickle').dumps([{'a': 1.5, 'b': len}, {'a': 'é', 'b': [2**70, None]}])
_pickle_native.find_named ; 'os' ; 'path.join'
_base64.from_ascii85 ; b'<~87c URz~>' ; True ; True ; b' '
base64.b64decode ; 'YWJj-_8=' ; '-_' ; True
base64.b32decode ; 'MFRGG===' ; True ; 'L'
base64.b32hexdecode ; 'C5H66===' ; True
_hashlib.start_hmac ; b'key' ; b'message' ; 'sha256'
_hashlib.whole_hmac ; b'key' ; b'message' ; 'sha256'
_hashlib.finish_hmac ; module('hashlib').md5() ; module('hashlib').md5()
_string_dollars.substitute ; '$a ${b} $$' ; {'a': 1} ; {'b': 2} ; True
_tomllib.parse ; '[[a.b]]\nc.d = [1.5, "é", {e = 07:32:00}]' ; float ; module('tomllib').TOMLDecodeError
_xml.write_children ; module('_xml_writing')._Writer(False, None, True) ; [] ; {} ; True ; module('xml.etree.ElementTree').XML('<a><b c="d">e</b></a>')
"""

# Statements, which reach the virtual machine's own paths. Each becomes a function of a, b and c.
STATEMENTS = [f"return a {o} b" for o in "+ - * / // % ** << >> & | ^ @ < == in".split()]
STATEMENTS += [f"a {o}= b" for o in "+ - * ** << & | ^".split()]
STATEMENTS += r"""
return -a, ~a, not a
return a[b]
return a[b:c]
return a[::b]
a[b] = c
a[b:] = c
a[::b] = c
a[b] += c
del a[b]
del a[b:c]
x, y = a
x, *y, z = a
return [*a, *b], {*a}
return {**a, **b}, {a: b}
return a(*b, **c)
return a(b, c)
return nest(*a, **b)
return f'{a}{b!r}{c!a}'
return f'{a:{b}}'
return [x for x, y in a]
for x in a: b(x)
raise a from b
assert not a, b
with a as x: b(x)
class C(a, metaclass=b): pass
class C(*a, **b): __slots__ = c
yield from a
try: raise a;except b: pass
try: raise a;except* b: raise c
match a:; case [x, *y]: pass; case {'a': x, **y}: pass; case b(x, y): pass
a.x = b; return a.x
""".strip().splitlines()


def lines(table):
    return table.strip().splitlines()


def statement(text):
    body = text.replace("; return", "\n return").replace("; ", "\n  ").replace(";", "\n ")
    exec(f"def run({', '.join(sorted({'a', 'b', 'c'} & set(module('re').findall(r'\w+', text))))}):\n {body}", globals())
    return run
