package regex

import (
	"strings"
	"unicode/utf8"
)

// strategy is how a search finds the places that are worth trying.
type strategy uint8

const (
	byFirstByte  strategy = iota
	atTextStart           // the pattern starts with \A
	atLineStarts          // the pattern starts with a multiline ^
	byPrefix              // the pattern starts with literal
	byRunsEnd             // the pattern starts with a run, and then literal, whose start is no part of it
)

// maxNeedle keeps a search for a literal linear in the subject.
const maxNeedle = 32

// startPlan is what a search knows about where a match can start.
type startPlan struct {
	strategy strategy
	literal  string
	first    *byteTable
	// required is text that every match contains.
	required string
	// run, if the pattern starts with an open repeat of one character, is its test. A
	// match that fails from the start of such a run fails from anywhere in it.
	run      *charTest
	shortest int
}

// spine appends the nodes that every match passes through, in order.
func spine(n *node, out []*node) []*node {
	if n.kind != nodeSequence && n.kind != nodeCapture {
		return append(out, n)
	}
	for _, child := range n.children {
		out = spine(child, out)
	}
	return out
}

func needle(n *node) string { return string(n.text[:min(len(n.text), maxNeedle)]) }

func (e *emitter) planStart(tree *node, readsGroups bool) startPlan {
	plan := startPlan{first: e.startTable(tree.before(allBytes))}
	if !readsGroups {
		// A reference that ignores case, or a group that did not match, makes no promise of length.
		plan.shortest = int(clampCount(tree.shortest))
	}
	items := spine(tree, nil)
	for _, item := range items {
		if item.kind == nodeLiteral && len(item.text) > len(plan.required) {
			plan.required = needle(item)
		}
	}
	for i, item := range items {
		switch {
		case item.kind == nodeAnchor && item.op == opTextStart:
			return startPlan{strategy: atTextStart}
		case item.kind == nodeAnchor && item.op == opLineStart:
			plan.strategy = atLineStarts
		case item.kind == nodeAnchor || item.kind == nodeLook:
		case item.kind == nodeLiteral:
			plan.strategy, plan.literal, plan.required = byPrefix, needle(item), ""
			return plan
		case i == 0 && item.kind == nodeRepeat && item.max == maxCount && !readsGroups:
			e.planRun(&plan, item, items[1:])
			return plan
		default:
			return plan
		}
	}
	return plan
}

func (e *emitter) planRun(plan *startPlan, repeat *node, rest []*node) {
	class := repeat.children[0].singleChar(e.re.bytes)
	if class == nil {
		return
	}
	test := e.test(class)
	plan.run = &test
	if len(rest) > 0 && rest[0].kind == nodeLiteral && !repeat.first.has(rest[0].text[0]) {
		plan.strategy, plan.literal, plan.required = byRunsEnd, needle(rest[0]), ""
	}
}

// search tries each place from pos on where a match can start.
func (m *Matcher) search(pos int) (bool, error) {
	plan, s := &m.re.start, m.text
	if plan.strategy == atTextStart {
		return m.attempt(pos)
	}
	if plan.required != "" && m.index(pos, plan.required) < 0 {
		return false, nil
	}
	for last := len(s) - plan.shortest; pos <= last; {
		start, resume := m.candidate(plan, pos)
		if start < 0 || start > last {
			break
		}
		if found, err := m.attempt(start); found || err != nil {
			return found, err
		}
		if plan.run != nil && plan.strategy != byRunsEnd {
			end, _ := plan.run.run(m.budget, s, start, unbounded)
			m.budget.Owe((end - start) / scannedPerStep)
			resume = max(resume, end)
		}
		for pos = resume; !m.narrow && pos < len(s) && !utf8.RuneStart(s[pos]); pos++ {
		}
	}
	return false, nil
}

// index returns the offset of the first text at or after pos, or -1.
func (m *Matcher) index(pos int, text string) int {
	n := strings.Index(m.text[pos:], text)
	if n < 0 {
		m.budget.Owe((len(m.text) - pos) / scannedPerStep)
		return -1
	}
	m.budget.Owe(n / scannedPerStep)
	return pos + n
}

// candidate returns the first place at or after pos that is worth trying, or
// -1, and where to look next if it fails.
func (m *Matcher) candidate(plan *startPlan, pos int) (start, resume int) {
	s := m.text
	start = pos
	switch plan.strategy {
	case byPrefix:
		start = m.index(pos, plan.literal)
	case atLineStarts:
		if pos > 0 && s[pos-1] != '\n' {
			if start = m.index(pos, "\n"); start >= 0 {
				start++
			}
		}
	case byRunsEnd:
		end := m.index(pos, plan.literal)
		return m.runStart(plan.run, pos, end), end + 1
	default:
		for first := plan.first; uint(start) < uint(len(s)) && !first[s[start]]; {
			start++
		}
		m.budget.Owe((start - pos) / scannedPerStep)
	}
	return start, start + 1
}

// runStart returns where the run of members that ends at end starts, or floor if that is later.
func (m *Matcher) runStart(test *charTest, floor, end int) int {
	s := m.text
	for end > floor {
		if test.table[s[end-1]] {
			end--
			continue
		}
		if m.narrow || test.stepWide(s, previous(s, end)) < 0 || m.budget.Tick() != nil {
			break
		}
		end = previous(s, end)
	}
	return end
}
