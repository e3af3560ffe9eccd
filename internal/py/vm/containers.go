package vm

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
)

// sliceOf returns container[start:stop:step], without making the slice where it can. parts may lack the step.
func sliceOf(t *thread, container *value, parts []value) (value, error) {
	start, stop, step := &parts[0], &parts[1], object.None
	b := object.Bounds{Stop: math.MaxInt, Step: 1}
	if len(parts) > 2 {
		step = parts[2]
		if b.Step = int(step.SmallInt()); b.Step < 0 {
			b.Start, b.Stop = math.MaxInt, math.MinInt
		}
	}
	if start.IsSmallInt() {
		b.Start = int(start.SmallInt())
	}
	if stop.IsSmallInt() {
		b.Stop = int(stop.SmallInt())
	}
	isPlain := len(parts) == 2 || step.IsSmallInt() && b.Step != 0 && b.Step != math.MinInt
	if isPlain && (start.IsSmallInt() || start.IsNone()) && (stop.IsSmallInt() || stop.IsNone()) {
		if part, err := t.PlainSlice(container, b); part.Present() || err != nil {
			return part, err
		}
	}
	return t.GetItem(*container, t.NewSlice(*start, *stop, step))
}

// builtAt returns where a site keeps the constant that it builds when it first runs.
func (c *Code) builtAt(t *thread, site int32) *value {
	if c.built == nil {
		t.Note(len(c.sites) * object.ValueSize)
		c.built = make([]value, len(c.sites))
	}
	return &c.built[site]
}

func (c *Code) itemsAt(site int32) []value {
	return object.Self[*object.Tuple](c.consts[c.Sites[site]]).Items
}

func buildRecord(t *thread, code *Code, site int32, values []value) (value, error) {
	shape := code.builtAt(t, site)
	if d, ok := shape.Object().(*object.Dict); ok && d.IsShape() {
		return object.Ref(t.NewDictLike(d, values)), nil
	}
	d := t.NewLooseDict()
	for i, key := range code.itemsAt(site) {
		if err := d.Set(t, key, values[i]); err != nil {
			return value{}, err
		}
	}
	if d.IsShape() {
		*shape = object.Ref(t.NewDictLike(d, nil))
	}
	return object.Ref(d), nil
}

func buildSet(t *thread, immutable bool, items []value) (value, error) {
	s := t.NewSet(immutable)
	for _, item := range items {
		if err := s.Add(t, item); err != nil {
			return value{}, err
		}
	}
	return object.Ref(s), nil
}

func constantSet(t *thread, code *Code, site int32) (_ value, err error) {
	built := code.builtAt(t, site)
	if built.Absent() {
		*built, err = buildSet(t, true, code.itemsAt(site))
	}
	return *built, err
}

func (f *frame) extendList(t *thread, in *compile.Instr) error {
	iterable := f.regs[in.B]
	if _, ok := iterable.ExactItems(); !ok && !t.IsIterable(iterable) {
		return object.TypeErrorf("Value after * must be an iterable, not %s", iterable.TypeName())
	}
	return object.Self[*object.List](f.regs[in.A]).Extend(t, iterable)
}

func updateDict(t *thread, d *object.Dict, mapping value) error {
	if other, ok := t.PlainDict(mapping); ok {
		return d.Merge(t, other)
	}
	isMapping, err := t.EachPair(mapping, func(key, v value) error { return d.Set(t, key, v) })
	if !isMapping {
		return object.TypeErrorf("'%s' object is not a mapping", mapping.TypeName())
	}
	return err
}

func (f *frame) unpackPair(t *thread, iterable value, first, second int32) error {
	if items, _ := iterable.ExactItems(); len(items) == 2 {
		f.regs[first], f.regs[second] = items[0], items[1]
		return nil
	}
	var pair [2]value
	err := t.UnpackAtOnce(iterable, pair[:])
	if err == nil {
		f.regs[first], f.regs[second] = pair[0], pair[1]
	}
	return err
}

func unpackStar(t *thread, iterable value, targets []value, star int) error {
	if !t.IsIterable(iterable) {
		return object.TypeErrorf("cannot unpack non-iterable %s object", iterable.TypeName())
	}
	list, err := t.ToList(iterable)
	if err != nil {
		return err
	}
	items, after := list.Items, len(targets)-star-1
	if len(items) < star+after {
		return object.ValueErrorf("not enough values to unpack (expected at least %d, got %d)", star+after, len(items))
	}
	copy(targets[:star], items)
	copy(targets[star+1:], items[len(items)-after:])
	list.Truncate(t, copy(items, items[star:len(items)-after]))
	targets[star] = object.Ref(list)
	return nil
}
