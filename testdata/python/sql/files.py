import os
import pathlib
import sqlite3


def attempt(function, *args, **kwargs):
    try:
        print(repr(function(*args, **kwargs)))
    except sqlite3.Error as error:
        print(type(error).__name__, error, error.sqlite_errorname)


def count(db, table="t"):
    return db.execute(f"SELECT count(*) FROM {table}").fetchone()[0]


def fill(db, rows):
    db.execute("CREATE TABLE IF NOT EXISTS t (n, text)")
    db.executemany("INSERT INTO t VALUES (?, ?)", ((n, str(n) * 40) for n in range(rows)))


first, second = sqlite3.connect(pathlib.Path("a.db"), timeout=0), sqlite3.connect("a.db", timeout=0)
fill(first, 3)
print(count(second), sorted(os.listdir()))
attempt(second.execute, "INSERT INTO t VALUES (0, '')")
second.rollback()
reading = second.execute("SELECT name FROM sqlite_master UNION ALL SELECT 1")
attempt(first.commit)
reading.close()
first.commit()
print(count(second), os.listdir())

# A cursor that is dropped with rows left stands in nobody's way.
for n in range(300):
    second.execute("SELECT * FROM t ORDER BY text").fetchone()
fill(first, 1)
first.commit()
for statement in ["VACUUM", "DROP TABLE gone", "PRAGMA journal_mode = WAL"]:
    second.execute("CREATE TABLE IF NOT EXISTS gone (a)")
    second.execute("SELECT * FROM t").fetchone()
    print(second.execute(statement).fetchall())
second.execute("SELECT * FROM t").fetchone()
fill(first, 1)
first.commit()
print(count(second))
first.execute("INSERT INTO t VALUES (1, ''), (2, ''), (3, '') RETURNING n").fetchone()
first.commit()

# With a write-ahead log, a reader keeps its view while a large transaction goes by.
first.execute("PRAGMA cache_size = 10")
reading = second.execute("SELECT n FROM t")
fill(first, 3000)
print(count(second))
fill(first, 3000)
first.commit()
print(len(reading.fetchall()), count(second), second.execute("PRAGMA integrity_check").fetchall())
first.close()
second.close()
print(os.listdir())

db = sqlite3.connect("")
db.execute("ATTACH 'a.db' AS a")
db.execute("CREATE TABLE t AS SELECT * FROM a.t WHERE n < 100")
db.execute("VACUUM INTO 'b.db'")
attempt(db.execute, "VACUUM INTO 'b.db'")
attempt(db.execute, "ATTACH 'nowhere/c.db' AS c")
attempt(sqlite3.connect, "file:missing.db?mode=rw", uri=True)
attempt(sqlite3.connect, "file:b.db?vfs=unknown", uri=True)
read_only = sqlite3.connect("file:b.db?mode=ro", uri=True)
print(count(read_only))
attempt(read_only.execute, "DELETE FROM t")
pathlib.Path("text.db").write_text("not a database" * 20)
attempt(count, sqlite3.connect("text.db"))

copy = sqlite3.connect(":memory:")
db.backup(copy, name="a", pages=150, progress=lambda status, left, total: print(status, total - left == 150))
print(count(copy))
with sqlite3.connect("copy.db") as on_disk:
    copy.backup(on_disk)
print(count(sqlite3.connect("copy.db")))
attempt(db.backup, copy, name="unknown")

small = sqlite3.connect(":memory:")
fill(small, 5)
image = small.serialize()
on_disk.create_function("twice", 1, lambda n: 2 * n)
on_disk.deserialize(image)
fill(on_disk, 1)
print(image[:15], len(image), on_disk.execute("SELECT twice(count(*)) FROM t").fetchall(), count(sqlite3.connect("copy.db")))
copy.execute("ATTACH ':memory:' AS extra")
copy.deserialize(image, name="extra")
print(count(copy, "extra.t"))

for uri in ["file::memory:?cache=shared", "file:named?mode=memory&cache=shared", "file:/named?vfs=memdb"]:
    first, second = sqlite3.connect(uri, uri=True), sqlite3.connect(uri, uri=True)
    with first:
        fill(first, 2)
    print(count(second))
    first.close()
    second.close()
    print(count(sqlite3.connect(uri, uri=True), "sqlite_master"))

# An old connection leaves alone the database that has taken its file's name.
old = sqlite3.connect("b.db")
count(old)
os.remove("b.db")
with sqlite3.connect("b.db") as new:
    fill(new, 1)
attempt(old.execute, "DELETE FROM t")
print(count(new))
