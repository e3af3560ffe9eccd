package builtins

import (
	"math"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/format"
	"github.com/sandboa/sandboa/internal/py/support/libm"
	"github.com/sandboa/sandboa/internal/py/support/op"
)

func init() { object.ComplexType.Define(defineComplex) }

func defineComplex(d *object.TypeDef) {
	d.Doc("A complex number, made from a number, from text, or from its two parts.")
	d.New("(cls, /, *args, **kwargs)", complexNew)
	method := func(name string, fn func(t *thread, c complex128) (value, error)) {
		d.Method(name+"(self, /)", func(t *thread, a []value) (value, error) { return fn(t, complexSelf(a[0])) })
	}
	for _, name := range [...]string{"__complex__", "__pos__"} {
		d.Method(name+"(self, /)", func(_ *thread, a []value) (value, error) { return a[0].Base(), nil })
	}
	method("__neg__", func(t *thread, c complex128) (value, error) { return t.NewComplex(-c), nil })
	method("conjugate", func(t *thread, c complex128) (value, error) { return t.NewComplex(complex(real(c), -imag(c))), nil })
	method("__bool__", func(_ *thread, c complex128) (value, error) { return object.Bool(c != 0), nil })
	method("__abs__", func(_ *thread, c complex128) (value, error) {
		size := libm.Hypot(real(c), imag(c))
		if math.IsInf(size, 0) && libm.IsFinite(real(c)) && libm.IsFinite(imag(c)) {
			return value{}, object.OverflowErrorf("absolute value too large")
		}
		return object.Float(size), nil
	})
	method("__hash__", func(_ *thread, c complex128) (value, error) {
		hash := object.HashFloat(real(c)) + 1000003*object.HashFloat(imag(c))
		if hash == -1 {
			hash = -2
		}
		return object.Int64(hash), nil
	})
	method("__getnewargs__", func(t *thread, c complex128) (value, error) {
		return t.NewTuple(object.Float(real(c)), object.Float(imag(c))), nil
	})
	method("__repr__", func(t *thread, c complex128) (value, error) {
		b := t.NewBuilder()
		b.Fail(format.AppendComplex(t, &b, c))
		return b.Str()
	})
	d.Getter("real", func(_ *thread, self value) (value, error) { return object.Float(real(complexSelf(self))), nil })
	d.Getter("imag", func(_ *thread, self value) (value, error) { return object.Float(imag(complexSelf(self))), nil })
	d.ClassMethod("from_number(cls, number, /)", func(t *thread, a []value) (value, error) {
		c, err := t.ToComplex(a[1].Base())
		if err != nil {
			return value{}, err
		}
		return numberOfClass(t, a[0], t.NewComplex(c))
	})
	for _, o := range [...]op.Binary{op.Add, op.Sub, op.Mul, op.TrueDiv} {
		d.Binary(o, func(t *thread, left, right value) (value, error) { return complexBinary(t, o, left, right) })
	}
	defineNumberPower(d, complexPower)
	d.Compare(complexCompare)
}

func complexSelf(v value) complex128 { return object.Self[*object.Complex](v).C }

// complexOfParts binds the arguments of complex(), unless there is just one, which may also be text.
var complexOfParts = object.NewBuiltin("complex(real=0, imag=?)", func(t *thread, a []value) (value, error) {
	first, err := complexPart(t, "real", a[0])
	if err != nil || a[1].Absent() {
		return t.NewComplex(first.c), err
	}
	second, err := complexPart(t, "imag", a[1])
	re, im := real(first.c), real(second.c)
	if !second.isReal {
		re -= imag(second.c)
	}
	if !first.isReal {
		im += imag(first.c)
	}
	return t.NewComplex(complex(re, im)), err
})

func complexPart(t *thread, name string, v value) (complexOperand, error) {
	complaint := func() string {
		return "complex() argument '" + name + "' must be a real number, not " + v.Type().FullName()
	}
	if v.IsFloat() || v.IsSmallInt() {
		f, err := t.ToFloat(v)
		return complexOperand{complex(f, 0), true}, err
	}
	if v.IsInstance(object.ComplexType) || name == "real" && t.Lookup(v.Type(), object.NameComplex).Present() {
		c, err := t.ToComplex(v)
		if err == nil && !isRealNumber(t, v) {
			err = t.Warn(object.DeprecationWarning, complaint())
		}
		return complexOperand{c: c}, err
	}
	if !isRealNumber(t, v) {
		return complexOperand{}, object.TypeErrorf("%s", complaint())
	}
	f, err := t.CallFloat(v)
	return complexOperand{complex(f, 0), true}, err
}

func complexNew(t *thread, a []value) (value, error) {
	if len(a) != 3 || a[1].Present() {
		return t.CallWith(object.Ref(complexOfParts), a[2:], a[1])
	}
	x := a[2]
	if _, exact := x.Object().(*object.Complex); exact {
		return x, nil
	}
	if s, ok := object.As[*object.Str](x); ok {
		text, err := format.NumericText(t, s)
		if err != nil {
			return value{}, err
		}
		text, ok := format.DropUnderscores(text, 10)
		if !ok {
			return value{}, object.ValueErrorf("could not convert string to complex: %s", t.Describe(x))
		}
		c, ok := complexParse(format.TrimSpace(text))
		if !ok {
			return value{}, object.ValueErrorf("complex() arg is a malformed string")
		}
		return t.NewComplex(c), nil
	}
	if !isRealNumber(t, x) && t.Lookup(x.Type(), object.NameComplex).Absent() {
		return value{}, object.TypeErrorf("complex() argument must be a string or a number, not %s", x.Type().FullName())
	}
	c, err := t.ToComplex(x)
	return t.NewComplex(c), err
}

func complexParse(text string) (complex128, bool) {
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		text = format.TrimSpace(text[1 : len(text)-1])
	}
	re, size := format.ScanFloat(text)
	if text == "" || text[len(text)-1]|0x20 != 'j' {
		return complex(re, 0), size > 0 && size == len(text)
	}
	rest := text[size : len(text)-1]
	if size > 0 && rest == "" {
		return complex(0, re), true
	}
	unsigned, _ := format.CutSign(rest)
	if size > 0 && unsigned == rest {
		return 0, false
	}
	if unsigned == "" {
		rest += "1"
	}
	im, size := format.ScanFloat(rest)
	return complex(re, im), size == len(rest)
}

func complexCompare(t *thread, o op.Compare, self, other value) (value, error) {
	c := complexSelf(self)
	if !o.IsEquality() {
		return object.NotImplemented, nil
	}
	if z, ok := object.As[*object.Complex](other); ok {
		return object.Bool((c == z.C) == (o == op.Eq)), nil
	}
	result, err := floatCompare(t, o, object.Float(real(c)), other)
	if result.IsBool() && imag(c) != 0 {
		result = object.Bool(o == op.Ne)
	}
	return result, err
}
