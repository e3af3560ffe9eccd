package decimal

import "github.com/sandboa/sandboa/internal/py/object"

// operation is a method of Context, and usually of Decimal too.
type operation struct {
	name string
	// parameters are those of Decimal's method, after self.
	parameters string
	operands   int
	run        func(t *thread, ctx *context, c calc, x [3]number) (value, error)
}

// The usual values of operation.parameters.
const (
	contextOnly    = "none"
	noParameters   = ""
	takesContext   = ", context=None"
	takesOther     = ", other, context=None"
	takesARounding = ", rounding=None, context=None"
)

func unary(name, parameters string, fn func(c *calc, x number) number) operation {
	return operation{name, parameters, 1, func(t *thread, ctx *context, c calc, x [3]number) (value, error) {
		return ctx.conclude(t, &c, fn(&c, x[0]))
	}}
}

func binary(name, parameters string, fn func(c *calc, x, y number) number) operation {
	return operation{name, parameters, 2, func(t *thread, ctx *context, c calc, x [3]number) (value, error) {
		return ctx.conclude(t, &c, fn(&c, x[0], x[1]))
	}}
}

func predicate(name, parameters string, fn func(c *calc, x number) bool) operation {
	return operation{name, parameters, 1, func(_ *thread, _ *context, c calc, x [3]number) (value, error) {
		return object.Bool(fn(&c, x[0])), c.err
	}}
}

func isKind(name string, k kind) operation {
	return predicate(name, noParameters, func(_ *calc, x number) bool { return x.kind == k })
}

func spelling(name, parameters string, engineering bool) operation {
	return operation{name, parameters, 1, func(t *thread, ctx *context, c calc, x [3]number) (value, error) {
		var buf [64]byte
		return t.NewASCII(string(c.appendText(buf[:0], x[0], ctx.marker(), engineering))), c.err
	}}
}

func divMod(t *thread, ctx *context, c calc, x [3]number) (value, error) {
	q, r := c.divideWhole(x[0], x[1]), c.remainder(x[0], x[1])
	return t.NewTuple(newDecimal(t, q), newDecimal(t, r)), ctx.report(t, &c)
}

func operations() []operation {
	itself := func(_ *calc, x number) number { return x }
	return []operation{
		unary("abs", contextOnly, (*calc).abs),
		unary("plus", contextOnly, (*calc).plus),
		unary("minus", contextOnly, (*calc).minus),
		unary("copy_decimal", contextOnly, itself),
		unary("canonical", noParameters, itself),
		unary("copy_abs", noParameters, func(_ *calc, x number) number { return x.withSign(false) }),
		unary("copy_negate", noParameters, func(_ *calc, x number) number { return x.withSign(!x.negative) }),
		unary("exp", takesContext, (*calc).exp),
		unary("ln", takesContext, (*calc).ln),
		unary("log10", takesContext, (*calc).log10),
		unary("logb", takesContext, (*calc).logB),
		unary("sqrt", takesContext, (*calc).sqrt),
		unary("normalize", takesContext, (*calc).normalize),
		unary("logical_invert", takesContext, (*calc).logicalInvert),
		unary("next_minus", takesContext, func(c *calc, x number) number { return c.neighbour(x, true) }),
		unary("next_plus", takesContext, func(c *calc, x number) number { return c.neighbour(x, false) }),
		unary("to_integral", takesARounding, (*calc).toIntegral),
		unary("to_integral_value", takesARounding, (*calc).toIntegral),
		unary("to_integral_exact", takesARounding, (*calc).toIntegralExact),

		binary("add", contextOnly, (*calc).add),
		binary("subtract", contextOnly, (*calc).subtract),
		binary("multiply", contextOnly, (*calc).multiply),
		binary("divide", contextOnly, (*calc).divide),
		binary("divide_int", contextOnly, (*calc).divideWhole),
		binary("remainder", contextOnly, (*calc).remainder),
		binary("remainder_near", takesOther, (*calc).remainderNear),
		binary("quantize", ", exp"+takesARounding, (*calc).quantize),
		binary("compare", takesOther, (*calc).compare),
		binary("compare_signal", takesOther, (*calc).compareSignal),
		binary("compare_total", takesOther, func(c *calc, x, y number) number { return integer(int64(c.totalOrder(x, y))) }),
		binary("compare_total_mag", takesOther, func(c *calc, x, y number) number {
			return integer(int64(c.totalOrder(x.withSign(false), y.withSign(false))))
		}),
		binary("copy_sign", takesOther, func(_ *calc, x, y number) number { return x.withSign(y.negative) }),
		binary("max", takesOther, extreme(1, false)),
		binary("min", takesOther, extreme(-1, false)),
		binary("max_mag", takesOther, extreme(1, true)),
		binary("min_mag", takesOther, extreme(-1, true)),
		binary("next_toward", takesOther, (*calc).nextToward),
		binary("scaleb", takesOther, byPlaces(exponentSpan, (*calc).scaleB)),
		binary("shift", takesOther, byPlaces(precision, (*calc).shift)),
		binary("rotate", takesOther, byPlaces(precision, (*calc).rotate)),
		binary("logical_and", takesOther, logical(func(a, b byte) byte { return a & b })),
		binary("logical_or", takesOther, logical(func(a, b byte) byte { return a | b })),
		binary("logical_xor", takesOther, logical(func(a, b byte) byte { return a ^ b })),

		isKind("is_finite", finite),
		isKind("is_infinite", infinite),
		isKind("is_qnan", quietNaN),
		isKind("is_snan", signalingNaN),
		predicate("is_canonical", noParameters, func(*calc, number) bool { return true }),
		predicate("is_nan", noParameters, func(_ *calc, x number) bool { return x.isNaN() }),
		predicate("is_zero", noParameters, func(_ *calc, x number) bool { return x.isZero() }),
		predicate("is_signed", noParameters, func(_ *calc, x number) bool { return x.negative }),
		predicate("is_normal", takesContext, func(c *calc, x number) bool { return c.class(x)[1:] == "Normal" }),
		predicate("is_subnormal", takesContext, func(c *calc, x number) bool { return c.class(x)[1:] == "Subnormal" }),
		spelling("to_sci_string", contextOnly, false),
		spelling("to_eng_string", takesContext, true),

		{"divmod", contextOnly, 2, divMod},
		{"fma", ", other, third, context=None", 3, func(t *thread, ctx *context, c calc, x [3]number) (value, error) {
			return ctx.conclude(t, &c, c.fusedMultiplyAdd(x[0], x[1], x[2]))
		}},
		{"same_quantum", takesOther, 2, func(_ *thread, _ *context, _ calc, x [3]number) (value, error) {
			return object.Bool(x[0].isNaN() && x[1].isNaN() || x[0].kind == x[1].kind && x[0].exponent == x[1].exponent), nil
		}},
		{"number_class", takesContext, 1, func(t *thread, _ *context, c calc, x [3]number) (value, error) {
			return t.NewASCII(c.class(x[0])), c.err
		}},
		{"radix", noParameters, 0, func(t *thread, _ *context, _ calc, _ [3]number) (value, error) {
			return newDecimal(t, integer(10)), nil
		}},
	}
}

func unsupported(v value) error {
	return object.TypeErrorf("conversion from %s to Decimal is not supported", v.TypeName())
}

func operands(t *thread, values []value) (x [3]number, err error) {
	for i, v := range values {
		var ok bool
		if x[i], ok = operand(t, v); !ok {
			return x, unsupported(v)
		}
	}
	return x, nil
}

func defineOperationMethods(d *object.TypeDef) {
	for _, o := range operations() {
		if o.parameters == contextOnly {
			continue
		}
		isQuantize := o.name == "quantize"
		d.Method(o.name+"(self, /"+o.parameters+")", func(t *thread, a []value) (value, error) {
			if isQuantize {
				if result, err := quantizeShort(t, a); err != nil || result.Present() {
					return result, err
				}
			}
			options, named := a[max(o.operands, 1):], value{}
			if len(options) > 0 {
				named = options[len(options)-1]
			}
			ctx, err := chosen(t, named)
			if err != nil {
				return value{}, err
			}
			c := ctx.start(t)
			if len(options) == 2 && options[0].Given() {
				if err := c.setRounding(options[0]); err != nil {
					return value{}, err
				}
			}
			x, err := operands(t, a[:o.operands])
			if err != nil {
				return value{}, err
			}
			return o.run(t, ctx, c, x)
		})
	}
}

func defineContextOperations(d *object.TypeDef) {
	for _, o := range operations() {
		d.Method(o.name+"(self, "+"x, y, z, "[:len("x, ")*o.operands]+"/)", func(t *thread, a []value) (value, error) {
			x, err := operands(t, a[1:])
			if err != nil {
				return value{}, err
			}
			ctx := object.Self[*context](a[0])
			return o.run(t, ctx, ctx.start(t), x)
		})
	}
	d.Method("power(self, /, a, b, modulo=None)", func(t *thread, a []value) (value, error) {
		return object.Self[*context](a[0]).power(t, a[1], a[2], a[3])
	})
}

func (ctx *context) power(t *thread, base, exponent, modulus value) (value, error) {
	values := []value{base, exponent, modulus}
	if modulus.IsNone() {
		values = values[:2]
	}
	x, err := operands(t, values)
	if err != nil {
		return value{}, err
	}
	c := ctx.start(t)
	if modulus.IsNone() {
		return ctx.conclude(t, &c, c.power(x[0], x[1]))
	}
	return ctx.conclude(t, &c, c.modularPower(x[0], x[1], x[2]))
}
