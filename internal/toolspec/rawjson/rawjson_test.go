package rawjson

import (
	"encoding/json"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/testing/linear"
)

func FuzzWalkAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{
		` [ 1 , "a\\" , "\"]" , [ [ ] , { } ] , -1.5e3 , null ] `, `[]`, `{}`, `7`,
		`{ "a" : { "}" : [ 1 ] } , "\u0062" : true }`, `[1e999999999999999999999]`, `[1,`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		value, err := Parse(text)
		if (err == nil) != json.Valid(text) {
			t.Fatalf("Parse(%q): %v", text, err)
		}
		var items []json.RawMessage
		_ = json.Unmarshal(text, &items)
		same := func(got Value, want json.RawMessage) bool {
			return string(got) == string(want) && (got.Kind() != Number || got.Rat() != nil)
		}
		if got := slices.Collect(value.Items()); !slices.EqualFunc(got, items, same) {
			t.Errorf("items of %q: %q", text, got)
		}
		var want map[string]json.RawMessage
		_ = json.Unmarshal(text, &want)
		got := map[string]Value{}
		for key, member := range value.Members() {
			got[string([]rune(string(key.Text())))] = member
		}
		for key := range want {
			if !same(got[key], want[key]) {
				t.Errorf("member %q of %q: %q", key, text, got[key])
			}
		}
	})
}

func FuzzTextAgreesWithEncodingJSON(f *testing.F) {
	for _, seed := range []string{``, `a`, `\"\\\/\b\f\n\r\t`, `\u00e9\u00E9é`, `\ud83d\ude00`, `\ud83d`, `\ud83dx\ude00`, `\ud83d\ud83d\ude00`, `\ud83d\n`, `\u0000`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, contents string) {
		var want string
		value := Value(`"` + contents + `"`)
		if !utf8.Valid(value) || json.Unmarshal(value, &want) != nil {
			return
		}
		if got := string(value.Text()); got != want || !value.Is(want) || value.Is(want+"x") {
			t.Errorf("the text of %s is %q, not %q", value, got, want)
		}
	})
}

func FuzzCost(f *testing.F) {
	for _, seed := range [][3]string{
		{`[`, `{"a":[1]},`, `0]`}, {`{`, `"\u0061":1e400,`, `"a":0}`}, {`"`, `\\\"`, `"`}, {`["`, `\\`, `"]`}, {``, `[`, ``}, {`0.`, `12345678`, `e-9`},
	} {
		f.Add([]byte(seed[0]), []byte(seed[1]), []byte(seed[2]), uint16(60_000))
	}
	f.Fuzz(func(t *testing.T, head, unit, tail []byte, times uint16) {
		text := linear.Stretch(head, unit, tail, times)
		linear.Check(t, len(text), 6*len(text)+1<<20, func() {
			value, _ := Parse(text)
			value.Get("a").Text()
			value.Text()
			if value.Kind() == Number {
				value.Rat()
			}
			for item := range value.Items() {
				item.Get("a")
			}
			MapStrings(value, func(text string) string { return text })
		})
	})
}

func TestGetTakesTheLast(t *testing.T) {
	if got := Value(`{"a":1,"b":2,"a":3}`).Get("a"); string(got) != "3" {
		t.Errorf("got %s", got)
	}
}
