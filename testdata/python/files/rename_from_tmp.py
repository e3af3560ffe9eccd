# Renaming between the temporary directory and the working one, with files still open.
import os
import tempfile
import zipfile
from pathlib import Path

with tempfile.NamedTemporaryFile("w", delete=False) as file:
    file.write("before, ")
    os.replace(file.name, "open.txt")
    file.write("after")
print(Path("open.txt").read_text(), os.path.exists(file.name))

staging = Path(tempfile.mkdtemp())
(staging / "a" / "b").mkdir(parents=True)
(staging / "a" / "b" / "c.txt").write_text("deep")
os.utime(staging / "a" / "b" / "c.txt", (1000, 2000))
zipfile.ZipFile(staging / "a" / "dropped.zip", "w").writestr("x", "1")
staging.rename("tree")
print(sorted(map(str, Path("tree").rglob("*"))), staging.exists(), os.path.getmtime("tree/a/b/c.txt"))
print(zipfile.ZipFile("tree/a/dropped.zip").read("x"))

with tempfile.TemporaryDirectory() as staging:
    Path(staging, "f").write_text("kept")
    for source, target in ((f"{staging}/f", "tree"), (f"{staging}/f", "absent/f"), (staging, "tree"), (staging, "open.txt")):
        try:
            os.replace(source, target)
        except OSError as error:
            print(type(error).__name__, error.errno)
    print(Path(staging, "f").read_text(), sorted(os.listdir()))
    with open("open.txt") as old:
        os.replace(f"{staging}/f", "open.txt")
        print(old.read(), Path("open.txt").read_text())
    os.rename("tree", f"{staging}/back")
    print(os.listdir(staging), os.listdir())
