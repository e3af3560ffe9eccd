def show(*calls):
    for call in calls:
        try:
            print(repr(call()))
        except Exception as e:
            print(type(e).__name__, e)


import copy
import os
from pathlib import Path, PurePath, PurePosixPath as P, PureWindowsPath as W, WindowsPath

for p in [*map(P, ("", "/", "//a", "///a/./b/", "a/../b.tar.gz", ".rc", "a.", "..", "a/..b.c")),
          *map(W, ("", "c:", "c:a", "C:/a\\b.txt", "/a", "//host/share", "//host/share/a", "//?/c:/a", "./c:a"))]:
    print(repr(p), p, p.parts, (p.drive, p.root, p.anchor, p.name, p.stem, p.suffix), p.suffixes, p.parent, list(p.parents), p.is_absolute())
p = P("/a/b/c.txt")
show(lambda: p / "d" / P("e"), lambda: "x" / P("y"), lambda: p / "/z", lambda: p / 1, lambda: P(1), lambda: P(b"a"), lambda: P(None), lambda: p + "x",
     lambda: p.joinpath("x", "y"), lambda: p.with_name("n"), lambda: p.with_name("a/b"), lambda: p.with_name(""), lambda: P("/").with_name("a"),
     lambda: p.with_stem("s"), lambda: p.with_stem(""), lambda: p.with_suffix(""), lambda: p.with_suffix(".a.b"), lambda: p.with_suffix("x"),
     lambda: P().with_suffix(".a"), lambda: p.relative_to("/a"), lambda: p.relative_to(p), lambda: p.relative_to("/x"), lambda: p.relative_to("a"),
     lambda: p.relative_to("/a/x/y", walk_up=True), lambda: p.relative_to("a", walk_up=True), lambda: p.relative_to("/a/..", walk_up=True),
     lambda: [p.is_relative_to(o) for o in ("/", "/a/b", "/a/bc", "a", "")], lambda: (p.parents[0], p.parents[-1], p.parents[1:], len(p.parents), p.parents),
     lambda: p.parents[3], lambda: P("/a") in p.parents, lambda: list(reversed(p.parents)), lambda: sorted(map(P, ["a-b", "a/b", "a", "B"])), lambda: p < "a",
     lambda: (p == P("/a//b/c.txt"), p == str(p), P("a") == Path("a"), P("a") == W("a"), W("A") == W("a"), len({p, P(p), copy.deepcopy(p)})),
     lambda: (bytes(p), os.fspath(p), f"{p}", isinstance(p, os.PathLike), type(PurePath()), type(Path()), Path.__mro__), lambda: f"{p:>20}", lambda: setattr(p, "x", 1),
     lambda: [p.match(m) for m in ("*.txt", "b/*", "/*.txt", "/a/*/*", "**/c.txt", "a/*", "*.TXT")], lambda: p.match(""),
     lambda: [p.full_match(m) for m in ("*.txt", "**/*.txt", "/a/**", "/**/b/?.*")], lambda: p.match("*.TXT", case_sensitive=False),
     lambda: W("c:/a") / "/b" / "c:d", lambda: W("c:/a") / "d:b", lambda: W("C:/A/b").relative_to("c:/a"), lambda: W("a/B.TXT").match("b.txt"),
     lambda: P(W("a\\b")), WindowsPath)


class Tagged(Path):
    def __init__(self, *segments, tag=None):
        super().__init__(*segments)
        self.tag = tag

    def with_segments(self, *segments):
        return Tagged(*segments, tag=self.tag)


q = (Tagged("a", tag=7) / "b.c").with_suffix(".d").parent
print(repr(q), q.tag)
