package io

import (
	"cmp"
	"math/bits"
	"sort"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/codec"
)

// textChunkSize is CPython's, since a write that follows a read lands where the chunk ends.
const textChunkSize = 8192

// textChunk is what has been decoded ahead. Its line endings are translated
// only as they are read, so that every place in it has a place in the file.
type textChunk struct {
	// raw gives text when it is decoded from the state before.
	before codec.Decoder
	raw    string
	text   string
	used   int
}

func (c *textChunk) ahead() string { return c.text[c.used:] }

func defineTextReading(d *object.TypeDef) {
	reading := func(signature string, read func(*textIO, *thread, int) (string, error)) {
		d.Method(signature, func(t *thread, a []value) (value, error) {
			x := object.Self[*textIO](a[0])
			limit, err := sizeArgument(t, a[1])
			if err == nil {
				err = x.checkReadable(t)
			}
			if err != nil {
				return value{}, err
			}
			text, err := read(x, t, limit)
			return t.NewStr(text), err
		})
	}
	reading("read(self, size=-1, /)", (*textIO).read)
	reading("readline(self, size=-1, /)", (*textIO).readLine)
	d.Method("seek(self, cookie, whence=0, /)", textSeek)
	d.Method("tell(self, /)", func(t *thread, a []value) (value, error) {
		position, err := object.Self[*textIO](a[0]).tell(t)
		return object.Int(position), err
	})
	d.Method("__next__(self, /)", func(t *thread, a []value) (value, error) {
		x := object.Self[*textIO](a[0])
		line, err := baseNext(t, a)
		x.iterating = err == nil
		return line, err
	})
}

func (x *textIO) checkReadable(t *thread) error {
	err := x.checkOpen(t)
	if err == nil && !x.readable {
		return Unsupported("not readable")
	}
	return err
}

// Next implements object.Iterator.
func (x *textIO) Next(t *thread) (value, error) {
	if err := x.checkReadable(t); err != nil {
		return value{}, err
	}
	line, err := x.readLine(t, -1)
	if x.iterating = line != ""; !x.iterating {
		return value{}, err
	}
	return t.NewStr(line), err
}

func (x *textIO) readBytes(t *thread, method *object.Str, args ...value) (string, error) {
	result, err := x.call(t, method, args...)
	if err != nil {
		return "", err
	}
	if !object.IsBytesLike(result) {
		return "", object.TypeErrorf("underlying %s() should have returned a bytes-like object, not '%s'", method, result.TypeName())
	}
	return t.BytesOf(result)
}

// fill decodes more if the chunk is used up. The chunk stays empty at the end of the stream.
func (x *textIO) fill(t *thread) error {
	defer t.CloseScope(t.OpenScope())
	for x.chunk.ahead() == "" {
		data, err := x.readBytes(t, x.readChunk, object.Int(textChunkSize))
		if err != nil {
			return err
		}
		chunk := textChunk{before: x.decoder, raw: x.decoder.Pending + data}
		chunk.before.Pending = ""
		if chunk.text, err = x.decoder.Decode(t, data, data == ""); err != nil {
			return err
		}
		if x.chunk = chunk; data == "" {
			break
		}
	}
	return nil
}

// take hands out size bytes of the chunk, without copying them.
func (x *textIO) take(size int) string {
	x.chunk.used += size
	return x.chunk.text[x.chunk.used-size : x.chunk.used]
}

// finishPair takes the "\n" that follows part, if part ends with "\r".
func (x *textIO) finishPair(t *thread, part string) (string, error) {
	if !strings.HasSuffix(part, "\r") {
		return part, nil
	}
	err := x.fill(t)
	if strings.HasPrefix(x.chunk.ahead(), "\n") {
		part += x.take(1)
	}
	return part, err
}

func (x *textIO) read(t *thread, limit int) (string, error) {
	if limit < 0 {
		return x.readAll(t)
	}
	text := t.NewBuilder()
	for limit > 0 && text.Err() == nil {
		if text.Fail(x.fill(t)); x.chunk.ahead() == "" {
			break
		}
		size, count := skipCharacters(x.chunk.ahead(), limit)
		part := x.take(size)
		if x.newlines.translate {
			var err error
			part, err = x.finishPair(t, part)
			text.Fail(err)
		}
		part = x.newlines.incoming(part)
		limit -= count - (size - len(part))
		text.WriteString(part)
	}
	return text.Text()
}

func (x *textIO) readAll(t *thread) (string, error) {
	data, err := x.readBytes(t, nameRead)
	if err != nil {
		return "", err
	}
	text, err := x.decoder.Decode(t, data, true)
	if err != nil {
		return "", err
	}
	if ahead := x.chunk.ahead(); ahead != "" {
		if err := t.Charge(len(ahead) + len(text)); err != nil {
			return "", err
		}
		text = strings.Clone(ahead) + text
	}
	x.chunk = textChunk{}
	return x.newlines.incoming(text), t.SpendBytes(len(text))
}

func (x *textIO) readLine(t *thread, limit int) (string, error) {
	ending, ahead := x.newlines.ending, x.chunk.ahead()
	// An ending that is last in the chunk may be half of a pair.
	if end := lineEnd(ahead, ending); limit < 0 && end >= 0 && end < len(ahead) {
		return strings.Clone(x.newlines.incoming(x.take(end))), nil
	}
	line := t.NewBuilder()
	for complete := limit == 0; !complete && line.Err() == nil; {
		if line.Fail(x.fill(t)); x.chunk.ahead() == "" {
			break
		}
		ahead = x.chunk.ahead()
		end := lineEnd(ahead, ending)
		if complete = end >= 0; !complete {
			end = len(ahead)
		}
		if limit >= 0 {
			var count int
			end, count = skipCharacters(ahead[:end], limit)
			limit -= count
		}
		part := x.take(end)
		if len(ending) != 1 && (limit != 0 || x.newlines.translate) {
			paired, err := x.finishPair(t, part)
			line.Fail(err)
			part, complete = paired, complete || len(paired) > len(part)
		}
		line.WriteString(x.newlines.incoming(part))
		complete = complete || limit == 0
	}
	return line.Text()
}

func (x *textIO) checkSeekable(t *thread) error {
	err := x.checkOpen(t)
	if err == nil && !x.seekable {
		return Unsupported("underlying stream is not seekable")
	}
	return err
}

// shiftBit is where a position has the state of a codec that shifts, above the offset.
const shiftBit = bits.UintSize - 16

func positionOf(offset int, shift codec.Shift) int { return offset | int(shift)<<shiftBit }

// tell returns the offset in bytes of the next character, and in its highest bits any shift.
func (x *textIO) tell(t *thread) (int, error) {
	if err := x.checkSeekable(t); err != nil {
		return 0, err
	}
	if x.iterating {
		return 0, object.Errorf(object.OSError, "telling position disabled by next() call")
	}
	end, err := x.callForInt(t, nameTell)
	chunk := x.chunk
	switch {
	case err != nil:
		return 0, err
	case chunk.ahead() == "":
		return positionOf(end-len(x.decoder.Pending), x.decoder.Shift), nil
	case chunk.raw == chunk.text:
		return positionOf(end-len(chunk.ahead()), x.decoder.Shift), nil
	}
	var decoder codec.Decoder
	decodedSize := func(rawSize int) int {
		defer t.CloseScope(t.OpenScope())
		decoder = chunk.before
		text, failure := decoder.Decode(t, chunk.raw[:rawSize], false)
		err = cmp.Or(err, failure)
		return len(text)
	}
	used := sort.Search(len(chunk.raw), func(n int) bool { return decodedSize(n) >= chunk.used })
	if decodedSize(used) > chunk.used {
		used-- // it took the next byte to show that those before it were invalid
	}
	return positionOf(end-len(chunk.raw)+used, decoder.Shift), err
}

func textSeek(t *thread, a []value) (value, error) {
	x := object.Self[*textIO](a[0])
	offset, whence, err := seekArguments(t, a)
	if err == nil {
		err = x.checkSeekable(t)
	}
	switch {
	case err != nil:
	case whence == seekCurrent && offset != 0:
		err = Unsupported("can't do nonzero cur-relative seeks")
	case whence == seekEnd && offset != 0:
		err = Unsupported("can't do nonzero end-relative seeks")
	case whence == seekCurrent:
		offset, err = x.tell(t)
		whence = seekSet
	case whence != seekSet && whence != seekEnd:
		err = object.ValueErrorf("invalid whence (%d, should be 0, 1 or 2)", whence)
	case offset < 0:
		err = object.ValueErrorf("negative seek position %d", offset)
	}
	var shift codec.Shift
	if err == nil && x.codec.Shifts() {
		shift, offset = codec.Shift(offset>>shiftBit), offset&(1<<shiftBit-1)
	}
	if err == nil {
		offset, err = x.callForInt(t, nameSeek, object.Int(offset), object.Int(whence))
	}
	if err != nil {
		return value{}, err
	}
	x.chunk, x.iterating = textChunk{}, false
	x.decoder.Pending, x.decoder.Started, x.encoder.Started = "", offset != 0, offset != 0
	x.decoder.Shift, x.encoder.Shift = shift, shift
	return object.Int(positionOf(offset, shift)), nil
}
