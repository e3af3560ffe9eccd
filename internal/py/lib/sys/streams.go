package sys

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/lib/io"
	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	textFileType   = object.NewType("_io.TextIOWrapper", io.TextBase, object.HasDict)
	binaryFileType = object.NewType("_io.BufferedWriter", io.BufferedBase, object.HasDict)
)

// stdin has no stream: it is always at its end.
const stdin object.Stream = 0

var streamNames = [...]string{stdin: "stdin", object.Stdout: "stdout", object.Stderr: "stderr"}

// file is a standard stream, as text or as its buffer.
type file struct {
	io.Stream
	*channel
	buffer *file
}

// channel is what a stream's text file and buffer share.
type channel struct {
	stream object.Stream
	ended  bool
	// partial is the start of a character whose other bytes have not been written yet.
	partial string
}

func newTextFile(t *object.Thread, stream object.Stream) *file {
	t.Note(200)
	c := &channel{stream: stream}
	f := &file{channel: c, buffer: &file{channel: c}}
	f.SetType(textFileType)
	f.buffer.SetType(binaryFileType)
	return f
}

func (f *file) Walk(w *object.Walker) {
	f.Instance.Walk(w)
	w.Add(40)
	object.Visit(w, f.buffer)
}

// HostStream implements builtins.HostFile.
func (f *file) HostStream() object.Stream {
	if f.ended || f.buffer == nil || f.Dict().Len() > 0 {
		return 0
	}
	return f.stream
}

func (f *file) check(writing bool) error {
	switch {
	case f.ended:
		return object.ValueErrorf("I/O operation on closed file.")
	case writing && f.stream == stdin:
		return io.Unsupported("not writable")
	case !writing && f.stream != stdin:
		return io.Unsupported("not readable")
	}
	return nil
}

func fileMethod(d *object.TypeDef, signature string, fn func(t *object.Thread, f *file, a []object.Value) (object.Value, error)) {
	d.Method(signature, func(t *object.Thread, a []object.Value) (object.Value, error) {
		return fn(t, object.Self[*file](a[0]), a[1:])
	})
}

func fileGetter(d *object.TypeDef, name string, get func(t *object.Thread, f *file) object.Value) {
	d.Getter(name, func(t *object.Thread, self object.Value) (object.Value, error) {
		return get(t, object.Self[*file](self)), nil
	})
}

func fileFact(d *object.TypeDef, name string, get func(f *file) object.Value) {
	fileMethod(d, name+"(self, /)", func(_ *object.Thread, f *file, _ []object.Value) (object.Value, error) { return get(f), nil })
}

func (f *file) mode() string {
	if f.stream == stdin {
		return "r"
	}
	return "w"
}

// defineFile adds what text and binary files share. empty is what reading returns.
func defineFile(d *object.TypeDef, empty object.Value) {
	d.New("(cls, /, *args, **kwargs)", func(_ *object.Thread, a []object.Value) (object.Value, error) {
		return object.Value{}, object.TypeErrorf("cannot create another standard stream; use io.%s", object.Self[*object.Type](a[0]).Name)
	})
	for _, name := range [...]string{"read", "readline"} {
		fileMethod(d, name+"(self, size=-1, /)", func(_ *object.Thread, f *file, _ []object.Value) (object.Value, error) {
			return empty, f.check(false)
		})
	}
	fileMethod(d, "flush(self, /)", func(_ *object.Thread, f *file, _ []object.Value) (object.Value, error) {
		return object.None, f.check(f.stream != stdin)
	})
	fileMethod(d, "close(self, /)", func(_ *object.Thread, f *file, _ []object.Value) (object.Value, error) {
		f.ended = true
		return object.None, nil
	})
	for _, name := range [...]string{"seek", "tell", "truncate"} {
		fileMethod(d, name+"(self, /, *args)", func(_ *object.Thread, _ *file, _ []object.Value) (object.Value, error) {
			return object.Value{}, io.Unsupported("underlying stream is not seekable")
		})
	}
	fileFact(d, "fileno", func(f *file) object.Value { return object.Int(int(f.stream)) })
	fileFact(d, "readable", func(f *file) object.Value { return object.Bool(f.stream == stdin) })
	fileFact(d, "writable", func(f *file) object.Value { return object.Bool(f.stream != stdin) })
	fileGetter(d, "closed", func(_ *object.Thread, f *file) object.Value { return object.Bool(f.ended) })
	fileGetter(d, "name", func(t *object.Thread, f *file) object.Value { return t.NewASCII("<" + streamNames[f.stream] + ">") })
}

func defineTextFile(d *object.TypeDef) {
	defineFile(d, object.Ref(object.EmptyStr))
	fileMethod(d, "write(self, text, /)", func(t *object.Thread, f *file, a []object.Value) (object.Value, error) {
		s, ok := object.As[*object.Str](a[0])
		if !ok {
			return object.Value{}, object.TypeErrorf("write() argument must be str, not %s", a[0].TypeName())
		}
		if err := f.check(true); err != nil {
			return object.Value{}, err
		}
		return object.Int(s.Len()), builtins.WriteHost(t, f.stream, s.String())
	})
	fileMethod(d, "reconfigure(self, /, *, encoding=None, errors=None, newline=None, line_buffering=None, write_through=None)", reconfigure)
	fileMethod(d, "__repr__(self, /)", func(t *object.Thread, f *file, _ []object.Value) (object.Value, error) {
		return t.NewASCII(fmt.Sprintf("<_io.TextIOWrapper name='<%s>' mode='%s' encoding='utf-8'>", streamNames[f.stream], f.mode())), nil
	})
	fileFact(d, "detach", func(f *file) object.Value { return object.Ref(f.buffer) })
	fileGetter(d, "buffer", func(_ *object.Thread, f *file) object.Value { return object.Ref(f.buffer) })
	fileGetter(d, "mode", func(t *object.Thread, f *file) object.Value { return t.NewASCII(f.mode()) })
	fileGetter(d, "errors", func(t *object.Thread, f *file) object.Value {
		if f.stream == object.Stderr {
			return t.NewASCII("backslashreplace")
		}
		return t.NewASCII("strict")
	})
	d.Value("encoding", text("utf-8"))
	d.Value("newlines", object.None)
	d.Value("line_buffering", object.False)
	d.Value("write_through", object.True)
}

func reconfigure(t *object.Thread, _ *file, a []object.Value) (object.Value, error) {
	if a[0].IsNone() {
		return object.None, nil
	}
	name, err := t.Str(a[0])
	if err == nil && !strings.EqualFold(strings.NewReplacer("-", "", "_", "").Replace(name.String()), "utf8") {
		err = io.Unsupported("the standard streams are always UTF-8")
	}
	return object.None, err
}

func defineBinaryFile(d *object.TypeDef) {
	defineFile(d, object.Ref(object.StaticBytes("")))
	fileGetter(d, "mode", func(t *object.Thread, f *file) object.Value { return t.NewASCII(f.mode() + "b") })
	fileMethod(d, "write(self, buffer, /)", func(t *object.Thread, f *file, a []object.Value) (object.Value, error) {
		data, err := t.BytesOf(a[0])
		if err == nil {
			err = f.check(true)
		}
		if err == nil {
			err = t.Reserve(4 * len(data))
		}
		if err != nil {
			return object.Value{}, err
		}
		return object.Int(len(data)), builtins.WriteHost(t, f.stream, f.decode(data))
	})
}

// decode makes text of bytes, and holds back a character that they end in the middle of.
func (c *channel) decode(data string) string {
	data = c.partial + data
	last := max(len(data)-1, 0)
	for last > 0 && last > len(data)-utf8.UTFMax && !utf8.RuneStart(data[last]) {
		last--
	}
	if c.partial = ""; !utf8.FullRuneInString(data[last:]) {
		data, c.partial = data[:last], strings.Clone(data[last:])
	}
	return strings.ToValidUTF8(data, "\uFFFD")
}
