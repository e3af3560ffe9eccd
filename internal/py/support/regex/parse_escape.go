package regex

import (
	"fmt"
	"strings"
	"unicode"
)

// escape parses what follows a backslash outside a set.
func (p *parser) escape() (*node, error) {
	start := p.pos - 1
	letter := p.next()
	switch {
	case letter == 'A':
		return &node{kind: nodeAnchor, op: opTextStart}, nil
	case letter == 'Z' || letter == 'z':
		return &node{kind: nodeAnchor, op: opTextEnd}, nil
	case letter == 'b' || letter == 'B':
		boundary := anchor(p.wide(), opWideBoundary, opBoundary)
		boundary.negated = letter == 'B'
		return boundary, nil
	case strings.ContainsRune(categoryLetters, letter):
		class := new(charClass)
		class.addCategory(letter, p.wide())
		return &node{kind: nodeClass, class: class}, nil
	case isDigit(letter) && !p.digitsAreOctal(letter):
		group, err := groupNumber(p.since(start+1), p.re.groups, start+1)
		if err != nil {
			return nil, err
		}
		return p.reference(group, start)
	}
	r, err := p.escapedChar(letter, start)
	if err != nil {
		return nil, err
	}
	return p.literal(r), nil
}

// escapedChar finishes an escape that stands for one character.
func (p *parser) escapedChar(letter rune, start int) (rune, error) {
	if r, ok := controlEscape(letter); ok {
		return r, nil
	}
	switch {
	case letter == 'x':
		return p.hexEscape(2, start)
	case letter == 'u' && !p.bytes:
		return p.hexEscape(4, start)
	case letter == 'U' && !p.bytes:
		return p.hexEscape(8, start)
	case letter == 'N' && !p.bytes:
		return p.namedEscape(start)
	case isOctal(letter):
		return p.octal(start)
	case isDigit(letter) || isASCIILetter(letter):
		return 0, errorAt(start, "bad escape %s", p.since(start))
	}
	return letter, nil
}

func (p *parser) hexEscape(length, start int) (rune, error) {
	if p.acceptRun(length, isHex) < length {
		return 0, errorAt(start, "incomplete escape %s", p.since(start))
	}
	value := p.number(start+2, 16)
	if value > unicode.MaxRune {
		return 0, errorAt(start, "bad escape %s", p.since(start))
	}
	return rune(value), nil
}

func (p *parser) namedEscape(start int) (rune, error) {
	if !p.accept('{') {
		return 0, errorAt(p.pos, "missing {")
	}
	name, err := p.name('}', "character name")
	if err != nil {
		return 0, err
	}
	if p.lookupName != nil {
		if r, ok := p.lookupName(name); ok {
			return r, p.budget.Poll()
		}
	}
	return 0, errorAt(start, "undefined character name %s", quote(name, false))
}

// setMember is a character of a set, or the letter of a category.
type setMember struct {
	char       rune
	isCategory bool
	// start and length place the member's first character, with the next if that is a backslash.
	start, length int
}

// set parses what follows an opening bracket.
func (p *parser) set() (*node, error) {
	start := p.pos - 1
	if p.peek() == '[' {
		p.warn("nested set", p.pos)
	}
	negated := p.accept('^')
	class := new(charClass)
	for first := true; first || !p.accept(']'); first = false {
		if !first {
			p.warnOfOperator()
		}
		held := len(class.ranges)
		if err := p.setItem(class, start); err != nil {
			return nil, err
		}
		if err := p.budget.Reserve((len(class.ranges) - held) * rangeBytes); err != nil {
			return nil, err
		}
	}
	class.normalise()
	if negated {
		class.negate()
	}
	return &node{kind: nodeClass, class: class}, nil
}

// setItem adds one member or one range to a class.
func (p *parser) setItem(class *charClass, setStart int) error {
	lo, err := p.setMember(setStart)
	if err != nil {
		return err
	}
	hi := lo
	if p.peek() == '-' && (p.pos+1 == len(p.chars) || p.chars[p.pos+1] != ']') {
		p.warnOfOperator()
		p.pos++
		if hi, err = p.setMember(setStart); err != nil {
			return err
		}
		if lo.isCategory || hi.isCategory || hi.char < lo.char {
			return p.badRange(lo, hi)
		}
	}
	if lo.isCategory {
		class.addCategory(lo.char, p.wide())
		return nil
	}
	fold := p.folding()
	class.addFolded(lo.char, hi.char, fold)
	if fold == foldUnicode && lo.char != hi.char {
		return p.budget.Spend(len(unicode.CaseRanges) + int(min(hi.char-lo.char, 4096)))
	}
	return p.budget.Spend(4)
}

func (p *parser) badRange(lo, hi setMember) error {
	return errorAt(p.pos-lo.length-1-hi.length, "bad character range %s-%s",
		p.shown(lo.start, lo.start+lo.length), p.shown(hi.start, hi.start+hi.length))
}

func (p *parser) setMember(setStart int) (member setMember, err error) {
	member = setMember{start: p.pos, length: 1}
	switch member.char = p.next(); member.char {
	case endOfSource:
		err = errorAt(setStart, "unterminated character set")
	case '\\':
		member.char, member.length = p.next(), 2
		if member.isCategory = strings.ContainsRune(categoryLetters, member.char); !member.isCategory {
			member.char, err = p.escapedChar(member.char, member.start)
		}
	}
	return member, err
}

// warnOfOperator warns of a doubled character that may become a set operator.
func (p *parser) warnOfOperator() {
	i := strings.IndexRune("-&~|", p.peek())
	if i >= 0 && p.pos+1 < len(p.chars) && p.chars[p.pos+1] == p.peek() {
		p.warn("set "+[...]string{"difference", "intersection", "symmetric difference", "union"}[i], p.pos)
	}
}

func (p *parser) warn(what string, pos int) {
	const maxWarnings = 100
	if len(p.re.warnings) < maxWarnings {
		p.re.warnings = append(p.re.warnings, fmt.Sprintf("Possible %s at position %d", what, pos))
	}
}
