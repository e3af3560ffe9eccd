"""The waiting line that locks and queues are made of."""

from asyncio import get_running_loop

TYPE_CHECKING = False
if TYPE_CHECKING:
    from asyncio import Future
    from collections.abc import Callable


class Line:
    """Tasks that wait to be woken, in the order in which they came.

    It belongs to no loop, so it works in one asyncio.run or call of the session after another.
    """

    __slots__ = ("_asleep",)

    def __init__(self) -> None:
        self._asleep: dict[Future[None], None] = {}

    def __len__(self) -> int:
        return len(self._asleep)

    async def join(self, pass_on: Callable[[], object] | None = None) -> None:
        """Wait to be woken. A task that is woken but cancelled before it runs calls pass_on."""
        ticket = get_running_loop().create_future()
        self._asleep[ticket] = None
        try:
            await ticket
        except BaseException:
            self._asleep.pop(ticket, None)
            if pass_on and ticket.done() and not ticket.cancelled():
                pass_on()
            raise

    def wake(self) -> bool:
        """Wake the first task, and tell whether there was one."""
        while self._asleep:
            ticket = next(iter(self._asleep))
            del self._asleep[ticket]
            if not ticket.done():
                ticket.set_result(None)
                return True
        return False

    def wake_all(self) -> None:
        while self.wake():
            pass
