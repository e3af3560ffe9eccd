package python_test

import (
	"strings"
	"testing"

	"github.com/sandboa/sandboa/python"
)

func TestFunctionsDescribeThemselves(t *testing.T) {
	search := python.Function{
		Name: "search", Doc: "Find pages.", Call: answer("[]", nil),
		Signature: `search(query: str, order: Literal["new", "old"] = "new", limit: int = ...) -> list[dict]`,
	}
	for code, want := range map[string]string{
		"help(search)":                     "Help on tool search:\n\nasync " + search.Signature + "\n    Find pages.\n",
		"help('search')":                   "Find pages.",
		"help()":                           "Tools: search\n",
		"help('str.split')":                "split(self, /, sep=None, maxsplit=-1)",
		"help('textwrap')":                 "\n    dedent(text)\n",
		"import enum; help(enum.EnumType)": "class EnumType(type)",
		"help([])":                         " |  append(self, ",
		"help('absent')":                   "No Python documentation found for 'absent'.",
		"import inspect; print(inspect.iscoroutinefunction(search), inspect.signature(search).bind('q', limit=1))": "True <BoundArguments (query='q', limit=1)>",
		"import inspect; print(inspect.signature(search).parameters['query'].annotation is str)":                   "True",
	} {
		var out strings.Builder
		_, err := open(t, python.Limits{}).Run(t.Context(), python.Request{Code: code, Functions: []python.Function{search}, Stdout: &out})
		if err != nil || !strings.Contains(out.String(), want) {
			t.Errorf("%s printed %q (%v), want %q in it", code, out.String(), err, want)
		}
	}
}
