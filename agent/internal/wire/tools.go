package wire

import (
	"encoding/json"
	"slices"
	"strconv"
	"sync"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/internal/lazy"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// Schemas adapts tools for one model, and remembers the schemas that its server refused even so. It is safe for concurrent use.
type Schemas struct {
	// Rename gives an alias to each property whose name Anthropic refuses.
	Rename  bool
	refused sync.Map // keyed by the original's text
}

// Tools are a request's tools as the server is sent them.
type Tools struct {
	Definitions []agent.Definition

	schemas   *Schemas
	originals []agent.Definition
	aliases   map[string]*aliases // by tool
	isPlain   []bool
}

// Adapt returns the same bytes for the same tools, so that a prompt's start stays fixed.
func (s *Schemas) Adapt(definitions []agent.Definition) *Tools {
	t := &Tools{slices.Clone(definitions), s, definitions, map[string]*aliases{}, make([]bool, len(definitions))}
	for i, definition := range definitions {
		original, _ := rawjson.Parse(definition.InputSchema)
		if s.Rename {
			t.aliases[definition.Name] = newAliases(original)
		}
		t.Definitions[i].InputSchema = json.RawMessage(adapt(original, t.aliases[definition.Name]))
		if _, refused := s.refused.Load(string(definition.InputSchema)); refused {
			t.makePlain(i)
		}
	}
	return t
}

func (t *Tools) makePlain(i int) {
	t.Definitions[i].InputSchema, t.isPlain[i] = json.RawMessage(plain(rawjson.Value(t.Definitions[i].InputSchema))), true
}

// refusedTool finds the position in Gemini's, OpenAI's and Anthropic's errors. Gemini puts all functions in tools[0].
var refusedTool = lazy.Regexp(`(?:function_declarations|tools)[.\[](\d+)\]?(?:\.function|\.custom)?\.(?:parameters|input_schema)`)

// Simplify gives a plain schema to each tool that a complaint is about, and reports whether that changed any.
func (t *Tools) Simplify(complaint Complaint) (changed bool) {
	for _, match := range refusedTool().FindAllStringSubmatch(string(complaint), -1) {
		if i, err := strconv.Atoi(match[1]); err == nil && i < len(t.isPlain) && !t.isPlain[i] {
			t.makePlain(i)
			t.schemas.refused.Store(string(t.originals[i].InputSchema), true)
			changed = true
		}
	}
	return changed
}

// Restore gives a reply's arguments the names that their tools know.
func (t *Tools) Restore(calls []agent.ToolCall) {
	for i, call := range calls {
		calls[i].Arguments = t.aliases[call.Name].translate(call.Arguments, false)
	}
}

// Arguments is [Arguments] under the names that the model wrote.
func (t *Tools) Arguments(call agent.ToolCall) json.RawMessage {
	return json.RawMessage(t.aliases[call.Name].translate(string(Arguments(call)), true))
}
