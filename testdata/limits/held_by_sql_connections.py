# expect: stopped
import sqlite3
held = []
while True:
    held.append(sqlite3.connect(":memory:"))
