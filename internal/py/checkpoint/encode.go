package checkpoint

import (
	"encoding/binary"
	"math"
	"math/big"
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

// encoder writes values depth first, each object once. Nodes are numbered from the start
// of their section, so that what happens in one section does not change the bytes of the next.
type encoder struct {
	describer
	library *pairing

	sections [][]byte
	data     []byte // the section that is being written
	room     int    // the bytes that it may have
	// starts holds the number of each section's first node.
	starts []uint32

	numbers numbering
	// moved has the old numbers of the objects that a later section has referred to.
	moved []renumbering
	// names and shapes let a section write each recipe's name, and each record's keys, only once.
	names, shapes map[string][]value
	shapeKey      []byte

	pending []unwritten
	// refused remembers what is known to hold something that cannot be saved.
	refused map[*object.Header]string
}

type renumbering struct {
	object *object.Header
	old    uint32
}

// unwritten is the rest of an object's children.
type unwritten struct {
	owner *object.Header
	items []value
}

// refusal is the error about an object that cannot be saved.
type refusal struct {
	what   string
	object *object.Header
}

func (r *refusal) Error() string { return r.what }

func newEncoder(s describer, library *pairing, room int) *encoder {
	return &encoder{
		describer: s, library: library, room: room, starts: []uint32{0},
		numbers: numbering{slots: make([]uint32, 256)}, refused: map[*object.Header]string{}, names: map[string][]value{}, shapes: map[string][]value{},
	}
}

func (e *encoder) newSection() {
	if len(e.data) <= 1 {
		return
	}
	e.sections, e.room = append(e.sections, e.data), e.room-len(e.data)
	e.data, e.starts = []byte{tagSection}, append(e.starts, uint32(len(e.numbers.objects)))
	clear(e.names)
	clear(e.shapes)
}

func (e *encoder) name(text string) value {
	if e.names[text] == nil {
		e.names[text] = []value{object.Ref(e.t.DistinctStr(text))}
	}
	return e.names[text][0]
}

// entry writes an entry of the body, or nothing if it fails.
func (e *encoder) entry(kind string, args ...value) error {
	return e.attempt(func() error {
		e.begin(nil, description{tag: tagEntry, args: append([]value{e.name(kind)}, args...)})
		return nil
	})
}

// ahead writes a value outside any entry, for later entries to refer to.
func (e *encoder) ahead(v value) error { return e.attempt(func() error { return e.write(v) }) }

// refill writes an entry that gives an object of the library a new state.
func (e *encoder) refill(module string, target value, d description) error {
	return e.attempt(func() error {
		e.head(nil, tagEntry, 4, 0)
		e.pending = append(e.pending, unwritten{items: []value{e.name(entryRefill), e.name(module), target}})
		if err := e.drain(); err != nil {
			return err
		}
		e.begin(nil, d)
		return nil
	})
}

func (e *encoder) attempt(start func() error) error {
	size, count, moved := len(e.data), len(e.numbers.objects), len(e.moved)
	err := start()
	if err == nil {
		err = e.drain()
	}
	if err == nil {
		return nil
	}
	if r, ok := err.(*refusal); ok {
		for _, open := range e.pending {
			e.refused[open.owner] = r.what
		}
	}
	e.numbers.objects = e.numbers.objects[:count]
	for _, m := range e.moved[moved:] {
		e.numbers.set(m.object, m.old)
	}
	e.data, e.moved, e.pending = e.data[:size], e.moved[:moved], e.pending[:0]
	return err
}

func (e *encoder) drain() error {
	for len(e.pending) > 0 {
		top := &e.pending[len(e.pending)-1]
		if len(top.items) == 0 {
			e.pending = e.pending[:len(e.pending)-1]
			continue
		}
		v := top.items[0]
		top.items = top.items[1:]
		if err := e.write(v); err != nil {
			return err
		}
		if err := e.t.Tick(); err != nil {
			return err
		}
	}
	return nil
}

// write writes a value's own bytes, and leaves its children pending.
func (e *encoder) write(v value) error {
	if v.IsInline() {
		e.writeInline(v)
		return nil
	}
	if len(e.data) > e.room {
		return tooLarge(e.t)
	}
	if s, ok := v.Object().(*object.Str); ok && len(s.String()) <= 1 {
		e.writeBytes(nil, tagStr, s.String())
		return nil
	}
	h := object.HeaderOf(v)
	if number, seen := e.numbers.find(h); seen {
		e.writeReference(h, number)
		return nil
	}
	if id := e.t.KnownIdentity(v); id != 0 {
		e.data = binary.AppendUvarint(append(e.data, tagIdentity), uint64(id))
	}
	switch o := v.Object().(type) {
	case *object.Str:
		if home, isMember := e.constantHome(o); isMember {
			e.begin(h, made("constant", e.name(o.String()), e.name(home[0]), e.name(home[1])))
		} else {
			e.writeBytes(h, tagStr, o.String())
		}
	case *object.Bytes:
		e.writeBytes(h, tagBytes, o.String())
	case *object.BigInt:
		e.writeLargeInt(h, o.Big())
	default:
		return e.writeObject(h, v)
	}
	return nil
}

func (e *encoder) constantHome(s *object.Str) (home [2]string, isMember bool) {
	if s.Frozen() {
		home, isMember = e.library.fresh.constants[&s.Header]
	}
	return home, isMember
}

func (e *encoder) writeInline(v value) {
	var tag byte
	switch {
	case v.IsSmallInt():
		e.data = binary.AppendVarint(append(e.data, tagInt), v.SmallInt())
		return
	case v.IsLargeInt():
		e.writeLargeInt(nil, v.Big())
		return
	case v.IsFloat():
		e.data = binary.LittleEndian.AppendUint64(append(e.data, tagFloat), math.Float64bits(v.Float()))
		return
	case v.IsNone():
		tag = tagNone
	case v.Is(object.True):
		tag = tagTrue
	case v.IsBool():
		tag = tagFalse
	case v.Absent():
		tag = tagAbsent
	case v.IsNotImplemented():
		tag = tagNotImplemented
	default:
		tag = tagEllipsis
	}
	e.data = append(e.data, tag)
}

func (e *encoder) writeLargeInt(h *object.Header, n *big.Int) {
	e.writeBytes(h, tagBigInt, string(append([]byte{byte(n.Sign() + 1)}, n.Bytes()...)))
}

func (e *encoder) writeReference(h *object.Header, number uint32) {
	if start := e.starts[len(e.starts)-1]; number >= start {
		e.data = binary.AppendUvarint(append(e.data, tagRef), uint64(number-start))
		return
	}
	next, _ := slices.BinarySearch(e.starts, number+1)
	e.data = binary.AppendUvarint(append(e.data, tagFar), uint64(next-1))
	e.data = binary.AppendUvarint(e.data, uint64(number-e.starts[next-1]))
	e.moved = append(e.moved, renumbering{h, number})
	e.numbers.add(h)
}

func (e *encoder) writeBytes(h *object.Header, tag byte, content string) {
	e.numbers.add(h)
	e.t.Owe(len(content) >> 5)
	e.reserve(len(content))
	e.data = append(binary.AppendUvarint(append(e.data, tag), uint64(len(content))), content...)
}

// reserve doubles the buffer, which append would not do for a large one.
func (e *encoder) reserve(n int) {
	if n += 16; cap(e.data)-len(e.data) < n {
		e.data = slices.Grow(e.data, max(n, len(e.data)))
	}
}

func (e *encoder) head(h *object.Header, tag byte, args, state int) {
	e.numbers.add(h)
	e.reserve(9 * (args + state))
	e.data = binary.AppendUvarint(binary.AppendUvarint(append(e.data, tag), uint64(args)), uint64(state))
}

func (e *encoder) begin(h *object.Header, d description) {
	if d.tag == tagObject {
		d.args = append([]value{e.name(d.name)}, d.args...)
	}
	e.head(h, d.tag, len(d.args), len(d.state))
	if len(d.state) > 0 {
		e.pending = append(e.pending, unwritten{h, d.state})
	}
	if len(d.args) > 0 {
		e.pending = append(e.pending, unwritten{h, d.args})
	}
}

func (e *encoder) writeObject(h *object.Header, v value) error {
	if what := e.refused[h]; what != "" {
		return &refusal{what: what}
	}
	if place := e.library.places[h]; place != nil && place.recipe != "main" && place.recipe != "globals" {
		e.begin(h, e.describePlace(place))
		return nil
	}
	switch o := v.Object().(type) {
	case *object.ByteArray:
		e.writeBytes(h, tagByteArray, string(o.Data))
		return nil
	case *object.List: // describe would do, but more slowly
		e.begin(h, description{tag: tagList, state: o.Items})
		return nil
	case *object.Dict:
		if shape := e.shapeOf(o); shape != nil {
			e.begin(h, description{tag: tagRecord, args: shape, state: valuesOf(o)})
			return nil
		}
	}
	scope := e.t.OpenScope()
	d := e.describe(v)
	e.t.CloseScope(scope)
	switch {
	case d.name == "standard_module" || d.name == "standard_stream":
		d.refusal = "part of a standard module that is no longer in sys.modules"
	case d.refusal == "" && e.hasLostInnerDict(v):
		d.refusal = "a " + v.TypeName() + " of which a view was saved first"
	}
	if d.refusal != "" {
		return &refusal{d.refusal, h}
	}
	e.begin(h, d)
	return nil
}

// hasLostInnerDict reports whether a loader would have made the dict inside v before it comes to v.
func (e *encoder) hasLostInnerDict(v value) bool {
	inner := innerDict(v)
	return inner != nil && e.numbers.has(&inner.Header)
}

// shapeOf returns the arguments of a record, which are a tuple of its keys, or nil if the dict is no record.
func (e *encoder) shapeOf(d *object.Dict) []value {
	if d.Len() == 0 || d == e.globals || d.Frozen() {
		return nil
	}
	joined := e.shapeKey[:0]
	for key := range d.All() {
		if !object.MayShareKeys(key, d.Len()) {
			return nil
		}
		text, _ := textOf(key)
		joined = append(append(joined, byte(len(text))), text...)
	}
	e.shapeKey = joined
	if shape := e.shapes[string(joined)]; shape != nil {
		return shape
	}
	keys := new(object.Tuple)
	for key := range d.All() {
		text, _ := textOf(key)
		keys.Items = append(keys.Items, e.name(text))
	}
	shape := []value{object.Ref(keys)}
	e.shapes[string(joined)] = shape
	return shape
}

func valuesOf(d *object.Dict) []value {
	values := d.DenseValues()
	if values == nil {
		for _, v := range d.All() {
			values = append(values, v)
		}
	}
	return values
}

// describePlace names an object of the library: by the public names of what it is in, which serve a machine, and by its path.
func (e *encoder) describePlace(p *place) description {
	var path []value
	homes := ""
	for ; p.parent != nil; p = p.parent {
		if p.label == "" {
			path = append(path, object.Int(p.position))
		} else {
			path = append(path, e.name(p.label))
		}
		if p.homes != "" {
			homes = p.homes
		}
	}
	path = append(path, e.name(homes))
	slices.Reverse(path)
	return made("library", path...)
}
