// Package decimal is Python's decimal module: the General Decimal Arithmetic specification.
//
// It is built on math/big rather than on cockroachdb/apd, which cannot give
// CPython's results: its exponents end at 100,000, it has no NaN payloads or
// clamping, its exp and ln are not correctly rounded, and it cannot be interrupted.
package decimal

import (
	"github.com/sandboa/sandboa/internal/py/lib/contextvars"
	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	decimalType = object.NewType("decimal.Decimal", nil, object.Subclassable)
	contextType = object.NewType("decimal.Context", nil, object.Subclassable)
	managerType = object.NewType("decimal.ContextManager", nil, 0)
	signalsType = object.NewType("decimal.SignalDict", nil, object.MatchesMapping)
)

// tupleModule holds DecimalTuple, which few scripts need.
const tupleModule = "_decimal_tuple"

func init() {
	decimalType.Define(defineDecimal).Define(defineConversions).Define(defineOperationMethods)
	contextType.Define(defineContext).Define(defineContextOperations)
	managerType.Define(defineManager)
	signalsType.Define(defineSignals)
	object.RegisterModule(&object.ModuleSpec{Name: "decimal", Define: defineModule, Init: addTemplates}, &object.ModuleSpec{
		Name:   tupleModule,
		Source: "import collections\nDecimalTuple = collections.namedtuple('DecimalTuple', 'sign digits exponent', module='decimal')\n",
	})
}

func defineModule(d *object.ModuleDef) {
	d.Doc("Decimal arithmetic, with a precision and rounding that can be chosen.")
	d.Type(decimalType, contextType, decimalException, invalidContext)
	for _, e := range exceptions {
		d.Type(e.typ)
	}
	for _, name := range roundingNames {
		d.Value(name.String(), object.Ref(name))
	}
	d.Forward(tupleModule, "DecimalTuple")
	d.Value("MAX_PREC", object.Int64(maxPrecision))
	d.Value("MAX_EMAX", object.Int64(maxExponent))
	d.Value("MIN_EMIN", object.Int64(-maxExponent))
	d.Value("MIN_ETINY", object.Int64(unlimited.eTiny()))
	d.Value("IEEE_CONTEXT_MAX_BITS", object.Int(maxInterchangeBits))
	d.Value("HAVE_THREADS", object.True)
	d.Value("HAVE_CONTEXTVAR", object.True)
	d.Value("__version__", object.Ref(object.StaticStr("1.70")))
	d.Func("getcontext()", func(t *thread, _ []value) (value, error) {
		ctx, err := current(t)
		return object.RefOrNone(ctx), err
	})
	d.Func("setcontext(c, /)", setContext)
	d.Func("localcontext(ctx=None, prec=None, rounding=None, Emin=None, Emax=None, capitals=None, clamp=None, flags=None, traps=None)", localContext)
	d.Func("IEEEContext(bits, /)", interchangeContext)
}

// session holds the variable through which each task finds its context.
type session struct {
	variable                  value
	active                    *contextvars.Active
	defaults, basic, extended *context
	// last is the variable's value as of version.
	last    *context
	version *contextvars.Bindings
}

func (s *session) Walk(w *object.Walker) {
	s.last, s.version = nil, nil
	w.Value(s.variable)
	object.Visit(w, s.defaults, s.basic, s.extended)
}

func addTemplates(t *thread, m *object.Module) error {
	s := object.State[session](t)
	if s.active == nil {
		class, err := t.ImportFrom("contextvars", "ContextVar")
		if err != nil {
			return err
		}
		if s.variable, err = t.Call(class, t.NewASCII("current_context")); err != nil {
			return err
		}
		contextvars.Hide(s.variable)
		s.active = contextvars.Of(t)
		s.defaults = newContext(t, standard(28, roundHalfEven, anyInvalid|divisionByZero|overflow))
		s.basic = newContext(t, standard(9, roundHalfUp, anyInvalid|divisionByZero|overflow|underflow|clamped))
		s.extended = newContext(t, standard(9, roundHalfEven, 0))
	}
	for i, ctx := range [...]*context{s.defaults, s.basic, s.extended} {
		if err := m.Dict().SetName(t, [...]string{"DefaultContext", "BasicContext", "ExtendedContext"}[i], object.Ref(ctx)); err != nil {
			return err
		}
	}
	return nil
}

// current returns the running task's context.
func current(t *thread) (*context, error) {
	s := object.State[session](t)
	if s.version == s.active.Version() && s.version != nil {
		return s.last, nil
	}
	if ctx, ok := s.active.Get(s.variable).Object().(*context); ok {
		s.last, s.version = ctx, s.active.Version()
		return ctx, nil
	}
	ctx := s.defaults.withoutFlags(t)
	return ctx, install(t, ctx)
}

func install(t *thread, ctx *context) error {
	s := object.State[session](t)
	return s.active.Set(t, s.variable, object.Ref(ctx))
}

// chosen returns the context that an optional argument names.
func chosen(t *thread, v value) (*context, error) {
	if !v.Given() {
		return current(t)
	}
	ctx, ok := v.Object().(*context)
	if !ok {
		return nil, object.TypeErrorf("optional argument must be a context")
	}
	return ctx, nil
}

func setContext(t *thread, a []value) (value, error) {
	ctx, ok := a[0].Object().(*context)
	if !ok {
		return value{}, object.TypeErrorf("argument must be a context")
	}
	if s := object.State[session](t); ctx == s.defaults || ctx == s.basic || ctx == s.extended {
		ctx = ctx.withoutFlags(t)
	}
	return object.None, install(t, ctx)
}

// manager is the result of localcontext.
type manager struct {
	object.Header
	inside, outside *context
}

func (*manager) Type() *object.Type { return managerType }

func (m *manager) Walk(w *object.Walker) {
	w.Add(24)
	object.Visit(w, m.inside, m.outside)
}

func localContext(t *thread, a []value) (value, error) {
	outside, err := current(t)
	if err != nil {
		return value{}, err
	}
	model, err := chosen(t, a[0])
	if err != nil {
		return value{}, err
	}
	m := &manager{inside: newContext(t, model.settings), outside: outside}
	return object.Ref(m), m.inside.configure(t, a[1:])
}

func defineManager(d *object.TypeDef) {
	d.Method("__enter__(self, /)", func(t *thread, a []value) (value, error) {
		inside := object.Self[*manager](a[0]).inside
		return object.Ref(inside), install(t, inside)
	})
	d.Method("__exit__(self, /, *args)", func(t *thread, a []value) (value, error) {
		return object.None, install(t, object.Self[*manager](a[0]).outside)
	})
}

const maxInterchangeBits = 512

func interchangeContext(t *thread, a []value) (value, error) {
	bits, err := t.ToInt(a[0])
	if err != nil {
		return value{}, err
	}
	if bits <= 0 || bits > maxInterchangeBits || bits%32 != 0 {
		return value{}, object.ValueErrorf("argument must be a multiple of 32, with a maximum of %d", maxInterchangeBits)
	}
	s := standard(int64(9*bits/32-2), roundHalfEven, 0)
	s.eMax, s.clamp = 3<<(bits/16+3), true
	s.eMin = 1 - s.eMax
	return object.Ref(newContext(t, s)), nil
}
