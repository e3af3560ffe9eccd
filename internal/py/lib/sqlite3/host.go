package sqlite3

import (
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
)

// This file gives SQLite the session's clock, randomness, time zone and threads, so that a replay sees the same.

func (e *engine) Xgo_randomness(_, size, to address) int32 {
	e.t.Host.Entropy(e.bytesAt(to, size))
	return size
}

func (e *engine) Xgo_current_time_64(_, to address) int32 {
	const unixEpochAsJulianMilliseconds = 210_866_760_000_000
	e.store64(to, e.t.Host.Now().UnixMilli()+unixEpochAsJulianMilliseconds)
	return codeOK
}

// Xgo_sleep is called between attempts at a lock on a write-ahead log, of which there are at most a hundred.
func (e *engine) Xgo_sleep(_, microseconds int32) int32 {
	e.waitForOthers(time.Duration(microseconds) * time.Microsecond)
	return microseconds
}

func (e *engine) Xgo_busy_timeout(attempt, timeoutMilliseconds int32) (retry int32) {
	if attempt == 0 {
		e.waited = 0
		if e.session.releaseDropped(e.t, nil) {
			return 1
		}
	}
	left := time.Duration(timeoutMilliseconds)*time.Millisecond - e.waited
	pause := min(time.Millisecond<<min(attempt, 6), left)
	if left <= 0 || !e.waitForOthers(pause) {
		return 0
	}
	e.waited += pause
	return 1
}

// waitForOthers reports false at once if there is no other thread, since only this session's connections hold locks.
func (e *engine) waitForOthers(pause time.Duration) (waited bool) {
	err := e.python(func() error {
		count, err := askThreading(e.t, "active_count")
		if err != nil || !count.IsSmallInt() || count.SmallInt() < 2 {
			return err
		}
		waited = true
		return sleep(e.t, pause.Seconds())
	})
	return !e.stopFor(err) && waited
}

func sleep(t *thread, seconds float64) error {
	function, err := t.ImportFrom("time", "sleep")
	if err == nil {
		_, err = t.Call(function, object.Float(seconds))
	}
	return err
}

var nameThreading = object.StaticStr("threading")

// askThreading calls a function of threading. It returns absent if the script has not imported that module.
func askThreading(t *thread, function string) (value, error) {
	module, _ := t.Modules.GetStr(nameThreading).Object().(*object.Module)
	if module == nil {
		return value{}, nil
	}
	if function := module.Dict().GetName(function); function.Present() {
		return t.Call(function)
	}
	return value{}, nil
}

// threadID returns absent for the main thread of a script that has no others.
func threadID(t *thread) (value, error) { return askThreading(t, "get_ident") }

// isCurrentThread reports whether threadID has returned id in the running thread. It returns both as numbers.
func isCurrentThread(t *thread, id value) (same bool, then, now value, err error) {
	if now, err = threadID(t); err != nil || now.Absent() {
		return true, id, now, err
	}
	if id.Absent() {
		if id, err = askThreading(t, "main_thread"); err == nil && id.Present() {
			id, err = t.GetAttr(id, t.MakeStr("ident"))
		}
	}
	return id.Is(now), id, now, err
}

// awaitTurn is SQLite's mutex. A thread that is inside a callback keeps the others out, since they share one C stack.
func (e *engine) awaitTurn() error {
	for e.depth > 0 {
		if same, _, _, err := isCurrentThread(e.t, e.runner); same || err != nil {
			return err
		}
		if err := sleep(e.t, time.Millisecond.Seconds()); err != nil {
			return err
		}
	}
	return nil
}

// takeOverLocalTime keeps the host's time zone from the modifiers 'localtime' and 'utc'. SQLite has two
// settings for a stand-in, shortly after its logger, but the translation leaves out the function that sets them.
func (e *engine) takeOverLocalTime() {
	enabled, standIn := theLayout().logger+12, theLayout().logger+16
	table := e.lib.X__indirect_function_table()
	e.store32(enabled, 1)
	e.store32(standIn, int32(len(*table)))
	*table = append(*table, e.localTime)
}

// localTime is C's localtime_r, but returns whether it has failed.
func (e *engine) localTime(from, to address) (failed int32) {
	seconds := int64(e.load32(from+4))<<32 | int64(uint32(e.load32(from)))
	var fields [6]int // from the year down
	err := e.python(func() error {
		function, err := e.t.ImportFrom("time", "localtime")
		if err != nil {
			return err
		}
		result, err := e.t.Call(function, object.Int64(seconds))
		for i := 0; i < len(fields) && err == nil; i++ {
			var field value
			if field, err = e.t.GetItem(result, object.Int(i)); err == nil {
				fields[i], err = e.t.ToInt(field)
			}
		}
		return err
	})
	if e.stopFor(err) {
		return 1
	}
	fields[0] -= 1900
	fields[1]--
	for i, field := range fields {
		e.store32(to+4*int32(len(fields)-1-i), int32(field))
	}
	return 0
}
