package builtins

import (
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/osfile"
)

func init() {
	groups = append(groups, defineConsole)
	quitterType.Define(defineQuitter)
}

var (
	consoleSys      = object.StaticStr("sys")
	consoleStdout   = object.StaticStr("stdout")
	consoleStdin    = object.StaticStr("stdin")
	consoleWrite    = object.StaticStr("write")
	consoleFlush    = object.StaticStr("flush")
	consoleReadLine = object.StaticStr("readline")
	consoleEncode   = object.StaticStr("encode")
	consoleSpace    = object.StaticStr(" ")
	consoleNewline  = object.StaticStr("\n")
)

func defineConsole(d *object.ModuleDef) {
	d.Func(`print(*args, sep=' ', end='\n', file=None, flush=False)`, consolePrint)
	d.Func("input(prompt='', /)", consoleInput)
	d.Func("breakpoint(*args, **kwargs)", func(*thread, []value) (value, error) {
		return value{}, object.RuntimeErrorf("breakpoint() is not supported: there is no debugger here; print the values instead")
	})
	for _, name := range [...]string{"exit", "quit"} {
		q := &quitter{name: name}
		q.Freeze()
		d.Value(name, object.Ref(q))
	}
}

// HostFile is a file object that print may bypass, such as the original sys.stdout.
type HostFile interface {
	object.Object
	// HostStream returns the stream that writing goes straight to, or 0 if the file's write method must be called.
	HostStream() object.Stream
}

// WriteHost sends a str's text to an output stream. A lone surrogate is an error on stdout, and is escaped on stderr.
func WriteHost(t *thread, stream object.Stream, text string) error {
	if err := t.SpendBytes(len(text)); err != nil || text == "" {
		return err
	}
	if !utf8.ValidString(text) {
		handler := "strict"
		if stream == object.Stderr {
			handler = "backslashreplace"
		}
		encoded, err := t.CallMethod(t.NewStr(text), consoleEncode, t.NewASCII("utf-8"), t.NewASCII(handler))
		if err != nil {
			return err
		}
		text = object.Self[*object.Bytes](encoded).String()
	}
	return osfile.WriteStandard(t, stream, text)
}

// consoleFile returns sys.stdout or sys.stdin, or absent if sys has not been imported.
func consoleFile(t *thread, name *object.Str) (value, error) {
	sys, ok := t.Modules.GetStr(consoleSys).Object().(*object.Module)
	if !ok {
		return value{}, nil
	}
	file := sys.Dict().GetStr(name)
	if file.Absent() {
		return file, object.RuntimeErrorf("lost sys.%s", name)
	}
	return file, nil
}

func consoleText(v value, name string, fallback *object.Str) (*object.Str, error) {
	if v.IsNone() {
		return fallback, nil
	}
	s, ok := object.As[*object.Str](v)
	if !ok {
		return nil, object.TypeErrorf("%s must be None or a string, not %s", name, v.TypeName())
	}
	return s, nil
}

func consolePrint(t *thread, a []value) (value, error) {
	flush, err := t.Truth(a[3])
	if err != nil {
		return value{}, err
	}
	sep, err := consoleText(a[0], "sep", consoleSpace)
	if err != nil {
		return value{}, err
	}
	end, err := consoleText(a[1], "end", consoleNewline)
	if err != nil {
		return value{}, err
	}
	return object.None, consoleOutput(t, a[2], a[4:], sep, end, flush)
}

func consoleOutput(t *thread, file value, args []value, sep, end *object.Str, flush bool) (err error) {
	if file.IsNone() {
		if file, err = consoleFile(t, consoleStdout); err != nil || file.IsNone() {
			return err
		}
		t.Keep(file)
	}
	if file.Absent() {
		return consolePrintToHost(t, object.Stdout, args, sep, end)
	}
	if f, ok := file.Object().(HostFile); ok && f.HostStream() != 0 {
		return consolePrintToHost(t, f.HostStream(), args, sep, end)
	}
	for i, arg := range args {
		if i > 0 {
			if _, err := t.CallMethod(file, consoleWrite, object.Ref(sep)); err != nil {
				return err
			}
		}
		text, err := t.Str(arg)
		if err != nil {
			return err
		}
		if _, err := t.CallMethod(file, consoleWrite, object.Ref(text)); err != nil {
			return err
		}
	}
	if _, err = t.CallMethod(file, consoleWrite, object.Ref(end)); err == nil && flush {
		_, err = t.CallMethod(file, consoleFlush)
	}
	return err
}

// consolePrintToHost joins short plain pieces into one write. It sends what it
// has before any conversion that could itself print, or fail.
func consolePrintToHost(t *thread, stream object.Stream, args []value, sep, end *object.Str) error {
	var room [256]byte
	pending := room[:0]
	send := func() error {
		text := string(pending)
		pending = pending[:0]
		return WriteHost(t, stream, text)
	}
	write := func(s *object.Str) error {
		text := s.String()
		if len(text) <= cap(pending)-len(pending) && (s.IsASCII() || utf8.ValidString(text)) {
			pending = append(pending, text...)
			return t.Tick()
		}
		if err := send(); err != nil {
			return err
		}
		return WriteHost(t, stream, text)
	}
	for i, arg := range args {
		if i > 0 {
			if err := write(sep); err != nil {
				return err
			}
		}
		if _, isStr := arg.Object().(*object.Str); !isStr && !arg.IsSmallInt() && !arg.IsFloat() {
			if err := send(); err != nil {
				return err
			}
		}
		text, err := t.Str(arg)
		if err == nil {
			err = write(text)
		}
		if err != nil {
			return err
		}
	}
	if err := write(end); err != nil {
		return err
	}
	return send()
}

// consoleInput reads from sys.stdin, which is empty unless the script has replaced it.
func consoleInput(t *thread, a []value) (value, error) {
	if err := consoleOutput(t, object.None, a, object.EmptyStr, object.EmptyStr, false); err != nil {
		return value{}, err
	}
	file, err := consoleFile(t, consoleStdin)
	line := object.Ref(object.EmptyStr)
	if file.Present() {
		line, err = t.CallMethod(file, consoleReadLine)
	}
	if err != nil {
		return value{}, err
	}
	s, ok := object.As[*object.Str](line)
	if !ok {
		return value{}, object.TypeErrorf("object.readline() returned non-string")
	}
	text := s.String()
	switch {
	case text == "":
		return value{}, object.Errorf(object.EOFError, "EOF when reading a line")
	case text[len(text)-1] == '\n':
		return t.Substring(s, 0, len(text)-1), nil
	}
	return line, nil
}

var quitterType = object.NewType("_sitebuiltins.Quitter", nil, 0)

// quitter is exit or quit.
type quitter struct {
	object.Header
	name string
}

func (*quitter) Type() *object.Type  { return quitterType }
func (*quitter) Walk(*object.Walker) {}

func defineQuitter(d *object.TypeDef) {
	d.Method("__call__(self, /, code=None)", func(t *thread, a []value) (value, error) {
		return value{}, t.Raise(object.Ref(object.SystemExit), a[1])
	})
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		return t.NewASCII("Use " + object.Self[*quitter](a[0]).name + "() or Ctrl-D (i.e. EOF) to exit"), nil
	})
}
