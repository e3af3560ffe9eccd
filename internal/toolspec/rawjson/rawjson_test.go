package rawjson

import (
	"encoding/json"
	"slices"
	"testing"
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

func TestGetTakesTheLast(t *testing.T) {
	if got := Value(`{"a":1,"b":2,"a":3}`).Get("a"); string(got) != "3" {
		t.Errorf("got %s", got)
	}
}
