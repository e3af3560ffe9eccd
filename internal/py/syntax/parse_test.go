package syntax

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

func syntaxError(t *testing.T, source string, mode Mode) *Error {
	t.Helper()
	_, err := Parse(source, mode, unlimited())
	e, ok := errors.AsType[*Error](err)
	if !ok {
		t.Fatalf("%.60q: got %v, want a syntax error", source, err)
	}
	return e
}

func TestIncompleteInput(t *testing.T) {
	for want, sources := range map[bool][]string{
		true: {
			"if a:", "if a:\n", "def f():\n  if a:\n", "try:\n  a\n", "@a\n", "class A:\n  @a\n", "match a:\n",
			"f(a,\n", "[1", "'''a\n", "f'''{a}\n", "f'{a\n", "a + \\\n", "a \\", "'a\\\n",
		},
		false: {"a +\n", "if a\n", "'a\n", "f(a b\n", "if a:\nb\n", "a)\n", " a\n", "1 = (2\n", "a b '''\n", "try:\n  a\nb\n"},
	} {
		for _, source := range sources {
			for _, mode := range []Mode{Exec, Single} {
				if e := syntaxError(t, source, mode); e.Incomplete != want {
					t.Errorf("%q: Incomplete is %v in %v", source, e.Incomplete, e)
				}
			}
		}
	}
}

func TestErrorText(t *testing.T) {
	for source, want := range map[string]string{"a\nb c": "b c\n", "(a\nb)\n": "(a", "\"a\nb": "\"a", "\ufeffa b\r\n": "a b\n", "a\n\xff\n": "\ufffd\n"} {
		if got := syntaxError(t, source, Exec).Text; got != want {
			t.Errorf("%q: got %q, want %q", source, got, want)
		}
	}
}

func TestNewErrorCountsCharacters(t *testing.T) {
	const source = "a\r\né = 1; return é\r\n"
	module, err := Parse(source, Exec, unlimited())
	if err != nil {
		t.Fatal(err)
	}
	want := Error{Kind: SyntaxError, Msg: "misplaced", Line: 2, Col: 8, EndLine: 2, EndCol: 16, Text: "é = 1; return é\n"}
	if got := NewError(source, module.Body[2].Position(), "misplaced"); *got != want {
		t.Errorf("got %+v, want %+v", *got, want)
	}
}

func TestTreeDepthIsBounded(t *testing.T) {
	for name, build := range map[string]func(n int) string{
		"sum":         func(n int) string { return "1" + strings.Repeat("+1", n) },
		"power":       func(n int) string { return "1" + strings.Repeat("**1", n) },
		"calls":       func(n int) string { return "a" + strings.Repeat(".b()", n/2) },
		"prefixes":    func(n int) string { return strings.Repeat("not ", n/2) + strings.Repeat("-", n/2) + "1" },
		"lambdas":     func(n int) string { return strings.Repeat("lambda: ", n) + "1" },
		"defaults":    func(n int) string { return strings.Repeat("lambda a=", n) + "1" + strings.Repeat(": 1", n) },
		"conditional": func(n int) string { return strings.Repeat("a if b else ", n) + "1" },
		"elif":        func(n int) string { return "if a: b\n" + strings.Repeat("elif a: b\n", n) },
		"clauses":     func(n int) string { return "[a " + strings.Repeat("for a in b ", n) + "]" },
		"pattern":     func(n int) string { return "match a:\n case a" + strings.Repeat(".b", n) + ": c" },
		"grouped sums": func(n int) string {
			return strings.Repeat("(", 100) + "1" + strings.Repeat(strings.Repeat("+1", n/100)+")", 100)
		},
	} {
		if _, err := Parse(build(MaxTreeDepth-200), Exec, unlimited()); err != nil {
			t.Errorf("%s within the limit: %v", name, err)
		}
		b := unlimited()
		if _, err := Parse(build(MaxTreeDepth+200), Exec, b); !errors.Is(err, budget.ErrDepth) {
			t.Errorf("%s beyond the limit: got %v", name, err)
		}
		for range budget.MaxDepth {
			if b.Enter() != nil {
				t.Fatalf("%s left the budget's depth raised", name)
			}
		}
	}
}

func TestFlatSourcesHaveNoDepthLimit(t *testing.T) {
	for _, piece := range []string{"a, ", "a or ", "a < ", "a = ", "a; ", "a + b\n", "'a' f'{a}' "} {
		if _, err := Parse(strings.Repeat(piece, 2*MaxTreeDepth)+"''", Exec, unlimited()); err != nil {
			t.Errorf("%q repeated: %v", piece, err)
		}
	}
}

// Each of these would never finish if a failed part were retried at every level.
func TestNestedMistakesAreFoundQuickly(t *testing.T) {
	for _, pair := range [][2]string{
		{"f(", ")"}, {"(", ")"}, {"[*", "]"}, {"a[", "]"}, {"{a: ", "}"}, {"a or b + -c * (", ")"}, {"a < b < (", ")"},
		{"(a if ", ")"}, {"[a for ", " in b]"}, {"(a = ", ")"}, {"f'{", "}'"}, {"('a' ", ")"}, {"(a + not ", ")"}, {"(pass if ", ")"},
	} {
		if e := syntaxError(t, strings.Repeat(pair[0], 140)+"$"+strings.Repeat(pair[1], 140), Exec); e.Line != 1 {
			t.Errorf("%q: %v", pair, e)
		}
	}
}

func TestLiteralLimits(t *testing.T) {
	for source, want := range map[string]string{
		strings.Repeat("9", maxDecimalDigits+1):                      "value has 4301 digits",
		strings.Repeat("f'{", 150) + "a" + strings.Repeat("}'", 150): "too many nested f-strings",
	} {
		if got := syntaxError(t, source, Exec).Msg; !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestUnparseOfNestedFStringsStaysSmall(t *testing.T) {
	source := strings.Repeat(`f'\n{`, 140) + "a" + strings.Repeat("}'", 140)
	module, err := Parse(source, Eval, unlimited())
	if err != nil {
		t.Fatal(err)
	}
	if got := len(unparsed(module.Body[0].(*ExprStmt).Value)); got > 16*len(source) {
		t.Errorf("%d bytes from a source of %d", got, len(source))
	}
}

func TestBudgetErrorsPassThrough(t *testing.T) {
	source := strings.Repeat("a,", 50000)
	if _, err := Parse(source, Exec, budget.New(budget.Limits{Memory: 1 << 20})); !errors.Is(err, budget.ErrMemory) {
		t.Errorf("with little memory: got %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	b := unlimited()
	b.Begin(ctx)
	defer b.End()
	if _, err := Parse(source, Exec, b); !errors.Is(err, context.Canceled) {
		t.Errorf("when canceled: got %v", err)
	}
}

func TestNames(t *testing.T) {
	for name, want := range map[string]bool{"a1": true, "_": true, "é·": true, "if": true, "": false, "1a": false, "a b": false, "a²": false, "\xff": false} {
		if IsIdentifier(name) != want {
			t.Errorf("IsIdentifier(%q) is not %v", name, want)
		}
	}
	for name, want := range map[string]bool{"None": true, "await": true, "match": false, "print": false} {
		if IsKeyword(name) != want {
			t.Errorf("IsKeyword(%q) is not %v", name, want)
		}
	}
	for _, r := range "a•한中豈😀" {
		if got, ok := LookupRune(RuneName(r)); !ok || got != r {
			t.Errorf("%q, named %q, is looked up as %q", r, RuneName(r), got)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	source, err := os.ReadFile("testdata/oracle.py")
	if err != nil {
		b.Fatal(err)
	}
	module := strings.Repeat(string(source), 10)
	b.SetBytes(int64(len(module)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Parse(module, Exec, unlimited()); err != nil {
			b.Fatal(err)
		}
	}
}

func unparsed(e Expr) string {
	text, _ := Unparse(e, budget.New(budget.Limits{}))
	return text
}
