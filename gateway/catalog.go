package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/fit"
	"github.com/sandboa/sandboa/internal/ondemand"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
	"github.com/sandboa/sandboa/internal/toolspec/stub"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

const (
	runPython   = "run_python"
	searchTools = "search_tools"

	codeProperty   = `"code":{"type":"string","description":"Python source"}`
	handleProperty = `"session":{"type":"string","description":"The handle that an earlier result gave, to keep its variables and files. Omit it for a new session."}`

	// The start of a description is all that some clients keep.
	leadWithTools = "Run Python that calls the tools of the MCP servers behind this one; search_tools finds them.\n\n"
	// maxUnavailableChars keeps the lead short enough for the start of the prompt to fit beside it.
	maxUnavailableChars = 140

	// instructions are sent before any server need have started, so they name none. A client that defers its tools shows only these.
	instructions = "This server runs Python in a sandbox, and stands in front of the user's other MCP servers, if there are any. " +
		"Their tools are async functions inside run_python: `await` them, chain them, and print only what you need. " +
		"When a task needs a tool that you do not see, look here before you give up: search_tools takes a request in plain words, " +
		"and answers with the functions' signatures and their servers' own instructions. In a script, `help(name)` shows one function. " +
		"A tool that is listed on its own is called directly. Variables are kept from one script to the next."
)

// catalog is one set of tools, as scripts and the client see it.
type catalog struct {
	// python lends its tools to all sessions, so that each tool's stub is made once.
	python  *sandboa.Session
	scripts bool // they have tools
	listed  []listedTool
	// unlisted ask first and are too many to list, so they are called through callTool.
	unlisted []listedTool
	callTool *tool.Tool
	// asking is the same for a client that can ask its user, whose scripts have the tools that ask first too.
	asking *catalog
}

type listedTool struct {
	stub.Naming
	*tool.Tool
}

// catalogs keeps the latest catalog, and makes another when the tools or the rules' verdicts change.
type catalogs struct {
	gateway *gateway
	plain   *sandboa.Session
	names   *sandboa.Names
	// workspace has a machine's tools.
	workspace []*tool.Tool

	lock     sync.Mutex
	upstream []*tool.Tool
	arranged []*tool.Tool
	asking   []bool // for each of arranged
	latest   *catalog
}

func newCatalogs(ctx context.Context, g *gateway) (*catalogs, error) {
	if err := g.sessions.probe(ctx); err != nil {
		return nil, err
	}
	g.sessions.python = sandboa.Options{
		Gate:           &tool.Gate{Rules: g.Rules, Observe: g.logCall},
		MaxOutputChars: g.MaxOutputChars,
		MaxStubChars:   g.MaxStubChars,
		Names:          new(sandboa.Names),
	}
	if !g.overHTTP { // there, each session may be another user's
		g.sessions.python.Shapes = new(sandboa.Shapes)
	}
	if g.events != nil {
		g.sessions.python.OnEvent = g.events.Send
	}
	// This session only describes the others, each of which runs in its client's own sandbox.
	options := g.sessions.python
	options.Session = ondemand.New(g.sessions.description, func(context.Context) (sandbox.Session, error) { return nil, errors.ErrUnsupported })
	plain, err := sandboa.New(ctx, options)
	if err != nil {
		return nil, err
	}
	return &catalogs{gateway: g, plain: plain, names: options.Names, workspace: plain.WorkspaceTools()}, nil
}

func (c *catalogs) current(ctx context.Context, canAsk bool) (*catalog, error) {
	g := c.gateway
	upstream := g.Client.Tools(ctx)
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.latest == nil || !slices.Equal(upstream, c.upstream) {
		c.latest, c.upstream, c.arranged = nil, upstream, upstream
		if g.Arrange != nil {
			var err error
			if c.arranged, err = g.Arrange(slices.Clone(upstream)); err != nil {
				return nil, err
			}
		}
	}
	asking := make([]bool, len(c.arranged))
	for i, t := range c.arranged {
		if err := t.Check(); err != nil {
			return nil, err
		}
		asking[i] = g.directGate.Standing(ctx, t) == tool.Ask
	}
	var err error
	if c.latest == nil || !slices.Equal(asking, c.asking) {
		c.asking = asking
		c.latest, err = c.build()
	}
	if err == nil && canAsk {
		return c.latest.asking, nil
	}
	return c.latest, err
}

func (c *catalogs) build() (*catalog, error) {
	own := append(slices.Clone(c.workspace), &tool.Tool{Name: runPython}, &tool.Tool{Name: searchTools})
	crowded := crowdedSources(c.arranged, c.asking)
	if len(crowded) > 0 {
		own = append(own, newCallTool(crowded))
	}
	names, err := c.names.Direct(own, c.arranged)
	if err != nil {
		return nil, err
	}
	built := new(catalog)
	for i, t := range c.workspace {
		built.listed = append(built.listed, listedTool{names[i], t})
	}
	tools := slices.Clone(c.arranged)
	for i, t := range c.arranged {
		switch {
		case !t.Allows(tool.Sandbox):
		case c.asking[i] && (t.Allows(tool.Direct) || crowded[t.Source] == 0):
			tools[i] = t.WithCallers(tool.Direct | tool.Sandbox)
		case c.asking[i]:
			tools[i], built.scripts = t.WithCallers(tool.Direct|tool.Sandbox), true
			called := tools[i].Clone()
			called.OutputSchema = nil // the client has been promised none
			built.unlisted = append(built.unlisted, listedTool{names[len(own)+i], called})
			continue
		default:
			tools[i], built.scripts = t.WithCallers(tool.Sandbox), true
			continue
		}
		built.listed = append(built.listed, listedTool{names[len(own)+i], tools[i]})
	}
	if built.python, err = c.plain.WithTools(tools...); err != nil {
		return nil, err
	}
	// This gate only decides what is described. Each script has its own.
	describing := c.gateway.scriptGate(func(context.Context, tool.Call, string) (tool.Answer, error) { return tool.No, nil }, true)
	built.asking = &catalog{python: built.python.WithGate(describing), listed: slices.Clone(built.listed)}
	built.asking.scripts = slices.ContainsFunc(tools, func(t *tool.Tool) bool { return t.Allows(tool.Sandbox) })
	if last := len(own) - 1; len(crowded) > 0 {
		built.callTool = own[last]
		built.listed = append(built.listed, listedTool{names[last], own[last]})
	}
	for _, view := range []*catalog{built, built.asking} {
		if view.scripts {
			view.listed = slices.Insert(view.listed, 0, listedTool{stub.Naming{Name: searchTools}, view.python.SearchTool()})
		}
	}
	return built, nil
}

func scriptSchema(handles bool) json.RawMessage {
	properties := codeProperty
	if handles {
		properties += "," + handleProperty
	}
	return json.RawMessage(`{"type":"object","properties":{` + properties + `},"required":["code"]}`)
}

// definitions answers tools/list.
func (c *catalogs) definitions(ctx context.Context, handles, canAsk bool) ([]*mcp.Tool, error) {
	current, err := c.current(ctx, canAsk)
	if err != nil {
		return nil, err
	}
	description := current.python.WithObservedShapes().Prompt(ctx)
	if missing := c.gateway.Client.unavailable(); missing != nil {
		description = "These MCP servers are unavailable at present: " + fit.Whole(strings.Join(missing, ", ")).Cut(maxUnavailableChars) + ".\n\n" + description
	}
	if current.scripts {
		description = leadWithTools + description
	}
	script := &tool.Tool{Name: runPython, Description: description, InputSchema: scriptSchema(handles)}
	definitions := []*mcp.Tool{}
	for _, t := range append([]listedTool{{stub.Naming{Name: runPython}, script}}, current.listed...) {
		if c.gateway.directGate.Standing(ctx, t.Tool) == tool.Hide {
			continue
		}
		if slices.Contains(c.workspace, t.Tool) {
			t.Tool = withHandle(t.Tool, handles)
		}
		definitions = append(definitions, t.definition())
	}
	return definitions, nil
}

// definition passes on all that the tool's own server said of it, so that the client can warn as it would have.
func (t listedTool) definition() *mcp.Tool {
	definition := &mcp.Tool{Name: t.Naming.Name, Title: t.Title, Description: t.Description, InputSchema: stub.ObjectSchema(t.InputSchema)}
	if hasObjectResult(t.Tool) {
		definition.OutputSchema = t.OutputSchema
	}
	if t.Naming.Name == searchTools {
		definition.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true}
	}
	if len(t.Annotations) > 0 {
		definition.Annotations = new(mcp.ToolAnnotations)
		_ = json.Unmarshal(t.Annotations, definition.Annotations) // a hint of the wrong type is skipped, and the rest are kept
	}
	meta, _ := rawjson.Parse(t.Meta)
	for key, value := range meta.Members() {
		if definition.Meta == nil {
			definition.Meta = mcp.Meta{}
		}
		definition.Meta[string(key.Text())] = json.RawMessage(value)
	}
	return definition
}

// hasObjectResult reports whether a tool has an output schema that every revision of the protocol can carry.
func hasObjectResult(t *tool.Tool) bool {
	schema, _ := rawjson.Parse(t.OutputSchema)
	return string(schema.Get("type")) == `"object"`
}
