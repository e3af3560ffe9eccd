package gateway

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/internal/ondemand"
	"github.com/sandboa/sandboa/internal/toolspec/stub"
	"github.com/sandboa/sandboa/tool"
)

const (
	runPython   = "run_python"
	searchTools = "search_tools"

	codeProperty   = `"code":{"type":"string","description":"Python source"}`
	handleProperty = `"session":{"type":"string","description":"The handle that an earlier result gave, to keep its variables and files. Omit it for a new session."}`

	// The start of a description is all that some clients keep.
	leadWithTools = "Run Python that calls the tools of the MCP servers behind this one; search_tools finds them.\n\n"
)

// catalog is one set of tools, as scripts and the client see it.
type catalog struct {
	// python is shared by all sessions, so that each tool's stub is made once.
	python  *sandboa.Session
	scripts bool // they have tools
	listed  []listedTool
}

type listedTool struct {
	name string
	*tool.Tool
}

// catalogs keeps the latest catalog, and makes another when the tools or the rules' verdicts change.
type catalogs struct {
	gateway *gateway
	plain   *sandboa.Session
	// workspace has a machine's tools.
	workspace []*tool.Tool

	lock     sync.Mutex
	upstream []*tool.Tool
	arranged []*tool.Tool
	asking   []bool // for each of arranged
	latest   *catalog
}

func newCatalogs(ctx context.Context, g *gateway) (*catalogs, error) {
	profile, err := g.sessions.probe(ctx)
	if err != nil {
		return nil, err
	}
	if g.overHTTP {
		for _, description := range []*string{&profile.Full, &profile.Brief} {
			*description = strings.Replace(*description, "its files outlive the session", "is deleted when the session ends", 1)
		}
	}
	plain, err := sandboa.New(ctx, sandboa.Options{
		// Each script runs in its own client's session.
		Session: &ondemand.Proxy{
			Profile: profile,
			Find:    func(ctx context.Context) *ondemand.Sandbox { return callOf(ctx).session.sandbox },
			Ran:     func(ctx context.Context, succeeded bool) { callOf(ctx).succeeded = succeeded },
		},
		Gate:           &tool.Gate{Rules: g.Rules, Observe: g.logCall},
		MaxOutputChars: g.MaxOutputChars,
		MaxStubChars:   g.MaxStubChars,
	})
	if err != nil {
		return nil, err
	}
	return &catalogs{gateway: g, plain: plain, workspace: plain.WorkspaceTools()}, nil
}

func (c *catalogs) current(ctx context.Context) (*catalog, error) {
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
	return c.latest, err
}

func (c *catalogs) build() (*catalog, error) {
	own := append(slices.Clone(c.workspace), &tool.Tool{Name: runPython}, &tool.Tool{Name: searchTools})
	names, err := stub.DirectNames(own, c.arranged)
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
		case c.asking[i]:
			tools[i] = t.WithCallers(tool.Direct | tool.Sandbox)
		default:
			tools[i], built.scripts = t.WithCallers(tool.Sandbox), true
			continue
		}
		built.listed = append(built.listed, listedTool{names[len(own)+i], tools[i]})
	}
	if built.python, err = c.plain.WithTools(tools...); err != nil {
		return nil, err
	}
	if built.scripts {
		built.listed = slices.Insert(built.listed, 0, listedTool{searchTools, built.python.SearchTool()})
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
func (c *catalogs) definitions(ctx context.Context, handles bool) ([]*mcp.Tool, error) {
	current, err := c.current(ctx)
	if err != nil {
		return nil, err
	}
	description := current.python.Prompt(ctx)
	if missing := c.gateway.Client.Unlisted(); missing != nil {
		description = "These MCP servers are unavailable at present: " + strings.Join(missing, ", ") + ".\n\n" + description
	}
	if current.scripts {
		description = leadWithTools + description
	}
	script := &tool.Tool{Name: runPython, Description: description, InputSchema: scriptSchema(handles)}
	definitions := []*mcp.Tool{}
	for _, t := range append([]listedTool{{runPython, script}}, current.listed...) {
		if c.gateway.directGate.Standing(ctx, t.Tool) == tool.Hide {
			continue
		}
		if slices.Contains(c.workspace, t.Tool) {
			t.Tool = withHandle(t.Tool, handles)
		}
		definition := &mcp.Tool{Name: t.name, Description: t.Description, InputSchema: stub.ObjectSchema(t.InputSchema)}
		if t.name == searchTools {
			definition.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true}
		}
		definitions = append(definitions, definition)
	}
	return definitions, nil
}
