package observed

import (
	"strconv"
	"strings"
)

const maxTextBytes = 1500

// String writes the shape on one line, such as list[{"id": int, "tags"?: list[str]}], where ? marks a key
// that is not always there. A long one loses its deepest levels. It is empty if no result has been seen.
func (s *Shape) String() string {
	s.lock.Lock()
	defer s.lock.Unlock()
	if s.root.kinds == 0 {
		return ""
	}
	for depth := maxDepth; s.text == "" || len(s.text) > maxTextBytes; depth-- {
		s.text = s.root.write(depth)
	}
	return s.text
}

func (n *node) write(depth int) string {
	if n == nil || n.kinds == 0 {
		return "Any"
	}
	var members []string
	for i, name := range [...]string{"str", "int", "float", "bool", "list", "dict", "None"} {
		switch kind := n.kinds & (1 << i); {
		case kind == 0:
		case kind == isList:
			members = append(members, "list["+n.items.write(depth)+"]")
		case kind == isDict && depth > 0 && n.fields != nil:
			members = append(members, n.writeDict(depth-1))
		default:
			members = append(members, name)
		}
	}
	return strings.Join(members, " | ")
}

func (n *node) writeDict(depth int) string {
	if n.keyedByData() {
		return "dict[str, " + n.merged().write(depth) + "]"
	}
	var members []string
	more, size := n.partial, 0
	for _, f := range n.fields {
		if f.key == "" || depth == 0 && size > maxTextBytes*3/4 {
			more = true
			continue
		}
		member := strconv.Quote(f.key)
		if f.seen < n.dicts {
			member += "?"
		}
		member += ": " + f.write(depth)
		members, size = append(members, member), size+len(member)+len(", ")
	}
	if more {
		members = append(members, "...")
	}
	return "{" + strings.Join(members, ", ") + "}"
}
