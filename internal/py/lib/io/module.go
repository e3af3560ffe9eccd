// Package io is the io module and the built-in function open.
//
// Without reference counting, nothing flushes a file that a script drops. So no
// layer here holds back what is written to a real file: package vfs does the
// buffering, and can flush all of it whenever something could see the file.
package io

import (
	_ "embed"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

const defaultBufferSize = 128 << 10

// The values of whence.
const (
	seekSet = iota
	seekCurrent
	seekEnd
)

var unsupportedOperation = object.NewExceptionType("io.UnsupportedOperation", object.OSError, object.ValueError)

// Unsupported makes an io.UnsupportedOperation.
func Unsupported(what string) error { return object.Errorf(unsupportedOperation, "%s", what) }

//go:embed adapters.py
var adaptersSource string

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: "io", Define: defineModule}, &object.ModuleSpec{Name: "_io_adapters", Source: adaptersSource})
}

func defineModule(d *object.ModuleDef) {
	d.Doc("Streams of text and bytes, in files and in memory.")
	d.Type(ioBaseType, rawBaseType, BufferedBase, TextBase, stringIOType, bytesIOType,
		fileIOType, readerType, writerType, randomType, textIOType, unsupportedOperation, object.BlockingIOError)
	d.Forward("_io_adapters", "BufferedRWPair", "IncrementalNewlineDecoder", "Reader", "Writer")
	d.Value("open", openFunction())
	d.Func("open_code(path)", func(t *thread, a []value) (value, error) { return t.Call(openFunction(), a[0], t.NewASCII("rb")) })
	d.Value("DEFAULT_BUFFER_SIZE", object.Int(defaultBufferSize))
	d.Value("SEEK_SET", object.Int(seekSet))
	d.Value("SEEK_CUR", object.Int(seekCurrent))
	d.Value("SEEK_END", object.Int(seekEnd))
	d.Func("text_encoding(encoding, stacklevel=2, /)", func(t *thread, a []value) (value, error) {
		if a[0].IsNone() {
			return t.NewASCII("utf-8"), nil
		}
		return a[0], nil
	})
}
