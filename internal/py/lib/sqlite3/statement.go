package sqlite3

import (
	"bytes"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// maxCached bounds the cache whatever the script asks for, since making room looks at every entry.
const maxCached = 512

// statement is a compiled statement. It is in the cache, or else a cursor has it.
type statement struct {
	sql string
	// handle is 0 if the text holds only comments.
	handle address
	// changesRows is set for INSERT, UPDATE, DELETE and REPLACE.
	changesRows, readOnly bool
	// parameters has the name of each, with its first sign, or "".
	parameters []string
	hasNames   bool
	lastUse    int

	// description is of the statement as it was after being compiled again that many times.
	description value
	recompiled  int32

	// isUnfinished is set while rows are left, and running while a cursor's method is at work on it.
	isUnfinished, running bool
	// reached is set when a walk meets the cursor. If none did, the statement is abandoned.
	reached, abandoned bool
}

func (st *statement) walk(w *object.Walker) {
	w.Add(160 + 2*len(st.sql) + 16*len(st.parameters))
	w.Value(st.description)
}

// statements are those of one engine.
type statements struct {
	cache           map[string]*statement
	cacheSize, uses int
	// taken are out of the cache, and unfinished are those of them that have rows left.
	taken      map[*statement]struct{}
	unfinished []*statement
	// unfinishedWriters have rows left from a RETURNING clause. Until they are reset, nothing is committed.
	unfinishedWriters int
	blobs             []*blob
}

func (s *statements) walk(w *object.Walker) {
	for _, st := range s.cache {
		st.walk(w)
	}
	for st := range s.taken {
		st.walk(w)
	}
	w.Add(64 * len(s.blobs))
}

// skipBlanks returns what follows white space and comments.
func skipBlanks(sql string) string {
	for {
		sql = strings.TrimLeft(sql, " \t\f\n\r")
		switch {
		case strings.HasPrefix(sql, "--"):
			_, sql, _ = strings.Cut(sql, "\n")
		case strings.HasPrefix(sql, "/*"):
			_, sql, _ = strings.Cut(sql[2:], "*/")
		default:
			return sql
		}
	}
}

func changesRows(sql string) bool {
	sql = skipBlanks(sql)
	return slices.ContainsFunc([]string{"insert", "update", "delete", "replace"}, func(verb string) bool {
		return len(sql) >= len(verb) && strings.EqualFold(sql[:len(verb)], verb)
	})
}

// take returns a statement that nobody else uses. The caller hands it back to finish.
func (e *engine) take(sql string) (st *statement, err error) {
	if err := e.t.SpendBytes(len(sql)); err != nil {
		return nil, err
	}
	if st = e.cache[sql]; st != nil {
		delete(e.cache, sql)
	} else if st, err = e.prepare(sql); err != nil {
		return nil, err
	}
	if e.taken == nil {
		e.taken, e.cache = map[*statement]struct{}{}, map[string]*statement{}
	}
	e.taken[st] = struct{}{}
	return st, nil
}

func (e *engine) prepare(sql string) (*statement, error) {
	st := &statement{sql: sql, changesRows: changesRows(sql)}
	return st, e.callWith(func(texts [3]address) error {
		switch {
		case len(sql) > int(e.lib.Xsqlite3_limit(e.db, limitSQLLength, -1)):
			return object.Errorf(dataError, "query string is too large")
		case strings.IndexByte(sql, 0) >= 0:
			return object.Errorf(programmingError, "the query contains a null character")
		}
		handle, tail, err := e.compile(texts[0])
		if err != nil {
			return err
		}
		if skipBlanks(sql[tail-texts[0]:]) != "" {
			e.lib.Xsqlite3_finalize(handle)
			return object.Errorf(programmingError, "You can only execute one statement at a time.")
		}
		st.handle, st.readOnly = handle, e.lib.Xsqlite3_stmt_readonly(handle) != 0
		st.parameters = make([]string, e.lib.Xsqlite3_bind_parameter_count(handle))
		e.t.Note(160 + len(sql) + 16*len(st.parameters))
		for i := range st.parameters {
			// SQLite searches all the names for each.
			if err := e.t.Spend(1 + i/4*int(truth(st.hasNames))); err != nil {
				e.lib.Xsqlite3_finalize(handle)
				return err
			}
			st.parameters[i] = string(e.cString(e.lib.Xsqlite3_bind_parameter_name(handle, int32(i+1))))
			st.hasNames = st.hasNames || st.parameters[i] != ""
		}
		return nil
	}, sql)
}

// compile reads the first statement of a C string, inside a call.
func (e *engine) compile(sql address) (handle, tail address, err error) {
	err = e.check(e.lib.Xsqlite3_prepare_v3(e.db, sql, -1, 0, e.out, e.out+4))
	return e.load32(e.out), e.load32(e.out + 4), err
}

// begin takes a statement's first step, inside a call. It tries again if dropped cursors may be what refused it.
func (e *engine) begin(handle address) (hasRow bool, err error) {
	if handle == 0 {
		return false, nil
	}
	code := e.lib.Xsqlite3_step(handle)
	if code == codeRow || code == codeDone {
		return code == codeRow, nil
	}
	message := e.cString(e.lib.Xsqlite3_errmsg(e.db))
	hindered := e.openCount() > 0 && slices.ContainsFunc([]string{" is locked", " in progress", "within a transaction", " is in use"},
		func(words string) bool { return bytes.Contains(message, []byte(words)) })
	err = e.check(code)
	if hindered && e.session.releaseDropped(e.t, e) {
		e.lib.Xsqlite3_reset(handle)
		return e.step(handle)
	}
	return false, err
}

// step takes a later step, inside a call.
func (e *engine) step(handle address) (hasRow bool, err error) {
	code := e.lib.Xsqlite3_step(handle)
	if code == codeRow || code == codeDone {
		return code == codeRow, nil
	}
	return false, e.check(code)
}

// drain runs a statement to its end and discards its rows, inside a call.
func (e *engine) drain(handle address) error {
	hasRow, err := e.begin(handle)
	for hasRow && err == nil {
		if err = e.t.Tick(); err == nil {
			hasRow, err = e.step(handle)
		}
	}
	return err
}

func (e *engine) markUnfinished(st *statement) {
	st.isUnfinished, e.unfinished = true, append(e.unfinished, st)
	e.unfinishedWriters += int(truth(!st.readOnly))
}

// finish resets a statement and gives it back.
func (e *engine) finish(st *statement) error {
	if _, ok := e.taken[st]; !ok {
		return nil
	}
	return e.cleanUp(func() error {
		delete(e.taken, st)
		if st.isUnfinished {
			i := len(e.unfinished) - 1
			for e.unfinished[i] != st {
				i--
			}
			st.isUnfinished, e.unfinished = false, slices.Delete(e.unfinished, i, i+1)
			e.unfinishedWriters -= int(truth(!st.readOnly))
		}
		if st.handle != 0 {
			// The error of the last step comes again here, and has been reported.
			e.lib.Xsqlite3_reset(st.handle)
			e.lib.Xsqlite3_clear_bindings(st.handle)
		}
		e.keep(st)
		return nil
	})
}

func (e *engine) keep(st *statement) {
	if e.cacheSize <= 0 || e.cache[st.sql] != nil {
		e.lib.Xsqlite3_finalize(st.handle)
		return
	}
	if len(e.cache) >= min(e.cacheSize, maxCached) {
		var oldest *statement
		for _, cached := range e.cache {
			if oldest == nil || cached.lastUse < oldest.lastUse {
				oldest = cached
			}
		}
		delete(e.cache, oldest.sql)
		e.lib.Xsqlite3_finalize(oldest.handle)
	}
	if st.abandoned {
		// Should its cursor be in use after all, that must not get at the statement's next user.
		reused := *st
		st, reused.abandoned = &reused, false
	}
	e.uses++
	st.lastUse, e.cache[st.sql] = e.uses, st
}

// run executes each statement of a script.
func (e *engine) run(script string) error {
	return e.callWith(func(texts [3]address) error {
		for rest := texts[0]; e.memory[rest] != 0; {
			handle, tail, err := e.compile(rest)
			if err != nil {
				return err
			}
			if err = e.t.Spend(stepsPerProgress); err == nil {
				err = e.drain(handle)
			}
			e.lib.Xsqlite3_finalize(handle)
			if err != nil {
				return err
			}
			rest = tail
		}
		return nil
	}, script)
}

// closeDatabase rolls back what is not committed, inside a call. Writers are reset in order, since that commits them.
func (e *engine) closeDatabase() {
	for _, b := range e.blobs {
		e.lib.Xsqlite3_blob_close(b.handle)
		b.handle = 0
	}
	for _, st := range e.unfinished {
		e.lib.Xsqlite3_reset(st.handle)
	}
	var handles []address
	for st := range e.taken {
		handles, st.abandoned = append(handles, st.handle), true
	}
	for _, st := range e.cache {
		handles = append(handles, st.handle)
	}
	slices.Sort(handles)
	for _, handle := range handles {
		e.lib.Xsqlite3_finalize(handle)
	}
	e.statements = statements{cacheSize: e.cacheSize}
	e.lib.Xsqlite3_close_v2(e.db)
	e.db = 0
}

func (e *engine) close() error {
	if e.lib == nil {
		return nil
	}
	if err := e.awaitTurn(); err != nil {
		return err
	}
	if e.depth > 0 || e.transfers > 0 {
		return object.Errorf(programmingError, "Cannot close the database from one of its callbacks.")
	}
	defer e.discard()
	return e.cleanUp(func() error {
		e.closeDatabase()
		return nil
	})
}
