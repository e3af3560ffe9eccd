package stub

import (
	"context"
	"flag"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/sandboa/sandboa/tool"
)

var update = flag.Bool("update", false, "rewrite the golden file")

func source(t *testing.T, tools ...*tool.Tool) string {
	t.Helper()
	set, err := New(tools, new(Names), func(name string) bool { return name == "list" || name == "Exception" })
	if err != nil {
		t.Fatal(err)
	}
	return set.Source()
}

type Ticket struct {
	ID      int64          `json:"id" jsonschema:"unique\nin a project"`
	Opened  time.Time      `json:"opened"`
	Parent  *Ticket        `json:"parent"`
	Owner   Person         `json:"owner,omitzero"`
	Details map[string]any `json:"details"`
}

type Person struct {
	Name string `json:"name"`
}

func TestSource(t *testing.T) {
	type query struct {
		Text string   `json:"text" jsonschema:"words to find"`
		Tags []string `json:"tags,omitempty"`
	}
	const description = "Find tickets\nby text.\n\nSlow.\n\nReturns:\n    the newest first."
	find := func(context.Context, query) ([]Ticket, error) { return nil, nil }
	inside := tool.New("find-inside", description, find)
	inside.Callers = tool.Sandbox
	got := source(t,
		tool.New("find", description, find),
		inside,
		tool.New("whoami", "Name the user. Returns: a person.", func(context.Context, struct{}) (*Person, error) { return nil, nil }),
		&tool.Tool{Name: "bare"},
		&tool.Tool{Name: "loose", InputSchema: []byte(`{"type":"object"}`), OutputSchema: []byte(`{"type":"array","items":{"$ref":"#"}}`)},
		&tool.Tool{Name: "either", InputSchema: []byte(`{"oneOf":[
			{"properties":{"id":{"type":"integer"}},"required":["id"]},
			{"properties":{"id":{"type":"string"},"name":{"type":"string"}}}]}`)},
		&tool.Tool{Name: "list", InputSchema: []byte(`{"properties":{
			"order":{"enum":["asc","de\"sc",null],"default":"asc"},
			"from":{"anyOf":[{"type":"null"},{"$ref":"#/$defs/Exception"}]},
			"pair":{"prefixItems":[{"type":"string"},{"type":"number"}]},
			"flags":{"type":"object","additionalProperties":{"type":"boolean"},"default":{"a":true}}},
			"required":["from"],
			"$defs":{"Exception":{"allOf":[{"properties":{"class":{"const":1}}},{"required":["next"],"properties":{"next":{"$ref":"#/$defs/Exception"}}}]}}}`),
			OutputSchema: []byte(`{"description":"One page.","properties":{"rows":{"items":{"properties":{"n":{"type":["integer","null"]}}}}}}`)},
	)
	const golden = "testdata/stubs.pyi"
	if *update {
		if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if want, _ := os.ReadFile(golden); got != string(want) {
		t.Errorf("the stubs differ from %s:\n%s", golden, got)
	}
}

func TestNoDescriptionLeavesItsDocstring(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pieces := []string{`"`, `"`, `"""`, `\`, "\n", "\n\n", "\r", "\x00", "\u2028", "a", "```", "Returns:", "\xff"}
	for range 3000 {
		var description string
		for range 1 + random.IntN(8) {
			description += pieces[random.IntN(len(pieces))]
		}
		text := source(t, &tool.Tool{Name: "f", Description: description, Callers: tool.Sandbox})
		body, documented := strings.CutPrefix(text, "async def f() -> Any:\n    \"\"\"")
		if !documented {
			continue
		}
		// Read the literal as Python's tokenizer does.
		for !strings.HasPrefix(body, `"""`) {
			if body[0] == '\\' {
				body = body[1:]
			}
			body = body[1:]
		}
		if body != "\"\"\"\n" || strings.ContainsAny(text, "\r\x00\u2028") {
			t.Fatalf("%q gave\n%s", description, text)
		}
	}
}

func TestIdentifiers(t *testing.T) {
	names := []string{"a-b", "a.b", "a_b", "a_b_2", "class", "class_", "list", "2fa", "", "-", "__init__", "größe", "ｘ"}
	want := []string{"a_b_3", "a_b_4", "a_b", "a_b_2", "class_2", "class_", "list_", "_2fa", "_", "_2", "_init__", "größe", "x"}
	if got := identifiers(names, func(name string) bool { return name == "list" }); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSchemasThatDoubleStaySmall(t *testing.T) {
	definitions := `"d40":{"type":"string"}`
	for i := range 40 {
		next := `{"$ref":"#/$defs/d` + strconv.Itoa(i+1) + `"}`
		definitions += `,"d` + strconv.Itoa(i) + `":{"anyOf":[{"items":` + next + `},{"additionalProperties":` + next + `}]}`
	}
	text := source(t, &tool.Tool{Name: "f", OutputSchema: []byte(`{"$ref":"#/$defs/d0","$defs":{` + definitions + `}}`)})
	if len(text) > 2*maxTypeBytes {
		t.Errorf("%d bytes", len(text))
	}
}
