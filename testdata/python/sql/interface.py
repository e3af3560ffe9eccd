import datetime
import sqlite3
import warnings
from collections.abc import Sequence


def attempt(function, *args, **kwargs):
    try:
        print(repr(function(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error, getattr(error, "sqlite_errorname", ""))


def query(sql, *parameters):
    attempt(lambda: db.execute(sql, *parameters).fetchall())


db = sqlite3.connect(":memory:")
query("SELECT ?, ?, ?, ?, ?, ?, ?, ?", (None, True, -(2**63), 1.5, "é\0z", b"", bytearray(b"ab"), float("nan")))
query("SELECT :a, @b, $c, :a", {"a": 1, "b": 2, "c": 3})
query("SELECT ?2, ?1", "xy")
for parameters in [(), (1, 2), 5, {"a": 1}, [2**63], [[]], ["\ud800"]]:
    query("SELECT ?", parameters)
query("SELECT :a", (1,))
query("SELECT :a", {})
for sql in ["", "-- nothing", "SELECT 1; SELECT 2", "SELECT 1; /* fine */ -- too", "SELECT\0", "SELEC", b"SELECT 1", "SELECT * FROM nowhere"]:
    query(sql)
query("SELECT CAST(x'ff41' AS TEXT) AS bad")
query('SELECT "no such column", round(2.567, 2), pow(2, 10), 1 / 0')
query("SELECT 'a' REGEXP 'a'")
query("PRAGMA foreign_keys")
query("SELECT datetime(86400, 'unixepoch', 'localtime'), datetime('2020-06-01 12:00', 'utc')")

cursor = db.cursor()
print(cursor.description, cursor.rowcount, cursor.lastrowid, cursor.arraysize, cursor.connection is db)
cursor.execute("CREATE TABLE t (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE)")
print(db.in_transaction, cursor.executemany("INSERT INTO t (name) VALUES (?)", zip("abcde")).rowcount, db.in_transaction, db.total_changes)
print(cursor.execute("/* a */ update t SET name = upper(name) WHERE id < 3 RETURNING id").rowcount, cursor.fetchall(), cursor.rowcount)
print(cursor.execute("SELECT * FROM t").description, cursor.fetchone(), cursor.fetchmany(), cursor.fetchmany(2), list(cursor), cursor.fetchone())
db.execute("ALTER TABLE t ADD extra")
print([column[0] for column in cursor.execute("SELECT * FROM t").description])
attempt(cursor.executemany, "SELECT ?", [[1]])
attempt(cursor.executemany, "INSERT INTO t (name) VALUES (?)", [["f"], ["f"]])
attempt(cursor.executemany, "INSERT INTO t (name) VALUES (?)", (cursor.execute("SELECT 1") for _ in "x"))
cursor.close()
attempt(cursor.fetchall)
db.executescript("CREATE INDEX by_extra ON t (extra); CREATE VIEW v AS SELECT 1; UPDATE t SET extra = x'00' WHERE id = 1; -- end")
print(*db.iterdump(), sep="\n")
print(*db.iterdump(filter="v"))

db.row_factory = sqlite3.Row
row = db.execute("SELECT 1 AS One, 2 AS é").fetchone()
print(row.keys(), row["ONE"], row[-1], row[::-1], len(row), dict(row), isinstance(row, Sequence))
print(row == db.execute("SELECT 1 AS One, 2 AS é").fetchone(), row == db.execute("SELECT 1, 2").fetchone(), row == (1, 2))
for key in ["É", 2, 1.0]:
    attempt(row.__getitem__, key)
db.row_factory = lambda cursor, row: {column[0]: item for column, item in zip(cursor.description, row)}
db.text_factory = bytes
query("SELECT 'text' AS a")
db.row_factory, db.text_factory = None, str


class Point:
    def __conform__(self, protocol):
        return "1;2" if protocol is sqlite3.PrepareProtocol else None


sqlite3.register_converter("point", lambda data: tuple(map(int, data.split(b";"))))
sqlite3.register_adapter(complex, str)
typed = sqlite3.connect(":memory:", detect_types=sqlite3.PARSE_DECLTYPES | sqlite3.PARSE_COLNAMES)
typed.execute("CREATE TABLE t (p POINT(2), c, d date, m timestamp)")
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    typed.execute("INSERT INTO t VALUES (?, ?, ?, ?)", (Point(), 1j, datetime.date(2020, 1, 2), datetime.datetime(2020, 1, 2, 3, 4, 5, 60)))
    cursor = typed.execute("""SELECT *, '3;4' AS "q [point]", NULL AS "[point]" FROM t""")
    print(cursor.fetchall(), [column[0] for column in cursor.description])
print(*(warning.message for warning in caught), sep="\n")


class Total:
    def __init__(self):
        self.total = 0

    def step(self, n):
        self.total += n

    def inverse(self, n):
        self.total -= n

    def value(self):
        return self.total

    finalize = value


db.create_function("kinds", -1, lambda *args: repr(args))
db.create_function("fail", 0, lambda: 1 / 0)
db.create_function("odd", 0, object)
db.create_function("nested", 1, lambda n: n and db.execute("SELECT 1 + nested(?)", [n - 1]).fetchone()[0])
db.create_aggregate("add_up", 1, Total)
db.create_window_function("running", 1, Total)
db.create_collation("backwards", lambda a, b: (a < b) - (a > b))
for sql in ["kinds(1, 2.5, 'é', x'00', NULL)", "fail()", "odd()", "fail(1)", "nested(20)", "add_up(id) FROM t", "add_up(id) FROM t WHERE 0",
            "add_up(name) FROM t", "running(id) OVER (ROWS 1 PRECEDING) FROM t", "name FROM t ORDER BY name COLLATE backwards"]:
    query("SELECT " + sql)
db.set_trace_callback(print)
with db:
    db.execute("DELETE FROM t WHERE name = ?", ["it's"])
db.set_trace_callback(None)
db.set_authorizer(lambda action, table, column, *_: sqlite3.SQLITE_DENY if column == "name" else sqlite3.SQLITE_OK)
query("SELECT name FROM t")
db.set_authorizer(None)
endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n"
for handler, every in [(lambda: True, 5000), (db.interrupt, 10)]:
    db.set_progress_handler(handler, every)
    query(endless)
db.set_progress_handler(None, 1)

for mode in [True, False, sqlite3.LEGACY_TRANSACTION_CONTROL]:
    other = sqlite3.connect(":memory:", autocommit=mode, isolation_level="immediate")
    log = []
    other.set_trace_callback(log.append)
    other.execute("CREATE TABLE t (a)")
    other.execute("INSERT INTO t VALUES (1)")
    other.rollback()
    print(other.autocommit, other.isolation_level, other.in_transaction, log)
    other.close()
attempt(other.execute, "SELECT 1")
attempt(sqlite3.connect, ":memory:", isolation_level="sometimes")
attempt(sqlite3.connect, ":memory:", autocommit=1)

db.executescript("DROP INDEX by_extra; UPDATE t SET extra = zeroblob(8) WHERE id = 2")
with db.blobopen("t", "extra", 2) as blob:
    blob.write(b"abc")
    blob[-1], blob[3:7:2] = 33, b"xy"
    blob.seek(-7, 2)
    print(len(blob), blob.tell(), blob.read(2), blob[:], blob[0], blob[::3])
    attempt(blob.write, b"far too long")
attempt(blob.read)
attempt(db.blobopen, "t", "extra", 99)

print(db.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 1000), db.getlimit(sqlite3.SQLITE_LIMIT_LENGTH))
query("SELECT ?", ["x" * 2000])
db.setconfig(sqlite3.SQLITE_DBCONFIG_ENABLE_FKEY)
print(db.getconfig(sqlite3.SQLITE_DBCONFIG_ENABLE_FKEY))
trigger = "CREATE TEMP TRIGGER x AFTER INSERT ON t BEGIN SELECT 1;"
print([sqlite3.complete_statement(sql) for sql in ["", ";", "SELECT 1", "SELECT ';", "SELECT 1; -- x\n", "SELECT 1; /*", trigger, trigger + " end;"]])


class Tagged(sqlite3.Connection):
    def __init__(self, *args, tag, **kwargs):
        super().__init__(*args, **kwargs)
        self.tag = tag


class Counting(sqlite3.Cursor):
    def count(self):
        return len(self.fetchall())


db = sqlite3.connect(":memory:", factory=Tagged, tag="mine")
print(db.cursor(Counting).execute("VALUES (1), (2)").count(), db.cursor().connection.tag)
db.executescript("""
    CREATE VIRTUAL TABLE page USING fts5(body, tokenize = porter); INSERT INTO page VALUES ('dogs were running'), ('cats sleep');
    CREATE VIRTUAL TABLE box USING rtree(id, low, high); INSERT INTO box VALUES (1, 0, 5), (2, 7, 9);
""")
query("SELECT highlight(page, 0, '[', ']') FROM page WHERE page MATCH 'run' ORDER BY rank")
query("SELECT id FROM box WHERE low <= 8 AND high >= 8")
