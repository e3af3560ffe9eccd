package rawjson

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomDocument(random *rand.Rand, depth int) string {
	if depth == 0 || random.IntN(4) == 0 {
		return []string{"1", "null", `"]\"[\\"`, `"` + strings.Repeat("}", random.IntN(200)) + `"`}[random.IntN(4)]
	}
	open, key, end := "[", "", " ]"
	if random.IntN(2) == 0 {
		open, key, end = "{", `"{": `, "}"
	}
	parts := make([]string, random.IntN(4))
	for i := range parts {
		parts[i] = key + randomDocument(random, depth-1)
	}
	return open + strings.Join(parts, " ,") + end
}

func TestIndexFindsTheSameParts(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 300 {
		root := Value(randomDocument(random, 7))
		index := NewIndex(root)
		if len(index.ends) > len(root)/(IndexStride-1) {
			t.Fatalf("%d notes for %s", len(index.ends), root)
		}
		for queue := []Value{root}; len(queue) > 0; queue = queue[1:] {
			got, want := slices.Collect(index.Items(queue[0])), slices.Collect(queue[0].Items())
			for _, member := range index.Members(queue[0]) {
				got = append(got, member)
			}
			for _, member := range queue[0].Members() {
				want = append(want, member)
			}
			if !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("%s has the parts %s, not %s", queue[0], want, got)
			}
			queue = append(queue, got...)
		}
	}
}
