"""Classes with a fixed set of named instances."""

import builtins
import sys
import types

from _enum import call_enum, hash_of_name, member_named, name_field, value_field

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_UNSET: Any = object()
_HOOKS = "_generate_next_value_ _ignore_ _missing_ _numeric_repr_ _order_ _add_alias_ _add_value_alias_".split()


class auto:
    """Stands for the next value."""

    def __init__(self, value: Any = _UNSET) -> None:
        self.value = value

    def __repr__(self) -> str:
        return "auto(_auto_null)" if self.value is _UNSET else f"auto({self.value!r})"


class member:
    """Makes a member of something that would not be one, such as a function."""

    def __init__(self, value: Any) -> None:
        self.value = value


class nonmember:
    """Keeps a value from becoming a member."""

    def __init__(self, value: Any) -> None:
        self.value = value


class property(builtins.property):
    """An attribute of members. On the class it gives way to a member that has the same name."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name, self.clsname = name, owner.__name__

    def __get__(self, instance: Any, owner: Any = None) -> Any:
        if instance is not None:
            return self.fget(instance)  # type: ignore[misc]
        if self.name in owner._member_map_:
            return owner._member_map_[self.name]
        raise AttributeError(f"{owner!r} has no attribute {self.name!r}")

    def __set__(self, instance: Any, value: Any) -> None:
        if self.fset is None:
            raise AttributeError(f"<enum {self.clsname!r}> cannot set attribute {self.name!r}")
        self.fset(instance, value)


def _is_wrapped_in(name: str, marks: str) -> bool:
    inner = name[len(marks) : -len(marks)]
    return name == marks + inner + marks and inner != "" and inner[0] != "_" != inner[-1]


def _is_descriptor(value: Any) -> bool:
    return hasattr(value, "__get__") or hasattr(value, "__set__") or hasattr(value, "__delete__")


class EnumDict(dict[str, "Any"]):
    """The namespace of an enum's class statement, which notes the members in order."""

    def __init__(self, cls_name: Any = None) -> None:
        self._cls_name = cls_name
        self._member_names: dict[str, None] = {}
        self._ignored: Any = ()
        self._generated = False
        # What auto() counts on from: for a tuple that holds one, only its own value.
        self._earlier: list[Any] = []

    @builtins.property
    def member_names(self) -> list[str]:
        return list(self._member_names)

    def __setitem__(self, key: str, value: Any) -> None:
        if key[:1] == "_" and self._is_special(key):
            key = "_order_" if key == "__order__" else key
            value = self._note_hook(key, value)
        elif key in self._member_names:
            raise TypeError(f"{key!r} already defined as {self[key]!r}")
        elif isinstance(value, nonmember):
            value = value.value
        elif key not in self._ignored and not _is_descriptor(value) and not self._is_nested_class(value):
            if key in self:
                raise TypeError(f"{key!r} already defined as {self[key]!r}")
            value = value.value if isinstance(value, member) else value
            value = self._fill_in(key, value)
            self._member_names[key] = None
        dict.__setitem__(self, key, value)

    def update(self, members: Any = (), /, **more: Any) -> None:
        for key, value in *(dict(members).items() if hasattr(members, "keys") else members), *more.items():
            self[key] = value

    def _is_special(self, key: str) -> bool:
        if _is_wrapped_in(key, "__") or key.startswith(f"_{self._cls_name}__"):
            return True
        if _is_wrapped_in(key, "_"):
            if key not in _HOOKS and not key.startswith("_repr_"):
                raise ValueError(f"_sunder_ names, such as {key!r}, are reserved for future Enum use")
            return True
        return False

    def _is_nested_class(self, value: Any) -> bool:
        return isinstance(value, type) and value.__qualname__.split(".")[-2:] == [self._cls_name, value.__name__]

    def _note_hook(self, key: str, value: Any) -> Any:
        if key == "_generate_next_value_" and self._generated:
            raise TypeError("_generate_next_value_ must be defined before members")
        if key == "_ignore_":
            self._ignored = value.replace(",", " ").split() if isinstance(value, str) else list(value)
            if clash := set(self._ignored) & set(self._member_names):
                raise ValueError(f"_ignore_ cannot specify already set names: {clash!r}")
        return value

    def _fill_in(self, key: str, value: Any) -> Any:
        if isinstance(value, tuple) and any(isinstance(item, auto) for item in value):
            items = [self._fill_in(key, item) if isinstance(item, auto) else item for item in value]
            return type(value)(*items) if hasattr(value, "_fields") else tuple(items)
        if isinstance(value, auto):
            if value.value is _UNSET:
                self._generated = True
                value.value = self["_generate_next_value_"](key, 1, len(self._member_names), self._earlier.copy())
            value = value.value
        self._earlier.append(value)
        return value


def _first_enum(name: str, bases: Any) -> Any:
    for base in bases:
        if isinstance(base, EnumType) and base._member_names_:
            raise TypeError(f"<enum {name!r}> cannot extend {base!r}")
    if bases and not isinstance(bases[-1], EnumType):
        raise TypeError("new enumerations should be created as `EnumName([mixin_type, ...] [data_type,] enum_type)`")
    return bases[-1] if bases else None


def _data_type(name: str, bases: Any) -> Any:
    """Return the mixed-in class that holds each member's data, or object."""
    found = {}
    for base in bases:
        if isinstance(base, EnumType):
            found[base._member_type_] = True
        elif any("__new__" in vars(c) or "__dataclass_fields__" in vars(c) for c in base.__mro__[:-1]):
            found[base] = True
    kinds = [kind for kind in found if kind is not object]
    if any(not issubclass(kinds[0], other) for other in kinds):
        raise TypeError(f"too many data types for {name!r}: {set(kinds)!r}")
    return kinds[0] if kinds else object


def _constructor(cls: Any, own: Any) -> Any:
    """Return the __new__ that makes members, which is never Enum's own: that one finds them."""
    if own is not None:
        return getattr(own, "__func__", own)
    for base in cls.__mro__[1:]:
        if isinstance(base, EnumType) and "__new_member__" in vars(base):
            return base.__new_member__
    return cls._member_type_.__new__


def _value_repr(cls: Any) -> Any:
    for base in cls.__mro__[1:-1]:
        if not isinstance(base, EnumType) and "__repr__" in vars(base):
            if getattr(getattr(base, "__dataclass_params__", None), "repr", False):
                return _fields_repr
            return base.__repr__
    return repr


def _fields_repr(value: Any) -> str:
    return ", ".join(f"{n}={getattr(value, n)!r}" for n, f in value.__dataclass_fields__.items() if f.repr)


def _choose_text_methods(cls: Any, parent: Any) -> None:
    """Make a member print as its enum says, not as its data type does, unless it is a ReprEnum."""
    own, kind = vars(cls), cls._member_type_
    if any(base.__name__ == "ReprEnum" and base.__module__ == __name__ for base in cls.__bases__):
        if kind is object:
            raise TypeError("ReprEnum subclasses must be mixed with a data type (i.e. int, str, float, etc.)")
        if "__format__" not in own:
            cls.__format__ = kind.__format__
        if "__str__" not in own:
            cls.__str__ = kind.__repr__ if kind.__str__ is object.__str__ else kind.__str__
    for name in "__repr__", "__str__", "__format__", "__reduce_ex__":
        if name not in own and getattr(cls, name) in (getattr(kind, name), getattr(object, name)):
            setattr(cls, name, getattr(parent, name))


def _make_member(cls: Any, construct: Any, name: str, value: Any) -> None:
    kind = cls._member_type_
    args = value if isinstance(value, tuple) and kind is not tuple else (value,)
    made = construct(cls) if construct is object.__new__ else construct(cls, *args)
    if not hasattr(made, "_value_"):
        try:
            made._value_ = value if kind is object else kind(*args)
        except Exception as problem:
            raise TypeError("_value_ not set in __new__, unable to create it") from problem
    made._name_, made.__objclass__ = name, cls
    made.__init__(*args)
    made._sort_order_ = len(cls._member_names_)
    first = _find(cls, made._value_)
    if first is None and cls._is_listed_(made._value_):
        cls._member_names_.append(name)
        cls._member_list_.append(made)
    _bind_name(cls, name, made if first is None else first)
    if first is None:
        _bind_value(cls, made._value_, made)


def _find(cls: Any, value: Any) -> Any:
    try:
        return cls._value2member_map_.get(value)
    except TypeError:
        pairs = [*cls._unhashable_values_, *cls._value2member_map_.items()]
        return next((found for known, found in pairs if known == value), None)


def _bind_value(cls: Any, value: Any, target: Any) -> None:
    try:
        cls._value2member_map_[value] = target
    except TypeError:
        cls._unhashable_values_.append((value, target))


def _bind_name(cls: Any, name: str, target: Any) -> None:
    if cls._member_map_.setdefault(name, target) is not target:
        raise NameError(f"{name!r} is already bound: {cls._member_map_[name]!r}")
    hidden: Any = None
    for base in cls.__mro__:
        if name in vars(base):
            hidden = vars(base)[name]
            break
    if hidden is name_field or hidden is value_field or isinstance(hidden, property):
        return
    if hidden is not None and isinstance(hidden, types.DynamicClassAttribute):
        target = property(hidden.fget, hidden.fset, hidden.fdel)  # type: ignore[arg-type]
        target.__set_name__(cls, name)
    type.__setattr__(cls, name, target)


def _check_order(cls: Any, order: Any) -> None:
    names = order.replace(",", " ").split() if isinstance(order, str) else order
    names = [name for name in names if name in cls._member_names_ or name not in cls._member_map_]
    if names != cls._member_names_:
        raise TypeError(f"member order does not match _order_:\n  {cls._member_names_!r}\n  {names!r}")


class EnumType(type):
    """The metaclass of enums."""

    _member_map_: dict[str, Any]
    _member_names_: list[str]
    _member_list_: list[Any]
    _member_type_: Any
    __new_member__: Any

    @classmethod
    def __prepare__(metacls, cls: str, bases: Any, /, **kwds: Any) -> Any:
        namespace = EnumDict(cls)
        if parent := _first_enum(cls, bases):
            dict.__setitem__(namespace, "_generate_next_value_", parent._generate_next_value_)
        return namespace

    def __new__(metacls, cls: str, bases: Any, classdict: Any, *, boundary: Any = None, **kwds: Any) -> Any:
        parent, values = _first_enum(cls, bases), {name: classdict[name] for name in classdict._member_names}
        if invalid := [repr(name) for name in values if name in ("mro", "")]:
            raise ValueError(f"invalid enum member name(s) {','.join(invalid)}")
        body = {key: item for key, item in classdict.items() if key not in values and key not in classdict._ignored}
        body.pop("_ignore_", None)
        order, own_new = body.pop("_order_", None), body.pop("__new__", None) if parent else None
        body.update(_member_names_=[], _member_list_=[], _member_map_={}, _value2member_map_={})
        body.update(_unhashable_values_=[], _member_type_=_data_type(cls, bases))
        if boundary is not None:
            body["_boundary_"] = boundary
        if own_new is not None:
            body["__new_member__"] = own_new
        if parent and not isinstance(body["_generate_next_value_"], staticmethod):
            body["_generate_next_value_"] = staticmethod(body["_generate_next_value_"])
        made: Any = super().__new__(metacls, cls, bases, body, **kwds)
        if parent is None:
            return made
        made._value_repr_ = staticmethod(_value_repr(made))
        _choose_text_methods(made, parent)
        construct = _constructor(made, own_new)
        made.__new__ = vars(Enum)["__new__"]
        for name, value in values.items():
            _make_member(made, construct, name, value)
        made._finish_class_()
        if order is not None:
            _check_order(made, order)
        return made

    __call__ = call_enum

    def _find_or_make_(cls: Any, value: Any, names: Any = _UNSET, *values: Any, **options: Any) -> Any:
        """Find the member that has a value; or on an enum with no members, make a new enum."""
        if cls._member_map_:
            return cls.__new__(cls, value if names is _UNSET else (value, names, *values))
        if names is _UNSET and options.get("type") is None:
            raise TypeError(f"{cls} has no members; specify `names=()` if you meant to create a new, empty, enum")
        if options.get("module") is None:
            options["module"] = sys._getframe(1).f_globals.get("__name__")
        return _from_names(cls, value, () if names is _UNSET or names is None else names, **options)

    def __bool__(cls) -> bool:
        return True

    def __len__(cls) -> int:
        return len(cls._member_names_)

    def __iter__(cls) -> Any:
        return iter(cls._member_list_)

    def __reversed__(cls) -> Any:
        return reversed(cls._member_list_)

    __getitem__ = member_named

    def __contains__(cls: Any, value: Any) -> bool:
        return isinstance(value, cls) or cls._has_value_(value)

    @builtins.property
    def __members__(cls) -> Any:
        return types.MappingProxyType(cls._member_map_)

    def __repr__(cls: Any) -> str:
        return f"<{'flag' if hasattr(cls, '_flag_mask_') else 'enum'} {cls.__name__!r}>"

    def __dir__(cls) -> list[str]:
        names = {
            "__class__", "__contains__", "__doc__", "__getitem__", "__init_subclass__", "__iter__", "__len__",
            "__members__", "__module__", "__name__", "__qualname__", *cls._member_names_,
        }  # fmt: skip
        return sorted(names if cls._member_type_ is object else names.union(dir(cls._member_type_)))

    def __setattr__(cls, name: str, value: Any) -> None:
        if name in cls._member_map_:
            raise AttributeError(f"cannot reassign member {name!r}")
        super().__setattr__(name, value)

    def __delattr__(cls, attr: str) -> None:
        if attr in cls._member_map_:
            raise AttributeError(f"{cls.__name__!r} cannot delete member {attr!r}.")
        super().__delattr__(attr)


EnumMeta = EnumType


def _from_names(
    parent: Any,
    title: str,
    names: Any,
    *,
    module: Any,
    qualname: Any = None,
    type: Any = None,
    start: Any = 1,
    boundary: Any = None,
) -> Any:
    meta, bases = parent.__class__, (parent,) if type is None else (type, parent)
    namespace = meta.__prepare__(title, bases)
    if isinstance(names, str):
        names = names.replace(",", " ").split()
    if isinstance(names, (list, tuple)) and names and isinstance(names[0], str):
        values: list[Any] = []
        for name in names:
            values.append(parent._generate_next_value_(name, start, len(values), values.copy()))
        names = zip(names, values, strict=True)
    for entry in names:
        name, value = (entry, names[entry]) if isinstance(entry, str) else entry
        namespace[name] = value
    namespace.update(__module__=module, __qualname__=qualname or title)
    return meta.__new__(meta, title, bases, namespace, boundary=boundary)


class Enum(metaclass=EnumType):
    """A class whose instances are the values named in its body."""

    name, value, __hash__ = name_field, value_field, hash_of_name

    def __new__(cls, value: Any) -> Any:
        if type(value) is cls:
            return value
        found = _find(cls, value)
        if found is not None:
            return found
        found = cls._missing_(value)
        if found is None:
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")
        if isinstance(found, cls) or isinstance(found, int) and getattr(cls, "_boundary_", None) == "eject":
            return found
        raise TypeError(f"error in {cls.__name__}._missing_: returned {found!r} instead of None or a valid member")

    def __init__(self, *args: Any, **kwds: Any) -> None:
        pass

    @staticmethod
    def _generate_next_value_(name: str, start: Any, count: int, last_values: list[Any]) -> Any:
        if not last_values:
            return start
        try:
            highest = max(last_values)
        except TypeError:
            raise TypeError("unable to sort non-numeric values") from None
        try:
            return highest + 1
        except TypeError:
            raise TypeError(f"unable to increment {highest!r}") from None

    @classmethod
    def _missing_(cls, value: Any) -> Any:
        return None

    def _add_alias_(self, name: str) -> None:
        _bind_name(type(self), name, self)

    def _add_value_alias_(self, value: Any) -> None:
        holder = _find(type(self), value)
        if holder is None:
            _bind_value(type(self), value, self)
        elif holder is not self:
            raise ValueError(f"{value!r} is already bound: {holder!r}")

    def __repr__(self: Any) -> str:
        return f"<{type(self).__name__}.{self._name_}: {self._value_repr_(self._value_)}>"

    def __str__(self: Any) -> str:
        return f"{type(self).__name__}.{self._name_}"

    def __format__(self, format_spec: str) -> str:
        return format(str(self), format_spec)

    def __dir__(self: Any) -> list[str]:
        cls = type(self)
        names = {"__class__", "__doc__", "__eq__", "__hash__", "__module__", "name", "value"}
        for holder in self, *cls.__mro__:
            names.update(name for name in vars(holder) if name[0] != "_" and name not in cls._member_map_)
        return sorted(names if cls._member_type_ is object else names.union(object.__dir__(self)))

    def __reduce_ex__(self: Any, proto: Any) -> Any:
        return type(self), (self._value_,)

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: Any) -> Any:
        return self


def _set_hooks(cls: Any, **hooks: Any) -> None:
    """Set the names that Flag overrides. They are reserved, so a class statement cannot."""
    for name, hook in hooks.items():
        setattr(cls, name, hook)


_set_hooks(
    Enum,
    _value_repr_=staticmethod(repr),
    _is_listed_=staticmethod(lambda value: True),
    _has_value_=classmethod(lambda cls, value: _find(cls, value) is not None),
    _finish_class_=staticmethod(lambda: None),
)


class ReprEnum(Enum):
    """An enum whose members print as their values do, but for repr()."""


class IntEnum(int, ReprEnum):
    """An enum whose members are ints."""


class StrEnum(str, ReprEnum):
    """An enum whose members are strings; auto() gives the name in lower case."""

    def __new__(cls, *values: Any) -> Any:
        if len(values) == 1 and not isinstance(values[0], str):
            raise TypeError(f"{values[0]!r} is not a string")
        text = str(*values)
        made: Any = str.__new__(cls, text)
        made._value_ = text
        return made

    @staticmethod
    def _generate_next_value_(name: str, start: Any, count: int, last_values: list[Any]) -> str:
        return name.lower()


def _aliases(enumeration: Any) -> str:
    return ", ".join(f"{name} -> {m._name_}" for name, m in enumeration._member_map_.items() if name != m._name_)


def unique(enumeration: Any) -> Any:
    """Refuse an enum in which two names have the same value."""
    if aliases := _aliases(enumeration):
        raise ValueError(f"duplicate values found in {enumeration!r}: {aliases}")
    return enumeration


def pickle_by_global_name(self: Any, proto: int) -> Any:
    return self.name


def pickle_by_enum_name(self: Any, proto: int) -> Any:
    return getattr, (type(self), self._name_)
