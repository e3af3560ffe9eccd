package regex

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/internal/py/support/budget"
)

const (
	endOfSource rune = -1
	maxGroups        = math.MaxInt32 / 2
)

// source reads the characters of a pattern or a template.
type source struct {
	chars []rune
	pos   int
	bytes bool
	// dangling says that the text ended in a lone backslash, which chars leaves out.
	dangling bool
}

func newSource(b *budget.Budget, text string, bytes bool) (source, error) {
	if err := b.Reserve(budget.Product(len(text), 8)); err != nil {
		return source{}, err
	}
	s := source{chars: make([]rune, 0, len(text)), bytes: bytes}
	for i := 0; i < len(text); {
		r, size := rune(text[i]), 1
		if !bytes {
			r, size = decode(text, i)
		}
		s.chars = append(s.chars, r)
		s.dangling = r == '\\' && !s.dangling
		i += size
	}
	if s.dangling {
		s.chars = s.chars[:len(s.chars)-1]
	}
	return s, nil
}

// settle returns the error to report once reading has stopped. A lone final
// backslash outranks any fault that is found on reaching it.
func (s *source) settle(err error) error {
	if s.dangling && s.pos == len(s.chars) {
		return errorAt(s.pos, "bad escape (end of pattern)")
	}
	return err
}

func errorAt(pos int, format string, args ...any) error {
	return &Error{Msg: fmt.Sprintf(format, args...), Pos: pos}
}

func (s *source) peek() rune {
	if s.pos == len(s.chars) {
		return endOfSource
	}
	return s.chars[s.pos]
}

func (s *source) next() rune {
	r := s.peek()
	if r != endOfSource {
		s.pos++
	}
	return r
}

// nextToken is next, but passes over the character that a backslash escapes too.
func (s *source) nextToken() rune {
	r := s.next()
	if r == '\\' {
		s.next()
	}
	return r
}

func (s *source) accept(r rune) bool {
	if s.peek() != r {
		return false
	}
	s.pos++
	return true
}

// acceptRun reads up to limit characters of a kind, and returns how many there were.
func (s *source) acceptRun(limit int, kind func(rune) bool) int {
	n := 0
	for ; n < limit && kind(s.peek()); n++ {
		s.pos++
	}
	return n
}

// skipPast reads through the next unescaped end, and reports whether there is one.
func (s *source) skipPast(end rune) bool {
	for {
		switch s.nextToken() {
		case end:
			return true
		case endOfSource:
			return false
		}
	}
}

func (s *source) since(start int) string { return encode(s.chars[start:s.pos]) }

// shown returns a stretch of the source for a message, in which bytes beyond ASCII are escaped.
func (s *source) shown(start, end int) string {
	if !s.bytes {
		return encode(s.chars[start:end])
	}
	var out []byte
	for _, r := range s.chars[start:end] {
		if r < 0x80 {
			out = append(out, byte(r))
		} else {
			out = fmt.Appendf(out, `\x%02x`, r)
		}
	}
	return string(out)
}

// number returns the value of the digits read since start, or the largest int64.
func (s *source) number(start, base int) int64 {
	n, err := strconv.ParseInt(s.since(start), base, 64)
	if err != nil {
		return math.MaxInt64
	}
	return n
}

// name reads a name and the character that ends it.
func (s *source) name(end rune, what string) (string, error) {
	start := s.pos
	if s.peek() == endOfSource || s.accept(end) {
		return "", errorAt(start, "missing %s", what)
	}
	if !s.skipPast(end) {
		return "", errorAt(start, "missing %c, unterminated name", end)
	}
	return encode(s.chars[start : s.pos-1]), nil
}

func (s *source) checkGroupName(name string, pos int) error {
	if isIdentifier(name) && (!s.bytes || !strings.ContainsFunc(name, func(r rune) bool { return r >= 0x80 })) {
		return nil
	}
	return errorAt(pos, "bad character in group name %s", quote(name, s.bytes))
}

// groupNumber converts digits that name a group, of which there are at most limit.
func groupNumber(digits string, limit, pos int) (int, error) {
	n, err := strconv.Atoi(digits)
	if err != nil || n > limit {
		return 0, errorAt(pos, "invalid group reference %s", strings.TrimLeft(digits, "0"))
	}
	return n, nil
}

// octal finishes an octal escape whose backslash is at start.
func (s *source) octal(start int) (rune, error) {
	s.acceptRun(start+4-s.pos, isOctal)
	value := s.number(start+1, 8)
	if value > 0o377 {
		return 0, errorAt(start, "octal escape value %s outside of range 0-0o377", s.since(start))
	}
	return rune(value), nil
}

// digitsAreOctal follows a backslash and a digit. It reports whether they start
// an octal escape; if not, it has read the rest of a group's number.
func (s *source) digitsAreOctal(first rune) bool {
	if first == '0' {
		return true
	}
	second := s.peek()
	return s.acceptRun(1, isDigit) == 1 && isOctal(first) && isOctal(second) && isOctal(s.peek())
}

// controlEscape returns the character that an escape such as \n stands for.
func controlEscape(letter rune) (rune, bool) {
	i := strings.IndexRune("abtnvfr", letter)
	return '\a' + rune(i), i >= 0
}
