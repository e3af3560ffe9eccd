package syntax

import (
	"errors"
	"flag"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

var mutantCount = flag.Int("mutants", 3000, "how many damaged programs to try")

// mutants damages the recorded programs by dropping, adding and replacing words.
func mutants(t *testing.T) []sample {
	t.Helper()
	valid, _ := readTable(t, "valid")
	invalid, _ := readTable(t, "invalid")
	word := regexp.MustCompile(`\w+ ?|[*/:=!<>-]+|(?s:.)`)
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() []string {
		pool := [][]sample{valid, invalid}[random.IntN(2)]
		source := pool[random.IntN(len(pool))].source
		return append(word.FindAllString(source[:min(len(source), 400)], -1), "\n")
	}
	samples := make([]sample, *mutantCount)
	for i := range samples {
		words, donor := pick(), pick()
		at, from := random.IntN(len(words)), random.IntN(len(donor))
		words = slices.Replace(words, at, at+random.IntN(2), donor[from:min(from+random.IntN(3), len(donor))]...)
		samples[i] = sample{"exec", strings.Join(words, "")}
	}
	return samples
}

// checkInvariants holds for any source at all.
func checkInvariants(t *testing.T, source string, mode Mode) {
	t.Helper()
	module, err := Parse(source, mode, unlimited())
	if e, ok := errors.AsType[*Error](err); ok {
		if e.Msg == "" || e.Line < 0 || e.Line > strings.Count(normalizeSource(source), "\n")+1 {
			t.Errorf("%q: malformed error %#v", source, e)
		}
		return
	}
	if err != nil {
		if !errors.Is(err, budget.ErrDepth) {
			t.Errorf("%q: %v", source, err)
		}
		return
	}
	for _, s := range module.Body {
		if pos := s.Position(); pos.Line < 1 || pos.EndLine < pos.Line {
			t.Errorf("%q: statement at %v", source, pos)
		}
		if s, ok := s.(*ExprStmt); ok && unparsed(s.Value) == "" {
			t.Errorf("%q: unparsed to nothing", source)
		}
	}
}

func TestMutantsKeepInvariants(t *testing.T) {
	for _, s := range mutants(t) {
		for _, mode := range []Mode{Exec, Eval, Single} {
			checkInvariants(t, s.source, mode)
		}
	}
}

func TestMutantsAgreeWithCPython(t *testing.T) {
	compareWithCPython(t, mutants(t))
}

// A model's reply can be cut off anywhere, in the middle of an escape too.
func TestCutOffSourceAgreesWithCPython(t *testing.T) {
	valid, _ := readTable(t, "valid")
	var samples []sample
	for _, s := range valid {
		for end := range s.source[:min(len(s.source), 400)] {
			for _, source := range []string{s.source[:end], s.source[:end] + `\`} {
				checkInvariants(t, source, Exec)
				samples = append(samples, sample{"exec", source}, sample{"eval", source})
			}
		}
	}
	compareWithCPython(t, samples)
}

// Which of several mistakes gets the blame may differ from CPython's choice, but rarely.
func compareWithCPython(t *testing.T, samples []sample) {
	t.Helper()
	differing := 0
	for i, want := range askCPython(t, samples) {
		switch got := answer(samples[i]); {
		case got == want:
		case got[0] == '[' || want[0] == '[':
			t.Errorf("%q:\n%s", samples[i].source, difference(got, want))
		default:
			differing++
			t.Logf("%q: got %s, want %s", samples[i].source, got, want)
		}
	}
	if differing > len(samples)/100 {
		t.Errorf("%d of %d errors differ from CPython's", differing, len(samples))
	}
}

func FuzzParse(f *testing.F) {
	samples, _ := readTable(f, "valid")
	for i, s := range samples {
		f.Add(s.source, uint8(i))
	}
	f.Fuzz(func(t *testing.T, source string, mode uint8) { checkInvariants(t, source, Mode(mode%3)) })
}
