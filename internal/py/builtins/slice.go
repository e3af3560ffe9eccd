package builtins

import (
	"math/bits"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() { object.SliceType.Define(defineSlice) }

func sliceParts(self value) []value {
	s := object.Self[*object.Slice](self)
	return []value{s.Start, s.Stop, s.Step}
}

func defineSlice(d *object.TypeDef) {
	d.Doc("The bounds and step of a subscript such as a[1:10:2].")
	d.New("(cls, start, stop=?, step=None, /)", func(t *thread, a []value) (value, error) {
		if a[2].Absent() {
			return t.NewSlice(object.None, a[1], object.None), nil
		}
		return t.NewSlice(a[1], a[2], a[3]), nil
	})
	for i, name := range [...]string{"start", "stop", "step"} {
		d.Getter(name, func(_ *thread, self value) (value, error) { return sliceParts(self)[i], nil })
	}
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		b := t.NewBuilder()
		b.WriteString("slice(")
		WriteReprs(t, &b, t.NewTuple(sliceParts(a[0])...))
		b.Byte(')')
		return b.Str()
	})
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		return t.NewTuple(object.Ref(object.SliceType), t.NewTuple(sliceParts(a[0])...)), nil
	})
	d.Method("__hash__(self, /)", sliceHash)
	d.Compare(func(t *thread, o op.Compare, self, other value) (value, error) {
		if other.Type() != object.SliceType {
			return object.NotImplemented, nil
		}
		left, right := sliceParts(self), sliceParts(other)
		return t.CompareItems(o, &left, &right)
	})
	d.Method("indices(self, length, /)", func(t *thread, a []value) (value, error) {
		length, err := t.Index(a[1])
		if err != nil {
			return value{}, err
		}
		if rangeSign(length) < 0 {
			return value{}, object.ValueErrorf("length should not be negative")
		}
		c := rangeCalculator{t: t}
		start, stop, step := c.sliceIndices(object.Self[*object.Slice](a[0]), length)
		return t.NewTuple(start, stop, step), c.err
	})
}

// sliceHash is the hash of a tuple of the parts, without the last step that mixes in its length.
func sliceHash(t *thread, a []value) (value, error) {
	const prime1, prime2, prime5 = 11400714785074694791, 14029467366897019727, 2870177450012600261
	h := uint64(prime5)
	for _, part := range sliceParts(a[0]) {
		hash, err := t.Hash(part)
		if err != nil {
			return value{}, err
		}
		h = bits.RotateLeft64(h+uint64(hash)*prime2, 31) * prime1
	}
	return object.Int64(int64(h)), nil
}

// sliceIndices fits a slice to a length of any size.
func (c *rangeCalculator) sliceIndices(s *object.Slice, length value) (start, stop, step value) {
	step = object.Int(1)
	if s.Step.Given() {
		if step = c.sliceIndex(s.Step); c.err == nil && rangeSign(step) == 0 {
			c.err = object.ValueErrorf("slice step cannot be zero")
		}
	}
	low, high := object.Int(0), length
	first, last := low, high
	if rangeSign(step) < 0 {
		low, high = object.Int(-1), c.do(length, op.Sub, object.Int(1))
		first, last = high, low
	}
	fit := func(bound, fallback value) value {
		if !bound.Given() {
			return fallback
		}
		if bound = c.sliceIndex(bound); rangeSign(bound) < 0 {
			bound = c.do(bound, op.Add, length)
		}
		switch {
		case rangeOrder(bound, low) < 0:
			return low
		case rangeOrder(bound, high) > 0:
			return high
		}
		return bound
	}
	return fit(s.Start, first), fit(s.Stop, last), step
}

func (c *rangeCalculator) sliceIndex(v value) value {
	if c.err == nil && !c.t.HasIndex(v) {
		c.err = object.TypeErrorf("slice indices must be integers or None or have an __index__ method")
	}
	return c.index(v)
}
