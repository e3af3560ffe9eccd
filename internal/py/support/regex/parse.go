package regex

import (
	"math"
	"strings"
	"unicode"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

const (
	// maxNesting bounds the recursion of every pass over the tree.
	maxNesting = 1000
	// maxCount is the least count that a repeat refuses.
	maxCount = math.MaxUint32
)

type parser struct {
	source
	budget     *budget.Budget
	re         *Regexp
	lookupName func(string) (rune, bool)
	// flags are those in force at pos.
	flags   Flags
	nesting int
	// closed tells, by number, which groups have ended.
	closed []bool
	// lookbehindFrom is the number of the first group of the outermost open lookbehind, or 0.
	lookbehindFrom int
	// conditions may name groups that come later, so they are checked at the end.
	conditions []groupUse
}

type groupUse struct{ group, pos int }

// parse returns the tree of a pattern, and records its groups, flags and warnings in re.
func parse(b *budget.Budget, re *Regexp, pattern string, options Options) (*node, error) {
	text, err := newSource(b, pattern, options.Bytes)
	if err != nil {
		return nil, err
	}
	p := parser{source: text, budget: b, re: re, lookupName: options.LookupName, flags: options.Flags, closed: []bool{false}}
	tree, err := p.alternation()
	if err = p.settle(err); err != nil {
		return nil, err
	}
	if re.flags, err = finalFlags(p.flags, p.bytes); err != nil {
		return nil, err
	}
	if p.peek() != endOfSource {
		return nil, errorAt(p.pos, "unbalanced parenthesis")
	}
	for _, use := range p.conditions {
		if use.group > re.groups {
			return nil, errorAt(use.pos, "invalid group reference %d", use.group)
		}
	}
	return tree, nil
}

func finalFlags(flags Flags, bytes bool) (Flags, error) {
	var fault string
	switch {
	case bytes && flags&Unicode != 0:
		fault = "cannot use UNICODE flag with a bytes pattern"
	case !bytes && flags&Locale != 0:
		fault = "cannot use LOCALE flag with a str pattern"
	case flags&ASCII != 0 && flags&Locale != 0:
		fault = "ASCII and LOCALE flags are incompatible"
	case flags&ASCII != 0 && flags&Unicode != 0:
		fault = "ASCII and UNICODE flags are incompatible"
	case !bytes && flags&ASCII == 0:
		return flags | Unicode, nil
	default:
		return flags, nil
	}
	return 0, &Error{Kind: ValueError, Msg: fault, Pos: -1}
}

// wide reports whether classes and cases follow Unicode here.
func (p *parser) wide() bool { return !p.bytes && p.flags&ASCII == 0 }

func (p *parser) folding() folding {
	switch {
	case p.flags&IgnoreCase == 0:
		return foldNone
	case p.wide():
		return foldUnicode
	}
	return foldASCII
}

func (p *parser) alternation() (*node, error) {
	var branches []*node
	for {
		branch, err := p.sequence(p.nesting == 0 && len(branches) == 0)
		if err != nil {
			return nil, err
		}
		branches = append(branches, branch)
		more := p.accept('|')
		if branch.class != nil && (more || len(branches) > 1) {
			// Merging classes copies and sorts them.
			if err := p.budget.Reserve(len(branch.class.ranges) * rangeBytes); err != nil {
				return nil, err
			}
		}
		if !more {
			return alternationOf(branches, p.bytes), nil
		}
	}
}

// sequence parses up to a bar, a closing parenthesis or the end. opening says
// that it starts the pattern.
func (p *parser) sequence(opening bool) (*node, error) {
	if err := p.budget.Reserve(nodeBytes); err != nil {
		return nil, err
	}
	var items []*node
	for {
		if err := p.budget.Spend(4); err != nil {
			return nil, err
		}
		var err error
		switch r := p.peek(); {
		case r == endOfSource || r == '|' || r == ')':
			return sequenceOf(items), p.spendOnJoining(items)
		case p.flags&Verbose != 0 && r == '#':
			p.skipPast('\n')
		case p.flags&Verbose != 0 && (r == ' ' || '\t' <= r && r <= '\r'):
			p.pos++
		case strings.ContainsRune("*+?{", r):
			items, err = p.quantifier(items)
		default:
			var item *node
			if item, err = p.atom(opening && len(items) == 0); item != nil && err == nil {
				items, err = p.appendItem(items, item)
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

// spendOnJoining pays for what is copied again at each level of nesting.
func (p *parser) spendOnJoining(items []*node) error {
	for _, item := range items {
		p.budget.Owe(len(item.children))
	}
	return p.budget.Tick()
}

func (p *parser) appendItem(items []*node, item *node) ([]*node, error) {
	if last := len(items) - 1; last >= 0 && item.kind == nodeLiteral && items[last].kind == nodeLiteral {
		items[last].text = append(items[last].text, item.text...)
		return items, nil
	}
	return append(items, item), p.budget.Reserve(nodeBytes)
}

// atom parses one item. It returns nil for a comment or global flags.
func (p *parser) atom(opening bool) (*node, error) {
	switch r := p.next(); r {
	case '(':
		return p.group(opening)
	case '[':
		return p.set()
	case '\\':
		return p.escape()
	case '.':
		class := &charClass{ranges: []charRange{{0, unicode.MaxRune}}}
		if p.flags&DotAll == 0 {
			class.ranges = []charRange{{0, '\n' - 1}, {'\n' + 1, unicode.MaxRune}}
		}
		return &node{kind: nodeClass, class: class}, nil
	case '^':
		return anchor(p.flags&Multiline != 0, opLineStart, opTextStart), nil
	case '$':
		return anchor(p.flags&Multiline != 0, opLineEnd, opLastLineEnd), nil
	default:
		return p.literal(r), nil
	}
}

func anchor(condition bool, then, otherwise opcode) *node {
	if condition {
		return &node{kind: nodeAnchor, op: then}
	}
	return &node{kind: nodeAnchor, op: otherwise}
}

func (p *parser) literal(r rune) *node {
	if fold := p.folding(); fold != foldNone {
		class := new(charClass)
		if class.addFolded(r, r, fold); len(class.ranges) > 1 {
			class.normalise()
			return &node{kind: nodeClass, class: class}
		}
	}
	return &node{kind: nodeLiteral, text: appendChar(nil, r, p.bytes)}
}

// quantifier applies a quantifier to the last item, or appends a brace that starts none.
func (p *parser) quantifier(items []*node) ([]*node, error) {
	start := p.pos
	repeat := &node{kind: nodeRepeat, max: maxCount}
	switch p.next() {
	case '+':
		repeat.min = 1
	case '?':
		repeat.max = 1
	case '{':
		found, err := p.counts(repeat)
		if err != nil {
			return nil, err
		}
		if !found {
			p.pos = start + 1
			return p.appendItem(items, p.literal('{'))
		}
	}
	if len(items) == 0 || items[len(items)-1].kind == nodeAnchor {
		return nil, errorAt(start, "nothing to repeat")
	}
	items, operand := p.popOperand(items)
	if operand.kind == nodeRepeat {
		return nil, errorAt(start, "multiple repeat")
	}
	if p.accept('?') {
		repeat.greed = lazy
	} else if p.accept('+') {
		repeat.greed = possessive
	}
	repeat.children = []*node{sequenceOf([]*node{operand})}
	return append(items, repeat), p.budget.Reserve(2 * nodeBytes)
}

// popOperand removes the last item, or the last character if that is a literal.
func (p *parser) popOperand(items []*node) (rest []*node, operand *node) {
	last := items[len(items)-1]
	if last.kind == nodeLiteral {
		cut := len(last.text) - 1
		for !p.bytes && cut > 0 && last.text[cut]&0xC0 == 0x80 {
			cut--
		}
		if cut > 0 {
			operand = &node{kind: nodeLiteral, text: last.text[cut:]}
			last.text = last.text[:cut:cut]
			return items, operand
		}
	}
	return items[:len(items)-1], last
}

// counts parses what follows a brace, and reports whether it is a quantifier.
func (p *parser) counts(repeat *node) (bool, error) {
	start := p.pos
	tooLarge := false
	count := func(absent int64) int64 {
		from := p.pos
		if p.acceptRun(math.MaxInt, isDigit) == 0 {
			return absent
		}
		n := p.number(from, 10)
		tooLarge = tooLarge || n >= maxCount
		return n
	}
	repeat.min = count(0)
	repeat.max = repeat.min
	if p.accept(',') {
		repeat.max = count(maxCount)
	}
	switch {
	case p.pos == start || !p.accept('}'):
		return false, nil
	case tooLarge:
		return false, &Error{Kind: OverflowError, Msg: "the repetition number is too large", Pos: -1}
	case repeat.max < repeat.min:
		return false, errorAt(start, "min repeat greater than max repeat")
	}
	return true, nil
}
