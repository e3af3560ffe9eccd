"""Loads a checkpoint that the interpreter or a machine wrote, and names what this Python cannot make."""

from __future__ import annotations

import importlib
import os
import struct
import sys
from collections.abc import Callable, Generator
from typing import Any

from _sandboa_graph import Absent, Node, Source, Unloadable, kind_of, parse
from _sandboa_worker import Worker, describe_briefly, load

Steps = Generator[Any, Any, Any]
ONLY_CACHES = "sys", "typing"  # whatever changes deep inside these is the interpreter's own business
OTHER_STATE = "a script has changed its state, which CPython's own version keeps in another way"


class Loader:
    """Makes nodes without recursion. A maker yields those that it needs, and sets its node's value early."""

    def __init__(self, worker: Worker, notable: list[Node], temporary: str) -> None:
        self.worker, self.temporary = worker, temporary
        self.source_nodes = [node for node in notable if node.kind == "source"]
        # CPython cannot make a module around a dict, so a namespace is made by making its module.
        self.module_nodes = {node.args[0]: node for node in notable if node.kind == "module"}
        namespaces = [namespace.members() for namespace in self.module_nodes]
        self.installed = {names.get("__name__") for names in namespaces if is_installed(names)}
        self.globals = vars(worker.module)
        self.makers: dict[str, Callable[[Loader, Node], Any]] = {**load("makers").MAKERS, **load("classes").MAKERS}
        self.from_interpreter = False
        self.own_classes: set[int] = set()
        self.sources: dict[Node, Source] = {}
        self.late: list[Callable[[], object]] = []  # to be done once a whole variable has been made
        self.last: list[Callable[[], object]] = []  # and once all have, where a failure does not matter
        self.omitted: dict[str, str] = {}

    def source(self, node: Node) -> Source:
        if node.kind != "source":
            raise Unloadable("it holds a function that the interpreter's standard library made")
        if node not in self.sources:
            self.sources[node] = Source(*node.args[:3])
        return self.sources[node]

    def each(self, items: list[Any]) -> Steps:
        values = []
        for item in items:
            values.append((yield item) if type(item) is Node else item)
        return values

    def build(self, wanted: Any) -> Any:
        """Return a node's value. After a failure nothing that it made is used again, since some may be half filled."""
        stack: list[tuple[Any, Steps]] = [(None, self.each([wanted]))]
        waiting: dict[Node, list[list[tuple[Any, Steps]]]] = {}
        trail: list[Node] = []
        try:
            value = self.run(stack, None, waiting, trail)[0]
            while ready := [node for node in waiting if node.value is not Absent]:
                for node in ready:
                    for stack in waiting.pop(node):
                        self.run(stack, node.value, waiting, trail)
            if waiting:
                raise Unloadable("it is made from itself")
            for step in self.late:
                step()
        except Exception as error:
            for node in trail:
                node.value, node.started = Absent, False
            for node, _ in stack:
                if node is not None:
                    node.failure = error
            raise
        finally:
            self.late = []
        return value

    def run(self, stack: list[tuple[Any, Steps]], value: Any, waiting: dict[Node, Any], trail: list[Node]) -> Any:
        while stack:
            node, steps = stack[-1]
            try:
                needed = steps.send(value)
            except StopIteration as end:
                value = end.value
                if stack.pop()[0] is not None:
                    value = node.value = value if node.value is Absent else node.value
                continue
            if type(needed) is not Node:
                value = needed
            elif needed.failure is not None:
                raise needed.failure
            elif needed.value is not Absent:
                value = needed.value
            elif needed.started:  # a cycle, so the innermost object that exists is filled later
                at = len(stack) - 1
                while at > 0 and stack[at][0].value is Absent:
                    at -= 1
                waiting.setdefault(needed, []).append(stack[at:])
                value = [None] if stack[at][0] is None else stack[at][0].value
                del stack[at:]
            else:
                needed.started, value = True, None
                trail.append(needed)
                stack.append((needed, self.make(needed)))
        return value

    def make(self, node: Node) -> Steps:
        if node.kind not in self.makers:
            raise Unloadable(f"it holds an object ({node.kind}) that only the interpreter has")
        made = self.makers[node.kind](self, node)
        return (yield from made) if type(made) is STEPS else made

    def omit(self, name: str, error: Exception) -> None:
        self.omitted.setdefault(name, str(error) if isinstance(error, Unloadable) else describe_briefly(error))

    def place(self, path: str) -> str:
        """Return where this machine has a path of the checkpoint."""
        for root, own in ("/workspace", self.worker.directory), ("/tmp", self.temporary):
            if (path + "/").startswith(root + "/"):
                return own + path[len(root) :]
        return path

    def load(self, entries: list[Node]) -> None:
        # Modules and the path come first, since a variable may need them in order to import its own.
        order = {"writer": 0, "imports": 2, "file": 1, "session": 1, "setting": 1}
        for entry in sorted(entries, key=lambda entry: order.get(entry.args[0], 3)):
            kind, *args = entry.args
            try:
                getattr(self, "load_" + kind)(*args)
            except Exception as error:
                names = {"member": "the module {}", "refill": "the module {}", "session": "the working directory"}
                subject = f"the file /tmp/{os.fsdecode(args[0])}" if kind == "file" else args[0]
                self.omit(names.get(kind, "{}").format(subject), error)
        for step in self.last:
            try:
                step()
            except Exception:
                pass

    def load_writer(self, name: str, *_: Any) -> None:
        self.from_interpreter = name == "interpreter"

    def load_identified(self, *_: Any) -> None:
        """CPython's ids are addresses."""

    def load_classes(self, *_: Any) -> None:
        """CPython lists subclasses in the order in which they are made."""

    def load_imports(self, *names: str) -> None:
        for name in names:
            if "." in name and "._" not in name:  # a variable leads only to the package
                try:
                    importlib.import_module(name)
                except Exception:  # whatever needs it fails too, and is named
                    pass

    def load_file(self, relative: bytes, mode: int, modified: int, content: bytes | None) -> None:
        path = os.path.normpath(os.path.join(self.temporary, os.fsdecode(relative)))
        if not path.startswith(self.temporary + os.sep):
            raise Unloadable("it is not in the temporary directory")
        if content is None:
            os.makedirs(path, exist_ok=True)
        else:
            with open(path, "wb") as file:
                file.write(content)
        self.last[:0] = lambda: os.utime(path, ns=(modified, modified)), lambda: os.chmod(path, mode & 0o777)

    def load_session(self, directory: str, recursion: int, digits: int, *_: Any) -> None:
        self.last.append(lambda: sys.setrecursionlimit(recursion))
        self.last.append(lambda: vars(sys)["set_int_max_str_digits"](digits))
        os.chdir(self.place(directory))

    def load_variable(self, name: str, node: Any) -> None:
        if name not in ("__builtins__", "__loader__", "__spec__"):
            self.globals[name] = self.build(node)

    def load_setting(self, name: str, node: Any) -> None:
        if name == "the context of decimal":
            importlib.import_module("decimal").setcontext(self.build(node))
        elif name == "the state of random":
            importlib.import_module("random").setstate(self.build(node))
        elif name == "the import path":
            sys.path += [place for place in map(self.place, self.build(node)) if place not in sys.path]
        elif name == "the environment":
            for key, value in self.build(node).items():
                set_variable(key, value)
        elif name == "the values of context variables":
            pairs = self.build(node)
            for variable, value in zip(pairs[::2], pairs[1::2]):
                variable.set(value)
        elif name == "the dialects of csv":
            csv, (limit, *pairs) = importlib.import_module("csv"), self.build(node)
            csv.field_size_limit(limit)
            for key, dialect in zip(pairs[::2], pairs[1::2]):
                csv.register_dialect(key, dialect)

    def load_member(self, module: str, target: Node, key: str, is_new: bool, node: Any) -> None:
        homes, *path = target.args if target.kind == "library" else ("",)
        if target.kind == "namespace":
            self.patch(self.build(target.args[0]), key, node)
        elif not path:  # it is sys.modules
            if kind_of(node) == "module":
                sys.modules[key] = self.build(node)
        elif "os:environ" in homes.split() and "_variables" in path:
            set_variable(key, None if node is Absent else node)
        elif is_private(key, *path[1:]) and is_scripts(node):
            raise Unloadable(OTHER_STATE)
        elif is_private(key, *path[1:]) or is_new and kind_of(node) in ("library", "type", "module_member"):
            return  # a cache of the interpreter's library, or a name that it loads on first use
        elif len(path) > 4 and module in ONLY_CACHES or len(path) > 2 and module == "sys":
            return
        elif len(path) == 2:
            self.patch(importlib.import_module(module), key, node)
        elif len(path) == 4 and isinstance(owner := load("makers").find_in_library(homes, path[:3]), type):
            self.patch(owner, key, node)
        else:
            raise Unloadable(OTHER_STATE)

    def patch(self, owner: Any, key: str, node: Any) -> None:
        if node is not Absent:
            setattr(owner, key, self.build(node))
        elif hasattr(owner, key):
            delattr(owner, key)
        self.worker.patched.append((owner, key))

    def load_refill(self, module: str, target: Node, node: Node) -> None:
        homes, *path = target.args
        if node.kind == "random":
            importlib.import_module("random").setstate(self.build(node.state[2]))
        elif "sys:path" in homes.split():
            sys.path += [p for p in map(self.place, node.state) if p not in sys.path and os.path.isdir(p)]
        elif node.kind == "abc_registry":
            owner = load("makers").find_in_library(homes, path[:3])
            for registered in node.state[2:]:
                if kind_of(registered) == "class":
                    owner.register(self.build(registered))
        elif node.kind == "l" and any(map(is_scripts, node.state)):
            raise Unloadable(OTHER_STATE)
        elif (
            not is_private(*path[1:])
            and module not in ONLY_CACHES
            and node.kind not in ("set", "function", "lru_cache")
        ):
            raise Unloadable(OTHER_STATE)


STEPS = type(step for step in "")


def is_installed(namespace: dict[Any, Any]) -> bool:
    return str(namespace.get("__file__")).startswith("/site-packages/")


def is_scripts(item: Any) -> bool:
    """Report whether a node is a script's function, or is a tuple with one, as a callback is kept."""
    if kind_of(item) == "t":
        return any(map(is_scripts, item.args))
    is_written = kind_of(item) == "function" and kind_of(item.args[0].args[0]) == "source"
    return is_written and not is_installed(item.args[1].members())


def is_private(*labels: Any) -> bool:
    return any(isinstance(label, str) and label.startswith("_") and not label.endswith("__") for label in labels)


def set_variable(key: str, value: str | None) -> None:
    if value is None:
        os.environ.pop(key, None)
    else:
        os.environ[key] = value


def restore(worker: Worker, request: dict[str, Any], body: bytes) -> dict[str, str]:
    """Fill the worker's variables, and return why each omission was made."""
    try:
        entries, notable = parse(body)
        if entries[0].args[0] != "writer" or not all(hasattr(Loader, "load_" + e.args[0]) for e in entries):
            raise ValueError("its entries are not those of a checkpoint")
    except (IndexError, ValueError, TypeError, AttributeError, struct.error) as error:
        raise Unloadable(f"the checkpoint is damaged: {error}") from None
    loader = Loader(worker, notable, request["TempDir"])
    loader.load(entries)
    return loader.omitted
