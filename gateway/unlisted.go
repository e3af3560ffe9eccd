package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/direct"
	"github.com/sandboa/sandboa/internal/fit"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/tool"
)

const (
	callTool = "call_tool"

	// maxListedAsking is how many of one source's tools that are meant only for scripts may be listed because
	// they ask first. A large API has hundreds, whose definitions would fill the model's context.
	maxListedAsking = 20
)

// crowdedSources returns those with too many tools that ask first to list them.
func crowdedSources(tools []*tool.Tool, asking []bool) map[string]int {
	counts := map[string]int{}
	for i, t := range tools {
		if asking[i] && !t.Allows(tool.Direct) {
			counts[t.Source]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count <= maxListedAsking })
	return counts
}

// newCallTool stands for those tools before a client that cannot ask for a script. Its marks make the client ask for each call.
func newCallTool(crowded map[string]int) *tool.Tool {
	var sources []string
	for _, source := range slices.Sorted(maps.Keys(crowded)) {
		sources = append(sources, fmt.Sprintf("%s (%d)", source, crowded[source]))
	}
	return &tool.Tool{
		Name: callTool,
		Description: "Call a tool that needs the user's approval and is not in your list. Scripts cannot call these. " +
			"Find one with search_tools; where it says to call a tool directly, give that name here, and the stub's parameters as arguments. " +
			"They come from: " + fit.Whole(strings.Join(sources, ", ")).Cut(500),
		InputSchema: json.RawMessage(`{"type":"object","properties":{"tool":{"type":"string"},"arguments":{"type":"object"}},"required":["tool"],"additionalProperties":false}`),
		Annotations: json.RawMessage(`{"destructiveHint":true}`),
		Meta:        json.RawMessage(`{"anthropic/requiresUserInteraction":true}`),
		Handler:     notCalled,
	}
}

// unwrap returns the call that a call of call_tool stands for. The rules judge both.
func (g *gateway) unwrap(ctx context.Context, current *catalog, outer direct.Call) (inner direct.Call, err error) {
	unlogged := &tool.Gate{Rules: g.Rules, Approve: g.directGate.Approve}
	_, err = unlogged.Do(ctx, tool.Call{Tool: outer.Tool, Arguments: outer.Arguments, Caller: tool.Direct}, func(_ context.Context, admitted tool.Call) (tool.Result, error) {
		fields, _ := rawjson.Parse(admitted.Arguments) // the gate has checked them
		inner.Name, inner.Arguments = string(fields.Get("tool").Text()), json.RawMessage(fields.Get("arguments"))
		return tool.Result{Value: json.RawMessage("null")}, nil
	})
	if err != nil {
		return inner, err
	}
	if inner.Tool = g.find(ctx, current.unlisted, inner.Name); inner.Tool == nil {
		return inner, errors.New(fit.Whole(inner.Name).Cut(100) + " is not one of the tools that are called here; search_tools gives each tool's name, and says how to call it")
	}
	return inner, nil
}

// find returns the tool that the client knows by a name, or nil.
func (g *gateway) find(ctx context.Context, tools []listedTool, name string) *tool.Tool {
	i := slices.IndexFunc(tools, func(t listedTool) bool { return t.Naming.Name == name || t.Alias == name && name != "" })
	if i < 0 || g.directGate.Standing(ctx, tools[i].Tool) == tool.Hide {
		return nil
	}
	return tools[i].Tool
}
