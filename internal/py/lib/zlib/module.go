// Package zlib is Python's zlib module. It compresses with compress/flate. Go's
// decompressor pulls its input and cannot be suspended, so the one here is our own.
package zlib

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/lib/binascii"
	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	errorType        = object.NewExceptionType("zlib.error", object.ExceptionType)
	compressorType   = object.NewType("zlib.Compress", nil, 0)
	decompressorType = object.NewType("zlib.Decompress", nil, 0)
)

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: "zlib", Define: define})
	compressorType.Define(defineCompressor)
	decompressorType.Define(defineDecompressor)
}

const (
	windowBits = 15
	windowSize = 1 << windowBits

	noFlush     = 0
	fullFlush   = 3
	finish      = 4
	huffmanOnly = 2
	deflated    = 8
)

func define(d *object.ModuleDef) {
	d.Doc("Deflate compression and its checksums.")
	d.Type(errorType)
	for _, constant := range [...]struct {
		name string
		n    int
	}{
		{"DEFLATED", deflated}, {"DEF_BUF_SIZE", 16384}, {"DEF_MEM_LEVEL", 8}, {"MAX_WBITS", windowBits},
		{"Z_NO_COMPRESSION", 0}, {"Z_BEST_SPEED", 1}, {"Z_BEST_COMPRESSION", 9}, {"Z_DEFAULT_COMPRESSION", -1},
		{"Z_DEFAULT_STRATEGY", 0}, {"Z_FILTERED", 1}, {"Z_HUFFMAN_ONLY", huffmanOnly}, {"Z_RLE", 3}, {"Z_FIXED", 4},
		{"Z_NO_FLUSH", noFlush}, {"Z_PARTIAL_FLUSH", 1}, {"Z_SYNC_FLUSH", 2}, {"Z_FULL_FLUSH", fullFlush},
		{"Z_FINISH", finish}, {"Z_BLOCK", 5}, {"Z_TREES", 6},
	} {
		d.Value(constant.name, object.Int(constant.n))
	}
	d.Func("crc32(data, value=0, /)", binascii.CRC32)
	d.Func("adler32(data, value=1, /)", binascii.Checksum(updateAdler32))
	d.Func("compress(data, /, level=-1, wbits=15)", compress)
	d.Func("compressobj(level=-1, method=8, wbits=15, memLevel=8, strategy=0, zdict=?)", compressObject)
	d.Func("decompress(data, /, wbits=15, bufsize=16384)", decompress)
	d.Func("decompressobj(wbits=15, zdict=?)", decompressObject)
}

// updateAdler32 is here because hash/adler32 cannot continue from a given sum.
func updateAdler32(sum uint32, data []byte) uint32 {
	const modulus = 65521
	low, high := uint64(sum&0xFFFF), uint64(sum>>16)
	for block := range slices.Chunk(data, 1<<20) {
		for _, c := range block {
			low += uint64(c)
			high += low
		}
		low, high = low%modulus, high%modulus
	}
	return uint32(high%modulus<<16 | low%modulus)
}

// wrapper is what surrounds the deflate stream.
type wrapper uint8

const (
	raw wrapper = iota
	zlibWrapper
	gzipWrapper
	eitherWrapper
)

// splitWindowBits reads the argument wbits.
func splitWindowBits(wbits int) (w wrapper, bits int, ok bool) {
	if wbits < 0 {
		return raw, -wbits, wbits >= -windowBits && wbits <= -8
	}
	bits = wbits & 15
	return zlibWrapper + wrapper(wbits>>4), bits, wbits < 48 && (bits == 0 || bits >= 8)
}

// integrity is the running check value and length of the plain data.
type integrity struct {
	wrapper     wrapper
	sum, length uint32
}

func newIntegrity(w wrapper) integrity {
	if w == zlibWrapper {
		return integrity{wrapper: w, sum: 1}
	}
	return integrity{wrapper: w}
}

func (i *integrity) add(data []byte) {
	i.length += uint32(len(data))
	switch i.wrapper {
	case zlibWrapper:
		i.sum = updateAdler32(i.sum, data)
	case gzipWrapper:
		i.sum = binascii.UpdateCRC32(i.sum, data)
	default:
	}
}

// dictionary is a preset dictionary: as much as a window holds, and the checksum of all of it.
type dictionary struct {
	tail  []byte
	id    uint32
	given bool
}

func readDictionary(t *thread, v value) (d dictionary, err error) {
	if v.Absent() {
		return d, nil
	}
	data, err := t.BytesOf(v)
	if err != nil {
		return d, err
	}
	d = dictionary{tail: slices.Clip([]byte(data[max(len(data)-windowSize, 0):])), id: 1, given: true}
	err = t.EachBlock(data, func(block []byte) { d.id = updateAdler32(d.id, block) })
	return d, err
}

func toInts(t *thread, values []value, targets ...*int) (err error) {
	for i := 0; i < len(targets) && err == nil; i++ {
		*targets[i], err = t.ToInt(values[i])
	}
	return err
}
