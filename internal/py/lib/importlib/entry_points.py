"""The objects that distributions advertise to one another."""

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__name__ = "importlib.metadata"


class EntryPoint:
    """A name in a group, whose value is `module:attribute [extras]`."""

    name: str
    value: str
    group: str
    dist: Any = None

    def __init__(self, name: str, value: str, group: str) -> None:
        vars(self).update(name=name, value=value, group=group)

    def _for(self, dist: Any) -> EntryPoint:
        vars(self)["dist"] = dist
        return self

    @property
    def module(self) -> str:
        return self.value.partition("[")[0].partition(":")[0].strip()

    @property
    def attr(self) -> str | None:
        return self.value.partition("[")[0].partition(":")[2].strip() or None

    @property
    def extras(self) -> list[str]:
        return self.value.partition("[")[2].replace("]", " ").replace(",", " ").split()

    def load(self) -> Any:
        """Import and return the object."""
        found = import_module(self.module)
        for name in self.attr.split(".") if self.attr else ():
            found = getattr(found, name)
        return found

    def matches(self, **params: Any) -> bool:
        return all(getattr(self, name) == wanted for name, wanted in params.items())

    def _key(self) -> tuple[str, str, str]:
        return self.name, self.value, self.group

    def __eq__(self, other: Any) -> Any:
        return self._key() == other._key() if isinstance(other, EntryPoint) else NotImplemented

    def __lt__(self, other: Any) -> bool:
        return self._key() < other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("EntryPoint objects are immutable.")

    def __repr__(self) -> str:
        return f"EntryPoint(name={self.name!r}, value={self.value!r}, group={self.group!r})"


class EntryPoints(tuple):
    """Entry points, which are looked up by name."""

    __slots__ = ()

    def __getitem__(self, name: Any) -> Any:
        for point in self:
            if point.name == name:
                return point
        raise KeyError(name)

    def __repr__(self) -> str:
        return f"EntryPoints({tuple(self)!r})"

    def select(self, **params: Any) -> EntryPoints:
        return EntryPoints(point for point in self if point.matches(**params))

    @property
    def names(self) -> set[str]:
        return {point.name for point in self}

    @property
    def groups(self) -> set[str]:
        return {point.group for point in self}


def read(text: str, dist: Any) -> EntryPoints:
    """Return the entry points in the text of an entry_points.txt."""
    group, points = "", []
    for line in map(str.strip, text.splitlines()):
        if line.startswith("["):
            group = line.strip("[]")
        elif group and "=" in line and not line.startswith(("#", ";")):
            name, _, value = line.partition("=")
            points.append(EntryPoint(name.strip(), value.strip(), group)._for(dist))
    return EntryPoints(points)
