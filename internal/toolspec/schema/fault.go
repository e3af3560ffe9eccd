package schema

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// Violation says where a value breaks its schema, and how.
type Violation struct {
	Path    string // such as filter.tags[2]; empty for the value itself
	Problem string
}

func (v *Violation) Error() string {
	if v.Path == "" {
		return v.Problem
	}
	return strings.TrimPrefix(v.Path, ".") + ": " + v.Problem
}

// fault is a violation that has no text yet, since most belong to alternatives and are dropped.
// It never changes, so that a remembered one can be used again.
type fault struct {
	// One in a part of the value has inner, and the part's key or else its index.
	inner *fault
	key   rawjson.Value
	index int
	depth int // how many parts deep the innermost is

	// Any other has a problem, or is a value that is simply of another type than those wanted.
	problem func() string
	wanted  Types
	value   rawjson.Value
}

func faultOf(format string, args ...any) *fault {
	return &fault{problem: func() string { return fmt.Sprintf(format, args...) }}
}

func (f *fault) inItem(index int) *fault { return &fault{inner: f, index: index, depth: f.depth + 1} }

func (f *fault) inMember(key rawjson.Value) *fault {
	return &fault{inner: f, key: key, depth: f.depth + 1}
}

func (f *fault) violation() *Violation {
	var path strings.Builder
	for ; f.inner != nil; f = f.inner {
		if f.key != nil {
			path.WriteString("." + clip(f.key.Text()))
		} else {
			path.WriteString("[" + strconv.Itoa(f.index) + "]")
		}
	}
	if f.problem != nil {
		return &Violation{path.String(), f.problem()}
	}
	return &Violation{path.String(), fmt.Sprintf("expected %s, got %s", strings.Join(f.wanted.names(), " or "), clip(f.value))}
}

// clipped is a value as a message shows it.
type clipped rawjson.Value

func (c clipped) String() string { return clip(c) }

// options are an enum's values as a message shows them.
type options []rawjson.Value

func (o options) String() string {
	const most = 20
	var names []string
	for _, value := range o[:min(len(o), most)] {
		names = append(names, clip(value))
	}
	if len(o) > most {
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}

func clip(text []byte) string {
	const most = 60
	if len(text) <= most {
		return string(text)
	}
	return strings.ToValidUTF8(string(text[:most]), "") + "..."
}
