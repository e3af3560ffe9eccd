# expect: stopped
import sqlite3
db = sqlite3.connect(":memory:")
db.execute("CREATE TABLE t (a)")
db.executemany("INSERT INTO t VALUES (?)", zip(range(1000)))
db.execute("SELECT sum(a.a + b.a + c.a + d.a) FROM t a, t b, t c, t d")
