import hashlib, io, os, pathlib, pkgutil, sys, tarfile

def show(f, *args, **kwargs):
    try:
        print(f(*args, **kwargs))
    except Exception as e:
        print(type(e).__name__, str(e).split(" to ")[0][:40])

def build(mode, *names):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name in names:
            info = tarfile.TarInfo(name)
            if name == "link":
                info.type, info.linkname = tarfile.SYMTYPE, "a.txt"
                archive.addfile(info)
            else:
                info.size, info.mtime = len(name), 1e9 + 0.5 if name == "a.txt" else 10**9
                archive.addfile(info, io.BytesIO(name.encode()))
    buffer.seek(0)
    return buffer

names = "a.txt", "é/" + "long" * 40, "link"
print(hashlib.sha256(build("w", *names).read()).hexdigest())
for mode in "w", "w:gz":
    with tarfile.open(fileobj=build(mode, *names)) as archive:
        print([(m.name, m.size, m.mtime, m.isfile(), m.issym(), archive.extractfile(m).read(8)) for m in archive])
        show(archive.getmember, "absent"), show(archive.addfile, tarfile.TarInfo())
    show(archive.getnames)
print(tarfile.is_tarfile(io.BytesIO(b"text" * 200)), tarfile.is_tarfile(io.BytesIO()), tarfile.is_tarfile(build("w")))
show(lambda: tarfile.open(fileobj=io.BytesIO(build("w", "b" * 99).read(520)), mode="r:").getnames())
show(tarfile.open(fileobj=build("w", "../escape")).extractall, "out")

for path in "src/packed/__init__.py", "src/packed/one.py", "src/packed/sub/__init__.py", "src/packed/data.txt":
    os.makedirs(os.path.dirname(path), exist_ok=True)
    pathlib.Path(path).write_text("# " + path)
with tarfile.open("src.tgz", "w:gz") as archive:
    archive.add("src", "copy")
with tarfile.open("src.tgz") as archive:
    print(archive.getnames(), archive.extractfile("copy"))
    archive.extractall("out", filter="data")
sys.path.append(os.path.abspath("out/copy"))
print([m[1:] for m in pkgutil.walk_packages(sys.path[-1:])], pkgutil.get_data("packed", "data.txt"), pkgutil.get_data("nowhere", "x"))
