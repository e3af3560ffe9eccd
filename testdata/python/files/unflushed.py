import os
from pathlib import Path

log = open("log.txt", "w")
log.write("first\n")
print(repr(Path("log.txt").read_text()), os.path.getsize("log.txt"), log.tell())
log.flush()
log.write("second\n")
print(repr(Path("log.txt").read_text()), os.path.getsize("log.txt"))
log.seek(0)
print(repr(Path("log.txt").read_text()))
log.close()

with open("lines.txt", "w", buffering=1) as lines, open("raw.bin", "wb", buffering=0) as raw:
    lines.write("whole\n"); raw.write(b"now")
    print(os.path.getsize("lines.txt"), os.path.getsize("raw.bin"))

open("dropped.txt", "w").write("dropped")
print(Path("dropped.txt").read_text())

# The loop ends even though it looks at other files on its way.
with open("log.txt") as source, open("log.txt", "a") as sink:
    for count, line in zip(range(50), source):
        sink.write(line)
        os.path.exists("dropped.txt"), Path("dropped.txt").read_text()
print(count, Path("log.txt").read_text().split())
