package lifetime

import (
	_ "embed"
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/traceback"
)

const (
	// sweepSlack is how many more owners than the last sweep found held may be watched before the next.
	sweepSlack = 32
	// maxSweeps bounds the sweeps in a row: cleaning up an archive can drop the one that it is inside.
	maxSweeps = 4
)

// duties is what a session has to do when an owner is dropped, a call ends or the session does.
type duties struct {
	watched           []*Token
	survivors         int
	atCallEnd, atExit []object.Value
}

func (d *duties) Walk(w *object.Walker) {
	w.Add(8 * cap(d.watched))
	for _, k := range d.watched {
		w.Value(k.cleanUp)
	}
	w.Items(d.atCallEnd)
	w.Items(d.atExit)
}

//go:embed unraisable.py
var unraisableSource string

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: "_lifetime", Define: func(d *object.ModuleDef) {
		defineLinks(d)
		d.Func("register(at_call_end, at_exit, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
			atCallEnd, atExit := a[0], a[1]
			t.Note(4 * object.ValueSize)
			d := object.State[duties](t)
			d.atCallEnd, d.atExit = append(d.atCallEnd, atCallEnd), append(d.atExit, atExit)
			return object.None, nil
		})
	}}, &object.ModuleSpec{Name: "_unraisable", Source: unraisableSource})
}

// OnDrop has cleanUp called by the end of the call in which the owner is dropped, or else at Exit.
// The token must be reachable already.
func (k *Token) OnDrop(t *object.Thread, cleanUp object.Value) error {
	d := object.State[duties](t)
	if len(d.watched) >= 2*d.survivors+sweepSlack {
		d.forgetCancelled()
		if len(d.watched) >= d.survivors+sweepSlack/2 {
			if _, err := d.sweep(t); err != nil {
				return err
			}
		}
	}
	k.cleanUp, d.watched = cleanUp, append(d.watched, k)
	return nil
}

// Cancel undoes OnDrop.
func (k *Token) Cancel() { k.cleanUp = object.Value{} }

func (d *duties) forgetCancelled() {
	d.watched = slices.DeleteFunc(d.watched, func(k *Token) bool { return k.cleanUp.Absent() })
}

// sweep walks the session's memory, and cleans up after the owners that it does not meet.
func (d *duties) sweep(t *object.Thread) (found bool, err error) {
	d.forgetCancelled()
	if len(d.watched) == 0 {
		return false, nil
	}
	for _, k := range d.watched {
		k.reached = false
	}
	t.Live()
	t.Owe(1 << 20) // a walk is slow, so look at the clock next
	dropped := slices.DeleteFunc(slices.Clone(d.watched), func(k *Token) bool { return k.reached })
	d.survivors = len(d.watched) - len(dropped)
	return len(dropped) > 0, cleanUpAfter(t, dropped)
}

// cleanUpAfter takes the newest first, since a stream is made after the one that it writes to.
func cleanUpAfter(t *object.Thread, tokens []*Token) error {
	defer t.CloseScope(t.OpenScope())
	for _, k := range slices.Backward(tokens) {
		if cleanUp := k.cleanUp; cleanUp.Present() {
			t.Keep(cleanUp)
			k.Cancel()
			if err := callAll(t, cleanUp); err != nil {
				k.cleanUp = cleanUp // the next call tries again
				return err
			}
		}
	}
	return nil
}

// callAll prints exceptions, which nobody can catch. It returns only what stops the script.
func callAll(t *object.Thread, functions ...object.Value) error {
	for _, function := range functions {
		_, err := t.Call(function)
		if e := object.Catch(err); e != nil {
			// If even this cannot be written, nobody is left to tell.
			_ = t.Host.Write(object.Stderr, "Exception ignored while cleaning up:\n"+traceback.Format(t, e, traceback.Options{}).Text)
		}
		if err := t.Halted(); err != nil {
			return err
		}
	}
	return nil
}

// EndCall does what is due when a call ends. It returns only what stops the script.
func EndCall(t *object.Thread) error {
	if err := t.Halted(); err != nil {
		return err
	}
	if l := object.StateIfAny[Watchlist](t); l != nil {
		_, err := l.Collect()
		l.walked = 0
		if err != nil {
			return err
		}
	}
	d := object.State[duties](t)
	if err := callAll(t, d.atCallEnd...); err != nil {
		return err
	}
	for range maxSweeps {
		if found, err := d.sweep(t); !found || err != nil {
			return err
		}
	}
	return nil
}

// HasExitWork reports whether Exit would run anything.
func HasExitWork(t *object.Thread) bool {
	d := object.State[duties](t)
	d.forgetCancelled()
	l := object.StateIfAny[Watchlist](t)
	return len(d.watched)+len(d.atExit) > 0 || l != nil && l.hasWork()
}

// Exit does what CPython does when a program ends, to all that the script still holds.
func Exit(t *object.Thread) error {
	d := object.State[duties](t)
	functions := t.NewList(d.atExit)
	d.atExit = nil
	slices.Reverse(functions.Items)
	if err := callAll(t, functions.Items...); err != nil {
		return err
	}
	if err := Watched(t).finalizeAll(); err != nil {
		return err
	}
	return cleanUpAfter(t, slices.Clone(d.watched))
}
