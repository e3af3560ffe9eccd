"""Gives a tool's result the content that came beside it, as .blocks.

The interpreter and the worker on a machine both run this file, so it must suit CPython 3.9.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def carrier_of(plain: Any) -> type:
    """Return a subclass that can have attributes. Its copies and pickles are plain, so they load anywhere."""

    def reduce(self: Any, protocol: int) -> tuple[Any, ...]:
        return plain, (plain(self),)

    return type(plain.__name__, (plain,), {"__module__": "builtins", "__reduce_ex__": reduce})


CARRIERS = {plain: carrier_of(plain) for plain in (dict, list, str, int, float)}


def with_blocks(pair: list[Any]) -> Any:
    value, blocks = pair
    if type(value) in CARRIERS:
        value = CARRIERS[type(value)](value)
        value.blocks = blocks
    return value
