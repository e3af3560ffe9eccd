package wire

import "bytes"

// SkipStray drops what precedes the JSON-RPC message at the end of a line, and returns it. That is
// text which a program printed with no line break. A line that ends in no such message stays as it is.
func (m *Message) SkipStray() (stray []byte) {
	start := lastObject(m.Text)
	if start <= 0 {
		return nil
	}
	var outline Outline
	outline.scan(m.Text[start:])
	if !outline.Versioned {
		return nil
	}
	stray, m.Text, m.Outline = m.Text[:start], m.Text[start:], outline
	return stray
}

// lastObject returns where the object that ends text starts, or -1. It reads
// backwards, so braces and quotes in what comes before cannot mislead it.
func lastObject(text []byte) int {
	if !bytes.HasSuffix(text, []byte("}")) {
		return -1
	}
	depth, inString := 0, false
	for i := len(text) - 1; i >= 0; i-- {
		switch c := text[i]; {
		case c == '"':
			backslashes := i - len(bytes.TrimRight(text[:i], `\`))
			inString = inString != (backslashes%2 == 0)
		case inString:
		case c == '}':
			depth++
		case c == '{':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}
