package lzma

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"hash"
	"hash/crc32"
	"hash/crc64"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/lib/compression"
	"github.com/sandboa/sandboa/internal/py/object"
)

const (
	checkNone    = 0
	checkCRC32   = 1
	checkCRC64   = 4
	checkSHA256  = 10
	checkUnknown = 16
)

const (
	xzMagic         = "\xFD7zXZ\x00"
	xzHeaderSize    = 12
	aloneHeaderSize = 13
)

func isCheckSupported(check int) bool {
	return check == checkNone || check == checkCRC32 || check == checkCRC64 || check == checkSHA256
}

// integrity is the check of one block.
type integrity struct{ hash hash.Hash }

func newIntegrity(check int) integrity {
	switch check {
	case checkCRC32:
		return integrity{crc32.NewIEEE()}
	case checkCRC64:
		return integrity{crc64.New(crc64.MakeTable(crc64.ECMA))}
	case checkSHA256:
		return integrity{sha256.New()}
	}
	return integrity{}
}

func (i integrity) add(data []byte) {
	if i.hash != nil {
		i.hash.Write(data)
	}
}

func (i integrity) sum() []byte {
	if i.hash == nil {
		return nil
	}
	sum := i.hash.Sum(nil)
	if len(sum) != sha256.Size {
		slices.Reverse(sum)
	}
	return sum
}

// sealed pads a part of an xz stream to whole words, and adds its checksum.
func sealed(part []byte) []byte {
	part = append(part, make([]byte, -len(part)&3)...)
	return binary.LittleEndian.AppendUint32(part, crc32.ChecksumIEEE(part))
}

func xzHeader(check int) []byte {
	flags := []byte{0, byte(check)}
	return binary.LittleEndian.AppendUint32(append([]byte(xzMagic), flags...), crc32.ChecksumIEEE(flags))
}

// index lists the sizes of a stream's blocks.
type index struct {
	records []byte
	count   uint64
}

func (x *index) add(packed, plain int64) {
	x.records = binary.AppendUvarint(binary.AppendUvarint(x.records, uint64(packed)), uint64(plain))
	x.count++
}

// ending returns all that follows the last block. There is only one way to write it.
func (x *index) ending(check int) []byte {
	ending := sealed(append(binary.AppendUvarint([]byte{0}, x.count), x.records...))
	footer := append(binary.LittleEndian.AppendUint32(nil, uint32(len(ending)/4-1)), 0, byte(check))
	return slices.Concat(binary.LittleEndian.AppendUint32(ending, crc32.ChecksumIEEE(footer)), footer, []byte("YZ"))
}

type stage uint8

const (
	atStart stage = iota
	inAlone
	atBlock
	inBlock
	atBlockEnd
	inEnding
	atEnd
)

// containerDecoder implements compression.Decoder for the xz and lzma formats.
type containerDecoder struct {
	stage         stage
	format, check int
	memoryLimit   int64
	content       compression.Decoder
	integrity     integrity
	// The sizes of the current block so far, and what its header said that they would be.
	headerSize, packed, plain int64
	statedPacked, statedPlain int64
	index                     index
	ending                    []byte
}

func newContainerDecoder(format int, memoryLimit int64) *containerDecoder {
	d := &containerDecoder{format: format, check: checkUnknown, memoryLimit: memoryLimit}
	if format == formatAlone {
		d.check = checkNone
	}
	return d
}

func (d *containerDecoder) Ended() bool { return d.stage == atEnd }

func (d *containerDecoder) Memory() int {
	size := 384 + cap(d.index.records) + cap(d.ending)
	if d.content != nil {
		size += d.content.Memory()
	}
	return size
}

func (d *containerDecoder) Decode(t *thread, in string, out []byte) (taken, filled int, err error) {
	switch {
	case d.stage == inAlone || d.stage == inBlock:
		return d.readContent(t, in, out)
	case in == "":
	case d.stage == atStart && (d.format == formatAlone || d.format == formatAuto && in[0] != xzMagic[0]):
		taken, err = d.readAloneHeader(t, in)
	case d.stage == atStart:
		taken, err = d.readStreamHeader(in)
	case d.stage == atBlock && in[0] != 0:
		taken, err = d.readBlockHeader(t, in)
	case d.stage == atBlockEnd:
		taken, err = d.readBlockEnd(t, in)
	default:
		taken, err = d.readEnding(t, in)
	}
	return taken, 0, err
}

func (d *containerDecoder) start(t *thread, content compression.Decoder, last filter, next stage) error {
	const overhead = 64 << 10 // what liblzma counts besides the dictionary
	if last.dictionary+overhead > d.memoryLimit {
		return object.Errorf(errorType, "Memory usage limit exceeded")
	}
	t.Note(content.Memory())
	d.content, d.stage = content, next
	return nil
}

func (d *containerDecoder) readAloneHeader(t *thread, in string) (int, error) {
	header := make([]byte, aloneHeaderSize)
	given := copy(header, in)
	f, sound := parseFilter(filterLZMA1, header[:5])
	size := int64(binary.LittleEndian.Uint64(header[5:]))
	// The format has no signature, so when it is guessed, only the usual sizes pass.
	if d.format == formatAuto && given >= 5 {
		top := f.dictionary >> bits.TrailingZeros64(uint64(f.dictionary))
		sound = sound && (top <= 3 || f.dictionary == math.MaxUint32) && (given < aloneHeaderSize || size == unknownSize || uint64(size) < 1<<38)
	}
	if !sound || size < unknownSize {
		return 0, unknownFormat()
	}
	d.check = checkNone
	if given < aloneHeaderSize {
		return 0, nil
	}
	return given, d.start(t, newLZMADecoder(f, size), f, inAlone)
}

func (d *containerDecoder) readStreamHeader(in string) (int, error) {
	if len(in) < xzHeaderSize {
		return 0, nil
	}
	check := int(in[7])
	switch {
	case !strings.HasPrefix(in, xzMagic):
		return 0, unknownFormat()
	case in[:xzHeaderSize] != string(xzHeader(check)):
		return 0, corrupt()
	case check >= checkUnknown:
		return 0, badOptions()
	case !isCheckSupported(check):
		return 0, object.Errorf(errorType, "Unsupported integrity check")
	}
	d.check, d.stage = check, atBlock
	return xzHeaderSize, nil
}

func (d *containerDecoder) readBlockHeader(t *thread, in string) (int, error) {
	const hasPackedSize, hasPlainSize, reserved = 0x40, 0x80, 0x3C
	size := 4 * int(in[0])
	if len(in) < size+4 {
		return 0, nil
	}
	if string(sealed([]byte(in[:size]))) != in[:size+4] {
		return 0, corrupt()
	}
	flags, fields := in[1], bytes.NewBufferString(in[2:size])
	sound := flags&reserved == 0
	number := func() int64 {
		n, err := binary.ReadUvarint(fields)
		sound = sound && err == nil && n <= math.MaxInt64
		return int64(n & math.MaxInt64)
	}
	d.headerSize, d.packed, d.plain, d.statedPacked, d.statedPlain = int64(size+4), 0, 0, unknownSize, unknownSize
	if flags&hasPackedSize != 0 {
		d.statedPacked = number()
	}
	if flags&hasPlainSize != 0 {
		d.statedPlain = number()
	}
	chain := make([]filter, flags&3+1)
	for i := range chain {
		f, ok := parseFilter(number(), fields.Next(int(min(number(), int64(size)))))
		chain[i], sound = f, sound && ok
	}
	last := chain[len(chain)-1]
	if !sound || !isSoundChain(chain) || last.id != filterLZMA2 || len(bytes.Trim(fields.Bytes(), "\x00")) > 0 {
		return 0, badOptions()
	}
	d.integrity = newIntegrity(d.check)
	return size + 4, d.start(t, newChainDecoder(chain), last, inBlock)
}

func (d *containerDecoder) readContent(t *thread, in string, out []byte) (taken, filled int, err error) {
	taken, filled, err = d.content.Decode(t, in, out)
	d.integrity.add(out[:filled])
	d.packed, d.plain = d.packed+int64(taken), d.plain+int64(filled)
	switch {
	case !d.content.Ended():
	case d.stage == inAlone:
		d.content, d.stage = nil, atEnd
	default:
		d.content, d.stage = nil, atBlockEnd
	}
	return taken, filled, err
}

func (d *containerDecoder) readBlockEnd(t *thread, in string) (int, error) {
	sum := d.integrity.sum()
	wanted := append(make([]byte, -d.packed&3), sum...)
	if len(in) < len(wanted) {
		return 0, nil
	}
	if !strings.HasPrefix(in, string(wanted)) ||
		d.statedPacked != unknownSize && d.statedPacked != d.packed || d.statedPlain != unknownSize && d.statedPlain != d.plain {
		return 0, corrupt()
	}
	t.Note(16)
	d.index.add(d.headerSize+d.packed+int64(len(sum)), d.plain)
	d.stage = atBlock
	if len(wanted) == 0 { // taking nothing would mean that more input is needed
		taken, _, err := d.Decode(t, in, nil)
		return taken, err
	}
	return len(wanted), nil
}

func (d *containerDecoder) readEnding(t *thread, in string) (int, error) {
	if d.stage != inEnding {
		d.ending, d.stage = d.index.ending(d.check), inEnding
		t.Note(len(d.ending))
	}
	taken := min(len(in), len(d.ending))
	if in[:taken] != string(d.ending[:taken]) {
		return 0, corrupt()
	}
	d.ending = d.ending[taken:]
	if len(d.ending) == 0 {
		d.stage = atEnd
	}
	return taken, nil
}
