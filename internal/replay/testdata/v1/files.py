import csv
import json
import os
import shutil
import tempfile
from pathlib import Path

os.makedirs("out/2026")
with open("out/rows.csv", "w", newline="") as f:
    csv.writer(f).writerows([("id", "total"), (1, 2.5)])
Path("out/2026/a.json").write_text(json.dumps({"a": 1}))
log = open("log", "a")
log.write("before\n")
with tempfile.NamedTemporaryFile("w", delete=False) as f:
    f.write("temporary")
print(await approve())
log.write("after\n")
log.close()
shutil.move(f.name, "moved")
os.rename("moved", "kept")
os.truncate("kept", 4)
os.chmod("kept", 0o600)
os.utime("kept", (1, 2))
print(list(csv.DictReader(open("out/rows.csv"))), Path("log").read_text(), Path("kept").read_bytes(), os.stat("kept").st_mtime)
print(sorted(map(str, Path().rglob("*"))), os.path.getmtime("log"))
shutil.rmtree("out")
os.remove("log")
open("log")
