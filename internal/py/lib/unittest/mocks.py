"""Objects that accept any use and record it."""

from inspect import iscoroutinefunction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True


def _is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def _spelled(name: str, args: Any, kwargs: Any) -> str:
    return f"{name}({', '.join([*map(repr, args), *(f'{key}={value!r}' for key, value in kwargs.items())])})"


class _Unique:
    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return "sentinel." + self.name


class _Sentinels:
    def __getattr__(self, name: str) -> _Unique:
        if _is_dunder(name):
            raise AttributeError(name)
        return vars(self).setdefault(name, _Unique(name))


class _Anything:
    def __eq__(self, other: object) -> bool:
        return True

    def __repr__(self) -> str:
        return "<ANY>"


sentinel, ANY = _Sentinels(), _Anything()
DEFAULT = sentinel.DEFAULT


class _CallMaker:
    """Spells a call to compare with: call(1), call.method(2), call().method(3)."""

    def __init__(self, path: str) -> None:
        self._path = path

    def __getattr__(self, name: str) -> Any:
        return _CallMaker(f"{self._path}.{name}".lstrip("."))

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return _Call((self._path, args, kwargs))


class _Call(tuple["Any", ...]):
    """The arguments and keywords of a call, after its name in the lists that have names."""

    args: Any = property(lambda self: self[-2])
    kwargs: Any = property(lambda self: self[-1])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, tuple):
            return NotImplemented
        parts = {type(part): part for part in other}
        if len(self) == 3 and parts.get(str, self[0]) != self[0]:
            return False
        return (parts.get(tuple, ()), parts.get(dict, {})) == self[-2:]

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return _CallMaker(f"{self[0]}().{name}")

    def __repr__(self) -> str:
        path = self[0] if len(self) == 3 else ""
        return _spelled("call" + "." * (path[:1] not in "(") + path, *self[-2:])


call = _CallMaker("")


class NonCallableMock:
    """Has every attribute, or those of its spec, and each is a mock too."""

    called, call_count = False, 0
    call_args: Any = None
    call_args_list: Any = ()
    mock_calls: Any = ()

    def __new__(cls, /, *args: Any, **kwargs: Any) -> Any:
        # Special methods and properties are looked up on the class, so each mock has its own.
        return object.__new__(type(cls.__name__, (cls,), {}))

    def __init__(
        self,
        /,
        spec: Any = None,
        *,
        wraps: Any = None,
        name: str | None = None,
        spec_set: Any = None,
        unsafe: bool = False,
        **kwargs: Any,
    ) -> None:
        vars(self).update(_mock_name=name, _mock_parent=None, _mock_wraps=wraps, _mock_unsafe=unsafe)
        vars(self).update(_mock_children={}, _mock_deleted=set(), _mock_return=DEFAULT, _mock_effect=None)
        vars(self).update(_mock_signature=None, _mock_autospec=False)
        self.mock_add_spec(spec if spec_set is None else spec_set, spec_set is not None)
        self.reset_mock()
        self.configure_mock(**kwargs)

    def mock_add_spec(self, spec: Any, spec_set: bool = False) -> None:
        names = spec if spec is None or isinstance(spec, (list, tuple)) else dir(spec)
        vars(self).update(_mock_spec=None if names is spec else spec, _mock_names=names, _mock_closed=spec_set)

    def configure_mock(self, /, **kwargs: Any) -> None:
        for path in sorted(kwargs, key=len):
            *steps, last = path.split(".")
            owner = self
            for step in steps:
                owner = getattr(owner, step)
            setattr(owner, last, kwargs[path])

    def reset_mock(self, *, return_value: bool = False, side_effect: bool = False) -> None:
        vars(self).update(called=False, call_count=0, call_args=None, call_args_list=[], mock_calls=[], method_calls=[])
        if return_value:
            self._mock_return = DEFAULT
        if side_effect:
            self._mock_effect = None
        for child in self._mock_children.values():
            child.reset_mock(return_value=return_value, side_effect=side_effect)

    def attach_mock(self, mock: Any, attribute: str) -> None:
        mock._mock_parent = mock._mock_name = None
        setattr(self, attribute, mock)

    def _mock_adopt(self, child: Any, name: str) -> Any:
        if isinstance(child, NonCallableMock) and child._mock_name is None and child is not self._mock_root():
            child._mock_parent, child._mock_name = self, name
            self._mock_children[name] = child
        return child

    def _mock_root(self) -> Any:
        return self if self._mock_parent is None else self._mock_parent._mock_root()

    def _mock_path(self) -> str:
        if self._mock_parent is None:
            return self._mock_name or "mock"
        return self._mock_parent._mock_path() + "." * (self._mock_name != "()") + self._mock_name

    def _mock_child(self, name: str, **options: Any) -> Any:
        model = getattr(self._mock_spec, name, None)
        if self._mock_autospec and model is not None:
            is_method = isinstance(self._mock_spec, type) and _takes_self(self._mock_spec, name)
            child = _modelled(model, is_method)
        elif iscoroutinefunction(model) or name in ("__aenter__", "__aexit__", "__anext__"):
            child = AsyncMock(**options)
        elif isinstance(self, AsyncMock) and self._mock_spec is None and not _is_dunder(name):
            child = AsyncMock(**options)
        else:
            child = (MagicMock if isinstance(self, (_Magic, PropertyMock)) else Mock)(**options)
        return self._mock_adopt(child, name)

    @property
    def return_value(self) -> Any:
        if self._mock_return is DEFAULT and self._mock_wraps is None:
            self._mock_return = self._mock_child("()")
        return self._mock_return

    @return_value.setter
    def return_value(self, value: Any) -> None:
        self._mock_return = self._mock_adopt(value, "()")

    @property
    def side_effect(self) -> Any:
        return self._mock_effect

    @side_effect.setter
    def side_effect(self, effect: Any) -> None:
        self._mock_effect = iter(effect) if not callable(effect) and hasattr(effect, "__iter__") else effect

    @property  # type: ignore[misc]
    def __class__(self) -> Any:
        spec = vars(self).get("_mock_spec")
        return type(self) if spec is None else spec if isinstance(spec, type) else type(spec)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_mock_") or _is_dunder(name) or name in self._mock_deleted:
            raise AttributeError(name)
        if self._mock_names is not None:
            if name not in self._mock_names:
                raise AttributeError(f"Mock object has no attribute {name!r}")
        elif not self._mock_unsafe and (name.startswith("assert") or "assert_" + name in vars(NonCallableMock)):
            raise AttributeError(
                f"{name!r} is not a valid assertion. Use a spec for the mock if {name!r} is meant to be an attribute."
            )
        wraps = None if self._mock_wraps is None else getattr(self._mock_wraps, name)
        return vars(self).setdefault(name, self._mock_child(name, wraps=wraps))

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_mock_") or name in ("return_value", "side_effect"):
            object.__setattr__(self, name, value)
        elif self._mock_closed and name not in self._mock_names and name not in vars(self):
            raise AttributeError(f"Mock object has no attribute {name!r}")
        elif _is_dunder(name) and callable(value):
            setattr(type(self), name, self._mock_adopt(value, name))
        else:
            object.__setattr__(self, name, self._mock_adopt(value, name))

    def __delattr__(self, name: str) -> None:
        vars(self).pop(name, None)
        self._mock_deleted.add(name)

    def __repr__(self) -> str:
        name = "" if self._mock_name is None else f" name={self._mock_path()!r}"
        spec = "" if self._mock_spec is None else f" spec={self.__class__.__name__!r}"
        return f"<{type(self).__name__}{name}{spec} id='{id(self)}'>"

    def _mock_label(self) -> str:
        return "mock" if self._mock_name in (None, "()") else self._mock_name

    def _mock_require_count(self, holds: bool, expectation: str) -> None:
        if not holds:
            calls = f"\nCalls: {self.mock_calls!r}." if self.mock_calls else ""
            raise AssertionError(
                f"Expected '{self._mock_label()}' {expectation}. Called {self.call_count} times.{calls}"
            )

    def _mock_matches(self, made: Any, args: Any, kwargs: Any) -> bool:
        if signature := self._mock_signature:
            return signature.bind(*args, **kwargs).arguments == signature.bind(*made.args, **made.kwargs).arguments
        return made == (args, kwargs)

    def assert_called(self) -> None:
        if not self.called:
            raise AssertionError(f"Expected '{self._mock_label()}' to have been called.")

    def assert_not_called(self) -> None:
        self._mock_require_count(not self.called, "to not have been called")

    def assert_called_once(self) -> None:
        self._mock_require_count(self.call_count == 1, "to have been called once")

    def assert_called_with(self, /, *args: Any, **kwargs: Any) -> None:
        if not self.called or not self._mock_matches(self.call_args, args, kwargs):
            label = self._mock_label()
            actual = _spelled(label, *self.call_args) if self.called else "not called."
            raise AssertionError(
                f"expected call not found.\nExpected: {_spelled(label, args, kwargs)}\n  Actual: {actual}"
            )

    def assert_called_once_with(self, /, *args: Any, **kwargs: Any) -> None:
        self._mock_require_count(self.call_count == 1, "to be called once")
        self.assert_called_with(*args, **kwargs)

    def assert_any_call(self, /, *args: Any, **kwargs: Any) -> None:
        if not any(self._mock_matches(made, args, kwargs) for made in self.call_args_list):
            raise AssertionError(_spelled(self._mock_label(), args, kwargs) + " call not found")

    def assert_has_calls(self, calls: Any, any_order: bool = False) -> None:
        calls, made = list(calls), self.mock_calls
        if any_order:
            found = all(made.count(each) >= calls.count(each) for each in calls)
        else:
            found = any(made[start : start + len(calls)] == calls for start in range(len(made) + 1))
        if not found:
            raise AssertionError(f"Calls not found.\nExpected: {calls!r}\n  Actual: {made!r}")


class Mock(NonCallableMock):
    """A mock that can be called. It answers by side_effect, return_value or wraps, in that order."""

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        self._mock_record(args, kwargs)
        return self._mock_default(self._mock_affect(args, kwargs), args, kwargs)

    def _mock_record(self, args: Any, kwargs: Any) -> None:
        if self._mock_signature:
            self._mock_signature.bind(*args, **kwargs)
        vars(self).update(called=True, call_count=self.call_count + 1, call_args=_Call((args, kwargs)))
        self.call_args_list.append(self.call_args)
        path, mock = "", self
        while mock is not None:
            made = _Call((path.lstrip("."), args, kwargs))
            mock.mock_calls.append(made)
            if path and "(" not in path and not path.endswith("__"):
                mock.method_calls.append(made)
            path, mock = f"{'.' * (mock._mock_name != '()')}{mock._mock_name}{path}", mock._mock_parent

    def _mock_affect(self, args: Any, kwargs: Any) -> Any:
        effect = self._mock_effect
        if effect is None:
            return DEFAULT
        if hasattr(effect, "__next__") and not callable(effect):
            effect = next(effect)
        elif not _is_exception(effect):
            return effect(*args, **kwargs)
        if _is_exception(effect):
            raise effect
        return effect

    def _mock_default(self, answer: Any, args: Any, kwargs: Any) -> Any:
        answer = self.return_value if answer is DEFAULT else answer
        return self._mock_wraps(*args, **kwargs) if answer is DEFAULT else answer


def _is_exception(value: Any) -> bool:
    return issubclass(value if type(value) is type else type(value), BaseException)


class PropertyMock(Mock):
    """Stands for a property of a class: it is called to get and to set."""

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        return self()

    def __set__(self, instance: Any, value: Any) -> None:
        self(value)


async def _one_by_one(items: Any) -> Any:
    for item in items:
        yield item


class _SpecialMethod:
    """Makes a mock's special method when it is first used."""

    def __init__(self, name: str, answer: Any) -> None:
        self.name, self.answer = name, answer

    def __get__(self, mock: Any, owner: Any = None) -> Any:
        if mock is None:
            return self
        if self.name not in mock._mock_children:
            method = mock._mock_child(self.name)
            method.return_value = repr(mock) if self.name == "__str__" else self.answer
            if self.name in ("__iter__", "__aiter__"):
                convert: Any = iter if self.name == "__iter__" else _one_by_one
                method.side_effect = lambda: convert(method.return_value)
        return mock._mock_children[self.name]


class _Magic:
    """The special methods that a MagicMock has from the start."""


def _add_special_methods() -> None:
    answers = dict(
        len=0, int=1, index=1, float=1.0, bool=True, contains=False, exit=False, aexit=False, iter=(), aiter=()
    )
    operators = "add sub mul truediv floordiv mod pow and or xor".split()
    others = "enter aenter getitem setitem delitem next anext str neg abs round".split()
    answers |= dict.fromkeys([side + name for name in operators for side in ("", "r")] + others, DEFAULT)
    answers |= dict.fromkeys(("lt", "le", "gt", "ge"), NotImplemented)
    for name, answer in answers.items():
        setattr(_Magic, f"__{name}__", _SpecialMethod(f"__{name}__", answer))


_add_special_methods()


class NonCallableMagicMock(_Magic, NonCallableMock):
    """A NonCallableMock with special methods."""


class MagicMock(_Magic, Mock):
    """A Mock with special methods, so that it works with len, with, for, [] and operators."""


class AsyncMock(_Magic, Mock):
    """A mock of an async function. Its awaits are recorded by a plain mock of their own."""

    await_count: Any = property(lambda self: self._mock_awaits.call_count)
    await_args: Any = property(lambda self: self._mock_awaits.call_args)
    await_args_list: Any = property(lambda self: self._mock_awaits.call_args_list)
    assert_awaited: Any = property(lambda self: self._mock_awaits.assert_called)
    assert_not_awaited: Any = property(lambda self: self._mock_awaits.assert_not_called)
    assert_awaited_once: Any = property(lambda self: self._mock_awaits.assert_called_once)
    assert_awaited_with: Any = property(lambda self: self._mock_awaits.assert_called_with)
    assert_awaited_once_with: Any = property(lambda self: self._mock_awaits.assert_called_once_with)
    assert_any_await: Any = property(lambda self: self._mock_awaits.assert_any_call)
    assert_has_awaits: Any = property(lambda self: self._mock_awaits.assert_has_calls)

    def reset_mock(self, **options: Any) -> None:
        super().reset_mock(**options)
        self._mock_awaits = Mock(name=self._mock_name, return_value=None)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        self._mock_record(args, kwargs)
        return self._mock_answer(args, kwargs)

    async def _mock_answer(self, args: Any, kwargs: Any) -> Any:
        self._mock_awaits(*args, **kwargs)
        try:
            answer = self._mock_affect(args, kwargs)
        except StopIteration:
            raise StopAsyncIteration from None
        if iscoroutinefunction(self._mock_effect):
            answer = await answer
        awaits_wrapped = answer is DEFAULT and self._mock_return is DEFAULT and iscoroutinefunction(self._mock_wraps)
        answer = self._mock_default(answer, args, kwargs)
        return await answer if awaits_wrapped else answer


def _takes_self(cls: type, name: str) -> bool:
    return type(next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)) is type(_takes_self)


def _modelled(spec: Any, is_method: bool = False, instance: bool = False, **options: Any) -> Any:
    """Return a mock with the attributes of spec, whose calls must fit their signatures."""
    from inspect import signature

    if instance or not callable(spec):
        mock: Any = NonCallableMagicMock(None if isinstance(spec, property) else spec, **options)
    else:
        if isinstance(spec, type):
            options.setdefault("return_value", _modelled(spec, instance=True))
        mock = (AsyncMock if iscoroutinefunction(spec) else MagicMock)(spec, **options)
        try:
            mock._mock_signature = signature(spec.__get__(mock) if is_method else spec)
        except ValueError:  # Some built-ins have none.
            pass
    mock._mock_autospec = True
    return mock


def create_autospec(spec: Any, spec_set: bool = False, instance: bool = False, **kwargs: Any) -> Any:
    mock = _modelled(spec, instance=instance, **kwargs)
    mock._mock_closed = spec_set
    if type(spec) is type(create_autospec):  # In a class it gets self, as the function did.
        type(mock).__get__ = lambda self, obj, owner=None: self if obj is None else lambda *a, **k: self(obj, *a, **k)
    return mock
