package lzma

import "math"

// Where each model starts among the probabilities.
const (
	states       = 12
	modelIsMatch = 0
	modelIsRep   = modelIsMatch + states<<4
	modelIsOlder = modelIsRep + states // three of them, for the second, third and fourth distance
	modelIsLong  = modelIsOlder + 3*states
	modelSlot    = modelIsLong + states<<4
	modelLowBits = modelSlot + 4<<6
	modelAlign   = modelLowBits + 128
	modelLength  = modelAlign + 16
	lengthModel  = 2 + 2*16<<3 + 256
	modelRepeat  = modelLength + lengthModel
	modelLiteral = modelRepeat + lengthModel
	literalModel = 0x300
)

const (
	// maxSymbolInput bounds the bytes that one symbol takes.
	maxSymbolInput = 21
	// Below this state, the last symbol was a literal.
	firstMatchState = 7
	endMarker       = math.MaxUint32
	unknownSize     = -1
)

// window has the latest output. It grows with that, so a header that names a huge dictionary costs nothing.
type window struct {
	data         []byte
	next         int
	limit, total int64
}

func (w *window) makeRoom(t *thread, n int) error {
	if w.next+n < len(w.data) || int64(len(w.data)) == w.limit {
		return nil
	}
	size := int(min(2*int64(w.next+n+1), w.limit))
	if err := t.Charge(size); err != nil {
		return err
	}
	grown := make([]byte, size)
	copy(grown, w.data)
	w.data = grown
	return nil
}

func (w *window) put(c byte) {
	w.data[w.next] = c
	w.total++
	w.next++
	if w.next == len(w.data) {
		w.next = 0
	}
}

// back returns an earlier byte. The latest is at distance zero.
func (w *window) back(distance uint32) byte {
	i := w.next - int(distance) - 1
	if i < 0 {
		i += len(w.data)
	}
	return w.data[i]
}

func (w *window) has(distance uint32) bool { return int64(distance) < min(w.total, w.limit) }

// progress is all that a symbol changes, apart from the probabilities.
type progress struct {
	in         string
	span, code uint32
	state      uint32
	distances  [4]uint32
	// copies is how many bytes of the latest symbol are still to be written.
	copies  int
	literal byte
	starved bool
}

type change struct{ index, old uint16 }

// lzmaDecoder implements compression.Decoder for the range coder's output.
type lzmaDecoder struct {
	progress
	window
	options       filter
	probabilities []uint16
	// Near the end of the input, changes are noted, so that a symbol that is cut short can be taken back.
	careful bool
	changes []change
	// left is how many bytes the stream still stands for, or unknownSize.
	left           int64
	started, ended bool
}

func newLZMADecoder(f filter, size int64) *lzmaDecoder {
	return &lzmaDecoder{options: f, window: window{limit: max(f.dictionary, minDictionary)}, left: size}
}

func (d *lzmaDecoder) Ended() bool { return d.ended }
func (d *lzmaDecoder) Memory() int { return 512 + len(d.data) + 2*cap(d.probabilities) }

func (d *lzmaDecoder) resetModels(t *thread) {
	size := modelLiteral + literalModel<<(d.options.lc+d.options.lp)
	if size > cap(d.probabilities) {
		t.Note(2 * size)
		d.probabilities = make([]uint16, size)
	}
	t.Owe(size / 16)
	d.probabilities = d.probabilities[:size]
	for i := range d.probabilities {
		d.probabilities[i] = 1 << 10
	}
	d.state, d.distances = 0, [4]uint32{}
}

func (d *lzmaDecoder) Decode(t *thread, in string, out []byte) (taken, filled int, err error) {
	if err := d.makeRoom(t, len(out)); err != nil {
		return 0, 0, err
	}
	if d.probabilities == nil {
		d.resetModels(t)
	}
	d.in = in
	if !d.started {
		if len(in) < 5 {
			return 0, 0, nil
		}
		if in[0] != 0 {
			return 0, 0, corrupt()
		}
		d.span, d.code = math.MaxUint32, uint32(in[1])<<24|uint32(in[2])<<16|uint32(in[3])<<8|uint32(in[4])
		d.in, d.started = in[5:], true
	}
	filled, err = d.fill(out)
	taken, d.in = len(in)-len(d.in), ""
	return taken, filled, err
}

func (d *lzmaDecoder) fill(out []byte) (filled int, err error) {
	for {
		for ; d.copies > 0; d.copies-- {
			if filled == len(out) {
				return filled, nil
			}
			c := d.literal
			if d.state >= firstMatchState {
				c = d.back(d.distances[0])
			}
			d.put(c)
			out[filled] = c
			filled++
		}
		if d.left == 0 && d.code == 0 {
			d.ended = true
			return filled, nil
		}
		if !d.trySymbol() {
			return filled, nil
		}
		isMatch := d.state >= firstMatchState
		switch {
		case isMatch && d.distances[0] == endMarker && d.left <= 0 && d.code == 0:
			d.ended = true
			return filled, nil
		case isMatch && !d.has(d.distances[0]), d.left != unknownSize && int64(d.copies) > d.left:
			return 0, corrupt()
		case d.left != unknownSize:
			d.left -= int64(d.copies)
		}
	}
}

// trySymbol reads a symbol whole, or not at all.
func (d *lzmaDecoder) trySymbol() bool {
	d.careful = len(d.in) < maxSymbolInput
	if !d.careful {
		d.readSymbol()
		return true
	}
	before := d.progress
	d.changes = d.changes[:0]
	d.readSymbol()
	if !d.starved {
		return true
	}
	// No symbol uses a probability twice.
	for _, c := range d.changes {
		d.probabilities[c.index] = c.old
	}
	d.progress = before
	return false
}

func (d *lzmaDecoder) readSymbol() {
	position := uint32(d.total) & (1<<d.options.pb - 1)
	afterMatch := d.state >= firstMatchState
	nextState := func(afterLiteral, otherwise uint32) {
		d.state = afterLiteral
		if afterMatch {
			d.state = otherwise
		}
	}
	switch state := d.state; {
	case d.bit(modelIsMatch+state<<4+position) == 0:
		d.readLiteral(afterMatch)
		d.state, d.copies = uint32([states]byte{0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 4, 5}[state]), 1
	case d.bit(modelIsRep+state) == 0:
		d.copies = d.readLength(modelLength, position)
		d.distances = [4]uint32{d.readDistance(), d.distances[0], d.distances[1], d.distances[2]}
		nextState(7, 10)
	default:
		var age uint32
		for age < 3 && d.bit(modelIsOlder+age*states+state) == 1 {
			age++
		}
		if age == 0 && d.bit(modelIsLong+state<<4+position) == 0 {
			d.copies = 1
			nextState(9, 11)
			return
		}
		for ; age > 0; age-- {
			d.distances[age], d.distances[age-1] = d.distances[age-1], d.distances[age]
		}
		d.copies = d.readLength(modelRepeat, position)
		nextState(8, 11)
	}
}

func (d *lzmaDecoder) readLiteral(afterMatch bool) {
	var previous uint32
	if d.total > 0 {
		previous = uint32(d.back(0))
	}
	lc, lp := uint(d.options.lc), uint(d.options.lp)
	model := modelLiteral + literalModel*(uint32(d.total)&(1<<lp-1)<<lc+previous>>(8-lc))
	symbol := uint32(1)
	if afterMatch {
		// The byte that would have continued the match predicts this one, as long as their bits agree.
		for expected := uint32(d.back(d.distances[0])); symbol < 0x100; expected <<= 1 {
			hint := expected >> 7 & 1
			bit := d.bit(model + (1+hint)<<8 + symbol)
			symbol = symbol<<1 | bit
			if bit != hint {
				break
			}
		}
	}
	for symbol < 0x100 {
		symbol = symbol<<1 | d.bit(model+symbol)
	}
	d.literal = byte(symbol)
}

func (d *lzmaDecoder) readLength(model, position uint32) int {
	switch {
	case d.bit(model) == 0:
		return 2 + int(d.tree(model+2+position<<3, 3))
	case d.bit(model+1) == 0:
		return 10 + int(d.tree(model+2+(16+position)<<3, 3))
	}
	return 18 + int(d.tree(model+2+32<<3, 8))
}

func (d *lzmaDecoder) readDistance() uint32 {
	slot := d.tree(modelSlot+uint32(min(d.copies-2, 3))<<6, 6)
	if slot < 4 {
		return slot
	}
	count := slot>>1 - 1
	distance := (2 | slot&1) << count
	if slot < 14 {
		return distance + d.reversedTree(modelLowBits+distance-slot, count)
	}
	for ; count > 4; count-- {
		d.span >>= 1
		if d.code >= d.span {
			d.code -= d.span
			distance += 1 << (count - 1)
		}
		d.normalize()
	}
	return distance + d.reversedTree(modelAlign, 4)
}

func (d *lzmaDecoder) tree(model, count uint32) uint32 {
	node := uint32(1)
	for range count {
		node = node<<1 | d.bit(model+node)
	}
	return node - 1<<count
}

func (d *lzmaDecoder) reversedTree(model, count uint32) (symbol uint32) {
	node := uint32(1)
	for i := range count {
		bit := d.bit(model + node)
		node, symbol = node<<1|bit, symbol|bit<<i
	}
	return symbol
}

func (d *lzmaDecoder) bit(index uint32) (bit uint32) {
	p := &d.probabilities[index]
	if d.careful {
		d.changes = append(d.changes, change{uint16(index), *p})
	}
	if bound := d.span >> 11 * uint32(*p); d.code < bound {
		d.span = bound
		*p += (1<<11 - *p) >> 5
	} else {
		d.span, d.code, bit = d.span-bound, d.code-bound, 1
		*p -= *p >> 5
	}
	d.normalize()
	return bit
}

func (d *lzmaDecoder) normalize() {
	if d.span >= 1<<24 {
		return
	}
	d.span, d.code = d.span<<8, d.code<<8
	if d.in == "" {
		d.starved = true
		return
	}
	d.code, d.in = d.code|uint32(d.in[0]), d.in[1:]
}
