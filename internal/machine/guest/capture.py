"""Saves a machine's variables as a checkpoint. docs/formats-checkpoint.md has the format."""

from __future__ import annotations

import bisect
import os
import stat
import sys
import types
from collections.abc import Iterator
from typing import Any

from _sandboa_graph import FLOAT, Absent
from _sandboa_take_apart import Apart, Describer, Unsavable
from _sandboa_worker import CHUNK, PART, Worker, describe_briefly

CONSTANTS = {id(value): bytes([tag]) for tag, value in zip(b"NTFEX_", (None, True, False, ..., NotImplemented, Absent))}
LARGE = 32 << 10
FRAME = 16 * CHUNK
# The temporary directory is the home directory too, and has the installed packages.
NOT_THE_SCRIPTS = ".packages", ".cache", ".config", ".local"


def count(n: int) -> bytes:
    data = bytearray()
    while n > 127:
        data.append(n & 127 | 128)
        n >>= 7
    data.append(n)
    return bytes(data)


def resident_bytes() -> int:
    try:
        with open("/proc/self/statm") as file:
            return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    except OSError:
        return 0


class Writer:
    """Writes values depth first, each object once. An entry is sent to the host only once it is whole."""

    def __init__(self, worker: Worker, request: dict[str, Any]) -> None:
        self.worker, self.room, self.memory = worker, request["MaxBytes"], request["MaxMemory"]
        self.describer = Describer(worker)
        self.data = bytearray()
        self.pieces: list[Any] = []  # what comes before data; long bytes are not copied
        self.numbers: dict[int, int] = {}
        self.nodes: list[Any] = []  # it keeps each object alive, so that no other gets its id
        self.moved: list[tuple[int, int]] = []
        self.starts = [0]
        self.names: dict[Any, Any] = {}
        self.begins_section = True
        self.omitted: dict[str, str] = {}

    def new_section(self) -> None:
        if len(self.nodes) > self.starts[-1]:
            self.starts.append(len(self.nodes))
            self.names, self.begins_section = {}, True

    def name(self, text: Any) -> Any:
        return self.names.setdefault(text, text)

    def entry(self, name: str, kind: str, *args: Any) -> None:
        if reason := self.attempt(Apart(b"e", [self.name(kind), *args]), args[-1] if args else None):
            self.omitted.setdefault(name, reason)

    def attempt(self, root: Any, subject: Any) -> str:
        """Write a value, or write nothing and return why."""
        nodes, moved = len(self.nodes), len(self.moved)
        self.pieces, self.data = [], bytearray(b"|" * (self.begins_section and len(self.starts) > 1))
        pending: list[Iterator[Any]] = [iter([root])]
        value = root
        try:
            while pending:
                for value in pending[-1]:
                    if (children := self.write(value)) is not None:
                        pending.append(children)
                        break
                else:
                    pending.pop()
            self.pieces.append(self.data)
            if (size := sum(map(len, self.pieces))) > self.room:
                raise Unsavable("more than a checkpoint has room for")
        except Exception as error:
            for dropped in self.nodes[nodes:]:
                self.numbers.pop(id(dropped), None)
            self.numbers.update(self.moved[moved:])
            del self.nodes[nodes:], self.moved[moved:]
            what = (
                str(error) if isinstance(error, Unsavable) else f"a {type(value).__name__} ({describe_briefly(error)})"
            )
            return ("it is " if value is subject else "it holds ") + what
        self.room -= size
        for piece in self.pieces:
            for start in range(0, len(piece), FRAME):
                self.worker.bridge.send(PART, int(self.begins_section), bytes(piece[start : start + FRAME]))
                self.begins_section = False
        return ""

    def check_memory(self, more: int) -> None:
        """A machine kills a process that passes its limit, and all its variables would go."""
        if self.memory > 0 and resident_bytes() + more > self.memory * 0.85:
            raise Unsavable("more than can be saved within the memory limit")

    def number(self, value: Any) -> None:
        self.numbers[id(value)] = len(self.nodes)
        self.nodes.append(value)
        if not len(self.nodes) & 0x3FFF:
            self.check_memory(100 * len(self.nodes))

    def write(self, value: Any) -> Iterator[Any] | None:
        """Write a value's own bytes, and return its children."""
        kind, data = type(value), self.data
        if kind is int and -(1 << 63) <= value < 1 << 63:
            data += b"i" + count(value << 1 if value >= 0 else ~(value << 1))
        elif kind is float:
            data += b"f" + FLOAT.pack(value)
        elif id(value) in CONSTANTS:
            data += CONSTANTS[id(value)]
        elif (number := self.numbers.get(id(value))) is not None:
            self.write_reference(value, number)
        elif kind is str:
            if len(value) > FRAME:
                self.check_memory(sys.getsizeof(value))
            self.write_bytes(value, b"s", value.encode("utf-8", "surrogatepass"))
        elif kind is bytes or kind is bytearray:
            self.write_bytes(value, b"b" if kind is bytes else b"y", value)
        elif kind is int:
            self.write_bytes(
                value, b"I", bytes([2 * (value > 0)]) + abs(value).to_bytes(value.bit_length() // 8 + 1, "big")
            )
        elif kind.__name__ == "PickleBuffer" and kind.__module__ == "pickle":
            self.write_bytes(value, b"b" if value.raw().readonly else b"y", value.raw())
        else:
            apart = self.take_apart(value)
            self.number(value)
            data += apart.tag + count(len(apart.args)) + count(len(apart.state))
            return iter([*apart.args, *apart.state])
        return None

    def take_apart(self, value: Any) -> Apart:
        is_record = type(value) is dict and 0 < len(value) <= 32 and id(value) not in self.describer.namespaces
        if is_record and all(type(key) is str and len(key) <= 16 for key in value):
            if (keys := tuple(value)) not in self.names:
                self.names[keys] = tuple(map(self.name, keys))
            return Apart(b"k", [self.names[keys]], list(value.values()))
        if type(value) is not Apart and type(value).__module__ not in ("builtins", "__main__"):
            if (size := getattr(type(value), "nbytes", None) and value.nbytes) and size > FRAME:
                self.check_memory(size)
        apart: Apart = value if type(value) is Apart else self.describer.describe(value)
        return Apart(b"o", [self.name(apart.tag), *apart.args], apart.state) if type(apart.tag) is str else apart

    def write_reference(self, value: Any, number: int) -> None:
        if number >= self.starts[-1]:
            self.data += b"r" + count(number - self.starts[-1])
            return
        section = bisect.bisect_right(self.starts, number) - 1
        self.data += b"R" + count(section) + count(number - self.starts[section])
        self.moved.append((id(value), number))
        self.number(value)

    def write_bytes(self, value: Any, tag: bytes, content: Any) -> None:
        self.number(value)
        self.data += tag + count(len(content))
        if len(content) < LARGE:
            self.data += content
        else:
            self.pieces += self.data, content
            self.data = bytearray()


def is_large(value: Any) -> bool:
    """Estimate a value's size from a few thousand objects at most. A library's own object counts as large."""
    size, queue = 0, [value]
    for item in queue:
        kind = type(item)
        if kind in (list, tuple, set, frozenset, dict):
            size += 16 * len(item)
            queue += () if size >= LARGE else item.values() if kind is dict else item
        elif kind in (str, bytes, bytearray):
            size += len(item)
        elif kind.__module__ == "__main__" and not isinstance(item, (list, dict, set)):
            queue.append(getattr(item, "__dict__", None))
        elif kind.__module__ not in ("builtins", "datetime", "decimal", "pathlib", "re"):
            return True
        if size >= LARGE:
            return True
    return False


def save_files(writer: Writer, temporary: str) -> None:
    for folder, folders, files in os.walk(temporary):
        folders[:] = sorted(name for name in folders if folder != temporary or name not in NOT_THE_SCRIPTS)
        for path in (os.path.join(folder, name) for name in [*folders, *sorted(files)]):
            relative = os.path.relpath(path, temporary)
            try:
                info, content = os.lstat(path), None
                if stat.S_ISREG(info.st_mode):
                    writer.check_memory(info.st_size)
                    with open(path, "rb") as file:
                        content = file.read()
                elif not stat.S_ISDIR(info.st_mode):
                    raise Unsavable("not a regular file")
            except (OSError, Unsavable) as error:
                writer.omitted[f"the file /tmp/{relative}"] = (
                    f"it is {error}" if type(error) is Unsavable else str(error)
                )
                continue
            if info.st_size >= LARGE:
                writer.new_section()
            mode = stat.S_IMODE(info.st_mode)
            writer.entry(f"the file /tmp/{relative}", "file", os.fsencode(relative), mode, info.st_mtime_ns, content)
            if content and writer.nodes[-1] is content and len(content) > 1:
                writer.nodes[-1] = None  # nothing can refer to it again
                del writer.numbers[id(content)]
    writer.new_section()


def canonical(path: str, worker: Worker, temporary: str) -> str:
    for root, own in ("/workspace", worker.directory), ("/tmp", temporary):
        if (path + "/").startswith(own + "/"):
            return root + path[len(own) :]
    return path


def save_modules(writer: Writer, worker: Worker, variables: dict[str, Any], temporary: str) -> None:
    """Save the state that scripts commonly give to modules. What a module keeps for itself is not looked for."""
    modules = [value for value in variables.values() if isinstance(value, types.ModuleType)]
    packages = {module.__name__.partition(".")[0] for module in modules}
    imports = [name for name in list(sys.modules) if name.partition(".")[0] in packages and "._" not in name]
    writer.entry("the imports", "imports", *imports)
    patched = {(id(owner), key): (owner, key) for owner, key in worker.patched}
    for module in modules:
        for key, value in list(vars(module).items()):
            if writer.describer.is_script_made(value) and module is not worker.module:
                patched[id(module), key] = module, key
    for owner, key in patched.values():
        name = owner.__module__ if isinstance(owner, type) else owner.__name__
        target, value = Apart("namespace", [owner], [None, None]), vars(owner).get(key, Absent)
        writer.entry(f"the module {name}", "member", name, target, key, False, value)
    for name, module in list(sys.modules.items()):
        if id(module) in worker.made_modules:
            writer.entry(f"the module {name}", "member", name, Apart("library", [""], [None, None]), name, True, module)
    changed = sorted({key for key, _ in os.environ.items() ^ worker.first_environment.items()})
    settings = {
        "the import path": [canonical(str(p), worker, temporary) for p in sys.path if p not in worker.first_path],
        "the environment": {key: os.environ.get(key) for key in changed},
        "the state of random": "random" in sys.modules and sys.modules["random"].getstate(),
        "the context of decimal": "decimal" in sys.modules and sys.modules["decimal"].getcontext(),
    }
    for name, setting in settings.items():
        if setting:
            writer.entry(name, "setting", name, setting)
    if "logging" in sys.modules and sys.modules["logging"].root.handlers:
        writer.omitted["the module logging"] = "a script has given it handlers"


def capture(worker: Worker, request: dict[str, Any]) -> dict[str, str]:
    """Send the body to the host, and return why each omission was made."""
    writer, temporary = Writer(worker, request), request["TempDir"]
    skipped = ("__builtins__", "__loader__", "__spec__", "__annotate__", "__annotations__", "__warningregistry__")
    variables = {name: value for name, value in vars(worker.module).items() if name not in skipped}
    writer.entry("", "writer", sys.implementation.cache_tag, None)
    for value in variables.values():
        if isinstance(value, (type, types.FunctionType, types.ModuleType)):
            writer.attempt(value, value)
    for value in variables.values():
        if id(value) not in writer.numbers and is_large(value):
            writer.new_section()
            writer.attempt(value, value)
    writer.new_section()
    save_files(writer, temporary)
    for name, value in variables.items():
        writer.entry(str(name), "variable", writer.name(str(name)), value)
    save_modules(writer, worker, variables, temporary)
    try:
        directory = canonical(os.getcwd(), worker, temporary)
    except OSError:
        directory, writer.omitted["the working directory"] = "/workspace", "it has been deleted"
    digits = getattr(sys, "get_int_max_str_digits", lambda: 4300)()
    writer.entry("the working directory", "session", directory, sys.getrecursionlimit(), digits)
    return writer.omitted
