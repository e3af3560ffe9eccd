"""Objects that record their calls, and the patching of attributes."""

import contextlib
import importlib

from test.support import swap_attr


class Mock:
    def __init__(self, return_value=None, side_effect=None, **attributes):
        for name, value in dict(attributes, return_value=return_value, side_effect=side_effect, calls=[]).items():
            setattr(self, name, value)

    def __new__(cls, *args, **kwargs):
        # Special methods are looked up on the class, so each mock has its own.
        return object.__new__(type("Mock", (cls,), {}))

    def __setattr__(self, name, value):
        setattr(type(self), name, staticmethod(value))

    def __getattr__(self, name):
        if name.startswith("__"):
            raise AttributeError(name)
        setattr(self, name, Mock())
        return getattr(self, name)

    def __call__(self, *args, **kwargs):
        self.calls.append((args, kwargs))
        if isinstance(self.side_effect, BaseException):
            raise self.side_effect
        return self.side_effect(*args, **kwargs) if self.side_effect else self.return_value

    @property
    def call_count(self):
        return len(self.calls)

    def assert_not_called(self):
        assert not self.calls, self.calls

    def assert_called_once(self):
        assert len(self.calls) == 1, self.calls

    def assert_called_once_with(self, *args, **kwargs):
        assert self.calls == [(args, kwargs)], self.calls


MagicMock = Mock


@contextlib.contextmanager
def patch(target, new=None, **kwargs):
    owner, _, name = target.rpartition(".")
    with patch.object(importlib.import_module(owner), name, new, **kwargs) as replacement:
        yield replacement


@contextlib.contextmanager
def patch_object(owner, name, new=None, **kwargs):
    new = Mock(**kwargs) if new is None else new
    with swap_attr(owner, name, new):
        yield new


patch.object = patch_object
