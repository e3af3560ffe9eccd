# expect: stopped
import sqlite3
db = sqlite3.connect(":memory:")
db.execute("SELECT " + ", ".join([" + ".join(["length(upper(?1 || random()))"] * 20)] * 200), ["a" * 5_000_000])
