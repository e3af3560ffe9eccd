package sqlite3

import (
	"math"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/lifetime"
	"github.com/sandboa/sandboa/internal/py/support/osfile"
	"github.com/sandboa/sandboa/internal/py/support/threads"
)

const connectionSize = 1024

// The values of autocommit.
const (
	autocommitLegacy = iota - 1
	autocommitOff
	autocommitOn
)

const limitSQLLength = 1

// The options of setconfig, which are all those from the first to the last.
const (
	configForeignKeys, configLoadExtension             = 1002, 1005
	configQuotedStringsInDML, configQuotedStringsInDDL = 1013, 1014
	configTrustedSchema                                = 1017
)

type connection struct {
	object.Header
	// engine is nil until __init__ has run.
	engine *engine

	rowFactory, textFactory value
	// isolation is None, or the word that follows BEGIN.
	isolation               value
	autocommit, detectTypes int
	timeoutMilliseconds     int32
	checksThread            bool
	// creator is the threadID of the thread that connected.
	creator int64
}

func (*connection) Type() *object.Type { return connectionType }

func (c *connection) Walk(w *object.Walker) {
	w.Add(connectionSize)
	w.Value(c.rowFactory, c.textFactory, c.isolation)
	if e := c.engine; e != nil {
		e.reached = true
		w.Object(e)
		w.Object(e.token)
		e.callbacks.walk(w)
	}
}

// method is a method of a connection that is open, and may be used by this thread.
type method func(t *thread, c *connection, e *engine, a []value) (value, error)

func (m method) native() object.Func {
	return func(t *thread, a []value) (value, error) {
		c := object.Self[*connection](a[0])
		e, err := c.usable(t)
		if err != nil {
			return value{}, err
		}
		return m(t, c, e, a)
	}
}

func defineConnection(d *object.TypeDef) {
	self := object.Self[*connection]
	d.Doc("SQLite database connection object.")
	d.New("(cls, /, *args, **kwargs)", func(t *thread, _ []value) (value, error) {
		t.Note(connectionSize)
		return object.Ref(&connection{rowFactory: object.None, textFactory: object.Ref(object.StrType), isolation: object.None}), nil
	})
	d.Method("__init__(self, /, database, timeout=5.0, detect_types=0, isolation_level='', check_same_thread=True, "+
		"factory=?, cached_statements=128, uri=False, *, autocommit=-1)", connectionInit)
	refusePickling(d)
	d.Method("close(self, /)", connectionClose)
	d.Method("interrupt(self, /)", func(_ *thread, a []value) (value, error) {
		e, err := self(a[0]).opened()
		if err == nil {
			e.lib.Xsqlite3_interrupt(e.db) // it only sets a flag, so any thread may at any time
		}
		return object.None, err
	})
	for _, m := range []struct {
		signature string
		method    method
	}{
		{"cursor(self, /, factory=?)", connectionCursor},
		{"execute(self, sql, parameters=(), /)", throughCursor("execute")},
		{"executemany(self, sql, parameters, /)", throughCursor("executemany")},
		{"executescript(self, sql_script, /)", throughCursor("executescript")},
		{"commit(self, /)", ending("COMMIT")},
		{"rollback(self, /)", ending("ROLLBACK")},
		{"__enter__(self, /)", func(_ *thread, _ *connection, _ *engine, a []value) (value, error) { return a[0], nil }},
		{"__exit__(self, type, value, traceback, /)", connectionExit},
		{"create_function(self, /, name, narg, func, *, deterministic=False)", createFunction},
		{"create_aggregate(self, /, name, n_arg, aggregate_class)", createAggregate},
		{"create_window_function(self, name, num_params, aggregate_class, /)", createWindowFunction},
		{"create_collation(self, name, callback, /)", createCollation},
		{"set_authorizer(self, /, authorizer_callback)", setAuthorizer},
		{"set_progress_handler(self, /, progress_handler, n)", setProgressHandler},
		{"set_trace_callback(self, /, trace_callback)", setTraceCallback},
		{"getlimit(self, category, /)", connectionLimit},
		{"setlimit(self, category, limit, /)", connectionLimit},
		{"getconfig(self, op, /)", connectionConfig},
		{"setconfig(self, op, enable=True, /)", connectionConfig},
		{"enable_load_extension(self, enable, /)", enableExtensions},
		{"load_extension(self, name, /, *, entrypoint=None)", func(*thread, *connection, *engine, []value) (value, error) { return value{}, errExtensions() }},
		{"iterdump(self, /, *, filter=None)", connectionDump},
		{"backup(self, /, target, *, pages=-1, progress=None, name='main', sleep=0.25)", connectionBackup},
		{"serialize(self, /, *, name='main')", connectionSerialize},
		{"deserialize(self, data, /, *, name='main')", connectionDeserialize},
		{"blobopen(self, table, column, rowid, /, *, readonly=False, name='main')", connectionOpenBlob},
	} {
		d.Method(m.signature, m.method.native())
	}
	for _, exception := range exceptionTypes() {
		d.Value(exception.Name, object.Ref(exception))
	}
	defineField(d, "row_factory", func(v value) *value { return &self(v).rowFactory })
	defineField(d, "text_factory", func(v value) *value { return &self(v).textFactory })
	d.GetSet("isolation_level", getter(func(c *connection, _ *engine) value { return c.isolation }), setIsolation)
	d.GetSet("autocommit", getter(func(c *connection, _ *engine) value {
		if c.autocommit == autocommitLegacy {
			return object.Int(autocommitLegacy)
		}
		return object.Bool(c.autocommit == autocommitOn)
	}), setAutocommit)
	d.Getter("in_transaction", getter(func(_ *connection, e *engine) value { return object.Bool(e.inTransaction()) }))
	d.Getter("total_changes", getter(func(_ *connection, e *engine) value { return object.Int64(e.lib.Xsqlite3_total_changes64(e.db)) }))
}

func getter(get func(*connection, *engine) value) func(*thread, value) (value, error) {
	return func(_ *thread, v value) (value, error) {
		c := object.Self[*connection](v)
		e, err := c.opened()
		if err != nil {
			return value{}, err
		}
		return get(c, e), nil
	}
}

func errClosed() error {
	return object.Errorf(programmingError, "Cannot operate on a closed database.")
}

func errNoInit() error {
	return object.Errorf(programmingError, "Base Connection.__init__ not called.")
}

func (e *engine) isOpen() bool { return e.db != 0 && !e.broken }

func (c *connection) opened() (*engine, error) {
	switch {
	case c.engine == nil:
		return nil, errNoInit()
	case !c.engine.isOpen():
		return nil, errClosed()
	}
	return c.engine, nil
}

func (c *connection) checkThread(t *thread) error {
	if !c.checksThread || c.creator == threadID(t) {
		return nil
	}
	return object.Errorf(programmingError, "SQLite objects created in a thread can only be used in that same thread. "+
		"The object was created in thread id %d and this is thread id %d.", c.creator, threadID(t))
}

func (c *connection) usable(t *thread) (*engine, error) {
	if err := c.checkThread(t); err != nil {
		return nil, err
	}
	return c.opened()
}

func connectionInit(t *thread, a []value) (_ value, err error) {
	c, database, timeout, detectTypes, isolation, checksThread, cacheSize, autocommit := object.Self[*connection](a[0]), a[1], a[2], a[3], a[4], a[5], a[7], a[9]
	settings := connection{rowFactory: object.None, textFactory: object.Ref(object.StrType)}
	seconds, err := t.ToFloat(timeout)
	if err != nil {
		return value{}, err
	}
	if seconds > 0 {
		settings.timeoutMilliseconds = int32(min(seconds*1000, math.MaxInt32))
	}
	if settings.detectTypes, err = t.ToInt(detectTypes); err != nil {
		return value{}, err
	}
	if settings.isolation, err = isolationOf(t, isolation); err != nil {
		return value{}, err
	}
	if settings.checksThread, err = t.Truth(checksThread); err != nil {
		return value{}, err
	}
	cached, err := t.ToInt(cacheSize)
	if err != nil {
		return value{}, err
	}
	if settings.autocommit, err = autocommitOf(autocommit); err != nil {
		return value{}, err
	}
	settings.creator = threadID(t)
	path, err := osfile.PathOf(t, database)
	if err != nil {
		return value{}, err
	}
	if path.HasNull() {
		return value{}, object.ValueErrorf("embedded null byte")
	}
	if c.engine != nil {
		if err := c.engine.close(); err != nil {
			return value{}, err
		}
	}
	s := sessionOf(t)
	s.makeRoomForEngine(t)
	e := &engine{t: t, session: s, scheduler: threads.Of(t)}
	e.token, e.cacheSize = lifetime.NewToken(t), cached
	settings.Header, settings.engine = c.Header, e
	*c = settings
	if err = e.start(); err == nil {
		err = c.connect(e, sharedMemoryName(path.Name))
	}
	if err != nil {
		e.discard()
		c.engine = nil
	}
	return object.None, err
}

func (c *connection) connect(e *engine, name string) (err error) {
	if e.db, err = e.open(name); err != nil {
		return err
	}
	if err := e.addParts(); err != nil {
		return err
	}
	e.lib.Xsqlite3_busy_timeout(e.db, c.timeoutMilliseconds)
	if c.autocommit == autocommitOff {
		return e.run("BEGIN")
	}
	return nil
}

// sharedMemoryName turns a URI that asks for a database in memory with a shared cache, which this
// SQLite lacks, into one that has the same effect. It returns any other name as it is.
func sharedMemoryName(name string) string {
	rest, isURI := strings.CutPrefix(name, "file:")
	rest, _, _ = strings.Cut(rest, "#")
	path, query, _ := strings.Cut(rest, "?")
	isShared, inMemory := false, path == ":memory:"
	for option := range strings.SplitSeq(query, "&") {
		isShared, inMemory = isShared || option == "cache=shared", inMemory || option == "mode=memory"
	}
	if isURI && isShared && inMemory {
		return "file:/shared/" + path + "?vfs=" + memoryFS
	}
	return name
}

func connectionClose(t *thread, a []value) (value, error) {
	c := object.Self[*connection](a[0])
	if err := c.checkThread(t); err != nil {
		return value{}, err
	}
	e := c.engine
	if e == nil {
		return value{}, errNoInit()
	}
	if e.isOpen() && e.depth == 0 && c.autocommit == autocommitOff && e.inTransaction() {
		if err := e.run("ROLLBACK"); err != nil {
			return value{}, err
		}
	}
	return object.None, e.close()
}

func connectionCursor(t *thread, c *connection, _ *engine, a []value) (value, error) {
	owner, factory := a[0], a[1]
	made, err := t.Call(factory.Or(object.Ref(cursorType)), owner)
	if err != nil {
		return value{}, err
	}
	cursor, ok := object.As[*cursor](made)
	if !ok {
		return value{}, object.TypeErrorf("factory must return a cursor, not %s", made.TypeName())
	}
	if !c.rowFactory.IsNone() {
		cursor.rowFactory = c.rowFactory
	}
	return made, nil
}

// throughCursor makes a method that calls that of a new cursor.
func throughCursor(name string) method {
	methodName := object.StaticStr(name)
	return func(t *thread, c *connection, _ *engine, a []value) (value, error) {
		made := newCursor(t)
		made.self, made.owner, made.connection, made.rowFactory = object.Ref(made), a[0], c, c.rowFactory
		t.Keep(made.self)
		return t.CallMethod(made.self, methodName, a[1:]...)
	}
}

func (e *engine) inTransaction() bool { return e.isOpen() && e.lib.Xsqlite3_get_autocommit(e.db) == 0 }

func (c *connection) beginImplicitly(e *engine) error {
	if c.autocommit != autocommitLegacy || c.isolation.IsNone() {
		return nil
	}
	if err := e.awaitTurn(); err != nil || e.inTransaction() {
		return err
	}
	return e.run("BEGIN " + object.Self[*object.Str](c.isolation).String())
}

// endTransaction is commit or rollback.
func (c *connection) endTransaction(e *engine, verb string) error {
	e.tidy()
	switch {
	case c.autocommit == autocommitLegacy && e.inTransaction():
		return e.run(verb)
	case c.autocommit == autocommitOff:
		if err := e.run(verb); err != nil {
			return err
		}
		return e.run("BEGIN")
	}
	return nil
}

func ending(verb string) method {
	return func(_ *thread, c *connection, e *engine, _ []value) (value, error) {
		return object.None, c.endTransaction(e, verb)
	}
}

func connectionExit(t *thread, c *connection, e *engine, a []value) (value, error) {
	if !a[1].IsNone() || !a[2].IsNone() || !a[3].IsNone() {
		return object.False, c.endTransaction(e, "ROLLBACK")
	}
	err := c.endTransaction(e, "COMMIT")
	if refused := object.Catch(err); refused != nil {
		if failure := object.Catch(c.endTransaction(e, "ROLLBACK")); failure != nil {
			return value{}, failure.During(t, refused)
		}
	}
	return object.False, err
}

func isolationOf(t *thread, v value) (value, error) {
	if v.IsNone() {
		return v, nil
	}
	if !v.IsInstance(object.StrType) {
		return value{}, object.TypeErrorf("isolation_level must be str or None")
	}
	text, err := cStringOf(t, "", v)
	if err != nil {
		return value{}, err
	}
	levels := []string{"", "DEFERRED", "IMMEDIATE", "EXCLUSIVE"}
	if i := slices.IndexFunc(levels, func(level string) bool { return len(level) == len(text) && strings.EqualFold(level, text) }); i >= 0 {
		return t.NewStr(levels[i]), nil
	}
	return value{}, object.ValueErrorf("isolation_level string must be '', 'DEFERRED', 'IMMEDIATE', or 'EXCLUSIVE'")
}

func setIsolation(t *thread, self, given value) error {
	if given.Absent() {
		return object.AttributeErrorf("cannot delete attribute")
	}
	c := object.Self[*connection](self)
	isolation, err := isolationOf(t, given)
	if err != nil {
		return err
	}
	c.isolation = isolation
	if isolation.IsNone() {
		_, err = ending("COMMIT").native()(t, []value{self})
	}
	return err
}

func autocommitOf(v value) (int, error) {
	if v.IsBool() || v.IsSmallInt() && v.SmallInt() == autocommitLegacy {
		return int(v.SmallInt()), nil
	}
	return 0, object.ValueErrorf("autocommit must be True, False, or sqlite3.LEGACY_TRANSACTION_CONTROL")
}

func setAutocommit(t *thread, self, given value) error {
	if given.Absent() {
		return object.AttributeErrorf("cannot delete autocommit attribute")
	}
	c := object.Self[*connection](self)
	mode, err := autocommitOf(given)
	if err != nil {
		return err
	}
	e, err := c.usable(t)
	if err != nil {
		return err
	}
	c.autocommit = mode
	switch {
	case mode == autocommitOn && e.inTransaction():
		return e.run("COMMIT")
	case mode == autocommitOff && !e.inTransaction():
		return e.run("BEGIN")
	}
	return nil
}

// limit sets a limit, unless setting is negative. It returns the earlier one, or a negative number if there is no such limit.
func (e *engine) limit(category, setting int32) (before int32, err error) {
	err = e.call(func() error {
		before = e.lib.Xsqlite3_limit(e.db, category, setting)
		return nil
	})
	return before, err
}

func connectionLimit(t *thread, _ *connection, e *engine, a []value) (_ value, err error) {
	numbers := [2]int32{0, -1}
	for i, argument := range a[1:] {
		if numbers[i], err = int32Of(t, argument); err != nil {
			return value{}, err
		}
	}
	before, err := e.limit(numbers[0], numbers[1])
	if err == nil && before < 0 {
		err = object.Errorf(programmingError, "'category' is out of bounds")
	}
	return object.Int(int(before)), err
}

func connectionConfig(t *thread, _ *connection, e *engine, a []value) (result value, err error) {
	option, err := int32Of(t, a[1])
	if err != nil {
		return value{}, err
	}
	if option < configForeignKeys || option > configTrustedSchema {
		return value{}, object.ValueErrorf("unknown config 'op': %d", option)
	}
	setting := int32(-1)
	if len(a) > 2 {
		enable, err := t.Truth(a[2])
		if err != nil {
			return value{}, err
		}
		if enable && option == configLoadExtension {
			return value{}, errExtensions()
		}
		setting = truth(enable)
	}
	err = e.call(func() error {
		state, code := e.configure(e.db, option, setting)
		result = object.None
		if setting < 0 {
			result = object.Bool(state)
		}
		return e.check(code)
	})
	return result, err
}

func errExtensions() error {
	return object.Errorf(notSupportedError, "this sandbox cannot load SQLite extensions. JSON, FTS5, R*Tree and the math functions "+
		"are built in, and create_function adds others")
}

func enableExtensions(t *thread, _ *connection, _ *engine, a []value) (value, error) {
	enable, err := t.Truth(a[1])
	if enable && err == nil {
		err = errExtensions()
	}
	return object.None, err
}

func connectionDump(t *thread, _ *connection, _ *engine, a []value) (value, error) {
	dump, err := t.ImportFrom("_sqlite3_dump", "statements")
	if err != nil {
		return value{}, err
	}
	return t.Call(dump, a[0], a[1])
}
