package lzma

// chunkDecoder implements compression.Decoder for LZMA2: chunks that are stored, or compressed by LZMA.
type chunkDecoder struct {
	coder *lzmaDecoder
	// packed is how much input the current chunk still has.
	packed                      int
	inChunk, isStored           bool
	hasDictionary, hasBitCounts bool
	ended                       bool
}

func newChunkDecoder(f filter) *chunkDecoder { return &chunkDecoder{coder: newLZMADecoder(f, 0)} }

func (d *chunkDecoder) Ended() bool { return d.ended }
func (d *chunkDecoder) Memory() int { return 64 + d.coder.Memory() }

func (d *chunkDecoder) Decode(t *thread, in string, out []byte) (taken, filled int, err error) {
	if !d.inChunk {
		taken, err = d.readHeader(t, in)
		return taken, 0, err
	}
	in = in[:min(len(in), d.packed)]
	if d.isStored {
		if err := d.coder.makeRoom(t, len(out)); err != nil {
			return 0, 0, err
		}
		filled = copy(out, in)
		for _, c := range out[:filled] {
			d.coder.put(c)
		}
		d.packed -= filled
		d.inChunk = d.packed > 0
		return filled, filled, nil
	}
	taken, filled, err = d.coder.Decode(t, in, out)
	isCutShort := len(in) == d.packed && filled < len(out) && !d.coder.ended
	d.packed -= taken
	d.inChunk = !d.coder.ended
	if err == nil && (isCutShort || d.coder.ended && d.packed > 0) {
		err = corrupt()
	}
	return taken, filled, err
}

func (d *chunkDecoder) readHeader(t *thread, in string) (taken int, err error) {
	// The first byte says what a chunk is. From each of these values on, it also starts that much afresh.
	const storedAfresh, stored, compressed, newModels, newBitCounts, newDictionary = 1, 2, 0x80, 0xA0, 0xC0, 0xE0
	if in == "" {
		return 0, nil
	}
	kind := in[0]
	resets := kind == storedAfresh || kind >= newDictionary
	switch {
	case kind == 0:
		d.ended = true
		return 1, nil
	case kind > stored && kind < compressed, !resets && !d.hasDictionary, kind >= compressed && kind < newBitCounts && !d.hasBitCounts:
		return 0, corrupt()
	case kind <= stored:
		taken = 3
	case kind < newBitCounts:
		taken = 5
	default:
		taken = 6
	}
	if len(in) < taken {
		return 0, nil
	}
	c := d.coder
	if resets {
		c.next, c.total, d.hasDictionary, d.hasBitCounts = 0, 0, true, false
	}
	size := int(in[1])<<8 + int(in[2]) + 1
	d.inChunk, d.isStored, d.packed = true, kind <= stored, size
	if d.isStored {
		return taken, nil
	}
	d.packed = int(in[3])<<8 + int(in[4]) + 1
	c.left, c.started, c.ended = int64(kind&0x1F)<<16+int64(size), false, false
	if kind >= newBitCounts {
		c.options.setLiteralBits(in[5])
		d.hasBitCounts = true
	}
	if !c.options.isSound() || c.copies > 0 {
		return 0, corrupt()
	}
	if kind >= newModels {
		c.resetModels(t)
	}
	return taken, nil
}
