package sandboa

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
		printed := &cappedOutput{limit: limit}
		for text := []byte(strings.Repeat("😀", sizes[0])); len(text) > 0; {
			n := min(len(text), 1+random.IntN(90)) // writes end inside characters
			_, _ = printed.Write(text[:n])
			text = text[n:]
		}
		if len(printed.held) > utf8.UTFMax*limit {
			t.Fatalf("holds %d bytes under a limit of %d", len(printed.held), limit)
		}
		answer := fit(limit, printed.part(), wholePart(strings.Repeat("é", sizes[1])), wholePart(strings.Repeat("n", sizes[2])))
		if !utf8.ValidString(answer) || utf8.RuneCountInString(answer) > limit {
			t.Fatalf("limit %d: %q", limit, answer)
		}
		if limit < 4*minShare {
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

func TestCleanCode(t *testing.T) {
	for code, want := range map[string]string{
		"```python\nx = 1\n```":                 "x = 1\n",
		"\uFEFF\r\n```py\r\nx = 1\r\n```\r\n":   "x = 1\n",
		"  ```\n  if x:\n      y\n  ```":        "if x:\n    y\n",
		"````\ns = '''\n```\n'''\n````":         "s = '''\n```\n'''\n",
		"```python\nx = 1":                      "x = 1",
		"```print(1)```":                        "print(1)",
		"# note\n\n    s = '''\nb'''\n    s":    "# note\n\ns = '''\nb'''\ns",
		"s = '''\n    ```\n    a\n'''\nif s: 1": "s = '''\n    ```\n    a\n'''\nif s: 1",
	} {
		if got := cleanCode(code); got != want {
			t.Errorf("%q: got %q, want %q", code, got, want)
		}
	}
}
