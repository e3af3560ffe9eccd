def show(*calls):
    for call in calls:
        try:
            print(repr(call()))
        except Exception as e:
            print(type(e).__name__, e)


import io
import os
import shutil
import tempfile
from pathlib import Path

tree = lambda top: sorted(str(p.relative_to(top)) for p in Path(top).rglob("*"))
os.makedirs("s/sub/empty")
for name in ("s/a.txt", "s/b.log", "s/sub/c.txt"):
    open(name, "w").write(name)
os.utime("s/a.txt", (10**9, 10**9))
show(lambda: shutil.copy("s/a.txt", "."), lambda: shutil.copy2(Path("s/a.txt"), Path("kept")), lambda: os.path.getmtime("kept"),
     lambda: shutil.copyfile("a.txt", "./a.txt"), lambda: shutil.copy("no", "x"), lambda: shutil.copy("s", "x"), lambda: shutil.copyfile("a.txt", "s"),
     lambda: shutil.copytree("s", "t", ignore=shutil.ignore_patterns("*.log")), lambda: tree("t"), lambda: shutil.copytree("s", "t"),
     lambda: shutil.copytree("s", "t", dirs_exist_ok=True, copy_function=shutil.copy), lambda: shutil.copytree("no", "u"),
     lambda: shutil.move("kept", "t"), lambda: shutil.move("a.txt", "t"), lambda: shutil.move("t", "t/sub"), lambda: shutil.move("t/", "u"),
     lambda: shutil.move("no", "x"), lambda: tree("u"), lambda: shutil.rmtree("no"), lambda: shutil.rmtree("a.txt"), lambda: shutil.rmtree("no", True),
     lambda: shutil.rmtree("no", onexc=lambda f, p, e: print(f.__name__, p, e)), lambda: shutil.rmtree(Path("u")), lambda: os.path.exists("u"),
     lambda: shutil.which("no-such-program"), lambda: shutil.disk_usage(".")._fields)
out = io.StringIO()
shutil.copyfileobj(open("a.txt"), out, 2)
print(out.getvalue())
with tempfile.TemporaryDirectory(prefix="p-", suffix="-s") as folder:
    name = os.path.basename(folder)
    shutil.move("s", folder)
    print(name[:2], len(name), name[-2:], os.path.dirname(folder) == tempfile.gettempdir(), tree(folder), os.path.exists("s"))
print(os.path.exists(folder))
with tempfile.NamedTemporaryFile("w+", suffix=".csv") as f:
    f.write("a\nb\n")
    f.seek(0)
    print(list(f), open(f.name).read(), f.name[-4:], f.mode, f.file.name == f.name)
print(os.path.exists(f.name), f.closed)
for options in ({"delete": False}, {"delete_on_close": False}):
    with tempfile.NamedTemporaryFile(dir=".", **options) as f:
        f.close()
        print(os.path.exists(f.name), os.path.isabs(f.name))
    print(os.path.exists(f.name))
with tempfile.TemporaryFile() as f:
    print(f.write(b"abc"), f.seek(1), f.read(), type(f.name), f.mode)
with tempfile.SpooledTemporaryFile(4, "w+") as f:
    print(f.write("é"), f.name, f.writelines(["bc", "de"]), type(f.name), f.tell(), f.seek(0), f.read())
fd, path = tempfile.mkstemp(b".b")
with os.fdopen(fd, "w") as f:
    f.write("x")
show(lambda: (path[-2:], os.path.getsize(path), os.remove(path)), lambda: tempfile.mkdtemp("a", b"b"), lambda: tempfile.TemporaryFile("q"))
