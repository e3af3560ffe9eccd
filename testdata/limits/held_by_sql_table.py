# expect: stopped
import sqlite3
db = sqlite3.connect(":memory:")
db.execute("CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i, zeroblob(10000) FROM n")
