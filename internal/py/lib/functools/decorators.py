"""The parts of functools that are used while classes and functions are being defined."""

from functools import Placeholder, partial, update_wrapper

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__name__ = "functools"
_GenericAlias: Any = type(list[int])
_Union: Any = type(int | str)

# For each ordering: whether it holds when the left operand is the lesser, and when the two are equal.
_ORDERINGS = {"__lt__": (True, False), "__le__": (True, True), "__gt__": (False, False), "__ge__": (False, True)}


def _derive_ordering(name: str, root: str) -> Callable[[Any, Any], Any]:
    if_less, if_equal = _ORDERINGS[name]
    flip = if_less != _ORDERINGS[root][0]
    equality_differs = (_ORDERINGS[root][1] != flip) != if_equal

    def compare(self: Any, other: Any) -> Any:
        result = getattr(type(self), root)(self, other)
        if result is NotImplemented:
            return result
        if flip:
            result = not result
        if not equality_differs:
            return result
        return (result or self == other) if if_equal else (result and self != other)

    compare.__name__ = name
    return compare


def total_ordering(cls: Any) -> Any:
    """Give a class the orderings that it lacks, from one that it has and ==."""
    own = [name for name in _ORDERINGS if getattr(cls, name, None) is not getattr(object, name)]
    if not own:
        raise ValueError("must define at least one ordering operation: < > <= >=")
    for name in _ORDERINGS:
        if name not in own:
            setattr(cls, name, _derive_ordering(name, own[0]))
    return cls


class cached_property:
    """A property that is computed once an instance, and then stored in its __dict__."""

    __class_getitem__: Any = classmethod(_GenericAlias)

    def __init__(self, func: Callable[[Any], Any]) -> None:
        self.func = func
        self.attrname: str | None = None
        self.__doc__, self.__module__ = func.__doc__, func.__module__

    def __set_name__(self, owner: type, name: str) -> None:
        if self.attrname not in (None, name):
            raise TypeError(
                f"Cannot assign the same cached_property to two different names ({self.attrname!r} and {name!r})."
            )
        self.attrname = name

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        if instance is None:
            return self
        name, kind = self.attrname, type(instance).__name__
        if name is None:
            raise TypeError("Cannot use cached_property instance without calling __set_name__ on it.")
        attributes = getattr(instance, "__dict__", None)
        if attributes is None:
            raise TypeError(f"No '__dict__' attribute on {kind!r} instance to cache {name!r} property.")
        if name in attributes:
            return attributes[name]
        result = self.func(instance)
        if not hasattr(attributes, "__setitem__"):
            raise TypeError(
                f"The '__dict__' attribute on {kind!r} instance does not support item assignment "
                f"for caching {name!r} property."
            )
        attributes[name] = result
        return result


def _is_abstract(decorator: Any) -> Any:
    return getattr(decorator.func, "__isabstractmethod__", False)


class partialmethod:
    """A method with some of its arguments filled in."""

    __class_getitem__: Any = classmethod(_GenericAlias)
    __isabstractmethod__ = property(_is_abstract)

    def __init__(self, func: Any, /, *args: Any, **keywords: Any) -> None:
        if not callable(func) and not hasattr(func, "__get__"):
            raise TypeError(f"the first argument {func!r} must be a callable or a descriptor")
        # partial checks the placeholders, and merges the arguments of one partialmethod into another.
        stand_in: Any = object
        if isinstance(func, partialmethod):
            func, stand_in = func.func, partial(stand_in, *func.args, **func.keywords)
        merged = partial(stand_in, *args, **keywords)
        self.func: Any = func
        self.args: tuple[Any, ...] = merged.args
        self.keywords: dict[str, Any] = merged.keywords

    def __repr__(self) -> str:
        parts = [repr(self.func), *map(repr, self.args), *(f"{k}={v!r}" for k, v in self.keywords.items())]
        return f"{type(self).__module__}.{type(self).__qualname__}({', '.join(parts)})"

    def __get__(self, obj: Any, cls: type | None = None) -> Any:
        bound = self.func.__get__(obj, cls) if hasattr(self.func, "__get__") else self.func
        method: Any
        if bound is not self.func:
            method = partial(bound, *self.args, **self.keywords)
            if hasattr(bound, "__self__"):
                method.__self__ = bound.__self__
            return method

        def call(receiver: Any, /, *args: Any, **keywords: Any) -> Any:
            leading = (Placeholder, *self.args) if self.args else ()
            return partial(self.func, *leading, **self.keywords)(receiver, *args, **keywords)

        method = call
        method.__isabstractmethod__, method.__partialmethod__ = self.__isabstractmethod__, self
        return method.__get__(obj, cls)


def _classes_in(annotation: Any) -> tuple[type, ...]:
    """Return the classes that a class or a union of them stands for, and nothing for anything else."""
    members = annotation.__args__ if isinstance(annotation, _Union) else (annotation,)
    return members if all(isinstance(member, type) for member in members) else ()


def _annotated_classes(func: Any) -> tuple[type, ...]:
    if getattr(func, "__annotate__", None) is None and not getattr(func, "__annotations__", None):
        raise TypeError(
            f"Invalid first argument to `register()`: {func!r}. "
            "Use either `@register(some_class)` or plain `@register` on an annotated function."
        )
    from typing import get_type_hints

    name, annotation = next(iter(get_type_hints(func).items()))
    classes = _classes_in(annotation)
    if not classes:
        fault = "not all arguments are classes" if isinstance(annotation, _Union) else "is not a class"
        raise TypeError(f"Invalid annotation for {name!r}. {annotation!r} {fault}.")
    return classes


def _nearest(cls: type, registered: dict[type, Any]) -> type:
    """Return the registered class that is closest to cls, counting abstract bases that it has only virtually."""
    order = cls.__mro__

    def distance(base: type) -> float:
        if base in order:
            return order.index(base)
        # A virtual base comes just after the most distant real one that brings it in.
        return max((i for i, real in enumerate(order[:-1]) if issubclass(real, base)), default=0) + 0.5

    bases = [base for base in registered if base in order or issubclass(cls, base)]
    specific = [base for base in bases if not any(other is not base and base in other.__mro__ for other in bases)]
    best, *others = sorted(specific, key=distance)
    if best not in order:
        # An abstract base that a class names comes before those that it has only virtually.
        named = order[int(distance(best))].__bases__
        last = max((i for i, base in enumerate(named) if hasattr(base, "__abstractmethods__")), default=-1)
        if nearer := [base for base in others if base in order and any(base in n.__mro__ for n in named[: last + 1])]:
            return nearer[0]
    if others and distance(others[0]) == distance(best):
        return _break_tie(cls, best, others[0])
    return best


def _break_tie(cls: type, first: type, second: type) -> type:
    """Choose between two virtual bases by the order in which a third inherits from both."""
    for joint in first.__subclasses__():
        if joint not in cls.__mro__ and second in joint.__mro__ and issubclass(cls, joint):
            return min(first, second, key=joint.__mro__.index)
    raise RuntimeError(f"Ambiguous dispatch: {first} or {second}")


def singledispatch(func: Any) -> Any:
    """Make a function choose its implementation by the class of its first argument."""
    from abc import get_cache_token

    registry: dict[type, Any] = {object: func}
    chosen: dict[type, Any] = {}
    token = get_cache_token()

    def dispatch(cls: type) -> Any:
        nonlocal token
        if token != (token := get_cache_token()):
            chosen.clear()
        if cls not in chosen:
            chosen[cls] = registry[cls if cls in registry else _nearest(cls, registry)]
        return chosen[cls]

    def register(cls: Any, func: Any = None) -> Any:
        classes = _classes_in(cls)
        if classes and func is None:
            return partial(register, cls)
        if not classes and func is not None:
            raise TypeError(f"Invalid first argument to `register()`. {cls!r} is not a class or union type.")
        if not classes:
            classes, func = _annotated_classes(cls), cls
        registry.update(dict.fromkeys(classes, func))
        chosen.clear()
        return func

    def wrapper(*args: Any, **kw: Any) -> Any:
        if args:
            return dispatch(args[0].__class__)(*args, **kw)
        raise TypeError(
            f"{getattr(func, '__name__', 'singledispatch function')} requires at least 1 positional argument"
        )

    view: Any = type(type.__dict__)
    vars(wrapper).update(register=register, dispatch=dispatch, registry=view(registry), _clear_cache=chosen.clear)
    return update_wrapper(wrapper, func)


class singledispatchmethod:
    """A method that chooses its implementation by the class of its first argument after self."""

    __isabstractmethod__ = property(_is_abstract)

    def __init__(self, func: Any) -> None:
        if not callable(func) and not hasattr(func, "__get__"):
            raise TypeError(f"{func!r} is not callable or a descriptor")
        self.func, self.dispatcher = func, singledispatch(func)

    def register(self, cls: Any, method: Any = None) -> Any:
        return self.dispatcher.register(cls, method)

    def __repr__(self) -> str:
        return f"<single dispatch method descriptor {getattr(self.func, '__qualname__', '?')}>"

    def __get__(self, obj: Any, cls: type | None = None) -> Any:
        def method(*args: Any, **kwargs: Any) -> Any:
            if args:
                return self.dispatcher.dispatch(args[0].__class__).__get__(obj, cls)(*args, **kwargs)
            name = getattr(self.func, "__name__", "singledispatchmethod method")
            raise TypeError(f"{name} requires at least 1 positional argument")

        vars(method).update(register=self.register, __isabstractmethod__=self.__isabstractmethod__)
        return update_wrapper(method, self.func)
