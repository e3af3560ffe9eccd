"""Ways for tasks to take turns and to signal each other."""

from asyncio import BrokenBarrierError, CancelledError
from asyncio._line import Line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def _describe(primitive: object, state: str, waiting: int = 0) -> str:
    waiters = f", waiters:{waiting}" if waiting else ""
    return f"{object.__repr__(primitive)[:-1]} [{state}{waiters}]>"


class _Guard:
    """Makes `async with` acquire and release."""

    async def acquire(self) -> bool:
        raise NotImplementedError

    def release(self) -> None:
        raise NotImplementedError

    async def __aenter__(self) -> None:
        await self.acquire()

    async def __aexit__(self, *exc_info: object) -> None:
        self.release()


class Lock(_Guard):
    """Lets one task at a time in, in the order in which they asked."""

    def __init__(self) -> None:
        self._locked = False
        # Set from waking a task until it runs, so that no newcomer overtakes it.
        self._promised = False
        self._waiters = Line()

    def __repr__(self) -> str:
        return _describe(self, "locked" if self._locked else "unlocked", len(self._waiters) + self._promised)

    def locked(self) -> bool:
        """Tell whether a task holds the lock."""
        return self._locked

    async def acquire(self) -> bool:
        """Wait for the lock and take it."""
        if self._locked or self._promised:
            await self._waiters.join(self._offer)
        self._locked, self._promised = True, False
        return True

    def release(self) -> None:
        """Give the lock up."""
        if not self._locked:
            raise RuntimeError("Lock is not acquired.")
        self._locked = False
        self._offer()

    def _offer(self) -> None:
        self._promised = self._waiters.wake()


class Event:
    """A flag that tasks can wait for."""

    def __init__(self) -> None:
        self._value = False
        self._waiters = Line()

    def __repr__(self) -> str:
        return _describe(self, "set" if self._value else "unset", len(self._waiters))

    def is_set(self) -> bool:
        """Tell whether the flag is set."""
        return self._value

    def set(self) -> None:
        """Set the flag, and wake every task that waits for it."""
        self._value = True
        self._waiters.wake_all()

    def clear(self) -> None:
        """Unset the flag."""
        self._value = False

    async def wait(self) -> bool:
        """Wait until the flag is set."""
        if not self._value:
            await self._waiters.join()
        return True


class Condition(_Guard):
    """A lock whose holder can give it up to wait for a notification."""

    def __init__(self, lock: Lock | None = None) -> None:
        self._lock = Lock() if lock is None else lock
        self._waiters = Line()

    def __repr__(self) -> str:
        return _describe(self, "locked" if self.locked() else "unlocked", len(self._waiters))

    def locked(self) -> bool:
        """Tell whether a task holds the lock."""
        return self._lock.locked()

    async def acquire(self) -> bool:
        """Wait for the lock and take it."""
        return await self._lock.acquire()

    def release(self) -> None:
        """Give the lock up."""
        self._lock.release()

    async def wait(self) -> bool:
        """Give the lock up until notified. The lock is held again afterwards, even if this is cancelled."""
        if not self.locked():
            raise RuntimeError("cannot wait on un-acquired lock")
        self.release()
        failure: BaseException | None = None
        try:
            await self._waiters.join()
        except (CancelledError, Exception) as error:
            failure = error
        held = False
        while not held:
            try:
                held = await self.acquire()
            except CancelledError as error:
                failure = error
        if failure is not None:
            self._waiters.wake()  # this task may have used up a notification
            raise failure
        return True

    async def wait_for(self, predicate: Callable[[], object]) -> object:
        """Wait until predicate returns something true, and return that."""
        while not (verdict := predicate()):
            await self.wait()
        return verdict

    def notify(self, n: int = 1) -> None:
        """Wake up to n of the waiting tasks."""
        if not self.locked():
            raise RuntimeError("cannot notify on un-acquired lock")
        while n > 0 and self._waiters.wake():
            n -= 1

    def notify_all(self) -> None:
        """Wake all of the waiting tasks."""
        self.notify(len(self._waiters))


class Semaphore(_Guard):
    """Lets a number of tasks in at a time, in the order in which they asked."""

    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("Semaphore initial value must be >= 0")
        self._value = value
        # The woken tasks that have not run yet. Each has been given its permit.
        self._promised = 0
        self._waiters = Line()

    def __repr__(self) -> str:
        state = "locked" if self.locked() else f"unlocked, value:{self._value}"
        return _describe(self, state, len(self._waiters) + self._promised)

    def locked(self) -> bool:
        """Tell whether acquire would have to wait."""
        return self._value == 0 or self._promised > 0

    async def acquire(self) -> bool:
        """Wait for a permit and take it."""
        if self.locked():
            await self._waiters.join(self._decline)
            self._arrive()
        else:
            self._value -= 1
        return True

    def release(self) -> None:
        """Give a permit back."""
        self._value += 1
        self._offer()

    def _offer(self) -> bool:
        taken = self._waiters.wake()
        self._value -= taken
        self._promised += taken
        return taken

    def _arrive(self) -> None:
        self._promised -= 1
        while self._value > 0 and self._offer():
            pass

    def _decline(self) -> None:
        self._value += 1
        self._arrive()


class BoundedSemaphore(Semaphore):
    """A semaphore that refuses to be released more often than it was acquired."""

    def __init__(self, value: int = 1) -> None:
        super().__init__(value)
        self._ceiling = value

    def release(self) -> None:
        """Give a permit back."""
        if self._value >= self._ceiling:
            raise ValueError("BoundedSemaphore released too many times")
        super().release()


class Barrier:
    """Holds tasks until a number of them have come, then lets them all go."""

    def __init__(self, parties: int) -> None:
        if parties < 1:
            raise ValueError("parties must be >= 1")
        self._parties = parties
        self._inside = 0
        self._phase = "filling"
        self._changed = Condition()

    def __repr__(self) -> str:
        return _describe(self, "broken" if self.broken else f"{self._phase}, waiters:{self.n_waiting}/{self._parties}")

    @property
    def parties(self) -> int:
        """The number of tasks that open the barrier."""
        return self._parties

    @property
    def n_waiting(self) -> int:
        """The number of tasks that wait for it to open."""
        return self._inside if self._phase == "filling" else 0

    @property
    def broken(self) -> bool:
        """Whether it has been aborted."""
        return self._phase == "broken"

    async def __aenter__(self) -> int:
        return await self.wait()

    async def __aexit__(self, *exc_info: object) -> None:
        pass

    def _turn(self, phase: str) -> None:
        self._phase = phase
        self._changed.notify_all()

    async def wait(self) -> int:
        """Wait for the other parties, and return this task's place among them."""
        async with self._changed:
            await self._changed.wait_for(lambda: self._phase in ("filling", "broken"))
            if self.broken:
                raise BrokenBarrierError("Barrier aborted")
            place = self._inside
            self._inside += 1
            if self._inside == self._parties:
                self._turn("draining")
            try:
                await self._changed.wait_for(lambda: self._phase != "filling")
                if self._phase != "draining":
                    raise BrokenBarrierError("Abort or reset of barrier")
            finally:
                self._inside -= 1
                if not self._inside:
                    self._turn("broken" if self.broken else "filling")
            return place

    async def reset(self) -> None:
        """Start afresh. Waiting tasks get BrokenBarrierError."""
        async with self._changed:
            self._turn("resetting" if self._inside else "filling")

    async def abort(self) -> None:
        """Make every wait, now and later, raise BrokenBarrierError."""
        async with self._changed:
            self._turn("broken")
