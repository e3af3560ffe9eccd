package object

import "math"

// Sink takes the items of an iterator for which that needs no Python code and cannot fail.
// A generator can then run on past them, and need not return for each one.
type Sink struct {
	Kind SinkKind
	List *List
	// Ints is a total or the best int so far, and Floats a total or, in its Total, the best float.
	Ints   int64
	Floats FloatSum
}

// SinkKind says what a Sink does.
type SinkKind uint8

// The kinds of sink.
const (
	SinkNothing SinkKind = iota
	// SinkItems appends to List while that has room.
	SinkItems
	// SinkTruths and SinkFalsehoods drop what is plainly true, or plainly false.
	SinkTruths
	SinkFalsehoods
	SinkIntSum
	SinkFloatSum
	SinkLeastInt
	SinkGreatestInt
	SinkLeastFloat
	SinkGreatestFloat
)

// Take reports whether the sink has taken v.
func (s *Sink) Take(v *Value) bool {
	switch s.Kind {
	case SinkItems:
		return s.List.AppendInRoom(v)
	case SinkTruths:
		return (v.IsBool() || v.IsSmallInt()) && v.Bool()
	case SinkFalsehoods:
		return (v.IsBool() || v.IsSmallInt() || v.IsNone()) && !v.Bool()
	case SinkIntSum:
		total, fits := AddInts(s.Ints, v.SmallInt())
		if !fits || !v.IsSmallInt() && !v.IsBool() {
			return false
		}
		s.Ints = total
		return true
	case SinkFloatSum:
		if v.IsFloat() {
			s.Floats.Add(v.Float())
		}
		return v.IsFloat()
	case SinkLeastInt:
		return v.IsSmallInt() && v.SmallInt() >= s.Ints
	case SinkGreatestInt:
		return v.IsSmallInt() && v.SmallInt() <= s.Ints
	case SinkLeastFloat:
		return v.IsFloat() && v.Float() >= s.Floats.Total
	case SinkGreatestFloat:
		return v.IsFloat() && v.Float() <= s.Floats.Total
	default:
		return false
	}
}

// Feeder is an iterator whose Next returns only the items that its sink does not take.
type Feeder interface {
	Iterator
	// Sink returns nil if the iterator cannot run now.
	Sink() *Sink
}

// Pour is Each, but offers each item to a sink first. visit may change the sink.
func (t *Thread) Pour(iterable Value, sink *Sink, visit func(Value) error) (err error) {
	if items := iterable.ItemsField(); items != nil {
		for i := 0; i < len(*items) && err == nil; i++ {
			if v := (*items)[i]; !sink.Take(&v) {
				err = visit(v)
			}
			if err == nil {
				err = t.Tick()
			}
		}
	} else {
		err = t.pourFromIterator(iterable, sink, visit)
	}
	if err == ErrBreak {
		return nil
	}
	return err
}

func (t *Thread) pourFromIterator(iterable Value, sink *Sink, visit func(Value) error) error {
	feeder, _ := iterable.ref.(Feeder)
	var it Iterator = feeder
	var err error
	if feeder == nil {
		if it, err = t.Iter(iterable); err != nil {
			return err
		}
	}
	t.pushArguments(1)[0] = Ref(it)
	for err == nil {
		var own *Sink
		if feeder != nil && sink.Kind != SinkNothing {
			own = feeder.Sink()
		}
		var v Value
		if own == nil {
			v, err = t.Next(it)
		} else {
			*own = *sink // a pointer to it would put every caller's sink on the heap
			v, err = t.Next(it)
			*sink, own.Kind, own.List = *own, SinkNothing, nil
		}
		if err != nil || v.Absent() {
			break
		}
		if !sink.Take(&v) {
			err = visit(v)
		}
	}
	t.popArguments(1)
	return err
}

// borrowList returns an empty list of fewItems, which is kept. returnList takes it back, unless it has grown.
func (t *Thread) borrowList() *List {
	l := t.scratchList
	if t.scratchList = nil; l == nil {
		l = t.NewShortList(fewItems)
	}
	t.Keep(Ref(l))
	return l
}

func (t *Thread) returnList(l *List) {
	l.Truncate(t, 0)
	t.scratchList = l
}

// gather returns the items of an iterable in a borrowed list.
func (t *Thread) gather(iterable Value) (*List, error) {
	l := t.borrowList()
	return l, t.Pour(iterable, &Sink{Kind: SinkItems, List: l}, func(v Value) error { return l.Append(t, v) })
}

// EachBatch calls visit with the items of an iterable, a few at a time. visit must run no Python code.
func (t *Thread) EachBatch(iterable Value, visit func(items []Value) error) error {
	l := t.borrowList()
	err := t.Pour(iterable, &Sink{Kind: SinkItems, List: l}, func(v Value) error {
		err := visit(l.Items)
		l.Truncate(t, 0)
		l.AppendInRoom(&v)
		return err
	})
	if err == nil {
		err = visit(l.Items)
	}
	t.returnList(l)
	return err
}

// FloatSum adds floats and keeps what rounding loses (Neumaier's method).
type FloatSum struct{ Total, lost float64 }

// Add adds x.
func (s *FloatSum) Add(x float64) {
	total := s.Total + x
	if math.Abs(s.Total) >= math.Abs(x) {
		s.lost += (s.Total - total) + x
	} else {
		s.lost += (x - total) + s.Total
	}
	s.Total = total
}

// Result returns the sum.
func (s *FloatSum) Result() float64 {
	if s.lost == 0 || math.IsInf(s.lost, 0) || math.IsNaN(s.lost) {
		return s.Total
	}
	return s.Total + s.lost
}
