package math

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/libm"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func defineSums(d *object.ModuleDef) {
	d.Func("fsum(seq, /)", fsum)
	d.Func("prod(iterable, /, *, start=1)", func(t *thread, a []value) (value, error) {
		product := a[1]
		err := t.Each(a[0], func(v value) (err error) {
			product, err = t.Binary(op.Mul, product, v)
			return err
		})
		return product, err
	})
	d.Func("sumprod(p, q, /)", sumProduct)
	d.Func("hypot(*coordinates)", func(t *thread, a []value) (value, error) { return length(t, a, nil) })
	d.Func("dist(p, q, /)", func(t *thread, a []value) (value, error) {
		p, err := t.ToTuple(a[0])
		if err != nil {
			return value{}, err
		}
		q, err := t.ToTuple(a[1])
		if err != nil {
			return value{}, err
		}
		if len(p.Items) != len(q.Items) {
			return value{}, object.ValueErrorf("both points must have the same number of dimensions")
		}
		return length(t, p.Items, q.Items)
	})
}

// length returns the distance from p to q, or to the origin if q is nil.
func length(t *thread, p, q []value) (value, error) {
	t.Note(8 * len(p))
	gaps := make([]float64, 0, 8)
	for i := range p {
		x, err := t.ToFloat(p[i])
		if err == nil && q != nil {
			var y float64
			y, err = t.ToFloat(q[i])
			x -= y
		}
		if err != nil {
			return value{}, err
		}
		gaps = append(gaps, x)
	}
	return object.Float(libm.Hypot(gaps...)), t.Spend(len(p))
}

// expansion is an exact sum, as floats that do not overlap, the smallest first.
type expansion []float64

// add reports false on overflow.
func (e *expansion) add(x float64) bool {
	kept := (*e)[:0]
	for _, part := range *e {
		sum := libm.Sum(part, x)
		if math.IsNaN(sum.Lo) {
			sum = libm.Sum(x, part) // near the largest float, one order can overflow needlessly
		}
		if x = sum.Hi; sum.Lo != 0 {
			kept = append(kept, sum.Lo)
		}
	}
	if *e = kept; x != 0 {
		*e = append(kept, x)
	}
	return libm.IsFinite(x)
}

func (e expansion) rounded() float64 {
	var total libm.Wide
	for len(e) > 0 && total.Lo == 0 {
		total, e = libm.Sum(total.Hi, e[len(e)-1]), e[:len(e)-1]
	}
	// What looked like a tie is none if the smaller parts lean the same way.
	if len(e) > 0 && (e[len(e)-1] < 0) == (total.Lo < 0) {
		if neighbour := libm.Sum(total.Hi, total.Lo+total.Lo); neighbour.Lo == 0 {
			return neighbour.Hi
		}
	}
	return total.Hi
}

func fsum(t *thread, a []value) (value, error) {
	total := make(expansion, 0, 8)
	var infinities, nonFinite float64
	err := t.Each(a[0], func(v value) error {
		x, err := t.ToFloat(v)
		switch {
		case err != nil:
			return err
		case !libm.IsFinite(x):
			if total, nonFinite = total[:0], nonFinite+x; !math.IsNaN(x) {
				infinities += x
			}
		case !total.add(x):
			return object.OverflowErrorf("intermediate overflow in fsum")
		}
		return nil
	})
	switch {
	case err != nil:
		return value{}, err
	case math.IsNaN(infinities):
		return value{}, object.ValueErrorf("-inf + inf in fsum")
	case nonFinite != 0:
		return object.Float(nonFinite), nil
	}
	return object.Float(total.rounded()), nil
}

// floatTerm returns the exact product of a float and a float or int, if it is finite.
func floatTerm(x, y value) (libm.Wide, bool) {
	if !x.IsFloat() {
		x, y = y, x
	}
	factor, ok := y.Float(), y.IsFloat()
	if n, isInt := y.AsInt(); isInt && !y.Type().IsClass() {
		var err error
		factor, err = object.IntToFloat(n)
		ok = err == nil
	}
	term := libm.Product(x.Float(), factor)
	return term, ok && x.IsFloat() && math.Abs(term.Hi) < math.MaxFloat64/2
}

// sumProduct adds one run of float products exactly, after any products of ints and before anything else.
func sumProduct(t *thread, a []value) (value, error) {
	p, err := t.Iter(a[0])
	if err != nil {
		return value{}, err
	}
	t.Keep(object.Ref(p))
	q, err := t.Iter(a[1])
	if err != nil {
		return value{}, err
	}
	t.Keep(object.Ref(q))
	total, exact := object.Int(0), make(expansion, 0, 8)
	inRun, runOver := false, false
	for {
		x, y, err := nextPair(t, p, q)
		if err != nil {
			return value{}, err
		}
		if x.Present() && !runOver {
			if term, ok := floatTerm(x, y); ok && (len(exact) == 0 || math.Abs(exact[len(exact)-1]) < math.MaxFloat64/2) {
				exact.add(term.Lo)
				inRun = exact.add(term.Hi)
				continue
			}
			runOver = inRun || !x.IsSmallInt() || !y.IsSmallInt()
		}
		if inRun {
			inRun = false
			total, err = t.Binary(op.Add, total, object.Float(exact.rounded()))
		}
		if err != nil || x.Absent() {
			return total, err
		}
		if x, err = t.Binary(op.Mul, x, y); err == nil {
			total, err = t.Binary(op.Add, total, x)
		}
		if err != nil {
			return value{}, err
		}
	}
}

func nextPair(t *thread, p, q object.Iterator) (x, y value, err error) {
	if x, err = t.Next(p); err == nil {
		y, err = t.Next(q)
	}
	if err == nil && x.Absent() != y.Absent() {
		err = object.ValueErrorf("Inputs are not the same length")
	}
	return x, y, err
}
