package io

import (
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/osfile"
)

var openFunction = sync.OnceValue(func() value {
	f := object.NewBuiltin("open(file, mode='r', buffering=-1, encoding=None, errors=None, newline=None, closefd=True, opener=None)", open)
	f.Module, f.Doc = "_io", "Open a file and return a stream. /workspace and /tmp are writable."
	return object.Ref(f)
})

func init() { builtins.Extend(func(d *object.ModuleDef) { d.Value("open", openFunction()) }) }

// openMode is the mode and the related arguments of open, checked.
type openMode struct {
	raw            string // the mode without "t"
	binary, update bool
	buffering      int
}

func parseOpenMode(t *thread, a []value) (m openMode, err error) {
	mode, err := object.StrArgument("open() argument 'mode'", a[1], "")
	if err != nil {
		return m, err
	}
	if m.buffering, err = t.ToInt(a[2]); err != nil {
		return m, err
	}
	if err := checkTextArguments("open", a[3], a[4], a[5]); err != nil {
		return m, err
	}
	kinds := 0
	for i, c := range mode {
		if !strings.ContainsRune("rwxabt+", c) || strings.ContainsRune(mode[:i], c) {
			return m, object.ValueErrorf("invalid mode: '%.200s'", mode)
		}
		if strings.ContainsRune("rwxa", c) {
			kinds++
		}
	}
	m.raw, m.binary, m.update = strings.Replace(mode, "t", "", 1), strings.Contains(mode, "b"), strings.Contains(mode, "+")
	complaint := ""
	switch {
	case m.binary && m.raw != mode:
		complaint = "can't have text and binary mode at once"
	case kinds > 1:
		complaint = "must have exactly one of create/read/write/append mode"
	case m.binary && a[3].Given():
		complaint = "binary mode doesn't take an encoding argument"
	case m.binary && a[4].Given():
		complaint = "binary mode doesn't take an errors argument"
	case m.binary && a[5].Given():
		complaint = "binary mode doesn't take a newline argument"
	case !m.binary && m.buffering == 0:
		complaint = "can't have unbuffered text I/O"
	default:
		return m, nil
	}
	return m, object.ValueErrorf("%s", complaint)
}

func open(t *thread, a []value) (value, error) {
	mode, err := parseOpenMode(t, a)
	if err != nil {
		return value{}, err
	}
	file := a[0]
	if !t.HasIndex(file) {
		if file, err = osfile.FSPath(t, file); err != nil {
			return value{}, err
		}
	}
	raw := create(t, new(fileIO), fileIOType)
	t.Keep(object.Ref(raw))
	if err := openRaw(t, object.Ref(raw), file, mode.raw, a[6], a[7]); err != nil || mode.buffering == 0 {
		return object.Ref(raw), err
	}
	if file := raw.file.Regular(); file != nil && raw.writable() && !raw.keepOpen {
		file.HoldsBack = func() bool { return t.IsNearby(raw) }
	}
	buffer := object.Ref(newBuffer(t, raw, mode))
	if mode.binary {
		return buffer, nil
	}
	options := defaultTextOptions()
	options.lineBuffering = mode.buffering == 1
	text := create(t, new(textIO), textIOType)
	if err = options.change(a[3], a[4], a[5]); err == nil {
		err = text.attach(t, buffer, options)
	}
	if err != nil {
		_, _ = t.CallMethod(object.Ref(raw), nameClose) // the first error says more
		return value{}, err
	}
	return object.Ref(text), t.SetAttr(object.Ref(text), nameMode, a[1])
}

func newBuffer(t *thread, raw *fileIO, mode openMode) *buffered {
	typ := readerType
	switch {
	case mode.update:
		typ = randomType
	case raw.writable():
		typ = writerType
	}
	b := create(t, &buffered{size: defaultBufferSize}, typ)
	if b.inner = object.Ref(raw); mode.buffering > 1 {
		b.size = mode.buffering
	}
	return b
}
