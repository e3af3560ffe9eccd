package sqlite3

import (
	"bytes"
	"encoding/binary"
	"fmt"

	wasm "github.com/ncruces/go-sqlite3-wasm/v6"
	"github.com/ncruces/go-sqlite3-wasm/v6/fts5"
	"github.com/ncruces/go-sqlite3-wasm/v6/rtree"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/threads"
)

const (
	memoryPage = 64 << 10
	// initialPages hold SQLite's stack and its static data. An empty database needs a few more.
	initialPages, spareInitialPages = 10, 4
	// engineSize is about what the table of functions takes.
	engineSize = 32 << 10
	// stepsPerProgress is how many of SQLite's instructions run between two looks at the budget.
	stepsPerProgress = 200
	// maxUncharged is the longest text that is only noted, after it has been copied.
	maxUncharged = 4 << 10
)

// address is a place in an engine's memory. Zero is C's NULL.
type address = int32

// engine is a copy of SQLite for one connection: C that was translated to Go by way of WebAssembly.
// All that it can address is one byte slice, and all that it can call is the X methods of this type.
type engine struct {
	object.Header
	// unusedImports is nil. It stands for the imports that only features which are never turned on would call.
	unusedImports

	t         *thread
	session   *session
	scheduler *threads.Scheduler
	// lib is nil once the connection is closed.
	lib    *wasm.Module
	memory []byte
	db     address
	// out has room for the results that one C function returns through pointers.
	out address

	// depth counts the running calls into SQLite: a callback may make another. runner is their thread.
	depth  int
	runner int64
	// inPython is set while a callback runs Python, so that a panic there is not blamed on SQLite.
	inPython bool
	// interruption is the budget's error for which SQLite was told to stop, until that is reported.
	interruption error
	// refusal says why the file system last failed, if the sandbox was the cause.
	refusal string
	// broken is set after a crash, which leaves the memory in no known state.
	broken bool

	statements
	callbacks
	files []*file
	// transfers counts the backups that are under way.
	transfers int
	lifeline
}

type unusedImports struct{ wasm.Xenv }

var engineType = object.NewType("sqlite3._Engine", nil, 0)

func (*engine) Type() *object.Type { return engineType }

// Walk leaves out the callbacks, which may lead back to the connection. The connection visits them.
func (e *engine) Walk(w *object.Walker) {
	if e.lib != nil {
		w.Add(engineSize)
	}
	w.Add(cap(e.memory))
	e.statements.walk(w)
	for _, f := range e.files {
		if f != nil && f.shared == nil {
			w.Add(f.storage.memory())
		}
	}
}

// start makes the copy of SQLite. The engine must be reachable already, since its memory is charged.
func (e *engine) start() error {
	size := (initialPages + spareInitialPages) * memoryPage
	if err := e.t.Charge(engineSize + size); err != nil {
		return err
	}
	e.memory = make([]byte, initialPages*memoryPage, size)
	e.lib = wasm.New(e)
	return e.call(func() error {
		e.adaptFunctions()
		e.lib.X_initialize()
		e.takeOverLocalTime()
		if e.out = e.lib.Xsqlite3_malloc(16); e.out == 0 {
			return budget.ErrMemory
		}
		return nil
	})
}

// Xmemory, Slice and Grow give SQLite its memory.
func (e *engine) Xmemory() wasm.Memory { return e }

func (e *engine) Slice() *[]byte { return &e.memory }

func (e *engine) Grow(pages, _ int64) (before int64) {
	before = int64(len(e.memory) / memoryPage)
	size := (before + pages) * memoryPage
	if size > int64(cap(e.memory)) && !e.makeRoom(size) {
		e.stopFor(budget.ErrMemory) // an aggregate would go on to its last row before it said so
		return -1
	}
	e.memory = e.memory[:size]
	return before
}

// makeRoom takes ample room if it can. Even near the limit it takes some to spare, which keeps the copying linear.
func (e *engine) makeRoom(size int64) bool {
	const doublingLimit = 8 << 20
	held := int64(cap(e.memory))
	for _, room := range [...]int64{held + max(min(held, doublingLimit), held/4), held + held/32} {
		room = max(room, size+size/64)
		if room <= budget.MaxAllocation && e.t.Charge(int(room-held)) == nil {
			e.memory = append(make([]byte, 0, room), e.memory...)
			e.t.Owe(len(e.memory) >> 6)
			return true
		}
	}
	return false
}

// call runs work, which may use lib. Python must run inside it only through python.
func (e *engine) call(work func() error) error {
	if err := e.t.Enter(); err != nil {
		return err
	}
	defer e.t.Leave()
	return e.cleanUp(work)
}

// cleanUp is call without a step, so that it works after a limit has ended the script.
func (e *engine) cleanUp(work func() error) (err error) {
	if err := e.awaitTurn(); err != nil {
		return err
	}
	if e.lib == nil || e.broken {
		return errClosed()
	}
	e.depth++
	e.refusal, e.runner = "", e.scheduler.Current().Ident()
	e.claimIndexes()
	inPython := e.inPython
	e.inPython = false
	defer func() {
		if e.inPython {
			e.broken = true // the interpreter is unwinding through SQLite's frames
		} else if cause := recover(); cause != nil {
			e.broken = true
			err = object.Errorf(internalError, "SQLite has crashed, perhaps on SQL that is nested too deeply (%s)", fmt.Sprint(cause))
		}
		e.inPython = inPython
		err = e.leave(err)
	}()
	return work()
}

func (e *engine) leave(err error) error {
	e.depth--
	if err != nil && e.interruption != nil {
		err = e.interruption
	}
	if e.depth == 0 {
		e.interruption = nil
		if e.broken {
			e.discard()
		}
	}
	if stop := e.t.Halted(); stop != nil {
		return stop
	}
	if e.depth == 0 && e.needsWatching {
		if failure := e.watch(); err == nil {
			err = failure
		}
	}
	return err
}

// discard lets go of everything without SQLite's help. A journal that it leaves is rolled back by the next reader.
func (e *engine) discard() {
	for i, f := range e.files {
		if f != nil {
			_ = e.closeFile(i)
		}
	}
	e.lib, e.memory, e.db, e.files = nil, nil, 0, nil
	e.statements, e.callbacks = statements{}, callbacks{}
	e.unwatch()
}

// stopFor notes an error of the budget, and reports whether there is one. SQLite must then be told to stop.
func (e *engine) stopFor(err error) bool {
	if err != nil {
		e.interruption = err
	}
	return err != nil
}

func (e *engine) load32(at address) int32 { return int32(binary.LittleEndian.Uint32(e.memory[at:])) }

func (e *engine) store32(at address, n int32) {
	binary.LittleEndian.PutUint32(e.memory[at:], uint32(n))
}

func (e *engine) store64(at address, n int64) {
	binary.LittleEndian.PutUint64(e.memory[at:], uint64(n))
}

// bytesAt is valid until SQLite next runs, since the memory may move.
func (e *engine) bytesAt(at address, size int32) []byte { return e.memory[at:][:size] }

func (e *engine) cString(at address) []byte {
	if at == 0 {
		return nil
	}
	text, _, _ := bytes.Cut(e.memory[at:], []byte{0})
	return text
}

// strAt returns a C string as a str, or None for NULL.
func (e *engine) strAt(at address) value {
	if at == 0 {
		return object.None
	}
	return e.t.NewStr(object.Sanitize(string(e.cString(at))))
}

// copyIn returns a copy of data with a zero after it, which SQLite or the caller frees. It returns 0 if memory is short.
func (e *engine) copyIn(data string) address {
	e.t.Owe(len(data) >> 5)
	at := e.lib.Xsqlite3_malloc64(int64(len(data)) + 1)
	if at != 0 {
		e.memory[int(at)+copy(e.memory[at:], data)] = 0
	}
	return at
}

// callWith is call for work that needs up to three texts as C strings.
func (e *engine) callWith(work func(texts [3]address) error, texts ...string) error {
	return e.call(func() (err error) {
		var copies [3]address
		for i, text := range texts {
			if copies[i] = e.copyIn(text); copies[i] == 0 {
				err = budget.ErrMemory
			}
		}
		if err == nil {
			err = work(copies)
		}
		for _, at := range copies[:len(texts)] {
			e.lib.Xsqlite3_free(at)
		}
		return err
	})
}

// open makes a handle on a database, with the defaults that SQLite has under CPython.
func (e *engine) open(name string) (db address, err error) {
	err = e.callWith(func(texts [3]address) error {
		code := e.lib.Xsqlite3_open_v2(texts[0], e.out, openReadWrite|openCreate|openURI, 0)
		db = e.load32(e.out)
		if code != codeOK {
			err := e.failure(db, code)
			e.lib.Xsqlite3_close_v2(db)
			return err
		}
		e.lib.Xsqlite3_progress_handler_go(db, stepsPerProgress)
		e.configure(db, configForeignKeys, 0)
		for _, option := range [...]int32{configQuotedStringsInDML, configQuotedStringsInDDL, configTrustedSchema} {
			e.configure(db, option, 1)
		}
		return nil
	}, name)
	return db, err
}

// configure sets an option, unless setting is negative. It returns the option's state.
func (e *engine) configure(db address, option, setting int32) (state bool, code int32) {
	arguments, result := e.out, e.out+8
	e.store32(arguments, setting)
	e.store32(arguments+4, result)
	code = e.lib.Xsqlite3_db_config(db, option, arguments)
	return e.load32(result) != 0, code
}

// part is a piece of SQLite that was translated by itself, and shares an engine's memory and table of functions.
type part struct {
	*wasm.Module
	unusedSearchImports
	engine                *engine
	memoryBase, tableBase int32
	started               bool
}

// unusedSearchImports puts the nil interface below the methods of the module, which then take precedence.
type unusedSearchImports struct{ fts5.Xenv }

func (p *part) Xmemory() wasm.Memory   { return p.engine }
func (p *part) X__memory_base() *int32 { return &p.memoryBase }
func (p *part) X__table_base() *int32  { return &p.tableBase }

// Xsqlite3_prepare_v2 skips the query by which FTS5 fetches its interface for Go. It would read the database, which connect must not.
func (p *part) Xsqlite3_prepare_v2(db, sql, size, statement, tail address) int32 {
	if !p.started {
		p.engine.store32(statement, 0)
		return codeOK
	}
	return p.Module.Xsqlite3_prepare_v2(db, sql, size, statement, tail)
}

type partModule interface {
	X__wasm_apply_data_relocs()
	Xsqlite3_extension_init(db, _, _ int32) int32
}

// addParts gives the database the FTS5 and R*Tree tables, as it has under CPython.
func (e *engine) addParts() error {
	return e.call(func() error {
		if err := e.addPart(fts5.DylinkInfo, func(p *part) partModule { return fts5.New(p) }); err != nil {
			return err
		}
		return e.addPart(rtree.DylinkInfo, func(p *part) partModule { return rtree.New(p) })
	})
}

func (e *engine) addPart(needs func() (memory, alignment, functions, _ int64), link func(*part) partModule) error {
	memory, alignment, functions, _ := needs()
	table := e.lib.X__indirect_function_table()
	p := &part{Module: e.lib, engine: e, memoryBase: e.lib.Xmemalign(int32(alignment), int32(memory)), tableBase: int32(len(*table))}
	if p.memoryBase == 0 {
		return budget.ErrMemory
	}
	clear(e.bytesAt(p.memoryBase, int32(memory)))
	*table = append(*table, make([]any, functions)...)
	module := link(p)
	module.X__wasm_apply_data_relocs()
	code := module.Xsqlite3_extension_init(e.db, 0, 0)
	p.started = true
	return e.check(code)
}
