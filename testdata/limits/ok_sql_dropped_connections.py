# expect: finishes
import sqlite3
for n in range(300):
    db = sqlite3.connect("dropped.db" if n % 2 else ":memory:")
    db.execute("CREATE TEMP TABLE t AS SELECT zeroblob(500000)")
print(db.execute("SELECT count(*) FROM t").fetchall())
