package schema

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

func verdict(t *testing.T, text, value string) string {
	t.Helper()
	s, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	if found := s.Validate(rawjson.Value(value)); found != nil {
		return found.Error()
	}
	return ""
}

func TestMessages(t *testing.T) {
	const tooDeep = "too deeply nested to check against the schema"
	for _, c := range [][3]string{
		{`{"properties":{"a":{"items":{"type":"string"}}}}`, `{"a":["x",1]}`, `a[1]: expected string, got 1`},
		{`{"required":["a"]}`, `{}`, `missing required field "a"`},
		{`{"additionalProperties":false}`, `{"b":1}`, `unexpected field "b"`},
		{`{"anyOf":[{"type":"integer"},{"type":"null"}]}`, `"1"`, `expected integer or null, got "1"`},
		{`{"anyOf":[{"type":"null"},{"minimum":3}]}`, `1`, `must be at least 3, not 1`},
		{`{"enum":[9007199254740993]}`, `9007199254740992`, `must be one of 9007199254740993, not 9007199254740992`},
		{`{"maximum":9007199254740992}`, `9007199254740993`, `must be at most 9007199254740992, not 9007199254740993`},
		{`{"minimum":1,"exclusiveMinimum":true}`, `1`, `must be greater than 1, not 1`},
		{`{"items":[{"type":"string"}],"additionalItems":false}`, `["a",1]`, `[1]: no value is allowed here`},
		{`{"uniqueItems":true}`, `[1,[1],"1",{"a":0,"b":[10]},{"b":[1e1],"\u0061":-0.0}]`, `holds {"b":[1e1],"\u0061":-0.0} twice`},
		{`{"uniqueItems":true}`, `[1,10,0.1,-1,1.01,101,0,9007199254740992,9007199254740993,[],{},[[]],[0,1],[1,0],null,false,true]`, ``},
		{`{"uniqueItems":true}`, `[0.0120,12e-3]`, `holds 12e-3 twice`},
		{`{"items":{"type":"integer"}}`, `[1.0,1200e-2,0.0e-9,1e999,1201e-2]`, `[4]: expected integer, got 1201e-2`},
		{`{"dependentRequired":{"a":["b"]},"dependentSchemas":{"a":{"required":["c"]}}}`, `{"a":1,"c":1}`, `missing required field "b"`},
		{`{"pattern":"^a+$"}`, `"` + strings.Repeat("a", 5000) + `"`, ``},
		{`{"multipleOf":0.1}`, `0.3`, ``},
		{`{"type":"string","nullable":true}`, `null`, ``},
		{`{"pattern":"^(?!x)"}`, `"x"`, ``},
		{`{"$ref":"#"}`, `1`, tooDeep},
		{`{"oneOf":[{"items":{"$ref":"#"}},{"items":{"$ref":"#"}}]}`, strings.Repeat("[", 80) + strings.Repeat("]", 80), strings.Repeat("[0]", 79) + ": [] fits more than one of the alternatives"},
	} {
		if got := verdict(t, c[0], c[1]); got != c[2] {
			t.Errorf("%s against %s:\n got %q\nwant %q", c[1], c[0], got, c[2])
		}
	}
}

func TestParseErrors(t *testing.T) {
	for text, want := range map[string]string{
		`{`:                      "not JSON",
		`{"type":"str"}`:         `unknown type "str"`,
		`{"$ref":"#/$defs/a"}`:   "leads nowhere",
		`{"properties":{"a":1}}`: "must be an object or a boolean",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

// expand fills a random template: S stands for a schema and V for a value.
func expand(random *rand.Rand, symbol rune, depth int) string {
	leaves := []string{`null`, `true`, `0`, `1`, `2.0`, `2.5`, `-3`, `""`, `"a"`, `"éb"`, `[]`, `{}`}
	branches := []string{`[V]`, `[V,V]`, `[V, V, V]`, `{"a":V}`, `{"b":V,"a":V}`, `{"cc":V}`}
	if symbol == 'S' {
		leaves = []string{
			`true`, `false`, `{"type":"integer"}`, `{"type":["number","null"]}`, `{"type":"string","maxLength":1}`,
			`{"minimum":1,"exclusiveMaximum":2.5}`, `{"multipleOf":2}`, `{"pattern":"^a"}`, `{"minItems":1,"maxItems":2}`,
			`{"uniqueItems":true}`, `{"required":["a"]}`, `{"maxProperties":1}`, `{"dependentRequired":{"a":["b"]}}`,
			`{"enum":[2,"a",[1],{"a":0}]}`, `{"items":{"$ref":"#"}}`,
		}
		branches = []string{
			`{"allOf":[S,S]}`, `{"anyOf":[S,S]}`, `{"oneOf":[S,S]}`, `{"not":S}`, `{"if":S,"then":S,"else":S}`,
			`{"prefixItems":[S],"items":S}`, `{"contains":S,"maxContains":1}`, `{"propertyNames":S}`,
			`{"properties":{"a":S},"additionalProperties":S,"required":["b"]}`,
			`{"patternProperties":{"^c":S},"additionalProperties":S}`,
		}
	}
	if depth > 0 && random.IntN(4) > 0 {
		leaves = branches
	}
	var text strings.Builder
	for _, r := range leaves[random.IntN(len(leaves))] {
		if r == symbol {
			text.WriteString(expand(random, symbol, depth-1))
		} else {
			text.WriteRune(r)
		}
	}
	return text.String()
}

func TestAgreesWithAnotherValidator(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		text := fmt.Sprintf(`{"allOf":[%s]}`, expand(random, 'S', 2))
		var other jsonschema.Schema
		if err := json.Unmarshal([]byte(text), &other); err != nil {
			t.Fatal(err)
		}
		resolved, err := other.Resolve(nil)
		if err != nil {
			t.Fatal(err)
		}
		for range 10 {
			value := expand(random, 'V', random.IntN(3))
			if random.IntN(2) == 0 { // so that the index has something to note
				value = strings.ReplaceAll(value, ",", ","+strings.Repeat(" ", 100))
			}
			var decoded any
			if err := json.Unmarshal([]byte(value), &decoded); err != nil {
				t.Fatal(err)
			}
			if got, want := verdict(t, text, value), resolved.Validate(decoded); (got == "") != (want == nil) {
				t.Fatalf("%s against %s: got %q, want %v", value, text, got, want)
			}
		}
	}
}
