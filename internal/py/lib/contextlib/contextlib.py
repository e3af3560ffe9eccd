"""Context managers for common jobs, and ways to make more."""

import sys
from abc import ABC, abstractmethod
from functools import partial, wraps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Self

__all__ = [
    "asynccontextmanager",
    "contextmanager",
    "closing",
    "nullcontext",
    "AbstractContextManager",
    "AbstractAsyncContextManager",
    "AsyncExitStack",
    "ContextDecorator",
    "ExitStack",
    "redirect_stdout",
    "redirect_stderr",
    "suppress",
    "aclosing",
    "chdir",
]


def _implements(cls: type, *names: str) -> Any:
    found = (next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None) for name in names)
    return all(member is not None for member in found) or NotImplemented


class AbstractContextManager(ABC):
    """Anything that `with` accepts."""

    __slots__ = ()
    __class_getitem__: Any = classmethod(type(list[int]))

    def __enter__(self) -> Any:
        return self

    @abstractmethod
    def __exit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> Any: ...

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        return _implements(other, "__enter__", "__exit__") if cls is AbstractContextManager else NotImplemented


class AbstractAsyncContextManager(ABC):
    """Anything that `async with` accepts."""

    __slots__ = ()
    __class_getitem__: Any = classmethod(type(list[int]))

    async def __aenter__(self) -> Any:
        return self

    @abstractmethod
    async def __aexit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> Any: ...

    @classmethod
    def __subclasshook__(cls, other: type) -> Any:
        return _implements(other, "__aenter__", "__aexit__") if cls is AbstractAsyncContextManager else NotImplemented


class ContextDecorator:
    """Lets a context manager decorate a function, to surround each call of it."""

    def _for_one_call(self) -> Any:
        return self

    def __call__(self, func: Any) -> Any:
        @wraps(func)
        def surrounded(*args: Any, **kwargs: Any) -> Any:
            with self._for_one_call():
                return func(*args, **kwargs)

        return surrounded


class AsyncContextDecorator:
    """Lets an async context manager decorate an async function, to surround each call of it."""

    def _for_one_call(self) -> Any:
        return self

    def __call__(self, func: Any) -> Any:
        @wraps(func)
        async def surrounded(*args: Any, **kwargs: Any) -> Any:
            async with self._for_one_call():
                return await func(*args, **kwargs)

        return surrounded


class _FromGenerator:
    def __init__(self, func: Any, args: Any, kwds: Any) -> None:
        self.gen = func(*args, **kwds)
        self._call = func, args, kwds
        if doc := getattr(func, "__doc__", None):
            self.__doc__ = doc

    def _for_one_call(self) -> Any:
        return type(self)(*self._call)


def _passed_through(raised: BaseException, thrown: BaseException, traceback: Any) -> bool:
    """Report whether a generator let out what was thrown in, and if so take its frames off the traceback."""
    converted = isinstance(thrown, (StopIteration, StopAsyncIteration)) and type(raised) is RuntimeError
    if raised is not thrown and not (converted and raised.__cause__ is thrown):
        return False
    BaseException.with_traceback(thrown, traceback)
    return True


class _GeneratorContextManager(_FromGenerator, AbstractContextManager, ContextDecorator):
    def __enter__(self) -> Any:
        for provided in self.gen:
            return provided
        raise RuntimeError("generator didn't yield")

    def __exit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> bool:
        if exc_type is None:
            for _ in self.gen:
                self.gen.close()
                raise RuntimeError("generator didn't stop")
            return False
        thrown = exc_type() if exc_value is None else exc_value
        try:
            self.gen.throw(thrown)
        except BaseException as raised:
            if _passed_through(raised, thrown, traceback):
                return False
            if isinstance(raised, StopIteration):
                return True
            raise
        self.gen.close()
        raise RuntimeError("generator didn't stop after throw()")


class _AsyncGeneratorContextManager(_FromGenerator, AbstractAsyncContextManager, AsyncContextDecorator):
    async def __aenter__(self) -> Any:
        async for provided in self.gen:
            return provided
        raise RuntimeError("generator didn't yield")

    async def __aexit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> bool:
        if exc_type is None:
            async for _ in self.gen:
                await self.gen.aclose()
                raise RuntimeError("generator didn't stop")
            return False
        thrown = exc_type() if exc_value is None else exc_value
        try:
            await self.gen.athrow(thrown)
        except BaseException as raised:
            if _passed_through(raised, thrown, traceback):
                return False
            if isinstance(raised, StopAsyncIteration):
                return True
            raise
        await self.gen.aclose()
        raise RuntimeError("generator didn't stop after athrow()")


def contextmanager(func: Any) -> Any:
    """Make context managers from a generator function: the body of the `with` runs at its one yield."""
    return wraps(func)(lambda *args, **kwds: _GeneratorContextManager(func, args, kwds))


def asynccontextmanager(func: Any) -> Any:
    """Make async context managers from an async generator function that yields once."""
    return wraps(func)(lambda *args, **kwds: _AsyncGeneratorContextManager(func, args, kwds))


class closing(AbstractContextManager):
    """Calls thing.close() at the end."""

    def __init__(self, thing: Any) -> None:
        self.thing = thing

    def __enter__(self) -> Any:
        return self.thing

    def __exit__(self, *details: Any) -> None:
        self.thing.close()


class aclosing(AbstractAsyncContextManager):
    """Awaits thing.aclose() at the end."""

    def __init__(self, thing: Any) -> None:
        self.thing = thing

    async def __aenter__(self) -> Any:
        return self.thing

    async def __aexit__(self, *details: Any) -> None:
        await self.thing.aclose()


class nullcontext(AbstractContextManager, AbstractAsyncContextManager):
    """Does nothing but provide enter_result."""

    def __init__(self, enter_result: Any = None) -> None:
        self.enter_result = enter_result

    def __enter__(self) -> Any:
        return self.enter_result

    def __exit__(self, *details: Any) -> None:
        return None

    async def __aenter__(self) -> Any:
        return self.enter_result

    async def __aexit__(self, *details: Any) -> None:
        return None


class suppress(AbstractContextManager):
    """Ignores exceptions of the given classes, also inside groups."""

    def __init__(self, *exceptions: type[BaseException]) -> None:
        self._ignored = exceptions

    def __enter__(self) -> None:
        return None

    def __exit__(self, exc_type: Any, exc_value: Any, traceback: Any) -> bool | None:
        if exc_type is None:
            return None
        ignored = issubclass(exc_type, self._ignored)
        if ignored or not isinstance(exc_value, BaseExceptionGroup):
            return ignored
        if others := exc_value.split(self._ignored)[1]:
            raise others
        return True


class _Substitution(AbstractContextManager):
    """Puts a value in place for the length of a `with`, which may be entered again inside itself."""

    def __init__(self, new_target: Any) -> None:
        self._target = new_target
        self._displaced: list[Any] = []

    @abstractmethod
    def _exchange(self, new: Any) -> Any: ...

    def __enter__(self) -> Any:
        self._displaced.append(self._exchange(self._target))
        return self._target

    def __exit__(self, *details: Any) -> None:
        self._exchange(self._displaced.pop())


class redirect_stdout(_Substitution):
    """Sends what is written to sys.stdout to another file."""

    def _exchange(self, new: Any) -> Any:
        old, sys.stdout = sys.stdout, new
        return old


class redirect_stderr(_Substitution):
    """Sends what is written to sys.stderr to another file."""

    def _exchange(self, new: Any) -> Any:
        old, sys.stderr = sys.stderr, new
        return old


class chdir(_Substitution):
    """Changes the working directory, and changes it back."""

    def __init__(self, path: Any) -> None:
        super().__init__(path)
        self.path = path

    def __enter__(self) -> None:
        super().__enter__()

    def _exchange(self, new: Any) -> Any:
        import os

        old = os.getcwd()
        os.chdir(new)
        return old


class _Unwinding:
    """The exception in flight while a stack's exits run, kept as nested `with` statements would keep it."""

    def __init__(self, details: tuple[Any, ...]) -> None:
        self.original = self.error = details[1]
        self.replaced = False
        self.ambient = sys.exception()

    def details(self) -> tuple[Any, Any, Any]:
        error = self.error
        return (None, None, None) if error is None else (type(error), error, error.__traceback__)

    def settle(self, suppressed: object) -> None:
        if suppressed:
            self.error, self.replaced = None, False

    def replace(self, raised: BaseException) -> None:
        # Python has chained it to what was being handled when the unwinding began, not to what is in flight now.
        link = raised
        while link.__context__ not in (None, self.error, self.ambient):
            link = link.__context__
        if link.__context__ is not None and link is not self.error:
            link.__context__ = self.error
        self.error, self.replaced = raised, True

    def finish(self) -> bool:
        if not self.replaced:
            return self.original is not None and self.error is None
        context = self.error.__context__
        try:
            raise self.error
        finally:
            self.error.__context__ = context


def _protocol_of(manager: Any, enter: str, leave: str, protocol: str) -> tuple[Any, Any]:
    cls = type(manager)
    if not (hasattr(cls, enter) and hasattr(cls, leave)):
        raise TypeError(f"'{cls.__module__}.{cls.__qualname__}' object does not support the {protocol} protocol")
    return partial(getattr(cls, enter), manager), partial(getattr(cls, leave), manager)


def _exit_of(exit: Any, name: str) -> Any:
    return partial(getattr(type(exit), name), exit) if hasattr(type(exit), name) else exit


class _Stack:
    def __init__(self) -> None:
        # Each exit takes the details of an exception, and is paired with whether its result is awaited.
        self._exits: list[tuple[Callable[..., Any], bool]] = []

    def enter_context(self, cm: Any) -> Any:
        enter, leave = _protocol_of(cm, "__enter__", "__exit__", "context manager")
        provided = enter()
        self._exits.append((leave, False))
        return provided

    def push(self, exit: Any) -> Any:
        self._exits.append((_exit_of(exit, "__exit__"), False))
        return exit

    def callback(self, callback: Any, /, *args: Any, **kwds: Any) -> Any:
        def leave(*details: Any) -> None:
            callback(*args, **kwds)

        self._exits.append((leave, False))
        return callback

    def pop_all(self) -> Self:
        heir = type(self)()
        heir._exits, self._exits = self._exits, []
        return heir


class ExitStack(_Stack, AbstractContextManager):
    """Collects context managers and callbacks, and ends them in reverse order."""

    def __exit__(self, *details: Any) -> bool:
        unwinding = _Unwinding(details)
        while self._exits:
            leave, _ = self._exits.pop()
            try:
                unwinding.settle(leave(*unwinding.details()))
            except BaseException as raised:
                unwinding.replace(raised)
        return unwinding.finish()

    def close(self) -> None:
        self.__exit__(None, None, None)


class AsyncExitStack(_Stack, AbstractAsyncContextManager):
    """An ExitStack that also takes async context managers and callbacks."""

    async def enter_async_context(self, cm: Any) -> Any:
        enter, leave = _protocol_of(cm, "__aenter__", "__aexit__", "asynchronous context manager")
        provided = await enter()
        self._exits.append((leave, True))
        return provided

    def push_async_exit(self, exit: Any) -> Any:
        self._exits.append((_exit_of(exit, "__aexit__"), True))
        return exit

    def push_async_callback(self, callback: Any, /, *args: Any, **kwds: Any) -> Any:
        async def leave(*details: Any) -> None:
            await callback(*args, **kwds)

        self._exits.append((leave, True))
        return callback

    async def __aexit__(self, *details: Any) -> bool:
        unwinding = _Unwinding(details)
        while self._exits:
            leave, awaited = self._exits.pop()
            try:
                outcome = leave(*unwinding.details())
                unwinding.settle(await outcome if awaited else outcome)
            except BaseException as raised:
                unwinding.replace(raised)
        return unwinding.finish()

    async def aclose(self) -> None:
        await self.__aexit__(None, None, None)
