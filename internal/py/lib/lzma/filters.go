package lzma

import (
	"encoding/binary"
	"slices"

	"github.com/sandboa/sandboa/internal/py/lib/compression"
)

// converter runs a filter that keeps the size of the data: delta, or one that
// turns the relative addresses of a processor's branches into absolute ones.
type converter struct {
	filter
	encoding bool
	// position is the offset of tail, the bytes that may be the start of an instruction.
	position uint32
	tail     []byte
	history  [256]byte
	// opcodes has a bit for each of the last bytes that looked like an x86 branch, but was left alone.
	opcodes uint32
}

func newConverter(f filter, encoding bool) *converter {
	return &converter{filter: f, encoding: encoding, position: uint32(f.start)}
}

// convert returns as much as it can of all the data that it has been given, in a new slice.
func (c *converter) convert(more []byte, last bool) []byte {
	data := slices.Concat(c.tail, more)
	var done int
	switch c.id {
	case filterDelta:
		done = c.delta(data)
	case filterX86:
		done = c.x86(data)
	case filterThumb:
		done = c.thumb(data)
	case filterIA64:
		done = c.itanium(data)
	default:
		done = c.words(data)
	}
	if last {
		done = len(data)
	}
	c.position += uint32(done)
	c.tail = append(c.tail[:0], data[done:]...)
	return data[:done]
}

func (c *converter) delta(data []byte) int {
	for i, b := range data {
		at := byte(c.position) + byte(i)
		earlier := c.history[at-byte(c.distance)]
		if c.encoding {
			data[i], c.history[at] = b-earlier, b
		} else {
			data[i], c.history[at] = b+earlier, b+earlier
		}
	}
	return len(data)
}

// move converts the address in an instruction, for which the processor's counter is at base.
func (c *converter) move(address, base uint32) uint32 {
	if c.encoding {
		return address + base
	}
	return address - base
}

// words handles the processors whose instructions all have four bytes.
func (c *converter) words(data []byte) (i int) {
	var order binary.ByteOrder = binary.LittleEndian
	if c.id == filterPowerPC || c.id == filterSPARC {
		order = binary.BigEndian
	}
	for ; i+4 <= len(data); i += 4 {
		w, at := order.Uint32(data[i:]), c.position+uint32(i)
		switch {
		case c.id == filterARM && w>>24 == 0xEB:
			w = 0xEB<<24 | c.move(w<<2, at+8)>>2&0xFFFFFF
		case c.id == filterPowerPC && w&0xFC000003 == 0x48000001:
			w = 0x48000001 | c.move(w&0x03FFFFFC, at)&0x03FFFFFF
		case c.id == filterSPARC && (w>>22 == 0x100 || w>>22 == 0x1FF):
			target := c.move(w<<2, at) >> 2
			w = 0x40000000 | -(target>>22&1)<<22&0x3FFFFFFF | target&0x3FFFFF
		case c.id == filterARM64 && w>>26 == 0x25:
			w = 0x94000000 | c.move(w, at>>2)&0x03FFFFFF
		case c.id == filterARM64 && w&0x9F000000 == 0x90000000:
			if page := w>>29&3 | w>>3&0x1FFFFC; (page+0x20000)&0x1C0000 == 0 {
				page = c.move(page, at>>12)
				w = w&0x9000001F | page&3<<29 | page&0x3FFFC<<3 | -(page&0x20000)&0xE00000
			}
		}
		order.PutUint32(data[i:], w)
	}
	return i
}

func (c *converter) thumb(data []byte) (i int) {
	for ; i+4 <= len(data); i += 2 {
		w := binary.LittleEndian.Uint32(data[i:])
		if w&0xF800F800 == 0xF800F000 {
			target := c.move((w&0x7FF<<11|w>>16&0x7FF)<<1, c.position+uint32(i)+4) >> 1
			binary.LittleEndian.PutUint32(data[i:], 0xF800F000|target>>11&0x7FF|target&0x7FF<<16)
			i += 2
		}
	}
	return i
}

func (c *converter) itanium(data []byte) (i int) {
	// For each template of a bundle, a bit for each of its three slots that holds a branch.
	branchSlots := [32]byte{16: 4, 4, 6, 6, 0, 0, 7, 7, 4, 4, 0, 0, 4, 4}
	for ; i+16 <= len(data); i += 16 {
		for slot := range 3 {
			bit := 5 + 41*slot
			field := data[i+bit/8:][:6]
			var padded [8]byte
			copy(padded[:], field)
			raw := binary.LittleEndian.Uint64(padded[:])
			w := raw >> (bit % 8)
			if branchSlots[data[i]&31]>>slot&1 == 0 || w>>37&15 != 5 || w>>9&7 != 0 {
				continue
			}
			target := uint64(c.move(uint32(w>>13&0xFFFFF|w>>36&1<<20)<<4, c.position+uint32(i)) >> 4)
			w = w&^(0x8FFFFF<<13) | target&0xFFFFF<<13 | target&0x100000<<16
			binary.LittleEndian.PutUint64(padded[:], raw&(1<<(bit%8)-1)|w<<(bit%8))
			copy(field, padded[:])
		}
	}
	return i
}

func (c *converter) x86(data []byte) (i int) {
	isNear := func(top byte) bool { return top == 0 || top == 0xFF }
	for ; i+5 <= len(data); i++ {
		// Bits 1 to 3 are for the last three bytes. Bits 5 to 7 say that their addresses were near.
		c.opcodes = c.opcodes & 0x77 << 1
		if data[i]&0xFE != 0xE8 {
			continue
		}
		recent := c.opcodes >> 1
		if !isNear(data[i+4]) || recent > 4 || recent == 3 {
			c.opcodes |= 1
			if isNear(data[i+4]) {
				c.opcodes |= 0x10
			}
			continue
		}
		next := c.position + uint32(i) + 5
		target := c.move(binary.LittleEndian.Uint32(data[i+1:]), next)
		// The address overlaps an earlier opcode's, and must not make that one look near.
		shift := 24 - 8*[5]uint{0, 1, 2, 2, 3}[recent]
		if recent != 0 && isNear(byte(target>>shift)) {
			target = c.move(target^(1<<(shift+8)-1), next)
		}
		binary.LittleEndian.PutUint32(data[i+1:], target&0xFFFFFF|-(target>>24&1)<<24)
		c.opcodes = 0
		i += 4
	}
	return i
}

// filteredDecoder converts what another decoder gives.
type filteredDecoder struct {
	source    compression.Decoder
	converter *converter
	ready     []byte
	scratch   [4096]byte
}

func newChainDecoder(chain []filter) compression.Decoder {
	switch f := chain[0]; f.id {
	case filterLZMA1:
		return newLZMADecoder(f, unknownSize)
	case filterLZMA2:
		return newChunkDecoder(f)
	default:
		return &filteredDecoder{source: newChainDecoder(chain[1:]), converter: newConverter(f, false)}
	}
}

func (d *filteredDecoder) Ended() bool { return len(d.ready) == 0 && d.source.Ended() }
func (d *filteredDecoder) Memory() int { return 2*len(d.scratch) + 512 + d.source.Memory() }

func (d *filteredDecoder) Decode(t *thread, in string, out []byte) (taken, filled int, err error) {
	for len(d.ready) == 0 && !d.source.Ended() && taken == 0 {
		taken, filled, err = d.source.Decode(t, in, d.scratch[:])
		if err != nil {
			return 0, 0, err
		}
		d.ready = d.converter.convert(d.scratch[:filled], d.source.Ended())
		if filled == 0 {
			break
		}
	}
	filled = copy(out, d.ready)
	d.ready = d.ready[filled:]
	return taken, filled, nil
}
