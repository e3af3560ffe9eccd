package zlib

import (
	"math/bits"

	"github.com/sandboa/sandboa/internal/py/object"
)

// hasDictionary is a flag in a zlib header.
const hasDictionary = 0x20

// header reads the start of a zlib (RFC 1950) or gzip (RFC 1952) stream.
func (r *inflation) header() (problem string) {
	w := r.wrapper
	switch isGzip := r.peek()&0xFFFF == 0x8B1F; {
	case w == raw:
		r.window = r.preset.tail
	case w != zlibWrapper && isGzip:
		w, problem = gzipWrapper, r.gzipHeader()
	case w == gzipWrapper:
		r.take(16)
		problem = "incorrect header check"
	default:
		w, problem = zlibWrapper, r.zlibHeader()
	}
	if problem == "" && !r.overrun() {
		r.stage, r.integrity = atBlock, newIntegrity(w)
	}
	return problem
}

func (r *bitReader) take32() uint32 { return uint32(r.take(16) | r.take(16)<<16) }

func (r *inflation) zlibHeader() string {
	header := int(bits.ReverseBytes16(uint16(r.take(16))))
	switch size := header>>12 + 8; {
	case header%31 != 0:
		return "incorrect header check"
	case header>>8&15 != deflated:
		return "unknown compression method"
	case size > windowBits || r.windowBits > 0 && size > r.windowBits:
		return "invalid window size"
	case header&hasDictionary == 0:
		return ""
	}
	switch id := bits.ReverseBytes32(r.take32()); {
	case r.overrun():
	case !r.preset.given:
		r.out.Fail(object.Errorf(errorType, "Error 2 while decompressing data"))
	case id != r.preset.id:
		r.out.Fail(object.Errorf(errorType, "Error -3 while setting zdict: invalid input data"))
	default:
		r.window = r.preset.tail
	}
	return ""
}

func (r *inflation) gzipHeader() string {
	const hasChecksum, hasExtra, hasName, hasComment = 2, 4, 8, 16
	r.take(16)
	method, flags := r.take(8), r.take(8)
	switch {
	case method != deflated:
		return "unknown compression method"
	case flags >= 2*hasComment:
		return "unknown header flags set"
	}
	r.at += 6 * 8
	if flags&hasExtra != 0 {
		size := r.take(16)
		r.at += 8 * size
	}
	for _, flag := range [...]int{hasName, hasComment} {
		for flags&flag != 0 && r.take(8) != 0 {
			r.t.Owe(1)
		}
	}
	if flags&hasChecksum != 0 {
		r.take(16)
	}
	return ""
}

func (r *inflation) trailer() string {
	r.align()
	r.check()
	switch {
	case r.wrapper == zlibWrapper && bits.ReverseBytes32(r.take32()) != r.sum, r.wrapper == gzipWrapper && r.take32() != r.sum:
		return "incorrect data check"
	case r.wrapper == gzipWrapper && r.take32() != r.length:
		return "incorrect length check"
	case !r.overrun():
		r.stage, r.window, r.lengths, r.distances = atEnd, nil, nil, nil
	}
	return ""
}
