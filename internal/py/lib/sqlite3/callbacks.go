package sqlite3

import (
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/codec"
	"github.com/sandboa/sandboa/internal/py/support/lifetime"
)

// callbacks are the Python objects that SQLite calls.
type callbacks struct {
	// handles has the functions, and the instances of aggregates, under the numbers by which SQLite knows them.
	handles    map[address]*handle
	lastHandle address

	authorizer, tracer, progress value
	// The script's progress handler is due after progressEvery instructions, of which progressed have run.
	progressEvery, progressed int32
	// waited is how long the running statement has waited for a lock.
	waited time.Duration
	// blockedOutside reports that another session or program has refused it a lock since it last waited.
	blockedOutside bool
}

type handle struct {
	value value
	// definition is nil for an instance.
	definition *definition
}

// definition is how a function or a collation was given to SQLite.
type definition struct {
	name   string
	define func(name, handle address) (code int32)
}

func (c *callbacks) walk(w *object.Walker) {
	w.Value(c.authorizer, c.tracer, c.progress)
	for _, h := range c.handles {
		w.Add(128)
		w.Value(h.value)
		if h.definition != nil {
			w.Add(len(h.definition.name))
		}
	}
}

func (e *engine) newHandle(v value, d *definition) address {
	if e.handles == nil {
		e.handles = map[address]*handle{}
	}
	e.t.Note(128)
	e.lastHandle++
	for e.lastHandle == 0 || e.handles[e.lastHandle] != nil {
		e.lastHandle++
	}
	e.handles[e.lastHandle] = &handle{v, d}
	return e.lastHandle
}

func (e *engine) Xgo_destroy(number address) { delete(e.handles, number) }

// python runs work, which may run any Python code, from inside SQLite.
func (e *engine) python(work func() error) error {
	if stop := e.t.Halted(); stop != nil {
		return stop
	}
	scope := e.t.OpenScope()
	e.inPython = true
	err := work()
	e.inPython = false
	e.t.CloseScope(scope)
	if e.broken {
		panic("in a call that a callback made") // the frames below must not go on with that memory
	}
	e.claimIndexes()
	return err
}

// callback is python for the script's own code, whose exceptions are printed or lost. It returns the class of the exception.
func (e *engine) callback(work func() error) (raised *object.Type) {
	err := e.python(func() error {
		err := work()
		exception := object.Catch(err)
		if exception == nil {
			return err
		}
		raised = exception.Type()
		if e.session.printsTracebacks {
			return lifetime.Ignore(e.t, exception, "Exception ignored on sqlite3 callback", object.None)
		}
		return nil
	})
	if e.stopFor(err) {
		return object.BaseException
	}
	return raised
}

// function is callback for an SQL function, which fails with a message. If work returns a value, that is the result.
func (e *engine) function(context address, message *string, work func() (value, error)) {
	var result datum
	raised := e.callback(func() error {
		v, err := work()
		if err != nil || v.Absent() {
			return err
		}
		if result, err = datumOf(e.t, v); err == nil && result.kind == 0 {
			err = object.Errorf(programmingError, "User-defined functions cannot return '%s' values to SQLite", v.TypeName())
		}
		return err
	})
	switch {
	case raised == nil:
		if result.kind != 0 {
			e.give(context, result)
		}
	case raised.IsSubtype(object.MemoryError):
		e.lib.Xsqlite3_result_error_nomem(context)
	case raised.IsSubtype(object.OverflowError):
		e.lib.Xsqlite3_result_error_toobig(context)
	default:
		if at := e.copyIn(*message); at == 0 {
			e.lib.Xsqlite3_result_error_nomem(context)
		} else {
			e.lib.Xsqlite3_result_error(context, at, -1)
			e.lib.Xsqlite3_free(at)
		}
	}
}

// callWithValues calls a function with SQLite's values, inside python.
func (e *engine) callWithValues(function value, count, values address) (value, error) {
	var room [4]value
	arguments := room[:0]
	for i := range count {
		v, kind, err := e.read(e.load32(values+4*i), false)
		if undecoded, ok := v.Object().(*object.Bytes); ok && kind == typeText {
			v, err = codec.Decode(e.t, undecoded.String(), "utf-8", "strict")
		}
		if err != nil {
			return value{}, err
		}
		e.t.Keep(v)
		arguments = append(arguments, v)
	}
	return e.t.Call(function, arguments...)
}

func (e *engine) Xgo_func(context, number, count, values address) {
	message := "user-defined function raised exception"
	e.function(context, &message, func() (value, error) { return e.callWithValues(e.handles[number].value, count, values) })
}

// aggregateMethod is a method of an aggregate's class, with the messages for its failures.
type aggregateMethod struct {
	name            *object.Str
	missing, failed string
	givesResult     bool
}

var (
	methodStep = aggregateMethod{object.StaticStr("step"),
		"user-defined aggregate's 'step' method not defined", "user-defined aggregate's 'step' method raised error", false}
	methodInverse = aggregateMethod{object.StaticStr("inverse"),
		"user-defined aggregate's 'inverse' method not defined", "user-defined aggregate's 'inverse' method raised error", false}
	methodValue = aggregateMethod{object.StaticStr("value"),
		"user-defined aggregate's 'value' method not defined", "user-defined aggregate's 'value' method raised error", true}
	methodFinalize = aggregateMethod{object.StaticStr("finalize"),
		"user-defined aggregate's 'finalize' method not defined", "user-defined aggregate's 'finalize' method raised error", true}
)

func (e *engine) callAggregate(context, instance address, m *aggregateMethod, count, values address) {
	message := m.missing
	e.function(context, &message, func() (value, error) {
		function, err := e.t.GetAttr(e.handles[instance].value, m.name)
		if err != nil {
			return value{}, err
		}
		message = m.failed
		result, err := e.callWithValues(function, count, values)
		if !m.givesResult {
			return value{}, err
		}
		return result, err
	})
}

// instanceAt returns the handle that SQLite keeps for a group, after making the instance if need be. It returns 0 on failure.
func (e *engine) instanceAt(context, slot, class address) (instance address) {
	if slot == 0 {
		e.lib.Xsqlite3_result_error_nomem(context)
		return 0
	}
	if instance = e.load32(slot); instance == 0 {
		message := "user-defined aggregate's '__init__' method raised error"
		e.function(context, &message, func() (value, error) {
			made, err := e.t.Call(e.handles[class].value)
			if err == nil {
				instance = e.newHandle(made, nil)
			}
			return value{}, err
		})
		e.store32(slot, instance)
	}
	return instance
}

func (e *engine) Xgo_step(context, slot, class, count, values address) {
	if instance := e.instanceAt(context, slot, class); instance != 0 {
		e.callAggregate(context, instance, &methodStep, count, values)
	}
}

func (e *engine) Xgo_inverse(context, instance, count, values address) {
	e.callAggregate(context, instance, &methodInverse, count, values)
}

func (e *engine) Xgo_value(context, slot, class, final address) {
	if final == 0 {
		if instance := e.instanceAt(context, slot, class); instance != 0 {
			e.callAggregate(context, instance, &methodValue, 0, 0)
		}
	} else if slot != 0 && e.load32(slot) != 0 { // a group without rows gives NULL
		instance := e.load32(slot)
		e.callAggregate(context, instance, &methodFinalize, 0, 0)
		e.Xgo_destroy(instance)
	}
}

func (e *engine) Xgo_compare(number, leftSize, left, rightSize, right address) (order int32) {
	e.callback(func() error {
		var texts [2]value
		for i, text := range [...]string{string(e.bytesAt(left, leftSize)), string(e.bytesAt(right, rightSize))} {
			var err error
			if texts[i], err = codec.Decode(e.t, text, "utf-8", "strict"); err != nil {
				return err
			}
		}
		result, err := e.t.Call(e.handles[number].value, texts[0], texts[1])
		if n, ok := result.AsInt(); ok && err == nil && n.IsSmallInt() {
			order = int32(object.IntSign(n))
		}
		return err
	})
	return order
}

func (e *engine) Xgo_authorizer(_, action, first, second, database, trigger address) (verdict int32) {
	const deny = 1
	verdict = deny
	e.callback(func() error {
		result, err := e.t.Call(e.authorizer.Or(object.None), object.Int(int(action)), e.strAt(first), e.strAt(second), e.strAt(database), e.strAt(trigger))
		if n, ok := result.AsInt(); ok && err == nil && n.IsSmallInt() && n.SmallInt() == int64(int32(n.SmallInt())) {
			verdict = int32(n.SmallInt())
		}
		return err
	})
	return verdict
}

func (e *engine) Xgo_trace(_, _, statement, plain address) int32 {
	expanded := e.lib.Xsqlite3_expanded_sql(statement)
	sql := e.strAt(plain)
	if expanded != 0 {
		sql = e.strAt(expanded)
		e.lib.Xsqlite3_free(expanded)
	}
	e.callback(func() error {
		_, err := e.t.Call(e.tracer.Or(object.None), sql)
		return err
	})
	return 0
}

func (e *engine) progressInterval() int32 {
	if e.progress.Absent() {
		return stepsPerProgress
	}
	return min(e.progressEvery, stepsPerProgress)
}

func (e *engine) Xgo_progress_handler(address) (interrupt int32) {
	if e.interruption != nil || e.stopFor(e.t.Spend(int(e.progressInterval()))) {
		return 1
	}
	if e.progress.Absent() {
		return 0
	}
	if left := e.progressEvery - e.progressed; left > e.progressInterval() {
		e.progressed += e.progressInterval()
		return 0
	}
	e.progressed += e.progressInterval() - e.progressEvery
	stop := false
	raised := e.callback(func() error {
		result, err := e.t.Call(e.progress)
		if err == nil {
			stop, err = e.t.Truth(result)
		}
		return err
	})
	return truth(stop || raised != nil)
}

// define gives SQLite a function or a collation, or removes it if the function is absent.
func (e *engine) define(function value, d *definition) error {
	attempt := func() error {
		return e.callWith(func(texts [3]address) error {
			var number address
			if function.Present() {
				number = e.newHandle(function, d)
			}
			code := d.define(texts[0], number)
			if code == codeMisuse {
				return object.Errorf(operationalError, "Error creating function")
			}
			return e.check(code)
		}, d.name)
	}
	err := attempt()
	if err != nil && err != budget.ErrMemory && e.openCount() > 0 && e.session.releaseDropped(e.t, e) {
		err = attempt()
	}
	return err
}

// defineFunction takes the name, the number of arguments and the function from a.
func (e *engine) defineFunction(what, countName string, a []value, function value, flags int32, create func(db, name, count, flags, handle address) int32) error {
	const limitArguments = 6
	name, err := cStringOf(e.t, what, a[1])
	if err != nil {
		return err
	}
	count, err := int32Of(e.t, a[2])
	if err != nil {
		return err
	}
	most, err := e.limit(limitArguments, -1)
	if err != nil {
		return err
	}
	if count < -1 || count > most {
		return object.Errorf(programmingError, "'%s' must be between -1 and %d, not %d", countName, most, count)
	}
	return e.define(function, &definition{name, func(name, handle address) int32 { return create(e.db, name, count, flags, handle) }})
}

func createFunction(t *thread, _ *connection, e *engine, a []value) (value, error) {
	const deterministic = 0x800
	create := e.lib.Xsqlite3_create_function_go
	isDeterministic, err := t.Truth(a[4])
	if err != nil {
		return value{}, err
	}
	return object.None, e.defineFunction("create_function() argument 'name'", "narg", a, a[3], deterministic*truth(isDeterministic), create)
}

func createAggregate(_ *thread, _ *connection, e *engine, a []value) (value, error) {
	return object.None, e.defineFunction("create_aggregate() argument 'name'", "n_arg", a, a[3], 0, e.lib.Xsqlite3_create_aggregate_function_go)
}

func absentIfNone(v value) value {
	if v.IsNone() {
		return value{}
	}
	return v
}

func createWindowFunction(_ *thread, _ *connection, e *engine, a []value) (value, error) {
	return object.None, e.defineFunction("create_window_function() argument 1", "num_params", a, absentIfNone(a[3]), 0, e.lib.Xsqlite3_create_window_function_go)
}

func createCollation(t *thread, _ *connection, e *engine, a []value) (value, error) {
	function := absentIfNone(a[2])
	name, err := cStringOf(t, "create_collation() argument 1", a[1])
	if err != nil {
		return value{}, err
	}
	if function.Present() && !t.IsCallable(function) {
		return value{}, object.TypeErrorf("parameter must be callable")
	}
	return object.None, e.define(function, &definition{name, func(name, handle address) int32 {
		return e.lib.Xsqlite3_create_collation_go(e.db, name, handle)
	}})
}

func setAuthorizer(_ *thread, _ *connection, e *engine, a []value) (value, error) {
	return object.None, e.call(func() error {
		e.authorizer = absentIfNone(a[1])
		return e.check(e.lib.Xsqlite3_set_authorizer_go(e.db, truth(e.authorizer.Present())))
	})
}

func setTraceCallback(_ *thread, _ *connection, e *engine, a []value) (value, error) {
	return object.None, e.call(func() error {
		e.tracer = absentIfNone(a[1])
		return e.check(e.lib.Xsqlite3_trace_go(e.db, truth(e.tracer.Present())))
	})
}

func setProgressHandler(t *thread, _ *connection, e *engine, a []value) (value, error) {
	every, err := int32Of(t, a[2])
	if err != nil {
		return value{}, err
	}
	return object.None, e.call(func() error {
		e.progress, e.progressEvery, e.progressed = absentIfNone(a[1]), every, 0
		if every < 1 {
			e.progress = value{}
		}
		e.lib.Xsqlite3_progress_handler_go(e.db, e.progressInterval())
		return nil
	})
}
