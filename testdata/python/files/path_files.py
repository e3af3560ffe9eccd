def show(*calls):
    for call in calls:
        try:
            print(repr(call()))
        except Exception as e:
            print(type(e).__name__, e)


import fnmatch
import glob
from pathlib import Path

for name in ("a.txt", "B.TXT", ".hidden", "d/b.txt", "d/e/c.py", "d/.git/x.txt", "[x].md"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(name)
for pattern in ("*", "*.txt", ".*", "*/", "d/*", "**", "**/", "**/*.txt", "d/**", "d/**/*.py", "**/**/c.py", "d/e", "d/e/", "no/*", "?.*", "[ab].txt",
                "./*.txt", "d/../a.*", "a.txt/", "no/**", glob.escape("[x].md")):
    print(pattern, sorted(glob.glob(pattern)), sorted(glob.glob(pattern, recursive=True)), sorted(map(str, Path().glob(pattern))), sep="\n  ")
show(lambda: sorted(glob.glob("**/*.txt", root_dir=Path("d"), recursive=True, include_hidden=True)), lambda: list(glob.iglob(b"a*")), lambda: glob.glob(""),
     lambda: len(glob.glob(str(Path.cwd() / "*.txt"))), lambda: sorted(Path("d").rglob("*.txt")), lambda: sorted(Path("d").rglob("")),
     lambda: sorted(Path().glob("*.txt", case_sensitive=False)), lambda: Path().glob(""), lambda: Path().glob("/a"),
     lambda: sorted((d, sorted(a), b) for d, a, b in Path("d").walk()), lambda: sorted(Path("d").iterdir()), Path("no").iterdir)
for pattern in ("*", "a*b**c", "?.[ch]", "[!a-c]x", "[]]", "[", "[!]", "[^a]", "[z-a]", "[a-]", "[a&&b]", "*a b\n", "[[]"):
    print(repr(fnmatch.translate(pattern)), fnmatch.filter(["abbc", "x.h", "dx", "]", "[", "^", "-", "&"], pattern))
for pattern in ("*/a?.txt", "**/x", "a/**", "a/**/**/*b"):
    print(glob.translate(pattern), glob.translate(pattern, recursive=True), glob.translate(pattern, recursive=True, include_hidden=True))
print(fnmatch.fnmatch(Path("a.txt"), "*.txt"), fnmatch.fnmatchcase(b"A", b"[a-z]"), fnmatch.filterfalse("ab", "a"))
a, d = Path("a.txt"), Path("d")
show(Path("no").read_text, d.read_text, d.mkdir, lambda: a.mkdir(exist_ok=True), Path("x/y").mkdir, d.rmdir, d.unlink, Path("no").unlink,
     lambda: a.write_text(b"x"), lambda: a.write_bytes("x"), lambda: a.write_text("é\n", "latin-1", newline="\r\n"), a.read_bytes,
     lambda: a.touch(exist_ok=False), a.touch, Path("t").touch, lambda: (a.stat().st_size, a.info.is_file(), d.info.is_dir(), a.is_fifo(), Path("no").info.exists()),
     lambda: Path("d/../a.txt").resolve() == a.absolute(), lambda: a.open().name, lambda: a.samefile("d/../a.txt"), lambda: a.copy("a2"), lambda: a.copy(a),
     lambda: d.copy("d/e/f"), lambda: d.copy("d2"), lambda: a.copy_into(d), lambda: Path("d2").move_into("d/e"), lambda: Path("t").replace(Path("u")),
     lambda: sorted(map(str, d.rglob("*.*"))))
