// Package pickle is Python's pickle module. Loading reaches only what the script could import itself.
//
// The opcodes that ordinary data needs are in Go. The forms of the oldest protocols are in Python.
package pickle

import (
	_ "embed"
	"reflect"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	//go:embed writing.py
	writingSource string
	//go:embed reading.py
	source string
)

var (
	pickleError     = object.NewPlainSubtype("_pickle.PickleError", object.ExceptionType)
	picklingError   = object.NewPlainSubtype("_pickle.PicklingError", pickleError)
	unpicklingError = object.NewPlainSubtype("_pickle.UnpicklingError", pickleError)
	memoType        = object.NewType("_pickle.Memo", nil, 0)
	workType        = object.NewType("_pickle.Work", nil, 0)
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "_pickle_native", Define: func(d *object.ModuleDef) {
			d.Type(pickleError, picklingError, unpicklingError, memoType)
			d.Func("write(obj, protocol, memo, persistent_id, reducer_override, dispatch_table, /)", write)
			d.Func("read(unpickler, memo, data, file, /)", read)
			d.Func("find_named(module, name, /)", findNamed)
			d.Func("written_as(protocol, /)", func(t *thread, a []value) (value, error) {
				protocol, err := writtenAs(t, a[0])
				return object.Int(protocol), err
			})
		}},
		&object.ModuleSpec{Name: "_pickle", Source: writingSource, Define: func(d *object.ModuleDef) {
			d.Func("dumps(obj, protocol=None, *, fix_imports=True, buffer_callback=None)", dumps)
			d.Func("loads(data, /, *, fix_imports=True, encoding='ASCII', errors='strict', buffers=())", loads)
		}},
		&object.ModuleSpec{Name: "pickle", Source: source},
	)
	memoType.Define(defineMemo)
}

// The opcodes that are in Go, by the names of pickletools.
const (
	opMark, opStop, opPop, opPopMark, opDup        = '(', '.', '0', '1', '2'
	opProto, opFrame                               = 0x80, 0x95
	opNone, opNewTrue, opNewFalse, opBinFloat      = 'N', 0x88, 0x89, 'G'
	opBinInt1, opBinInt2, opBinInt                 = 'K', 'M', 'J'
	opLong1, opLong4                               = 0x8a, 0x8b
	opShortBinUnicode, opBinUnicode, opBinUnicode8 = 0x8c, 'X', 0x8d
	opShortBinBytes, opBinBytes, opBinBytes8       = 'C', 'B', 0x8e
	opByteArray8                                   = 0x96
	opEmptyTuple, opTuple                          = ')', 't'
	opTuple1, opTuple2, opTuple3                   = 0x85, 0x86, 0x87
	opEmptyList, opList, opAppend, opAppends       = ']', 'l', 'a', 'e'
	opEmptyDict, opDict, opSetItem, opSetItems     = '}', 'd', 's', 'u'
	opEmptySet, opAddItems, opFrozenSet            = 0x8f, 0x90, 0x91
	opMemoize, opBinPut, opLongBinPut              = 0x94, 'q', 'r'
	opBinGet, opLongBinGet, opPut, opGet           = 'h', 'j', 'p', 'g'
	opStackGlobal, opReduce, opBuild, opBinPersID  = 0x93, 'R', 'b', 'Q'
	opNewObj, opNewObjEx                           = 0x81, 0x92
)

// memo has the objects that a pickle has referred to so far, by their numbers. A reader's may have gaps.
type memo struct {
	object.Header
	values []value
	count  int
	// numbers is a writer's way back from an object: a hash table by address, at most half full.
	numbers []entry
	written int
}

// entry has a number plus one, so that an empty one is zero.
type entry struct {
	hash   uint32
	number int32
}

const entrySize = 8

// hashOf mixes an address, which decides only where an entry lies. Go does not move what is on its heap.
func hashOf(address *object.Header) uint32 {
	return uint32(uint64(reflect.ValueOf(address).Pointer()) * 0x9E3779B97F4A7C15 >> 32)
}

// find returns the number under which v has been written, or -1, and its hash.
func (m *memo) find(v value) (number int32, hash uint32) {
	hash = hashOf(object.HeaderOf(v))
	if m.numbers == nil {
		return -1, hash
	}
	for i, mask := hash, uint32(len(m.numbers)-1); ; i++ {
		if e := m.numbers[i&mask]; e.number == 0 || e.hash == hash && m.values[e.number-1].Is(v) {
			return e.number - 1, hash
		}
	}
}

// findText is find without the calls that a Value's interface costs.
func (m *memo) findText(s *object.Str) (number int32, hash uint32) {
	hash = hashOf(&s.Header)
	for i, numbers := int(hash), m.numbers; len(numbers) > 0; i++ {
		e := numbers[i&(len(numbers)-1)]
		if e.number == 0 {
			break
		}
		if e.hash == hash {
			if known, _ := m.values[e.number-1].Object().(*object.Str); known == s {
				return e.number - 1, hash
			}
		}
	}
	return -1, hash
}

// empty forgets everything, and keeps the room.
func (m *memo) empty() {
	clear(m.values)
	clear(m.numbers)
	m.values, m.count, m.written = m.values[:0], 0, 0
}

func (m *memo) place(e entry) {
	i, mask := e.hash, uint32(len(m.numbers)-1)
	for m.numbers[i&mask].number != 0 {
		i++
	}
	m.numbers[i&mask] = e
}

// add gives the next number to v, which has none.
func (m *memo) add(t *thread, v value, hash uint32) error {
	number := m.count
	if number == len(m.values) && number < cap(m.values) {
		m.values = m.values[:number+1]
		m.values[number] = v
		m.count++
	} else if err := m.put(t, number, v); err != nil {
		return err
	}
	if old := m.numbers; 2*m.written >= len(old) {
		size := max(2*len(old), min(4*len(old), 1<<16), 64)
		if err := t.ChargeItems(size, entrySize); err != nil {
			return err
		}
		m.numbers = make([]entry, size)
		t.Owe(m.written / 4)
		for _, e := range old {
			if e.number != 0 {
				m.place(e)
			}
		}
	}
	m.place(entry{hash, int32(number + 1)})
	m.written++
	return nil
}

func (*memo) Type() *object.Type { return memoType }

func (m *memo) Walk(w *object.Walker) {
	w.Add(64 + len(m.numbers)*entrySize)
	w.Items(m.values)
}

func (m *memo) put(t *thread, number int, v value) error {
	if number >= cap(m.values) {
		room := max(2*cap(m.values), number+16)
		if err := t.ChargeItems(room, object.ValueSize); err != nil {
			return err
		}
		m.values = append(make([]value, 0, room), m.values...)
	}
	m.values = m.values[:max(len(m.values), number+1)]
	if m.values[number].Absent() {
		m.count++
	}
	m.values[number] = v
	return nil
}

func defineMemo(d *object.TypeDef) {
	self := object.Self[*memo]
	d.New("(cls, /)", func(t *thread, _ []value) (value, error) {
		t.Note(64)
		return object.Ref(new(memo)), nil
	})
	d.Method("clear(self, /)", func(_ *thread, a []value) (value, error) {
		m := self(a[0])
		m.values, m.count, m.numbers, m.written = nil, 0, nil, 0
		return object.None, nil
	})
	// copy returns a writer's {id: (number, object)}, or a reader's {number: object}.
	d.Method("copy(self, /)", func(t *thread, a []value) (value, error) {
		m, entries := self(a[0]), t.NewDict()
		for number, v := range m.values {
			err := t.Tick()
			if err == nil && m.numbers != nil && v.Present() {
				err = entries.Set(t, object.Int64(t.ID(v)), t.NewTuple(object.Int(number), v))
			} else if err == nil && v.Present() {
				err = entries.Set(t, object.Int(number), v)
			}
			if err != nil {
				return value{}, err
			}
		}
		return object.Ref(entries), nil
	})
}

func memoOf(v value) (*memo, error) {
	m, ok := v.Object().(*memo)
	if !ok {
		return nil, object.TypeErrorf("'memo' attribute must be the memo of a pickler or an unpickler, not %s", v.TypeName())
	}
	return m, nil
}
