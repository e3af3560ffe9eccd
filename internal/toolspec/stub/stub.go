// Package stub presents tools as Python functions: their identifiers, their
// parameters, and the typed stubs that the prompt lists.
package stub

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/sandboa/sandboa/internal/toolspec/schema"
	"github.com/sandboa/sandboa/internal/toolspec/search"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

// Stub is a tool as Python sees it. The Function's Call is left unset.
type Stub struct {
	Tool     *tool.Tool
	Function sandbox.Function
	// Alias is the qualified name, where the function has the bare one.
	Alias string
	// Help is the function's Doc followed by the types that it names, and its source's instructions.
	Help string
	// Untyped reports that the output schema, if there is one, does not say what a result holds.
	Untyped bool

	input *schema.Schema
}

// Set is the stubs of some tools, sorted by name, so that the same tools always give the same text.
type Set struct {
	Stubs     []Stub
	types     []string
	typeIndex map[string]int // into types, by name
	reserved  func(name string) bool
	// Guided has the tools whose sources give instructions, those that scripts cannot call included.
	Guided []*tool.Tool

	indexOnce sync.Once
	index     *search.Index
	// subsets are the latest that Only has made, since the rules seldom change their verdicts.
	subsetsLock sync.Mutex
	subsets     []*Set
}

// New makes the stubs of those tools that allow [tool.Sandbox]. All must have
// passed their Check. No tool takes a name that is reserved, or that names has given to another.
func New(tools []*tool.Tool, names *Names, reserved func(name string) bool) (*Set, error) {
	if err := CheckDistinct(tools); err != nil {
		return nil, err
	}
	tools = slices.SortedFunc(slices.Values(tools), func(a, b *tool.Tool) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Source, b.Source))
	})
	var stubs []Stub
	for i, naming := range names.inPython(tools, reserved) {
		if tools[i].Allows(tool.Sandbox) {
			stubs = append(stubs, Stub{Tool: tools[i], Function: sandbox.Function{Name: naming.Name}, Alias: naming.Alias})
		}
	}
	set, err := newSet(stubs, reserved)
	if err == nil {
		set.Guided = slices.DeleteFunc(tools, func(t *tool.Tool) bool { return t.SourceInstructions == "" })
	}
	return set, err
}

// Only returns the stubs of the tools that keep accepts, under the same names, and with no trace of the others' types.
func (s *Set) Only(keep func(*tool.Tool) bool) *Set {
	kept := slices.DeleteFunc(slices.Clone(s.Stubs), func(stub Stub) bool { return !keep(stub.Tool) })
	if len(kept) == len(s.Stubs) {
		return s
	}
	s.subsetsLock.Lock()
	defer s.subsetsLock.Unlock()
	for _, subset := range s.subsets {
		if slices.EqualFunc(subset.Stubs, kept, func(a, b Stub) bool { return a.Tool == b.Tool }) {
			return subset
		}
	}
	subset, _ := newSet(kept, s.reserved) // these schemas have been read before
	s.subsets = append([]*Set{subset}, s.subsets[:min(len(s.subsets), 1)]...)
	return subset
}

// newSet completes stubs whose functions have only their names.
func newSet(stubs []Stub, reserved func(name string) bool) (*Set, error) {
	types := newTypeWriter(reserved)
	for _, stub := range stubs {
		types.taken[stub.Function.Name] = true
	}
	for i, stub := range stubs {
		var err error
		if stubs[i].input, err = schema.Parse(stub.Tool.InputSchema); err == nil {
			stubs[i].Function, err = newFunction(stubs[i], types)
		}
		if err != nil {
			return nil, fmt.Errorf("tool %q: %w", stub.Tool.Name, err)
		}
	}
	set := &Set{Stubs: stubs, types: types.definitions, typeIndex: types.index, reserved: reserved}
	instructions := map[string]string{}
	for i, stub := range stubs {
		if source := stub.Tool.Source; instructions[source] == "" {
			instructions[source] = Instructions([]*tool.Tool{stub.Tool}, "", 2*maxInstructionChars)
		}
		help := strings.TrimSpace(stub.Function.Doc + "\n\n" + strings.Join(set.typesOf(stub), "\n"))
		stubs[i].Help = strings.TrimSpace(help + "\n\n" + instructions[stub.Tool.Source])
		stubs[i].Untyped = isVague(stub.Function.Signature)
	}
	return set, nil
}

// isVague reports whether a signature's result is Any, or containers of Any.
func isVague(signature string) bool {
	result := strings.TrimRight(strings.TrimSuffix(signature, " | None"), "]")
	return strings.HasSuffix(result, " Any") || strings.HasSuffix(result, "[Any")
}

// Named returns the stub whose function has a name, or nil.
func (s *Set) Named(name string) *Stub {
	for i := range s.Stubs {
		if stub := &s.Stubs[i]; stub.Function.Name == name || stub.Alias == name {
			return stub
		}
	}
	return nil
}

// Input returns the schema of the arguments of the function that has a name, or nil.
func (s *Set) Input(name string) *schema.Schema {
	if stub := s.Named(name); stub != nil {
		return stub.input
	}
	return nil
}

// Source returns the stubs as Python source.
func (s *Set) Source() string { return render(s.types, s.Stubs) }

func render(types []string, stubs []Stub) string {
	blocks := slices.Clone(types)
	for _, stub := range stubs {
		body := " ...\n"
		if stub.Function.Doc != "" {
			body = "\n" + docstring(stub.Function.Doc)
		}
		blocks = append(blocks, "async def "+stub.Function.Signature+":"+body)
	}
	return strings.Join(blocks, "\n")
}

// doc gives the summary and the result. The rest is added only if the model is not sent the tool's own definition.
func doc(t *tool.Tool, function sandbox.Function, properties []schema.Property, output *schema.Schema) string {
	parsed := parseDescription(t.Description)
	sections := parsed.paragraphs
	if t.Allows(tool.Direct) {
		sections = sections[:min(1, len(sections))]
	} else {
		var args string
		for i, property := range properties {
			if text := describe(property.Schema); text != "" {
				args += "\n    " + function.Params[i].Name + ": " + text
			}
		}
		if args != "" {
			sections = append(sections, "Args:"+args)
		}
	}
	if function.Name != t.Name && function.Name != t.Source+"_"+t.Name {
		sections = append(sections, "This is the tool "+oneLine(t.Name)+".")
	}
	if returns := cmp.Or(parsed.returns, describe(output)); returns != "" {
		sections = append(sections, "Returns: "+returns)
	}
	return strings.Join(sections, "\n\n")
}
