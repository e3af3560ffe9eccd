package json_test

import (
	"bytes"
	"context"
	stdjson "encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/interp"
	"github.com/sandboa/sandboa/internal/py/lib/json"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
	"github.com/sandboa/sandboa/internal/testing/hosttest"
)

func session(tb testing.TB, limits budget.Limits) *interp.Session {
	tb.Helper()
	s := interp.New(new(hosttest.Host), limits)
	s.Begin(context.Background())
	tb.Cleanup(s.End)
	return s
}

func roundTrip(t *object.Thread, data []byte) ([]byte, error) {
	v, err := json.Decode(t, data)
	if err != nil {
		return nil, err
	}
	data, _, err = json.Encode(t, v, json.Destination{})
	return data, err
}

func TestHostValuesSurvive(t *testing.T) {
	s := session(t, budget.Limits{})
	for in, want := range map[string]string{
		`{"z": 9007199254740993, "a": [1.0, 1, 1e2, 123456789012345678901234567890]}`: `{"z":9007199254740993,"a":[1.0,1,100.0,123456789012345678901234567890]}`,

		"\"a\xffb\"":                    "\"a\uFFFDb\"",
		`"\u00e9\ud83d\ude00\ud800\n/"`: `"é😀\ud800\n/"`,
	} {
		if got, err := roundTrip(s.Thread, []byte(in)); string(got) != want || err != nil {
			t.Errorf("%q came back as %q, %v; want %q", in, got, err, want)
		}
	}
	if _, _, err := json.Encode(s.Thread, object.Float(math.NaN()), json.Destination{}); !object.Matches(err, object.ValueError) {
		t.Errorf("NaN: %v, want a ValueError", err)
	}
}

func records(n int) []byte {
	var b bytes.Buffer
	for i := range n {
		fmt.Fprintf(&b, `,{"id": %d, "name": "user %[1]d", "score": %[1]d.25, "tags": ["a", "b"], "address": {"city": "Paris", "zip": null}}`, i)
	}
	return append(append([]byte{'['}, b.Bytes()[1:]...), ']')
}

func TestRecordsShareTheirKeys(t *testing.T) {
	const count = 10000
	s := session(t, budget.Limits{})
	before := s.Live()
	v, err := json.Decode(s.Thread, records(count))
	if err != nil {
		t.Fatal(err)
	}
	s.Keep(v)
	if each := (s.Live() - before) / count; each > 600 {
		t.Errorf("a record takes %d bytes", each)
	}
}

func TestLimits(t *testing.T) {
	const bomb = "x = ['a' * 100]\nfor _ in range(60): x = [x, x]\n"
	for source, want := range map[string]*object.Type{
		bomb + "json.dumps(x)":                             object.MemoryError,
		"json.dumps([[1]], indent=' ' * 10**7)":            object.MemoryError,
		"json.loads('[' + '{},' * 10**6 + '1]')":           object.MemoryError,
		"json.loads('{\"a\":' * 10**5)":                    object.RecursionError,
		"json.dumps(object(), default=lambda o: object())": object.RecursionError,
	} {
		s := session(t, budget.Limits{Memory: 16 << 20, CPU: time.Minute})
		if _, err := s.Execute("import json\n"+source, "test"); !object.Matches(err, want) {
			t.Errorf("%s: %v, want %s", source, err, want.Name)
		}
	}
	s := session(t, budget.Limits{CPU: 20 * time.Millisecond})
	if _, err := s.Execute("import json\n"+bomb+"json.dumps(x)", "test"); !errors.Is(err, budget.ErrCPU) {
		t.Errorf("an endless dump ended with %v", err)
	}
}

// FuzzJSON checks that the decoder accepts what encoding/json does, and that encoding loses nothing.
func FuzzJSON(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,true,null],"a":{}}`, `"\ud83d\ude00\ud800\u00e9\\"`, "[1,]", "\"\xff\"", "-Infinity", "1e999", "[[[["} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s := session(t, budget.Limits{Memory: 64 << 20})
		v, err := json.Decode(s.Thread, data)
		if err != nil {
			if stdjson.Valid(data) && !strings.Contains(err.Error(), "Exceeds the limit") {
				t.Fatalf("valid JSON was refused: %v", err)
			}
			return
		}
		once, _, err := json.Encode(s.Thread, v, json.Destination{})
		if object.Matches(err, object.ValueError) {
			return // NaN or an infinity
		}
		if err != nil || !utf8.Valid(once) || !stdjson.Valid(once) {
			t.Fatalf("encoded as %q, %v", once, err)
		}
		if !stdjson.Valid(data) && !bytes.ContainsAny(data, "NI") && !bytes.ContainsFunc(data, func(r rune) bool { return r < ' ' }) {
			t.Fatal("invalid JSON was accepted")
		}
		// Two lone surrogates can become one character, so the text is only stable from the second time on.
		twice, _ := roundTrip(s.Thread, once)
		if thrice, err := roundTrip(s.Thread, twice); err != nil || !bytes.Equal(twice, thrice) {
			t.Fatalf("%q came back as %q, %v", twice, thrice, err)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	s, data := session(b, budget.Limits{}), records(90000)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := json.Decode(s.Thread, data); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkEncode(b *testing.B) {
	s, data := session(b, budget.Limits{}), records(90000)
	v, err := json.Decode(s.Thread, data)
	b.SetBytes(int64(len(data)))
	for b.Loop() && err == nil {
		_, _, err = json.Encode(s.Thread, v, json.Destination{})
	}
	if err != nil {
		b.Fatal(err)
	}
}
