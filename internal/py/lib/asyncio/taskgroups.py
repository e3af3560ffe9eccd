"""Groups of tasks that end together."""

from asyncio import CancelledError, current_task, get_running_loop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import Future, Task
    from collections.abc import Coroutine
    from typing import Any, Self


class TaskGroup:
    """An asynchronous context manager that waits for its tasks, and cancels them all if one fails."""

    def __init__(self) -> None:
        self._owner: Task[Any] | None = None
        self._members: dict[Task[Any], None] = {}
        self._failures: list[BaseException] = []
        self._leaving = self._stopped = self._interrupted_owner = False
        self._emptied: Future[None] | None = None

    def __repr__(self) -> str:
        facts = [f"{name}={len(of)}" for name, of in (("tasks", self._members), ("errors", self._failures)) if of]
        if self._owner:
            facts.append("cancelling" if self._stopped else "entered")
        return f"<{' '.join(['TaskGroup', *facts])}>"

    def create_task(self, coro: Coroutine[Any, Any, Any], **kwargs: Any) -> Task[Any]:
        """Start a task in the group."""
        if refusal := self._refusal():
            coro.close()
            raise RuntimeError(f"TaskGroup {self!r} {refusal}")
        task = get_running_loop().create_task(coro, **kwargs)
        self._members[task] = None
        task.add_done_callback(self._depart)
        return task

    def _refusal(self) -> str:
        if self._owner is None:
            return "has not been entered"
        if self._leaving and not self._members:
            return "is finished"
        return "is shutting down" if self._stopped else ""

    def _stop(self) -> None:
        if not self._stopped:
            self._stopped = True
            for task in self._members:
                if not task.done():
                    task.cancel()

    def _depart(self, task: Task[Any]) -> None:
        del self._members[task]
        if not self._members and self._emptied and not self._emptied.done():
            self._emptied.set_result(None)
        if task.cancelled() or (error := task.exception()) is None:
            return
        self._failures.append(error)
        if self._owner and not self._stopped:
            self._stop()
            self._interrupted_owner = self._owner.cancel()

    async def __aenter__(self) -> Self:
        if self._owner:
            raise RuntimeError(f"TaskGroup {self!r} has already been entered")
        self._owner = current_task()
        if self._owner is None:
            raise RuntimeError(f"TaskGroup {self!r} cannot determine the parent task")
        return self

    async def _drain(self) -> CancelledError | None:
        """Wait until no member is left, and return a cancellation from outside that came meanwhile."""
        cancellation = None
        while self._members:
            self._emptied = get_running_loop().create_future()
            try:
                await self._emptied
            except CancelledError as error:
                if not self._stopped:
                    cancellation = error
                self._stop()
        return cancellation

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if (owner := self._owner) is None:
            raise RuntimeError(f"TaskGroup {self!r} has not been entered")
        self._leaving = True
        if error is not None:
            self._stop()
        cancellation = await self._drain()
        failures, self._failures = self._failures, []
        if isinstance(error, CancelledError):
            cancellation = error
        elif error is not None:
            failures.append(error)
        for failure in failures:
            if isinstance(failure, (SystemExit, KeyboardInterrupt)):
                raise failure
        if self._interrupted_owner:
            owner.uncancel()
        if failures:
            if owner.cancelling():
                # The group's errors take the place of a cancellation from outside, which must still arrive.
                owner.uncancel()
                owner.cancel()
            raise BaseExceptionGroup("unhandled errors in a TaskGroup", failures) from None
        if cancellation is not None:
            raise cancellation
