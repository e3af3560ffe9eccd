package syntax

import (
	"strings"
	"unicode/utf8"
)

// digitValue returns the value of a hexadecimal digit, or 16 for any other byte.
func digitValue(c byte) int {
	switch {
	case isDigit(c):
		return int(c - '0')
	case (c|0x20)-'a' < 6:
		return int(c|0x20-'a') + 10
	}
	return 16
}

// numberBase returns the base that the start of a number literal announces.
func numberBase(text string) (base int, name string) {
	if len(text) > 1 && text[0] == '0' {
		switch text[1] | 0x20 {
		case 'x':
			return 16, "hexadecimal"
		case 'o':
			return 8, "octal"
		case 'b':
			return 2, "binary"
		}
	}
	return 10, "decimal"
}

func (l *lexer) scanNumber() tokenKind {
	start := l.at
	base, name := numberBase(l.src[start:])
	var ok bool
	if base == 10 {
		ok = l.scanDecimal()
		if ok && l.peek(l.at)|0x20 == 'j' {
			l.at++
			name = "imaginary"
		}
	} else {
		l.at += len("0x")
		if l.peek(l.at) == '_' {
			l.at++
		}
		ok = l.scanDigits(base)
		if c := l.peek(l.at); isDigit(c) {
			return l.failAt(l.at, "invalid digit '%c' in %s literal", c, name)
		}
	}
	if !ok || !canFollowNumber(l.src[l.at:]) {
		return l.failAt(l.at-1, "invalid %s literal", name)
	}
	return l.emit(tokNumber, start)
}

// scanDigits moves over one or more digits, with single underscores between them.
func (l *lexer) scanDigits(base int) bool {
	for digitValue(l.peek(l.at)) < base {
		l.at++
		if c := l.peek(l.at); c == '_' {
			l.at++
		} else if digitValue(c) >= base {
			return true
		}
	}
	return false
}

func (l *lexer) scanDecimal() bool {
	start := l.at
	if l.src[start] != '.' && !l.scanDigits(10) {
		return false
	}
	if next := l.peek(l.at); l.src[start] == '0' && next != '.' && next|0x20 != 'e' && next|0x20 != 'j' {
		if rest := strings.TrimLeft(l.src[start:l.at], "0_"); rest != "" {
			l.at -= len(rest)
			l.fail(l.span(start), "leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers")
			return false
		}
	}
	if l.peek(l.at) == '.' {
		l.at++
		if isDigit(l.peek(l.at)) && !l.scanDigits(10) {
			return false
		}
	}
	if l.peek(l.at)|0x20 == 'e' {
		switch c := l.peek(l.at + 1); {
		case c == '+' || c == '-':
			l.at += 2
			return l.scanDigits(10)
		case isDigit(c):
			l.at++
			return l.scanDigits(10)
		}
	}
	return true
}

// canFollowNumber allows no letter after a number, except for keywords as in "1if x else 2".
func canFollowNumber(rest string) bool {
	if rest == "" || rest[0] >= utf8.RuneSelf || !isWordByte(rest[0]) {
		return true
	}
	end := 0
	for end < len(rest) && isWordByte(rest[end]) {
		end++
	}
	switch wordKind(rest[:end]) {
	case kwAnd, kwElse, kwFor, kwOr, kwNot:
		return true
	default:
		return strings.HasPrefix(rest, "if") || strings.HasPrefix(rest, "in") || strings.HasPrefix(rest, "is")
	}
}
