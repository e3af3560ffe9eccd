package zlib

import (
	"bytes"
	"compress/flate"
	"io"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

func deflate(tb testing.TB, random *rand.Rand, size, level int) []byte {
	tb.Helper()
	plain := make([]byte, size)
	for i := range plain {
		if plain[i] = byte(random.IntN(1 + random.IntN(64))); i > 40 && random.IntN(8) > 0 {
			plain[i] = plain[i-1-i/50%40]
		}
	}
	var out bytes.Buffer
	w, err := flate.NewWriter(&out, level)
	if err != nil {
		tb.Fatal(err)
	}
	if _, err := w.Write(plain); err != nil || w.Close() != nil {
		tb.Fatal("cannot compress:", err)
	}
	return out.Bytes()
}

// Half of the streams are damaged, and all are fed and drained in pieces.
func TestInflateAgreesWithGo(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for round := range 1500 {
		data := deflate(t, random, random.IntN([]int{20, 500, 500, 500, 5000}[round%5]), random.IntN(3)*2-2)
		if round%2 == 0 {
			data[random.IntN(len(data))] ^= 1 << random.IntN(8)
		}
		want, wantErr := io.ReadAll(flate.NewReader(bytes.NewReader(data)))
		thread := object.NewThread(nil, budget.Limits{})
		var f inflater
		var got []byte
		var err error
		for rest, plain := string(data), ""; err == nil && f.stage != atEnd && rest+plain != ""; {
			var left string
			size := min(len(rest), 1+random.IntN(40))
			plain, left, err = f.inflate(thread, rest[:size], 1+random.IntN(300))
			got, rest = append(got, plain...), left+rest[size:]
		}
		if finished := f.stage == atEnd; finished != (wantErr == nil) || finished && !bytes.Equal(got, want) {
			t.Fatalf("inflating %x gave %d bytes and %v; Go gives %d and %v", data, len(got), err, len(want), wantErr)
		}
	}
}

func BenchmarkInflate(b *testing.B) {
	const size = 1 << 20
	data := string(deflate(b, rand.New(rand.NewPCG(5, 6)), size, flate.DefaultCompression))
	b.SetBytes(size)
	for b.Loop() {
		if _, _, err := new(inflater).inflate(object.NewThread(nil, budget.Limits{}), data, math.MaxInt); err != nil {
			b.Fatal(err)
		}
	}
}
