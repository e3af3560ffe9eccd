# expect: stopped
import sqlite3
db = sqlite3.connect(":memory:")
db.execute("SELECT ? LIKE ?", ["a" * 5_000_000, "%" + "a" * 40_000 + "b"])
