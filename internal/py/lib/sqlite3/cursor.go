package sqlite3

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
)

const cursorSize = 224

type cursor struct {
	object.Header
	// self and owner are the cursor and its connection as the script has them, which may be instances of subclasses.
	self, owner value
	connection  *connection

	// statement is nil unless it is running, or has a row ready.
	statement *statement
	// converters has a function or absent for each column. It is nil unless the connection detects types.
	converters                         []value
	description, lastRowID, rowFactory value
	rowCount                           int64
	arraySize                          int
	closed, inUse                      bool
}

func (*cursor) Type() *object.Type { return cursorType }

func (c *cursor) Walk(w *object.Walker) {
	w.Add(cursorSize)
	w.Value(c.self, c.owner, c.description, c.lastRowID, c.rowFactory)
	w.Items(c.converters)
	if c.statement != nil {
		c.statement.reached = true
	}
}

func newCursor(t *thread) *cursor {
	t.Note(cursorSize)
	return &cursor{description: object.None, lastRowID: object.None, rowFactory: object.None, rowCount: -1, arraySize: 1}
}

func defineCursor(d *object.TypeDef) {
	self := object.Self[*cursor]
	d.Doc("SQLite database cursor class.")
	d.New("(cls, /, *args, **kwargs)", func(t *thread, _ []value) (value, error) { return object.Ref(newCursor(t)), nil })
	d.Method("__init__(self, connection, /)", cursorInit)
	d.Iterator()
	refusePickling(d)
	d.Method("execute(self, sql, parameters=(), /)", func(t *thread, a []value) (value, error) {
		return a[0], self(a[0]).execute(t, "execute() argument 1", a[1], a[2], false)
	})
	d.Method("executemany(self, sql, seq_of_parameters, /)", func(t *thread, a []value) (value, error) {
		return a[0], self(a[0]).execute(t, "executemany() argument 1", a[1], a[2], true)
	})
	d.Method("executescript(self, sql_script, /)", cursorExecuteScript)
	d.Method("fetchone(self, /)", func(t *thread, a []value) (value, error) {
		row, err := self(a[0]).Next(t)
		return row.Or(object.None), err
	})
	d.Method("fetchmany(self, /, size=?)", func(t *thread, a []value) (value, error) {
		size, err := sizeOf(t, a[1].Or(object.Int(self(a[0]).arraySize)))
		if err != nil {
			return value{}, err
		}
		return self(a[0]).fetch(t, size)
	})
	d.Method("fetchall(self, /)", func(t *thread, a []value) (value, error) { return self(a[0]).fetch(t, math.MaxInt) })
	d.Method("close(self, /)", cursorClose)
	d.Method("setinputsizes(self, sizes, /)", doNothing)
	d.Method("setoutputsize(self, size, column=None, /)", doNothing)

	d.Getter("connection", func(_ *thread, v value) (value, error) { return self(v).owner.Or(object.None), nil })
	d.Getter("description", func(_ *thread, v value) (value, error) { return self(v).description, nil })
	d.Getter("lastrowid", func(_ *thread, v value) (value, error) { return self(v).lastRowID, nil })
	d.Getter("rowcount", func(_ *thread, v value) (value, error) { return object.Int64(self(v).rowCount), nil })
	defineField(d, "row_factory", func(v value) *value { return &self(v).rowFactory })
	d.GetSet("arraysize", func(_ *thread, v value) (value, error) { return object.Int(self(v).arraySize), nil },
		func(t *thread, v, given value) error {
			if given.Absent() {
				return object.AttributeErrorf("attribute 'arraysize' of 'sqlite3.Cursor' objects cannot be deleted")
			}
			size, err := sizeOf(t, given)
			if err == nil {
				self(v).arraySize = size
			}
			return err
		})
}

func doNothing(*thread, []value) (value, error) { return object.None, nil }

func sizeOf(t *thread, v value) (int, error) {
	size, err := t.ToClampedInt(v)
	switch {
	case err != nil:
		return 0, err
	case size < 0:
		return 0, object.ValueErrorf("value must be positive")
	case int64(size) > math.MaxUint32:
		return 0, object.OverflowErrorf("Python int too large for C uint32_t")
	}
	return size, nil
}

func cursorInit(_ *thread, a []value) (value, error) {
	c, owner := object.Self[*cursor](a[0]), a[1]
	connection, ok := object.As[*connection](owner)
	switch {
	case !ok:
		return value{}, object.WrongArgument("Cursor() argument 1", "sqlite3.Connection", owner)
	case c.inUse:
		return value{}, errRecursiveUse()
	}
	if err := c.finish(); err != nil {
		return value{}, err
	}
	c.self, c.owner, c.connection = a[0], owner, connection
	c.description, c.lastRowID, c.rowFactory, c.rowCount, c.arraySize = object.None, object.None, object.None, -1, 1
	return object.None, nil
}

func errRecursiveUse() error {
	return object.Errorf(programmingError, "Recursive use of cursors not allowed.")
}

// engine returns the connection's, if the cursor may be used.
func (c *cursor) engine(t *thread) (*engine, error) {
	switch {
	case c.connection == nil:
		return nil, object.Errorf(programmingError, "Base Cursor.__init__ not called.")
	case c.closed:
		return nil, object.Errorf(programmingError, "Cannot operate on a closed cursor.")
	case c.inUse:
		return nil, errRecursiveUse()
	}
	return c.connection.usable(t)
}

func (c *cursor) finish() error {
	st := c.statement
	if st == nil {
		return nil
	}
	c.statement, st.running = nil, false
	return c.connection.engine.finish(st)
}

func cursorClose(t *thread, a []value) (value, error) {
	c := object.Self[*cursor](a[0])
	switch {
	case c.inUse:
		return value{}, errRecursiveUse()
	case c.connection == nil:
		return value{}, object.Errorf(programmingError, "Base Cursor.__init__ not called.")
	}
	if _, err := c.connection.usable(t); err != nil {
		return value{}, err
	}
	c.closed = true
	return object.None, c.finish()
}

func textOf(t *thread, what string, v value) (string, error) {
	s, ok := object.As[*object.Str](v)
	if !ok {
		return "", object.WrongArgument(what, "str", v)
	}
	return utf8Of(t, s)
}

func (c *cursor) execute(t *thread, what string, query, parameters value, many bool) error {
	sql, err := textOf(t, what, query)
	if err != nil {
		return err
	}
	e, err := c.engine(t)
	if err != nil {
		return err
	}
	c.inUse = true
	defer func() { c.inUse = false }()
	if err = c.start(t, e, sql, parameters, many); err != nil {
		c.rowCount = -1
	}
	if st := c.statement; err == nil && st.isUnfinished {
		st.running = false
		return nil
	}
	if failure := c.finish(); err == nil {
		err = failure
	}
	return err
}

// start runs a statement up to its first row, or if there are many sets of parameters, to its end for each.
func (c *cursor) start(t *thread, e *engine, sql string, parameters value, many bool) (err error) {
	var sets object.Iterator
	if many {
		if sets, err = t.Iter(parameters); err != nil {
			return err
		}
		t.Keep(object.Ref(sets))
	}
	c.description = object.None
	if err := c.finish(); err != nil {
		return err
	}
	e.tidy()
	st, err := e.take(sql)
	if err != nil {
		return err
	}
	c.statement, st.running = st, true
	if many && st.readOnly {
		return object.Errorf(programmingError, "executemany() can only execute DML statements.")
	}
	c.rowCount = -1
	if st.changesRows {
		c.rowCount = 0
		if err := c.connection.beginImplicitly(e); err != nil {
			return err
		}
	}
	if many {
		return c.runForEach(t, e, sets)
	}
	var room [8]datum
	data, err := e.session.parameters(t, room[:0], st, parameters)
	if err != nil {
		return err
	}
	err = c.call(e, func() error {
		if err := e.bind(st.handle, data); err != nil {
			return err
		}
		hasRow, err := e.begin(st.handle)
		if err != nil {
			return err
		}
		if hasRow {
			e.markUnfinished(st)
		} else {
			c.countChanges(e)
		}
		c.lastRowID = object.Int64(e.lib.Xsqlite3_last_insert_rowid(e.db))
		return c.describe(e)
	})
	if err != nil {
		return err
	}
	return c.findConverters(t, e)
}

// call is the engine's, for work on a statement that Python code may have closed meanwhile.
func (c *cursor) call(e *engine, work func() error) error {
	return e.call(func() error {
		if c.statement.abandoned {
			return object.Errorf(programmingError, "The cursor's statement has been closed.")
		}
		return work()
	})
}

func (c *cursor) countChanges(e *engine) {
	if c.statement.changesRows {
		c.rowCount += e.lib.Xsqlite3_changes64(e.db)
	}
}

func (c *cursor) runForEach(t *thread, e *engine, sets object.Iterator) error {
	st := c.statement
	var data []datum
	runOnce := func() error {
		err := e.bind(st.handle, data)
		if err == nil {
			err = e.drain(st.handle)
		}
		if err == nil {
			c.countChanges(e)
			e.lib.Xsqlite3_reset(st.handle)
		}
		return err
	}
	for ran := false; ; ran = true {
		scope := t.OpenScope()
		parameters, err := t.Next(sets)
		switch {
		case err != nil || parameters.Absent() && !ran:
			return err
		case parameters.Absent():
			return c.call(e, func() error { return c.describe(e) })
		}
		t.Keep(parameters)
		if data, err = e.session.parameters(t, data[:0], st, parameters); err != nil {
			return err
		}
		if err := c.call(e, runOnce); err != nil {
			return err
		}
		t.CloseScope(scope)
	}
}

func cursorExecuteScript(t *thread, a []value) (value, error) {
	c := object.Self[*cursor](a[0])
	script, err := cStringOf(t, "executescript() argument", a[1])
	if err != nil {
		return value{}, err
	}
	e, err := c.engine(t)
	if err != nil {
		return value{}, err
	}
	limit, err := e.limit(limitSQLLength, -1)
	if err != nil {
		return value{}, err
	}
	if len(script) > int(limit) {
		return value{}, object.Errorf(dataError, "query string is too large")
	}
	e.tidy()
	if c.connection.autocommit == autocommitLegacy {
		if err := c.connection.endTransaction(e, "COMMIT"); err != nil {
			return value{}, err
		}
	}
	return a[0], e.run(script)
}

// Next implements object.Iterator. Like CPython, it steps to the row after the one that it returns.
func (c *cursor) Next(t *thread) (value, error) {
	e, err := c.engine(t)
	if err != nil || c.statement == nil {
		return value{}, err
	}
	row, err := c.advance(t, e)
	switch {
	case err != nil:
		return value{}, err
	case c.rowFactory.IsNone():
		return object.Ref(row), nil
	case c.rowFactory.Is(object.Ref(rowType)):
		return newRow(t, c.description, row), nil
	}
	return t.Call(c.rowFactory, c.self, object.Ref(row))
}

func (c *cursor) advance(t *thread, e *engine) (*object.Tuple, error) {
	st := c.statement
	c.inUse, st.running = true, true
	defer func() { c.inUse, st.running = false, false }()
	row, err := c.readRow(t, e)
	if err != nil {
		return nil, err
	}
	hasRow := false
	err = c.call(e, func() (err error) {
		if hasRow, err = e.step(st.handle); err != nil {
			c.rowCount = -1
		} else if !hasRow {
			c.countChanges(e)
		}
		return err
	})
	if !hasRow {
		if failure := c.finish(); err == nil {
			err = failure
		}
	}
	return row, err
}

func (c *cursor) fetch(t *thread, count int) (value, error) {
	if _, err := c.engine(t); err != nil {
		return value{}, err
	}
	rows := t.NewList(nil)
	for len(rows.Items) < count {
		row, err := t.Next(c)
		if err == nil && row.Present() {
			err = rows.Append(t, row)
		}
		if err != nil {
			return value{}, err
		}
		if row.Absent() {
			break
		}
	}
	return object.Ref(rows), nil
}
