package zlib

import (
	"math/bits"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/py/object"
)

type stage uint8

const (
	atHeader stage = iota
	atBlock
	inStored
	inCoded
	atTrailer
	atEnd
)

// inflater decodes RFC 1951 in steps: a header, a symbol, some stored bytes. A step
// that runs out of input changes nothing, and is tried again when there is more.
// Its slices only grow or are replaced, so a copy with a clipped window is independent.
type inflater struct {
	integrity
	windowBits int
	preset     dictionary
	stage      stage
	lastBlock  bool
	// held is the input of the next step, of which skip bits have been used.
	held string
	skip int
	// window is the latest output, which matches refer to.
	window             []byte
	lengths, distances huffmanTable
	// left counts what remains of a stored block, or of a match at distance.
	left, distance int
}

// inflation is one call of the inflater.
type inflation struct {
	*inflater
	bitReader
	t   *thread
	out object.Builder
	// limit bounds the output, of which checked bytes are in the check value.
	limit, checked int
}

// inflate returns up to limit bytes, and the input that it has not taken.
func (f *inflater) inflate(t *thread, data string, limit int) (plain, rest string, err error) {
	run := inflation{inflater: f, bitReader: bitReader{in: f.held + data, at: f.skip}, t: t, out: t.NewBuilder(), limit: limit}
	starved := false
	for f.stage != atEnd && run.out.Err() == nil {
		start := run.at
		progressed, problem := run.step()
		if starved = run.overrun(); starved || !progressed && problem == "" {
			run.at = start
			break
		}
		if problem != "" {
			run.out.Fail(object.Errorf(errorType, "Error -3 while decompressing data: %s", problem))
		}
		run.out.Fail(t.Tick())
	}
	run.check()
	if produced := run.out.Peek(); len(produced) > 0 && f.stage != atEnd {
		f.remember(t, produced[max(len(produced)-windowSize, 0):])
	}
	taken := (run.at + 7) / 8
	if starved {
		taken = len(run.in)
	} else if f.stage != atEnd {
		taken = max(taken, len(f.held))
	}
	f.held, f.skip = strings.Clone(run.in[run.at/8:taken]), run.at%8
	plain, err = run.out.Text()
	return plain, run.in[taken:], err
}

func (f *inflater) remember(t *thread, produced []byte) {
	if len(produced) > cap(f.window)-len(f.window) {
		kept := f.window[max(len(f.window)-windowSize, 0):]
		f.window = append(make([]byte, 0, 2*len(kept)+len(produced)), kept...)
		t.Note(cap(f.window))
	}
	f.window = append(f.window, produced...)
}

func (r *inflation) check() {
	r.add(r.out.Peek()[r.checked:])
	r.checked = r.out.Len()
}

// step reports false if the output is full. Its results mean nothing after an overrun.
func (r *inflation) step() (progressed bool, problem string) {
	switch r.stage {
	case atHeader:
		return true, r.header()
	case atBlock:
		return true, r.blockHeader()
	case inStored:
		return r.stored(), ""
	case inCoded:
		if r.left > 0 {
			return r.copyMatch(), ""
		}
		return r.symbol()
	default:
		return true, r.trailer()
	}
}

func (r *inflation) endBlock() {
	if r.stage = atBlock; r.lastBlock {
		r.stage = atTrailer
	}
}

func (r *inflation) blockHeader() (problem string) {
	last, next, left := r.take(1) == 1, inCoded, 0
	var lengths, distances huffmanTable
	switch r.take(2) {
	case 0:
		r.align()
		if next, left = inStored, r.take(16); r.take(16) != left^0xFFFF {
			return "invalid stored block lengths"
		}
	case 1:
		lengths, distances = fixedTables()
	case 2:
		lengths, distances, problem = r.dynamicTables()
		r.t.Owe(64 + (len(lengths)+len(distances))>>3)
	default:
		return "invalid block type"
	}
	if problem == "" && !r.overrun() {
		r.stage, r.lastBlock, r.left, r.lengths, r.distances = next, last, left, lengths, distances
	}
	return problem
}

func (r *inflation) stored() bool {
	if r.left == 0 {
		r.endBlock()
		return true
	}
	available := r.in[r.at/8:]
	n := min(r.left, len(available), r.limit-r.out.Len())
	r.out.WriteString(available[:n])
	r.at, r.left = r.at+8*n, r.left-n
	return n > 0
}

func (r *inflation) symbol() (progressed bool, problem string) {
	const endOfBlock, longestMatch = 256, 285
	code := r.decode(r.lengths)
	switch {
	case r.overrun():
	case code < 0 || code > longestMatch:
		return false, "invalid literal/length code"
	case code < endOfBlock && r.out.Len() == r.limit:
		return false, ""
	case code < endOfBlock:
		r.out.Byte(byte(code))
	case code == endOfBlock:
		r.endBlock()
	default:
		length := 258
		if code < longestMatch {
			length = 3 + r.extend(code-endOfBlock-1, 2)
		}
		if code = r.decode(r.distances); code < 0 || code > 29 {
			return false, "invalid distance code"
		}
		distance := 1 + r.extend(code, 1)
		if distance > len(r.window)+r.out.Len() {
			return false, "invalid distance too far back"
		}
		if !r.overrun() {
			r.left, r.distance = length, distance
		}
	}
	return true, ""
}

// extend reads the extra bits of a length or distance. Each 2^groupBits codes take one more than the group before.
func (r *bitReader) extend(code, groupBits int) int {
	extra := code>>groupBits - 1
	if extra <= 0 {
		return code
	}
	return (1<<groupBits|code&(1<<groupBits-1))<<extra + r.take(extra)
}

func (r *inflation) copyMatch() bool {
	source := r.out.Peek()
	if back := r.distance - len(source); back > 0 {
		source = r.window[len(r.window)-back:]
	} else {
		source = source[-back:]
	}
	// A match may overlap its own output. Once a whole period is copied, twice as much can be.
	n := min(r.left, len(source), r.limit-r.out.Len())
	r.out.WriteBytes(source[:n])
	if r.left -= n; n == r.distance {
		r.distance *= 2
	}
	return n > 0
}

// bitReader reads zeros past the end of its input; overrun tells.
type bitReader struct {
	in string
	at int
}

func (r *bitReader) overrun() bool { return r.at > 8*len(r.in) }
func (r *bitReader) align()        { r.at = (r.at + 7) &^ 7 }

// peek returns at least the next 16 bits.
func (r *bitReader) peek() (next int) {
	i := r.at / 8
	if i+3 <= len(r.in) {
		return (int(r.in[i]) | int(r.in[i+1])<<8 | int(r.in[i+2])<<16) >> (r.at & 7)
	}
	for j := i; j < len(r.in); j++ {
		next |= int(r.in[j]) << (8 * (j - i))
	}
	return next >> (r.at & 7)
}

func (r *bitReader) take(n int) int {
	next := r.peek() & (1<<n - 1)
	r.at += n
	return next
}

// huffmanTable is indexed by the next bits. An entry is a symbol times 16 plus its code's length, or 0.
type huffmanTable []uint16

func (r *bitReader) decode(table huffmanTable) int {
	entry := int(table[r.peek()&(len(table)-1)])
	if entry == 0 {
		r.at++
		return -1
	}
	r.at += entry & 15
	return entry >> 4
}

// newHuffmanTable returns nil unless the lengths describe a complete code, or at most one symbol of one bit.
func newHuffmanTable(lengths []uint8) huffmanTable {
	var counts, next [17]int
	longest := 1
	for _, n := range lengths {
		counts[n]++
		longest = max(longest, int(n))
	}
	for n := 1; n <= longest; n++ {
		next[n+1] = (next[n] + counts[n]) << 1
	}
	if used := next[longest+1] >> 1; used > 1<<longest || used < 1<<longest && longest > 1 {
		return nil
	}
	table := make(huffmanTable, 1<<longest)
	for symbol, n := range lengths {
		if n == 0 {
			continue
		}
		for i := int(bits.Reverse16(uint16(next[n])) >> (16 - n)); i < len(table); i += 1 << n {
			table[i] = uint16(symbol)<<4 | uint16(n)
		}
		next[n]++
	}
	return table
}

var fixedTables = sync.OnceValues(func() (lengths, distances huffmanTable) {
	run := strings.Repeat
	return newHuffmanTable([]uint8(run("\x08", 144) + run("\x09", 112) + run("\x07", 24) + run("\x08", 8))),
		newHuffmanTable([]uint8(run("\x05", 32)))
})

func (r *bitReader) dynamicTables() (lengths, distances huffmanTable, problem string) {
	lengthCount, distanceCount, metaCount := 257+r.take(5), 1+r.take(5), 4+r.take(4)
	if lengthCount > 286 || distanceCount > 30 {
		return nil, nil, "too many length or distance symbols"
	}
	var metaLengths [19]uint8
	for _, symbol := range []int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}[:metaCount] {
		metaLengths[symbol] = uint8(r.take(3))
	}
	meta := newHuffmanTable(metaLengths[:])
	if meta == nil || meta[1] == 0 {
		return nil, nil, "invalid code lengths set"
	}
	all := make([]uint8, 0, lengthCount+distanceCount)
	for len(all) < cap(all) {
		symbol := r.decode(meta)
		length, repeat := uint8(0), 1
		switch symbol {
		case 16:
			if repeat = 3 + r.take(2); len(all) == 0 {
				return nil, nil, "invalid bit length repeat"
			}
			length = all[len(all)-1]
		case 17:
			repeat = 3 + r.take(3)
		case 18:
			repeat = 11 + r.take(7)
		default:
			length = uint8(symbol)
		}
		if len(all)+repeat > cap(all) {
			return nil, nil, "invalid bit length repeat"
		}
		for range repeat {
			all = append(all, length)
		}
	}
	lengths, distances = newHuffmanTable(all[:lengthCount]), newHuffmanTable(all[lengthCount:])
	switch {
	case all[256] == 0:
		problem = "invalid code -- missing end-of-block"
	case lengths == nil:
		problem = "invalid literal/lengths set"
	case distances == nil:
		problem = "invalid distances set"
	}
	return lengths, distances, problem
}
