package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"testing"

	"github.com/sandboa/sandboa/tool"
)

func echo[T any]() *tool.Tool {
	return tool.New("echo", "", func(_ context.Context, in T) (T, error) { return in, nil })
}

func call(t *tool.Tool, arguments string) string {
	result, err := new(tool.Gate).Call(context.Background(), tool.Call{Tool: t, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return err.Error()
	}
	return string(result)
}

type node struct {
	Weight   float64 `json:"weight"`
	Next     *node   `json:"next"`
	Children []node  `json:"children,omitempty"`
}

type record struct {
	ID     int64              `json:"id"`
	Score  float64            `json:"score"`
	Any    any                `json:"any,omitempty"`
	Raw    json.RawMessage    `json:"raw,omitempty"`
	Bytes  []byte             `json:"bytes,omitempty"`
	Quoted int64              `json:"quoted,omitempty,string"`
	Addr   netip.Addr         `json:"addr,omitzero"`
	Rates  map[string]float32 `json:"rates,omitempty"`
}

func TestValuesSurviveTypedTools(t *testing.T) {
	for _, text := range []string{
		`{"id":9007199254740993,"score":1.0}`,
		`{"id":1,"score":0.5,"any":[9007199254740993,1.0,1],"raw":{"z":1.0,"a":2}}`,
		`{"id":1,"score":1e+21,"bytes":"aGk=","quoted":"7","addr":"192.0.2.1","rates":{"a":2.0}}`,
	} {
		if got := call(echo[record](), text); got != text {
			t.Errorf("got  %s\nwant %s", got, text)
		}
	}
	const tree = `{"weight":1.0,"next":{"weight":2.0,"next":null},"children":[{"weight":3.0,"next":null}]}`
	if got := call(echo[node](), tree); got != tree {
		t.Errorf("got  %s\nwant %s", got, tree)
	}
}

func TestNilCollectionsAreEmpty(t *testing.T) {
	type result struct {
		List  []int
		Map   map[string]int
		Maybe *[]int
	}
	empty := tool.New("empty", "", func(context.Context, struct{}) (result, error) { return result{}, nil })
	if got, want := call(empty, ""), `{"List":[],"Map":{},"Maybe":null}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWrongArgumentsNeverReachTheTool(t *testing.T) {
	never := tool.New("never", "", func(context.Context, record) (any, error) { panic("ran") })
	for arguments, want := range map[string]string{
		`{"id":"1","score":1}`:                  `id: expected integer, got "1"`,
		`{"id":1}`:                              `missing required field "score"`,
		`{"id":1,"score":1,"ID":2}`:             `unexpected field "ID"`,
		`{"id":99999999999999999999,"score":1}`: `id: number 99999999999999999999 does not fit int64`,
		`[1]`:                                   `expected a JSON object`,
		`{"id":`:                                `not JSON: unexpected end of JSON input`,
	} {
		_, err := new(tool.Gate).Call(t.Context(), tool.Call{Tool: never, Arguments: json.RawMessage(arguments)})
		if wrong, ok := errors.AsType[*tool.ArgumentError](err); !ok || wrong.Problem != want {
			t.Errorf("%s: got %v, want %s", arguments, err, want)
		}
	}
}

func TestPanicIsAnError(t *testing.T) {
	broken := tool.New("broken", "", func(context.Context, struct{}) (any, error) { panic("boom") })
	if got := call(broken, "{}"); got != "panic: boom" {
		t.Error(got)
	}
}

func TestCallers(t *testing.T) {
	for _, allowed := range []tool.Caller{0, tool.Direct, tool.Sandbox, tool.Direct | tool.Sandbox} {
		for _, caller := range []tool.Caller{tool.Direct, tool.Sandbox} {
			limited := echo[struct{}]()
			limited.Callers = allowed
			_, err := new(tool.Gate).Call(t.Context(), tool.Call{Tool: limited, Caller: caller})
			_, refused := errors.AsType[*tool.RefusedError](err)
			if want := allowed != 0 && allowed&caller == 0; refused != want {
				t.Errorf("callers %b, caller %b: %v", allowed, caller, err)
			}
		}
	}
}

func TestCheck(t *testing.T) {
	handler := echo[struct{}]().Handler
	for want, broken := range map[string]*tool.Tool{
		"a tool is nil":           nil,
		"no name":                 {Handler: handler},
		"no handler":              {Name: "a"},
		"input schema: not JSON":  {Name: "a", Handler: handler, InputSchema: []byte("{")},
		"output schema: unknown":  {Name: "a", Handler: handler, OutputSchema: []byte(`{"type":"list"}`)},
		"input must be an object": echo[string](),
		"chan int is unsupported": echo[struct{ C chan int }](),
	} {
		if err := broken.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func BenchmarkGate(b *testing.B) {
	type query struct {
		Text  string `json:"text"`
		Limit int    `json:"limit,omitempty"`
	}
	noop := tool.New("noop", "", func(context.Context, query) (int, error) { return 0, nil })
	gate, arguments := new(tool.Gate), json.RawMessage(`{"text":"sodium-ion anodes","limit":20}`)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := gate.Call(b.Context(), tool.Call{Tool: noop, Arguments: arguments}); err != nil {
			b.Fatal(err)
		}
	}
}

func ExampleNew() {
	type area struct {
		Width  float64 `json:"width" jsonschema:"in metres"`
		Height float64 `json:"height" jsonschema:"in metres"`
	}
	measure := tool.New("area", "Compute the area of a rectangle.", func(_ context.Context, in area) (float64, error) {
		return in.Width * in.Height, nil
	})

	var gate tool.Gate
	result, _ := gate.Call(context.Background(), tool.Call{Tool: measure, Arguments: []byte(`{"width": 2, "height": 3}`)})
	fmt.Println(string(result))
	_, err := gate.Call(context.Background(), tool.Call{Tool: measure, Arguments: []byte(`{"width": 2, "height": "3"}`)})
	fmt.Println(err)
	// Output:
	// 6.0
	// invalid arguments: height: expected number, got "3"
}

func ExampleTool() {
	raw := &tool.Tool{
		Name:        "echo",
		Description: "Return the arguments.",
		InputSchema: []byte(`{"type": "object", "properties": {"id": {"type": "integer"}}}`),
		Handler: func(_ context.Context, arguments json.RawMessage) (json.RawMessage, error) {
			return arguments, nil
		},
	}
	result, _ := new(tool.Gate).Call(context.Background(), tool.Call{Tool: raw, Arguments: []byte(`{"id":9007199254740993}`)})
	fmt.Println(string(result))
	// Output: {"id":9007199254740993}
}
