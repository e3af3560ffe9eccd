package object

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// Exception is an instance of BaseException or any subclass, and the Go error that carries it.
type Exception struct {
	Instance
	Args            *Tuple
	Traceback       *Traceback
	Cause           *Exception
	Context         *Exception
	SuppressContext bool
	// Chained is set once the context of the current raise has been recorded.
	Chained bool

	fields []exceptionField
}

// exceptionField is an attribute that a built-in exception keeps outside __dict__, such as errno.
type exceptionField struct {
	name  string
	value Value
}

// ExceptionSize is what a new exception with a short message takes.
const ExceptionSize = 256

// NewSize is what raising the exception should note: native code makes messages, which may quote a long value, without the budget.
func (e *Exception) NewSize() int {
	if len(e.Args.Items) > 0 {
		if message, ok := e.Args.Items[0].ref.(*Str); ok {
			return ExceptionSize + len(message.s)
		}
	}
	return ExceptionSize
}

// NewException makes an exception without calling __init__.
func NewException(typ *Type, args ...Value) *Exception {
	return &Exception{Instance: Instance{typ: typ}, Args: TupleOf(args...)}
}

// maxQuoted bounds each text in a message, which is built without the budget.
const maxQuoted = 1 << 18

// JoinQuoted is strings.Join for a message: it stops where Errorf would cut the text off.
func JoinQuoted(texts []string, separator string) string {
	var b strings.Builder
	for i, text := range texts {
		if b.Len() > maxQuoted {
			break
		}
		if i > 0 {
			b.WriteString(separator)
		}
		b.WriteString(text[:min(len(text), maxQuoted+1)])
	}
	return b.String()
}

// Errorf makes an exception with a message.
func Errorf(typ *Type, format string, args ...any) *Exception {
	for i, arg := range args {
		text, _ := arg.(string)
		if s, ok := arg.(*Str); ok && s != nil {
			text = s.s
		}
		if len(text) > maxQuoted {
			args[i] = text[:maxQuoted] + "..."
		}
	}
	message, ok := fillPlainly(format, args)
	if !ok {
		message = fmt.Sprintf(format, args...)
	}
	if IsASCII(message) {
		return NewException(typ, Ref(&Str{s: message}))
	}
	return NewException(typ, Ref(newStr(Sanitize(message))))
}

// fillPlainly is Sprintf where every verb is %s and gets text. Scripts that convert dirty data fail often.
func fillPlainly(format string, args []any) (message string, ok bool) {
	var room [128]byte
	filled := room[:0]
	for _, arg := range args {
		text, isText := arg.(string)
		at := strings.IndexByte(format, '%')
		if !isText || at < 0 || !strings.HasPrefix(format[at:], "%s") {
			return "", false
		}
		filled, format = append(append(filled, format[:at]...), text...), format[at+len("%s"):]
	}
	switch {
	case strings.IndexByte(format, '%') >= 0:
		return "", false
	case len(args) == 0:
		return format, true
	}
	return string(append(filled, format...)), true
}

// TypeErrorf makes a TypeError.
func TypeErrorf(format string, args ...any) error { return Errorf(TypeError, format, args...) }

// ValueErrorf makes a ValueError.
func ValueErrorf(format string, args ...any) error { return Errorf(ValueError, format, args...) }

// IndexErrorf makes an IndexError.
func IndexErrorf(format string, args ...any) error { return Errorf(IndexError, format, args...) }

// OverflowErrorf makes an OverflowError.
func OverflowErrorf(format string, args ...any) error { return Errorf(OverflowError, format, args...) }

// RuntimeErrorf makes a RuntimeError.
func RuntimeErrorf(format string, args ...any) error { return Errorf(RuntimeError, format, args...) }

// AttributeErrorf makes an AttributeError.
func AttributeErrorf(format string, args ...any) error {
	return Errorf(AttributeError, format, args...)
}

// KeyErrorFor makes the KeyError of a missing key.
func KeyErrorFor(key Value) error { return NewException(KeyError, key) }

// NewStopIteration makes the StopIteration that carries a generator's result.
func NewStopIteration(value Value) *Exception {
	if value.IsNone() {
		return NewException(StopIteration)
	}
	return NewException(StopIteration, value).With("value", value)
}

// Error describes the exception for Go code, without running any Python.
func (e *Exception) Error() string {
	if len(e.Args.Items) == 1 {
		if s, ok := As[*Str](e.Args.Items[0]); ok {
			return e.typ.Name + ": " + s.s
		}
	}
	return e.typ.Name
}

// Walk implements Object.
func (e *Exception) Walk(w *Walker) {
	e.Instance.Walk(w)
	w.Add(64 + 40*cap(e.fields))
	Visit(w, e.Args)
	Visit(w, e.Traceback)
	Visit(w, e.Cause, e.Context)
	for _, f := range e.fields {
		w.Value(f.value)
	}
}

// Field returns a built-in attribute such as errno, or absent.
func (e *Exception) Field(name string) Value {
	for _, f := range e.fields {
		if f.name == name {
			return f.value
		}
	}
	return Value{}
}

// With sets a built-in attribute, and returns e.
func (e *Exception) With(name string, value Value) *Exception {
	if i := slices.IndexFunc(e.fields, func(f exceptionField) bool { return f.name == name }); i >= 0 {
		e.fields[i].value = value
	} else {
		e.fields = append(e.fields, exceptionField{name, value})
	}
	return e
}

// From records `raise e from cause`, and returns e. A nil cause is `from None`.
func (e *Exception) From(cause *Exception) *Exception {
	e.Cause, e.SuppressContext = cause, true
	return e
}

// During records that e was raised while context was being handled, and returns e.
func (e *Exception) During(t *Thread, context *Exception) *Exception {
	e.Chained = true
	if context == nil || context == e {
		return e
	}
	// Cut the chain where it would lead back to e. The slow cursor ends a loop that a script has tied.
	slow := context
	for link, n := context, 0; link.Context != nil; n++ {
		t.Owe(1)
		if link.Context == e {
			link.Context = nil
			break
		}
		if link = link.Context; link == slow {
			break
		}
		if n%2 == 1 {
			slow = slow.Context
		}
	}
	e.Context = context
	return e
}

// Catch returns the Python exception that err stands for. It returns nil if
// err is nil or a budget.Stop, which native code must pass on.
func Catch(err error) *Exception {
	if e, ok := any(err).(*Exception); ok || err == nil { // exceptions are never wrapped
		return e
	}
	if _, stopped := errors.AsType[*budget.Stop](err); stopped {
		return nil
	}
	switch {
	case errors.Is(err, budget.ErrMemory):
		return NewException(MemoryError)
	case errors.Is(err, budget.ErrDepth):
		return Errorf(RecursionError, "%v", err)
	}
	return Errorf(RuntimeError, "%v", err)
}

// Matches reports whether `except typ` would catch err.
func Matches(err error, typ *Type) bool {
	e := Catch(err)
	return e != nil && e.typ.IsSubtype(typ)
}

// Raise calls an exception type, so that its __init__ runs, and returns the instance as an error.
func (t *Thread) Raise(typ Value, args ...Value) error {
	v, err := t.Call(typ, args...)
	if err != nil {
		return err
	}
	if e, ok := v.ref.(*Exception); ok {
		return e
	}
	return TypeErrorf("calling %s should have returned an instance of BaseException, not %s", t.Describe(typ), v.TypeName())
}

// CodeInfo is what a traceback needs from a code object.
type CodeInfo interface {
	Object
	Name() string
	Filename() string
	// SourceLine returns a line of the source, without its line ending, or "".
	SourceLine(line int) string
	// IsLibrary reports whether the code is part of the standard library, not the script's own.
	IsLibrary() bool
	// VariableNames returns the local and closure variables.
	VariableNames() []string
}

// Traceback is one frame that an exception passed through; Next is nearer to the raise.
type Traceback struct {
	Header
	Line    int32
	Next    *Traceback
	Code    CodeInfo
	Globals *Dict
	// Frame is tb_frame, with the frame's variables. It is nil where they were let go.
	Frame Object
}

// TracebackSize is the size of a Traceback.
const TracebackSize = 64

// Type implements Object.
func (*Traceback) Type() *Type { return TracebackType }

// Walk implements Object.
func (tb *Traceback) Walk(w *Walker) {
	w.Add(TracebackSize)
	w.Object(tb.Code)
	w.Object(tb.Frame)
	Visit(w, tb.Next)
	Visit(w, tb.Globals)
}
