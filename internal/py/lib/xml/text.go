package xml

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sandboa/sandboa/internal/py/object"
)

func skipSpace(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\n' || s[0] == '\t' || s[0] == '\r') {
		s = s[1:]
	}
	return s
}

func isCharacter(r rune) bool {
	return r >= ' ' && r <= unicode.MaxRune && !object.IsSurrogate(r) && r|1 != 0xFFFF || r == '\n' || r == '\t' || r == '\r'
}

func isNameStart(r rune) bool {
	if r < 0x80 {
		return r == '_' || uint32(r|0x20-'a') < 26
	}
	return unicode.IsLetter(r) && r != 0xAA && r != 0xB5 && r != 0xBA
}

func isNamePart(r rune) bool {
	return isNameStart(r) || r == '-' || r == '.' || r == 0xB7 || unicode.IsDigit(r) || r > 0xFF && unicode.IsMark(r)
}

// cutName splits off a name, which has at most one colon, and must be followed by something.
func cutName(s string) (name, rest string, err error) {
	start := 0
	for i, r := range object.Runes(s) {
		switch {
		case isNameStart(r), i > start && isNamePart(r):
		case r == ':' && start == 0 && i > 0:
			start = i + 1
		case i == start:
			return "", "", fail(invalidToken, s[i:])
		default:
			return s[:i], s[i:], nil
		}
	}
	return "", "", errUnfinished
}

// checkCharacters refuses what XML does not allow in the first n bytes of s.
func checkCharacters(s string, n int) error {
	for i := range n {
		if c := s[i]; c < ' ' || c == 0xED || c == 0xEF {
			if r, _ := object.DecodeRune(s[i:]); !isCharacter(r) {
				return fail(invalidToken, s[i:])
			}
		}
	}
	return nil
}

// cutUntil splits s around a closer.
func cutUntil(s, closer string) (content, rest string, err error) {
	content, rest, found := strings.Cut(s, closer)
	if err = checkCharacters(s, len(content)); err == nil && !found {
		err = errUnfinished
	}
	return content, rest, err
}

// outside reads text before or after the root, where only space may be.
func (p *parser) outside(s string, last bool) (string, error) {
	if rest := skipSpace(s); len(rest) < len(s) {
		return rest, nil
	}
	rest := strings.TrimLeftFunc(s, func(r rune) bool { return isNamePart(r) || r == ':' })
	switch {
	case rest == "" && !last:
		return "", errUnfinished
	case rest == s && !strings.Contains(`"'[](),|>`, s[:1]), rest != s && rest != "" && !strings.Contains(" \n\t>),[|%+*?", rest[:1]):
		return "", fail(invalidToken, rest)
	case p.ended:
		return "", fail(junk, s)
	}
	return "", fail(syntaxError, s)
}

func (p *parser) characters(s string, last bool) (string, error) {
	n := 0
	for n < len(s) && s[n] != '<' && s[n] != '&' {
		n++
	}
	if i := strings.Index(s[:n], "]]>"); i >= 0 {
		return "", fail(invalidToken, s[i+2:])
	}
	if n == len(s) && !last { // the next piece could complete a "]]>"
		if n = len(strings.TrimSuffix(strings.TrimSuffix(s, "]"), "]")); n == 0 {
			return "", errUnfinished
		}
	}
	if err := checkCharacters(s, n); err != nil {
		return "", err
	}
	return s[n:], p.data(s[:n])
}

var predefined = map[string]string{"amp": "&", "lt": "<", "gt": ">", "quot": `"`, "apos": "'"}

// cutReference reads &...; and returns the character that it means, or else the name of its entity.
func cutReference(s string) (character, name, rest string, err error) {
	number, numbered := strings.CutPrefix(s, "&#")
	if !numbered {
		if name, rest, err = cutName(s[1:]); err != nil {
			return "", "", "", err
		} else if rest[0] != ';' {
			return "", "", "", unexpected(rest)
		}
		return predefined[name], name, rest[1:], nil
	}
	base, digits := 10, "0123456789"
	if strings.HasPrefix(number, "x") {
		base, digits, number = 16, "0123456789abcdefABCDEF", number[1:]
	}
	if rest = strings.TrimLeft(number, digits); len(rest) == len(number) || !strings.HasPrefix(rest, ";") {
		return "", "", "", unexpected(rest)
	}
	r, err := strconv.ParseInt(number[:len(number)-len(rest)], base, 32)
	if err != nil || !isCharacter(rune(r)) {
		return "", "", "", fail(badCharacterNumber, s)
	}
	return string(rune(r)), "", rest[1:], nil
}

// Like expat, we let a document grow a hundredfold, or to 8 MB if that is more.
const (
	freeExpansion = 8 << 20
	maxExpansion  = 100
)

// expand reads the text of an entity that is referred to at the start of s, where any fault in it is placed.
func (p *parser) expand(name, s string, read func(text string) error) error {
	text, internal := object.As[*object.Str](p.entities.GetName(name))
	switch {
	case !internal:
		return fail(undefinedEntity, s)
	case slices.Contains(p.expanding, name):
		return fail(recursiveEntity, s)
	}
	if p.expanded += len(text.String()) + 1; p.expanded > max(freeExpansion, maxExpansion*p.fed) {
		return fail(amplified, s)
	}
	p.t.Owe(len(p.expanding) + len(text.String())/8)
	if err := p.t.Enter(); err != nil {
		return err
	}
	defer p.t.Leave()
	p.expanding = append(p.expanding, name)
	err := read(text.String())
	p.expanding = p.expanding[:len(p.expanding)-1]
	return placedAt(err, s)
}

func (p *parser) contentReference(s string) (string, error) {
	character, name, rest, err := cutReference(s)
	switch declared := p.entities.GetName(name); {
	case err != nil:
		return "", err
	case character != "":
		return rest, p.data(character)
	case p.asWritten && (declared.IsNone() || declared.Absent() && p.lenient):
		return rest, p.emit(onExternalReference, p.str(name))
	case declared.IsNone(), declared.Absent() && p.lenient:
		if err := p.emit(onExternalReference, p.str(name)); err != nil {
			return "", err
		}
		if extra, ok := object.As[*object.Dict](p.extra); ok {
			if text, ok := object.As[*object.Str](extra.GetName(name)); ok {
				return rest, p.data(text.String())
			}
		}
		return "", fail(problem{undefinedEntity.code, "undefined entity &" + name + ";"}, s)
	}
	return rest, p.expand(name, s, func(text string) error {
		outer := p.floor
		p.floor = len(p.open)
		_, err := p.read(text, true)
		if err == nil && len(p.open) != p.floor {
			err = fail(unbalancedEntity, "")
		}
		p.floor = outer
		return err
	})
}

// attributeText writes the first n bytes of s as an attribute's value: references resolved, and space as blanks.
func (p *parser) attributeText(out *object.Builder, s string, n int) error {
	for left := len(s) - n; len(s) > left; {
		switch c := s[0]; c {
		case '<':
			return unexpected(s)
		case '&':
			character, name, rest, err := cutReference(s)
			if out.WriteString(character); err == nil && character == "" && (!p.lenient || p.entities.GetName(name).Present()) {
				err = p.expand(name, s, func(text string) error { return p.attributeText(out, text, len(text)) })
			}
			if err == nil {
				err = p.t.Tick()
			}
			if s = rest; err != nil {
				return err
			}
		case '\n', '\t', '\r':
			out.Byte(' ')
			s = s[1:]
		default:
			out.Byte(c)
			s = s[1:]
		}
	}
	return out.Err()
}

// cutValue reads a quoted attribute value.
func (p *parser) cutValue(s string) (v value, rest string, err error) {
	if s == "" || s[0] != '"' && s[0] != '\'' {
		return value{}, "", unexpected(s)
	}
	text, rest, err := cutUntil(s[1:], s[:1])
	if i := strings.IndexByte(text, '<'); i >= 0 {
		err = unexpected(s[1+i:])
	}
	if err != nil || !strings.ContainsAny(text, "&\n\t\r") {
		return p.str(text), rest, err
	}
	out := p.t.NewBuilder()
	if err := p.attributeText(&out, s[1:], len(text)); err != nil {
		return value{}, "", err
	}
	v, err = out.Str()
	return v, rest, err
}
