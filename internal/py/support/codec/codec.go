// Package codec converts between str and bytes, at once or piece by piece, with Python's error handlers.
package codec

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// Codec is a text encoding. It is shared by all sessions.
type Codec struct {
	// Name is what codecs.lookup reports.
	Name string
	// label is the encoding's name in a UnicodeError.
	label  string
	encode func(*encoding)
	decode func(*decoding)
	// unit is the size of a code unit in UTF-8, UTF-16 and UTF-32, and 0 in the others.
	unit int
	// asciiCompatible codecs leave ASCII as it is, in both directions.
	asciiCompatible bool
	// marked codecs start with a byte order mark.
	marked    bool
	bigEndian bool
	// unshift ends a text. It is nil unless the meaning of bytes depends on earlier ones.
	unshift func(*encoding)
}

// Shifts reports whether the codec's encoders and decoders use their Shift.
func (c *Codec) Shifts() bool { return c.unshift != nil }

// Encoder encodes a text that comes in pieces.
type Encoder struct {
	Codec  *Codec
	Errors string
	// Started is set once the byte order mark, if there is one, has been written.
	Started bool
	Shift   Shift
	// Final is set if the next piece is the last.
	Final bool
}

// Decoder decodes bytes that come in pieces. A copy of it is a snapshot of its state.
type Decoder struct {
	Codec  *Codec
	Errors string
	// Pending is the start of a character that the next piece will complete.
	Pending string
	// Started is set once the place of the byte order mark has been read, and BigEndian is what it said.
	Started, BigEndian bool
	// Whole input may lack the byte order mark of UTF-16 or UTF-32, which a stream must have.
	Whole bool
	Shift Shift
}

// Encode returns the bytes of the next piece.
func (e *Encoder) Encode(t *object.Thread, s *object.Str) (string, error) {
	c := e.Codec
	marks := c.marked && !e.Started
	e.Started = true
	if c.unit == 1 && !marks && !hasSurrogate(s) || c.asciiCompatible && !marks && s.IsASCII() {
		return s.String(), t.SpendBytes(len(s.String()))
	}
	run := encoding{conversion: conversion{t: t, codec: c, errors: e.Errors, label: c.label, in: s.String(), shift: e.Shift, out: t.NewBuilder()}, source: s}
	if marks {
		run.writeUnicode(byteOrderMark)
	}
	c.encode(&run)
	if e.Final && c.Shifts() {
		c.unshift(&run)
	}
	if run.out.Err() == nil {
		e.Shift = run.shift // the bytes of a piece that fails are never written
	}
	return run.out.Text()
}

// Decode returns the text of the next piece, which may share data's memory. final says that no more will come.
func (d *Decoder) Decode(t *object.Thread, data string, final bool) (string, error) {
	c := d.Codec
	if d.Pending != "" {
		if err := t.Reserve(len(d.Pending) + len(data)); err != nil {
			return "", err
		}
		data = d.Pending + data
	}
	if err := t.Spend(len(data) >> 3); err != nil {
		return "", err
	}
	run := decoding{conversion: conversion{t: t, codec: c, errors: d.Errors, label: c.label, in: data, shift: d.Shift}, final: final, bigEndian: c.bigEndian}
	if c.marked && !d.readMark(&run) {
		d.Pending = data
		return "", nil
	}
	if rest := run.in[run.at:]; c.unit == 1 && isUTF8(rest) || c.asciiCompatible && object.IsASCII(rest) {
		d.Pending = ""
		return rest, nil
	}
	run.out = t.NewBuilder()
	c.decode(&run)
	if run.lacksMark && run.out.Err() == nil {
		if d.Started = false; run.at >= c.unit {
			run.at, run.label = 0, c.label
			run.out.Fail(run.exception(c.unit, "Stream does not start with BOM"))
		}
	}
	text, err := run.out.Text()
	if err == nil {
		d.Pending, d.Shift = strings.Clone(run.in[run.at:]), run.shift
	}
	return text, err
}

// Encode is str.encode.
func Encode(t *object.Thread, s *object.Str, encoding, errors string) (object.Value, error) {
	c := Find(encoding)
	if c == nil {
		return throughRegistry(t, "_encode_text", object.Ref(s), encoding, errors)
	}
	e := Encoder{Codec: c, Errors: errors, Final: true}
	data, err := e.Encode(t, s)
	if err != nil {
		return object.Value{}, err
	}
	return t.NewBytes(data), nil
}

// Decode is bytes.decode.
func Decode(t *object.Thread, data, encoding, errors string) (object.Value, error) {
	c := Find(encoding)
	switch {
	case data == "":
		return object.Ref(object.EmptyStr), nil
	case c == nil:
		return throughRegistry(t, "_decode_text", t.NewBytes(data), encoding, errors)
	}
	d := Decoder{Codec: c, Errors: errors, Whole: true}
	text, err := d.Decode(t, data, true)
	if err != nil {
		return object.Value{}, err
	}
	return t.NewStr(text), nil
}

// throughRegistry leaves a name that is not native to the codecs module, where scripts register their own.
func throughRegistry(t *object.Thread, function string, input object.Value, encoding, errors string) (object.Value, error) {
	convert, err := t.ImportFrom("codecs", function)
	if err != nil {
		return object.Value{}, err
	}
	return t.Call(convert, input, t.NewStr(encoding), t.NewStr(errors))
}

// conversion is one run of a codec, which has read in up to offset at. A failure is kept in out.
type conversion struct {
	t             *object.Thread
	codec         *Codec
	errors, label string
	in            string
	at            int
	shift         Shift
	out           object.Builder
}

// more reports whether input remains and nothing has failed.
func (c *conversion) more() bool {
	if err := c.t.Tick(); err != nil {
		c.out.Fail(err)
	}
	return c.at < len(c.in) && c.out.Err() == nil
}

// copyASCII passes on the ASCII characters that come next, and reports whether others follow.
func (c *conversion) copyASCII() bool {
	if !c.more() {
		return false
	}
	start := c.at
	for c.at < len(c.in) && c.in[c.at] < 0x80 {
		c.at++
	}
	c.t.Owe((c.at - start) >> 4)
	c.out.WriteString(c.in[start:c.at])
	return c.at < len(c.in)
}

type encoding struct {
	conversion
	source *object.Str
	// replacing is set while a handler's replacement is encoded, and refused if that failed.
	replacing, refused bool
}

type decoding struct {
	conversion
	final, bigEndian, lacksMark bool
}
