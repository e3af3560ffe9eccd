"""Descriptors and aliases that lead back to themselves raise RecursionError."""

import enum
import types


def attempt(action):
    try:
        action()
    except RecursionError:
        print("RecursionError")


class Loop:
    _name_ = vars(enum.Enum)["name"]


class Proxy:
    def __getattr__(self, name):
        return getattr(alias, name)


alias = types.GenericAlias(Proxy(), int)
wrapper = staticmethod(len)
wrapper.__init__(wrapper)
attempt(lambda: Loop()._name_)
attempt(lambda: alias.anything)
attempt(lambda: repr(wrapper))
attempt(wrapper)
