# expect: stopped
import sqlite3
db = sqlite3.connect(":memory:")
db.execute("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT zeroblob(10000) FROM n").fetchall()
