package syntax

import (
	"errors"
	"testing"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// The wanted keywords are those that CPython 3.14 suggests.
func TestMisspeltKeyword(t *testing.T) {
	for source, want := range map[string]string{
		"whille True: pass\n":                "while",
		"improt os\n":                        "import",
		"def f():\n  retrun x\n":             "return",
		"if a:\n  pass\nelseif b:\n  pass\n": "elif",
		"from os imprt path\n":               "import",
		"asynch def f(): pass\n":             "async",
		"x = a annd b\n":                     "and",
		"for x im y: pass\n":                 "in",
		"function f(): pass\n":               "",
		"let x = 1\n":                        "",
		"print(a if b els c)\n":              "",
	} {
		b := budget.New(budget.Limits{})
		_, err := Parse(source, Exec, b)
		mistake, ok := errors.AsType[*Error](err)
		if !ok {
			t.Fatalf("%q: got %v, want a syntax error", source, err)
		}
		if got := MisspeltKeyword(source, mistake, b); got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}
