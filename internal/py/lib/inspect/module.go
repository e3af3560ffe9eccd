// Package inspect is Python's inspect module, and the built-in help that rests on it.
package inspect

import (
	_ "embed"
	"strings"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
)

var (
	//go:embed objects.py
	objectsSource string
	//go:embed signatures.py
	signaturesSource string
	//go:embed sources.py
	sourcesSource string
	//go:embed help.py
	helpSource string
	//go:embed documenting.py
	documentingSource string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "inspect", Define: define, Source: objectsSource},
		&object.ModuleSpec{Name: "_inspect_signatures", Source: signaturesSource},
		&object.ModuleSpec{Name: "_inspect_sources", Source: sourcesSource},
		&object.ModuleSpec{Name: "_help", Source: helpSource},
		&object.ModuleSpec{Name: "pydoc", Source: documentingSource, Unlisted: true},
	)
	builtins.Extend(func(d *object.ModuleDef) {
		d.Func("help(request=?)", help).Doc = "Print the signature and documentation of a function, class, module or tool."
	})
}

func define(d *object.ModuleDef) {
	d.Forward("annotationlib", "get_annotations")
	d.Forward("_inspect_signatures", strings.Fields(`BoundArguments FullArgSpec Parameter Signature _ParameterKind _empty
		formatannotation getcallargs getfullargspec signature`)...)
	d.Forward("_inspect_sources", strings.Fields(`ArgInfo Arguments Attribute ClosureVars FrameInfo Traceback classify_class_attrs findsource getabsfile
		getargs getargvalues getclosurevars getcomments getfile getframeinfo getinnerframes getmodule getouterframes getsource getsourcefile
		getsourcelines stack trace BlockFinder EndOfBlock formatargvalues getblock getclasstree`)...)
}

func help(t *object.Thread, a []object.Value) (object.Value, error) {
	show, err := t.ImportFrom("_help", "show")
	if err != nil {
		return object.Value{}, err
	}
	if a[0].Absent() {
		a = nil
	}
	return t.Call(show, a...)
}
