# expect: stopped
import sqlite3
db = sqlite3.connect(":memory:")
db.execute("SELECT length(randomblob(900000000))")
