# expect: finishes
import sqlite3
db = sqlite3.connect(":memory:")
db.execute("CREATE TABLE t (a)")
db.executemany("INSERT INTO t VALUES (?)", [[str(n) * 50_000] for n in range(10)])
print(sum(len(db.execute("SELECT a FROM t ORDER BY a DESC").fetchone()[0]) for _ in range(300)))
