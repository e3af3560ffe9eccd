# Dropped cursors are reset while others are in use. Wherever one is held, it keeps its rows.
import csv
import heapq
import io
import itertools
import sqlite3

db = sqlite3.connect(":memory:")
db.execute("CREATE TABLE t (n, square)")
db.executemany("INSERT INTO t VALUES (?, ?)", [(n, n * n) for n in range(4)])


def rows():
    return db.execute("SELECT * FROM t")


def churn(value):
    db.execute("CREATE TABLE gone (a)")
    rows().fetchone()
    try:
        db.execute("DROP TABLE gone")
    except sqlite3.OperationalError:
        db.execute(f"ALTER TABLE gone RENAME TO gone{next(numbers)}")
    return value


class Table:
    def __iter__(self):
        return rows()


def delegating():
    yield from rows()


numbers = itertools.count()
print([churn(n) for n, _ in rows()], list(map(churn, delegating())), max(Table(), key=churn))
print(list(map(churn, itertools.chain.from_iterable(rows() for _ in range(2)))), list(heapq.merge(Table(), Table(), key=churn)))
db.create_function("churn", 1, churn)
print(db.execute("SELECT churn(n) FROM t").fetchall())
db.row_factory = lambda cursor, row: row if cursor.description[0][0] != "m" else churn(row)


class Churning:
    def __iter__(self):
        return db.execute("SELECT n AS m, square FROM t")


out = io.StringIO()
csv.writer(out).writerows(Churning())
first, *rest = Churning()
a, b, c, d = Churning()
print(dict(Churning()), sorted(Churning()), set(Churning()) == {*Churning()}, out.getvalue().split(), rest, d, (3, 9) in Churning())
print(db.executemany("INSERT INTO gone0 VALUES (? + ?)", Churning()).rowcount, sum(Churning(), ()))
