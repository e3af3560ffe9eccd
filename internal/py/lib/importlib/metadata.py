"""The versions of the libraries on sys.path, from the dist-info directories that pip leaves."""

import os
import sys

__all__ = ["PackageNotFoundError", "version"]


class PackageNotFoundError(ModuleNotFoundError):
    """No library of that name is installed."""

    def __str__(self) -> str:
        return f"No package metadata was found for {self.name}"

    @property
    def name(self) -> str:  # type: ignore[override]
        return self.args[0]


def _canonical(name: str) -> list[str]:
    return name.lower().translate({ord(mark): " " for mark in "-_."}).split()


def version(distribution_name: str) -> str:
    """Return the version of an installed library."""
    if not distribution_name:
        raise ValueError("A distribution name is required.")
    for directory in sys.path:
        for entry in os.listdir(directory or ".") if os.path.isdir(directory or ".") else ():
            name, _, number = entry.removesuffix(".dist-info").rpartition("-")
            if entry.endswith(".dist-info") and _canonical(name) == _canonical(distribution_name):
                return number
    raise PackageNotFoundError(distribution_name)
