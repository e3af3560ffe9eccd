"""Runs the host's commands in a container, one at a time, and ends all that each has started.

It needs CPython 3.7 or newer on Linux. The guest runs as the same user, so nothing here
is a defence: the container's own limits are, and the host removes one that stops answering.
"""

from __future__ import annotations

import errno
import json
import os
import resource
import select
import signal
import struct
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

HEADER = struct.Struct(">cI")
EXEC, INPUT, INPUT_END, KILL, QUIT = b"X", b"I", b"Z", b"K", b"Q"
READY, STDOUT, STDERR, TAKEN, DONE = b"h", b"o", b"e", b"a", b"d"
CHUNK = 1 << 18
PAGE = os.sysconf("SC_PAGE_SIZE")
BUSY_POLL, IDLE_POLL = 0.05, 2.0
SPARE_PROCESSES = 16  # for agents and what keeps the container alive
SETTINGS = json.loads(sys.argv[1])
WRITABLE = tuple(os.fsencode(os.path.realpath(SETTINGS[name])) + b"/" for name in ("WorkingDir", "TempDir"))


def send(kind: bytes, payload: bytes = b"") -> None:
    data = HEADER.pack(kind, len(payload)) + payload
    while data:
        data = data[os.write(1, data) :]


def read_exactly(size: int) -> bytes:
    data = b""
    while len(data) < size:
        more = os.read(0, size - len(data))
        if not more:
            raise EOFError
        data += more
    return data


def receive() -> tuple[bytes, bytes]:
    kind, size = HEADER.unpack(read_exactly(HEADER.size))
    return kind, read_exactly(size)


def read_file(name: str) -> bytes:
    try:
        with open(name, "rb") as file:
            return file.read()
    except OSError:
        return b""


def number_after(label: bytes, text: bytes) -> int:
    words = text.split()
    return int(words[words.index(label) + 1]) if label in words else 0


def memory_kills() -> int:
    events = read_file("/sys/fs/cgroup/memory.events") or read_file("/sys/fs/cgroup/memory/memory.oom_control")
    return number_after(b"oom_kill", events)


def adopt_orphans() -> bool:
    try:
        import ctypes

        prctl = ctypes.CDLL(None).prctl
    except (ImportError, OSError, AttributeError):
        return False
    set_name, set_child_subreaper = 15, 36
    prctl(set_name, b"sandboa", 0, 0, 0)  # so that `pkill python` passes it by
    return bool(prctl(set_child_subreaper, 1, 0, 0, 0) == 0)


def refuse_reservations() -> None:
    """Make fallocate and its ioctls unsupported, as one call could fill the disk. glibc then falls back to writing.

    The kernel takes the filter only where new privileges are already refused, so sudo still works where it did.
    """
    numbers = {"x86_64": (0xC000003E, 285, 16), "aarch64": (0xC00000B7, 47, 29)}.get(os.uname().machine)
    if not numbers:
        return
    architecture, fallocate, ioctl = numbers
    load, shift_right, jump_if_equal, give = 0x20, 0x74, 0x15, 0x06
    call_field, architecture_field, second_argument = 0, 4, 24
    reserving_ioctls, unsupported, allowed = 0x403058, 0x50000 | errno.EOPNOTSUPP, 0x7FFF0000
    steps = [  # an operation, the steps to skip if true and if false, and an operand
        (load, 0, 0, architecture_field),
        (jump_if_equal, 0, 7, architecture),
        (load, 0, 0, call_field),
        (jump_if_equal, 4, 0, fallocate),
        (jump_if_equal, 0, 4, ioctl),
        (load, 0, 0, second_argument),
        (shift_right, 0, 0, 8),
        (jump_if_equal, 0, 1, reserving_ioctls),
        (give, 0, 0, unsupported),
        (give, 0, 0, allowed),
    ]
    try:
        import ctypes

        program = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
        set_seccomp, by_filter = 22, 2
        ctypes.CDLL(None).prctl(set_seccomp, by_filter, struct.pack("HP", len(steps), ctypes.addressof(program)), 0, 0)
    except (ImportError, OSError, AttributeError):
        pass


def all_pids() -> set[int]:
    return {int(name) for name in os.listdir("/proc") if name.isdigit()}


class Process:
    def __init__(self, pid: int, fields: list[bytes]) -> None:
        self.pid, self.parent, self.session = pid, int(fields[1]), int(fields[3])
        self.ticks = sum(map(int, fields[11:15]))
        self.threads, self.resident = max(int(fields[17]), 1), int(fields[21]) * PAGE
        self.dead = fields[0] == b"Z" and self.threads == 1

    def share(self) -> int:
        """Count only its part of the memory that it shares, which is slower to learn."""
        return number_after(b"Pss:", read_file(f"/proc/{self.pid}/smaps_rollup")) * 1024 or self.resident


def deleted_from(name: bytes) -> bytes:
    """Return the writable directory that a deleted file was in, or nothing for any other file."""
    return next((top for top in WRITABLE if name.startswith(top) and name.endswith(b" (deleted)")), b"")


def deleted_files() -> list[int]:
    """Return the sizes of the files that have no name, and take space for as long as they are open or mapped."""
    opened: dict[tuple[bytes, int], int] = {}  # by directory and inode
    mapped: dict[tuple[bytes, int], int] = {}  # only as far as the mapping shows
    for pid in all_pids():
        try:
            links = [f"/proc/{pid}/fd/{fd}".encode() for fd in os.listdir(f"/proc/{pid}/fd")]
        except OSError:  # it has ended, or is another user's
            continue
        for link in links:
            try:
                top = deleted_from(os.readlink(link))
                if top:
                    status = os.stat(link)
                    if status.st_nlink == 0:
                        opened[top, status.st_ino] = status.st_blocks * 512
            except OSError:  # it has just been closed
                continue
        mappings = read_file(f"/proc/{pid}/maps")
        for line in mappings.splitlines() if b" (deleted)" in mappings else []:
            span, _, offset, _, inode, *name = line.split(None, 5)
            top = deleted_from(b"".join(name))
            if top:
                start, end = (int(address, 16) for address in span.split(b"-"))
                mapped[top, int(inode)] = max(mapped.get((top, int(inode)), 0), int(offset, 16) + end - start)
    return list({**mapped, **opened}.values())


def disk_usage() -> tuple[int, int]:
    deleted = deleted_files()  # first, so that a file that is deleted meanwhile is not counted twice
    size, count = sum(deleted), len(deleted)
    unvisited = [SETTINGS["WorkingDir"], SETTINGS["TempDir"]]
    while unvisited:
        try:
            entries = list(os.scandir(unvisited.pop()))
        except OSError:
            continue
        for entry in entries:
            try:
                size, count = size + entry.stat(follow_symlinks=False).st_blocks * 512, count + 1
            except OSError:  # it has just been deleted
                continue
            if entry.is_dir(follow_symlinks=False):
                unvisited.append(entry.path)
    return size, count


def become(request: dict[str, Any], streams: list[int], failures: int) -> NoReturn:
    """Turn a forked agent into the command."""
    try:
        os.setsid()
        for fd, stream in enumerate(streams):
            os.dup2(stream, fd)
        for number in signal.SIGPIPE, signal.SIGXFSZ:
            signal.signal(number, signal.SIG_DFL)
        limits = [("CPU", resource.RLIMIT_CPU), ("Disk", resource.RLIMIT_FSIZE), ("OpenFiles", resource.RLIMIT_NOFILE)]
        for name, limit in limits + [("Processes", resource.RLIMIT_NPROC)] * SETTINGS["OwnUser"]:
            amount, ceiling = SETTINGS[name] + SPARE_PROCESSES * (name == "Processes"), resource.getrlimit(limit)[1]
            if SETTINGS[name] > 0 and not 0 <= ceiling <= amount:
                resource.setrlimit(limit, (amount, amount + (name == "CPU")))
        try:
            with open("/proc/self/oom_score_adj", "w") as score:
                score.write("1000")  # the kernel then takes the command before the agent
        except OSError:
            pass
        os.chdir(SETTINGS["WorkingDir"])
        try:
            os.execvpe(request["Args"][0], request["Args"], {**os.environ, **request["Env"]})
        except FileNotFoundError:
            os.write(failures, b'{"Missing": true}')
    except Exception as error:
        os.write(failures, json.dumps({"Failure": str(error)[:1000]}).encode())
    finally:
        os._exit(127)


class Command:
    """One process and its descendants."""

    def __init__(self, request: dict[str, Any]) -> None:
        # Where orphans cannot be adopted they go to process 1, and those that are new are taken for ours.
        self.earlier = None if ADOPTS else all_pids()
        self.kills_before = memory_kills()
        self.status: int | None = None
        self.limit = ""
        self.waiting: list[bytes] = []
        self.input_ended = not request["Input"]
        self.disk = disk_usage() if request["WatchDisk"] else None
        self.ticks, self.pause, self.next_disk_poll = -1, BUSY_POLL, 0.0
        self.next_poll = time.monotonic() + BUSY_POLL
        (stdin, self.input), (output, stdout), (errors, stderr), (failure, failures) = (os.pipe() for _ in range(4))
        self.pipes = {output: STDOUT, errors: STDERR}
        for fd in self.input, output, errors:
            os.set_blocking(fd, False)
        try:
            self.pid = os.fork()
        except OSError as error:
            self.pid = -1
            os.write(failures, json.dumps({"Failure": str(error)}).encode())
        if self.pid == 0:
            become(request, [stdin, stdout, stderr], failures)
        for fd in stdin, stdout, stderr, failures:
            os.close(fd)
        self.failure = os.read(failure, 4096)
        os.close(failure)

    def run(self) -> bytes:
        try:
            if not self.failure:
                self.relay()
        finally:
            self.end_tree()
        for fd in list(self.pipes):
            for _ in range(8):  # enough for the largest pipe, should another command's process hold it open
                if fd not in self.pipes or not self.pass_output(fd):
                    break
        for fd in [*self.pipes, self.input]:
            if fd >= 0:
                os.close(fd)
        return self.failure or json.dumps(self.outcome()).encode()

    def outcome(self) -> dict[str, Any]:
        status = signal.SIGKILL if self.status is None else self.status
        code = 128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)
        if code and memory_kills() > self.kills_before:
            self.limit = self.limit or "memory"
        self.limit = self.limit or {128 + signal.SIGXCPU: "cpu", 128 + signal.SIGXFSZ: "disk"}.get(code, "")
        if not self.limit and self.disk_grew_past_limit():
            self.limit = "disk"
        return {"Code": max(code, 1) if self.limit else code, "Limit": self.limit}

    def relay(self) -> None:
        while self.status is None and not self.limit:
            if self.input_ended and not self.waiting and self.input >= 0:
                os.close(self.input)
                self.input = -1
            writers = [self.input] if self.waiting else []
            timeout = max(self.next_poll - time.monotonic(), 0)
            readable, writable, _ = select.select([0, WAKE, *self.pipes], writers, [], timeout)
            if writable:
                self.pass_input()
            for fd in readable:
                if fd == WAKE:
                    os.read(WAKE, 4096)
                    self.reap()
                elif fd in self.pipes:
                    self.pass_output(fd)
                elif not self.obey(*receive()):
                    return
            if time.monotonic() >= self.next_poll:
                self.poll()

    def obey(self, kind: bytes, payload: bytes) -> bool:
        if kind == INPUT:
            self.waiting.append(payload)
            self.pause, self.next_poll = BUSY_POLL, min(self.next_poll, time.monotonic() + BUSY_POLL)
        self.input_ended |= kind == INPUT_END
        return kind != KILL

    def pass_input(self) -> None:
        try:
            self.waiting[0] = self.waiting[0][os.write(self.input, self.waiting[0]) :]
        except BlockingIOError:
            return
        except BrokenPipeError:  # it wants no more, so none is asked for
            self.waiting.clear()
            return
        if not self.waiting[0]:
            del self.waiting[0]
            send(TAKEN)

    def pass_output(self, fd: int) -> bool:
        try:
            data = os.read(fd, CHUNK)
        except BlockingIOError:
            return False
        if data:
            send(self.pipes[fd], data)
        else:
            del self.pipes[fd]
            os.close(fd)
        return bool(data)

    def reap(self) -> bool:
        """Collect the children that have ended, and report whether any is left."""
        try:
            while True:
                pid, status = os.waitpid(-1, os.WNOHANG)
                if pid == 0:
                    return True
                if pid == self.pid:
                    self.status = status
        except ChildProcessError:
            return False

    def family(self) -> list[Process]:
        children: dict[int, list[Process]] = {}
        pids = all_pids()
        for pid in pids:
            fields = read_file(f"/proc/{pid}/stat").rpartition(b")")[2].split()
            if fields:
                process = Process(pid, fields)
                children.setdefault(process.parent, []).append(process)
        found = children.pop(os.getpid(), [])
        if self.earlier is not None:
            others = pids - {process.pid for process in found + children.get(1, [])}  # may lead other sessions
            found += [p for p in children.pop(1, []) if p.pid not in self.earlier and p.session not in others]
        for process in found:
            found += children.pop(process.pid, [])
        return [process for process in found if not process.dead]

    def end_tree(self) -> None:
        """Go on until none is left. If that never comes, the host gives the container up."""
        while True:
            has_children = self.reap()
            victims = self.family() if has_children or not ADOPTS else []
            if not has_children and not victims:
                return
            for pid in [-self.pid] * (self.status is None and self.pid > 0) + [victim.pid for victim in victims]:
                try:
                    os.kill(pid, signal.SIGKILL)
                except OSError:
                    pass
            time.sleep(0.001)

    def poll(self) -> None:
        """Hold the limits that the container cannot. An idle command is looked at less and less often."""
        start = time.monotonic()
        family = self.family()
        if 0 < SETTINGS["Processes"] < sum(process.threads for process in family):
            self.limit = "processes"
        elif 0 < SETTINGS["Memory"] < sum(process.resident for process in family):
            self.limit = "memory" if SETTINGS["Memory"] < sum(process.share() for process in family) else ""
        ticks, now = sum(process.ticks + process.pid for process in family), time.monotonic()
        self.pause = min(2 * self.pause, IDLE_POLL) if ticks == self.ticks else max(BUSY_POLL, 10 * (now - start))
        if not self.limit and now >= self.next_disk_poll:  # also when idle: much can be written within one tick
            self.limit = "disk" if self.disk_grew_past_limit() else ""
            self.next_disk_poll = time.monotonic() + min(20 * (time.monotonic() - now), IDLE_POLL)
        self.ticks, self.next_poll = ticks, time.monotonic() + min(self.pause, IDLE_POLL)

    def disk_grew_past_limit(self) -> bool:
        """Spare a command that finds too much and adds nothing, so that it can make room."""
        if self.disk is None:
            return False
        before, self.disk = self.disk, disk_usage()
        limits = SETTINGS["Disk"], SETTINGS["Files"]
        return any(0 < limit < used and was < used for was, used, limit in zip(before, self.disk, limits))


def serve() -> None:
    send(READY)
    while True:
        kind, payload = receive()
        if kind == QUIT:
            return
        if kind == EXEC:
            send(DONE, Command(json.loads(payload)).run())


ADOPTS = adopt_orphans()
if SETTINGS["Disk"] > 0:
    refuse_reservations()
WAKE, wake_sink = os.pipe()
os.set_blocking(wake_sink, False)
signal.set_wakeup_fd(wake_sink, warn_on_full_buffer=False)
for caught in signal.SIGCHLD, signal.SIGTERM, signal.SIGINT, signal.SIGHUP:
    signal.signal(caught, lambda *_: None)
try:
    serve()
except (EOFError, BrokenPipeError):  # the host has gone
    pass
os._exit(0)
