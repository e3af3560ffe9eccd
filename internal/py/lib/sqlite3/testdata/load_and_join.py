# Load 100,000 rows into SQLite, and run a grouped join. It prints the CPU seconds that this takes.
import sqlite3
import time

start = time.process_time()
db = sqlite3.connect(":memory:")
db.execute("CREATE TABLE customer (id INTEGER PRIMARY KEY, name TEXT, region TEXT)")
db.execute("CREATE TABLE sale (id INTEGER PRIMARY KEY, customer_id INTEGER, product TEXT, amount REAL)")
db.executemany("INSERT INTO customer VALUES (?, ?, ?)", [(n, f"customer {n}", f"region {n % 20}") for n in range(1000)])
sales = [(n, n * 7919 % 1000, f"product {n % 50}", n % 997 / 4) for n in range(100_000)]
db.executemany("INSERT INTO sale VALUES (?, ?, ?, ?)", sales)
db.commit()
rows = db.execute("""
    SELECT region, product, count(*), sum(amount) FROM sale JOIN customer ON customer.id = customer_id
    GROUP BY region, product ORDER BY 4 DESC, 1, 2""").fetchall()
assert len(rows) == 100
print(time.process_time() - start)
