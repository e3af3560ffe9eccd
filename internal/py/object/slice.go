package object

import "math"

// Slice is a Python slice. Missing bounds are None.
type Slice struct {
	Header
	Start, Stop, Step Value
}

// NewSlice makes a slice.
func (t *Thread) NewSlice(start, stop, step Value) Value {
	t.Note(80)
	return Ref(&Slice{Start: start, Stop: stop, Step: step})
}

// Type implements Object.
func (*Slice) Type() *Type { return SliceType }

// Walk implements Object.
func (s *Slice) Walk(w *Walker) {
	w.Add(80)
	w.Value(s.Start, s.Stop, s.Step)
}

// Bounds are the ends and step of a slice, as numbers.
type Bounds struct{ Start, Stop, Step int }

// SliceIndex converts one bound of a slice; None gives fallback.
func (t *Thread) SliceIndex(v Value, fallback int) (int, error) {
	switch {
	case v.IsSmallInt():
		return int(v.SmallInt()), nil
	case !v.Given():
		return fallback, nil
	case !t.HasIndex(v):
		return 0, TypeErrorf("slice indices must be integers or None or have an __index__ method")
	}
	return t.ToClampedInt(v)
}

// Bounds converts the slice. That may run Python code, so read the sequence's length afterwards.
func (s *Slice) Bounds(t *Thread) (b Bounds, err error) {
	if b.Step, err = t.SliceIndex(s.Step, 1); err != nil {
		return b, err
	}
	first, last := 0, math.MaxInt
	switch {
	case b.Step == 0:
		return b, ValueErrorf("slice step cannot be zero")
	case b.Step < 0:
		b.Step = max(b.Step, -math.MaxInt)
		first, last = math.MaxInt, math.MinInt
	}
	if b.Start, err = t.SliceIndex(s.Start, first); err != nil {
		return b, err
	}
	b.Stop, err = t.SliceIndex(s.Stop, last)
	return b, err
}

// Fit clamps the bounds to a sequence's length, and returns how many items they select.
func (b *Bounds) Fit(length int) (count int) {
	low, high := 0, length
	if b.Step < 0 {
		low, high = -1, length-1
	}
	if b.Start < 0 {
		b.Start += length
	}
	if b.Stop < 0 {
		b.Stop += length
	}
	b.Start, b.Stop = min(max(b.Start, low), high), min(max(b.Stop, low), high)
	switch {
	case b.Step == 1:
		return max(b.Stop-b.Start, 0)
	case b.Step > 0 && b.Start < b.Stop:
		return (b.Stop-b.Start-1)/b.Step + 1
	case b.Step < 0 && b.Stop < b.Start:
		return (b.Start-b.Stop-1)/-b.Step + 1
	}
	return 0
}

// Select fills selected with the items that fitted bounds pick.
func (b Bounds) Select(selected, items []Value) {
	if b.Step == 1 {
		copyValues(selected, items[b.Start:][:len(selected)])
		return
	}
	for i := range selected {
		selected[i] = items[b.Start+i*b.Step]
	}
}

// PlainSlice returns a part of exactly a list, or a short part of exactly a str, bytes or tuple. Otherwise it returns absent.
func (t *Thread) PlainSlice(container *Value, b Bounds) (Value, error) {
	const uncharged = 1 << 12
	switch c := container.ref.(type) {
	case *Str:
		n := b.Fit(c.Len())
		if b.Step == 1 && n <= uncharged {
			return t.Substring(c, c.Offset(b.Start), c.Offset(b.Start+n)), nil
		}
		if c.IsASCII() && n <= shortText {
			var part [shortText]byte
			for i := range n {
				part[i] = c.s[b.Start+i*b.Step]
			}
			return Ref(t.StrOfBytes(part[:n])), nil
		}
	case *Bytes:
		if n := b.Fit(len(c.s)); b.Step == 1 && n <= uncharged && n < len(c.s) {
			return t.NewBytes(t.ownText(c.s[b.Start:][:n])), nil
		}
	case *List:
		n := b.Fit(len(c.Items))
		part, err := t.NewLooseList(n)
		if err != nil {
			return Value{}, err
		}
		part.Items = part.Items[:n]
		b.Select(part.Items, c.Items)
		return Ref(part), nil
	case *Tuple:
		if n := b.Fit(len(c.Items)); n <= fewItems && (n < len(c.Items) || b.Step != 1) {
			part := t.NewRow(n)
			b.Select(part.Items, c.Items)
			return Ref(part), nil
		}
	}
	return Value{}, nil
}
