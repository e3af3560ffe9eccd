package random

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/libm"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

// Each sampler is the published algorithm that CPython's stream comes from.
// Products are converted to float64 so that no machine fuses them with a sum.

const (
	normalWidth  = 1.7155277699214135 // sqrt(8/e)
	gammaSqueeze = 2.504077396776274  // 1 + log(4.5)
)

func defineConstants(d *object.ModuleDef) {
	d.Value("NV_MAGICCONST", object.Float(normalWidth))
	d.Value("SG_MAGICCONST", object.Float(gammaSqueeze))
	d.Value("LOG4", object.Float(2*math.Ln2))
	d.Value("TWOPI", object.Float(2*math.Pi))
	d.Value("BPF", object.Int(53))
	d.Value("RECIP_BPF", object.Float(0x1p-53))
}

func defineDistributions(def *object.TypeDef) {
	ofTwo := func(signature string, fn func(d *draw, x, y float64) float64) {
		method(def, signature, func(d *draw, a []value) value { return object.Float(fn(d, d.float(a[0]), d.float(a[1]))) })
	}
	method(def, "uniform(self, a, b)", func(d *draw, a []value) value { return d.between(a[0], a[1], d.unit()) })
	method(def, "triangular(self, low=0.0, high=1.0, mode=None)", (*draw).triangular)
	method(def, "gauss(self, mu=0.0, sigma=1.0)", func(d *draw, a []value) value { return d.spread(a[0], a[1], d.boxMuller()) })
	method(def, "normalvariate(self, mu=0.0, sigma=1.0)", func(d *draw, a []value) value { return d.spread(a[0], a[1], object.Float(d.normal())) })
	ofTwo("lognormvariate(self, mu, sigma)", func(d *draw, mu, sigma float64) float64 {
		x := libm.Exp(mu + float64(d.normal()*sigma))
		if math.IsInf(x, 0) {
			d.fail(object.OverflowErrorf("math range error"))
		}
		return x
	})
	method(def, "expovariate(self, lambd=1.0)", func(d *draw, a []value) value { return d.do(object.Float(d.exponential()), op.TrueDiv, a[0]) })
	method(def, "paretovariate(self, alpha)", func(d *draw, a []value) value {
		return d.do(object.Float(1-d.unit()), op.Pow, d.do(object.Float(-1), op.TrueDiv, a[0]))
	})
	method(def, "weibullvariate(self, alpha, beta)", func(d *draw, a []value) value {
		return d.do(a[0], op.Mul, d.do(object.Float(d.exponential()), op.Pow, d.do(object.Float(1), op.TrueDiv, a[1])))
	})
	ofTwo("vonmisesvariate(self, mu, kappa)", (*draw).vonMises)
	ofTwo("gammavariate(self, alpha, beta)", (*draw).gamma)
	ofTwo("betavariate(self, alpha, beta)", func(d *draw, alpha, beta float64) float64 {
		if x := d.gamma(alpha, 1); x != 0 {
			return x / (x + d.gamma(beta, 1))
		}
		return 0
	})
	method(def, "binomialvariate(self, n=1, p=0.5)", func(d *draw, a []value) value {
		return d.must(d.t.FloatToInt(d.binomial(d.float(a[0]), d.float(a[1]))))
	})
}

// between uses Python's arithmetic, so that the ends may be dates.
func (d *draw) between(from, to value, part float64) value {
	return d.do(from, op.Add, d.do(d.do(to, op.Sub, from), op.Mul, object.Float(part)))
}

func (d *draw) spread(centre, scale, z value) value {
	return d.do(centre, op.Add, d.do(z, op.Mul, scale))
}

func (d *draw) exponential() float64 { return -libm.Log(1 - d.unit()) }

func (d *draw) triangular(a []value) value {
	low, high, u, peak := a[0], a[1], d.unit(), 0.5
	if !a[2].IsNone() {
		ratio, err := d.t.Binary(op.TrueDiv, d.do(a[2], op.Sub, low), d.do(high, op.Sub, low))
		if object.Matches(err, object.ZeroDivisionError) {
			return low
		}
		peak = d.float(d.must(ratio, err))
	}
	if u > peak {
		return d.between(high, low, math.Sqrt((1-u)*(1-peak)))
	}
	return d.between(low, high, math.Sqrt(u*peak))
}

func (d *draw) boxMuller() value {
	if z := d.g.spare; !z.IsNone() {
		d.g.spare = object.None
		return z
	}
	angle := d.unit() * (2 * math.Pi)
	radius := math.Sqrt(2 * d.exponential())
	d.g.spare = object.Float(libm.Sin(angle) * radius)
	return object.Float(libm.Cos(angle) * radius)
}

// normal is Kinderman and Monahan's ratio of uniforms.
func (d *draw) normal() float64 {
	for {
		numerator := normalWidth * (d.unit() - 0.5)
		denominator := 1 - d.unit()
		if z := numerator / denominator; z*z/4 <= -libm.Log(denominator) || d.err != nil {
			return z
		}
	}
}

// vonMises is Best and Fisher's method.
func (d *draw) vonMises(mu, kappa float64) float64 {
	const turn = 2 * math.Pi
	if kappa <= 1e-6 {
		return turn * d.unit()
	}
	s := 0.5 / kappa
	r := s + math.Sqrt(1+float64(s*s))
	var z float64
	for accepted := false; !accepted && d.err == nil; {
		z = libm.Cos(math.Pi * d.unit())
		ratio, u := z/(r+z), d.unit()
		accepted = u < 1-float64(ratio*ratio) || u <= (1-ratio)*libm.Exp(ratio)
	}
	offset := libm.Acos((1/r + z) / (1 + float64(1/r*z)))
	if d.unit() <= 0.5 {
		offset = -offset
	}
	return d.float(d.do(object.Float(mu+offset), op.Mod, object.Float(turn)))
}

func (d *draw) gamma(shape, scale float64) float64 {
	switch {
	case shape <= 0 || scale <= 0:
		d.fail(object.ValueErrorf("gammavariate: alpha and beta must be > 0.0"))
		return 0
	case shape > 1:
		return float64(d.largeGamma(shape) * scale)
	case shape == 1:
		return float64(d.exponential() * scale)
	}
	return float64(d.smallGamma(shape) * scale)
}

// largeGamma is Cheng's algorithm GB.
func (d *draw) largeGamma(shape float64) float64 {
	const margin = 1e-7
	root := math.Sqrt(shape + shape - 1)
	for d.err == nil {
		u := d.unit()
		if u <= margin || u >= 1-margin {
			continue
		}
		z, v := u*u*(1-d.unit()), libm.Log(u/(1-u))/root
		x := float64(shape * libm.Exp(v))
		if r := shape - 2*math.Ln2 + float64((shape+root)*v) - x; r+gammaSqueeze-float64(4.5*z) >= 0 || r >= libm.Log(z) {
			return x
		}
	}
	return 0
}

// smallGamma is Ahrens and Dieter's algorithm GS.
func (d *draw) smallGamma(shape float64) float64 {
	bound := (math.E + shape) / math.E
	for {
		var x, limit float64
		if p := float64(bound * d.unit()); p <= 1 {
			x = libm.Pow(p, 1/shape)
			limit = libm.Exp(-x)
		} else {
			x = -libm.Log((bound - p) / shape)
			limit = libm.Pow(x, shape-1)
		}
		if d.unit() <= limit || d.err != nil {
			return x
		}
	}
}

func (d *draw) binomial(n, p float64) float64 {
	switch {
	case n < 0:
		d.fail(object.ValueErrorf("n must be non-negative"))
	case !(p >= 0 && p <= 1):
		d.fail(object.ValueErrorf("p must be in the range 0.0 <= p <= 1.0"))
	case p == 0 || p == 1:
		return n * p
	case n == 1:
		if d.unit() < p {
			return 1
		}
	case p > 0.5:
		return n - d.binomial(n, 1-p)
	case n*p < 10:
		return d.rareSuccesses(n, p)
	default:
		return d.manySuccesses(n, p)
	}
	return 0
}

// rareSuccesses is Devroye's method of geometric waiting times.
func (d *draw) rareSuccesses(n, p float64) (successes float64) {
	rate := libm.Log2(1 - p)
	for trials := 0.0; rate != 0 && d.err == nil; successes++ {
		if trials += math.Floor(libm.Log2(d.unit())/rate) + 1; trials > n {
			break
		}
	}
	return successes
}

// manySuccesses is Hörmann's transformed rejection with squeeze.
func (d *draw) manySuccesses(n, p float64) float64 {
	deviation := math.Sqrt(n * p * (1 - p))
	b := 1.15 + float64(2.53*deviation)
	a := -0.0873 + float64(0.0248*b) + float64(0.01*p)
	logWeight := func(k float64) float64 {
		return float64(k*libm.Log(p/(1-p))) - libm.Lgamma(k+1) - libm.Lgamma(n-k+1)
	}
	for d.err == nil {
		u := d.unit() - 0.5
		edge := 0.5 - math.Abs(u)
		k := math.Floor(float64((2*a/edge+b)*u) + (float64(n*p) + 0.5))
		if k < 0 || k > n {
			continue
		}
		v := d.unit()
		if edge >= 0.07 && v <= 0.92-4.2/b {
			return k
		}
		if v *= (2.83 + 5.1/b) * deviation / (a/(edge*edge) + b); libm.Log(v) <= logWeight(k)-logWeight(math.Floor((n+1)*p)) {
			return k
		}
	}
	return 0
}
