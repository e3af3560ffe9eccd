package lzma

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"github.com/ulikunitz/xz/lzma"
)

const (
	// maxLookBack bounds the dictionary that is really used, since the library takes nine bytes for each of its bytes.
	maxLookBack = 2 << 20
	// Data shorter than shortData is collected first, so that it gets a dictionary of its own size.
	shortData = 128 << 10
	// maxChunk is the most data that the library stores in a chunk, and must then still have in its dictionary.
	maxChunk = 1 << 16
)

// encoder implements compression.Encoder. It ignores the library's errors:
// the options have been checked, and a bytes.Buffer never fails.
type encoder struct {
	out           *bytes.Buffer
	format, check int
	chain         []filter
	converters    []*converter
	integrity     integrity
	start         []byte
	writer        io.WriteCloser
	lookBack      int
	body          counter
	headerSize    int
	plain         int64
}

// counter passes on all but the first skip bytes, and counts them.
type counter struct {
	*bytes.Buffer
	skip int
	size int64
}

func (c *counter) Write(data []byte) (int, error) {
	skipped := min(c.skip, len(data))
	c.skip -= skipped
	c.size += int64(len(data) - skipped)
	c.Buffer.Write(data[skipped:])
	return len(data), nil
}

func newEncoder(out *bytes.Buffer, format, check int, chain []filter) *encoder {
	e := &encoder{out: out, format: format, check: check, chain: chain, body: counter{Buffer: out}}
	for _, f := range chain[:len(chain)-1] {
		e.converters = append(e.converters, newConverter(f, true))
	}
	if format == formatXZ {
		e.integrity = newIntegrity(check)
	}
	return e
}

func (e *encoder) last() filter { return e.chain[len(e.chain)-1] }

func (e *encoder) lookBackFor(size int64) int {
	if size >= shortData {
		size = maxLookBack
	}
	return int(min(max(size, minDictionary), e.last().dictionary))
}

func (e *encoder) Memory(more int) int {
	const tables = 256 << 10
	size := e.plain + int64(more)
	if size == 0 {
		return 256 + 384*len(e.chain)
	}
	return tables + 9*e.lookBackFor(size) + 2*int(min(size, shortData))
}

func (e *encoder) Write(data []byte) {
	e.integrity.add(data)
	e.plain += int64(len(data))
	e.pass(data, false)
}

func (e *encoder) pass(data []byte, last bool) {
	for _, c := range e.converters {
		data = c.convert(data, last)
	}
	if e.writer == nil {
		e.start = append(e.start, data...)
		if e.plain < shortData && !last {
			return
		}
		e.open()
		data, e.start = e.start, nil
	}
	chunks, ok := e.writer.(*lzma.Writer2)
	if !ok || e.lookBack > 2*maxChunk || e.plain <= int64(e.lookBack) {
		_, _ = e.writer.Write(data)
		return
	}
	for piece := range slices.Chunk(data, e.lookBack) {
		_, _ = chunks.Write(piece)
		_ = chunks.Flush()
	}
}

func (e *encoder) open() {
	f := e.last()
	switch e.format {
	case formatAlone:
		f.dictionary = dictionaryOfCode(filter{id: filterLZMA2, dictionary: f.dictionary}.properties()[0])
		e.out.Write(append(f.properties(), bytes.Repeat([]byte{0xFF}, 8)...))
	case formatXZ:
		header := []byte{0, byte(len(e.chain) - 1)}
		for _, f := range e.chain {
			properties := f.properties()
			header = append(append(binary.AppendUvarint(header, uint64(f.id)), byte(len(properties))), properties...)
		}
		header[0] = byte((len(header) + 3) / 4)
		header = sealed(header)
		e.headerSize = len(header)
		e.out.Write(append(xzHeader(e.check), header...))
	}
	e.lookBack = e.lookBackFor(e.plain)
	properties := &lzma.Properties{LC: int(f.lc), LP: int(f.lp), PB: int(f.pb)}
	body := struct{ io.Writer }{&e.body}
	if f.id == filterLZMA2 {
		e.writer, _ = lzma.Writer2Config{Properties: properties, DictCap: e.lookBack}.NewWriter2(body)
		return
	}
	e.body.skip = aloneHeaderSize
	e.writer, _ = lzma.WriterConfig{Properties: properties, DictCap: e.lookBack}.NewWriter(body)
}

func (e *encoder) Finish() {
	var blocks index
	if e.format == formatXZ && e.plain == 0 {
		e.out.Write(append(xzHeader(e.check), blocks.ending(e.check)...))
		return
	}
	e.pass(nil, true)
	_ = e.writer.Close()
	if e.format == formatXZ {
		sum := e.integrity.sum()
		blocks.add(int64(e.headerSize+len(sum))+e.body.size, e.plain)
		e.out.Write(slices.Concat(make([]byte, -e.body.size&3), sum, blocks.ending(e.check)))
	}
}
