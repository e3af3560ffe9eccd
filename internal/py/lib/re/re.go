// Package re is Python's re module, on the engine in package regex.
package re

import (
	_ "embed"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/regex"
)

var (
	//go:embed scanner.py
	scannerSource string
	//go:embed trees.py
	treesSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "re", Define: defineModule},
		&object.ModuleSpec{Name: "re._constants", Source: "from re._parser import *"},
		&object.ModuleSpec{Name: "sre_parse", Source: "from re._parser import *", Unlisted: true},
		&object.ModuleSpec{Name: "sre_constants", Source: "from re._parser import *\ndel FLAGS, MAXWIDTH, State, SubPattern, parse", Unlisted: true},
		&object.ModuleSpec{Name: "_re_scanner", Source: scannerSource},
		&object.ModuleSpec{Name: "re._parser", Source: treesSource},
	)
}

func defineModule(d *object.ModuleDef) {
	d.Doc("Regular expressions.")
	d.Func("compile(pattern, flags=0)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		p, err := compile(t, a[0], a[1])
		return object.RefOrNone(p), err
	})
	for _, f := range finders {
		d.Func(f.name+"(pattern, string, flags=0)", func(t *object.Thread, a []object.Value) (object.Value, error) {
			p, err := compile(t, a[0], a[2])
			if err != nil {
				return object.Value{}, err
			}
			return f.on(t, p, a[1], object.Value{}, object.Value{})
		})
	}
	d.Func("split(pattern, string, *args, maxsplit=?, flags=?)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		p, limit, err := compileWithLimit(t, "split", "maxsplit", a, 2)
		if err != nil {
			return object.Value{}, err
		}
		return p.split(t, a[1], limit)
	})
	for _, name := range [...]string{"sub", "subn"} {
		d.Func(name+"(pattern, repl, string, *args, count=?, flags=?)", func(t *object.Thread, a []object.Value) (object.Value, error) {
			p, limit, err := compileWithLimit(t, name, "count", a, 3)
			if err != nil {
				return object.Value{}, err
			}
			return p.substitute(t, a[1], a[2], limit, name == "subn")
		})
	}
	d.Func("escape(pattern)", escape)
	d.Func("purge()", func(t *object.Thread, _ []object.Value) (object.Value, error) {
		object.State[session](t).cache = cache{}
		return object.None, nil
	})
	d.Type(patternType, matchType, flagType, errorType)
	d.Value("error", object.Ref(errorType))
	eachFlagName(d.Value)
	d.Submodules("_constants", "_parser")
	d.Forward("_re_scanner", "Scanner")
	d.Value("__version__", object.Ref(object.StaticStr("2.2.1")))

	var public []object.Value
	for name := range strings.FieldsSeq(`match fullmatch search sub subn split findall finditer compile purge escape error Pattern Match
		A I L M S X U ASCII IGNORECASE LOCALE MULTILINE DOTALL VERBOSE UNICODE NOFLAG RegexFlag PatternError`) {
		public = append(public, object.Ref(object.StaticStr(name)))
	}
	d.Value("__all__", object.Ref(object.StaticTuple(public...)))
}

// session is the module's mutable state.
type session struct {
	// matcher is shared by every call, so a result is copied out before Python code can run.
	matcher regex.Matcher
	cache   cache
}

func (s *session) Walk(w *object.Walker) {
	w.Add(s.matcher.Size())
	s.cache.walk(w)
}

// compileWithLimit reads the arguments of split, sub or subn: the required
// ones, the limit and the flags by keyword, then the same two by position.
func compileWithLimit(t *object.Thread, function, limitName string, a []object.Value, required int) (*pattern, object.Value, error) {
	options, positional := [2]object.Value(a[required:]), a[required+2:]
	for i, v := range positional {
		if i == len(options) {
			return nil, v, object.TypeErrorf("%s() takes from %d to %d positional arguments but %d were given",
				function, required, required+len(options), required+len(positional))
		}
		if options[i].Present() {
			return nil, v, object.TypeErrorf("%s() got multiple values for argument '%s'", function, [...]string{limitName, "flags"}[i])
		}
		options[i] = v
	}
	if len(positional) > 0 {
		if err := t.Warn(object.DeprecationWarning, "'"+limitName+"' is passed as positional argument"); err != nil {
			return nil, object.Value{}, err
		}
	}
	p, err := compile(t, a[0], options[1].Or(object.Int(0)))
	return p, options[0].Or(object.Int(0)), err
}

func escape(t *object.Thread, a []object.Value) (object.Value, error) {
	text, bytes, err := textOf(t, a[0])
	if err != nil {
		return object.Value{}, err
	}
	out := t.NewBuilder()
	for {
		i := strings.IndexAny(text, "\t\n\v\f\r #$&()*+-.?[\\]^{|}~")
		if i < 0 {
			out.WriteString(text)
			return finish(&out, bytes)
		}
		if err := t.Spend(1 + i/8); err != nil {
			return object.Value{}, err
		}
		out.WriteString(text[:i])
		out.Byte('\\')
		out.Byte(text[i])
		text = text[i+1:]
	}
}

// textOf returns the content of a str or a bytes-like object, and which it is.
func textOf(t *object.Thread, v object.Value) (text string, bytes bool, err error) {
	if s, ok := object.As[*object.Str](v); ok {
		return s.String(), false, nil
	}
	if !object.IsBytesLike(v) {
		return "", false, object.TypeErrorf("decoding to str: need a bytes-like object, %s found", v.TypeName())
	}
	text, err = t.BytesOf(v)
	return text, true, err
}

func finish(out *object.Builder, bytes bool) (object.Value, error) {
	if bytes {
		return out.Bytes()
	}
	return out.Str()
}
