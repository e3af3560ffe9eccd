"""Compare files and directories."""

import os
import stat

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__all__ = ["DEFAULT_IGNORES", "clear_cache", "cmp", "cmpfiles", "dircmp"]

BUFSIZE = 8192
DEFAULT_IGNORES = ["RCS", "CVS", "tags", ".git", ".hg", ".bzr", "_darcs", "__pycache__"]


def clear_cache() -> None:
    """No comparison is remembered."""


def cmp(f1: Any, f2: Any, shallow: bool = True) -> bool:
    """Report whether two files are equal. If shallow, the same size and time count as equal."""
    first, second = os.stat(f1), os.stat(f2)
    if not (stat.S_ISREG(first.st_mode) and stat.S_ISREG(second.st_mode)) or first.st_size != second.st_size:
        return False
    if shallow and first.st_mtime == second.st_mtime:
        return True
    with open(f1, "rb") as left, open(f2, "rb") as right:
        while piece := left.read(BUFSIZE):
            if piece != right.read(BUFSIZE):
                return False
    return True


def cmpfiles(a: Any, b: Any, common: Any, shallow: bool = True) -> tuple[list[str], ...]:
    """Return the names that are equal in two directories, those that differ, and those that cannot be compared."""
    same, different, funny = [], [], []  # type: ignore[var-annotated]
    for name in common:
        try:
            (same if cmp(os.path.join(a, name), os.path.join(b, name), shallow) else different).append(name)
        except OSError, ValueError:
            funny.append(name)
    return same, different, funny


class dircmp:
    """The differences between two directories, each worked out when it is first read."""

    def __init__(self, a: Any, b: Any, ignore: Any = None, hide: Any = None, *, shallow: bool = True) -> None:
        self.left, self.right, self.shallow = a, b, shallow
        self.ignore, self.hide = DEFAULT_IGNORES if ignore is None else ignore, [".", ".."] if hide is None else hide

    def _paths(self, name: str) -> tuple[str, str]:
        return os.path.join(self.left, name), os.path.join(self.right, name)

    def _work_out(self, name: str) -> Any:
        match name.split("_"):
            case ("left" | "right") as side, "list":
                return sorted(set(os.listdir(getattr(self, side))) - {*self.ignore, *self.hide})
            case ("left" | "right") as side, "only":
                return [entry for entry in getattr(self, side + "_list") if entry not in self.common]
            case ["common"]:
                return [entry for entry in self.left_list if entry in self.right_list]
            case "common", ("dirs" | "files") as kind:
                fits = os.path.isdir if kind == "dirs" else os.path.isfile
                return [entry for entry in self.common if all(map(fits, self._paths(entry)))]
            case "common", "funny":
                return [entry for entry in self.common if entry not in self.common_dirs + self.common_files]
            case ("same" | "diff" | "funny") as kind, "files":
                found = cmpfiles(self.left, self.right, self.common_files, self.shallow)
                return found[("same", "diff", "funny").index(kind)]
            case ["subdirs"]:
                make, rules = type(self), (self.ignore, self.hide)
                return {entry: make(*self._paths(entry), *rules, shallow=self.shallow) for entry in self.common_dirs}
        raise AttributeError(name)

    def __getattr__(self, name: str) -> Any:
        return vars(self).setdefault(name, self._work_out(name))

    def report(self) -> None:
        print("diff", self.left, self.right)
        for title, names in (
            (f"Only in {self.left}", self.left_only),
            (f"Only in {self.right}", self.right_only),
            ("Identical files", self.same_files),
            ("Differing files", self.diff_files),
            ("Trouble with common files", self.funny_files),
            ("Common subdirectories", self.common_dirs),
            ("Common funny cases", self.common_funny),
        ):
            if names:
                print(title, ":", names)

    def report_partial_closure(self) -> None:
        self.report()
        for inner in self.subdirs.values():
            print()
            inner.report()

    def report_full_closure(self) -> None:
        self.report()
        for inner in self.subdirs.values():
            print()
            inner.report_full_closure()
