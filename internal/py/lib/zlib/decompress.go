package zlib

import (
	"math"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

type decompressor struct {
	object.Header
	inflater
	// unconsumed is input that waits for room in the output, and unused is what follows the stream.
	unconsumed, unused string
}

func (*decompressor) Type() *object.Type { return decompressorType }

func (d *decompressor) size() int {
	return 256 + cap(d.window) + len(d.preset.tail) + 2*(len(d.lengths)+len(d.distances)) + len(d.held) + len(d.unconsumed) + len(d.unused)
}

func (d *decompressor) Walk(w *object.Walker) { w.Add(d.size()) }

func newDecompressor(t *thread, wbits int, preset dictionary) *decompressor {
	w, bits, ok := splitWindowBits(wbits)
	if !ok {
		return nil
	}
	d := &decompressor{inflater: inflater{integrity: integrity{wrapper: w}, windowBits: bits, preset: preset}}
	t.Note(d.size())
	return d
}

func decompress(t *thread, a []value) (value, error) {
	var wbits, bufferSize int
	if err := toInts(t, a[1:], &wbits, &bufferSize); err != nil {
		return value{}, err
	}
	if bufferSize < 0 {
		return value{}, object.ValueErrorf("bufsize must be non-negative")
	}
	d := newDecompressor(t, wbits, dictionary{})
	if d == nil {
		return value{}, object.Errorf(errorType, "Error -2 while preparing to decompress data: inconsistent stream state")
	}
	result, err := d.feed(t, a[0], math.MaxInt)
	if err == nil && d.stage != atEnd {
		err = object.Errorf(errorType, "Error -5 while decompressing data: incomplete or truncated stream")
	}
	return result, err
}

func decompressObject(t *thread, a []value) (value, error) {
	wbits, err := t.ToInt(a[0])
	if err != nil {
		return value{}, err
	}
	preset, err := readDictionary(t, a[1])
	if err != nil {
		return value{}, err
	}
	d := newDecompressor(t, wbits, preset)
	if d == nil {
		return value{}, object.ValueErrorf("Invalid initialization option")
	}
	return object.Ref(d), nil
}

func (d *decompressor) feed(t *thread, v value, limit int) (value, error) {
	data, err := t.BytesOf(v)
	if err == nil {
		err = t.Reserve(len(data) + len(d.held) + len(d.unused))
	}
	if err != nil {
		return value{}, err
	}
	plain, rest, err := d.inflate(t, data, limit)
	if err != nil {
		return value{}, err
	}
	if d.stage == atEnd {
		d.unused, rest = d.unused+strings.Clone(rest), ""
	}
	d.unconsumed = strings.Clone(rest)
	return t.NewBytes(plain), nil
}

func defineDecompressor(d *object.TypeDef) {
	self := object.Self[*decompressor]
	d.Getter("eof", func(_ *thread, v value) (value, error) { return object.Bool(self(v).stage == atEnd), nil })
	d.Getter("unused_data", func(t *thread, v value) (value, error) { return t.NewBytes(self(v).unused), nil })
	d.Getter("unconsumed_tail", func(t *thread, v value) (value, error) { return t.NewBytes(self(v).unconsumed), nil })
	d.Method("decompress(self, data, /, max_length=0)", func(t *thread, a []value) (value, error) {
		limit, err := t.ToInt(a[2])
		switch {
		case err != nil:
			return value{}, err
		case limit < 0:
			return value{}, object.ValueErrorf("max_length must be non-negative")
		case limit == 0:
			limit = math.MaxInt
		}
		return self(a[0]).feed(t, a[1], limit)
	})
	d.Method("flush(self, length=16384, /)", func(t *thread, a []value) (value, error) {
		length, err := t.ToInt(a[1])
		if err != nil {
			return value{}, err
		}
		if length <= 0 {
			return value{}, object.ValueErrorf("length must be greater than zero")
		}
		return self(a[0]).feed(t, t.NewBytes(self(a[0]).unconsumed), math.MaxInt)
	})
	for _, signature := range copySignatures {
		d.Method(signature, func(t *thread, a []value) (value, error) {
			twin := *self(a[0])
			twin.Header, twin.window = object.Header{}, slices.Clip(twin.window)
			t.Note(twin.size())
			return object.Ref(&twin), nil
		})
	}
}
