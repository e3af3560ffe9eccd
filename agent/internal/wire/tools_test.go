package wire_test

import (
	"strings"
	"testing"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/agent/internal/wire"
	"github.com/sandboa/sandboa/agent/internal/wiretest"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/internal/toolspec/schema"
	"github.com/sandboa/sandboa/internal/toolspec/stub"
)

func adapt(text string) *wire.Tools {
	return (&wire.Schemas{Rename: true}).Adapt([]agent.Definition{{Name: "f", InputSchema: stub.ObjectSchema([]byte(text))}})
}

func TestAdaptedSchemas(t *testing.T) {
	for _, c := range []struct{ schema, properties, required, fits, breaks string }{
		{`{"properties":{"z":{"default":null,"maximum":9007199254740993},"a":{"enum":[{"$ref":1}]}}}`,
			`{"z":{"default":null,"maximum":9007199254740993},"a":{"enum":[{"$ref":1}]}}`, ``, `{"z":1}`, `{"a":1}`},
		{`{"oneOf":[{"properties":{"k":{"const":1},"x":{}},"required":["k","x"]},{"$ref":"#/$defs/B"}],"$defs":{"B":{"properties":{"k":{"const":2}},"required":["k"]}}}`,
			`{"k":{"anyOf":[{"const":1},{"const":2}]},"x":{}}`, `["k"]`, `{"k":2}`, `{"k":3}`},
		{`{"allOf":[{"properties":{"a":{}},"required":["a"]},{"properties":{"b":{}},"required":["b"]},{"$ref":"#"}]}`, `{"a":{},"b":{}}`, `["a","b"]`, `{"a":1,"b":1}`, `{"a":1}`},
		{`{"properties":{"a":{},"b":{}},"anyOf":[{"required":["a"]},{"required":["b"]}],"not":{"required":["c"]}}`, `{"a":{},"b":{}}`, ``, `{"b":1}`, `1`},
		{`{"anyOf":[{"properties":{"a":{"type":"string"}}},{"properties":{"b":{"$ref":"#/anyOf/0/properties/a"}}}]}`,
			`{"a":{"type":"string"},"b":{"$ref":"#/$defs/shared.1"}}`, ``, `{"b":"x"}`, `{"b":1}`},
		{`{"properties":{"list":{"type":["array","null"]},"pair":{"type":"array","items":[{"type":"string"},true]},"any":true}}`,
			`{"list":{"type":["array","null"],"items":{}},"pair":{"type":"array","prefixItems":[{"type":"string"},{}],"items":{}},"any":{}}`, ``, `{"pair":["a",1]}`, `{"pair":[1]}`},
		{`{"properties":{"n":{"type":"any","required":true,"description":null,"minimum":0,"exclusiveMinimum":true},"far":{"$ref":"other.json"}},"required":null}`,
			`{"n":{"exclusiveMinimum":0},"far":{}}`, ``, `{"n":1}`, `{"n":0}`},
		{`{"properties":{"$top":{},"_top":{},"größe":{},"":{},"` + strings.Repeat("x", 65) + `":{}},"required":["$top"]}`,
			`{"_top_2":{},"_top":{},"gr__e":{},"_":{},"` + strings.Repeat("x", 64) + `":{}}`, `["_top_2"]`, `{"_top_2":1}`, `{"_top":1}`},
	} {
		got := rawjson.Value(adapt(c.schema).Definitions[0].InputSchema)
		parsed, err := schema.Parse(got)
		if err != nil || string(got.Get("properties")) != c.properties || string(got.Get("required")) != c.required ||
			parsed.Validate(rawjson.Value(c.fits)) != nil || parsed.Validate(rawjson.Value(c.breaks)) == nil {
			t.Errorf("%s\nbecame %s: %v", c.schema, got, err)
		}
		for _, keyword := range []string{"oneOf", "anyOf", "allOf", "not"} {
			if got.Get(keyword) != nil {
				t.Errorf("%s still has %s", got, keyword)
			}
		}
	}
}

func TestAliasesGoBothWaysAndLeaveDataAlone(t *testing.T) {
	tools := adapt(`{"properties":{"$id":{},"rows":{"type":"array","items":{"$ref":"#/$defs/R"}},"free":{"type":"object"}},"$defs":{"R":{"properties":{"a b":{}}}}}`)
	const written = `{"_id":9007199254740993,"rows":[{"a_b":1.0,"_id":2}],"free":{"_id":3,"$id":4}}`
	calls := []agent.ToolCall{{Name: "f", Arguments: written}, {Name: "f", Arguments: `{"_id":`}, {Name: "other", Arguments: written}}
	tools.Restore(calls)
	if calls[0].Arguments != `{"$id":9007199254740993,"rows":[{"a b":1.0,"_id":2}],"free":{"_id":3,"$id":4}}` || calls[1].Arguments != `{"_id":` || calls[2].Arguments != written {
		t.Errorf("%+v", calls)
	}
	wiretest.SameJSON(t, string(tools.Arguments(calls[0])), written)
}
