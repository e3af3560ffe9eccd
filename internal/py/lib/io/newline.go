package io

import (
	"bytes"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// newlines is a text stream's newline argument, and the line endings that it has met.
type newlines struct {
	// ending is the only line ending, or "" if all three are recognised.
	ending string
	// translate makes every ending read as "\n".
	translate bool
	seen      uint8
}

const (
	seenCR = 1 << iota
	seenLF
	seenCRLF
)

// parseNewline reads a newline argument that is None or a str.
func parseNewline(v value) (n newlines, valid bool) {
	s, ok := object.As[*object.Str](v)
	if !ok {
		return newlines{translate: true}, true
	}
	ending := s.String()
	return newlines{ending: ending}, ending == "" || ending == "\n" || ending == "\r" || ending == "\r\n"
}

// incoming records the endings in text, which must not stop inside a "\r\n", and translates them.
func (n *newlines) incoming(text string) string {
	if n.ending != "" {
		return text
	}
	if strings.IndexByte(text, '\r') < 0 {
		if n.seen&seenLF == 0 && strings.IndexByte(text, '\n') >= 0 {
			n.seen |= seenLF
		}
		return text
	}
	pairs := strings.Count(text, "\r\n")
	if pairs > 0 {
		n.seen |= seenCRLF
	}
	if strings.Count(text, "\r") > pairs {
		n.seen |= seenCR
	}
	if strings.Count(text, "\n") > pairs {
		n.seen |= seenLF
	}
	if !n.translate {
		return text
	}
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// outgoing gives text the stream's own line ending.
func (n *newlines) outgoing(t *thread, text string) (string, error) {
	if n.ending == "" || n.ending == "\n" {
		return text, nil
	}
	if err := t.Reserve(budget.Product(len(text), len(n.ending))); err != nil {
		return "", err
	}
	return strings.ReplaceAll(text, "\n", n.ending), nil
}

// report returns the newlines attribute.
func (n *newlines) report(t *thread) value {
	var kinds []value
	for bit, ending := range []string{"\r", "\n", "\r\n"} {
		if n.seen&(1<<bit) != 0 {
			kinds = append(kinds, t.NewASCII(ending))
		}
	}
	switch len(kinds) {
	case 0:
		return object.None
	case 1:
		return kinds[0]
	}
	return t.NewTuple(kinds...)
}

// lineEnd returns the offset after the first line ending in text, or -1.
func lineEnd[Text string | []byte](text Text, ending string) int {
	// Most lines are short and end with a lone "\n", which two quick searches show.
	start := text[:min(len(text), 512)]
	if i := indexByte(start, '\n'); i >= 0 && (ending == "\n" || ending == "" && indexByte(start[:i], '\r') < 0) {
		return i + 1
	}
	for i := range len(text) {
		c := text[i]
		if c > '\r' {
			continue
		}
		switch pair := c == '\r' && i+1 < len(text) && text[i+1] == '\n'; {
		case pair && len(ending) != 1:
			return i + 2
		case ending == "" && (c == '\n' || c == '\r'), len(ending) == 1 && c == ending[0]:
			return i + 1
		}
	}
	return -1
}

func indexByte[Text string | []byte](text Text, c byte) int {
	if data, ok := any(text).([]byte); ok {
		return bytes.IndexByte(data, c)
	}
	return strings.IndexByte(string(text), c)
}

// skipCharacters returns the length in bytes, and in characters, of the first count characters of text.
func skipCharacters[Text string | []byte](text Text, count int) (size, characters int) {
	for ; size < len(text); size++ {
		if text[size]&0xC0 != 0x80 {
			if characters == count {
				break
			}
			characters++
		}
	}
	return size, characters
}
