# expect: stopped
import sqlite3
db = sqlite3.connect(":memory:")
db.execute("CREATE VIEW v0 AS SELECT 1 AS a")
for n in range(60):
    db.execute(f"CREATE VIEW v{n + 1} AS SELECT a + a AS a FROM v{n}")
db.execute("SELECT a FROM v60")
