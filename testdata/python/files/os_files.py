def show(*calls):
    for call in calls:
        try:
            print(repr(call()))
        except Exception as e:
            print(type(e).__name__, e)


import errno
import os
import stat

os.makedirs("a/b/c")
open("a/f.txt", "w").write("12345")
open("a/b/g", "w").close()
show(lambda: os.mkdir("a"), lambda: os.mkdir("x/y"), lambda: os.makedirs("a/b"), lambda: os.makedirs("a/b/", exist_ok=True),
     lambda: os.makedirs("a/f.txt", exist_ok=True), lambda: os.makedirs("a/f.txt/x/y"), lambda: os.makedirs(""), lambda: os.rmdir("a"),
     lambda: os.rmdir("a/f.txt"), lambda: os.rmdir("no"), lambda: os.remove("a"), lambda: os.remove("no"), lambda: os.listdir("a/f.txt"),
     lambda: os.listdir("no"), lambda: os.stat("no"), lambda: os.stat(None), lambda: os.remove(1), lambda: os.stat("a\0"),
     lambda: os.rename("no", "x"), lambda: os.rename("a", "a/b/x"), lambda: os.rename("a/f.txt", "a/b"), lambda: os.rename("a/b", "a/f.txt"),
     lambda: os.rename("a/f.txt", "no/x"), lambda: os.rename("a", "a"), lambda: os.chdir("a/f.txt"), lambda: os.readlink("a"),
     lambda: sorted(os.listdir(b"a")), lambda: os.listdir(), lambda: os.fspath(1), lambda: os.fsdecode(b"\xff"), lambda: os.fsencode("\udcff"),
     lambda: [os.access("a/f.txt", m) for m in (os.F_OK, os.R_OK, os.W_OK, os.X_OK)], lambda: len(os.urandom(40000)), lambda: os.urandom(-1))
try:
    os.stat(b"no")
except OSError as e:
    print(e.errno == errno.ENOENT, e.strerror, e.filename, e.args, errno.errorcode[e.errno], os.strerror(errno.EAGAIN), os.strerror(999))
os.utime("a/f.txt", (1e9 + 0.5, 1e9 + 0.5))
s = os.stat("a/f.txt")
print(s.st_size, s[stat.ST_MTIME], s.st_mtime, s.st_mtime_ns, len(s), stat.S_ISREG(s.st_mode), stat.S_ISDIR(os.lstat("a").st_mode), os.path.getmtime("a/f.txt"))
print([stat.filemode(m) for m in (0o100644, 0o41777, 0o124751, 0o12600, 0)], stat.S_IMODE(0o100755))
with os.scandir("a") as entries:
    print(sorted((repr(e), e.path, os.fspath(e), e.is_dir(), e.is_file(), e.is_symlink(), e.is_file() and e.stat().st_size) for e in entries))
print(list(os.walk("a")), list(os.walk("a/", topdown=False)), list(os.walk("no", onerror=print)))
for directory, folders, _ in os.walk("a"):
    folders.clear()
    print(directory)
os.chdir("a/b")
print(os.path.basename(os.getcwd()), os.path.getsize("../f.txt"), os.path.relpath(os.path.realpath("../b/./no/../g")), os.path.samefile("g", "c/../g"))
os.chdir("../..")
os.renames("a/b/g", "p/q/g")
os.removedirs("a/b/c")
print(os.listdir("a"), [f("p/q/g") for f in (os.path.exists, os.path.lexists, os.path.isfile, os.path.isdir, os.path.islink)], os.path.exists("\0"))

# An open file follows its content through renames and outlives its name.
f = open("p/q/g", "w+")
f.write("one")
os.rename("p", "r")
others = [open("a/f.txt") for _ in range(40)] + [open(f"o{i}", "w") for i in range(40)]
f.write("two")
os.replace("a/f.txt", "r/q/g")
f.write("three")
os.remove("r/q/g")
print(f.seek(0), f.read(), others[0].read())

fd = os.open("low", os.O_RDWR | os.O_CREAT | os.O_EXCL)
show(lambda: os.write(fd, b"hello"), lambda: os.lseek(fd, 1, os.SEEK_SET), lambda: os.read(fd, 2), lambda: os.ftruncate(fd, 4),
     lambda: os.fstat(fd).st_size, lambda: os.fsync(fd), lambda: os.fdopen(fd, closefd=False).read(), lambda: os.close(fd), lambda: os.close(fd),
     lambda: os.truncate("low", 2), lambda: open("low", opener=os.open).read())
os.environ["SOME_NAME"] = "v"
show(lambda: (os.getenv("SOME_NAME"), os.getenv("NO_NAME", 1), os.path.expandvars("$SOME_NAME/${SOME_NAME}x$NO_NAME")),
     lambda: os.environ["NO_NAME"], lambda: os.environ.update(A=1), lambda: os.environ.pop("SOME_NAME"))
