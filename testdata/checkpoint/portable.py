import asyncio, collections.abc, functools, os, re, sys, tempfile, types, typing

helper = sys.modules["helper"] = types.ModuleType("helper")
exec("state = [1]\ndef grow(): state.append(len(state)); return state", vars(helper))
grow = helper.grow
found = re.search(r"(\d+)-(x)?", "é 12-")
table = {"a": 1}
keys = table.keys()


@functools.total_ordering
class Version:
    def __init__(self, number):
        self.number = number

    def __lt__(self, other):
        return self.number < other.number

    @functools.cached_property
    def label(self):
        return f"v{self.number}"


class Named(typing.Protocol):
    def name(self) -> str: ...


class Registry(type):
    made = []

    def __new__(meta, name, bases, namespace):
        meta.made.append(name)
        return super().__new__(meta, name, bases, namespace)


class Plugin(metaclass=Registry):
    limit: typing.List[int] = [1]


class Settings(collections.abc.Mapping):
    __iter__, __len__, __getitem__ = lambda s: iter("a"), lambda s: 1, lambda s, key: key * 2


class Shouting(dict):
    def __setitem__(self, key, value):
        super().__setitem__(key, value + "!")


async def job():
    return 5


async def main():
    global task
    task = asyncio.create_task(job())
    await task


asyncio.run(main())
shouting, settings, version = Shouting(), Settings(), Version(1)
shouting["a"] = "hi"
spent = (n for n in range(2))
list(spent)
folder = os.path.basename(tempfile.mkdtemp())
os.chdir(os.path.join(tempfile.gettempdir(), folder))
with open("note.txt", "w") as f:
    f.write("kept")
os.utime("note.txt", (86400, 86400))
try:
    raise OSError(2, "gone", "name") from KeyError(1)
except OSError as e:
    error = e

# checkpoint

import helper as again

print(grow(), again.state, again is helper, found.groups(), found.span())
table["b"] = 2
print(list(keys), version >= Version(0), version.label, Registry.made, Plugin.__annotations__, type(Plugin).__name__)
print(shouting, dict(settings), task.result(), list(spent), asyncio.run(job()), Named.__name__)
print(os.path.basename(os.getcwd()) == folder, open("note.txt").read(), os.path.getmtime("note.txt"), f.closed, f.name, f.mode)
print(repr(error), error.filename, repr(error.__cause__))
os.remove("note.txt")
os.chdir(tempfile.gettempdir())
os.rmdir(folder)
