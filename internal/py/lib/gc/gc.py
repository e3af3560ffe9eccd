"""The garbage collector. Memory is reclaimed without it, so its settings are kept but change nothing."""

import _lifetime

DEBUG_STATS, DEBUG_COLLECTABLE, DEBUG_UNCOLLECTABLE, DEBUG_SAVEALL, DEBUG_LEAK = 1, 2, 4, 32, 38

garbage: list[object] = []
callbacks: list[object] = []
_enabled, _debug, _thresholds = True, 0, [2000, 10, 10]


def collect(generation: int = 2) -> int:
    """Finalize the objects that have been dropped. Only those with a finalizer or a weak reference are counted."""
    if generation not in (0, 1, 2):
        raise ValueError("invalid generation")
    return _lifetime.collect()


def enable() -> None:
    global _enabled
    _enabled = True


def disable() -> None:
    global _enabled
    _enabled = False


def isenabled() -> bool:
    return _enabled


def set_debug(flags: int) -> None:
    global _debug
    _debug = flags


def get_debug() -> int:
    return _debug


def set_threshold(threshold0: int, *later: int) -> None:
    _thresholds[: 1 + len(later)] = threshold0, *later


def get_threshold() -> tuple[int, ...]:
    return tuple(_thresholds[:3])


def get_count() -> tuple[int, int, int]:
    return 0, 0, 0


def freeze() -> None:
    """Do nothing: there are no generations to move objects between."""


unfreeze = freeze


def get_objects(*args: object, **kwargs: object) -> None:
    raise NotImplementedError("gc cannot list or trace objects in this interpreter; use sys.getsizeof for sizes")


get_referrers = get_referents = get_stats = is_tracked = is_finalized = get_objects
