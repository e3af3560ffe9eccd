package decimal

import (
	"fmt"

	"github.com/sandboa/sandboa/internal/py/object"
)

type settings struct {
	limits
	capitals     bool
	flags, traps conditions
}

func standard(precision int64, mode rounding, traps conditions) settings {
	return settings{limits: limits{precision: precision, eMin: -999999, eMax: 999999, rounding: mode}, capitals: true, traps: traps}
}

// context is a decimal.Context, or an instance of a subclass.
type context struct {
	object.Instance
	settings
}

const contextSize = 40

func newContext(t *thread, s settings) *context {
	ctx := &context{settings: s}
	ctx.SetType(contextType)
	t.Note(64 + contextSize)
	return ctx
}

func (ctx *context) Walk(w *object.Walker) {
	ctx.Instance.Walk(w)
	w.Add(contextSize)
}

func (ctx *context) withoutFlags(t *thread) *context {
	fresh := newContext(t, ctx.settings)
	fresh.flags = 0
	return fresh
}

func (ctx *context) marker() byte {
	if ctx.capitals {
		return 'E'
	}
	return 'e'
}

func (ctx *context) start(t *thread) calc { return calc{limits: ctx.limits, budget: &t.Budget} }

// report sets the flags of what has happened, and raises what is trapped.
func (ctx *context) report(t *thread, c *calc) error {
	if c.err != nil {
		return c.err
	}
	if ctx.flags |= c.raised; c.raised&ctx.traps != 0 {
		return trapError(t, c.raised&ctx.traps)
	}
	return nil
}

// conclude ends an operation with its result.
func (ctx *context) conclude(t *thread, c *calc, x number) (value, error) {
	if err := ctx.report(t, c); err != nil {
		return value{}, err
	}
	return newDecimal(t, x), nil
}

var roundingNames = [...]*object.Str{
	roundHalfEven: object.StaticStr("ROUND_HALF_EVEN"), roundHalfUp: object.StaticStr("ROUND_HALF_UP"),
	roundHalfDown: object.StaticStr("ROUND_HALF_DOWN"), roundUp: object.StaticStr("ROUND_UP"),
	roundDown: object.StaticStr("ROUND_DOWN"), roundCeiling: object.StaticStr("ROUND_CEILING"),
	roundFloor: object.StaticStr("ROUND_FLOOR"), round05Up: object.StaticStr("ROUND_05UP"),
}

func (l *limits) setRounding(v value) error {
	if s, ok := object.As[*object.Str](v); ok {
		for mode, name := range roundingNames {
			if s.String() == name.String() {
				l.rounding = rounding(mode)
				return nil
			}
		}
	}
	return object.TypeErrorf("valid values for rounding are:\n  [ROUND_CEILING, ROUND_FLOOR, ROUND_UP, ROUND_DOWN,\n" +
		"   ROUND_HALF_UP, ROUND_HALF_DOWN, ROUND_HALF_EVEN,\n   ROUND_05UP]")
}

type attribute struct {
	name string
	get  func(t *thread, ctx *context) value
	set  func(t *thread, ctx *context, v value) error
}

func intInRange(t *thread, v value, least, most int64, complaint string) (int64, error) {
	if !v.IsInstance(object.IntType) {
		return 0, object.TypeErrorf("an integer is required")
	}
	n, err := t.ToInt(v)
	if err == nil && (int64(n) < least || int64(n) > most) {
		err = object.ValueErrorf("%s", complaint)
	}
	return int64(n), err
}

func intAttribute(name string, least, most int64, bounds string, field func(*context) *int64) attribute {
	return attribute{name, func(_ *thread, ctx *context) value { return object.Int64(*field(ctx)) },
		func(t *thread, ctx *context, v value) error {
			n, err := intInRange(t, v, least, most, "valid range for "+name+" is "+bounds)
			if err == nil {
				*field(ctx) = n
			}
			return err
		}}
}

func bitAttribute(name string, field func(*context) *bool) attribute {
	return attribute{name, func(_ *thread, ctx *context) value { return object.Int64(object.Bool(*field(ctx)).SmallInt()) },
		func(t *thread, ctx *context, v value) error {
			n, err := intInRange(t, v, 0, 1, "valid values for "+name+" are 0 or 1")
			if err == nil {
				*field(ctx) = n == 1
			}
			return err
		}}
}

func signalsAttribute(name string, field func(*context) *conditions) attribute {
	return attribute{name, func(t *thread, ctx *context) value {
		t.Note(24)
		return object.Ref(&signalView{owner: ctx, set: field(ctx)})
	}, func(t *thread, ctx *context, v value) error {
		set, err := signalSet(t, v)
		if err == nil {
			*field(ctx) = set
		}
		return err
	}}
}

// attributes are in the order of Context's parameters.
var attributes = [...]attribute{
	intAttribute("prec", 1, maxPrecision, "[1, MAX_PREC]", func(ctx *context) *int64 { return &ctx.precision }),
	{"rounding", func(_ *thread, ctx *context) value { return object.Ref(roundingNames[ctx.rounding]) },
		func(_ *thread, ctx *context, v value) error { return ctx.setRounding(v) }},
	intAttribute("Emin", -maxExponent, 0, "[MIN_EMIN, 0]", func(ctx *context) *int64 { return &ctx.eMin }),
	intAttribute("Emax", 0, maxExponent, "[0, MAX_EMAX]", func(ctx *context) *int64 { return &ctx.eMax }),
	bitAttribute("capitals", func(ctx *context) *bool { return &ctx.capitals }),
	bitAttribute("clamp", func(ctx *context) *bool { return &ctx.clamp }),
	signalsAttribute("flags", func(ctx *context) *conditions { return &ctx.flags }),
	signalsAttribute("traps", func(ctx *context) *conditions { return &ctx.traps }),
}

func (ctx *context) configure(t *thread, values []value) error {
	for i, v := range values {
		if v.Given() {
			if err := attributes[i].set(t, ctx, v); err != nil {
				return err
			}
		}
	}
	return nil
}

// plainAttributes returns the attributes other than flags and traps.
func (ctx *context) plainAttributes(t *thread) (values []value) {
	for _, attr := range attributes[:len(attributes)-2] {
		values = append(values, attr.get(t, ctx))
	}
	return values
}

func defineContext(d *object.TypeDef) {
	d.Doc("The precision, rounding, exponent limits, flags and traps of decimal arithmetic.")
	d.New("(cls, /, *args, **kwargs)", func(t *thread, a []value) (value, error) {
		ctx := newContext(t, object.State[session](t).defaults.settings)
		ctx.SetType(object.Self[*object.Type](a[0]))
		return object.Ref(ctx), nil
	})
	method := func(signature string, fn func(t *thread, ctx *context, a []value) (value, error)) {
		d.Method(signature, func(t *thread, a []value) (value, error) { return fn(t, object.Self[*context](a[0]), a[1:]) })
	}
	method("__init__(self, prec=None, rounding=None, Emin=None, Emax=None, capitals=None, clamp=None, flags=None, traps=None)",
		func(t *thread, ctx *context, a []value) (value, error) { return object.None, ctx.configure(t, a) })
	for _, attr := range attributes {
		d.GetSet(attr.name, func(t *thread, self value) (value, error) { return attr.get(t, object.Self[*context](self)), nil },
			func(t *thread, self, v value) error {
				if v.Absent() {
					return object.AttributeErrorf("context attributes cannot be deleted")
				}
				return attr.set(t, object.Self[*context](self), v)
			})
	}
	for _, name := range [...]string{"copy", "__copy__"} {
		method(name+"(self, /)", func(t *thread, ctx *context, _ []value) (value, error) {
			return object.Ref(newContext(t, ctx.settings)), nil
		})
	}
	method("clear_flags(self, /)", func(_ *thread, ctx *context, _ []value) (value, error) {
		ctx.flags = 0
		return object.None, nil
	})
	method("clear_traps(self, /)", func(_ *thread, ctx *context, _ []value) (value, error) {
		ctx.traps = 0
		return object.None, nil
	})
	method("Etiny(self, /)", func(_ *thread, ctx *context, _ []value) (value, error) { return object.Int64(ctx.eTiny()), nil })
	method("Etop(self, /)", func(_ *thread, ctx *context, _ []value) (value, error) { return object.Int64(ctx.eTop()), nil })
	method("__repr__(self, /)", func(t *thread, ctx *context, _ []value) (value, error) {
		return t.NewASCII(fmt.Sprintf("Context(prec=%d, rounding=%s, Emin=%d, Emax=%d, capitals=%d, clamp=%d, flags=%s, traps=%s)",
			ctx.precision, roundingNames[ctx.rounding], ctx.eMin, ctx.eMax, object.Bool(ctx.capitals).SmallInt(),
			object.Bool(ctx.clamp).SmallInt(), describe(ctx.flags), describe(ctx.traps))), nil
	})
	method("__reduce__(self, /)", func(t *thread, ctx *context, _ []value) (value, error) {
		flags, traps := t.NewList(typesOf(signals, ctx.flags)), t.NewList(typesOf(signals, ctx.traps))
		return t.NewTuple(object.Ref(ctx.Type()), t.NewTuple(append(ctx.plainAttributes(t), object.Ref(flags), object.Ref(traps))...)), nil
	})
	method("create_decimal(self, num='0', /)", func(t *thread, ctx *context, a []value) (value, error) {
		c := ctx.start(t)
		x, err := ctx.read(t, &c, a[0], false)
		if err != nil {
			return value{}, err
		}
		if x.isNaN() && !x.coefficient.isZero() && c.digits(x.coefficient) > c.payloadDigits() {
			x = c.invalid(conversionSyntax)
		}
		return ctx.conclude(t, &c, c.finish(x))
	})
	method("create_decimal_from_float(self, f, /)", func(t *thread, ctx *context, a []value) (value, error) {
		c := ctx.start(t)
		x, ok := c.fromReal(a[0])
		if !ok {
			return value{}, object.TypeErrorf("argument must be int or float")
		}
		return ctx.conclude(t, &c, c.finish(x))
	})
}
