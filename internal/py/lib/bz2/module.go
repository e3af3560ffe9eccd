// Package bz2 is Python's bz2 module.
package bz2

import (
	"bytes"
	_ "embed"

	"github.com/dsnet/compress/bzip2"

	"github.com/sandboa/sandboa/internal/py/lib/compression"
	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

// blockUnit is the size of a block at level 1.
const blockUnit = 100_000

var (
	compressorType   = object.NewType("_bz2.BZ2Compressor", nil, 0)
	decompressorType = object.NewType("_bz2.BZ2Decompressor", nil, 0)
)

//go:embed bz2.py
var source string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "bz2", Source: source},
		&object.ModuleSpec{Name: "_bz2", Define: func(d *object.ModuleDef) { d.Type(compressorType, decompressorType) }},
	)
	compressorType.Define(func(d *object.TypeDef) {
		d.New("(cls, compresslevel=9, /)", newCompressor)
		compression.DefineCompressor(d)
	})
	decompressorType.Define(func(d *object.TypeDef) {
		d.New("(cls, /)", func(t *thread, _ []value) (value, error) {
			return compression.NewDecompressor(t, decompressorType, new(decoder)), nil
		})
		compression.DefineDecompressor(d, "End of stream already reached")
	})
}

func newCompressor(t *thread, a []value) (value, error) {
	level, err := t.ToInt(a[1])
	if err != nil {
		return value{}, err
	}
	if level < bzip2.BestSpeed || level > bzip2.BestCompression {
		return value{}, object.ValueErrorf("compresslevel must be between 1 and 9")
	}
	return compression.NewCompressor(t, compressorType, func(out *bytes.Buffer) compression.Encoder {
		return &encoder{out: out, level: level}
	}), nil
}

// encoder ignores the library's errors: the level has been checked, and a bytes.Buffer never fails.
type encoder struct {
	out          *bytes.Buffer
	level, given int
	writer       *bzip2.Writer
}

func (e *encoder) Write(data []byte) {
	if e.writer == nil {
		e.writer, _ = bzip2.NewWriter(e.out, &bzip2.WriterConfig{Level: e.level})
	}
	e.given += len(data)
	_, _ = e.writer.Write(data)
}

func (e *encoder) Finish() {
	e.Write(nil)
	_ = e.writer.Close()
}

func (e *encoder) Memory(more int) int {
	// Sorting a block takes two copies of it, and a word for each of their bytes.
	const tables, perByte = 64 << 10, 24
	if e.given+more == 0 {
		return 64
	}
	return tables + e.level*blockUnit + perByte*min(e.given+more, e.level*blockUnit)
}
