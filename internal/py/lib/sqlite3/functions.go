package sqlite3

import (
	"bytes"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"time"

	wasm "github.com/ncruces/go-sqlite3-wasm/v6"
)

// SQLite calls its own SQL functions through a table, in which this file replaces some entries.

// sqlFunction is the C type of an SQL function, and of the step of an aggregate.
type sqlFunction = func(context, count, arguments address)

// picosecondsPerPair lists the functions that may look at every pair of bytes of their first two
// arguments. Nothing can stop them midway, so the worst case must fit in the time that is left.
var picosecondsPerPair = map[string]int64{
	"instrFunc": 30, "replaceFunc": 30, "likeFunc": 1000, "trimFunc": 1000, "unhexFunc": 1000, "jsonPatchFunc": 30,
}

// extensions are built into the translation, and not into CPython's SQLite.
var extensions = [...]string{
	"sqlite3_decimal_init", "sqlite3_ieee_init", "sqlite3_regexp_init", "sqlite3_series_init", "sqlite3_uint_init", "sqlite3_time_init",
}

// layout says where things are in every copy of SQLite.
type layout struct {
	// names has the C name of each entry in the table.
	names []string
	// logger is where SQLite's global settings keep the function for its log.
	logger address
	// allocated is where SQLite counts the bytes that it has in use.
	allocated address
	version   string
}

// theLayout inspects a copy of SQLite that belongs to no session.
var theLayout = sync.OnceValue(func() (l layout) {
	e := &engine{memory: make([]byte, initialPages*memoryPage, 2*initialPages*memoryPage)}
	e.lib = wasm.New(e)
	for _, entry := range *e.lib.X__indirect_function_table() {
		name := ""
		if entry != nil {
			name = runtime.FuncForPC(reflect.ValueOf(entry).Pointer()).Name()
			name = strings.TrimSuffix(strings.TrimPrefix(name[strings.LastIndexByte(name, '.')+1:], "_"), "-fm")
		}
		l.names = append(l.names, name)
	}
	l.version = string(e.cString(e.lib.Xsqlite3_libversion()))
	before := bytes.Clone(e.memory)
	e.lib.Xsqlite3_config_log_go(1)
	staticData := *e.lib.X__stack_pointer() // it lies above the stack
	l.logger = staticData
	for before[l.logger] == e.memory[l.logger] {
		l.logger++
	}
	e.lib.Xsqlite3_config_log_go(0)

	e.lib.X_initialize()
	block := e.lib.Xsqlite3_malloc(1000)
	size, earlier := int32(e.lib.Xsqlite3_msize(block)), &engine{memory: bytes.Clone(e.memory)}
	e.lib.Xsqlite3_free(block)
	l.allocated = staticData
	for earlier.load32(l.allocated)-e.load32(l.allocated) != size {
		l.allocated += 4
	}
	return l
})

// allocated returns the part of the engine's memory that is in use.
func (e *engine) allocated() int {
	if e.lib == nil {
		return 0
	}
	return int(e.load32(theLayout().allocated))
}

func (e *engine) adaptFunctions() {
	table := *e.lib.X__indirect_function_table()
	for i, name := range theLayout().names {
		switch entry := table[i].(type) {
		case sqlFunction:
			if strings.HasSuffix(name, "Func") || strings.HasSuffix(name, "Step") || name == "randomBlob" {
				table[i] = e.metered(entry, picosecondsPerPair[name])
			}
		case func(db, _, _ address) int32:
			for _, extension := range extensions {
				if name == extension {
					table[i] = func(_, _, _ address) int32 { return codeOK }
				}
			}
		}
	}
}

// metered lets the budget stop a statement between two calls, since SQLite reports progress only in loops.
func (e *engine) metered(function sqlFunction, picoseconds int64) sqlFunction {
	const negligible = 5 * time.Millisecond
	return func(context, count, arguments address) {
		err := e.t.Tick()
		if err == nil && picoseconds > 0 && count >= 2 {
			pairs := e.lengthOf(e.load32(arguments)) * e.lengthOf(e.load32(arguments+4))
			if worst := time.Duration(pairs / 1000 * picoseconds); worst > negligible {
				err = e.t.Afford(worst)
			}
		}
		if e.stopFor(err) {
			e.lib.Xsqlite3_result_error_code(context, codeInterrupt)
			return
		}
		function(context, count, arguments)
	}
}

// lengthOf returns the bytes in a text or blob, without converting a number.
func (e *engine) lengthOf(argument address) int64 {
	if kind := e.lib.Xsqlite3_value_type(argument); kind != typeText && kind != typeBlob {
		return 0
	}
	return int64(e.lib.Xsqlite3_value_bytes(argument))
}
