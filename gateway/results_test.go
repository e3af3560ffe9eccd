package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/testing/testenv"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

// boxing returns a client whose one tool, boxed, has these schemas, and answers with the envelope that it is given.
func boxing(t *testing.T, inputTitle, outputSchema string) *Client {
	file := filepath.Join(t.TempDir(), "tools")
	definition := fmt.Sprintf(`{"name":"boxed","inputSchema":{"title":%q,"properties":{"envelope":{},"stray":{}}},"outputSchema":%s}`, inputTitle, outputSchema)
	if err := os.WriteFile(file, []byte(definition), 0o600); err != nil {
		t.Fatal(err)
	}
	client, _ := connect(t, fake("s", "listing", "TOOLS", file))
	return client
}

func TestBoxesAreOpened(t *testing.T) {
	t.Parallel()
	const box = `"type":"object","required":["result"],"properties":{"result":{"title":"Result","type":"array","items":{"$ref":"#/$defs/Row"}}},
		"$defs":{"Row":{"type":"object","properties":{"id":{"type":"integer"}}}}`
	for _, c := range []struct{ input, mark, stub, value string }{
		{"", `"x-fastmcp-wrap-result":true`, "-> list[Row]", "=> [{'id': 1}]"},
		{"find_rowsArguments", `"title":"find_rowsOutput"`, "-> list[Row]", "=> [{'id': 1}]"},
		{"find_rowsArguments", `"title":"SearchOutput"`, "result: list[Row]", "=> {'result': [{'id': 1}]}"},
	} {
		session := scripts(t, boxing(t, c.input, "{"+box+","+c.mark+"}"))
		expect(t, session.Prompt(t.Context()), c.stub)
		expect(t, session.Run(t.Context(), `await boxed('{"structuredContent":{"result":[{"id":1}]}}')`), c.value)
	}
}

func TestAnUntitledBox(t *testing.T) {
	const members = `"properties":{"result":{"type":"string"}},"required":["result"]`
	for definition, want := range map[string]bool{
		`{"outputSchema":{` + members + `,"type":"object","$defs":{}}}`:                   true,
		`{"outputSchema":{"type":"object",` + members + `}}`:                              false,
		`{"outputSchema":{` + members + `,"type":"object","additionalProperties":false}}`: false,
		`{"outputSchema":{` + members + `,"type":"object"},"_meta":{"fastmcp":{}}}`:       false,
	} {
		if isBoxed([]byte(definition)) != want {
			t.Errorf("want %v for %s", want, definition)
		}
	}
}

func TestOnlyBlocksThatSayMoreAreKept(t *testing.T) {
	const image = `{"type":"image","data":"aGk="}`
	text := func(text string) string { return fmt.Sprintf(`{"type":"text","text":%q}`, text) }
	for _, c := range [][3]string{
		{`{"a":"é","b":[1]}`, text("{\n \"b\": [1], \"a\": \"\\u00e9\"}"), ""},
		{`{"result":"42"}`, text("42"), ""},
		{`{"result":true}`, text("true"), ""},
		{`{"result":["a",[{"b":1},null],2]}`, text("a") + "," + text(`{"b": 1}`) + "," + text("2"), ""},
		{`{"content":[` + image + `]}`, image, ""},
		{`{"a":1}`, text(""), ""},
		{`{"a":[1,2]}`, text("[2,1]"), text("[2,1]")},
		{`{"a":1}`, text(`{"a":1}`) + "," + text("stale") + "," + image, text("stale") + "," + image},
	} {
		got := furtherBlocks([]byte(`{"structuredContent":` + c[0] + `,"content":[` + c[1] + `]}`))
		if strings.TrimSuffix(strings.TrimPrefix(string(got), "["), "]") != c[2] {
			t.Errorf("%s beside %s: got %s", c[1], c[0], got)
		}
	}
}

func TestBlocksReachScriptsThroughTheRules(t *testing.T) {
	for _, kind := range []string{"embedded", "subprocess"} {
		t.Run(kind, func(t *testing.T) {
			if kind == "subprocess" {
				testenv.NeedsJail(t, sandbox.Config{})
			}
			dropsSalary := tool.RuleFuncs{Result: func(_ context.Context, _ tool.Call, result json.RawMessage) (json.RawMessage, error) {
				return regexp.MustCompile(`"salary":\d+`).ReplaceAll(result, nil), nil
			}}
			session, err := sandboa.New(t.Context(), sandboa.Options{
				Tools:   boxing(t, "", `{"x-fastmcp-wrap-result":true,"properties":{"result":{}}}`).Tools(t.Context()),
				Gate:    &tool.Gate{Rules: []tool.Rule{tool.Redact(regexp.MustCompile("hunter2"), "***"), dropsSalary}},
				Sandbox: sandbox.Config{Type: kind, Workspace: t.TempDir()},
			})
			if err != nil {
				t.Fatal(err)
			}
			defer session.Close()
			run := func(code string) string { return session.Run(t.Context(), code) }
			run(`import copy, json
async def get(value, text="stale: hunter2"):
    return await boxed(json.dumps({"structuredContent": {"result": value}, "content": [{"type": "text", "text": text}]}, separators=(",", ":")))`)
			expect(t, run(`for value in {"a": 1}, [1], "s", 2**70, 1.5:
    got = await get(value)
    assert got == value and repr(got) == repr(value) and json.dumps(got) == json.dumps(value) and isinstance(got, type(value))
    assert copy.deepcopy(got) == value and got.blocks == [{"type": "text", "text": "stale: ***"}]
"same"`), "=> 'same'", "boxed returned more than its value (text)", ".blocks")
			expect(t, run(`await get(False) is False`), "=> True", "stale: ***")
			expect(t, run(`type(await get("same", "same")) is str`), "=> True", "!Note")
			expect(t, run(`got = await get({"salary": 9}, "she earns 9"); got, hasattr(got, "blocks")`), "=> ({}, False)")
		})
	}
}

func TestStrayTextDoesNotSwallowAnAnswer(t *testing.T) {
	t.Parallel()
	session := scripts(t, boxing(t, "", "null"))
	for _, stray := range []string{
		"Loading...", `{"level":"info"}`, `50% {"half `, "\r\x1b[2K[", strings.Repeat("long ", 50_000),
		`read {"jsonrpc":"2.0","id":4,"method":"tools/call"}` + "\n",
	} {
		expect(t, session.Run(t.Context(), fmt.Sprintf(`await boxed(%q, %q)`, `{"structuredContent":{"a":"}\"{\\"}}`, stray)), `=> {'a': '}"{\\'}`)
	}
}
