"""Replace parts of a program with mocks for the length of a test."""

import builtins
from functools import wraps
from inspect import iscoroutinefunction
from pkgutil import resolve_name

from _mocks import (
    ANY,
    DEFAULT,
    AsyncMock,
    MagicMock,
    Mock,
    NonCallableMagicMock,
    NonCallableMock,
    PropertyMock,
    call,
    create_autospec,
    sentinel,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["ANY", "DEFAULT", "AsyncMock", "MagicMock", "Mock", "NonCallableMagicMock", "NonCallableMock"]
__all__ += ["PropertyMock", "call", "create_autospec", "mock_open", "patch", "sentinel"]
__unittest = True

_started: list[_Patch] = []


def _resolved(target: Any) -> Any:
    if not isinstance(target, str):
        return target
    return resolve_name(target)


class _Patch:
    """A change that is in force in a with block, in a decorated function, or from start to stop."""

    def __init__(self, apply: Any, gives_argument: bool) -> None:
        """apply makes the change, and returns the new value and a function that undoes the change."""
        self._apply, self._gives_argument = apply, gives_argument
        self._undoers: list[Any] = []
        # pytest counts the patches with these two, to tell their arguments from fixtures.
        self.attribute_name, self.new = None, DEFAULT if gives_argument else None

    def __enter__(self) -> Any:
        value, undo = self._apply()
        self._undoers.append(undo)
        return value

    def __exit__(self, *exception: object) -> None:
        self._undoers.pop()()

    def start(self) -> Any:
        value = self.__enter__()
        _started.append(self)
        return value

    def stop(self) -> None:
        if self in _started:
            _started.remove(self)
            self.__exit__()

    def __call__(self, function: Any) -> Any:
        if isinstance(function, type):
            for name in dir(function):
                if name.startswith("test") and callable(getattr(function, name)):
                    setattr(function, name, self(getattr(function, name)))
            return function
        # Stacked patches share one wrapper, which passes the innermost one's mock first.
        wrapper, inner, patches = getattr(function, "_patched", (None, None, ()))
        inner, patches = (inner, (*patches, self)) if wrapper is function else (function, (self,))
        wrapper = wraps(function)(_patching(inner, patches))
        wrapper._patched = wrapper, inner, patches  # type: ignore[attr-defined]
        wrapper.patchings = list(patches)  # type: ignore[attr-defined]
        return wrapper


def _patching(function: Any, patches: tuple[_Patch, ...]) -> Any:
    from contextlib import ExitStack

    def enter(stack: Any) -> list[Any]:
        values = [stack.enter_context(each) for each in patches]
        return [value for value, each in zip(values, patches, strict=True) if each._gives_argument]

    def patched(*args: Any, **kwargs: Any) -> Any:
        with ExitStack() as stack:
            return function(*args, *enter(stack), **kwargs)

    async def patched_async(*args: Any, **kwargs: Any) -> Any:
        with ExitStack() as stack:
            return await function(*args, *enter(stack), **kwargs)

    return patched_async if iscoroutinefunction(function) else patched


def _patch_object(
    target: Any,
    attribute: str,
    new: Any = DEFAULT,
    spec: Any = None,
    create: bool = False,
    spec_set: Any = None,
    autospec: Any = None,
    new_callable: Any = None,
    **kwargs: Any,
) -> _Patch:
    def replacement(original: Any) -> Any:
        if autospec:
            return create_autospec(original if autospec is True else autospec, bool(spec_set), name=attribute, **kwargs)
        specs = {"spec": spec, "spec_set": spec_set}
        options = {key: original if value is True else value for key, value in specs.items() if value is not None}
        make = new_callable or (AsyncMock if iscoroutinefunction(original) else MagicMock)
        if isinstance(make, type) and issubclass(make, NonCallableMock):
            options["name"] = attribute
        return make(**options | kwargs)

    def apply() -> tuple[Any, Any]:
        owner = _resolved(target)
        original = getattr(owner, attribute, DEFAULT)
        is_builtin = isinstance(owner, type(builtins)) and hasattr(builtins, attribute)
        if original is DEFAULT and not create and not is_builtin:
            raise AttributeError(f"{owner} does not have the attribute {attribute!r}")
        value = replacement(original) if new is DEFAULT else new
        own = getattr(owner, "__dict__", {}).get(attribute, DEFAULT)
        setattr(owner, attribute, value)

        def undo() -> None:
            if own is DEFAULT and attribute in getattr(owner, "__dict__", ()):
                delattr(owner, attribute)
            else:
                setattr(owner, attribute, original if own is DEFAULT else own)

        return value, undo

    return _Patch(apply, new is DEFAULT)


def _patch_dict(in_dict: Any, values: Any = (), clear: bool = False, **kwargs: Any) -> _Patch:
    def apply() -> tuple[Any, Any]:
        mapping = _resolved(in_dict)
        before = dict(mapping)
        if clear:
            mapping.clear()
        mapping.update(values, **kwargs)
        return mapping, lambda: (mapping.clear(), mapping.update(before))

    return _Patch(apply, False)


def _stop_all() -> None:
    while _started:
        _started[-1].stop()


def patch(target: str, *args: Any, **kwargs: Any) -> _Patch:
    """Replace what a dotted name stands for: with new, or else with a mock that the other keywords configure."""
    if not isinstance(target, str) or "." not in target:
        raise TypeError(f"Need a valid target to patch. You supplied: {target!r}")
    owner, _, attribute = target.rpartition(".")
    return _patch_object(owner, attribute, *args, **kwargs)


vars(patch).update(object=_patch_object, dict=_patch_dict, stopall=_stop_all)


def mock_open(mock: Any = None, read_data: Any = "") -> Any:
    """Return a mock of open, whose file reads read_data from the start each time it is opened."""
    from io import BytesIO, StringIO

    content: Any = (BytesIO if isinstance(read_data, bytes) else StringIO)(read_data)

    def rewind(*args: Any, **kwargs: Any) -> Any:
        content.seek(0)
        return DEFAULT

    mock = MagicMock(name="open") if mock is None else mock
    mock.side_effect, mock.return_value = rewind, MagicMock()
    file = mock.return_value
    file.__enter__.return_value, file.write.return_value = file, None
    file.__exit__.side_effect = lambda *exception: (file.close(), None)[1]
    for name in "read", "readline", "readlines", "__iter__", "__next__":
        getattr(file, name).side_effect = getattr(content, name)
    return mock
