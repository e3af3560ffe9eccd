package sandboa_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/tool"
)

func described(source, name, description string) *tool.Tool {
	t := echo(name, `{"properties":{"id":{"type":"integer"}}}`)
	t.Source, t.Description, t.Callers = source, description, tool.Sandbox
	return t
}

func searchFor(t *testing.T, session *sandboa.Session, query string) (answer string) {
	t.Helper()
	result, err := new(tool.Gate).Call(t.Context(), tool.Call{Tool: session.SearchTool(), Arguments: fmt.Appendf(nil, `{"query":%q,"limit":1}`, query)})
	if err != nil || json.Unmarshal(result, &answer) != nil {
		t.Fatal(err)
	}
	return answer
}

// holds checks that text has each part, or lacks one that starts with "!".
func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if banned, ok := strings.CutPrefix(part, "!"); ok == strings.Contains(text, banned) {
			t.Errorf("want %q in:\n%.3000s", part, text)
		}
	}
}

func TestSearchAnswers(t *testing.T) {
	var fields []string
	for i := range 2000 {
		fields = append(fields, fmt.Sprintf(`"field_%d":{"type":"string"}`, i))
	}
	wipe := described("disk", "wipe_volume", "Erase a volume.")
	wipe.Callers, wipe.Default = 0, tool.Verdict{Action: tool.Ask}
	eject := described("disk", "eject", "")
	eject.Default = wipe.Default
	session := open(t, sandboa.Options{Tools: []*tool.Tool{
		eject,
		described("disk", "create_directory", "Create a directory."), described("disk", "list_directory", "List a directory."),
		described("disk", "move_file", "Move a file."), described("auth", "listAPIKeys", ""), described("auth", "getUserIDs", ""), wipe,
		echo("file_report", `{"properties":{"form":{"type":"object","properties":{`+strings.Join(fields, ",")+`}}}}`),
		echo("page", `{"properties":{"n":{"type":"integer","minimum":0,"exclusiveMinimum":true,"maximum":9}}}`),
	}})
	for query, parts := range map[string][]string{
		"make a new folder":               {"def create_directory(", "!matches this well"},
		"what's in this folder":           {"def list_directory("},
		"api keys":                        {"def listAPIKeys("},
		"user id":                         {"def getUserIDs("},
		"list the dircetory":              {"def list_directory("},
		"move_file, listAPIKeys and page": {"def move_file(", "def listAPIKeys(", "def page("},
		"create a calendar event":         {"No tool matches this well"},
		"None Args Returns async int":     {"No tool matches."},
		"erase volume":                    {"def wipe_volume(", "asks the user first", "as the tool wipe_volume."},
		"eject":                           {"cannot be asked for here", "!directly"},
		"file_report":                     {"async def file_report(form: FileReportForm", "1 more types are left out"},
		"page":                            {`Annotated[int, "> 0, <= 9"]`},
	} {
		holds(t, searchFor(t, session, query), parts...)
	}
}

func TestInstructionsComeWithTheTools(t *testing.T) {
	guided := func(source, name, instructions string) *tool.Tool {
		t := described(source, name, "")
		t.SourceInstructions = instructions
		return t
	}
	tools := []*tool.Tool{
		guided("db", "query", "Call connect first.\n## Python\n```"), guided("db", "connect", "Call connect first.\n## Python\n```"),
		guided("long", "talk", strings.Repeat("word ", 1e5)), guided("secret", "hidden", "Unseen."),
		guided("mail", "send", "Ask before sending.").WithCallers(tool.Direct),
	}
	gate := &tool.Gate{Rules: []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Hide}, "hidden")}}
	prompt := open(t, sandboa.Options{Tools: tools, Gate: gate}).Prompt(t.Context())
	holds(t, prompt, "\"db\" says of its own tools:\n> Call connect first.\n> ## Python\n> ```\n", "> Ask before sending.", "!Unseen")
	if strings.Count(prompt, "connect first") != 1 || strings.Count(prompt, "word") > 400 {
		t.Errorf("instructions are repeated or unbounded:\n%s", prompt)
	}
	indexed := open(t, sandboa.Options{Tools: tools, Gate: gate, MaxStubChars: 1})
	holds(t, indexed.Prompt(t.Context()), "!connect first", "> Ask before sending.")
	holds(t, searchFor(t, indexed, "query"), "# > Call connect first.", "!word")
	holds(t, indexed.Run(t.Context(), "help(query)"), "> Call connect first.")
}

func TestResultShapesAreObserved(t *testing.T) {
	const shape = `{"items": list[{"id": int}], "owners": dict[str, int]}`
	orders := described("shop", "orders", "")
	orders.Handler = func(context.Context, json.RawMessage) (json.RawMessage, error) {
		return []byte(`{"items":[{"id":7}],"owners":{"alice":1}}`), nil
	}
	typed := tool.New("total", "", func(context.Context, struct{}) (struct{ Sum int }, error) { return struct{ Sum int }{}, nil })
	options := sandboa.Options{Tools: []*tool.Tool{orders, typed}}
	session, stranger := open(t, options), open(t, options)
	before := session.Prompt(t.Context())
	holds(t, session.Run(t.Context(), "await total()\n(await orders())['rows']"), "KeyError", "the observed result of orders is "+shape, "!of total")
	holds(t, session.Run(t.Context(), "help(orders)"), "Observed in earlier results")
	holds(t, searchFor(t, session, "orders"), shape)
	holds(t, session.WithObservedShapes().Prompt(t.Context()), shape, "!alice")
	holds(t, searchFor(t, stranger, "orders"), "!Observed")
	if session.Prompt(t.Context()) != before {
		t.Error("a call changed the prompt")
	}
}
