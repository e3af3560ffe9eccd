package checkpoint

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/sandboa/sandboa/internal/py/checkpoint/parts"
	"github.com/sandboa/sandboa/internal/py/object"
)

// graph is a body whose syntax has been checked, and where each of its nodes is.
type graph struct {
	body  []byte
	nodes []node
	// top lists the nodes that are inside no other.
	top         []int32
	sharedCount int32
}

type node struct {
	// start and end are offsets in the body. after is the number of the first node that is not inside this one.
	start, end, after int32
	// base is the number of the first node of its section. For a tagFar it is the number of the node that it stands for.
	base     int32
	identity uint32
	// shared is its place among the nodes that more than a parent refers to, from 1, or else 0.
	shared int32
}

// nodeSize is what one takes, with a part of what the decoder keeps for a shared one.
const nodeSize = 40

// cursor is a position among a node's children.
type cursor struct{ offset, nextNode, base int32 }

var (
	errTruncated = parts.Damaged("a value runs past its end")
	errReference = parts.Damaged("it refers to a value that it does not have")
)

// scanner checks a body's syntax, so that later reading need not.
type scanner struct {
	*graph
	offset int
	starts []int32
	err    error
}

// count reads a number that may be at most limit. After an error it returns 0.
func (s *scanner) count(limit int) int {
	n, size := binary.Uvarint(s.body[s.offset:])
	if size <= 0 || limit < 0 || n > uint64(limit) {
		s.err = errTruncated
		return 0
	}
	s.offset += size
	return int(n)
}

func (s *scanner) skip(n int) {
	if n > len(s.body)-s.offset {
		s.err = errTruncated
		return
	}
	s.offset += n
}

// target reads a reference into a section, and returns the node's number.
func (s *scanner) target(section int) int32 {
	number := int(s.starts[section]) + s.count(len(s.nodes))
	if s.err != nil || number >= len(s.nodes) || s.body[s.nodes[number].start] == tagEntry {
		s.err = errReference
		return 0
	}
	target := s.resolve(int32(number))
	if n := &s.nodes[target]; n.shared == 0 {
		s.sharedCount++
		n.shared = s.sharedCount
	}
	return target
}

func (g *graph) resolve(number int32) int32 {
	if n := &g.nodes[number]; g.body[n.start] == tagFar {
		return n.base
	}
	return number
}

func newGraph(t *thread, body []byte) (*graph, error) {
	type unfinished struct{ node, left int32 }
	var open []unfinished
	s := &scanner{graph: &graph{body: body, nodes: make([]node, 0, min(len(body)/8, 1<<17))}, starts: []int32{0}}
	for maxNodes := sizeLimit(t) / nodeSize; s.offset < len(body); {
		if len(open) == 0 && body[s.offset] == tagSection {
			s.offset, s.starts = s.offset+1, append(s.starts, int32(len(s.nodes)))
			continue
		}
		number := int32(len(s.nodes))
		children := s.scanValue(len(open) == 0)
		switch err := t.Tick(); {
		case err != nil:
			return nil, err
		case s.err != nil:
			return nil, s.err
		case len(s.nodes)+len(s.starts) > maxNodes:
			return nil, tooLarge(t)
		case len(open) > 0:
			open[len(open)-1].left--
		case int(number) < len(s.nodes):
			s.top = append(s.top, number)
		}
		if children > 0 {
			open = append(open, unfinished{number, int32(children)})
		}
		for len(open) > 0 && open[len(open)-1].left == 0 {
			n := &s.nodes[open[len(open)-1].node]
			n.end, n.after, open = int32(s.offset), int32(len(s.nodes)), open[:len(open)-1]
		}
	}
	if len(open) > 0 {
		return nil, errTruncated
	}
	return s.graph, nil
}

// scanValue passes one value's own bytes, and returns how many children follow.
func (s *scanner) scanValue(atTop bool) (children int) {
	n := node{base: s.starts[len(s.starts)-1]}
	hasIdentity := s.body[s.offset] == tagIdentity
	if hasIdentity {
		s.offset++
		n.identity = uint32(s.count(object.MaxIdentity))
	}
	if s.offset == len(s.body) {
		s.err = errTruncated
		return 0
	}
	tag := s.body[s.offset]
	n.start, s.offset = int32(s.offset), s.offset+1
	left, isNode := len(s.body)-s.offset, false
	switch tag {
	case tagNone, tagTrue, tagFalse, tagEllipsis, tagNotImplemented, tagAbsent:
	case tagInt:
		_, size := binary.Varint(s.body[s.offset:])
		s.skip(max(size, 0))
		if size <= 0 {
			s.err = errTruncated
		}
	case tagFloat:
		s.skip(8)
	case tagRef:
		s.target(len(s.starts) - 1)
	case tagFar:
		n.base, isNode = s.target(s.count(len(s.starts)-1)), true
	case tagStr, tagBytes, tagByteArray, tagBigInt:
		s.skip(s.count(left))
		isNode = true
	case tagTuple, tagList, tagDict, tagRecord, tagObject, tagEntry:
		children, isNode = s.count(left), true
		children += s.count(left - children)
		if tag == tagEntry && !atTop {
			s.err = parts.Damaged("an entry is inside a value")
		}
	default:
		s.err = parts.Damaged("a value has an unknown tag")
	}
	if !isNode {
		if hasIdentity {
			s.err = parts.Damaged("a constant has an id")
		}
		return 0
	}
	n.end, n.after = int32(s.offset), int32(len(s.nodes)+1)
	if len(s.nodes) == cap(s.nodes) {
		s.nodes = slices.Grow(s.nodes, len(s.nodes))
	}
	s.nodes = append(s.nodes, n)
	return children
}

func (g *graph) tag(number int32) byte { return g.body[g.nodes[number].start] }

// content returns the bytes of a node that has only those.
func (g *graph) content(n *node) []byte {
	_, size := binary.Uvarint(g.body[n.start+1:])
	return g.body[n.start+1+int32(size) : n.end]
}

// open returns where a node's children start, and how many arguments and how much state it has.
func (g *graph) open(number int32) (at cursor, args, state int) {
	n := &g.nodes[number]
	first, a := binary.Uvarint(g.body[n.start+1:])
	second, b := binary.Uvarint(g.body[int(n.start)+1+a:])
	return cursor{n.start + 1 + int32(a+b), number + 1, n.base}, int(first), int(second)
}

// noNode is the number of a child that is inline.
const noNode = -1

// read returns the next child: the number of a node, or else an inline value.
func (g *graph) read(at *cursor) (number int32, inline value) {
	tag, rest := g.body[at.offset], g.body[at.offset+1:]
	size := 0
	switch number = noNode; tag {
	case tagInt:
		var n int64
		n, size = binary.Varint(rest)
		inline = object.Int64(n)
	case tagFloat:
		inline, size = object.Float(math.Float64frombits(binary.LittleEndian.Uint64(rest))), 8
	case tagRef:
		var n uint64
		n, size = binary.Uvarint(rest)
		number = g.resolve(at.base + int32(n))
	case tagNone:
		inline = object.None
	case tagTrue, tagFalse:
		inline = object.Bool(tag == tagTrue)
	case tagEllipsis:
		inline = object.Ellipsis
	case tagNotImplemented:
		inline = object.NotImplemented
	case tagAbsent:
	default:
		number = at.nextNode
		at.offset, at.nextNode = g.nodes[number].end, g.nodes[number].after
		return g.resolve(number), value{}
	}
	at.offset += 1 + int32(size)
	return number, inline
}
