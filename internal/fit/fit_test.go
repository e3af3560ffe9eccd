package fit

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestFitKeepsTheLimitAndCountsWhatItCuts(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	line := regexp.MustCompile(`^([^.]*)(?:\.\.\. \[(\d+) chars truncated\])?$`)
	for range 5000 {
		limit := 1 + random.IntN(600)
		sizes := []int{1 + random.IntN(1200), 1 + random.IntN(300), 1 + random.IntN(100)}
		printed := &Capped{Limit: limit}
		for text := []byte(strings.Repeat("😀", sizes[0])); len(text) > 0; {
			n := min(len(text), 1+random.IntN(90)) // writes end inside characters
			_, _ = printed.Write(text[:n])
			text = text[n:]
		}
		if len(printed.held) > utf8.UTFMax*limit {
			t.Fatalf("holds %d bytes under a limit of %d", len(printed.held), limit)
		}
		answer := Lines(limit, printed.Part(), Whole(strings.Repeat("é", sizes[1])), Whole(strings.Repeat("n", sizes[2])))
		if !utf8.ValidString(answer) || utf8.RuneCountInString(answer) > limit {
			t.Fatalf("limit %d: %q", limit, answer)
		}
		if limit < 4*MinShare {
			continue
		}
		lines := strings.Split(answer, "\n")
		for i, size := range sizes {
			match := line.FindStringSubmatch(lines[i])
			dropped, _ := strconv.Atoi(match[2])
			if utf8.RuneCountInString(match[1])+dropped != size || dropped > 0 && sizes[0]+sizes[1]+sizes[2]+2 <= limit {
				t.Fatalf("limit %d, sizes %v: %q", limit, sizes, answer)
			}
		}
	}
}
