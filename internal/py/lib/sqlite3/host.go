package sqlite3

import (
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/threads"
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

// waitForOthers reports false at once if the lock is this session's own, and there is no other thread to give it up.
func (e *engine) waitForOthers(pause time.Duration) (waited bool) {
	mayEnd := e.blockedOutside || threads.Living(e.t) > 0
	e.blockedOutside = false
	return mayEnd && !e.stopFor(e.python(func() error { return threads.Of(e.t).Sleep(pause) }))
}

func threadID(t *thread) int64 { return threads.Of(t).Current().Ident() }

// awaitTurn is SQLite's mutex. A thread that is inside a callback keeps the others out, since they share one C stack.
func (e *engine) awaitTurn() error {
	for e.depth > 0 && e.runner != threadID(e.t) {
		if err := threads.Of(e.t).Sleep(time.Millisecond); err != nil {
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
