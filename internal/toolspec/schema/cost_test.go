package schema

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

func allocatedBy(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

func joined(count int, part func(i int) string) string {
	parts := make([]string, count)
	for i := range parts {
		parts[i] = part(i)
	}
	return strings.Join(parts, ",")
}

func numbers(count int) string {
	return "[" + joined(count, func(i int) string { return fmt.Sprint(i) }) + "]"
}

// An alternative finds out that it is the wrong one only after it has checked the whole of "of".
const expression = `{"anyOf":[
	{"type":"object","properties":{"of":{"type":"array","items":{"$ref":"#"}},"op":{"const":"and"}}},
	{"type":"object","properties":{"of":{"type":"array","items":{"$ref":"#"}},"op":{"const":"or"}}},
	{"type":"object","properties":{"of":{"type":"array","items":{"$ref":"#"}},"op":{"const":"not"}}},
	{"type":["string","integer"]}]}`

func nested(depth int, leaf string) string {
	return strings.Repeat(`{"of":[`, depth) + leaf + strings.Repeat(`],"op":"not"}`, depth)
}

func TestCostIsLinear(t *testing.T) {
	doubling := joined(60, func(i int) string {
		return fmt.Sprintf(`"%d":{"allOf":[{"$ref":"#/$defs/%d"},{"$ref":"#/$defs/%[2]d"}]}`, i, i+1)
	})
	for name, c := range map[string]struct {
		schema, value, want       string
		workPerByte, bytesPerByte int
	}{
		"unique":         {`{"uniqueItems":true,"items":{"type":"integer"}}`, numbers(250_000), "", 8, 2},
		"all the same":   {`{"uniqueItems":true}`, "[" + strings.Repeat("0,", 250_000) + "0]", "holds 0 twice", 8, 4},
		"long enum":      {`{"items":{"enum":` + numbers(20_000) + `}}`, numbers(20_000), "", 8, 1},
		"16 deep":        {expression, nested(16, "1"), "", 256, 0},
		"500 deep":       {expression, nested(500, "1"), "", 64, 128},
		"deep and wrong": {expression, nested(100, "null"), ".of[0]: expected string or integer or object, got null", 128, 128},
		"deep and large": {expression, nested(500, `"`+strings.Repeat("x", 1e6)+`"`), "", 16, 2},
		"deep and wide":  {expression, nested(5, joined(2000, func(int) string { return nested(6, "1") })), "", 256, 512},
		"schema doubles": {`{"$ref":"#/$defs/0","$defs":{` + doubling + `,"60":{}}}`, "1", "", 0, 0},
	} {
		s, err := Parse([]byte(c.schema))
		if err != nil {
			t.Fatal(err)
		}
		value := rawjson.Value(c.value)
		var check *checker
		var found *Violation
		allocated := allocatedBy(func() {
			check = newChecker(t.Context(), value)
			found, _ = check.validate(s, value)
		})
		t.Logf("%s: %d bytes took %d work and %d bytes", name, len(value), check.work, allocated)
		if (found == nil) != (c.want == "") || found != nil && !strings.HasSuffix(found.Error(), c.want) {
			t.Errorf("%s: got %.200v, want %q", name, found, c.want)
		}
		if check.work > int64(1<<16+c.workPerByte*len(value)) || allocated > 1<<18+c.bytesPerByte*len(value) {
			t.Errorf("%s costs too much", name)
		}
	}
}

func TestValidationStopsWithItsContext(t *testing.T) {
	cause := errors.New("the script ended")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	for text, value := range map[string]string{
		`{"uniqueItems":true}`:              numbers(250_000),
		`{"not":{"contains":{"const":-1}}}`: numbers(250_000),
		`{"pattern":"b"}`:                   `"` + strings.Repeat("a", 10_000) + `"`,
	} {
		s, _ := Parse([]byte(text))
		value := rawjson.Value(value)
		c := newChecker(ctx, value)
		if found, err := c.validate(s, value); found != nil || err != cause || c.work > 2*pollWork {
			t.Errorf("%s: got %v and %v, after %d work", text, found, err, c.work)
		}
	}
}

func TestParsingIsBounded(t *testing.T) {
	chain := func(length int) string {
		links := joined(length, func(i int) string { return fmt.Sprintf(`"%d":{"$ref":"#/d/%d"}`, i, i+1) })
		return fmt.Sprintf(`{"$ref":"#/d/0","d":{%s,"%d":{}}}`, links, length)
	}
	if _, err := Parse([]byte(chain(30_000))); err == nil || !strings.Contains(err.Error(), "nested too deeply") {
		t.Errorf("a long chain of references: %v", err)
	}
	patterns := `{"allOf":[` + joined(1000, func(int) string { return `{"pattern":"` + strings.Repeat("a{1000}", 100) + `"}` }) + `]}`
	if allocated := allocatedBy(func() { _, _ = Parse([]byte(patterns)) }); allocated > 200*len(patterns) {
		t.Errorf("%d bytes of patterns took %d", len(patterns), allocated)
	}
}

// FuzzSchema reads any text as a schema and checks any value against it. Neither may panic, hang or take much memory.
func FuzzSchema(f *testing.F) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 50 {
		f.Add([]byte(expand(random, 'S', 3)), []byte(expand(random, 'V', 3)))
	}
	f.Add([]byte(expression), []byte(nested(20, `"a"`)))
	f.Add([]byte(`{"items":[{"$ref":"#/items/1"},{"pattern":"^\\pL{2,50}$","format":"byte"}],"multipleOf":1e-400}`), []byte(`["é",1e400]`))
	f.Fuzz(func(t *testing.T, text, data []byte) {
		// A hang ends the process, and the fuzzer keeps the input. The clock is far too generous to be met by load.
		defer time.AfterFunc(20*time.Second, func() { panic("the check hangs") }).Stop()
		var s *Schema
		var err error
		if allocated := allocatedBy(func() { s, err = Parse(text) }); allocated > 64<<20+1000*len(text) {
			t.Errorf("parsing %d bytes took %d", len(text), allocated)
		}
		value, invalid := rawjson.Parse(data)
		if err != nil || invalid != nil || s == nil {
			return
		}
		s.Parameters()
		PlaceOf(s).Member("a").Item(0).Takes()
		c := newChecker(t.Context(), value)
		allocated := allocatedBy(func() { _, err = c.validate(s, value) })
		// Work stands for time. What it allocates is garbage at once, but for the verdicts.
		if size := int64(len(text) + len(data)); err != nil || c.work > c.maxWork+1000*size || int64(allocated) > 1<<20+64*c.work || len(c.verdicts) > c.maxVerdicts {
			t.Errorf("%d work took %d bytes and kept %d verdicts: %v", c.work, allocated, len(c.verdicts), err)
		}
	})
}
