"""Runs code for the host, in one namespace, and carries its tool calls and output.

It needs CPython 3.9 or newer and nothing else. Frames cross the process's own
input and output, which it moves out of the reach of child processes and C code.
The script shares this process, so nothing here is a defence: the host checks all.
"""

from __future__ import annotations

import ast
import builtins
import faulthandler
import functools
import importlib
import io
import itertools
import json
import linecache
import os
import queue
import select
import signal
import struct
import sys
import threading
import time
import traceback
import types
import warnings
import weakref
from typing import Any

HEADER = struct.Struct(">cII")
RUN, INTERRUPT, RESULT = b"R", b"I", b"A"
READY, STDOUT, STDERR, CALL, CANCEL, FILES = b"h", b"o", b"e", b"c", b"x", b"w"
IMAGE, VALUE, DONE = b"p", b"v", b"d"
SAVE, LOAD, PART = b"S", b"L", b"k"
CHUNK = 1 << 16
MAX_TEXT = 1 << 20
OWN_FILE = "<sandboa>"
CO_COROUTINE = 0x80

# A script may replace what modules hold.
dumps, loads, write, read, wait_readable = json.dumps, json.loads, os.write, os.read, select.select

# The source of the modules that are compiled only when a script needs them. They import this one.
PARTS = loads(sys.stdin.buffer.readline())
sys.modules["_sandboa_worker"] = sys.modules["__main__"]


@functools.cache
def load(part: str) -> Any:
    module = types.ModuleType(f"_sandboa_{part}")
    exec(compile(PARTS[part], OWN_FILE, "exec"), vars(module))
    sys.modules[module.__name__] = module
    return module


def load_encoder() -> Any:
    load("plain_data")
    return load("encode")


class ToolError(Exception):
    """A tool failed."""

    __module__ = "builtins"


def write_all(fd: int, data: bytes) -> None:
    while data:
        data = data[write(fd, data) :]


class Bridge:
    """The streams to the host, and the pipes that stand in for descriptors 1 and 2."""

    def __init__(self) -> None:
        self.input, self.output = os.dup(0), os.dup(1)
        self.lock = threading.RLock()
        self.forked = False
        self.main = threading.get_ident()
        self.sending = False  # the main thread is, so an interrupt must wait
        self.interruptible = False
        self.deferred = False
        self.noticed = False  # the last interrupt
        brief: dict[str, Any] = {"c_stack": False} if sys.version_info >= (3, 14) else {}
        faulthandler.enable(os.dup(2), all_threads=False, **brief)  # a crash leaves no thread to empty the pipes
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.pipes: dict[int, bytes] = {}
        for fd, kind in (1, STDOUT), (2, STDERR):
            source, sink = os.pipe()
            os.dup2(sink, fd)
            os.close(sink)
            os.set_blocking(source, False)
            self.pipes[source] = kind
        os.register_at_fork(after_in_child=self.leave)

    def leave(self) -> None:
        if not self.forked:
            self.forked = True
            for fd in self.input, self.output, *self.pipes:
                os.close(fd)

    def send(self, kind: bytes = b"", ident: int = 0, payload: bytes = b"") -> None:
        """Send what is waiting in the pipes, and then a frame, so that output keeps its order."""
        on_main = threading.get_ident() == self.main
        if on_main:
            self.sending = True
        try:
            with self.lock:
                for fd in wait_readable(self.pipes, (), (), 0)[0]:
                    if data := read(fd, CHUNK):
                        write_all(self.output, HEADER.pack(self.pipes[fd], 0, len(data)) + data)
                    else:
                        del self.pipes[fd]
                if kind:
                    write_all(self.output, HEADER.pack(kind, ident, len(payload)) + payload)
        finally:
            if on_main:
                self.sending = False
        if on_main and self.deferred:
            self.on_interrupt()

    def pump(self) -> None:
        while self.pipes:
            wait_readable(list(self.pipes), (), ())
            self.send()

    def interrupt(self) -> None:
        """Signal until it is noticed: a signal that comes just before the main thread blocks does not wake it."""
        self.noticed = False
        for _ in range(100):
            try:
                signal.pthread_kill(self.main, signal.SIGINT)
            except OSError:  # signals are forbidden, so a sleep cannot be cut short
                importlib.import_module("_thread").interrupt_main()
                return
            wait_readable((), (), (), 0.01)
            if self.noticed or signal.getsignal(signal.SIGINT) != self.on_interrupt:
                return

    def on_interrupt(self, *_: object) -> None:
        self.noticed = True
        self.deferred = self.sending and self.interruptible
        if self.interruptible and not self.sending:
            raise KeyboardInterrupt


class Stream(io.RawIOBase):
    """The bytes under sys.stdout or sys.stderr. Nothing is buffered, so a kill loses nothing."""

    def __init__(self, bridge: Bridge, fd: int, kind: bytes, name: str) -> None:
        self.bridge, self.fd, self.kind, self.name = bridge, fd, kind, name

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self.fd

    def close(self) -> None:
        """Stay open for the next call, also when a script's own wrapper is collected."""

    def write(self, data: Any) -> int:
        data = bytes(data)
        if self.bridge.forked:
            write_all(self.fd, data)
        else:
            for start in range(0, len(data), CHUNK):
                self.bridge.send(self.kind, 0, data[start : start + CHUNK])
        return len(data)


class AwaitInPlaceOfRun(ast.NodeTransformer):
    """Lets code that awaits at the top level call asyncio.run there too."""

    def generic_visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef, ast.GeneratorExp)):
            return node
        node = super().generic_visit(node)
        if isinstance(node, ast.Call) and len(node.args) == 1 and isinstance(node.func, ast.Attribute):
            if node.func.attr == "run" and getattr(node.func.value, "id", "") == "asyncio":
                return ast.copy_location(ast.Await(node.args[0]), node)
        return node


def compile_parts(tree: ast.Module, filename: str) -> list[types.CodeType]:
    """Compile the statements, and apart from them a last expression."""
    parts: list[tuple[Any, str]] = [(tree, "exec")]
    if tree.body and isinstance(last := tree.body[-1], ast.Expr):
        parts = [(ast.Module(tree.body[:-1], []), "exec"), (ast.Expression(last.value), "eval")]
    return [compile(part, filename, mode, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True) for part, mode in parts]


def describe(error: BaseException) -> dict[str, Any]:
    """Report an exception as python would, without the frames of the worker and its event loop."""
    report = traceback.TracebackException.from_exception(error)
    ours = [i for i, frame in enumerate(report.stack) if frame.filename == OWN_FILE and frame.name[:8] == "evaluate"]
    del report.stack[: ours[-1] if ours else len(report.stack)]
    unvisited = [report]
    while unvisited:
        part = unvisited.pop()
        part.stack[:] = [frame for frame in part.stack if frame.filename != OWN_FILE]
        unvisited += filter(None, [part.__cause__, part.__context__, *(getattr(part, "exceptions", None) or ())])
    summary = "".join(itertools.dropwhile(lambda line: line.startswith(" "), report.format_exception_only()))
    name, _, message = summary.rstrip("\n").partition(": ")
    if "\n" in name:
        name, _, message = summary.rstrip("\n").partition("\n")
    return {"Type": name[:200], "Message": message[:MAX_TEXT], "Traceback": "".join(report.format())[-MAX_TEXT:]}


def describe_exit(error: SystemExit) -> dict[str, Any]:
    is_status = error.code is None or isinstance(error.code, int)
    status = int(error.code or 0) if is_status else 1
    if status == 0:
        return {"Exited": True}
    failure = describe(error)
    failure["Traceback"] = "" if is_status else failure["Message"] + "\n"
    return {"Exited": True, "Error": failure, "ExitCode": status if abs(status) < 1 << 31 else -1}


def adopt_orphans() -> bool:
    """Become the parent of daemons, so that an interrupt can find them."""
    try:
        import ctypes

        set_child_subreaper = 36
        return bool(ctypes.CDLL(None).prctl(set_child_subreaper, 1, 0, 0, 0) == 0)
    except (ImportError, OSError, AttributeError):
        return False


def children_of(parent: int) -> set[int]:
    children = set()
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            with open(f"/proc/{pid}/stat", "rb") as stat:
                if int(stat.read().rpartition(b")")[2].split()[1]) == parent:
                    children.add(int(pid))
        except (OSError, IndexError):
            pass
    return children


def orphans() -> set[int]:
    try:
        return children_of(1)
    except OSError:
        return set()


def end_children() -> bool:
    """End the processes that scripts started, and report whether none is left."""
    for _ in range(100):
        try:
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass
            children = children_of(os.getpid())
        except OSError as error:
            return isinstance(error, ChildProcessError)
        for pid in children:
            try:
                os.kill(pid, signal.SIGKILL)
            except OSError:
                pass
        time.sleep(0.005)
    return False


def digest(directory: str) -> str | None:
    """Sum up the files in a text that changes when any does, so that the host need not look."""
    stamps, unvisited = [], [directory]
    try:
        while unvisited:
            with os.scandir(unvisited.pop()) as entries:
                for entry in entries:
                    info = entry.stat(follow_symlinks=False)
                    stamps.append((entry.path, info.st_size, info.st_mtime_ns, info.st_ctime_ns))
                    if entry.is_dir(follow_symlinks=False):
                        unvisited.append(entry.path)
    except OSError:
        return None
    return str(hash(tuple(stamps))) if stamps else ""


def greeting() -> bytes:
    """Name this Python's version and the packages that came with it, for the prompt."""
    packages = set()
    for place in sys.path:
        if place.endswith("-packages") and os.access(place, os.R_OK):
            packages |= {name.split("-")[0] for name in os.listdir(place) if name.endswith((".dist-info", ".egg-info"))}
    names = sorted({name.removesuffix(".egg") for name in packages} - {"pip", "setuptools", "wheel"})
    return dumps({"Python": "{}.{}.{}".format(*sys.version_info), "Packages": names}).encode()


class Worker:
    def __init__(self) -> None:
        self.bridge = Bridge()
        self.requests: queue.SimpleQueue[tuple[bytes, int, bytes]] = queue.SimpleQueue()
        self.running = self.interrupted = -1  # the ids of requests
        self.tools: dict[str, Any] = {}
        self.call_ids = itertools.count(1)
        self.waiting: dict[int, Any] = {}
        self.unawaited: dict[int, tuple[str, Any]] = {}
        self.counts: dict[str, int] = {}
        self.max_calls = 0
        self.warnings: list[str] = []
        self.max_images = self.max_image_bytes = 0
        self.shown: list[tuple[Any, bytes]] = []  # the images of this call, each with its figure or None
        self.loop: Any = None
        self.module = types.ModuleType("__main__")
        self.own_module = sys.modules["__main__"]  # kept, or its globals could be cleared
        self.script: Any = None  # the task of the top-level code
        self.directory = os.getcwd()
        self.mirrored = False  # the host has a copy of that directory, which tools use
        self.libraries = [*sys.argv[1:], self.directory]
        self.earlier_orphans = None if adopt_orphans() else orphans()
        # These are for checkpoints.
        self.parts: list[bytes] = []  # of the one that is arriving
        self.sources: Any = weakref.WeakKeyDictionary()  # the filename and text of each function's code
        self.patched: list[tuple[Any, str]] = []  # the members of libraries that one has set
        self.made_modules: dict[int, Any] = {}  # those that no import would make again, by id
        self.first_environment, self.first_path = dict(os.environ), [*sys.path, *self.libraries]

    def serve(self) -> None:
        self.prepare_interpreter()
        for duty in self.listen, self.bridge.pump:
            threading.Thread(target=duty, daemon=True).start()
        self.bridge.send(READY, 0, greeting())
        while True:
            kind, ident, payload = self.requests.get()
            if kind != RUN:
                self.bridge.send(DONE, ident, dumps(self.save_or_load(kind, ident, loads(payload))).encode())
                continue
            self.bridge.send(READY)
            source = io.BytesIO(payload)
            del payload
            self.bridge.send(DONE, ident, dumps(self.run(ident, loads(source.readline()), source)).encode())

    def prepare_interpreter(self) -> None:
        # The standard library stays first, so that no file in the workspace can stand in for it.
        at = next((i for i, place in enumerate(sys.path) if place.endswith("-packages")), len(sys.path))
        sys.path[at:at] = sys.argv[1:]
        sys.path.append(os.getcwd())
        sys.argv = [""]
        vars(self.module)["__builtins__"] = builtins
        sys.modules["__main__"] = self.module
        vars(builtins).update(ToolError=ToolError, display=self.display)
        for name, fd, kind in ("stdout", 1, STDOUT), ("stderr", 2, STDERR):
            raw: Any = Stream(self.bridge, fd, kind, f"<{name}>")
            text = io.TextIOWrapper(raw, "utf-8", "backslashreplace", write_through=True)
            vars(sys).update({name: text, f"__{name}__": text})
        warnings.filterwarnings("ignore", ".*non-interactive, and thus cannot be shown|.*non-GUI backend")
        warnings.filterwarnings("ignore", r"This process .* is multi-threaded")

    def listen(self) -> None:
        source = open(self.bridge.input, "rb", closefd=False)
        try:
            while len(header := source.read(HEADER.size)) == HEADER.size:
                kind, ident, size = HEADER.unpack(header)
                self.receive(kind, ident, source.read(size))
        finally:
            os._exit(0)

    def receive(self, kind: bytes, ident: int, payload: bytes) -> None:
        if kind in (RUN, SAVE, LOAD):
            self.requests.put((kind, ident, payload))
        elif kind == PART:
            self.parts.append(payload)
        elif kind == INTERRUPT:
            self.interrupted = ident
            if self.running == ident:
                self.bridge.interrupt()
        elif (future := self.waiting.pop(ident, None)) is not None:
            try:
                future.get_loop().call_soon_threadsafe(lambda: future.done() or future.set_result((kind, payload)))
            except RuntimeError:  # the script has closed that loop
                pass

    def sum_up_files(self) -> None:
        """Let the host tell whether its copy is up to date, before a tool reads it."""
        if self.mirrored:
            self.bridge.send(FILES, 0, dumps(digest(self.directory)).encode())

    def count(self, what: str) -> None:
        self.counts[what] = self.counts.get(what, 0) + 1
        if 0 < self.max_calls < self.counts[what]:
            raise RuntimeError(
                f"the script made more than {self.max_calls} tool calls; split the work over several calls"
            )

    def declare(self, declarations: list[dict[str, Any]]) -> None:
        for name in self.tools:
            vars(builtins).pop(name, None)
        self.tools = {declaration["Name"]: load("tools").Tool(self, declaration) for declaration in declarations}
        vars(builtins).update(self.tools)

    def run(self, ident: int, request: dict[str, Any], input_data: io.BytesIO) -> dict[str, Any]:
        self.declare(request["Functions"])
        self.mirrored = request["Digest"]
        self.counts, self.max_calls, self.warnings = {}, request["MaxCalls"], []
        self.shown, self.max_images, self.max_image_bytes = [], request["MaxImages"], request["MaxImageBytes"]
        if request["Args"] is not None:
            sys.argv = request["Args"]
        if not request["Filename"].startswith("<"):
            self.module.__file__ = request["Filename"]
        for place in self.libraries:  # files and packages may have arrived
            sys.path_importer_cache.pop(place, None)
        signal.signal(signal.SIGINT, self.bridge.on_interrupt)
        report: dict[str, Any] = {}
        value, compiling = None, False
        try:
            try:
                self.running, self.bridge.interruptible = ident, True
                if self.interrupted == ident:
                    raise KeyboardInterrupt
                self.set_inputs(request["Inputs"], input_data)
                compiling = True
                if request["Exit"]:
                    self.release_everything()
                codes = self.compile(request["Code"], request["Filename"])
                compiling = False
                value, report["Value"] = self.evaluate(codes, request["DiscardValue"])
            finally:
                self.bridge.interruptible = False
        except SystemExit as error:
            report = describe_exit(error)
        except BaseException as error:
            report = {"Error": describe(error), "ExitCode": 1}
            report["Error"]["Syntax"] = compiling and isinstance(error, (SyntaxError, ValueError))
        if self.bridge.forked:
            os._exit(report.get("ExitCode", 0))
        for step in self.finish_calls, self.finish_tasks, self.send_figures, self.flush:
            try:
                step()
            except BaseException as error:
                self.warnings.append(f"while ending the call: {type(error).__name__}: {error}")
        self.waiting.clear()
        if value is not None and not request["DiscardJSON"] and self.interrupted != ident:
            report.update(self.send_value(value, request["MaxValueBytes"]))
        report["Strays"] = self.interrupted == ident and not self.end_processes()
        report["Digest"] = digest(self.directory) if request["Digest"] and not report["Strays"] else None
        report["Warnings"] = [warning[:1000] for warning in self.warnings]
        return report

    def save_or_load(self, kind: bytes, ident: int, request: dict[str, Any]) -> dict[str, Any]:
        PARTS.update(request.get("Parts", {}))
        body, self.parts = b"".join(self.parts), []
        signal.signal(signal.SIGINT, self.bridge.on_interrupt)
        try:
            try:
                self.running, self.bridge.interruptible = ident, True
                if self.interrupted == ident:
                    raise KeyboardInterrupt
                load("graph")
                if kind == SAVE:
                    load("take_apart")
                    omitted = load("capture").capture(self, request)
                else:
                    omitted = load("restore").restore(self, request, body)
            finally:
                self.bridge.interruptible = False
        except BaseException as error:
            return {"Failure": describe_briefly(error).removeprefix("_sandboa_graph.Unloadable: ")}
        return {"Omitted": [{"Name": name[:400], "Reason": reason[:400]} for name, reason in omitted.items()]}

    def set_inputs(self, inputs: list[dict[str, Any]], source: io.BytesIO) -> None:
        """Decode every input before setting any, so that a failure leaves the variables as they were."""
        values = {}
        with source:
            for given in inputs:
                data = source.read(given["Size"])
                values[given["Name"]] = data if given["IsBytes"] else loads(data.decode(errors="replace"))
        vars(self.module).update(values)

    def send_value(self, value: Any, max_bytes: int) -> dict[str, Any]:
        """Send the last value as JSON. No failure here is the script's, not even an interrupt."""
        if type(value) in (int, bool) and value.bit_length() <= 64 <= max_bytes:  # not worth loading the encoder
            self.bridge.send(VALUE, 0, str(value).lower().encode())
            return {}
        try:
            try:
                self.bridge.interruptible = True
                if self.interrupted == self.running:
                    raise KeyboardInterrupt
                data, problem = load_encoder().encode_result(value, max_bytes)
            finally:
                self.bridge.interruptible = False
        except BaseException as error:
            if self.interrupted == self.running:
                return {"NotData": "result: a limit was reached while its JSON was being made", "LateInterrupt": True}
            return {"NotData": f"result: {describe_briefly(error):.1000}"}
        if data is not None:
            self.bridge.send(VALUE, 0, data)
        return {"NotData": problem}

    def release_everything(self) -> None:
        """Let go of what scripts hold, the newest first, so that each file is completed before the one beneath it."""
        import atexit
        import gc

        atexit._run_exitfuncs()
        self.script = None
        ours = self.directory + os.sep
        imported = [m for m in list(sys.modules.values()) if isinstance(m, types.ModuleType)]
        for module in self.module, *(m for m in reversed(imported) if str(vars(m).get("__file__")).startswith(ours)):
            names = vars(module)
            for name in reversed([name for name in names if not str(name).startswith("__")]):
                names.pop(name, None)
        gc.collect()

    def end_processes(self) -> bool:
        # A daemon that could not be adopted is left to the machine, which ends it with the worker.
        return end_children() and (self.earlier_orphans is None or orphans() <= self.earlier_orphans)

    def compile(self, source: str, filename: str) -> list[types.CodeType]:
        linecache.cache[filename] = len(source), None, [line + "\n" for line in source.split("\n")], filename
        tree = ast.parse(source, filename)
        codes = compile_parts(tree, filename)
        if "asyncio.run" in source and any(code.co_flags & CO_COROUTINE for code in codes):
            codes = compile_parts(AwaitInPlaceOfRun().visit(tree), filename)
        unvisited = list(codes)
        while unvisited:
            inner = [code for code in unvisited.pop().co_consts if isinstance(code, types.CodeType)]
            self.sources.update(dict.fromkeys(inner, (filename, source)))
            unvisited += inner
        return codes

    def event_loop(self) -> Any:
        if self.loop is None or self.loop.is_closed():
            self.loop = importlib.import_module("asyncio").new_event_loop()
            self.loop.set_exception_handler(self.on_task_failure)
        return self.loop

    def evaluate(self, codes: list[types.CodeType], discard: bool) -> tuple[Any, str]:
        value = None
        if any(code.co_flags & CO_COROUTINE for code in codes):
            import asyncio

            asyncio.set_event_loop(self.event_loop())
            self.script = self.loop.create_task(self.evaluate_awaiting(codes))
            value, error = self.loop.run_until_complete(self.script)
            if error is not None:
                raise error
        else:
            for code in codes:
                value = eval(code, vars(self.module))
        return value, "" if value is None or discard else repr(value)[: 8 * MAX_TEXT]

    async def evaluate_awaiting(self, codes: list[types.CodeType]) -> tuple[Any, BaseException | None]:
        value = None
        try:
            for code in codes:
                value = eval(code, vars(self.module))
                if code.co_flags & CO_COROUTINE:
                    value = await value
        except BaseException as error:  # a task would treat some kinds specially
            return None, error
        return value, None

    def on_task_failure(self, loop: Any, context: dict[str, Any]) -> None:
        if "never retrieved" in context["message"] and isinstance(error := context.get("exception"), Exception):
            self.warnings.append(
                f"{task_name(context['future'])} failed, and nothing awaited it: {describe_briefly(error)}"
            )
        elif not isinstance(context.get("exception"), (KeyboardInterrupt, SystemExit)):
            loop.default_exception_handler(context)

    def finish_calls(self) -> None:
        unawaited, self.unawaited = self.unawaited, {}
        held = [task.get_coro() for task in sys.modules["asyncio"].all_tasks(self.loop)] if self.loop else []
        names: dict[str, None] = {}
        for name, coroutine in unawaited.values():
            if coroutine.cr_frame is not None and coroutine not in held:
                coroutine.close()
                names[name] = None
        for name in names:
            self.warnings.append(f"a call of {name}() was never awaited, so it did not run; write `await {name}(...)`.")

    def finish_tasks(self) -> None:
        if self.loop is None or self.loop.is_closed():
            return
        asyncio = sys.modules["asyncio"]
        tasks = asyncio.all_tasks(self.loop)
        names = sorted(task_name(task) for task in tasks if task is not self.script)
        if len(names) == 1:
            self.warnings.append(f"{names[0]} was still running when the code ended, and was cancelled.")
        elif names:
            listed = ", ".join(names[:5] + ["..."] * (len(names) > 5))
            self.warnings.append(
                f"{len(names)} tasks were still running when the code ended, and were cancelled: {listed}"
            )
        for task in tasks:
            task.cancel()
        if tasks:
            self.loop.run_until_complete(asyncio.wait(tasks))

    def display(self, *values: Any) -> None:
        """Show the model each value that is an image, holds one or names its file, and print the others."""
        images = load("images")
        for value in values:
            image = images.image_of(value, len(self.shown), self.max_images, self.max_image_bytes)
            if image is None:
                print(value)
            elif self.bridge.forked:
                raise RuntimeError("display(): a child process cannot show images; save a file for its parent")
            else:
                self.shown.append((value if images.is_figure(value) else None, image))
                self.bridge.send(IMAGE, 0, image)

    def send_figures(self) -> None:
        """Send the open figures that the script has not displayed, and close all."""
        shown, self.shown = self.shown, []
        pyplot = sys.modules.get("matplotlib.pyplot")
        if pyplot is None:
            return
        try:
            numbers = load("figures").unseen(pyplot, shown) if self.interrupted != self.running else []
            room = self.max_images - len(shown)
            if len(numbers) > room:
                self.warnings.append(f"only the first {room} of {len(numbers)} figures were taken.")
            for number in numbers[:room]:
                image = load("images").from_figure(pyplot.figure(number))
                if len(image) > self.max_image_bytes:
                    self.warnings.append(f"figure {number} is over {self.max_image_bytes} bytes, and was left out.")
                else:
                    self.bridge.send(IMAGE, 0, image)
        finally:
            pyplot.close("all")

    def flush(self) -> None:
        for stream in sys.stdout, sys.stderr:  # a script may have put buffered ones in their place
            if not getattr(stream, "closed", True):
                stream.flush()


def task_name(task: Any) -> str:
    if not hasattr(task, "get_coro"):
        return "a future"
    return f"{task.get_name()} ({getattr(task.get_coro(), '__qualname__', 'a coroutine')})"


def describe_briefly(error: BaseException) -> str:
    return traceback.format_exception_only(type(error), error)[-1].strip()


if os.name != "posix":
    sys.exit("a stateful session needs Linux or macOS; on Windows, use the embedded sandbox")
Worker().serve()
