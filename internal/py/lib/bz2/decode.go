package bz2

import (
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/py/object"
)

const (
	blockMagic = 0x314159265359
	endMagic   = 0x177245385090
	// groupSize is how many symbols in a row use the same code.
	groupSize = 50
	// maxTables is far more input than the tables of any real block take.
	maxTables = 256 << 10
	// symbolsPerCall bounds the work between two looks at the budget.
	symbolsPerCall = 1 << 15
)

type stage uint8

const (
	atStart stage = iota
	atBlock
	inSymbols
	inOutput
	atEnd
)

func invalid() error { return object.Errorf(object.OSError, "Invalid data stream") }

// decoder implements compression.Decoder.
type decoder struct {
	stage     stage
	input     bitReader
	blockSize int
	streamSum uint32
	block
	// entries has a byte of the sorted block in each low byte. Once the block is whole, the rest says which entry follows.
	entries []uint32
}

// block is the state of the block that is being read.
type block struct {
	wantedSum, sum uint32
	origin         uint32
	codes          []code
	selectors      []byte
	// recent has the bytes that the block uses, the latest first.
	recent       []byte
	symbols      int
	run, runUnit int

	// Four equal bytes are followed by a count of further copies.
	next                uint32
	left, equal, copies int
	last                byte
}

func (d *decoder) Ended() bool { return d.stage == atEnd }

func (d *decoder) Memory() int {
	return 512 + 4*cap(d.entries) + cap(d.selectors) + codeSize*len(d.codes)
}

func (d *decoder) Decode(t *thread, in string, out []byte) (taken, filled int, err error) {
	d.input.rest = in
	for before := atEnd; d.stage != before && err == nil && filled == 0; {
		before = d.stage
		switch d.stage {
		case atStart:
			err = d.readSignature()
		case atBlock:
			err = d.readBlockStart(t)
		case inSymbols:
			err = d.readSymbols(t)
		case inOutput:
			filled, err = d.unsort(out)
		case atEnd:
		}
	}
	taken, d.input.rest = len(in)-len(d.input.rest), ""
	return taken, filled, err
}

func (d *decoder) readSignature() error {
	in := d.input.rest
	if !strings.HasPrefix("BZh", in[:min(len(in), 3)]) || len(in) > 3 && (in[3] < '1' || in[3] > '9') {
		return invalid()
	}
	if len(in) > 3 {
		d.blockSize, d.input.rest, d.stage = int(in[3]-'0')*blockUnit, in[4:], atBlock
	}
	return nil
}

// readBlockStart takes a block's tables, or the stream's ending, whole or not at all.
func (d *decoder) readBlockStart(t *thread) error {
	r := d.input
	r.rest = r.rest[:min(len(r.rest), maxTables)]
	offered := len(r.rest)
	magic := uint64(r.read(24))<<24 | uint64(r.read(24))
	if !r.starved && magic != blockMagic && magic != endMagic {
		return invalid()
	}
	b := block{wantedSum: r.read(32), sum: ^uint32(0), runUnit: 1}
	sound := b.wantedSum == d.streamSum
	if magic == blockMagic {
		sound = b.readTables(&r)
	}
	taken := offered - len(r.rest)
	t.Owe(4*taken + len(b.selectors))
	if r.starved && offered < maxTables {
		return nil
	}
	if r.starved || !sound {
		return invalid()
	}
	r.rest = d.input.rest[taken:]
	d.input, d.block, d.entries, d.stage = r, b, d.entries[:0], inSymbols
	t.Note(cap(b.selectors) + codeSize*len(b.codes))
	if magic == endMagic {
		d.entries, d.stage = nil, atEnd
	}
	return nil
}

// readSymbols undoes the prefix codes, the runs of zeros and the move to front.
func (d *decoder) readSymbols(t *thread) error {
	r := &d.input
	for range symbolsPerCall {
		// The stream's ending is longer than what refill takes, so this never takes data that follows it.
		r.refill()
		if r.count < maxCodeLength {
			return nil
		}
		group := d.symbols / groupSize
		if group >= len(d.selectors) {
			return invalid()
		}
		symbol, length := d.codes[d.selectors[group]].match(r.peek(maxCodeLength))
		size := len(d.entries) + d.run + 1
		if length == 0 || size > d.blockSize+1 {
			return invalid()
		}
		if size > cap(d.entries) {
			size = min(max(2*size, 256), d.blockSize+1)
			if err := t.Charge(4 * size); err != nil {
				return err
			}
			d.entries = slices.Grow(d.entries, size-len(d.entries))
		}
		r.count -= length
		d.symbols++
		if symbol < 2 {
			d.run += d.runUnit << symbol
			d.runUnit <<= 1
			continue
		}
		for ; d.run > 0; d.run-- {
			d.entries = append(d.entries, uint32(d.recent[0]))
		}
		d.runUnit = 1
		if symbol > len(d.recent) {
			t.Owe(len(d.entries))
			return d.link()
		}
		d.entries = append(d.entries, uint32(moveToFront(d.recent, symbol-1)))
	}
	return nil
}

func moveToFront(list []byte, i int) byte {
	c := list[i]
	copy(list[1:i+1], list[:i])
	list[0] = c
	return c
}

// link inverts the Burrows-Wheeler transform.
func (d *decoder) link() error {
	if int(d.origin) >= len(d.entries) {
		return invalid()
	}
	var starts [257]uint32
	for _, entry := range d.entries {
		starts[entry+1]++
	}
	for c := range 256 {
		starts[c+1] += starts[c]
	}
	for i := range d.entries {
		c := byte(d.entries[i])
		d.entries[starts[c]] |= uint32(i) << 8
		starts[c]++
	}
	d.next, d.left, d.stage = d.entries[d.origin]>>8, len(d.entries), inOutput
	return nil
}

var sumTable = sync.OnceValue(func() *[256]uint32 {
	const polynomial = 0x04C11DB7
	table := new([256]uint32)
	for i := range table {
		sum := uint32(i) << 24
		for range 8 {
			sum = sum<<1 ^ sum>>31*polynomial
		}
		table[i] = sum
	}
	return table
})

// unsort follows the links, and expands the runs.
func (d *decoder) unsort(out []byte) (filled int, err error) {
	table := sumTable()
	for d.copies > 0 || d.left > 0 {
		if d.copies == 0 {
			entry := d.entries[d.next]
			c := byte(entry)
			d.next = entry >> 8
			d.left--
			switch {
			case d.equal == 4:
				d.copies, d.equal = int(c), 0
				continue
			case c == d.last:
				d.equal++
			default:
				d.last, d.equal = c, 1
			}
			d.copies = 1
		}
		if filled == len(out) {
			return filled, nil
		}
		out[filled] = d.last
		d.sum = d.sum<<8 ^ table[byte(d.sum>>24)^d.last]
		filled++
		d.copies--
	}
	if ^d.sum != d.wantedSum {
		return 0, invalid()
	}
	d.streamSum, d.stage = bits.RotateLeft32(d.streamSum, 1)^d.wantedSum, atBlock
	return filled, nil
}
