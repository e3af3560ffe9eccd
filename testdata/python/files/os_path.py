def show(*calls):
    for call in calls:
        try:
            print(repr(call()))
        except Exception as e:
            print(type(e).__name__, e)


import os.path
import posixpath
from os.path import join

p = os.path
print(p is posixpath)
for name in ("", ".", "/", "//", "///a", "//a//b/", "a/../..", "/../a", "a.tar.gz", ".rc", "..a.b", "a.", "a.b/c", "é/ü.ß", b"a//b.c"):
    print([f(name) for f in (p.normpath, p.split, p.splitext, p.basename, p.dirname, p.isabs, p.splitroot, p.splitdrive)])
show(lambda: join("a", "", "b/", "c", ""), lambda: join("a", "/b", "c"), lambda: join("", ""), lambda: join(b"a", b"b"), lambda: join("a", b"b"),
     lambda: join("a", None), lambda: join(None, "a"), lambda: p.basename(1), lambda: p.abspath("/a/../b/"), lambda: p.abspath("") == os.getcwd(),
     lambda: p.relpath("/a/b", "/a/c/d"), lambda: p.relpath("a", "a"), lambda: p.relpath(""), lambda: p.relpath(b"/a", b"/"),
     lambda: p.commonpath(["/a/bc", "/a/bd/"]), lambda: p.commonpath(["a", "/a"]), lambda: p.commonpath([]), lambda: p.commonpath(["a", "b"]),
     lambda: p.commonprefix(["/a/bc", "/a/bd"]), lambda: p.commonprefix([]), lambda: p.expanduser("a/~"), lambda: p.ismount("/"))
os.environ["HOME"] = "/h/"
print(p.expanduser("~/a"), p.expanduser("~"))
