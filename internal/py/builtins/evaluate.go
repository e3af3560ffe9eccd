package builtins

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/compile"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/syntax"
	"github.com/sandboa/sandboa/internal/py/vm"
)

func init() { groups = append(groups, defineEvaluation) }

func defineEvaluation(d *object.ModuleDef) {
	d.Func("eval(source, /, globals=None, locals=None)", func(t *thread, a []value) (value, error) {
		return evaluate(t, "eval", syntax.Eval, a[0], a[1], a[2])
	})
	d.Func("exec(source, /, globals=None, locals=None)", func(t *thread, a []value) (value, error) {
		_, err := evaluate(t, "exec", syntax.Exec, a[0], a[1], a[2])
		return object.None, err
	})
	d.Func("compile(source, filename, mode, flags=0, dont_inherit=False, optimize=-1)", compileSource)
	d.Func("globals()", func(t *thread, _ []value) (value, error) { return object.RefOrNone(t.Engine.Globals()), nil })
	d.Func("locals()", func(t *thread, _ []value) (value, error) { return vm.Locals(t) })
	d.Func("vars(object=?, /)", vars)
	d.Func("__import__(name, globals=None, locals=None, fromlist=(), level=0)", importByName)
}

func sourceText(t *thread, source value, refusal string) (string, error) {
	if s, ok := object.As[*object.Str](source); ok {
		return s.String(), nil
	}
	if !object.IsBytesLike(source) {
		return "", object.TypeErrorf("%s", refusal)
	}
	return t.BytesOf(source)
}

func evaluationScope(t *thread, function string, globalsArg, locals value) (*object.Dict, value, error) {
	if locals.Given() && t.Lookup(locals.Type(), object.NameGetItem).Absent() {
		if function == "eval" {
			return nil, value{}, object.TypeErrorf("locals must be a mapping")
		}
		return nil, value{}, object.TypeErrorf("locals must be a mapping or None, not %s", locals.TypeName())
	}
	globals, ok := object.As[*object.Dict](globalsArg)
	switch {
	case ok && !locals.Given():
		return globals, globalsArg, nil
	case ok:
		return globals, locals, nil
	case globalsArg.Given() && function == "eval":
		return nil, value{}, object.TypeErrorf("globals must be a dict")
	case globalsArg.Given():
		return nil, value{}, object.TypeErrorf("exec() globals must be a dict, not %s", globalsArg.TypeName())
	}
	own, err := vm.Locals(t)
	if locals.Given() {
		own = locals
	}
	return t.Engine.Globals(), own, err
}

func evaluate(t *thread, function string, mode syntax.Mode, source, globalsArg, localsArg value) (value, error) {
	globals, locals, err := evaluationScope(t, function, globalsArg, localsArg)
	if err != nil {
		return value{}, err
	}
	if globalsArg.Given() && globals.GetStr(vm.NameBuiltins).Absent() {
		if err := globals.SetStr(t, vm.NameBuiltins, object.Ref(t.Builtins)); err != nil {
			return value{}, err
		}
	}
	code, ok := source.Object().(*vm.Code)
	if !ok {
		text, err := sourceText(t, source, function+"() arg 1 must be a string, bytes or code object")
		if err != nil {
			return value{}, err
		}
		if mode == syntax.Eval {
			text = strings.TrimLeft(text, " \t")
		}
		if code, err = vm.Compile(t, text, "<string>", compile.Options{Mode: mode}); err != nil {
			return value{}, err
		}
	}
	if len(code.Free) > 0 {
		return value{}, object.TypeErrorf("code object passed to %s() may not contain free variables", function)
	}
	if err := code.CheckRunnable(0, false); err != nil {
		return value{}, err
	}
	return vm.Run(t, code, globals, locals)
}

// The flags of compile that matter here.
const (
	flagOnlyAST       = 0x400
	flagTopLevelAwait = 0x2000
)

var compileModes = map[string]syntax.Mode{"exec": syntax.Exec, "eval": syntax.Eval, "single": syntax.Single}

func compileSource(t *thread, a []value) (value, error) {
	if !a[1].IsInstance(object.StrType) && t.Lookup(a[1].Type(), t.MakeStr("__fspath__")).Absent() {
		return value{}, object.TypeErrorf("expected str, bytes or os.PathLike object, not %s", a[1].TypeName())
	}
	filename, err := t.Str(a[1])
	if err != nil {
		return value{}, err
	}
	modeName, err := object.StrArgument("compile() argument 'mode'", a[2], "")
	if err != nil {
		return value{}, err
	}
	flags, err := t.ToInt(a[3])
	if err != nil {
		return value{}, err
	}
	mode, ok := compileModes[modeName]
	switch {
	case !ok:
		return value{}, object.ValueErrorf("compile() mode must be 'exec', 'eval' or 'single'")
	case flags&flagOnlyAST != 0:
		return callAST(t, "parse", a[:3]...)
	}
	source := a[0]
	if t.Lookup(source.Type(), t.MakeStr("_attributes")).Present() {
		if source, err = callAST(t, "_source_for_compile", source, a[2]); err != nil {
			return value{}, err
		}
	}
	text, err := sourceText(t, source, "compile() arg 1 must be a string, bytes or AST object")
	if err != nil {
		return value{}, err
	}
	code, err := vm.Compile(t, text, filename.String(), compile.Options{Mode: mode, TopLevelAwait: flags&flagTopLevelAwait != 0})
	return object.Ref(code), err
}

// callAST leaves a syntax tree, as the source or the result of compile, to the ast module.
func callAST(t *thread, name string, args ...value) (value, error) {
	fn, err := t.ImportFrom("_ast_trees", name)
	if err != nil {
		return value{}, err
	}
	return t.Call(fn, args...)
}

func vars(t *thread, a []value) (value, error) {
	if a[0].Absent() {
		return vm.Locals(t)
	}
	d, err := t.OptionalAttr(a[0], object.NameDict)
	if err == nil && d.Absent() {
		err = object.TypeErrorf("vars() argument must have __dict__ attribute")
	}
	return d, err
}

func importByName(t *thread, a []value) (value, error) {
	name, ok := object.As[*object.Str](a[0])
	if !ok {
		return value{}, object.TypeErrorf("module name must be a string")
	}
	level, err := t.ToInt(a[4])
	if err != nil {
		return value{}, err
	}
	if level < 0 {
		return value{}, object.ValueErrorf("level must be >= 0")
	}
	from := object.EmptyTuple
	if a[3].Given() {
		if from, err = t.ToTuple(a[3]); err != nil {
			return value{}, err
		}
	}
	globals, _ := object.As[*object.Dict](a[1])
	return vm.ImportLike(t, globals, name.String(), level, from.Items)
}
