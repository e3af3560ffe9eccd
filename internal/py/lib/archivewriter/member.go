package archivewriter

import (
	"bytes"
	"compress/flate"
	"hash/crc32"
	"slices"

	"github.com/sandboa/sandboa/internal/py/lib/compression"
	"github.com/sandboa/sandboa/internal/py/object"
)

const (
	// compressorSize is about what a flate.Writer takes.
	compressorSize = 800 << 10
	// maxHeldBack bounds what a flate.Writer produces when it is flushed: a block of tokens, and its window.
	maxHeldBack = 256 << 10
	// lastBlock is an empty deflate block that ends the stream.
	lastBlock = "\x03\x00"
	// stored is the level of a member that is not deflated.
	stored = -100
)

// member is the data of a gzip file, or of one file in a zip, on its way through the compressor.
type member struct {
	counted object.Header
	level   int
	// compressor is made when it is needed. A new one can carry on wherever the last was flushed.
	compressor *flate.Writer
	// format is set in place of a level for bzip2 and xz. encoder is nil between their streams.
	format  compression.Format
	encoder compression.Encoder
	output  bytes.Buffer
	// unflushed counts the data that the compressor may be holding back.
	unflushed int64
	checksum  uint32
	size      int64
	// isWhole is set if the data so far makes a member, and not just the start of one.
	isWhole bool
	// closed is set once the output has its last block, or needs none.
	closed bool
	// inUse is set by a write, and cleared when another member starts.
	inUse bool
}

// compressors lists the members that have one. Dropped archives stay in memory until
// they are next seen, so a new member takes the compressors of those that lie idle.
type compressors struct{ members []*member }

func (c *compressors) Walk(w *object.Walker) {
	c.members = slices.DeleteFunc(c.members, func(m *member) bool { return m.compressor == nil })
	for _, m := range c.members {
		m.walk(w)
	}
}

// newMember returns a member whose output starts with a header.
func newMember(t *thread, header string, level value) (*member, error) {
	m := &member{level: stored, closed: true}
	if !level.IsNone() {
		n, err := t.ToInt(level)
		if err != nil {
			return nil, err
		}
		if n < flate.DefaultCompression || n > flate.BestCompression {
			return nil, object.ValueErrorf("Invalid initialization option")
		}
		m.level, m.closed = n, false
		object.State[compressors](t).restIdle(t)
	}
	t.Note(len(header))
	m.output.WriteString(header)
	return m, nil
}

func (c *compressors) restIdle(t *thread) {
	t.Owe(len(c.members))
	for _, m := range c.members {
		if !m.inUse {
			m.rest()
		}
		m.inUse = false
	}
	c.members = slices.DeleteFunc(c.members, func(m *member) bool { return m.compressor == nil })
}

func (m *member) walk(w *object.Walker) {
	if !w.First(&m.counted) {
		return
	}
	w.Add(128 + m.output.Cap())
	if m.compressor != nil {
		w.Add(compressorSize)
	}
	if m.encoder != nil {
		w.Add(m.encoder.Memory(0))
	}
}

// steps returns the cost of adding n bytes.
func (m *member) steps(n int) int {
	if m.level == stored {
		return 4 + n/16
	}
	if m.format != nil {
		return 4 + compression.StepsPerByte*n
	}
	return 4 + n
}

// heldBack bounds the bytes that have yet to reach the file, apart from more that are about to be added.
func (m *member) heldBack(more int) int64 {
	const blockOverhead, streamOverhead = 32, 1024
	if m.format != nil {
		return int64(m.output.Len()) + min(m.unflushed+(m.unflushed+int64(more))/8, compression.MaxHeldBack) + streamOverhead
	}
	if m.level == stored {
		return int64(m.output.Len())
	}
	return int64(m.output.Len()) + min(m.unflushed+(m.unflushed+int64(more))/8, maxHeldBack) + blockOverhead
}

// add takes all of data, or fails and takes none.
func (m *member) add(t *thread, data string) error {
	if m.format != nil {
		return m.addToStream(t, data)
	}
	if m.level != stored && m.compressor == nil {
		if err := t.Charge(compressorSize); err != nil {
			return err
		}
		m.compressor, _ = flate.NewWriter(&m.output, m.level) // the level has been checked
		if c := object.State[compressors](t); !slices.Contains(c.members, m) {
			c.members = append(c.members, m)
		}
	}
	block, capacity := []byte(data), m.output.Cap()
	if m.level == stored {
		m.output.Write(block)
	} else {
		_, _ = m.compressor.Write(block) // a bytes.Buffer never fails
		m.unflushed += int64(len(block))
	}
	t.Note(m.output.Cap() - capacity)
	m.checksum = crc32.Update(m.checksum, crc32.IEEETable, block)
	m.size += int64(len(block))
	m.inUse = true
	return nil
}

// flush ends the output at a whole byte, after all the data so far.
func (m *member) flush() {
	m.endStream()
	if m.unflushed > 0 {
		_ = m.compressor.Flush() // a bytes.Buffer never fails
		m.unflushed = 0
	}
}

// rest flushes and frees the compressor.
func (m *member) rest() {
	m.flush()
	m.compressor = nil
}

// close adds the last block to the output.
func (m *member) close() {
	if m.compressor != nil {
		_ = m.compressor.Close() // a bytes.Buffer never fails
	} else {
		m.output.WriteString(m.closing())
	}
	m.compressor, m.unflushed, m.closed = nil, 0, true
}

// closing returns what must follow the flushed output for it to be complete.
func (m *member) closing() string {
	if m.closed {
		return ""
	}
	return lastBlock
}
