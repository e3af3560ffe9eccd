package regex

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

func mustCompile(tb testing.TB, pattern string) *Regexp {
	tb.Helper()
	re, err := Compile(budget.New(budget.Limits{}), pattern, Options{})
	if err != nil {
		tb.Fatal(err)
	}
	return re
}

func TestLongWorkIsStopped(t *testing.T) {
	long := strings.Repeat("a", 200_000)
	for pattern, text := range map[string]string{
		`(\w+\s?)+$`:        long[:50] + "!",
		`\w*@|b`:            long,
		`a.*?[bc]`:          long,
		`a.*[bc]`:           long + "é",
		`(a*)\1[bc]`:        long,
		`(?<=a{100000})\Ba`: "é" + long,
		`(?:(?>){9999}){9}`: "",
	} {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		b := budget.New(budget.Limits{})
		b.Begin(ctx)
		_, err := new(Matcher).Find(b, mustCompile(t, pattern), Subject{Text: text, ASCII: isASCII(text)}, 0, Search)
		b.End()
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, want cancellation", pattern, err)
		}
	}
}

func TestStackIsChargedAndReleased(t *testing.T) {
	b := budget.New(budget.Limits{Memory: 1 << 20})
	var m Matcher
	_, err := m.Find(b, mustCompile(t, `(a|ab)*c`), Subject{Text: strings.Repeat("a", 1<<20)}, 0, Prefix)
	if !errors.Is(err, budget.ErrMemory) || b.Reserved() != 0 || cap(m.stack) > keptChoices {
		t.Errorf("got %v, with %d bytes reserved and %d choices kept", err, b.Reserved(), cap(m.stack))
	}
}

func TestHugePatternsAreRefused(t *testing.T) {
	for pattern, want := range map[string]error{
		strings.Repeat("(", 20_000):  budget.ErrDepth,
		strings.Repeat("a|", 20_000): budget.ErrMemory,
	} {
		if _, err := Compile(budget.New(budget.Limits{Memory: 2 << 20}), pattern, Options{}); !errors.Is(err, want) {
			t.Errorf("%.8s...: got %v, want %v", pattern, err, want)
		}
	}
}

func TestSurrogatesAreCharacters(t *testing.T) {
	var m Matcher
	re := mustCompile(t, `(?<=\ud800)[\udc00-\udfff].`)
	found, err := m.Find(budget.New(budget.Limits{}), re, Subject{Text: "\xed\xa0\x80\xed\xb0\x80\xed\xa0\x80"}, 0, Search)
	if !found || err != nil || !slices.Equal(m.Spans(), []int32{3, 9}) {
		t.Errorf("got %t, %v, %v", found, err, m.Spans())
	}
}

func TestCategoriesCoverUnicode(t *testing.T) {
	b, m := budget.New(budget.Limits{}), new(Matcher)
	for pattern, isMember := range map[string]func(rune) bool{
		`\d`: unicode.IsDigit,
		`\s`: unicode.IsSpace,
		`\w`: func(r rune) bool { return unicode.In(r, unicode.L, unicode.N) },
	} {
		re := mustCompile(t, pattern)
		for r := rune(utf8.RuneSelf); r < 2*planeSize; r++ {
			if found, err := m.Find(b, re, Subject{Text: encode([]rune{r})}, 0, Search); err != nil || found != isMember(r) {
				t.Fatalf("%s on %U: got %t, %v", pattern, r, found, err)
			}
		}
	}
}

// FuzzRegex checks that every match is well formed, and that a search finds
// what trying each position in turn does.
func FuzzRegex(f *testing.F) {
	for _, c := range goldenCases(f) {
		f.Add(c.Pattern, c.Subject, c.Bytes)
	}
	f.Fuzz(func(t *testing.T, pattern, text string, bytes bool) {
		if !bytes && !utf8.ValidString(pattern+" "+text) {
			return
		}
		b := budget.New(budget.Limits{CPU: 100 * time.Millisecond, Memory: 16 << 20})
		b.Begin(t.Context())
		defer b.End()
		re, err := Compile(b, pattern, Options{Bytes: bytes})
		if err != nil {
			return
		}
		_, _ = re.ParseTemplate(b, text, bytes)
		var m Matcher
		var want []int32
		for pos := 0; pos <= len(text) && want == nil; pos++ {
			if !bytes && pos < len(text) && !utf8.RuneStart(text[pos]) {
				continue
			}
			if found, err := m.Find(b, re, Subject{Text: text}, pos, Prefix); err != nil {
				return
			} else if found {
				want = slices.Clone(m.Spans())
			}
		}
		found, err := m.Find(b, re, Subject{Text: text, ASCII: isASCII(text)}, 0, Search)
		if err == nil && (found != (want != nil) || found && !slices.Equal(m.Spans(), want)) {
			t.Fatalf("search gave %t %v, want %v", found, m.Spans(), want)
		}
		for span := range slices.Chunk(want, 2) {
			if span[0] > span[1] || int(span[1]) > len(text) || (span[0] < 0) != (span[1] < 0) {
				t.Fatalf("bad spans %v", want)
			}
		}
	})
}

func BenchmarkFindAll(b *testing.B) {
	var log strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&log, "2025-03-%02dT10:00:00Z INFO [worker-%d] GET /api/v1/users/%d from 10.0.%d.1 took=%dms user=p%d@example.com\n",
			i%28, i%8, i, i%256, i*17%900, i%50)
	}
	subject := Subject{Text: log.String(), ASCII: true}
	for _, c := range [][2]string{
		{"line", `(?m)^(\d{4}-\d{2}-\d{2})T(\d{2}):\d{2}:\d{2}Z ([A-Z]+) \[([\w-]+)\] (.*)$`},
		{"address", `\b\d{1,3}(?:\.\d{1,3}){3}\b`},
		{"email", `[\w.+-]+@[\w-]+\.[\w.]+`},
		{"words", `\w+`},
		{"prefix", `took=(\d+)ms`},
		{"lazy", `\[(.*?)\]`},
		{"keywords", `(?i)\b(?:error|warn|info|debug)\b`},
	} {
		b.Run(c[0], func(b *testing.B) {
			re, meter, m := mustCompile(b, c[1]), budget.New(budget.Limits{}), new(Matcher)
			b.SetBytes(int64(len(subject.Text)))
			for b.Loop() {
				if err := eachMatch(meter, m, re, subject, 0, func() {}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
