import asyncio, collections.abc, contextvars, copyreg, csv, functools, hashlib, io, json, logging, os, re, sys, tempfile, types, warnings

original = json.dumps
json.dumps = lambda value: "patched " + original(value)
log = io.StringIO()
logging.basicConfig(stream=log, level=logging.INFO, format="%(name)s:%(message)s")
logger = logging.getLogger("shop.orders")
logger.info("before")
warnings.simplefilter("error", UserWarning)
csv.register_dialect("pipes", delimiter="|")
request = contextvars.ContextVar("request")
request.set("r1")
digest = hashlib.sha256(b"ab")
found = re.search(r"(\d+)-(x)?", "é 12-")
helper = sys.modules["helper"] = types.ModuleType("helper")
exec("state = [1]\ndef grow(): state.append(len(state)); return state", vars(helper))


class Bag: ...


collections.abc.Sequence.register(Bag)
first, second = Bag(), Bag()
by_id = {id(first): "first"}
bags = {first, second, Bag, len}
order = list(bags)
attributes = vars(first)
table = {"a": 1}
keys = table.keys()
holes = set(range(20))
holes -= set(range(3, 18))
holes.pop()


@functools.singledispatch
def kind(value):
    return "other"


@kind.register
def _(value: int):
    return "int"


@functools.cache
def square(n):
    return n * n


async def job():
    return 5


async def main():
    global task
    task = asyncio.create_task(job())
    await task


square(3), kind(1), asyncio.run(main())
spent = (n for n in range(2))
list(spent)
folder = tempfile.mkdtemp()
os.chdir(folder)
with open("rows.csv", "w", newline="") as f:
    writer = csv.writer(f, "pipes")
    writer.writerow([1, 2])
with open("rows.csv") as g:
    reader = csv.DictReader(g)
    list(reader)
os.chmod("rows.csv", 0o600)
os.utime("rows.csv", (86400, 86400))
try:
    try:
        1 / 0
    except ZeroDivisionError as cause:
        raise OSError(2, "gone", "name") from cause
except OSError as e:
    error = e

# checkpoint

import helper as again

logger.info("after")
print(json.dumps([1]), log.getvalue().split(), logger is logging.getLogger("shop.orders"), again.grow(), again is helper)
try:
    warnings.warn("now an error")
except UserWarning as e:
    print(e)
digest.update(b"c")
print(list(csv.reader(["a|b"], "pipes")), request.get(), digest.hexdigest()[:8], found, found.groups(), found.start(1))
attributes["size"], table["b"] = 3, 2
holes.add(11)
print(isinstance(first, collections.abc.Sequence), by_id[id(first)], list(bags) == order, len in bags, first.size, keys, holes, holes.pop())
print(kind(1), kind(""), square(3), square.cache_info(), task.result(), list(spent))
print(os.path.samefile(os.getcwd(), folder), open("rows.csv").read().split(), oct(os.stat("rows.csv").st_mode), os.path.getmtime("rows.csv"))
print(f.closed, f.name, f.mode, reader.fieldnames, repr(error), error.filename, repr(error.__cause__), error.__traceback__.tb_lineno)
os.remove("rows.csv")
os.chdir("/")
os.rmdir(folder)
