package io

import (
	"cmp"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/codec"
)

var textIOType = object.NewType("_io.TextIOWrapper", TextBase, streamFlags)

func init() { textIOType.Define(defineTextIO).Define(defineTextReading) }

var nameEncoding = object.StaticStr("encoding")

// textIO decodes and encodes a binary stream.
type textIO struct {
	layer
	textOptions
	readable, writable, seekable bool
	// readChunk is the method that reads ahead: read1, or read if there is none.
	readChunk *object.Str
	encoder   codec.Encoder
	decoder   codec.Decoder
	chunk     textChunk
	// iterating is set while next() is in use, which disables tell.
	iterating bool
}

// textOptions are what reconfigure can change.
type textOptions struct {
	codec                       *codec.Codec
	encoding, errors            string
	newlines                    newlines
	lineBuffering, writeThrough bool
}

func (x *textIO) Walk(w *object.Walker) {
	x.layer.Walk(w)
	w.Add(256 + len(x.encoding) + len(x.errors) + len(x.chunk.raw) + len(x.chunk.text))
}

func (x *textIO) checkOpen(t *thread) error {
	closed, err := x.innerClosed(t)
	if closed {
		return errClosed()
	}
	return err
}

func defineTextIO(d *object.TypeDef) {
	defineNew[textIO](d)
	defineLayer(d, "buffer", []*object.Str{nameReadable, nameWritable, nameSeekable, nameFileno, nameIsATTY}, nameClosed, nameName)
	d.Method("__init__(self, /, buffer, encoding=None, errors=None, newline=None, line_buffering=False, write_through=False)", textInit)
	d.Method("reconfigure(self, /, *, encoding=None, errors=None, newline=?, line_buffering=None, write_through=None)", textReconfigure)
	d.Method("write(self, text, /)", textWrite)
	d.Method("flush(self, /)", func(t *thread, a []value) (value, error) {
		x := object.Self[*textIO](a[0])
		if err := x.checkOpen(t); err != nil {
			return value{}, err
		}
		x.iterating = false
		return x.call(t, nameFlush)
	})
	d.Method("truncate(self, pos=None, /)", func(t *thread, a []value) (value, error) {
		if _, err := t.CallMethod(a[0], nameFlush); err != nil {
			return value{}, err
		}
		return object.Self[*textIO](a[0]).call(t, nameTruncate, a[1])
	})
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		return describe(t, a[0], "", nameName, nameMode, nameEncoding)
	})
	attribute := func(name string, get func(*thread, *textIO) value) {
		d.Getter(name, func(t *thread, self value) (value, error) { return get(t, object.Self[*textIO](self)), nil })
	}
	attribute("encoding", func(t *thread, x *textIO) value { return t.NewStr(x.encoding) })
	attribute("errors", func(t *thread, x *textIO) value { return t.NewStr(x.errors) })
	attribute("newlines", func(t *thread, x *textIO) value { return x.newlines.report(t) })
	attribute("line_buffering", func(_ *thread, x *textIO) value { return object.Bool(x.lineBuffering) })
	attribute("write_through", func(_ *thread, x *textIO) value { return object.Bool(x.writeThrough) })
}

func defaultTextOptions() textOptions {
	return textOptions{codec: codec.UTF8, encoding: "utf-8", errors: "strict"}
}

func checkOptionalStr(function, parameter string, v value) error {
	if v.Given() && !v.IsInstance(object.StrType) {
		return object.WrongArgument(function+"() argument '"+parameter+"'", "str or None", v)
	}
	return nil
}

func checkTextArguments(function string, encoding, errors, newline value) error {
	return cmp.Or(checkOptionalStr(function, "encoding", encoding),
		checkOptionalStr(function, "errors", errors), checkOptionalStr(function, "newline", newline))
}

// change applies arguments that checkTextArguments has passed. Absent and, but for newline, None change nothing.
func (o *textOptions) change(encoding, errors, newline value) (err error) {
	if newline.Present() {
		var valid bool
		if o.newlines, valid = parseNewline(newline); !valid {
			return object.ValueErrorf("illegal newline value: %.200s", o.newlines.ending)
		}
	}
	if name, ok := object.As[*object.Str](encoding); ok {
		if o.encoding, o.errors = name.String(), "strict"; o.encoding == "locale" {
			o.encoding = "UTF-8"
		}
		o.codec, err = codec.Lookup(o.encoding)
	}
	if name, ok := object.As[*object.Str](errors); ok {
		o.errors = name.String()
	}
	return err
}

// with returns the options changed by the five last arguments of __init__ or reconfigure.
func (o *textOptions) with(t *thread, function string, a []value) (textOptions, error) {
	changed := *o
	err := checkTextArguments(function, a[0], a[1], a[2])
	if err == nil {
		err = changed.change(a[0], a[1], a[2])
	}
	if err == nil && a[3].Given() {
		changed.lineBuffering, err = t.Truth(a[3])
	}
	if err == nil && a[4].Given() {
		changed.writeThrough, err = t.Truth(a[4])
	}
	return changed, err
}

func textInit(t *thread, a []value) (value, error) {
	defaults := defaultTextOptions()
	options, err := defaults.with(t, "TextIOWrapper", a[2:])
	if err != nil {
		return value{}, err
	}
	return object.None, object.Self[*textIO](a[0]).attach(t, a[1], options)
}

func (x *textIO) attach(t *thread, buffer value, options textOptions) (err error) {
	if x.readable, err = ask(t, buffer, nameReadable); err != nil {
		return err
	}
	if x.writable, err = ask(t, buffer, nameWritable); err != nil {
		return err
	}
	if x.seekable, err = ask(t, buffer, nameSeekable); err != nil {
		return err
	}
	x.readChunk = nameRead
	if t.Lookup(buffer.Type(), nameRead1).Present() {
		x.readChunk = nameRead1
	}
	x.inner = buffer
	return x.configure(t, options)
}

func (x *textIO) configure(t *thread, options textOptions) error {
	x.textOptions, x.chunk = options, textChunk{}
	x.encoder = codec.Encoder{Codec: x.codec, Errors: x.errors}
	x.decoder = codec.Decoder{Codec: x.codec, Errors: x.errors}
	if x.codec == codec.UTF8 || !x.seekable || !x.writable {
		return nil
	}
	// A byte order mark belongs only at the start.
	position, err := x.callForInt(t, nameTell)
	x.encoder.Started = position != 0
	return err
}

func textReconfigure(t *thread, a []value) (value, error) {
	x := object.Self[*textIO](a[0])
	recodes := a[1].Given() || a[2].Given() || a[3].Present()
	if recodes && x.chunk.text != "" {
		return value{}, Unsupported("It is not possible to set the encoding or newline of stream after the first read")
	}
	if _, err := t.CallMethod(a[0], nameFlush); err != nil {
		return value{}, err
	}
	options, err := x.with(t, "reconfigure", a[1:])
	switch {
	case err != nil:
	case recodes:
		err = x.configure(t, options)
	default:
		x.textOptions = options
	}
	return object.None, err
}

func textWrite(t *thread, a []value) (value, error) {
	x := object.Self[*textIO](a[0])
	text, ok := object.As[*object.Str](a[1])
	if !ok {
		return value{}, object.WrongArgument("write() argument", "str", a[1])
	}
	if err := x.checkOpen(t); err != nil {
		return value{}, err
	}
	if !x.writable {
		return value{}, Unsupported("not writable")
	}
	data, err := x.encode(t, text)
	if err != nil {
		return value{}, err
	}
	if x.chunk.raw != "" {
		x.chunk, x.decoder.Pending = textChunk{}, ""
	}
	if buffer, ok := x.inner.Object().(*buffered); ok {
		err = buffer.write(t, data)
	} else {
		_, err = x.call(t, nameWrite, t.NewBytes(data))
	}
	if err == nil && x.lineBuffering && strings.ContainsAny(text.String(), "\r\n") {
		_, err = x.call(t, nameFlush)
	}
	return object.Int(text.Len()), err
}

func (x *textIO) encode(t *thread, text *object.Str) (string, error) {
	if ending := x.newlines.ending; ending != "" && ending != "\n" {
		translated, err := x.newlines.outgoing(t, text.String())
		if err != nil {
			return "", err
		}
		text = t.MakeStr(translated)
	}
	return x.encoder.Encode(t, text)
}
