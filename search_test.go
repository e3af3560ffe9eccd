package sandboa_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

func manyTools(t *testing.T) *sandboa.Session {
	var tools []*tool.Tool
	add := func(source, name, description string) {
		tools = append(tools, &tool.Tool{
			Source: source, Name: name, Description: description, Callers: tool.Sandbox,
			InputSchema:  []byte(`{"type":"object","properties":{"id":{"type":"integer","description":"Which one"}}}`),
			OutputSchema: []byte(`{"type":"object","properties":{"owner":{"type":"object","properties":{"login":{"type":"string"}}}}}`),
			Handler:      func(context.Context, json.RawMessage) (json.RawMessage, error) { return []byte(`"` + name + `"`), nil },
		})
	}
	for i := range 500 {
		add(fmt.Sprint("crm", i%10), fmt.Sprint("get_record_", i), "Get a record from the list of a customer's records.")
	}
	add("github", "createIssue", "Open a new issue in a repository.")
	add("github", "list_issues", "List the issues of a repository.")
	add("github", "list_commits", "List commits, with the issues that each closes.")
	add("memory", "delete-entities", "Forget things.")
	add("weather", "forecast", "查询天气预报")
	add("admin", "wipe_repository", "Erase a repository.")
	add("other", "search_tools", "Find hammers.")
	session, err := sandboa.New(t.Context(), sandboa.Options{
		Tools:   tools,
		Gate:    &tool.Gate{Rules: []tool.Rule{tool.Glob(tool.Verdict{Action: tool.Hide}, "wipe_*")}},
		Sandbox: sandbox.Config{Workspace: t.TempDir()},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

func TestManyToolsGetAnIndex(t *testing.T) {
	session := manyTools(t)
	prompt := session.Prompt(t.Context())
	if len(prompt) > 2500 || strings.Contains(prompt, "async def") || strings.Contains(prompt, "admin") ||
		!strings.Contains(prompt, "506 tools") || !strings.Contains(prompt, "- github (3): createIssue") {
		t.Errorf("%d bytes:\n%s", len(prompt), prompt)
	}
	for code, want := range map[string]string{
		`help(list_issues)`:                    "login: NotRequired[str]",
		`help(get_record_7)`:                   "id: Which one",
		`help()`:                               "collections",
		`await get_record_499()`:               "=> 'get_record_499'",
		`await search_tools_()`:                "=> 'search_tools'",
		`print(await search_tools("issue"))`:   "class ListIssuesResultOwner(TypedDict)",
		`print(await search_tools("crm3", 1))`: "# Other matches: get_record_113, ",
		`print(await search_tools("record"))`:  "and 467 more",
		`print(await search_tools("admin"))`:   "No tool matches",
		`await search_tools("a", -1)`:          "TypeError",
	} {
		if got := session.Run(t.Context(), code); !strings.Contains(got, want) {
			t.Errorf("%s gave\n%s\nwant %q", code, got, want)
		}
	}
}

func TestSearchRanks(t *testing.T) {
	search := manyTools(t).SearchTool()
	for query, want := range map[string]string{
		"create an issue":         "createIssue",
		"creating issues":         "createIssue",
		"list issues":             "list_issues",
		"get the list of commits": "list_commits",
		"delete entity":           "delete_entities",
		"delete-entities":         "delete_entities",
		"get_record_42":           "get_record_42",
		"erase repo commit":       "list_commits",
		"WEATHER":                 "forecast",
		"天气":                      "forecast",
	} {
		answer, err := new(tool.Gate).Call(t.Context(), tool.Call{Tool: search, Arguments: fmt.Appendf(nil, `{"query":%q}`, query)})
		_, first, _ := strings.Cut(string(answer), "async def ")
		if err != nil || !strings.HasPrefix(first, want+"(") || strings.Contains(string(answer), "wipe") {
			t.Errorf("%q found %.40s (%v), want %s", query, first, err, want)
		}
	}
}
