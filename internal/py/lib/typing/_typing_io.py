"""The types that annotate open files."""

from _typing import AnyStr, Generic

__name__ = "typing"


class IO(Generic[AnyStr]):
    """Any file object."""

    __slots__ = ()


class BinaryIO(IO[bytes]):  # type: ignore[type-arg]
    """A file opened in binary mode."""

    __slots__ = ()


class TextIO(IO[str]):  # type: ignore[type-arg]
    """A file opened in text mode."""

    __slots__ = ()
