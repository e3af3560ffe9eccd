import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing


def add(n):
    with closing(sqlite3.connect("counts.db", isolation_level="IMMEDIATE")) as db, db:
        db.execute("INSERT INTO t VALUES (?)", [n])
        time.sleep(0.01)  # the others wait for the lock


db = sqlite3.connect("counts.db")
db.execute("CREATE TABLE t (n)")
shared = sqlite3.connect("counts.db", check_same_thread=False)
with ThreadPoolExecutor(4) as pool:
    print(type(pool.submit(db.execute, "SELECT 1").exception()))
    list(pool.map(add, range(4)))
    print(pool.submit(lambda: shared.execute("SELECT sum(n) FROM t").fetchall()).result())
