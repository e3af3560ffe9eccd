package sandboa

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/toolspec/observed"
	"github.com/sandboa/sandboa/internal/toolspec/stub"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

// Shapes remembers the keys and types, but no values, of what tools without an output schema have
// returned to scripts. Keys can be private too, so share one only among the sessions of one user.
// The zero value is ready to use. It is safe for concurrent use.
type Shapes struct {
	lock   sync.Mutex
	byTool map[toolID]*observed.Shape
}

type toolID struct{ source, name string }

func (s *Shapes) learn(t *tool.Tool, arguments, result []byte) {
	id := toolID{t.Source, t.Name}
	s.lock.Lock()
	if s.byTool == nil {
		s.byTool = map[toolID]*observed.Shape{}
	}
	if s.byTool[id] == nil {
		s.byTool[id] = new(observed.Shape)
	}
	shape := s.byTool[id]
	s.lock.Unlock()
	shape.Learn(arguments, result)
}

// text returns the shape of a stub's results, or nothing if it declares one or none has been seen.
func (s *Shapes) text(of *stub.Stub) string {
	s.lock.Lock()
	shape := s.byTool[toolID{of.Tool.Source, of.Tool.Name}]
	s.lock.Unlock()
	if shape == nil || !of.Untyped {
		return ""
	}
	return shape.String()
}

// WithObservedShapes returns a view of the same session whose prompt shows, in its stubs, the
// result shapes seen until now. Take one where a change of prompt costs no cache, as between conversations.
func (s *Session) WithObservedShapes() *Session {
	seen := map[toolID]string{}
	s.shapes.lock.Lock()
	defer s.shapes.lock.Unlock()
	for id, shape := range s.shapes.byTool {
		seen[id] = shape.String()
	}
	view := *s
	view.shapesInPrompt = seen
	return &view
}

func (s *Session) promptShapes(of *stub.Stub) string {
	if !of.Untyped {
		return ""
	}
	return s.shapesInPrompt[toolID{of.Tool.Source, of.Tool.Name}]
}

// withObserved returns copies of stubs, with their shapes in their docstrings.
func withObserved(stubs []stub.Stub, shapeOf func(*stub.Stub) string) []stub.Stub {
	stubs = slices.Clone(stubs)
	for i := range stubs {
		stubs[i].Function.Doc = appendObserved(stubs[i].Function.Doc, shapeOf(&stubs[i]))
	}
	return stubs
}

func appendObserved(doc, shape string) string {
	if shape == "" {
		return doc
	}
	return strings.TrimSpace(doc + "\n\nObserved in earlier results, not guaranteed: " + shape)
}

// shapeHints gives a script that has misread a result the shapes of the tools that it called.
func (s *Session) shapeHints(e *sandbox.Exception, calls []ToolCall) (hints []string) {
	const most = 3
	if e == nil || !slices.Contains([]string{"KeyError", "IndexError", "TypeError", "AttributeError"}, e.Type) {
		return nil
	}
	seen := map[string]bool{}
	for _, call := range slices.Backward(calls) {
		if seen[call.Function] || call.Status != CallSucceeded || len(hints) == most {
			continue
		}
		seen[call.Function] = true
		if of := s.stubs.Named(call.Function); of != nil && s.shapes.text(of) != "" {
			hints = append(hints, fmt.Sprintf("Note: the observed result of %s is %s", call.Function, s.shapes.text(of)))
		}
	}
	return hints
}
