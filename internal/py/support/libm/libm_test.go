package libm

import (
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/internal/testing/cpythontest"
)

var ofOne = map[string]func(float64) float64{
	"exp": Exp, "exp2": Exp2, "log": Log, "log2": Log2, "log10": Log10, "sin": Sin, "cos": Cos, "tan": Tan, "asin": Asin,
	"acos": Acos, "atan": Atan, "sinh": Sinh, "cosh": Cosh, "tanh": Tanh, "asinh": Asinh, "acosh": Acosh,
}

var ofTwo = map[string]func(x, y float64) float64{
	"pow": Pow, "atan2": Atan2, "fmod": Mod, "hypot": func(x, y float64) float64 { return Hypot(x, y) },
}

func TestAgreesWithCPython(t *testing.T) {
	program, err := filepath.Abs("testdata/samples.py")
	if err != nil {
		t.Fatal(err)
	}
	tried, missed := map[string]int{}, map[string]int{}
	for line := range strings.Lines(cpythontest.Run(t, program)) {
		var name string
		var x, y, want, got float64
		if _, err := fmt.Sscan(line, &name, &x, &y, &want); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		if fn, ok := ofOne[name]; ok {
			got = fn(x)
		} else {
			got = ofTwo[name](x, y)
		}
		if tried[name]++; got != want {
			missed[name]++
		}
		if !(math.Abs(got-want) <= 1e-15*math.Abs(want)+math.SmallestNonzeroFloat64) {
			t.Errorf("%s(%v, %v) = %v, CPython %v", name, x, y, got, want)
		}
	}
	if len(tried) != len(ofOne)+len(ofTwo) {
		t.Errorf("only tried %v", tried)
	}
	// C libraries differ in the last bit among themselves; the reference is glibc on amd64.
	for name, count := range missed {
		if runtime.GOOS == "linux" && runtime.GOARCH == "amd64" && count > tried[name]/100 {
			t.Errorf("%s differs in the last bit for %d of %d arguments", name, count, tried[name])
		}
	}
}

func TestExactResults(t *testing.T) {
	factorial := 1.0
	for n := 1.0; n <= 22; n++ {
		power := math.Pow10(int(n))
		for name, pair := range map[string][2]float64{
			"Gamma": {Gamma(n), factorial}, "Pow": {Pow(10, n), power}, "Pow of a negative": {Pow(10, -n), 1 / power},
			"Log10": {Log10(power), n}, "Cbrt": {Cbrt(-n * n * n), -n}, "Exp2": {Exp2(-n), 1 / math.Ldexp(1, int(n))},
		} {
			if pair[0] != pair[1] {
				t.Errorf("%s at %v = %v, want %v", name, n, pair[0], pair[1])
			}
		}
		factorial *= n
	}
}

func BenchmarkFunctions(b *testing.B) {
	for _, name := range []string{"exp", "log", "sin", "atan"} {
		b.Run(name, func(b *testing.B) {
			for fn := ofOne[name]; b.Loop(); {
				fn(1.2345)
			}
		})
	}
}
