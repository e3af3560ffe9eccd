// Package threading is Python's threading module, on the scheduler of support/threads.
//
// The standard library's Python is never interrupted by another thread, so its locks, conditions and queues
// are plain objects. Each has a line: a list of the identifiers of the threads that wait for it.
package threading

import (
	_ "embed"
	"math"
	"slices"
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/threads"
)

var (
	//go:embed locks.py
	locksSource string
	//go:embed signals.py
	signalsSource string
	//go:embed threading.py
	source string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "_scheduler", Define: defineScheduler},
		&object.ModuleSpec{Name: "_thread", Source: locksSource},
		&object.ModuleSpec{Name: "_thread_signals", Source: signalsSource},
		&object.ModuleSpec{Name: "threading", Source: source},
	)
}

func defineScheduler(d *object.ModuleDef) {
	d.Func("get_ident()", func(t *object.Thread, _ []object.Value) (object.Value, error) {
		return object.Int64(threads.Of(t).Current().Ident()), nil
	})
	d.Func("is_alive(ident, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return object.Bool(a[0].IsSmallInt() && threads.Of(t).Find(a[0].SmallInt()) != nil), nil
	})
	d.Func("count()", func(t *object.Thread, _ []object.Value) (object.Value, error) {
		return object.Int(threads.Living(t)), nil
	})
	d.Func("is_joining()", func(t *object.Thread, _ []object.Value) (object.Value, error) {
		return object.Bool(threads.Of(t).IsJoining()), nil
	})
	d.Func("main_joiners()", func(t *object.Thread, _ []object.Value) (object.Value, error) {
		return object.Ref(threads.Of(t).MainJoiners()), nil
	})
	d.Func("start(function, name, daemon, ident, /)", start)
	d.Func("wait(line, timeout, /)", wait)
	d.Func("wake(line, count, /)", wake)
}

func start(t *object.Thread, a []object.Value) (object.Value, error) {
	const maxName = 200
	function, daemon, ident := a[0], a[2], a[3]
	name, err := t.Str(a[1])
	if err != nil {
		return object.Value{}, err
	}
	options := threads.Options{Name: object.Sanitize(string([]byte(name.String()[:min(len(name.String()), maxName)]))), Daemon: daemon.Is(object.True)}
	if ident.IsSmallInt() {
		options.Ident = ident.SmallInt()
	}
	started, err := threads.Of(t).Start(function, options)
	return object.Int64(started), err
}

func lineArgument(v object.Value) (*object.List, error) {
	line, ok := v.Object().(*object.List)
	if !ok {
		return nil, object.TypeErrorf("a line of threads must be a list, not %s", v.TypeName())
	}
	return line, nil
}

// wait joins a line until wake reaches the thread, and then returns True, or until the timeout, which may be None.
func wait(t *object.Thread, a []object.Value) (object.Value, error) {
	s, deadline, timeout := threads.Of(t), threads.Never, a[1]
	line, err := lineArgument(a[0])
	if err != nil {
		return object.Value{}, err
	}
	if !timeout.IsNone() {
		seconds, err := t.ToFloat(timeout)
		switch {
		case err != nil:
			return object.Value{}, err
		case math.IsNaN(seconds):
			return object.Value{}, object.ValueErrorf("Invalid value NaN (not a number)")
		case seconds*1e9 >= 1<<63:
			return object.Value{}, object.OverflowErrorf("timestamp out of range for C PyTime_t")
		case seconds <= 0:
			return object.False, nil
		}
		deadline = s.Deadline(time.Duration(math.Ceil(seconds * 1e9)))
	}
	self := object.Int64(s.Current().Ident())
	if err := line.Append(t, self); err != nil {
		return object.Value{}, err
	}
	woken, err := s.Block(deadline)
	if !woken {
		t.Owe(len(line.Items) / 4)
		line.Items = slices.DeleteFunc(line.Items, self.Is)
	}
	return object.Bool(woken), err
}

// wake makes the first threads of a line ready, and returns the identifier of the last of them, or 0.
func wake(t *object.Thread, a []object.Value) (object.Value, error) {
	line, err := lineArgument(a[0])
	if err != nil {
		return object.Value{}, err
	}
	count, err := t.ToInt(a[1])
	s, taken, last := threads.Of(t), 0, object.Int(0)
	for ; err == nil && count > 0 && taken < len(line.Items); taken++ {
		// One whose time has run out is still in the line until it runs.
		if ident := line.Items[taken]; ident.IsSmallInt() && s.Wake(s.Find(ident.SmallInt())) {
			count, last = count-1, ident
		}
	}
	t.Owe(len(line.Items) / 4)
	line.Items = slices.Delete(line.Items, 0, taken)
	return last, err
}
