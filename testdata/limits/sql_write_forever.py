# expect: stopped
import sqlite3
db = sqlite3.connect("full.db")
try:
    db.execute("CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i, zeroblob(100000) FROM n")
except sqlite3.OperationalError as error:
    if error.sqlite_errorname == "SQLITE_FULL":
        raise OSError(error)
