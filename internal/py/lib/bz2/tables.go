package bz2

const (
	maxCodeLength = 20
	maxSymbols    = 258
	// codeSize is about what a code takes.
	codeSize = 700
)

// bitReader reads the high bits of each byte first. Beyond its input it gives zeros, and is starved.
type bitReader struct {
	rest    string
	bits    uint64
	count   int
	starved bool
}

func (r *bitReader) take() {
	r.bits, r.rest = r.bits<<8|uint64(r.rest[0]), r.rest[1:]
	r.count += 8
}

func (r *bitReader) refill() {
	for r.count <= 40 && r.rest != "" {
		r.take()
	}
}

func (r *bitReader) peek(n int) uint32 { return uint32(r.bits >> (r.count - n) & (1<<n - 1)) }

func (r *bitReader) read(n int) uint32 {
	for r.count < n {
		if r.rest == "" {
			r.starved = true
			return 0
		}
		r.take()
	}
	v := r.peek(n)
	r.count -= n
	return v
}

// code is a canonical prefix code.
type code struct {
	// The words of length n, padded to the longest length, are below limits[n].
	// The first of them stands for symbols[firsts[n]].
	limits, firsts [maxCodeLength + 1]uint32
	symbols        [maxSymbols]uint16
}

// match returns a length of zero if the bits start no word.
func (c *code) match(bits uint32) (symbol, length int) {
	for n := 1; n <= maxCodeLength; n++ {
		if bits < c.limits[n] {
			return int(c.symbols[c.firsts[n]+(bits-c.limits[n-1])>>(maxCodeLength-n)]), n
		}
	}
	return 0, 0
}

func (c *code) read(r *bitReader, symbolCount int) (sound bool) {
	var lengths [maxSymbols]uint32
	length := r.read(5)
	for i := range symbolCount {
		for length >= 1 && length <= maxCodeLength && r.read(1) == 1 {
			length += 1 - 2*r.read(1)
		}
		if length < 1 || length > maxCodeLength {
			return false
		}
		lengths[i] = length
	}
	var listed uint32
	for n := uint32(1); n <= maxCodeLength; n++ {
		c.firsts[n] = listed
		for symbol, length := range lengths[:symbolCount] {
			if length == n {
				c.symbols[listed] = uint16(symbol)
				listed++
			}
		}
		c.limits[n] = c.limits[n-1] + (listed-c.firsts[n])<<(maxCodeLength-n)
	}
	return true
}

// readTables reads all that precedes a block's symbols.
func (b *block) readTables(r *bitReader) (sound bool) {
	randomised := r.read(1) == 1 // which nothing has written since bzip2 0.9.5
	b.origin = r.read(24)
	rows := r.read(16)
	for row := range 16 {
		if rows<<row&0x8000 == 0 {
			continue
		}
		columns := r.read(16)
		for column := range 16 {
			if columns<<column&0x8000 != 0 {
				b.recent = append(b.recent, byte(16*row+column))
			}
		}
	}
	codeCount, selectorCount := int(r.read(3)), int(r.read(15))
	if randomised || len(b.recent) == 0 || codeCount < 2 || codeCount > 6 {
		return false
	}
	order := []byte{0, 1, 2, 3, 4, 5}
	for range selectorCount {
		i := 0
		for i < codeCount && r.read(1) == 1 {
			i++
		}
		if i == codeCount || r.starved {
			return false
		}
		b.selectors = append(b.selectors, moveToFront(order, i))
	}
	b.codes = make([]code, codeCount)
	for i := range b.codes {
		if !b.codes[i].read(r, len(b.recent)+2) {
			return false
		}
	}
	return true
}
