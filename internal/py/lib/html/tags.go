package html

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

func isSpace(c byte) bool  { return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f' }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }
func endsName(c byte) bool { return c == '>' || c == '/' || isSpace(c) }

// tagReader reads a tag as the patterns of parser.py do.
type tagReader struct {
	text string
	at   int
}

func (r *tagReader) sees(c byte) bool { return r.at < len(r.text) && r.text[r.at] == c }

func (r *tagReader) skipSpaces() {
	for r.at < len(r.text) && isSpace(r.text[r.at]) {
		r.at++
	}
}

// name reads the name of a tag or an attribute, whose first character may be anything.
func (r *tagReader) name(ofAttribute bool) string {
	start := r.at
	r.at++
	for r.at < len(r.text) && !endsName(r.text[r.at]) && !(ofAttribute && r.text[r.at] == '=') {
		r.at++
	}
	return r.text[start:r.at]
}

// hasAttribute moves to the next attribute, or else to the > or /> that ends the tag, or to the end of the text.
func (r *tagReader) hasAttribute() bool {
	for r.at < len(r.text) && (isSpace(r.text[r.at]) || r.sees('/') && !strings.HasPrefix(r.text[r.at:], "/>")) {
		r.at++
	}
	return r.at < len(r.text) && !endsName(r.text[r.at])
}

// value reads what follows the name of an attribute. A quotation that is not closed takes all the text.
func (r *tagReader) value() (text string, present bool) {
	r.skipSpaces()
	if !r.sees('=') {
		return "", false
	}
	r.at++
	r.skipSpaces()
	start := r.at
	if r.sees('"') || r.sees('\'') {
		text, _, _ = strings.Cut(r.text[start+1:], r.text[start:start+1])
		r.at = min(start+len(text)+2, len(r.text))
		return text, true
	}
	for r.at < len(r.text) && !r.sees('>') && !isSpace(r.text[r.at]) {
		r.at++
	}
	return r.text[start:r.at], true
}

// end moves past the rest of a tag, and reports whether the text has all of it.
func (r *tagReader) end(t *thread) (whole, isEmpty bool, err error) {
	start := r.at
	for err == nil && r.hasAttribute() {
		r.name(true)
		r.value()
		err = t.Tick()
	}
	t.Owe((r.at - start) / 8)
	if isEmpty = r.sees('/'); isEmpty {
		r.at++
	}
	r.at++
	return r.at <= len(r.text), isEmpty, err
}

// attributes returns the list of a tag's (name, value) pairs.
func (r *tagReader) attributes(t *thread) (value, error) {
	pairs := t.NewList(nil)
	for r.hasAttribute() {
		name, err := lowered(t, r.name(true))
		if err != nil {
			return value{}, err
		}
		meaning := object.None
		if text, present := r.value(); present {
			if meaning, err = resolveText(t, text, true); err != nil {
				return value{}, err
			}
		}
		if err := pairs.Append(t, t.NewTuple(name, meaning)); err != nil {
			return value{}, err
		}
	}
	return object.Ref(pairs), nil
}

var nameLower = object.StaticStr("lower")

func lowered(t *thread, name string) (value, error) {
	if object.IsASCII(name) {
		return object.Ref(t.CopyStr(strings.ToLower(name))), t.Spend(1 + len(name)/8)
	}
	return t.CallMethod(object.Ref(t.CopyStr(name)), nameLower)
}
