package vm

import (
	"fmt"

	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
)

func init() {
	object.FrameType.Define(defineFrame)
	object.CodeType.Define(defineCode)
}

// FrameView is a Python frame object. Its frame is not reused. frame is nil once its variables are let go.
type FrameView struct {
	object.Header
	frame   *frame
	code    object.CodeInfo
	globals *object.Dict
	line    int32
	// finished is set once the frame has returned or raised.
	finished bool
	// locals takes the place of frame in one that a checkpoint has made.
	locals *object.Dict
}

// Type implements object.Object.
func (*FrameView) Type() *object.Type { return object.FrameType }

// Walk implements object.Object.
func (v *FrameView) Walk(w *object.Walker) {
	w.Add(48)
	w.Object(v.code)
	object.Visit(w, v.globals, v.locals)
	if v.frame != nil {
		v.frame.walk(w)
	}
}

func (v *FrameView) currentLine() int {
	switch {
	case v.frame == nil:
		return int(v.line)
	case v.frame.pc == 0:
		return int(v.frame.code.FirstLine)
	}
	return int(v.frame.note().Line)
}

// clear lets go of the variables of a frame that has finished.
func (v *FrameView) clear() {
	if v.finished {
		if v.frame != nil {
			v.frame.rare.namespace = value{} // it is part of the view's allocation
		}
		v.line, v.frame, v.locals = int32(v.currentLine()), nil, nil
	}
}

func (f *frame) view(t *thread) value {
	if f == nil {
		return object.None
	}
	if f.rare == nil || f.rare.view == nil {
		t.Note(96)
		block := &struct {
			rare rareFrameState
			view FrameView
		}{rareFrameState{namespace: f.namespace()}, FrameView{frame: f, code: f.code, globals: f.globals}}
		f.rare, block.rare.view, f.code.wasViewed = &block.rare, &block.view, true
	}
	return object.Ref(f.rare.view)
}

// Frame returns sys._getframe(depth).
func Frame(t *thread, depth int) (value, error) {
	f := machineOf(t).frame
	for ; depth > 0 && f != nil; depth-- {
		t.Owe(1)
		f = f.back
	}
	if f == nil {
		return value{}, object.ValueErrorf("call stack is not deep enough")
	}
	return f.view(t), nil
}

// TracebackFrame returns tb.tb_frame.
func TracebackFrame(t *thread, tb *object.Traceback) value {
	if tb.Frame != nil {
		return object.Ref(tb.Frame)
	}
	t.Note(48)
	return object.Ref(&FrameView{code: tb.Code, globals: tb.Globals, line: tb.Line})
}

// TracebackAt returns a traceback entry for a frame object, as TracebackType(next, frame, lasti, line) does.
func (v *FrameView) TracebackAt(t *thread, next *object.Traceback, line int) *object.Traceback {
	t.Note(object.TracebackSize)
	return &object.Traceback{Next: next, Code: v.code, Globals: v.globals, Line: int32(line), Frame: v}
}

func defineFrame(d *object.TypeDef) {
	getter := func(name string, get func(t *thread, v *FrameView) value) {
		d.Getter(name, func(t *thread, self value) (value, error) { return get(t, object.Self[*FrameView](self)), nil })
	}
	getter("f_code", func(_ *thread, v *FrameView) value { return object.Ref(v.code) })
	getter("f_globals", func(_ *thread, v *FrameView) value { return object.RefOrNone(v.globals) })
	getter("f_builtins", func(t *thread, _ *FrameView) value { return object.Ref(t.Builtins) })
	getter("f_lineno", func(_ *thread, v *FrameView) value { return object.Int(v.currentLine()) })
	getter("f_back", func(t *thread, v *FrameView) value {
		if v.frame == nil {
			return object.None
		}
		return v.frame.back.view(t)
	})
	d.Getter("f_locals", func(t *thread, self value) (value, error) {
		v := object.Self[*FrameView](self)
		if v.locals != nil {
			return object.Ref(v.locals), nil
		}
		if v.frame == nil {
			return object.Ref(t.NewDict()), nil
		}
		return v.frame.locals(t)
	})
	d.Method("clear(self, /)", func(_ *thread, a []value) (value, error) {
		object.Self[*FrameView](a[0]).clear()
		return object.None, nil
	})
	getter("f_lasti", func(*thread, *FrameView) value { return object.Int(-1) })
	getter("f_trace", func(*thread, *FrameView) value { return object.None })
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		v := object.Self[*FrameView](a[0])
		return t.NewStr(fmt.Sprintf("<frame at %#x, file '%s', line %d, code %s>", t.ID(a[0]), v.code.Filename(), v.currentLine(), v.code.Name())), nil
	})
}

// The bits of co_flags.
const (
	flagFunction    = 0x3
	flagVarArgs     = 0x4
	flagVarKeywords = 0x8
)

var kindFlags = [...]int{compile.Generator: 0x20, compile.Coroutine: 0x80, compile.AsyncGenerator: 0x200}

func (c *Code) flags() int {
	flags := kindFlags[c.Kind]
	for bit, set := range map[int]bool{flagFunction: c.IsFunction, flagVarArgs: c.VarArgs, flagVarKeywords: c.VarKeywords} {
		if set {
			flags |= bit
		}
	}
	return flags
}

func (c *Code) parameterCount() int {
	n := c.Positional + c.KeywordOnly
	for _, has := range [...]bool{c.VarArgs, c.VarKeywords} {
		if has {
			n++
		}
	}
	return n
}

// variableNames returns co_cellvars or co_varnames; a captured parameter is in both.
func (c *Code) variableNames(cells bool) (names []string) {
	seen := map[string]bool{}
	for i, v := range c.Variables {
		if (v.IsCell == cells || !cells && i < c.parameterCount()) && !seen[v.Name] {
			names, seen[v.Name] = append(names, v.Name), true
		}
	}
	return names
}

// usedNames returns co_names: the globals, attributes and modules that the code names, each once.
func (c *Code) usedNames() (names []value) {
	seen := map[*object.Str]bool{} // the linker has made equal strs one object
	for _, in := range c.instrs {
		var constant value
		switch in.Op {
		case compile.LoadGlobal, compile.StoreGlobal, compile.DeleteGlobal, compile.LoadName, compile.StoreName, compile.DeleteName,
			compile.GetAttr, compile.SetAttr, compile.DeleteAttr, compile.LoadMethod, compile.LoadSuper:
			constant = c.consts[c.Sites[in.C]]
		case compile.Import:
			if names, ok := c.consts[in.C].ExactItems(); ok { // not so where the compiler imports for itself
				constant = names[0]
			}
		case compile.ImportFrom:
			constant = c.consts[in.C]
		default:
		}
		if name, ok := constant.Object().(*object.Str); ok && !seen[name] {
			names, seen[name] = append(names, object.Ref(name)), true
		}
	}
	return names
}

// constants returns co_consts: the code's numbers, strs and bytes, and the code of the functions and classes in it.
func (c *Code) constants(t *thread) (found []value) {
	isName := map[*object.Str]bool{}
	for _, name := range c.usedNames() {
		isName[object.Self[*object.Str](name)] = true
	}
	for _, v := range c.consts {
		if s, ok := v.Object().(*object.Str); ok && !isName[s] ||
			v.Present() && (v.Type() == object.IntType || v.Type() == object.FloatType || v.Type() == object.BytesType) {
			found = append(found, v)
		}
	}
	for i := range c.children {
		if c.sites == nil {
			c.prepare(t)
		}
		found = append(found, object.Ref(c.child(t, int32(i))))
	}
	return found
}

func strTuple(t *thread, names []string) value {
	items := make([]value, len(names))
	for i, name := range names {
		items[i] = t.NewStr(name)
	}
	return t.NewTuple(items...)
}

func renameCode(t *thread, a []value) (value, error) {
	c := object.Self[*Code](a[0])
	compiled, src := *c.Code, source{filename: c.source.filename, text: c.source.text, isLibrary: c.source.isLibrary}
	for i, field := range []*string{&compiled.Name, &compiled.QualName, &src.filename} {
		var err error
		if *field, err = object.StrArgument("replace() argument", a[i+1], *field); err != nil {
			return value{}, err
		}
	}
	src.derived = c.source.derived + len(compiled.Name) + len(compiled.QualName)
	p := new(*c.program)
	p.Header, p.Code, p.source = object.Header{}, &compiled, &src
	t.Note(p.size())
	p.isReplaced = true
	renamed := newCode(t, p)
	renamed.share = c.share
	return object.Ref(renamed), nil
}

func defineCode(d *object.TypeDef) {
	getter := func(name string, get func(t *thread, c *Code) value) {
		d.Getter(name, func(t *thread, self value) (value, error) { return get(t, object.Self[*Code](self)), nil })
	}
	getter("co_name", func(t *thread, c *Code) value { return t.NewStr(c.Name()) })
	getter("co_qualname", func(t *thread, c *Code) value { return t.NewStr(c.QualName) })
	getter("co_filename", func(t *thread, c *Code) value { return t.NewStr(c.Filename()) })
	getter("co_firstlineno", func(_ *thread, c *Code) value { return object.Int(int(c.FirstLine)) })
	getter("co_argcount", func(_ *thread, c *Code) value { return object.Int(c.Positional) })
	getter("co_posonlyargcount", func(_ *thread, c *Code) value { return object.Int(c.PositionalOnly) })
	getter("co_kwonlyargcount", func(_ *thread, c *Code) value { return object.Int(c.KeywordOnly) })
	getter("co_flags", func(_ *thread, c *Code) value { return object.Int(c.flags()) })
	getter("co_nlocals", func(_ *thread, c *Code) value { return object.Int(len(c.variableNames(false))) })
	d.Getter("co_names", func(t *thread, self value) (value, error) {
		c := object.Self[*Code](self)
		if err := t.Spend(len(c.instrs)); err != nil {
			return value{}, err
		}
		return t.NewTuple(c.usedNames()...), nil
	})
	d.Getter("co_consts", func(t *thread, self value) (value, error) {
		c := object.Self[*Code](self)
		if err := t.Spend(len(c.consts) + len(c.children)); err != nil {
			return value{}, err
		}
		return t.NewTuple(c.constants(t)...), nil
	})
	getter("co_varnames", func(t *thread, c *Code) value { return strTuple(t, c.variableNames(false)) })
	getter("co_cellvars", func(t *thread, c *Code) value { return strTuple(t, c.variableNames(true)) })
	getter("co_freevars", func(t *thread, c *Code) value { return strTuple(t, c.Free) })
	d.Method("replace(self, /, *, co_name=?, co_qualname=?, co_filename=?)", renameCode)
	d.Method("__repr__(self, /)", func(t *thread, a []value) (value, error) {
		c := object.Self[*Code](a[0])
		return t.NewStr(fmt.Sprintf("<code object %s at %#x, file \"%s\", line %d>", c.Name(), t.ID(a[0]), c.Filename(), c.FirstLine)), nil
	})
}
