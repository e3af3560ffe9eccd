// Package sys is Python's sys module. It describes the sandbox, the same on every host.
package sys

import (
	_ "embed"
	"math"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/lifetime"
	"github.com/sandboa/sandboa/internal/py/support/structseq"
	"github.com/sandboa/sandboa/internal/py/vm"
)

//go:embed _sys.py
var coldSource string

func init() {
	textFileType.Define(defineTextFile)
	binaryFileType.Define(defineBinaryFile)
	object.RegisterModule(&object.ModuleSpec{Name: "sys", Define: define, Init: initialise}, &object.ModuleSpec{Name: "_sys", Source: coldSource})
}

func sealed(name, fields string) *structseq.Kind {
	return structseq.Declare(structseq.Spec{Name: "sys." + name, Fields: fields, Sealed: true})
}

var (
	versionInfo = sealed("version_info", "major minor micro releaselevel serial")
	floatInfo   = sealed("float_info", "max max_exp max_10_exp min min_exp min_10_exp dig mant_dig epsilon radix rounds")
	intInfo     = sealed("int_info", "bits_per_digit sizeof_digit default_max_str_digits str_digits_check_threshold")
	hashInfo    = sealed("hash_info", "width modulus inf nan imag algorithm hash_bits seed_bits cutoff")
	flags       = sealed("flags", "debug inspect interactive optimize dont_write_bytecode no_user_site no_site ignore_environment "+
		"verbose bytes_warning quiet hash_randomization isolated dev_mode utf8_mode warn_default_encoding safe_path int_max_str_digits")
)

const (
	defaultIntDigits = 4300
	leastIntDigits   = 640
)

func text(s string) object.Value { return object.Ref(object.StaticStr(s)) }

func define(d *object.ModuleDef) {
	d.Doc("Facts about the interpreter, and its standard streams.")
	defineFacts(d)
	defineLimits(d)
	d.Func("exit(status=None, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		args := a
		if tuple, ok := object.As[*object.Tuple](a[0]); ok {
			args = tuple.Items
		} else if a[0].IsNone() {
			args = nil
		}
		return object.Value{}, t.Raise(object.Ref(object.SystemExit), args...)
	})
	d.Func("exception()", func(t *object.Thread, _ []object.Value) (object.Value, error) {
		return object.RefOrNone(t.Engine.Handling()), nil
	})
	d.Func("exc_info()", func(t *object.Thread, _ []object.Value) (object.Value, error) {
		if e := t.Engine.Handling(); e != nil {
			return t.NewTuple(object.Ref(e.Type()), object.Ref(e), object.RefOrNone(e.Traceback)), nil
		}
		return t.NewTuple(object.None, object.None, object.None), nil
	})
	d.Func("intern(string, /)", intern)
	d.Func("getsizeof(object, default=?)", getSizeOf)
	for _, f := range [...]struct {
		name   string
		result object.Value
	}{
		{"getdefaultencoding", text("utf-8")}, {"getfilesystemencoding", text("utf-8")},
		{"getfilesystemencodeerrors", text("surrogateescape")},
		{"is_finalizing", object.False}, {"gettrace", object.None}, {"getprofile", object.None},
	} {
		d.Func(f.name+"()", func(*object.Thread, []object.Value) (object.Value, error) { return f.result, nil })
	}
	for _, name := range [...]string{"settrace", "setprofile", "getrefcount", "addaudithook"} {
		d.Func(name+"(object, /)", func(*object.Thread, []object.Value) (object.Value, error) {
			return object.Value{}, object.Errorf(object.NotImplementedError,
				"sys.%s is not supported: this interpreter has no tracing, auditing or reference counts; use print and time.perf_counter", name)
		})
	}
	// No hook can be added, so an event has no listener.
	d.Func("audit(event, /, *args)", func(*object.Thread, []object.Value) (object.Value, error) { return object.None, nil })
	d.Func("_getframe(depth=0, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		depth, err := t.ToInt(a[0])
		if err != nil {
			return object.Value{}, err
		}
		return vm.Frame(t, depth)
	})
	d.Forward("_unraisable", "unraisablehook", "__unraisablehook__")
	d.Func("_module_names()", moduleNames)
	d.Forward("_import_hooks", "meta_path", "path_hooks", "path_importer_cache")
	d.Forward("_sys", "implementation", "stdlib_module_names", "builtin_module_names",
		"getswitchinterval", "setswitchinterval", "displayhook", "__displayhook__", "excepthook", "__excepthook__", "_getframemodulename", "orig_argv",
		"breakpointhook", "__breakpointhook__", "call_tracing", "_clear_type_cache", "_clear_internal_caches")
}

func defineFacts(d *object.ModuleDef) {
	n, f := object.Int, object.Float
	d.Value("version", text("3.14.0 (sandboa)"))
	d.Value("version_info", versionInfo.Static(n(3), n(14), n(0), text("final"), n(0)))
	d.Value("hexversion", n(0x030E00F0))
	d.Value("platform", text("linux"))
	d.Value("byteorder", text("little"))
	d.Value("maxsize", n(math.MaxInt))
	d.Value("maxunicode", n(0x10FFFF))
	d.Value("float_repr_style", text("short"))
	d.Value("float_info", floatInfo.Static(f(math.MaxFloat64), n(1024), n(308), f(0x1p-1022), n(-1021), n(-307), n(15), n(53), f(0x1p-52), n(2), n(1)))
	d.Value("int_info", intInfo.Static(n(30), n(4), n(defaultIntDigits), n(leastIntDigits)))
	d.Value("hash_info", hashInfo.Static(n(64), n(1<<61-1), n(314159), n(0), n(1000003), text("sandboa"), n(32), n(0), n(0)))
	d.Value("flags", flags.Static(n(0), n(0), n(0), n(0), n(1), n(1), n(0), n(1), n(0), n(0), n(0), n(0), n(0),
		object.False, n(1), n(0), object.False, n(defaultIntDigits)))
	d.Value("dont_write_bytecode", object.True)
	d.Value("api_version", n(1013))
	d.Value("platlibdir", text("lib"))
	d.Value("pycache_prefix", object.None)
	for _, name := range [...]string{"executable", "prefix", "exec_prefix", "base_prefix", "base_exec_prefix", "abiflags"} {
		d.Value(name, text(""))
	}
}

func defineLimits(d *object.ModuleDef) {
	d.Func("getrecursionlimit()", func(t *object.Thread, _ []object.Value) (object.Value, error) {
		return object.Int(t.RecursionLimit), nil
	})
	d.Func("setrecursionlimit(limit, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		limit, err := t.ToInt(a[0])
		switch {
		case err != nil:
		case limit > math.MaxInt32:
			err = object.OverflowErrorf("Python int too large to convert to C int")
		case limit < 1:
			err = object.ValueErrorf("recursion limit must be greater or equal than 1")
		case limit == 1:
			err = object.Errorf(object.RecursionError, "cannot set the recursion limit to 1 at the recursion depth 1: the limit is too low")
		default:
			t.RecursionLimit = limit
		}
		return object.None, err
	})
	d.Func("get_int_max_str_digits()", func(t *object.Thread, _ []object.Value) (object.Value, error) {
		return object.Int(t.MaxIntDigits), nil
	})
	d.Func("set_int_max_str_digits(maxdigits)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		digits, err := t.ToInt(a[0])
		switch {
		case err != nil:
		case digits != 0 && digits < leastIntDigits:
			err = object.ValueErrorf("maxdigits must be >= %d or 0 for unlimited", leastIntDigits)
		default:
			t.MaxIntDigits = digits
		}
		return object.None, err
	})
}

// Settings is what a session tells its sys module, before the module is first imported.
type Settings struct {
	Argv []string
	Path []string

	interned object.Dict
}

// SettingsOf returns the session's settings.
func SettingsOf(t *object.Thread) *Settings { return object.State[Settings](t) }

// Walk implements object.Walkable.
func (s *Settings) Walk(w *object.Walker) { w.Object(&s.interned) }

// SetArgv sets sys.argv, whether or not the module has been imported.
func SetArgv(t *object.Thread, argv []string) error {
	SettingsOf(t).Argv = argv
	if m, ok := t.Modules.GetName("sys").Object().(*object.Module); ok {
		return m.Dict().SetName(t, "argv", textList(t, argv))
	}
	return nil
}

func textList(t *object.Thread, texts []string) object.Value {
	items := make([]object.Value, len(texts))
	for i, s := range texts {
		items[i] = t.NewStr(object.Sanitize(s))
	}
	return object.Ref(t.NewList(items))
}

func initialise(t *object.Thread, m *object.Module) (err error) {
	set := func(name string, v object.Value) {
		if err == nil {
			err = m.Dict().SetName(t, name, v)
		}
	}
	settings := SettingsOf(t)
	if len(settings.Argv) == 0 {
		settings.Argv = []string{""}
	}
	set("modules", object.Ref(t.Modules))
	set("argv", textList(t, settings.Argv))
	set("path", textList(t, settings.Path))
	set("warnoptions", textList(t, nil))
	for stream, name := range streamNames {
		file := object.Ref(newTextFile(t, object.Stream(stream)))
		set(name, file)
		set("__"+name+"__", file)
	}
	return err
}

func intern(t *object.Thread, a []object.Value) (object.Value, error) {
	switch {
	case !a[0].IsInstance(object.StrType):
		return object.Value{}, object.TypeErrorf("intern() argument must be str, not %s", a[0].TypeName())
	case a[0].Type() != object.StrType:
		return object.Value{}, object.TypeErrorf("can't intern %s", a[0].TypeName())
	}
	slot, err := SettingsOf(t).interned.Slot(t, a[0], a[0])
	if err != nil {
		return object.Value{}, err
	}
	return *slot, nil
}

func moduleNames(t *object.Thread, _ []object.Value) (object.Value, error) {
	var names []object.Value
	for _, name := range object.StandardModuleNames() {
		if !strings.Contains(name, ".") {
			names = append(names, t.NewStr(name))
		}
	}
	return t.NewTuple(names...), nil
}

// CallExceptHook tells sys.excepthook, if the script has replaced it, of the exception that has ended its code.
func CallExceptHook(t *object.Thread, e *object.Exception) {
	module, ok := t.Modules.GetName("sys").Object().(*object.Module)
	if !ok {
		return
	}
	hook := module.Dict().GetName("excepthook")
	if own, ok := hook.Object().(*vm.Function); hook.Absent() || ok && own.Code().IsLibrary() {
		return
	}
	t.Keep(object.Ref(e))
	_, err := t.Call(hook, object.Ref(e.Type()), object.Ref(e), object.RefOrNone(e.Traceback))
	_ = lifetime.Ignore(t, err, "Error in sys.excepthook", object.None) // the budget remembers a Stop
}
