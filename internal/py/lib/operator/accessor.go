package operator

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	attrGetterType   = object.NewType("operator.attrgetter", nil, 0)
	itemGetterType   = object.NewType("operator.itemgetter", nil, 0)
	methodCallerType = object.NewType("operator.methodcaller", nil, 0)
)

func init() {
	attrGetterType.Define(defineAccessor).Define(func(d *object.TypeDef) { d.New("(cls, /, *attrs)", newAttrGetter) })
	itemGetterType.Define(defineAccessor).Define(func(d *object.TypeDef) {
		d.New("(cls, /, *items)", func(t *thread, a []value) (value, error) {
			g, err := newGetter(t, itemGetterType, a[1:])
			return object.Ref(g), err
		})
	})
	methodCallerType.Define(defineAccessor).Define(func(d *object.TypeDef) { d.New("(cls, /, *args, **kwargs)", newMethodCaller) })
}

// accessor is an attrgetter, an itemgetter or a methodcaller.
type accessor struct {
	object.Header
	typ *object.Type
	// args and keywords are what it was made from. keywords is nil if there were none.
	args     *object.Tuple
	keywords *object.Dict
	// paths holds the parts of each of an attrgetter's dotted names.
	paths [][]object.Site
	// onlyPath and onlyName are the room for one plain name.
	onlyPath [1][]object.Site
	onlyName [1]object.Site
}

const accessorSize = 176

func (g *accessor) Type() *object.Type { return g.typ }

func (g *accessor) Walk(w *object.Walker) {
	w.Add(accessorSize)
	w.Object(g.args)
	object.Visit(w, g.keywords)
	for _, path := range g.paths {
		w.Add(24 + object.SiteSize*cap(path))
		for i := range path {
			path[i].Forget()
			object.Visit(w, path[i].Name)
		}
	}
}

func newGetter(t *thread, typ *object.Type, args []value) (*accessor, error) {
	if len(args) == 0 {
		return nil, object.TypeErrorf("%s expected 1 argument, got 0", typ.Name)
	}
	t.Note(accessorSize)
	return &accessor{typ: typ, args: object.Self[*object.Tuple](t.NewTuple(args...))}, nil
}

func newAttrGetter(t *thread, a []value) (value, error) {
	g, err := newGetter(t, attrGetterType, a[1:])
	if err != nil {
		return value{}, err
	}
	for _, arg := range g.args.Items {
		dotted, ok := object.As[*object.Str](arg)
		if !ok {
			return value{}, object.TypeErrorf("attribute name must be a string")
		}
		if len(g.args.Items) == 1 && !strings.Contains(dotted.String(), ".") {
			g.onlyName[0].Name, g.onlyPath[0], g.paths = dotted, g.onlyName[:], g.onlyPath[:]
			break
		}
		var path []object.Site
		for name := range strings.SplitSeq(dotted.String(), ".") {
			if err := t.Reserve(object.StrSize + 2*object.SiteSize + len(name)); err != nil {
				return value{}, err
			}
			path = append(path, object.Site{Name: t.CopyStr(name)})
		}
		g.paths = append(g.paths, path)
	}
	return object.Ref(g), nil
}

func newMethodCaller(t *thread, a []value) (value, error) {
	switch {
	case len(a) < 3:
		return value{}, object.TypeErrorf("methodcaller needs at least one argument, the method name")
	case !a[2].IsInstance(object.StrType):
		return value{}, object.TypeErrorf("method name must be a string")
	}
	g, err := newGetter(t, methodCallerType, a[2:])
	g.keywords, _ = object.As[*object.Dict](a[1])
	return object.Ref(g), err
}

func (g *accessor) Call(t *thread, args []value, names []*object.Str) (value, error) {
	switch {
	case len(names) > 0:
		return value{}, object.TypeErrorf("%s() takes no keyword arguments", g.typ.Name)
	case len(args) != 1:
		return value{}, object.TypeErrorf("%s expected 1 argument, got %d", g.typ.Name, len(args))
	case g.typ == methodCallerType:
		method, err := t.GetAttr(args[0], object.Self[*object.Str](g.args.Items[0]))
		if err != nil {
			return value{}, err
		}
		return t.CallWith(method, g.args.Items[1:], object.RefOrNone(g.keywords))
	case len(g.args.Items) == 1:
		return g.get(t, args[0], 0)
	}
	defer t.CloseScope(t.OpenScope())
	row, err := t.NewTupleLen(len(g.args.Items))
	if err != nil {
		return value{}, err
	}
	for i := range row.Items {
		v, err := g.get(t, args[0], i)
		if err != nil {
			return value{}, err
		}
		row.Items[i] = v
	}
	return object.Ref(row), nil
}

// CallOne implements object.KeyFunction.
func (g *accessor) CallOne(t *thread, v value) (value, error) {
	if g.typ != methodCallerType && len(g.args.Items) == 1 {
		return g.get(t, v, 0)
	}
	return t.CallWithSelf(object.Ref(g), v, nil, nil)
}

func (g *accessor) get(t *thread, v value, i int) (_ value, err error) {
	if err := t.Tick(); err != nil {
		return value{}, err
	}
	if g.paths == nil {
		return t.GetItem(v, g.args.Items[i])
	}
	t.Owe(len(g.paths[i]))
	for part := range g.paths[i] {
		if v, err = g.paths[i][part].Get(t, v); err != nil {
			break
		}
	}
	return v, err
}

func defineAccessor(d *object.TypeDef) {
	d.Callable()
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		g := object.Self[*accessor](a[0])
		if !t.EnterRepr(g) {
			return t.NewASCII(g.typ.FullName() + "(...)"), nil
		}
		defer t.LeaveRepr()
		b := t.NewBuilder()
		b.WriteString(g.typ.FullName() + "(")
		b.Arguments("", g.args.Items, g.keywords)
		b.Byte(')')
		return b.Str()
	})
	d.Method("__reduce__(self, /)", func(t *thread, a []value) (value, error) {
		g := object.Self[*accessor](a[0])
		if g.keywords == nil {
			return t.NewTuple(object.Ref(g.typ), object.Ref(g.args)), nil
		}
		maker, err := t.ImportFrom("functools", "partial")
		if err == nil {
			maker, err = t.CallWith(maker, []value{object.Ref(g.typ), g.args.Items[0]}, object.Ref(g.keywords))
		}
		return t.NewTuple(maker, t.NewTuple(g.args.Items[1:]...)), err
	})
}
