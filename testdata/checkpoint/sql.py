import sqlite3

sqlite3.register_adapter(bool, lambda truth: "yes" if truth else "no")
sqlite3.register_converter("words", bytes.split)
db = sqlite3.connect(":memory:")
db.row_factory = sqlite3.Row
cursor = db.execute("SELECT 1 AS one, 'b' AS two")
rows = cursor.fetchall()
db.close()
# checkpoint
print(dict(rows[0]), cursor.connection is db, cursor.description[1][0])
try:
    cursor.execute("SELECT 1")
except sqlite3.ProgrammingError as error:
    print(error)
other = sqlite3.connect(":memory:", detect_types=sqlite3.PARSE_COLNAMES)
print(other.execute('''SELECT ?, 'a b' AS "w [words]"''', [True]).fetchall())
