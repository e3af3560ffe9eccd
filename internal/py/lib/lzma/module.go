// Package lzma is Python's lzma module: the xz, lzma and raw formats, with their filters.
package lzma

import (
	"bytes"
	_ "embed"
	"math"

	"github.com/sandboa/sandboa/internal/py/lib/compression"
	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

const (
	formatAuto = iota
	formatXZ
	formatAlone
	formatRaw
)

var (
	errorType        = object.NewExceptionType("_lzma.LZMAError", object.ExceptionType)
	compressorType   = object.NewType("_lzma.LZMACompressor", nil, 0)
	decompressorType = object.NewType("_lzma.LZMADecompressor", nil, 0)
)

func corrupt() error       { return object.Errorf(errorType, "Corrupt input data") }
func unknownFormat() error { return object.Errorf(errorType, "Input format not supported by decoder") }
func badOptions() error    { return object.Errorf(errorType, "Invalid or unsupported options") }

//go:embed lzma.py
var source string

func init() {
	object.RegisterModule(&object.ModuleSpec{Name: "lzma", Source: source}, &object.ModuleSpec{Name: "_lzma", Define: define})
	compressorType.Define(func(d *object.TypeDef) {
		d.New("(cls, /, format=1, check=-1, preset=None, filters=None)", newCompressor)
		compression.DefineCompressor(d)
	})
	decompressorType.Define(func(d *object.TypeDef) {
		d.New("(cls, /, format=0, memlimit=None, filters=None)", newDecompressor)
		compression.DefineDecompressor(d, "Already at end of stream")
		d.Getter("check", func(_ *thread, v value) (value, error) {
			if c, ok := object.Self[*compression.Decompressor](v).Decoder.(*containerDecoder); ok {
				return object.Int(c.check), nil
			}
			return object.Int(checkNone), nil
		})
	})
}

func define(d *object.ModuleDef) {
	d.Type(errorType, compressorType, decompressorType)
	for _, constant := range [...]struct {
		name string
		n    int64
	}{
		{"FORMAT_AUTO", formatAuto}, {"FORMAT_XZ", formatXZ}, {"FORMAT_ALONE", formatAlone}, {"FORMAT_RAW", formatRaw},
		{"CHECK_NONE", checkNone}, {"CHECK_CRC32", checkCRC32}, {"CHECK_CRC64", checkCRC64}, {"CHECK_SHA256", checkSHA256},
		{"CHECK_ID_MAX", checkUnknown - 1}, {"CHECK_UNKNOWN", checkUnknown},
		{"FILTER_LZMA1", filterLZMA1}, {"FILTER_LZMA2", filterLZMA2}, {"FILTER_DELTA", filterDelta}, {"FILTER_X86", filterX86},
		{"FILTER_POWERPC", filterPowerPC}, {"FILTER_IA64", filterIA64}, {"FILTER_ARM", filterARM},
		{"FILTER_ARMTHUMB", filterThumb}, {"FILTER_SPARC", filterSPARC},
		{"MF_HC3", 3}, {"MF_HC4", 4}, {"MF_BT2", 18}, {"MF_BT3", 19}, {"MF_BT4", 20}, {"MODE_FAST", 1}, {"MODE_NORMAL", 2},
		{"PRESET_DEFAULT", defaultPreset}, {"PRESET_EXTREME", extremePreset},
	} {
		d.Value(constant.name, object.Int64(constant.n))
	}
	d.Func("is_check_supported(check_id, /)", func(t *thread, a []value) (value, error) {
		check, err := t.ToInt(a[0])
		return object.Bool(isCheckSupported(check)), err
	})
	d.Func("_encode_filter_properties(filter, /)", encodeFilterProperties)
	d.Func("_decode_filter_properties(filter_id, encoded_props, /)", decodeFilterProperties)
}

func newCompressor(t *thread, a []value) (value, error) {
	preset, filters := a[3], a[4]
	format, err := t.ToInt(a[1])
	if err != nil {
		return value{}, err
	}
	check, err := t.ToInt(a[2])
	switch {
	case err != nil:
		return value{}, err
	case format != formatXZ && check != -1 && check != checkNone:
		return value{}, object.ValueErrorf("Integrity checks are only supported by FORMAT_XZ")
	case !preset.IsNone() && !filters.IsNone():
		return value{}, object.ValueErrorf("Cannot specify both preset and filter chain")
	case format < formatXZ || format > formatRaw:
		return value{}, object.ValueErrorf("Invalid container format: %d", format)
	case format == formatRaw && filters.IsNone():
		return value{}, object.ValueErrorf("Must specify filters for FORMAT_RAW")
	case check == -1:
		check = checkCRC64
	case !isCheckSupported(check):
		return value{}, object.Errorf(errorType, "Unsupported integrity check")
	}
	chain, err := chainToWrite(t, format, preset, filters)
	if err != nil {
		return value{}, err
	}
	return compression.NewCompressor(t, compressorType, func(out *bytes.Buffer) compression.Encoder {
		return newEncoder(out, format, check, chain)
	}), nil
}

func chainToWrite(t *thread, format int, preset, filters value) ([]filter, error) {
	if filters.IsNone() {
		f := filter{id: filterLZMA2}
		if format == formatAlone {
			f.id = filterLZMA1
		}
		err := f.applyPreset(t, preset)
		return []filter{f}, err
	}
	chain, err := readChain(t, filters)
	switch {
	case err != nil:
		return nil, err
	case format == formatAlone && (len(chain) != 1 || chain[0].id != filterLZMA1):
		return nil, object.ValueErrorf("Invalid filter chain for FORMAT_ALONE - must be a single LZMA1 filter")
	case !isSoundChain(chain):
		return nil, badOptions()
	}
	last := chain[len(chain)-1]
	if last.dictionary < minDictionary || last.dictionary > 3<<29 || format == formatXZ && last.id != filterLZMA2 {
		return nil, badOptions()
	}
	return chain, nil
}

func newDecompressor(t *thread, a []value) (value, error) {
	memlimit, filters := a[2], a[3]
	format, err := t.ToInt(a[1])
	limit := math.MaxInt
	if err == nil && !memlimit.IsNone() {
		limit, err = t.ToClampedInt(memlimit)
	}
	switch {
	case err != nil:
		return value{}, err
	case format == formatRaw && !memlimit.IsNone():
		return value{}, object.ValueErrorf("Cannot specify memory limit with FORMAT_RAW")
	case limit < 0:
		return value{}, object.ValueErrorf("value must be positive")
	case format == formatRaw && filters.IsNone():
		return value{}, object.ValueErrorf("Must specify filters for FORMAT_RAW")
	case format != formatRaw && !filters.IsNone():
		return value{}, object.ValueErrorf("Cannot specify filters except with FORMAT_RAW")
	case format < formatAuto || format > formatRaw:
		return value{}, object.ValueErrorf("Invalid container format: %d", format)
	case format != formatRaw:
		return compression.NewDecompressor(t, decompressorType, newContainerDecoder(format, int64(limit))), nil
	}
	chain, err := readChain(t, filters)
	if err != nil {
		return value{}, err
	}
	if !isSoundChain(chain) {
		return value{}, badOptions()
	}
	return compression.NewDecompressor(t, decompressorType, newChainDecoder(chain)), nil
}
