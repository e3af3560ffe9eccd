package syntax

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

const keywordList = "False None True and as assert async await break class continue def del elif else except finally for from global if " +
	"import in is lambda nonlocal not or pass raise return try while with yield"

// Each guess parses the source again, so there are few, and none for a long source.
const (
	maxSuspects     = 10
	maxGuesses      = 3
	maxRetriedBytes = 64 << 10
	maxWordBytes    = 16
)

// suspects returns where a line's first words start and end.
func suspects(line string) (spans [][2]int) {
	starts := func(c byte) bool { return c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z' }
	for end := 0; end < len(line) && len(spans) < maxSuspects; end++ {
		if start := end; starts(line[start]) {
			for end < len(line) && (starts(line[end]) || '0' <= line[end] && line[end] <= '9') {
				end++
			}
			spans = append(spans, [2]int{start, end})
		}
	}
	return spans
}

// MisspeltKeyword returns the keyword that, in place of a word on the error's line, would mend the source up to there, or "".
func MisspeltKeyword(source string, e *Error, b *budget.Budget) string {
	if e.Msg != "invalid syntax" && !strings.Contains(e.Msg, "forgot a comma") {
		return ""
	}
	lines := strings.SplitAfterN(source[:min(len(source), maxRetriedBytes)], "\n", max(e.Line, 0)+1)
	if e.Line < 1 || e.Line > len(lines) {
		return ""
	}
	before, line := strings.Join(lines[:e.Line-1], ""), lines[e.Line-1]
	for _, span := range suspects(line) {
		for _, keyword := range keywordsLike(line[span[0]:span[1]]) {
			mark := b.Reserved()
			_, err := Parse(before+line[:span[0]]+keyword+line[span[1]:], Exec, b)
			b.ReleaseTo(mark)
			if still, ok := errors.AsType[*Error](err); err == nil || ok && still.Incomplete {
				return keyword
			}
		}
	}
	return ""
}

func keywordsLike(word string) []string {
	if IsKeyword(word) || len(word) > maxWordBytes {
		return nil
	}
	near := slices.DeleteFunc(strings.Fields(keywordList), func(keyword string) bool { return likeness(word, keyword) < 0.5 })
	slices.SortFunc(near, func(a, b string) int {
		return cmp.Or(cmp.Compare(likeness(word, b), likeness(word, a)), cmp.Compare(b, a))
	})
	return near[:min(len(near), maxGuesses)]
}

// likeness is the share of two words' letters that are in their longest common subsequence.
func likeness(a, b string) float64 {
	row := make([]int, len(b)+1)
	for i := range len(a) {
		diagonal := 0
		for j := range len(b) {
			if a[i] == b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], max(diagonal, row[j], row[j+1])
		}
	}
	return 2 * float64(row[len(b)]) / float64(len(a)+len(b))
}
