package builtins

import (
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/vm"
)

func init() { object.TracebackType.Define(defineTraceback) }

func tracebackSelf(v value) *object.Traceback { return object.Self[*object.Traceback](v) }

func defineTraceback(d *object.TypeDef) {
	d.Getter("tb_lineno", func(_ *thread, self value) (value, error) { return object.Int(int(tracebackSelf(self).Line)), nil })
	d.New("(cls, /, tb_next, tb_frame, tb_lasti, tb_lineno)", tracebackNew)
	d.Getter("tb_frame", func(t *thread, self value) (value, error) { return vm.TracebackFrame(t, tracebackSelf(self)), nil })
	d.Getter("tb_lasti", constantGetter(object.Int(-1)))
	d.GetSet("tb_next", func(_ *thread, self value) (value, error) { return object.RefOrNone(tracebackSelf(self).Next), nil }, tracebackSetNext)
	d.Method("__dir__(self, /)", func(t *thread, _ []value) (value, error) {
		return t.NewListOf(t.NewStr("tb_frame"), t.NewStr("tb_next"), t.NewStr("tb_lasti"), t.NewStr("tb_lineno"))
	})
}

func tracebackNew(t *thread, a []value) (value, error) {
	frame, ok := a[2].Object().(*vm.FrameView)
	if !ok {
		return value{}, object.TypeErrorf("traceback() argument 'tb_frame' must be frame, not %s", argumentTypeName(a[2]))
	}
	if _, err := t.ToInt(a[3]); err != nil {
		return value{}, err
	}
	line, err := t.ToInt(a[4])
	if err != nil {
		return value{}, err
	}
	next, ok := a[1].Object().(*object.Traceback)
	if !ok && !a[1].IsNone() {
		return value{}, object.TypeErrorf("expected traceback object or None, got '%s'", a[1].TypeName())
	}
	return object.Ref(frame.TracebackAt(t, next, line)), nil
}

func tracebackSetNext(t *thread, self, v value) error {
	if v.Absent() {
		return object.TypeErrorf("can't delete tb_next attribute")
	}
	next, ok := v.Object().(*object.Traceback)
	if !ok && !v.IsNone() {
		return object.TypeErrorf("expected traceback object, got '%s'", v.TypeName())
	}
	tb := tracebackSelf(self)
	for link := next; link != nil; link = link.Next {
		if t.Owe(1); link == tb {
			return object.ValueErrorf("traceback loop detected")
		}
	}
	tb.Next = next
	return nil
}
