package regex

import "math"

type nodeKind uint8

const (
	nodeLiteral     nodeKind = iota // text
	nodeClass                       // one character of class
	nodeSequence                    // every child in turn
	nodeAlternation                 // the first child that leads to a match
	nodeCapture                     // the child, recorded as group
	nodeRepeat                      // the child, min to max times
	nodeAtomic                      // the child's first match only
	nodeAnchor                      // the test op
	nodeLook                        // the child ahead or behind, perhaps negated
	nodeReference                   // the text of group, compared under fold
	nodeCondition                   // the first child if group has matched, else the second
)

type greed uint8

const (
	greedy greed = iota
	lazy
	possessive
)

// unbounded is the max of an open repeat. No subject is that long.
const unbounded = math.MaxInt32

// nodeBytes is about what a node and the instructions made from it occupy.
const nodeBytes = 384

// node is a part of a parsed pattern. Flags are already applied.
type node struct {
	kind            nodeKind
	greed           greed
	op              opcode
	fold            folding
	behind, negated bool
	group           int
	min, max        int64
	text            []byte
	class           *charClass
	children        []*node

	// The analyser fills in the rest.

	// shortest and longest bound the characters that the node consumes.
	shortest, longest int64
	// first has the bytes that a match can consume first.
	first byteSet
	// passes has the bytes before which the node can match without consuming.
	passes byteSet
}

// before returns the bytes at which the node can match, if what comes after it can match at follow.
func (n *node) before(follow byteSet) byteSet {
	return n.first.union(n.passes.intersect(follow))
}

func wrap(kind nodeKind, child *node) *node {
	return &node{kind: kind, children: []*node{child}}
}

// sequenceOf joins items, dissolving nested sequences.
func sequenceOf(items []*node) *node {
	flat := make([]*node, 0, len(items))
	for _, item := range items {
		if item.kind == nodeSequence {
			flat = append(flat, item.children...)
		} else {
			flat = append(flat, item)
		}
	}
	if len(flat) == 1 {
		return flat[0]
	}
	return &node{kind: nodeSequence, children: flat}
}

// singleChar returns the class of a node that matches exactly one character, or nil.
func (n *node) singleChar(bytes bool) *charClass {
	if n.kind != nodeLiteral {
		return n.class
	}
	r, size := rune(n.text[0]), 1
	if !bytes {
		r, size = decode(string(n.text[:min(len(n.text), 4)]), 0)
	}
	if size != len(n.text) {
		return nil
	}
	return &charClass{ranges: []charRange{{r, r}}}
}

// alternationOf joins branches. Single characters become one class, so that
// (\w|\d)+ has one way to match and not exponentially many.
func alternationOf(branches []*node, bytes bool) *node {
	if len(branches) == 1 {
		return branches[0]
	}
	merged := new(charClass)
	for _, branch := range branches {
		class := branch.singleChar(bytes)
		if class == nil || class.negated {
			return &node{kind: nodeAlternation, children: branches}
		}
		merged.ranges = append(merged.ranges, class.ranges...)
		merged.categories |= class.categories
	}
	merged.normalise()
	return &node{kind: nodeClass, class: merged}
}
