package random

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/bigmath"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

var (
	nameRandom = object.StaticStr("random")
	nameBits   = object.StaticStr("getrandbits")
)

// draw is one call of a method. It uses the random and getrandbits of a
// subclass or instance that has its own. The first failure is kept in err, and the numbers
// after it mean nothing, so only loops need to check it.
type draw struct {
	t   *thread
	g   *generator
	err error
}

func (d *draw) fail(err error) {
	if d.err == nil {
		d.err = err
	}
}

func method(def *object.TypeDef, signature string, fn func(d *draw, a []value) value) {
	def.Method(signature, func(t *thread, a []value) (value, error) {
		g := object.Self[*generator](a[0])
		d := &g.current
		if d.t != nil {
			d = new(draw)
		}
		d.t, d.g = t, g
		result := fn(d, a[1:])
		err := d.err
		d.t, d.err = nil, nil
		return result, err
	})
}

func (d *draw) overrides(name *object.Str) bool {
	if own := d.g.Dict(); own.Len() > 0 && own.GetStr(name).Present() {
		return true
	}
	return d.g.Type().IsClass() && !d.t.Inherits(d.g.Type(), name, randomType)
}

// must keeps the error of a call, and then stands a zero in for its result.
func (d *draw) must(v value, err error) value {
	if d.fail(err); d.err != nil {
		return object.Int(0)
	}
	return v
}

func (d *draw) do(x value, o op.Binary, y value) value {
	if d.err != nil {
		return object.Int(0)
	}
	if x.IsSmallInt() && y.IsSmallInt() && (o == op.Add || o == op.Sub) {
		n, fits := object.AddInts(x.SmallInt(), y.SmallInt())
		if o == op.Sub {
			n, fits = object.SubInts(x.SmallInt(), y.SmallInt())
		}
		if fits {
			return object.Int64(n)
		}
	}
	return d.must(d.t.Binary(o, x, y))
}

func (d *draw) index(v value) value {
	if v.IsSmallInt() && d.err == nil {
		return v
	}
	return d.must(d.t.Index(v))
}

// ownTwister returns the state of a Random that is seeded and has no methods of its own, or nil.
func (g *generator) ownTwister() *twister {
	if g.Type() != randomType || g.Dict().Len() > 0 {
		return nil
	}
	return g.state
}

func (d *draw) float(v value) float64 {
	f, err := d.t.ToFloat(v)
	d.fail(err)
	return f
}

func (d *draw) word() uint32 {
	if d.g.Type().Native != systemType {
		return d.g.twister(d.t).word()
	}
	var entropy [4]byte
	d.t.Host.Entropy(entropy[:])
	return binary.LittleEndian.Uint32(entropy[:])
}

func unitOf(high, low uint32) float64 { return float64(int64(high>>5)<<26|int64(low>>6)) / (1 << 53) }

func (d *draw) ownUnit() float64 { return unitOf(d.word(), d.word()) }

// unit returns self.random().
func (d *draw) unit() float64 {
	if d.fail(d.t.Tick()); d.err == nil && d.overrides(nameRandom) {
		return d.float(d.must(d.t.CallMethod(object.Ref(d.g), nameRandom)))
	}
	return d.ownUnit()
}

// fill draws so many bits, as little-endian bytes.
func (d *draw) fill(count int) []byte {
	if d.fail(bigmath.Charge(&d.t.Budget, count)); d.err != nil {
		return nil
	}
	data := make([]byte, 0, count/8+4)
	for left := count; left > 0 && d.err == nil; left -= 32 {
		data = binary.LittleEndian.AppendUint32(data, d.word()>>max(32-left, 0))
		d.fail(d.t.Tick())
	}
	return data[:min((count+7)/8, len(data))]
}

func (d *draw) ownBits(count int) value {
	switch {
	case count == 0:
		return object.Int(0)
	case count <= 32:
		return object.Int64(int64(d.word() >> (32 - count)))
	case count <= 64:
		low := uint64(d.word())
		return object.Uint64(uint64(d.word()>>(64-count))<<32 | low)
	}
	data := d.fill(count)
	slices.Reverse(data)
	return d.t.NewInt(new(big.Int).SetBytes(data))
}

// bits returns self.getrandbits(count).
func (d *draw) bits(count int) value {
	if d.fail(d.t.Tick()); d.err == nil && d.overrides(nameBits) {
		return d.index(d.must(d.t.CallMethod(object.Ref(d.g), nameBits, object.Int(count))))
	}
	return d.ownBits(count)
}

// hasOnlyUnits reports whether a subclass has replaced random more recently than getrandbits.
func (d *draw) hasOnlyUnits() bool {
	for _, class := range d.g.Type().MRO {
		if class == randomType || class.Members().GetStr(nameBits).Present() {
			break
		}
		if class.Members().GetStr(nameRandom).Present() {
			return true
		}
	}
	return false
}

// below returns one of the ints from 0 up to a plain int n > 0.
func (d *draw) below(n value) value {
	if m := d.g.ownTwister(); m != nil && n.IsSmallInt() && uint64(n.SmallInt()-1) < math.MaxUint32 && d.err == nil {
		for limit := uint32(n.SmallInt()); ; {
			d.fail(d.t.Tick())
			if candidate := m.word() >> bits.LeadingZeros32(limit); candidate < limit || d.err != nil {
				return d.must(object.Int64(int64(candidate)), nil)
			}
		}
	}
	if d.hasOnlyUnits() {
		return d.belowByUnits(n)
	}
	count := bits.Len64(uint64(n.SmallInt()))
	if !n.IsSmallInt() {
		count = n.Big().BitLen()
	}
	for {
		candidate := d.bits(count)
		if less, err := d.t.Less(candidate, n); less || err != nil || d.err != nil {
			return d.must(candidate, err)
		}
	}
}

func (d *draw) belowByUnits(n value) value {
	const span = 1 << 53
	if !n.IsSmallInt() || n.SmallInt() >= span {
		return d.must(d.t.FloatToInt(math.Floor(d.unit() * d.float(n))))
	}
	for {
		if scaled := d.unit() * span; scaled < float64(span-span%n.SmallInt()) || d.err != nil {
			return d.do(d.must(d.t.FloatToInt(math.Floor(scaled))), op.Mod, n)
		}
	}
}

// position is below for the index of an item. It stays in range whatever a subclass returns.
func (d *draw) position(n int) int { return min(max(int(d.below(object.Int(n)).SmallInt()), 0), n-1) }

func (d *draw) count(v value) int {
	n, err := d.t.ToInt(v)
	if d.fail(err); n < 0 {
		d.fail(object.ValueErrorf("Cannot convert negative int"))
	}
	if d.err != nil {
		return 0
	}
	return n
}

func defineDraws(def *object.TypeDef) {
	def.Method("random(self, /)", func(t *thread, a []value) (value, error) {
		d := draw{t: t, g: object.Self[*generator](a[0])}
		return object.Float(d.ownUnit()), nil
	}).Shortcut = func(_ *thread, a []value) value {
		if len(a) == 1 {
			if g, ok := a[0].Object().(*generator); ok && g.ownTwister() != nil {
				return object.Float(unitOf(g.state.word(), g.state.word()))
			}
		}
		return value{}
	}
	method(def, "getrandbits(self, k, /)", func(d *draw, a []value) value { return d.ownBits(d.count(a[0])) })
	method(def, "randbytes(self, n)", func(d *draw, a []value) value {
		size := min(d.count(a[0]), bigmath.MaxBits)
		if !d.overrides(nameBits) {
			return d.t.NewBytes(string(d.fill(8 * size)))
		}
		return d.must(d.t.CallMethod(d.bits(8*size), d.t.MakeStr("to_bytes"), object.Int(size), d.t.NewASCII("little")))
	})
	method(def, "randrange(self, start, stop=None, step=1)", (*draw).inRange)
	method(def, "randint(self, a, b)", func(d *draw, a []value) value {
		first, last := d.index(a[0]), d.index(a[1])
		count := d.do(d.do(last, op.Sub, first), op.Add, object.Int(1))
		if object.IntSign(count) <= 0 {
			return d.empty("randint", first, last)
		}
		return d.do(first, op.Add, d.below(count))
	})
}

func (d *draw) empty(function string, arguments ...value) value {
	return d.must(value{}, object.ValueErrorf("empty range in %s%s", function, d.t.Describe(d.t.NewTuple(arguments...))))
}

func (d *draw) inRange(a []value) value {
	start := d.index(a[0])
	if a[1].IsNone() {
		switch {
		case !a[2].Is(object.Int(1)):
			return d.must(value{}, object.TypeErrorf("Missing a non-None stop argument"))
		case object.IntSign(start) <= 0:
			return d.must(value{}, object.ValueErrorf("empty range for randrange()"))
		}
		return d.below(start)
	}
	stop, step := d.index(a[1]), d.index(a[2])
	if object.IntSign(step) == 0 {
		return d.must(value{}, object.ValueErrorf("zero step for randrange()"))
	}
	count := d.do(object.Int(0), op.Sub, d.do(d.do(start, op.Sub, stop), op.FloorDiv, step))
	switch {
	case object.IntSign(count) > 0:
		return d.do(start, op.Add, d.do(step, op.Mul, d.below(count)))
	case step.Is(object.Int(1)):
		return d.empty("randrange", a[:2]...)
	}
	return d.empty("randrange", a...)
}
