// Package interp assembles the interpreter's parts into a session that runs source in __main__.
package interp

import (
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/compile"
	_ "github.com/sandboa/sandboa/internal/py/lib" // the standard modules
	"github.com/sandboa/sandboa/internal/py/lib/asyncio"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/py/support/threads"
	"github.com/sandboa/sandboa/internal/py/vm"
)

// Session is a thread with its main module.
type Session struct {
	*object.Thread
	Globals *object.Dict
}

var (
	mainModule   = &object.ModuleSpec{Name: "__main__", Define: func(d *object.ModuleDef) { d.Value("__builtins__", object.None) }}
	nameMain     = object.StaticStr("__main__")
	nameBuiltins = object.StaticStr("builtins")
)

// New returns an empty session.
func New(host object.Host, limits budget.Limits) *Session {
	t := object.NewThread(host, limits)
	vm.Attach(t)
	builtinsModule, main := builtins.Module.New(t), mainModule.New(t)
	t.Builtins = builtinsModule.Dict()
	// Only a memory limit of a few bytes could refuse these, and then the first call fails.
	_ = t.Modules.SetStr(t, nameBuiltins, object.Ref(builtinsModule))
	_ = t.Modules.SetStr(t, nameMain, object.Ref(main))
	_ = main.Dict().SetStr(t, vm.NameBuiltins, object.Ref(builtinsModule))
	s := &Session{Thread: t, Globals: main.Dict()}
	object.State[roots](t).builtins, object.State[roots](t).main = builtinsModule, main
	return s
}

// roots keeps the two modules counted even if a script takes them out of sys.modules.
type roots struct{ builtins, main *object.Module }

func (r *roots) Walk(w *object.Walker) { object.Visit(w, r.builtins, r.main) }

// Execute runs source, which may await at top level, and returns the value of
// its last expression or None. Call it between the budget's Begin and End, and
// asyncio.Finish after it. object.Catch tells an exception from a budget.Stop.
func (s *Session) Execute(source, filename string) (object.Value, error) {
	s.ResetScopes()
	vm.StopTraceback(s.Thread)
	code, err := vm.Compile(s.Thread, source, filename, compile.Options{ReturnLast: true, TopLevelAwait: true, Reaping: reapingFor(source)})
	if err != nil {
		return object.Value{}, err
	}
	result, err := vm.Run(s.Thread, code, s.Globals, object.Value{})
	if err == nil && code.IsCoroutine() {
		result, err = asyncio.RunMain(s.Thread, result)
	}
	s.Keep(result)
	return result, err
}

// reapingFor chooses how soon a script's dropped objects are finalized. One that shows no interest pays nothing, and has that done when its call ends.
func reapingFor(source string) compile.Reaping {
	switch has := func(word string) bool { return strings.Contains(source, word) }; {
	case has("__del__") || has("weakref"):
		return compile.ReapEverywhere
	case has("yield") && (has("finally") || has("GeneratorExit")):
		return compile.ReapAtTopLevel
	}
	return compile.ReapNowhere
}

// Release ends the session's threads, and gives its memory back to the pool.
func (s *Session) Release() {
	threads.Close(s.Thread)
	s.Thread.Release()
}

// ModuleNames returns the public standard modules that work, sorted.
func ModuleNames() []string {
	return slices.DeleteFunc(object.StandardModuleNames(), func(name string) bool {
		return name == "builtins" || strings.HasPrefix(name, "_") || strings.Contains(name, "._") || object.StandardModule(name).Refuses
	})
}

// Reserved reports whether a name is that of a built-in or a listed standard module.
func Reserved(name string) bool {
	spec := object.StandardModule(name)
	return spec != nil && !spec.Unlisted && !spec.Refuses || builtins.Module.Members().GetName(name).Present()
}
