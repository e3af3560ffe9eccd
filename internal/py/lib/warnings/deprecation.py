"""The deprecated decorator of warnings."""

from functools import wraps
from warnings import warn

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class deprecated:
    """Mark a function or class as deprecated: calling, instantiating or subclassing it warns."""

    __module__ = "warnings"

    def __init__(self, message: str, /, *, category: Any = DeprecationWarning, stacklevel: int = 1) -> None:
        if not isinstance(message, str):
            raise TypeError(f"Expected an object of type str for 'message', not {type(message).__name__!r}")
        self.message, self.category, self.stacklevel = message, category, stacklevel

    def __call__(self, arg: Any, /) -> Any:
        if self.category is None:
            marked = arg
        elif isinstance(arg, type):
            marked = self._class(arg)
        elif callable(arg):
            marked = self._function(arg)
        else:
            raise TypeError(
                f"@deprecated decorator with non-None category must be applied to a class or callable, not {arg!r}"
            )
        arg.__deprecated__ = marked.__deprecated__ = self.message
        return marked

    def _warn(self) -> None:
        warn(self.message, self.category, stacklevel=self.stacklevel + 2)

    def _function(self, function: Any) -> Any:
        import inspect

        @wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            self._warn()
            return function(*args, **kwargs)

        return inspect.markcoroutinefunction(call) if inspect.iscoroutinefunction(function) else call

    def _class(self, marked: Any) -> Any:
        make, own_hook = marked.__new__, vars(marked).get("__init_subclass__")

        @wraps(make)
        def instantiate(cls: Any, /, *args: Any, **kwargs: Any) -> Any:
            if cls is marked:
                self._warn()
            if make is not object.__new__:
                return make(cls, *args, **kwargs)
            if (args or kwargs) and cls.__init__ is object.__init__:
                raise TypeError(f"{cls.__name__}() takes no arguments")
            return make(cls)

        def derive(cls: Any, /, **kwargs: Any) -> None:
            self._warn()
            hook = own_hook.__get__(None, cls) if own_hook else super(marked, cls).__init_subclass__
            hook(**kwargs)

        marked.__new__, marked.__init_subclass__ = staticmethod(instantiate), classmethod(derive)
        return marked
