package regex

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/internal/py/support/budget"

	"github.com/sandboa/sandboa/internal/testing/cpythontest"
)

var (
	update    = flag.Bool("update", false, "rewrite the golden table by running CPython")
	seed      = flag.Uint64("seed", 2, "seed of the differential test")
	caseCount = flag.Int("cases", 5000, "number of cases in the differential test")
)

const goldenPath = "testdata/golden.jsonl"

type testCase struct {
	Pattern  string `json:"pattern"`
	Flags    Flags  `json:"flags,omitempty"`
	Bytes    bool   `json:"bytes,omitempty"`
	Subject  string `json:"subject,omitempty"`
	Pos      int    `json:"pos,omitempty"`
	Template string `json:"template,omitempty"`
	Want     string `json:"want,omitempty"`
}

func isASCII(s string) bool { return !strings.ContainsFunc(s, func(r rune) bool { return r >= 0x80 }) }

// eachMatch calls visit as finditer would yield.
func eachMatch(b *budget.Budget, m *Matcher, re *Regexp, subject Subject, pos int, visit func()) error {
	for mode := Search; ; {
		if found, err := m.Find(b, re, subject, pos, mode); !found || err != nil {
			return err
		}
		visit()
		pos, mode = int(m.Spans()[1]), Search
		if int(m.Spans()[0]) == pos {
			mode = SearchOn
		}
	}
}

// outcome describes a case in the words of testdata/oracle.py.
func (c testCase) outcome() string {
	parts, err := c.run(budget.New(budget.Limits{}))
	if fault := (*Error)(nil); errors.As(err, &fault) {
		kind := [...]string{"PatternError", "ValueError", "OverflowError", "IndexError"}[fault.Kind]
		return fmt.Sprintf("%s: %s at %d", kind, fault.Msg, fault.Pos)
	} else if err != nil {
		return err.Error()
	}
	return strings.Join(parts, "; ")
}

func (c testCase) run(b *budget.Budget) ([]string, error) {
	re, err := Compile(b, c.Pattern, Options{Flags: c.Flags, Bytes: c.Bytes})
	if err != nil {
		return nil, err
	}
	parts := append([]string{fmt.Sprint("flags=", re.Flags())}, re.Warnings()...)
	subject := Subject{Text: c.Subject, ASCII: isASCII(c.Subject)}
	pos := len(string([]rune(c.Subject)[:c.Pos]))
	var m Matcher
	describe := func() { parts = append(parts, fmt.Sprintf("%v%d", m.Spans(), m.LastGroup())) }
	for _, mode := range []Mode{Prefix, Whole} {
		switch found, err := m.Find(b, re, subject, pos, mode); {
		case err != nil:
			return nil, err
		case found:
			describe()
		default:
			parts = append(parts, "-")
		}
	}
	if err := eachMatch(b, &m, re, subject, pos, describe); err != nil || c.Template == "" {
		return parts, err
	}
	replaced, err := c.substitute(b, re)
	return append(parts, hex.EncodeToString(replaced)), err
}

func (c testCase) substitute(b *budget.Budget, re *Regexp) (out []byte, err error) {
	pieces, err := re.ParseTemplate(b, c.Template, c.Bytes)
	if err != nil {
		return nil, err
	}
	var m Matcher
	var copied int32
	err = eachMatch(b, &m, re, Subject{Text: c.Subject}, 0, func() {
		spans := m.Spans()
		out, copied = append(out, c.Subject[copied:spans[0]]...), spans[1]
		for _, piece := range pieces {
			out = append(out, piece.Text...)
			if piece.Group >= 0 && spans[2*piece.Group] >= 0 {
				out = append(out, c.Subject[spans[2*piece.Group]:spans[2*piece.Group+1]]...)
			}
		}
	})
	return append(out, c.Subject[copied:]...), err
}

func encodeCases(t *testing.T, cases []testCase) []byte {
	t.Helper()
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for _, c := range cases {
		if err := encoder.Encode(c); err != nil {
			t.Fatal(err)
		}
	}
	return out.Bytes()
}

// askCPython fills in what each case wants.
func askCPython(t *testing.T, cases []testCase) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), cpythontest.Path(t), "-X", "utf8", "testdata/oracle.py")
	cmd.Stdin, cmd.Stderr = bytes.NewReader(encodeCases(t, cases)), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	answers := json.NewDecoder(bytes.NewReader(out))
	for i := range cases {
		if err := answers.Decode(&cases[i].Want); err != nil {
			t.Fatal(err)
		}
	}
}

func check(t *testing.T, cases []testCase) {
	t.Helper()
	for _, c := range cases {
		if got := c.outcome(); got != c.Want {
			t.Errorf("%#q flags=%d bytes=%t on %q from %d, template %#q\n got %s\nwant %s",
				c.Pattern, c.Flags, c.Bytes, c.Subject, c.Pos, c.Template, got, c.Want)
		}
	}
}

func goldenCases(tb testing.TB) []testCase {
	tb.Helper()
	data, err := os.ReadFile(goldenPath)
	if err != nil {
		tb.Fatal(err)
	}
	var cases []testCase
	for line := range bytes.Lines(data) {
		var c testCase
		if err := json.Unmarshal(line, &c); err != nil {
			tb.Fatal(err)
		}
		cases = append(cases, c)
	}
	return cases
}

// To add a case, append a line without "want" to the table and run with -update.
func TestGolden(t *testing.T) {
	cases := goldenCases(t)
	if *update {
		askCPython(t, cases)
		if err := os.WriteFile(goldenPath, encodeCases(t, cases), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	check(t, cases)
}

func TestAgainstCPython(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(*seed, 0))}
	cases := make([]testCase, *caseCount)
	for i := range cases {
		cases[i] = g.next()
	}
	askCPython(t, cases)
	check(t, cases)
}
