"""Connection.iterdump."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from sqlite3 import Connection, Cursor


def _quoted(text: str, mark: str = '"') -> str:
    return mark + text.replace(mark, mark * 2) + mark


def _inserts(cursor: Cursor, table: str) -> Iterator[str]:
    columns = [_quoted(column[1]) for column in cursor.execute(f"PRAGMA table_info({_quoted(table)})").fetchall()]
    literals = ", ".join(f"quote({column})" for column in columns)
    for row in cursor.execute(f"SELECT {literals} FROM {_quoted(table)}"):
        yield f"INSERT INTO {_quoted(table)} VALUES({','.join(row)});"


def statements(connection: Connection, pattern: str | None) -> Iterator[str]:
    cursor = connection.cursor()
    cursor.row_factory = None

    def schema(condition: str) -> list[tuple[str, str]]:
        query = (
            f"SELECT name, sql FROM sqlite_master WHERE sql NOT NULL AND (?1 IS NULL OR name LIKE ?1) AND {condition}"
        )
        return cursor.execute(query, [pattern or None]).fetchall()

    if cursor.execute("PRAGMA foreign_key_check").fetchall():
        yield "PRAGMA foreign_keys=OFF;"
    yield "BEGIN TRANSACTION;"
    counters: list[str] = []
    edits_schema = False
    for table, sql in schema("type = 'table' ORDER BY name"):
        if table == "sqlite_sequence":
            # This table exists only once another has needed it, so it is filled last.
            counters = ['DELETE FROM "sqlite_sequence";', *_inserts(cursor, table)]
            continue
        if table == "sqlite_stat1":
            yield 'ANALYZE "sqlite_master";'
        elif table.startswith("sqlite_"):
            continue
        elif sql.startswith("CREATE VIRTUAL TABLE"):
            # Creating it would create the tables behind it, which are dumped too.
            if not edits_schema:
                edits_schema = True
                yield "PRAGMA writable_schema=ON;"
            name, definition = _quoted(table, "'"), _quoted(sql, "'")
            values = f"'table',{name},{name},0,{definition}"
            yield f"INSERT INTO sqlite_master(type,name,tbl_name,rootpage,sql)VALUES({values});"
        else:
            yield f"{sql};"
        yield from _inserts(cursor, table)
    for _, sql in schema("type IN ('index', 'trigger', 'view')"):
        yield f"{sql};"
    if edits_schema:
        yield "PRAGMA writable_schema=OFF;"
    yield from counters
    yield "COMMIT;"
