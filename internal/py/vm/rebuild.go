package vm

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

// This file takes functions apart for a checkpoint, and finds their code again in their source.

func (*source) Type() *object.Type { return object.ObjectType }

func (src *source) Walk(w *object.Walker) { w.Add(len(src.text) + len(src.filename) + src.derived) }

var modeNames = map[syntax.Mode]string{syntax.Exec: "exec", syntax.Eval: "eval", syntax.Single: "single"}

// Recipe implements object.Rebuildable. The text of a standard module is the loading release's own.
func (src *source) Recipe(t *thread) object.Recipe {
	if src.isLibrary {
		return object.Recipe{Name: "library_source", Args: []value{t.NewStr(strings.Trim(src.filename, "<>"))}}
	}
	return object.Recipe{Name: "source", Args: []value{t.NewStr(src.filename), t.NewBytes(src.text), t.NewStr(modeNames[src.mode]), object.Int(int(src.reaping))}}
}

// compiled is what a source's recipe makes: all of its code, by qualified name.
type compiled struct {
	operand
	root   *Code
	byName map[string][]*Code
}

func (c *compiled) Walk(w *object.Walker) {
	w.Add(64 * len(c.byName))
	w.Object(c.root)
}

func indexCode(t *thread, p *program) value {
	c := &compiled{root: newCode(t, p), byName: map[string][]*Code{}}
	for pending := []*Code{c.root}; len(pending) > 0; pending = pending[1:] {
		code := pending[0]
		c.byName[code.QualName] = append(c.byName[code.QualName], code)
		for i := range code.children {
			pending = append(pending, code.child(t, int32(i)))
		}
		t.Owe(1)
	}
	return object.Ref(c)
}

// recompile gives no warnings, since the source has been compiled before.
func recompile(t *thread, text, filename string, options compile.Options) (*program, error) {
	if err := t.Charge(len(text)); err != nil {
		return nil, err
	}
	return compileProgram(t, &source{filename: filename, text: text}, options)
}

func makeSource(t *thread, a []value) (value, error) {
	if !object.Fits(a, object.StrType, object.BytesType, object.StrType) {
		return value{}, object.ErrRecipe
	}
	filename, text, modeName := object.Self[*object.Str](a[0]), object.Self[*object.Bytes](a[1]), object.Self[*object.Str](a[2])
	for mode, name := range modeNames {
		if name == modeName.String() {
			options := compile.Options{Mode: mode, TopLevelAwait: true}
			if object.Fits(a[3:], object.IntType) {
				options.Reaping = min(compile.Reaping(a[3].SmallInt()), compile.ReapEverywhere)
			}
			p, err := recompile(t, text.String(), filename.String(), options)
			if err != nil {
				return value{}, err
			}
			return indexCode(t, p), nil
		}
	}
	return value{}, object.ErrRecipe
}

func makeLibrarySource(t *thread, a []value) (value, error) {
	if !object.Fits(a, object.StrType) {
		return value{}, object.ErrRecipe
	}
	spec := object.StandardModule(object.Self[*object.Str](a[0]).String())
	if spec == nil {
		return value{}, object.ErrRecipe
	}
	p, err := libraryProgram(t, spec)
	if err != nil {
		return value{}, err
	}
	return indexCode(t, p), nil
}

// Recipe implements object.Rebuildable. Code is named by its place in its source, which no change to the compiler moves.
func (c *Code) Recipe(t *thread) object.Recipe {
	if c.isReplaced {
		return object.Recipe{Refusal: "code that code.replace() has made"}
	}
	if c.Name() == "<module>" {
		return object.Recipe{Name: "code", Args: []value{object.Ref(c.source), t.NewStr(c.QualName), object.Int(0), object.Int(0)}}
	}
	return object.Recipe{Name: "code", Args: []value{object.Ref(c.source), t.NewStr(c.QualName), object.Int(int(c.FirstLine)), object.Int(int(c.Place))}}
}

// IsLike reports whether the code of two sessions is the same part of a standard module.
func (c *Code) IsLike(other *Code) bool { return c.program == other.program }

func makeCode(t *thread, a []value) (value, error) {
	source, ok := a[0].Object().(*compiled)
	if !ok || !object.Fits(a, nil, object.StrType, object.IntType, object.IntType) {
		return value{}, object.ErrRecipe
	}
	name, line, place := object.Self[*object.Str](a[1]).String(), a[2].SmallInt(), a[3].SmallInt()
	named := source.byName[name]
	t.Owe(len(named))
	// A machine does not know the place, and gives -1.
	there := slices.DeleteFunc(slices.Clone(named), func(c *Code) bool { return int64(c.FirstLine) != line || place >= 0 && int64(c.Place) != place })
	if len(there) == 1 || len(there) > 1 && place >= 0 {
		return object.Ref(there[0]), nil
	}
	// A standard module's lines move from one release to the next.
	if len(named) == 1 && (source.root.IsLibrary() || line == 0) {
		return object.Ref(named[0]), nil
	}
	return value{}, object.ValueErrorf("the code of %s is not in %s", name, source.root.Filename())
}

// savedDetails are the last parts of a function's state.
func (d *functionDetails) saved() [7]*value {
	return [...]*value{&d.name, &d.qualName, &d.doc, &d.module, &d.typeParams, &d.annotate, &d.annotations}
}

// OwnDict returns __dict__, or nil if nothing has asked for it.
func (fn *Function) OwnDict() *object.Dict {
	if fn.details == nil {
		return nil
	}
	return fn.details.dict
}

// SetDict replaces __dict__.
func (fn *Function) SetDict(d *object.Dict) { fn.needDetails().dict = d }

// Recipe implements object.Rebuildable.
func (fn *Function) Recipe(t *thread) object.Recipe {
	args := []value{object.Ref(fn.code), object.Ref(fn.globals)}
	for i, cell := range fn.closure {
		args = append(args, t.NewStr(fn.code.Free[i]), object.Ref(cell))
	}
	state := make([]value, 9)
	state[0], state[1] = object.RefOrNone(fn.defaults), object.RefOrNone(fn.keywordDefaults)
	if fn.details == nil {
		return object.Recipe{Name: "function", Args: args, State: state}
	}
	for i, field := range fn.details.saved() {
		state[2+i] = *field
		// Reading one of these attributes stores it, and is no change.
		if i < len(functionAttributes) && field.Present() {
			if initial, _ := functionAttributes[i].initial(t, fn); sameConstant(initial, *field) {
				state[2+i] = value{}
			}
		}
	}
	return object.Recipe{Name: "function", Args: args, State: state}
}

func sameConstant(a, b value) bool {
	x, isText := a.Object().(*object.Str)
	y, alsoText := b.Object().(*object.Str)
	return a.Is(b) || isText && alsoText && x.String() == y.String()
}

// Restore implements object.Restorable.
func (fn *Function) Restore(_ *thread, state []value) error {
	if len(state) != 9 {
		return object.ErrRecipe
	}
	err := cmp.Or(setOptional(&fn.defaults, state[0], "bad defaults"), setOptional(&fn.keywordDefaults, state[1], "bad defaults"))
	if err != nil || fn.details == nil && !slices.ContainsFunc(state[2:], value.Present) {
		return err
	}
	must := [...]*object.Type{object.StrType, object.StrType, object.ObjectType, object.ObjectType, object.TupleType, object.ObjectType, object.DictType}
	for i, field := range fn.needDetails().saved() {
		if state[2+i].Present() && !state[2+i].IsInstance(must[i]) {
			return object.ErrRecipe
		}
		*field = state[2+i]
	}
	return nil
}

func makeFunction(t *thread, a []value) (value, error) {
	code, isCode := a[0].Object().(*Code)
	globals, isDict := a[1].Object().(*object.Dict)
	if !isCode || !isDict {
		return value{}, object.ErrRecipe
	}
	cells := map[string]*object.Cell{}
	for rest := a[2:]; object.Fits(rest, object.StrType, object.CellType); rest = rest[2:] {
		cells[object.Self[*object.Str](rest[0]).String()] = object.Self[*object.Cell](rest[1])
	}
	fn := &Function{code: code, globals: globals}
	for _, name := range code.Free {
		if cells[name] == nil {
			return value{}, object.ValueErrorf("%s needs a variable %s, which was not saved with it", code.QualName, name)
		}
		fn.closure = append(fn.closure, cells[name])
	}
	t.Note(functionSize + 8*len(fn.closure))
	return object.Ref(fn), code.CheckRunnable(len(fn.closure), true)
}

// Recipe implements object.Rebuildable. Only what has ended is held, since a frame depends on the bytecode.
func (s *suspended) Recipe(t *thread) object.Recipe {
	kind := kindNames[s.code.Kind]
	if s.frame != nil {
		return object.Recipe{Refusal: "an unfinished " + kind}
	}
	names := [2]value{}
	if s.names != nil {
		names = *s.names
	}
	qualName := s.code.QualName
	if s.function != nil {
		qualName = s.function.QualName()
	}
	return object.Recipe{Name: "ended", Args: []value{t.NewStr(kind), names[0].Or(t.NewStr(s.code.Name())), names[1].Or(t.NewStr(qualName))}}
}

// Recipe implements object.Rebuildable. Only a frame that has finished is held, as its line and its variables.
func (v *FrameView) Recipe(t *thread) object.Recipe {
	locals := object.RefOrNone(v.locals)
	if v.frame != nil {
		var err error
		if locals, err = v.frame.locals(t); err != nil || !v.finished || locals.Type() != object.DictType {
			return object.Recipe{Refusal: "a frame that has not finished"}
		}
	}
	return object.Recipe{Name: "frame", Args: []value{object.Ref(v.code), object.Int(v.currentLine())}, State: []value{object.RefOrNone(v.globals), locals}}
}

// Restore implements object.Restorable.
func (v *FrameView) Restore(_ *thread, state []value) error {
	if len(state) != 2 {
		return object.ErrRecipe
	}
	v.globals, _ = state[0].Object().(*object.Dict)
	v.locals, _ = state[1].Object().(*object.Dict)
	return nil
}

func makeFrame(t *thread, a []value) (value, error) {
	code, ok := a[0].Object().(*Code)
	if !ok {
		return value{}, object.ErrRecipe
	}
	t.Note(64)
	return object.Ref(&FrameView{code: code, line: int32(a[1].SmallInt()), finished: true}), nil
}

// endedSources define a function of each kind whose body is empty.
var endedSources = map[string]string{
	kindNames[compile.Generator]:      "def f(): yield",
	kindNames[compile.Coroutine]:      "async def f(): pass",
	kindNames[compile.AsyncGenerator]: "async def f(): yield",
}

func init() {
	object.RegisterMaker("frame", 2, makeFrame)
	object.RegisterMaker("source", 3, makeSource)
	object.RegisterMaker("library_source", 1, makeLibrarySource)
	object.RegisterMaker("code", 4, makeCode)
	object.RegisterMaker("function", 2, makeFunction)
	object.RegisterMaker("ended", 3, func(t *thread, a []value) (value, error) {
		kind, isText := a[0].Object().(*object.Str)
		if !isText || endedSources[kind.String()] == "" || a[1].Type() != object.StrType || a[2].Type() != object.StrType {
			return value{}, object.ErrRecipe
		}
		module, err := recompile(t, endedSources[kind.String()], "<ended>", compile.Options{})
		if err != nil {
			return value{}, err
		}
		code := newCode(t, module).child(t, 0)
		s := suspended{code: code, function: &Function{code: code, globals: t.NewLooseDict()}, names: &[2]value{a[1], a[2]}}
		switch code.Kind {
		case compile.Coroutine:
			return object.Ref(&coroutine{s}), nil
		case compile.AsyncGenerator:
			return object.Ref(&asyncGenerator{suspended: s}), nil
		default:
			return object.Ref(&generator{s}), nil
		}
	})
}
