# expect: stopped
import sqlite3
db = sqlite3.connect(":memory:")
def forever():
    while True:
        pass
db.create_function("forever", 0, forever)
try:
    db.execute("SELECT forever()")
except sqlite3.Error:
    pass
