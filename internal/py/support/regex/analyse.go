package regex

import (
	"math"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// endless is where widths saturate.
const endless = 1 << 60

// analyser works out the widths and the first bytes of every node.
type analyser struct {
	budget *budget.Budget
	bytes  bool
	groups []*node
	// readsGroups says that what a group captures can decide whether the pattern matches.
	readsGroups bool
}

func (a *analyser) visit(n *node) error {
	for _, child := range n.children {
		if err := a.visit(child); err != nil {
			return err
		}
	}
	switch n.kind {
	case nodeLiteral:
		for _, c := range n.text {
			if a.bytes || utf8.RuneStart(c) {
				n.shortest++
			}
		}
		n.longest = n.shortest
		n.first.addRange(n.text[0], n.text[0])
	case nodeClass:
		n.shortest, n.longest, n.first = 1, 1, n.class.leads(a.bytes)
	case nodeSequence, nodeAtomic:
		analyseSequence(n)
	case nodeCapture:
		analyseSequence(n)
		a.groups[n.group] = n
	case nodeAlternation, nodeCondition:
		analyseChoice(n)
		a.readsGroups = a.readsGroups || n.kind == nodeCondition
	case nodeRepeat:
		analyseRepeat(n)
	case nodeAnchor:
		n.passes = anchorPasses(n.op)
	case nodeReference:
		group := a.groups[n.group]
		n.shortest, n.longest, n.first, n.passes = group.shortest, group.longest, allBytes, allBytes
		a.readsGroups = true
	case nodeLook:
		if err := analyseLook(n); err != nil {
			return err
		}
	}
	return a.budget.Spend(8)
}

func analyseSequence(n *node) {
	n.passes = allBytes
	for _, child := range n.children {
		n.shortest = min(n.shortest+child.shortest, endless)
		n.longest = min(n.longest+child.longest, endless)
		n.first = n.first.union(n.passes.intersect(child.first))
		n.passes = n.passes.intersect(child.passes)
	}
}

func analyseChoice(n *node) {
	n.shortest = endless
	for _, child := range n.children {
		n.shortest, n.longest = min(n.shortest, child.shortest), max(n.longest, child.longest)
		n.first, n.passes = n.first.union(child.first), n.passes.union(child.passes)
	}
}

func analyseRepeat(n *node) {
	times := func(width, count int64) int64 {
		if width > 0 && (count == maxCount || count > endless/width) {
			return endless
		}
		return width * count
	}
	body := n.children[0]
	n.shortest, n.longest = times(body.shortest, n.min), times(body.longest, n.max)
	n.first, n.passes = body.first, body.passes
	if n.min == 0 {
		n.passes = allBytes
	}
}

func anchorPasses(op opcode) byteSet {
	switch op {
	case opTextEnd:
		return byteSet{}
	case opLineEnd, opLastLineEnd:
		return newlineSet
	default:
		return allBytes
	}
}

func analyseLook(n *node) error {
	body := n.children[0]
	n.passes = allBytes
	switch {
	case n.behind && body.shortest > math.MaxUint32:
		return errorAt(-1, "looks too much behind")
	case n.behind && body.shortest != body.longest:
		return errorAt(-1, "look-behind requires fixed-width pattern")
	case !n.behind && !n.negated:
		n.passes = body.before(allBytes)
	}
	return nil
}
