package builtins

import (
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

func init() {
	object.StopIteration.Define(defineStopIteration)
	object.SystemExit.Define(defineSystemExit)
	object.ImportError.Define(defineImportError)
	object.NameError.Define(func(d *object.TypeDef) { defineKeywordFields(d, "name") })
	object.AttributeError.Define(defineAttributeError)
	object.SyntaxError.Define(defineSyntaxError)
	object.OSError.Define(defineOSError)
}

// exceptionLayout returns the nearest built-in ancestor that has fields of its own.
func exceptionLayout(typ *object.Type) *object.Type {
	for _, base := range typ.MRO {
		switch base {
		case object.StopIteration, object.SystemExit, object.ImportError, object.NameError, object.AttributeError, object.SyntaxError,
			object.OSError, object.BaseExceptionGroup, object.UnicodeDecodeError, object.UnicodeEncodeError, object.UnicodeTranslateError:
			return base
		}
	}
	return object.BaseException
}

// argumentField returns a field that __init__ takes from the argument at a position.
// An exception that Go code made has not been through __init__.
func argumentField(e *object.Exception, name string, position int) value {
	v := e.Field(name)
	if v.Absent() && position >= 0 && position < len(e.Args.Items) && !e.Type().IsClass() {
		return e.Args.Items[position]
	}
	return v.Or(object.None)
}

// defineField adds an attribute that is None until it is set; position is as for argumentField, or -1.
func defineField(d *object.TypeDef, name string, position int) {
	d.GetSet(name, func(_ *thread, self value) (value, error) {
		return argumentField(exceptionSelf(self), name, position), nil
	}, func(_ *thread, self, v value) error {
		if position >= 0 {
			v = v.Or(object.None)
		}
		setField(exceptionSelf(self), name, v)
		return nil
	})
}

func setField(e *object.Exception, name string, v value) { _ = e.With(name, v) }

// defineFieldInit adds an __init__ that stores its positional arguments, and then lets fill set the fields.
func defineFieldInit(d *object.TypeDef, fill func(t *thread, e *object.Exception, args []value) error) {
	d.Method("__init__(self, /, *args, **kwargs)", func(t *thread, a []value) (value, error) {
		e, err := exceptionInit(t, a)
		if err == nil {
			err = fill(t, e, e.Args.Items)
		}
		return object.None, err
	})
}

func firstOrNone(args []value) value {
	if len(args) == 0 {
		return object.None
	}
	return args[0]
}

func defineStopIteration(d *object.TypeDef) {
	defineField(d, "value", 0)
	defineFieldInit(d, func(_ *thread, e *object.Exception, args []value) error {
		setField(e, "value", firstOrNone(args))
		return nil
	})
}

func defineSystemExit(d *object.TypeDef) {
	defineField(d, "code", 0)
	defineFieldInit(d, func(_ *thread, e *object.Exception, args []value) error {
		code := firstOrNone(args)
		if len(args) > 1 {
			code = object.Ref(e.Args)
		}
		setField(e, "code", code)
		return nil
	})
}

// defineKeywordFields adds fields that __init__ takes by keyword only.
func defineKeywordFields(d *object.TypeDef, names ...string) {
	for _, name := range names {
		defineField(d, name, -1)
	}
	isImport := d.Type() == object.ImportError
	d.Method("__init__(self, /, *args, "+strings.Join(names, "=?, ")+"=?)", func(t *thread, a []value) (value, error) {
		e, args := exceptionSelf(a[0]), a[1+len(names):]
		exceptionStoreArgs(t, e, args)
		for i, name := range names {
			setField(e, name, a[1+i])
		}
		if isImport && len(args) == 1 {
			setField(e, "msg", args[0])
		} else if isImport {
			setField(e, "msg", object.None)
		}
		return object.None, nil
	})
}

func defineImportError(d *object.TypeDef) {
	defineField(d, "msg", 0)
	defineKeywordFields(d, "name", "path", "name_from")
	d.Method("__str__(self, /)", func(t *thread, a []value) (value, error) {
		if msg := exceptionSelf(a[0]).Field("msg"); msg.Present() && msg.Type() == object.StrType {
			return msg, nil
		}
		return exceptionStr(t, a)
	})
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		e := exceptionSelf(a[0])
		return exceptionRecipe(t, e, object.Ref(e.Args), "name", "path", "name_from")
	})
}

func defineAttributeError(d *object.TypeDef) {
	defineKeywordFields(d, "name", "obj")
	state := func(t *thread, a []value) (value, error) {
		e := exceptionSelf(a[0])
		state, err := exceptionState(t, e, "name")
		if err != nil {
			return value{}, err
		}
		if state == nil {
			state = t.NewDict()
		}
		return object.Ref(state), state.SetName(t, "args", object.Ref(e.Args))
	}
	d.Method("__getstate__(self, /)", state)
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		saved, err := state(t, a)
		return t.NewTuple(object.Ref(a[0].Type()), object.Ref(exceptionSelf(a[0]).Args), saved), err
	})
}

var syntaxErrorFields = [...]string{"filename", "lineno", "offset", "text", "end_lineno", "end_offset", "_metadata"}

func defineSyntaxError(d *object.TypeDef) {
	defineField(d, "msg", 0)
	defineField(d, "print_file_and_line", -1)
	for _, name := range syntaxErrorFields {
		defineField(d, name, -1)
	}
	defineFieldInit(d, syntaxErrorInit)
	d.Method("__str__(self, /)", syntaxErrorStr)
}

func syntaxErrorInit(t *thread, e *object.Exception, args []value) error {
	setField(e, "msg", firstOrNone(args))
	if len(args) != 2 {
		return nil
	}
	details, err := t.ToTuple(args[1])
	if err != nil {
		return err
	}
	switch n := len(details.Items); {
	case n < 4:
		return object.TypeErrorf("function takes at least 4 arguments (%d given)", n)
	case n > len(syntaxErrorFields):
		return object.TypeErrorf("function takes at most 7 arguments (%d given)", n)
	case n == 5:
		return object.TypeErrorf("end_offset must be provided when end_lineno is provided")
	}
	for i, name := range syntaxErrorFields {
		setField(e, name, firstOrNone(details.Items[min(i, len(details.Items)):]))
	}
	return nil
}

func writeStrOf(t *thread, b *object.Builder, v value) {
	if b.Err() != nil {
		return
	}
	if s, err := t.Str(v); err != nil {
		b.Fail(err)
	} else {
		b.WriteString(s.String())
	}
}

func syntaxErrorStr(t *thread, a []value) (value, error) {
	e := exceptionSelf(a[0])
	b := t.NewBuilder()
	writeStrOf(t, &b, argumentField(e, "msg", 0))
	path, hasFile := object.As[*object.Str](e.Field("filename"))
	line := e.Field("lineno")
	if !hasFile && !line.IsSmallInt() {
		return b.Str()
	}
	b.WriteString(" (")
	if hasFile {
		b.WriteString(path.String()[strings.LastIndexByte(path.String(), '/')+1:])
	}
	if line.IsSmallInt() {
		if hasFile {
			b.WriteString(", ")
		}
		b.WriteString("line ")
		b.Int(line.SmallInt())
	}
	b.Byte(')')
	return b.Str()
}

func defineOSError(d *object.TypeDef) {
	d.New("(cls, /, *args, **kwargs)", osErrorNew)
	d.Method("__init__(self, /, *args, **kwargs)", func(t *thread, a []value) (value, error) {
		if !osErrorFillsInInit(t, a[0].Type()) {
			return object.None, nil
		}
		e, err := exceptionInit(t, a)
		if err == nil {
			err = osErrorFill(t, e)
		}
		return object.None, err
	})
	d.Method("__str__(self, /)", osErrorStr)
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		e := exceptionSelf(a[0])
		args := slices.Clip(e.Args.Items)
		if filename := e.Field("filename"); len(args) == 2 && filename.Present() {
			if args = append(args, filename); e.Field("filename2").Present() {
				args = append(args, object.None, e.Field("filename2"))
			}
		}
		return exceptionRecipe(t, e, t.NewTuple(args...))
	})
	for _, name := range [...]string{"errno", "strerror", "filename", "filename2"} {
		defineField(d, name, -1)
	}
	const written = "characters_written"
	d.GetSet(written, func(_ *thread, self value) (value, error) {
		if n := exceptionSelf(self).Field(written); n.Present() {
			return n, nil
		}
		return value{}, object.AttributeErrorf(written)
	}, func(t *thread, self, v value) (err error) {
		e := exceptionSelf(self)
		if v.Present() {
			v, err = t.Index(v)
		} else if e.Field(written).Absent() {
			err = object.AttributeErrorf(written)
		}
		if err == nil {
			setField(e, written, v)
		}
		return err
	})
}

// osErrorFillsInInit reports whether a class has its own __init__ but not __new__, so that its arguments are not OSError's.
func osErrorFillsInInit(t *thread, class *object.Type) bool {
	return !t.Inherits(class, object.NameInit, object.OSError) && t.Inherits(class, object.NameNew, object.OSError)
}

func osErrorNew(t *thread, a []value) (value, error) {
	class, args := typeSelf(a[0]), a[2:]
	if osErrorFillsInInit(t, class) {
		return object.Ref(newException(t, class, nil)), nil
	}
	if a[1].Present() {
		return value{}, object.TypeErrorf("%s() takes no keyword arguments", class.MessageName())
	}
	if class == object.OSError && len(args) >= 2 && len(args) <= 5 {
		if errno, ok := args[0].AsInt(); ok && errno.IsSmallInt() {
			class = object.OSErrorType(int(errno.SmallInt()))
		}
	}
	e := newException(t, class, args)
	return object.Ref(e), osErrorFill(t, e)
}

func osErrorFill(t *thread, e *object.Exception) error {
	args := e.Args.Items
	if len(args) < 2 || len(args) > 5 {
		return nil
	}
	setField(e, "errno", args[0])
	setField(e, "strerror", args[1])
	if len(args) == 2 || args[2].IsNone() {
		return nil
	}
	if e.Type() == object.BlockingIOError && t.HasIndex(args[2]) {
		written, err := t.Index(args[2])
		setField(e, "characters_written", written)
		return err
	}
	setField(e, "filename", args[2])
	if len(args) == 5 && !args[4].IsNone() {
		setField(e, "filename2", args[4])
	}
	exceptionStoreArgs(t, e, args[:2])
	return nil
}

func osErrorStr(t *thread, a []value) (value, error) {
	e := exceptionSelf(a[0])
	errno, description, filename := e.Field("errno"), e.Field("strerror"), e.Field("filename")
	if filename.Absent() && (errno.Absent() || description.Absent()) {
		return exceptionStr(t, a)
	}
	b := t.NewBuilder()
	b.WriteString("[Errno ")
	writeStrOf(t, &b, errno.Or(object.None))
	b.WriteString("] ")
	writeStrOf(t, &b, description.Or(object.None))
	if filename.Present() {
		b.WriteString(": ")
		b.Repr(filename)
		if second := e.Field("filename2"); second.Present() {
			b.WriteString(" -> ")
			b.Repr(second)
		}
	}
	return b.Str()
}
