package sqlite3

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/threads"
)

// An image is the bytes of a database, in a file of memoryFS. It carries a backup from one engine to
// another, and stands in for SQLite's own serialize and deserialize, which the translation leaves out.

const (
	// pagesPerStep is how many pages a backup copies between two looks at the budget.
	pagesPerStep = 256
	// versionOffset is where two bytes of the header say whether a database has a write-ahead log.
	versionOffset = 18
)

func (s *session) newImage() *sharedFile {
	s.images++
	return s.acquire(identity{memoryName: "/image/" + strconv.Itoa(s.images)})
}

func (f *sharedFile) uri() string { return "file:" + f.identity.memoryName + "?vfs=" + memoryFS }

// forgetLog makes an image of a database with a write-ahead log readable without one.
func (f *sharedFile) forgetLog(t *thread) error {
	var versions [2]byte
	if count, err := f.content.readAt(versions[:], versionOffset); err != nil || count < 2 || versions != [2]byte{2, 2} {
		return err
	}
	return f.content.writeAt(t, []byte{1, 1}, versionOffset)
}

// transfer is a backup between a database of an engine and an image.
type transfer struct {
	engine          *engine
	image, progress address
}

func (e *engine) startTransfer(image *sharedFile, schema string, toImage bool) (x transfer, err error) {
	x.engine = e
	if x.image, err = e.open(image.uri()); err != nil {
		return transfer{}, err
	}
	e.transfers++
	return x, e.callWith(func(texts [3]address) error {
		target, targetName, source, sourceName := e.db, texts[0], x.image, texts[1]
		if toImage {
			target, targetName, source, sourceName = source, sourceName, target, targetName
		}
		if x.progress = e.lib.Xsqlite3_backup_init(target, targetName, source, sourceName); x.progress == 0 {
			return e.failure(target, e.lib.Xsqlite3_extended_errcode(target))
		}
		return nil
	}, schema, "main")
}

// step copies a number of pages, or all if that is negative. Its code is OK, DONE, BUSY or LOCKED.
func (x *transfer) step(pages int32) (code, left, total int32, err error) {
	e := x.engine
	err = e.call(func() error {
		for code = codeOK; code == codeOK && pages != 0; {
			count := int32(pagesPerStep)
			if pages > 0 {
				count = min(count, pages)
				pages -= count
			}
			if err := e.t.Spend(int(count) * stepsPerTransfer); err != nil {
				return err
			}
			code = e.lib.Xsqlite3_backup_step(x.progress, count)
		}
		left, total = e.lib.Xsqlite3_backup_remaining(x.progress), e.lib.Xsqlite3_backup_pagecount(x.progress)
		if code == codeOK || code == codeDone || code == codeBusy || code == codeLocked {
			return nil
		}
		return e.failure(0, code)
	})
	return code, left, total, err
}

// complete copies all the pages.
func (x *transfer) complete() error {
	code, _, _, err := x.step(-1)
	if err == nil && code != codeDone {
		err = x.engine.call(func() error { return x.engine.failure(0, code) })
	}
	return err
}

// completeUncommitted is complete for a source that may be in a transaction. A backup would copy the changed
// pages well enough, but refuses to start. So the field that it looks at says meanwhile that there is only a reader.
func (x *transfer) completeUncommitted() error {
	const sourceField, sharedField, stateField = 28, 4, 20
	const reading, writing = 1, 2
	e := x.engine
	return e.call(func() error {
		if state := e.load32(e.load32(x.progress+sourceField)+sharedField) + stateField; e.memory[state] == writing {
			e.memory[state] = reading
			defer func() { e.memory[state] = writing }()
		}
		return x.complete()
	})
}

// end rolls back a transfer that is not complete. Its errors have been reported by step.
func (x *transfer) end() {
	if e := x.engine; e != nil {
		e.transfers--
		_ = e.cleanUp(func() error {
			if x.progress != 0 {
				e.lib.Xsqlite3_backup_finish(x.progress)
			}
			e.lib.Xsqlite3_close_v2(x.image)
			return nil
		})
		*x = transfer{}
	}
}

func (e *engine) restore(image *sharedFile) error {
	if err := image.forgetLog(e.t); err != nil {
		return e.storageError(err)
	}
	if e.openCount() > 0 {
		e.session.releaseDropped(e.t, e)
	}
	x, err := e.startTransfer(image, "main", false)
	defer x.end()
	if err != nil {
		return err
	}
	return x.complete()
}

func (e *engine) storageError(err error) error {
	return e.call(func() error { return e.failure(0, e.codeOf(err, codeIOErrWrite)) })
}

func connectionBackup(t *thread, c *connection, e *engine, a []value) (value, error) {
	progress := a[3]
	target, ok := object.As[*connection](a[1])
	if !ok {
		return value{}, object.WrongArgument("backup() argument 'target'", "sqlite3.Connection", a[1])
	}
	pages, err := int32Of(t, a[2])
	if err != nil {
		return value{}, err
	}
	schema, err := cStringOf(t, "backup() argument 'name'", a[4])
	if err != nil {
		return value{}, err
	}
	pause, err := t.ToFloat(a[5])
	if err != nil {
		return value{}, err
	}
	receiver, err := target.opened()
	switch {
	case err != nil:
		return value{}, err
	case target == c:
		return value{}, object.ValueErrorf("target cannot be the same connection instance")
	case !progress.IsNone() && !t.IsCallable(progress):
		return value{}, object.TypeErrorf("progress argument must be a callable")
	case pages == 0:
		pages = -1
	}
	image := e.session.newImage()
	defer func() { _ = e.session.release(image) }()
	x, err := e.startTransfer(image, schema, true)
	defer x.end()
	for code := int32(codeOK); code != codeDone && err == nil; {
		var left, total int32
		if code, left, total, err = x.step(pages); code == codeDone && err == nil {
			x.end()
			err = receiver.restore(image)
		}
		if err == nil && !progress.IsNone() {
			_, err = t.Call(progress, object.Int(int(code)), object.Int(int(left)), object.Int(int(total)))
		}
		if err == nil && (code == codeBusy || code == codeLocked) {
			err = e.awaitLock(code, pause, !progress.IsNone())
		}
	}
	return object.None, err
}

// awaitLock waits between two attempts at a backup. It fails where CPython would wait for ever.
func (e *engine) awaitLock(code int32, seconds float64, hasCallback bool) error {
	if !hasCallback && threads.Living(e.t) == 0 {
		return e.call(func() error { return e.failure(0, code) })
	}
	pause := time.Duration(0)
	if seconds > 0 {
		pause = time.Duration(min(seconds, math.MaxInt32) * float64(time.Second))
	}
	return threads.Of(e.t).Sleep(pause)
}

func connectionSerialize(t *thread, _ *connection, e *engine, a []value) (value, error) {
	schema, err := cStringOf(t, "serialize() argument 'name'", a[1])
	if err != nil {
		return value{}, err
	}
	image := e.session.newImage()
	defer func() { _ = e.session.release(image) }()
	x, err := e.startTransfer(image, schema, true)
	defer x.end()
	if err == nil {
		err = x.completeUncommitted()
	}
	if object.Matches(err, operationalError) {
		return value{}, object.Errorf(operationalError, "unable to serialize '%s'", schema).From(object.Catch(err))
	}
	if err != nil {
		return value{}, err
	}
	out := t.NewBuilder()
	piece := make([]byte, chunkSize)
	for count := len(piece); count == len(piece) && out.Err() == nil; {
		if count, err = image.content.readAt(piece, int64(out.Len())); err != nil {
			return value{}, e.storageError(err)
		}
		out.WriteBytes(piece[:count])
		out.Fail(t.Spend(stepsPerTransfer))
	}
	return out.Bytes()
}

func connectionDeserialize(t *thread, c *connection, e *engine, a []value) (value, error) {
	data, err := t.BytesOf(a[1])
	if err != nil {
		return value{}, err
	}
	schema, err := cStringOf(t, "deserialize() argument 'name'", a[2])
	if err != nil {
		return value{}, err
	}
	if e.openCount() > 0 {
		e.session.releaseDropped(t, e)
	}
	if e.depth > 0 || e.transfers > 0 || len(e.taken)+len(e.blobs) > 0 {
		return value{}, object.Errorf(operationalError, "database is locked")
	}
	image := e.session.newImage()
	defer func() { _ = e.session.release(image) }()
	var offset int64
	var failure error
	err = t.EachBlock(data, func(block []byte) {
		if failure == nil {
			failure = image.content.writeAt(t, block, offset)
			offset += int64(len(block))
		}
	})
	if err == nil && failure == nil {
		failure = image.forgetLog(t)
	}
	switch {
	case err != nil:
		return value{}, err
	case failure != nil:
		return value{}, e.storageError(failure)
	case strings.EqualFold(schema, "main"):
		return object.None, c.reconnect(e, image.uri())
	}
	quoted := `"` + strings.ReplaceAll(schema, `"`, `""`) + `"`
	return object.None, e.run("DETACH " + quoted + "; ATTACH '" + image.uri() + "' AS " + quoted)
}

// reconnect puts another main database in place, with the same functions, options and limits.
func (c *connection) reconnect(e *engine, uri string) error {
	const limits, firstAttached = 12, 2
	var options [configTrustedSchema - configForeignKeys + 1]bool
	var settings [limits]int32
	var handles []handle
	err := e.callWith(func(texts [3]address) error {
		if e.lib.Xsqlite3_db_name(e.db, firstAttached) != 0 || e.hasRows(texts[0]) {
			return object.Errorf(notSupportedError, "deserialize() cannot keep attached databases or temporary tables here. Use a new connection")
		}
		for i := range options {
			options[i], _ = e.configure(e.db, configForeignKeys+int32(i), -1)
		}
		for i := range settings {
			settings[i] = e.lib.Xsqlite3_limit(e.db, int32(i), -1)
		}
		for _, number := range slices.Sorted(maps.Keys(e.handles)) {
			handles = append(handles, *e.handles[number])
			e.t.Keep(e.handles[number].value)
		}
		e.closeDatabase()
		return nil
	}, "SELECT 1 FROM temp.sqlite_master")
	if err != nil {
		return err
	}
	if err := c.connect(e, uri); err != nil {
		e.discard()
		return err
	}
	for _, h := range handles {
		if err := e.define(h.value, h.definition); err != nil {
			return err
		}
	}
	return e.call(func() error {
		for i, state := range options {
			e.configure(e.db, configForeignKeys+int32(i), truth(state))
		}
		for i, setting := range settings {
			e.lib.Xsqlite3_limit(e.db, int32(i), setting)
		}
		e.lib.Xsqlite3_set_authorizer_go(e.db, truth(e.authorizer.Present()))
		e.lib.Xsqlite3_trace_go(e.db, truth(e.tracer.Present()))
		e.lib.Xsqlite3_progress_handler_go(e.db, e.progressInterval())
		return nil
	})
}

// hasRows runs a query, inside a call. One that fails has none.
func (e *engine) hasRows(query address) bool {
	handle, _, err := e.compile(query)
	if err != nil {
		return false
	}
	hasRow, _ := e.step(handle)
	e.lib.Xsqlite3_finalize(handle)
	return hasRow
}
