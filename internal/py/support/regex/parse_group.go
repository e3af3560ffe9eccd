package regex

import (
	"strings"
	"unicode"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// group parses what follows an opening parenthesis.
func (p *parser) group(opening bool) (*node, error) {
	if p.nesting == maxNesting {
		return nil, budget.ErrDepth
	}
	if err := p.budget.Enter(); err != nil {
		return nil, err
	}
	p.nesting++
	defer func() {
		p.nesting--
		p.budget.Leave()
	}()

	start := p.pos - 1
	if !p.accept('?') {
		return p.capture(start)
	}
	switch r := p.nextToken(); {
	case r == ':':
		return p.body(nodeSequence, start)
	case r == '>':
		return p.body(nodeAtomic, start)
	case r == '=' || r == '!':
		return p.look(start, false, r == '!')
	case r == '(':
		return p.condition(start)
	case r == '#':
		if !p.skipPast(')') {
			return nil, errorAt(start, "missing ), unterminated comment")
		}
		return nil, nil
	case r == '-' || flagOf(r) != 0:
		p.pos--
		return p.flagGroup(start, opening)
	case r == 'P' || r == '<':
		return p.twoLetterGroup(r, start)
	default:
		return nil, p.unknownExtension(r, start)
	}
}

func (p *parser) twoLetterGroup(first rune, start int) (*node, error) {
	switch second := p.nextToken(); {
	case first == '<' && (second == '=' || second == '!'):
		return p.look(start, true, second == '!')
	case first == 'P' && second == '<':
		return p.namedCapture(start)
	case first == 'P' && second == '=':
		pos := p.pos
		name, err := p.name(')', "group name")
		if err != nil {
			return nil, err
		}
		group, err := p.groupNamed(name, pos)
		if err != nil {
			return nil, err
		}
		return p.reference(group, pos)
	default:
		return nil, p.unknownExtension(second, start)
	}
}

func (p *parser) unknownExtension(last rune, start int) error {
	if last == endOfSource {
		return errorAt(p.pos, "unexpected end of pattern")
	}
	return errorAt(start+1, "unknown extension %s", p.shown(start+1, p.pos))
}

// body parses the rest of a group into the only child of a new node.
func (p *parser) body(kind nodeKind, start int) (*node, error) {
	child, err := p.alternation()
	if err != nil {
		return nil, err
	}
	if kind == nodeSequence && child.kind == nodeSequence {
		return child, p.closeGroup(start)
	}
	return wrap(kind, child), p.closeGroup(start)
}

func (p *parser) closeGroup(start int) error {
	if !p.accept(')') {
		return errorAt(start, "missing ), unterminated subpattern")
	}
	return nil
}

func (p *parser) capture(start int) (*node, error) {
	p.re.groups++
	group := p.re.groups
	p.closed = append(p.closed, false)
	n, err := p.body(nodeCapture, start)
	if err != nil {
		return nil, err
	}
	n.group, p.closed[group] = group, true
	return n, nil
}

func (p *parser) namedCapture(start int) (*node, error) {
	pos := p.pos
	name, err := p.name('>', "group name")
	if err != nil {
		return nil, err
	}
	if err := p.checkGroupName(name, pos); err != nil {
		return nil, err
	}
	group := p.re.groups + 1
	if earlier, taken := p.re.numbers[name]; taken {
		return nil, errorAt(pos, "redefinition of group name %s as group %d; was group %d", quote(name, false), group, earlier)
	}
	if p.re.numbers == nil {
		p.re.numbers = map[string]int{}
	}
	p.re.numbers[name] = group
	p.re.names = append(p.re.names, NamedGroup{name, group})
	return p.capture(start)
}

func (p *parser) groupNamed(name string, pos int) (int, error) {
	if err := p.checkGroupName(name, pos); err != nil {
		return 0, err
	}
	group, ok := p.re.numbers[name]
	if !ok {
		return 0, errorAt(pos, "unknown group name %s", quote(name, false))
	}
	return group, nil
}

func (p *parser) reference(group, pos int) (*node, error) {
	if !p.closed[group] {
		return nil, errorAt(pos, "cannot refer to an open group")
	}
	return &node{kind: nodeReference, group: group, fold: p.folding()}, p.checkUseInLookbehind(group)
}

func (p *parser) checkUseInLookbehind(group int) error {
	switch {
	case p.lookbehindFrom == 0:
		return nil
	case group > p.re.groups || !p.closed[group]:
		return errorAt(p.pos, "cannot refer to an open group")
	case group >= p.lookbehindFrom:
		return errorAt(p.pos, "cannot refer to group defined in the same lookbehind subpattern")
	}
	return nil
}

func (p *parser) look(start int, behind, negated bool) (*node, error) {
	if behind && p.lookbehindFrom == 0 {
		p.lookbehindFrom = p.re.groups + 1
		defer func() { p.lookbehindFrom = 0 }()
	}
	n, err := p.body(nodeLook, start)
	if err != nil {
		return nil, err
	}
	n.behind, n.negated = behind, negated
	return n, nil
}

func (p *parser) condition(start int) (*node, error) {
	group, err := p.conditionGroup()
	if err != nil {
		return nil, err
	}
	if err := p.checkUseInLookbehind(group); err != nil {
		return nil, err
	}
	yes, err := p.sequence(false)
	if err != nil {
		return nil, err
	}
	no := sequenceOf(nil)
	if p.accept('|') {
		if no, err = p.sequence(false); err != nil {
			return nil, err
		}
		if p.peek() == '|' {
			return nil, errorAt(p.pos, "conditional backref with more than two branches")
		}
	}
	return &node{kind: nodeCondition, group: group, children: []*node{yes, no}}, p.closeGroup(start)
}

func (p *parser) conditionGroup() (int, error) {
	pos := p.pos
	name, err := p.name(')', "group name")
	if err != nil {
		return 0, err
	}
	if !isNumber(name) {
		return p.groupNamed(name, pos)
	}
	group, err := groupNumber(name, maxGroups-1, pos)
	if err == nil && group == 0 {
		err = errorAt(pos, "bad group number")
	}
	p.conditions = append(p.conditions, groupUse{group, pos})
	return group, err
}

func flagOf(letter rune) Flags {
	if i := strings.IndexRune("iLmsuxa", letter); i >= 0 {
		return [...]Flags{IgnoreCase, Locale, Multiline, DotAll, Unicode, Verbose, ASCII}[i]
	}
	return 0
}

// flagGroup parses (?flags) or (?on-off:body), from its first flag.
func (p *parser) flagGroup(start int, opening bool) (*node, error) {
	on, err := p.flagLetters(")-:", "missing -, : or )", p.faultInTurningOn)
	if err != nil {
		return nil, err
	}
	var off Flags
	switch p.next() {
	case ')':
		if !opening {
			return nil, errorAt(start, "global flags not at the start of the expression")
		}
		p.flags |= on
		return nil, nil
	case '-':
		if flagOf(p.peek()) == 0 {
			return nil, p.notAFlag("missing flag")
		}
		if off, err = p.flagLetters(":", "missing :", faultInTurningOff); err != nil {
			return nil, err
		}
		p.next()
	}
	if on&off != 0 {
		return nil, errorAt(p.pos-1, "bad inline flags: flag turned on and off")
	}
	outer := p.flags
	defer func() { p.flags = outer }()
	if on&alphabetFlags != 0 {
		p.flags &^= alphabetFlags
	}
	p.flags = (p.flags | on) &^ off
	return p.body(nodeSequence, start)
}

// flagLetters reads flags up to one of enders. fault judges those read so far.
func (p *parser) flagLetters(enders, missing string, fault func(Flags) string) (Flags, error) {
	var flags Flags
	for !strings.ContainsRune(enders, p.peek()) {
		if flagOf(p.peek()) == 0 {
			return 0, p.notAFlag(missing)
		}
		flags |= flagOf(p.next())
		if why := fault(flags); why != "" {
			return 0, errorAt(p.pos, "bad inline flags: %s", why)
		}
	}
	return flags, nil
}

func (p *parser) notAFlag(missing string) error {
	pos := p.pos
	if unicode.IsLetter(p.nextToken()) {
		return errorAt(pos, "unknown flag")
	}
	return errorAt(pos, "%s", missing)
}

func (p *parser) faultInTurningOn(flags Flags) string {
	switch alphabets := flags & alphabetFlags; {
	case !p.bytes && flags&Locale != 0:
		return "cannot use 'L' flag with a str pattern"
	case p.bytes && flags&Unicode != 0:
		return "cannot use 'u' flag with a bytes pattern"
	case alphabets&(alphabets-1) != 0:
		return "flags 'a', 'u' and 'L' are incompatible"
	}
	return ""
}

func faultInTurningOff(flags Flags) string {
	if flags&alphabetFlags != 0 {
		return "cannot turn off flags 'a', 'u' and 'L'"
	}
	return ""
}
