package zlib

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

// writerSize is about what a flate.Writer takes.
const writerSize = 800 << 10

type compressor struct {
	object.Header
	integrity
	level int
	// writer is made when it is needed, and starts from recent, the data that it may refer back to.
	writer   *flate.Writer
	recent   []byte
	pending  *bytes.Buffer
	finished bool
}

func (*compressor) Type() *object.Type { return compressorType }

func (c *compressor) Walk(w *object.Walker) {
	w.Add(128 + cap(c.recent) + c.pending.Cap())
	if c.writer != nil {
		w.Add(writerSize)
	}
}

// newCompressor returns nil if an option is out of range.
func newCompressor(t *thread, level, wbits, strategy int, preset dictionary) *compressor {
	w, bits, ok := splitWindowBits(wbits)
	if !ok || w == eitherWrapper || bits == 0 || bits == 8 && w != zlibWrapper || level < -1 || level > 9 {
		return nil
	}
	if level == -1 {
		level = 6
	}
	c := &compressor{integrity: newIntegrity(w), level: level, recent: preset.tail, pending: new(bytes.Buffer)}
	t.Note(128 + len(c.recent))
	t.Keep(object.Ref(c))
	// flate always looks back a whole window, so a smaller one can have no matches at all.
	if level > 0 && (strategy == huffmanOnly || bits < windowBits) {
		c.level = flate.HuffmanOnly
	}
	switch w {
	case gzipWrapper:
		const unix = 3
		c.pending.Write([]byte{0x1F, 0x8B, deflated, 0, 0, 0, 0, 0, [10]byte{4, 4, 9: 2}[level], unix})
	case zlibWrapper:
		header := uint16(max(bits, 9)-8)<<12 | deflated<<8 | [10]uint16{0, 0, 1, 1, 1, 1, 2, 3, 3, 3}[level]<<6
		if preset.given {
			header |= hasDictionary
		}
		c.pending.Write(binary.BigEndian.AppendUint16(nil, header+31-header%31))
		if preset.given {
			c.pending.Write(binary.BigEndian.AppendUint32(nil, preset.id))
		}
	default:
	}
	return c
}

func (c *compressor) open(t *thread) (err error) {
	if c.writer == nil {
		if err = t.Charge(writerSize); err == nil {
			c.writer, err = flate.NewWriterDict(c.pending, c.level, c.recent)
		}
	}
	return err
}

func (c *compressor) drain(out *object.Builder) {
	out.WriteBytes(c.pending.Bytes())
	c.pending.Reset()
}

func (c *compressor) write(t *thread, out *object.Builder, v value) {
	data, err := t.BytesOf(v)
	if err == nil && c.finished {
		err = object.Errorf(errorType, "Error -2 while compressing data: inconsistent stream state")
	}
	if err == nil {
		err = c.open(t)
	}
	if err == nil {
		err = t.EachBlock(data, func(block []byte) {
			t.Owe(len(block))
			c.add(block)
			if c.recent = append(c.recent, block...); len(c.recent) > 2*windowSize {
				c.recent = slices.Delete(c.recent, 0, len(c.recent)-windowSize)
			}
			_, err := c.writer.Write(block)
			out.Fail(err)
			c.drain(out)
		})
	}
	out.Fail(err)
}

func (c *compressor) flush(t *thread, mode int) error {
	switch {
	case mode == noFlush:
		return nil
	case c.finished || mode < 0 || mode > 5:
		return object.Errorf(errorType, "Error -2 while flushing: inconsistent stream state")
	}
	if err := c.open(t); err != nil {
		return err
	}
	t.Owe(1000)
	writer := c.writer
	if mode == finish || mode == fullFlush {
		c.writer, c.recent, c.finished = nil, nil, mode == finish
	}
	if mode != finish {
		return writer.Flush()
	}
	err := writer.Close()
	switch c.wrapper {
	case zlibWrapper:
		c.pending.Write(binary.BigEndian.AppendUint32(nil, c.sum))
	case gzipWrapper:
		c.pending.Write(binary.LittleEndian.AppendUint64(nil, uint64(c.length)<<32|uint64(c.sum)))
	default:
	}
	return err
}

func compress(t *thread, a []value) (value, error) {
	var level, wbits int
	if err := toInts(t, a[1:], &level, &wbits); err != nil {
		return value{}, err
	}
	c := newCompressor(t, level, wbits, 0, dictionary{})
	if c == nil {
		return value{}, object.Errorf(errorType, "Bad compression level")
	}
	out := t.NewBuilder()
	if c.write(t, &out, a[0]); out.Err() == nil {
		out.Fail(c.flush(t, finish))
	}
	c.drain(&out)
	return out.Bytes()
}

func compressObject(t *thread, a []value) (value, error) {
	var level, method, wbits, memoryLevel, strategy int
	if err := toInts(t, a, &level, &method, &wbits, &memoryLevel, &strategy); err != nil {
		return value{}, err
	}
	preset, err := readDictionary(t, a[5])
	if err != nil {
		return value{}, err
	}
	c := newCompressor(t, level, wbits, strategy, preset)
	switch {
	case c == nil || method != deflated || memoryLevel < 1 || memoryLevel > 9 || strategy < 0 || strategy > 4:
		return value{}, object.ValueErrorf("Invalid initialization option")
	case preset.given && c.wrapper == gzipWrapper:
		return value{}, object.ValueErrorf("Invalid dictionary")
	}
	return object.Ref(c), nil
}

func defineCompressor(d *object.TypeDef) {
	d.Method("compress(self, data, /)", func(t *thread, a []value) (value, error) {
		out := t.NewBuilder()
		object.Self[*compressor](a[0]).write(t, &out, a[1])
		return out.Bytes()
	})
	d.Method("flush(self, mode=4, /)", func(t *thread, a []value) (value, error) {
		mode, err := t.ToInt(a[1])
		if err != nil {
			return value{}, err
		}
		c, out := object.Self[*compressor](a[0]), t.NewBuilder()
		out.Fail(c.flush(t, mode))
		c.drain(&out)
		return out.Bytes()
	})
	for _, signature := range copySignatures {
		d.Method(signature, copyCompressor)
	}
}

var copySignatures = [...]string{"copy(self, /)", "__copy__(self, /)", "__deepcopy__(self, memo, /)"}

// copyCompressor ends the current block, after which a new writer can carry on.
func copyCompressor(t *thread, a []value) (value, error) {
	c := object.Self[*compressor](a[0])
	if c.finished {
		return value{}, object.ValueErrorf("Inconsistent stream state")
	}
	if c.writer != nil {
		if err := c.writer.Flush(); err != nil {
			return value{}, err
		}
	}
	t.Note(128 + len(c.recent) + c.pending.Len())
	return object.Ref(&compressor{
		integrity: c.integrity, level: c.level, recent: slices.Clone(c.recent), pending: bytes.NewBuffer(slices.Clone(c.pending.Bytes())),
	}), nil
}
