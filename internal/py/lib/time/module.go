// Package time is Python's time module. Its clocks are the host's.
package time

import (
	_ "embed"
	"math"
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/civil"
	"github.com/sandboa/sandboa/internal/py/support/threads"
)

//go:embed local.py
var localSource string

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: "time", Define: define}, &object.ModuleSpec{Name: civil.LocalModule, Source: localSource})
}

// The clocks, numbered as on Linux.
const (
	realTime = iota
	monotonic
	processTime
	threadTime
	monotonicRaw
	bootTime = 7
)

var namedClocks = [...]struct {
	name string
	id   int
}{{"time", realTime}, {"monotonic", monotonic}, {"perf_counter", monotonic}, {"process_time", processTime}, {"thread_time", threadTime}}

func define(d *object.ModuleDef) {
	d.Doc("Clocks, sleeping, and times as tuples.")
	for _, clock := range namedClocks {
		d.Func(clock.name+"()", func(t *object.Thread, _ []object.Value) (object.Value, error) {
			return inSeconds(read(t, clock.id))
		})
		d.Func(clock.name+"_ns()", func(t *object.Thread, _ []object.Value) (object.Value, error) { return read(t, clock.id) })
	}
	for id, name := range [...]string{"REALTIME", "MONOTONIC", "PROCESS_CPUTIME_ID", "THREAD_CPUTIME_ID", "MONOTONIC_RAW", bootTime: "BOOTTIME"} {
		if name != "" {
			d.Value("CLOCK_"+name, object.Int(id))
		}
	}
	d.Func("clock_gettime_ns(clk_id, /)", readNumbered)
	d.Func("clock_gettime(clk_id, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return inSeconds(readNumbered(t, a))
	})
	d.Func("clock_getres(clk_id, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		_, err := readNumbered(t, a)
		return object.Float(1e-9), err
	})
	d.Func("get_clock_info(name, /)", clockInfo)
	d.Func("sleep(seconds, /)", sleep)
	utc := object.Ref(object.StaticStr("UTC"))
	d.Value("tzname", object.Ref(object.StaticTuple(utc, utc)))
	for _, name := range [...]string{"timezone", "altzone", "daylight"} {
		d.Value(name, object.Int(0))
	}
	d.Forward(civil.LocalModule, "tzset")
	defineConversions(d)
}

// read returns a clock's time in nanoseconds.
func read(t *object.Thread, id int) (object.Value, error) {
	switch id {
	case realTime:
		return object.Int64(t.Host.Now().UnixNano()), nil
	case monotonic, monotonicRaw, bootTime:
		return object.Int64(int64(t.Host.Monotonic())), nil
	case processTime, threadTime:
		return object.Int64(int64(t.CPUUsed())), nil
	}
	const errnoInvalid = 22
	return object.Value{}, t.Raise(object.Ref(object.OSError), object.Int(errnoInvalid), t.NewASCII("Invalid argument"))
}

func readNumbered(t *object.Thread, a []object.Value) (object.Value, error) {
	id, err := t.ToInt(a[0])
	if err != nil {
		return object.Value{}, err
	}
	return read(t, id)
}

func inSeconds(nanoseconds object.Value, err error) (object.Value, error) {
	return object.Float(time.Duration(nanoseconds.SmallInt()).Seconds()), err
}

func clockInfo(t *object.Thread, a []object.Value) (object.Value, error) {
	name, ok := object.As[*object.Str](a[0])
	if !ok {
		return object.Value{}, object.TypeErrorf("get_clock_info() argument 1 must be str, not %s", a[0].TypeName())
	}
	for _, clock := range namedClocks {
		if clock.name != name.String() {
			continue
		}
		namespace, err := t.ImportFrom("types", "SimpleNamespace")
		if err != nil {
			return namespace, err
		}
		values := []object.Value{t.NewASCII("host"), object.Bool(clock.id != realTime), object.Bool(clock.id == realTime), object.Float(1e-9)}
		names := []*object.Str{t.MakeStr("implementation"), t.MakeStr("monotonic"), t.MakeStr("adjustable"), t.MakeStr("resolution")}
		return t.CallKeywords(namespace, values, names)
	}
	return object.Value{}, object.ValueErrorf("unknown clock")
}

func sleep(t *object.Thread, a []object.Value) (object.Value, error) {
	if _, isFloat := a[0].AsFloat(); !isFloat && !t.HasIndex(a[0]) {
		return object.Value{}, object.TypeErrorf("'%s' object cannot be interpreted as an integer or float", a[0].TypeName())
	}
	seconds, err := t.ToFloat(a[0])
	switch {
	case err != nil:
	case math.IsNaN(seconds):
		err = object.ValueErrorf("Invalid value NaN (not a number)")
	case math.Abs(seconds)*1e9 >= 1<<63:
		err = object.OverflowErrorf("timestamp out of range for C PyTime_t")
	case seconds < 0:
		err = object.ValueErrorf("sleep length must be non-negative")
	default:
		err = threads.Of(t).Sleep(time.Duration(math.Ceil(seconds * 1e9)))
	}
	return object.None, err
}
