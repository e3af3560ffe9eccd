package builtins

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() { groups = append(groups, defineAggregates) }

func defineAggregates(d *object.ModuleDef) {
	d.Func("any(iterable, /)", func(t *thread, a []value) (value, error) {
		found, err := findTruth(t, a[0], true)
		return object.Bool(found), err
	}).Drains = 1
	d.Func("all(iterable, /)", func(t *thread, a []value) (value, error) {
		found, err := findTruth(t, a[0], false)
		return object.Bool(!found), err
	}).Drains = 1
	least := d.Func("min(*args, key=None, default=?)", func(t *thread, a []value) (value, error) { return findExtreme(t, "min", op.Lt, a) })
	least.Shortcut, least.Drains = extremeShortcut(false), 1
	greatest := d.Func("max(*args, key=None, default=?)", func(t *thread, a []value) (value, error) { return findExtreme(t, "max", op.Gt, a) })
	greatest.Shortcut, greatest.Drains = extremeShortcut(true), 1
	d.Func("sum(iterable, /, start=0)", sumItems).Drains = 2
	d.Func("sorted(iterable, /, *, key=None, reverse=False)", func(t *thread, a []value) (value, error) {
		l, err := t.ToList(a[0])
		if err != nil {
			return value{}, err
		}
		reverse, err := t.Truth(a[2])
		if err != nil {
			return value{}, err
		}
		return object.Ref(l), sortItems(t, l.Items, a[1], reverse)
	}).Drains = 1
}

func findTruth(t *thread, iterable value, wanted bool) (found bool, err error) {
	sink := object.Sink{Kind: object.SinkTruths}
	if wanted {
		sink.Kind = object.SinkFalsehoods
	}
	err = t.Pour(iterable, &sink, func(v value) error {
		truth, err := t.Truth(v)
		if found = err == nil && truth == wanted; found {
			return object.ErrBreak
		}
		return err
	})
	return found, err
}

// findExtreme returns the first item that no other beats.
func findExtreme(t *thread, name string, beats op.Compare, a []value) (value, error) {
	keyFunc, fallback, args := a[0], a[1], a[2:]
	if len(args) == 2 && keyFunc.IsNone() && fallback.Absent() {
		if better, err := t.Holds(beats, args[1], args[0]); better || err != nil {
			return args[1], err
		}
		return args[0], nil
	}
	if len(args) == 1 && keyFunc.IsNone() {
		if items, _ := args[0].ExactItems(); len(items) > 1 {
			if best := extremeShortcut(beats == op.Gt)(t, items); best.Present() {
				return best, t.Spend(len(items) / 2)
			}
		}
	}
	var best, bestKey value
	var beaten object.Sink
	scope := t.OpenScope()
	consider := func(item value) (err error) {
		key := item
		if !keyFunc.IsNone() {
			if key, err = t.Call(keyFunc, item); err != nil {
				return err
			}
		}
		if best.Present() {
			if better, err := t.Holds(beats, key, bestKey); !better || err != nil {
				return err
			}
		}
		best, bestKey = item, key
		if keyFunc.IsNone() {
			beaten = sinkOfBeaten(beats, best)
		}
		t.CloseScope(scope)
		t.Keep(best)
		t.Keep(bestKey)
		return nil
	}
	var err error
	switch {
	case len(args) == 0:
		err = object.TypeErrorf("%s expected at least 1 argument, got 0", name)
	case len(args) == 1:
		err = t.Pour(args[0], &beaten, consider)
	case fallback.Present():
		err = object.TypeErrorf("Cannot specify a default for %s() with multiple positional arguments", name)
	default:
		t.Owe(len(args))
		for i := 0; i < len(args) && err == nil; i++ {
			err = consider(args[i])
		}
	}
	if best = best.Or(fallback); err == nil && best.Absent() {
		err = object.ValueErrorf("%s() iterable argument is empty", name)
	}
	return best, err
}

// sinkOfBeaten drops the numbers that do not beat best.
func sinkOfBeaten(beats op.Compare, best value) object.Sink {
	switch {
	case best.IsSmallInt() && beats == op.Lt:
		return object.Sink{Kind: object.SinkLeastInt, Ints: best.SmallInt()}
	case best.IsSmallInt():
		return object.Sink{Kind: object.SinkGreatestInt, Ints: best.SmallInt()}
	case best.IsFloat() && beats == op.Lt:
		return object.Sink{Kind: object.SinkLeastFloat, Floats: object.FloatSum{Total: best.Float()}}
	case best.IsFloat():
		return object.Sink{Kind: object.SinkGreatestFloat, Floats: object.FloatSum{Total: best.Float()}}
	}
	return object.Sink{}
}

// sumStage is how a sum is being kept. It only ever moves on to a later stage.
type sumStage uint8

const (
	sumStarting sumStage = iota
	sumOfInts
	sumOfFloats
	sumOfComplexes
	sumOfObjects
)

type summation struct {
	stage sumStage
	// Sink has the total of the ints, of the floats, or of the real parts.
	object.Sink
	imag    object.FloatSum
	objects value
}

// restart continues from a total that the current stage could not hold.
func (s *summation) restart(total value) {
	c, isComplex := total.Object().(*object.Complex)
	switch {
	case s.stage < sumOfInts && total.IsSmallInt():
		s.stage, s.Kind, s.Ints = sumOfInts, object.SinkIntSum, total.SmallInt()
	case s.stage < sumOfFloats && total.IsFloat():
		s.stage, s.Kind, s.Floats = sumOfFloats, object.SinkFloatSum, object.FloatSum{Total: total.Float()}
	case s.stage < sumOfComplexes && isComplex:
		s.stage, s.Kind, s.Floats, s.imag = sumOfComplexes, object.SinkFloatSum, object.FloatSum{Total: real(c.C)}, object.FloatSum{Total: imag(c.C)}
	default:
		s.stage, s.Kind, s.objects = sumOfObjects, object.SinkNothing, total
	}
}

func (s *summation) total(t *thread) value {
	switch s.stage {
	case sumOfInts:
		return object.Int64(s.Ints)
	case sumOfFloats:
		return object.Float(s.Floats.Result())
	case sumOfComplexes:
		return t.NewComplex(complex(s.Floats.Result(), s.imag.Result()))
	default:
		return s.objects
	}
}

// absorb adds an item that the sink has not taken, if that needs no operator.
func (s *summation) absorb(v value) bool {
	switch s.stage {
	case sumOfInts:
		if v.IsFloat() {
			s.restart(object.Float(float64(s.Ints) + v.Float()))
		}
		return v.IsFloat()
	case sumOfObjects:
		return false
	default:
	}
	if n, ok := v.AsInt(); ok {
		f, err := object.IntToFloat(n)
		if err == nil {
			s.Floats.Add(f)
		}
		return err == nil
	}
	c, ok := v.Object().(*object.Complex)
	if ok = ok && s.stage == sumOfComplexes; ok {
		s.Floats.Add(real(c.C))
		s.imag.Add(imag(c.C))
	}
	return ok
}

// absorbAll adds machine numbers, and reports false if there is anything else.
func (s *summation) absorbAll(items []value) bool {
	for _, v := range items {
		switch total, fits := object.AddInts(s.Ints, v.SmallInt()); {
		case s.stage == sumOfInts && v.IsSmallInt() && fits:
			s.Ints = total
		case s.stage == sumOfFloats && v.IsFloat():
			s.Floats.Add(v.Float())
		case s.stage == sumOfInts && v.IsFloat():
			s.restart(object.Float(float64(s.Ints) + v.Float()))
		default:
			return false
		}
	}
	return true
}

func sumItems(t *thread, a []value) (value, error) {
	start := a[1]
	if !start.IsSmallInt() {
		start = start.Base()
	}
	switch start.Object().(type) {
	case *object.Str:
		return value{}, object.TypeErrorf("sum() can't sum strings [use ''.join(seq) instead]")
	case *object.Bytes:
		return value{}, object.TypeErrorf("sum() can't sum bytes [use b''.join(seq) instead]")
	case *object.ByteArray:
		return value{}, object.TypeErrorf("sum() can't sum bytearray [use b''.join(seq) instead]")
	}
	var s summation
	s.restart(a[1])
	if items, ok := a[0].ExactItems(); ok {
		if err := t.Spend(len(items) / 2); err != nil {
			return value{}, err
		}
		if quick := s; quick.absorbAll(items) {
			return quick.total(t), nil
		}
	}
	if data, ok := a[0].Object().(*object.Bytes); ok && a[1].IsSmallInt() {
		var total int64
		for _, c := range []byte(data.String()) {
			total += int64(c)
		}
		t.Owe(len(data.String()) >> 3)
		return t.Binary(op.Add, a[1], object.Int64(total))
	}
	scope := t.OpenScope()
	err := t.Pour(a[0], &s.Sink, func(v value) error {
		if s.absorb(v) {
			return nil
		}
		total, err := t.Binary(op.Add, s.total(t), v)
		if err == nil {
			t.CloseScope(scope)
			t.Keep(total)
			s.restart(total)
		}
		return err
	})
	return s.total(t), err
}
