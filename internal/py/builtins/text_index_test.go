package builtins

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestSearchesAgreeWithGo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		text := []byte(strings.Repeat("a", 400))
		for range random.IntN(6) {
			text[random.IntN(len(text))] = 0xFF
		}
		start := random.IntN(200)
		needle := string(text[start:][:random.IntN(200)])
		s := string(text[random.IntN(100):][:random.IntN(300)])
		first, last := strings.Index(s, needle), strings.LastIndex(s, needle)
		got := [...]int{textIndex(s, needle), bufferIndex([]byte(s), needle, false), textLastIndex(s, needle), bufferIndex([]byte(s), needle, true)}
		if want := [...]int{first, first, last, last}; got != want {
			t.Fatalf("searching %q for %q gave %v, want %v", s, needle, got, want)
		}
	}
}

func BenchmarkSearchForNearMiss(b *testing.B) {
	half := strings.Repeat("a", 1<<16)
	text, needle := strings.Repeat("a", 1<<20), half+"b"+half
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		textIndex(text, needle)
	}
}
