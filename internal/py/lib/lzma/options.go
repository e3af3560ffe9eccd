package lzma

import (
	"encoding/binary"
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
)

const (
	filterDelta = iota + 3
	filterX86
	filterPowerPC
	filterIA64
	filterARM
	filterThumb
	filterSPARC
	filterARM64
	filterLZMA2 = 0x21
	filterLZMA1 = 0x4000000000000001
)

const (
	defaultPreset = 6
	extremePreset = 1 << 31
	minDictionary = 4096
	maxFilters    = 4
)

// filter is one link of a chain, with the options that its id has.
type filter struct {
	id         int64
	dictionary int64
	// The bits of the previous byte and of the position that predict a literal, and of the position that predict a match.
	lc, lp, pb int64
	distance   int64
	start      int64
}

func (f filter) isLZMA() bool   { return f.id == filterLZMA1 || f.id == filterLZMA2 }
func (f filter) isBranch() bool { return f.id >= filterX86 && f.id <= filterARM64 }

func (f filter) isSound() bool {
	if f.id == filterDelta {
		return f.distance >= 1 && f.distance <= 256
	}
	return f.isBranch() || f.isLZMA() && f.lc+f.lp <= 4 && f.pb <= 4
}

// isSoundChain reports whether the last filter, and no other, compresses.
func isSoundChain(chain []filter) bool {
	for i, f := range chain {
		if !f.isSound() || f.isLZMA() != (i == len(chain)-1) {
			return false
		}
	}
	return len(chain) > 0
}

func toUint32(t *thread, v value) (int64, error) {
	n, err := t.ToClampedInt(v)
	switch {
	case err != nil:
		return 0, err
	case n < 0:
		return 0, object.ValueErrorf("value must be positive")
	case int64(n) > math.MaxUint32:
		return 0, object.OverflowErrorf("Python int too large for C uint32_t")
	}
	return int64(n), nil
}

func (f *filter) applyPreset(t *thread, v value) (err error) {
	preset := int64(defaultPreset)
	if v.Given() {
		preset, err = toUint32(t, v)
	}
	level := preset &^ extremePreset
	if err != nil {
		return err
	}
	if level > 9 {
		return badOptions()
	}
	f.dictionary, f.lc, f.lp, f.pb = 1<<[...]int{18, 20, 21, 22, 22, 23, 23, 24, 25, 26}[level], 3, 0, 2
	return nil
}

func readChain(t *thread, filters value) ([]filter, error) {
	count, err := t.Len(filters)
	if err != nil {
		return nil, err
	}
	if count > maxFilters {
		return nil, object.ValueErrorf("Too many filters - liblzma supports a maximum of %d", maxFilters)
	}
	chain := make([]filter, count)
	for i := range chain {
		spec, err := t.GetItem(filters, object.Int(i))
		if err == nil {
			chain[i], err = readFilter(t, spec)
		}
		if err != nil {
			return nil, err
		}
	}
	return chain, nil
}

func readFilter(t *thread, spec value) (f filter, err error) {
	options := t.NewDict()
	isMapping, err := t.EachPair(spec, func(key, option value) error { return options.Set(t, key, option) })
	switch {
	case err != nil:
		return f, err
	case !isMapping:
		return f, object.TypeErrorf("Filter specifier must be a dict or dict-like object")
	case options.GetName("id").Absent():
		return f, object.ValueErrorf(`Filter specifier must have an "id" entry`)
	}
	id, err := t.ToInt(options.GetName("id"))
	if err != nil {
		return f, err
	}
	f = filter{id: int64(id), distance: 1}
	var tuning int64 // the library's match finder has no use for these
	kind, names, fields := "BCJ", []string{"start_offset"}, []*int64{&f.start}
	switch {
	case f.isLZMA():
		kind, names = "LZMA", []string{"dict_size", "lc", "lp", "pb", "preset", "mode", "nice_len", "mf", "depth"}
		fields = []*int64{&f.dictionary, &f.lc, &f.lp, &f.pb, &tuning, &tuning, &tuning, &tuning, &tuning}
		if err := f.applyPreset(t, options.GetName("preset")); err != nil {
			return f, err
		}
	case f.id == filterDelta:
		kind, names, fields = "delta", []string{"dist"}, []*int64{&f.distance}
	case !f.isBranch() || f.id == filterARM64:
		return f, object.ValueErrorf("Invalid filter ID: %d", id)
	}
	known := 1
	for i, name := range names {
		if option := options.GetName(name); option.Present() {
			*fields[i], err = toUint32(t, option)
			if err == nil {
				known++
			} else if object.Catch(err) == nil {
				return f, err
			}
		}
	}
	if known != options.Len() {
		return f, object.ValueErrorf("Invalid filter specifier for %s filter", kind)
	}
	return f, nil
}

func (f *filter) setLiteralBits(c byte) { f.lc, f.lp, f.pb = int64(c%9), int64(c/9%5), int64(c/45) }

// dictionaryOfCode returns the size that LZMA2's one byte of properties stands for.
func dictionaryOfCode(code byte) int64 { return min(int64(2|code&1)<<(code/2+11), math.MaxUint32) }

// properties returns the options as a header stores them.
func (f filter) properties() []byte {
	switch {
	case f.id == filterLZMA1:
		return binary.LittleEndian.AppendUint32([]byte{byte((f.pb*5+f.lp)*9 + f.lc)}, uint32(f.dictionary))
	case f.id == filterLZMA2:
		var code byte
		for dictionaryOfCode(code) < f.dictionary {
			code++
		}
		return []byte{code}
	case f.id == filterDelta:
		return []byte{byte(f.distance - 1)}
	case f.start != 0:
		return binary.LittleEndian.AppendUint32(nil, uint32(f.start))
	}
	return nil
}

// parseFilter undoes properties.
func parseFilter(id int64, properties []byte) (f filter, sound bool) {
	f.id = id
	switch size := len(properties); {
	case id == filterLZMA1 && size == 5:
		f.setLiteralBits(properties[0])
		f.dictionary = int64(binary.LittleEndian.Uint32(properties[1:]))
	case id == filterLZMA2 && size == 1 && properties[0] <= 40:
		f.dictionary = dictionaryOfCode(properties[0])
	case id == filterDelta && size == 1:
		f.distance = int64(properties[0]) + 1
	case f.isBranch() && size == 4:
		f.start = int64(binary.LittleEndian.Uint32(properties))
	case !f.isBranch() || size != 0:
		return f, false
	}
	return f, f.isSound()
}

func encodeFilterProperties(t *thread, a []value) (value, error) {
	f, err := readFilter(t, a[0])
	if err != nil {
		return value{}, err
	}
	if !f.isSound() {
		return value{}, badOptions()
	}
	return t.NewBytes(string(f.properties())), nil
}

func decodeFilterProperties(t *thread, a []value) (value, error) {
	id, err := t.ToInt(a[0])
	if err != nil {
		return value{}, err
	}
	properties, err := t.BytesOf(a[1])
	if err != nil {
		return value{}, err
	}
	f, sound := parseFilter(int64(id), []byte(properties[:min(len(properties), 6)]))
	if !sound {
		return value{}, badOptions()
	}
	spec := t.NewDict()
	for _, option := range [...]struct {
		name    string
		n       int64
		applies bool
	}{
		{"id", f.id, true}, {"lc", f.lc, f.id == filterLZMA1}, {"lp", f.lp, f.id == filterLZMA1}, {"pb", f.pb, f.id == filterLZMA1},
		{"dict_size", f.dictionary, f.isLZMA()}, {"dist", f.distance, f.id == filterDelta}, {"start_offset", f.start, f.start != 0},
	} {
		if option.applies && err == nil {
			err = spec.SetName(t, option.name, object.Int64(option.n))
		}
	}
	return object.Ref(spec), err
}
