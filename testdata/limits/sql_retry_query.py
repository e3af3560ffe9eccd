# expect: stopped
import sqlite3
db = sqlite3.connect(":memory:")
db.create_function("same", 1, lambda n: n)
db.set_progress_handler(lambda: False, 10**9)
while True:
    try:
        db.executescript("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT same(i) FROM n")
    except BaseException:
        pass
