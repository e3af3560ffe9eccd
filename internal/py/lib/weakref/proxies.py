"""The proxies of weakref."""

import operator
from weakref import _link  # type: ignore[attr-defined]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "weakref"


def _target(operand: Any) -> Any:
    if type(operand) not in ProxyTypes:
        return operand
    if (target := object.__getattribute__(operand, "_link").target) is None:
        raise ReferenceError("weakly-referenced object no longer exists")
    return target


def _describe(self: Any) -> str:
    if (target := object.__getattribute__(self, "_link").target) is None:
        return f"<weakproxy at {id(self):#x}; dead>"
    return f"<weakproxy at {id(self):#x}; to '{type(target).__qualname__}' at {id(target):#x}>"


def _passing_on(function: Any) -> Any:
    return lambda self, /, *args, **kwargs: function(_target(self), *args, **kwargs)


def _members() -> dict[str, Any]:
    members: dict[str, Any] = {"__slots__": ("_link",), "__hash__": None, "__repr__": _describe}
    conversions: Any = bool, bytes, float, int, iter, len, next, reversed, str
    functions = {each.__name__: each for each in conversions}
    functions.update(getattribute=getattr, setattr=setattr, delattr=delattr)
    for name in "abs contains delitem getitem index invert neg pos setitem".split():
        functions[name] = getattr(operator, name)
    binary = {name: getattr(operator, name) for name in "eq ne lt le gt ge".split()} | {"divmod": divmod}
    for name in "add and floordiv lshift matmul mod mul or pow rshift sub truediv xor".split():
        binary[name], binary["i" + name] = getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")
        members[f"__r{name}__"] = lambda self, other, f=binary[name]: f(other, _target(self))
    members["__rdivmod__"] = lambda self, other: divmod(other, _target(self))
    for name, function in binary.items():
        members[f"__{name}__"] = lambda self, other, f=function: f(_target(self), _target(other))
    return members | {f"__{name}__": _passing_on(function) for name, function in functions.items()}


ProxyType = type("ProxyType", (), _members())
CallableProxyType = type("CallableProxyType", (), _members() | {"__call__": _passing_on(operator.call)})
ProxyTypes = ProxyType, CallableProxyType


def proxy(object_: Any, callback: Any = None, /) -> Any:
    """Return a stand-in for an object, which raises ReferenceError once that has been dropped."""
    made: Any = object.__new__(CallableProxyType if callable(object_) else ProxyType)
    object.__setattr__(made, "_link", _link(object_, made, callback))
    return made
