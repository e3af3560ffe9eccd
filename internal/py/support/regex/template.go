package regex

import "github.com/sandboa/sandboa/internal/py/support/budget"

// Piece is a part of a replacement template: literal text, then the text of a group.
type Piece struct {
	Text string
	// Group is -1 in the last piece, and only there.
	Group int
}

// ParseTemplate parses a replacement such as `\1-\g<name>`, which is raw bytes
// or UTF-8. It fails with an *Error or an error of the budget.
func (re *Regexp) ParseTemplate(b *budget.Budget, template string, bytes bool) ([]Piece, error) {
	defer b.ReleaseTo(b.Reserved())
	s, err := newSource(b, template, bytes)
	if err != nil {
		return nil, err
	}
	var pieces []Piece
	var text []byte
	for r := s.next(); r != endOfSource; r = s.next() {
		if r != '\\' {
			text = appendChar(text, r, bytes)
			continue
		}
		var group int
		if text, group, err = re.templateEscape(&s, text); err != nil {
			return nil, s.settle(err)
		}
		if err := b.Reserve(64); err != nil {
			return nil, err
		}
		if group >= 0 {
			pieces = append(pieces, Piece{string(text), group})
			text = text[:0]
		}
	}
	return append(pieces, Piece{string(text), -1}), s.settle(nil)
}

// templateEscape reads what follows a backslash. It extends text, or returns a group's number.
func (re *Regexp) templateEscape(s *source, text []byte) (_ []byte, group int, err error) {
	start := s.pos - 1
	letter := s.next()
	char, isControl := controlEscape(letter)
	switch {
	case isControl:
	case letter == 'g':
		group, err = re.templateGroup(s)
		return text, group, err
	case isDigit(letter) && s.digitsAreOctal(letter):
		char, err = s.octal(start)
	case isDigit(letter):
		group, err = groupNumber(s.since(start+1), re.groups, start+1)
		return text, group, err
	case isASCIILetter(letter):
		err = errorAt(start, "bad escape %s", s.since(start))
	case letter == '\\':
		char = letter
	default:
		text, char = append(text, '\\'), letter
	}
	return appendChar(text, char, s.bytes), -1, err
}

func (re *Regexp) templateGroup(s *source) (int, error) {
	if !s.accept('<') {
		return 0, errorAt(s.pos, "missing <")
	}
	pos := s.pos
	name, err := s.name('>', "group name")
	if err != nil {
		return 0, err
	}
	if isNumber(name) {
		return groupNumber(name, re.groups, pos)
	}
	if err := s.checkGroupName(name, pos); err != nil {
		return 0, err
	}
	group, ok := re.numbers[name]
	if !ok {
		return 0, &Error{Kind: IndexError, Msg: "unknown group name " + quote(name, false), Pos: -1}
	}
	return group, nil
}
