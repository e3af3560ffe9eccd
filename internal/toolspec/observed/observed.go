// Package observed learns the shape of a tool's results from the results themselves: their
// keys and types, but no value, and not the keys of a map that is keyed by data.
package observed

import (
	"slices"
	"sync"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// These bound the work and the memory that one tool's shape takes.
const (
	maxResults      = 32
	maxLearnedBytes = 8 << 20 // no larger call is read, and no further one after so many
	maxVisits       = 5000    // in one result
	maxNodes        = 600
	maxDepth        = 7
	maxItems        = 25
	maxFields       = 120
)

// Shape is what a tool's results have had in them. The zero value has seen none. It is safe for concurrent use.
type Shape struct {
	lock           sync.Mutex
	root           node
	results, bytes int
	nodes          int
	text           string // empty if it must be written again
}

type kinds uint8

const (
	isString kinds = 1 << iota
	isInt
	isFloat
	isBool
	isList
	isDict
	isNull
)

// node is all the values that were seen at one place.
type node struct {
	kinds  kinds
	items  *node
	dicts  int
	fields []*field
	// crowded is set if a dict had more keys than a record would, and partial if some were left out for lack of room.
	crowded, partial bool
}

type field struct {
	node
	key      string // empty for all those that are plainly data
	seen     int    // in so many dicts
	result   int    // the latest that had it
	repeated bool   // two dicts of one result had it
}

type learner struct {
	*Shape
	index  rawjson.Index
	visits int
	given  map[string]bool // the strings among the call's arguments
}

// Learn adds the result of a call.
func (s *Shape) Learn(arguments, result []byte) {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.results == maxResults || s.bytes > maxLearnedBytes || len(arguments)+len(result) > maxLearnedBytes {
		return
	}
	s.results, s.bytes, s.text = s.results+1, s.bytes+len(arguments)+len(result), ""
	value, err := rawjson.Parse(result)
	if err != nil {
		return
	}
	l := &learner{Shape: s, index: rawjson.NewIndex(value), given: map[string]bool{}}
	if given, err := rawjson.Parse(arguments); err == nil && value.Kind() >= rawjson.Array {
		rawjson.MapStrings(given, func(text string) string {
			if len(l.given) < maxVisits && looksLikeField(text) {
				l.given[text] = true
			}
			return ""
		})
	}
	l.add(&s.root, value, 0)
}

func (l *learner) add(n *node, value rawjson.Value, depth int) {
	l.visits++
	kind := kindOf(value)
	n.kinds |= kind
	switch {
	case depth == maxDepth:
	case kind == isList:
		count := 0
		for item := range l.index.Items(value) {
			if count == maxItems || l.visits > maxVisits {
				break
			}
			if n.items == nil {
				n.items, l.nodes = new(node), l.nodes+1
			}
			l.add(n.items, item, depth+1)
			count++
		}
	case kind == isDict:
		l.addMembers(n, value, depth)
	}
}

func (l *learner) addMembers(n *node, dict rawjson.Value, depth int) {
	n.dicts++
	count := 0
	for key, member := range l.index.Members(dict) {
		count++
		if count > maxFields {
			n.crowded = true
			return
		}
		name := string(key.Text())
		if !looksLikeField(name) || l.given[name] && !isFieldWord(name) {
			name = ""
		}
		i := slices.IndexFunc(n.fields, func(f *field) bool { return f.key == name })
		if i < 0 && (l.nodes >= maxNodes || len(n.fields) == maxFields) {
			n.partial = true
			continue
		}
		if i < 0 {
			i, n.fields, l.nodes = len(n.fields), append(n.fields, &field{key: name}), l.nodes+1
		}
		f := n.fields[i]
		f.seen, f.repeated, f.result = f.seen+1, f.repeated || f.result == l.results, l.results
		if l.visits > maxVisits {
			f.kinds |= kindOf(member)
		} else {
			l.add(&f.node, member, depth+1)
		}
	}
}

func kindOf(value rawjson.Value) kinds {
	if value.IsIntLiteral() {
		return isInt
	}
	return [...]kinds{
		rawjson.Null: isNull, rawjson.Bool: isBool, rawjson.Number: isFloat,
		rawjson.String: isString, rawjson.Array: isList, rawjson.Object: isDict,
	}[value.Kind()]
}
