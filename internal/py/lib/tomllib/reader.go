package tomllib

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// reader parses one document, whose lines end with "\n".
type reader struct {
	t          *thread
	source     *object.Str
	text       string
	at         int
	parseFloat value
	errorClass value
	// origins has how each table or array came to be, by its id.
	origins *object.Dict
}

func parse(t *thread, a []value) (value, error) {
	source, ok := object.As[*object.Str](a[0])
	if !ok {
		return value{}, object.WrongArgument("loads() argument", "str", a[0])
	}
	r := reader{t: t, source: source, text: source.String(), parseFloat: a[1], errorClass: a[2], origins: t.NewDict()}
	root := t.NewDict()
	return object.Ref(root), r.document(root)
}

// refuse returns a TOMLDecodeError at the current place. The repr of a subject, if there is one, replaces %r in the message.
func (r *reader) refuse(message string, subject ...value) error {
	return r.refuseAt(r.source.IndexAt(r.at), message, subject...)
}

func (r *reader) refuseAt(index int, message string, subject ...value) error {
	out := r.t.NewBuilder()
	before, after, _ := strings.Cut(message, "%r")
	out.WriteString(before)
	for _, v := range subject {
		out.Repr(v)
	}
	out.WriteString(after)
	text, err := out.Str()
	if err != nil {
		return err
	}
	return r.t.Raise(r.errorClass, text, object.Ref(r.source), object.Int(index))
}

func (r *reader) rest() string { return r.text[r.at:] }

func (r *reader) atEnd() bool { return r.at >= len(r.text) }

// peek returns the next byte, or 0 at the end.
func (r *reader) peek() byte {
	if r.atEnd() {
		return 0
	}
	return r.text[r.at]
}

// character returns the next character, for a message.
func (r *reader) character() value {
	c, _ := object.DecodeRune(r.rest())
	return r.t.NewChar(c)
}

func (r *reader) take(expected string) bool {
	found := strings.HasPrefix(r.rest(), expected)
	if found {
		r.at += len(expected)
	}
	return found
}

// span moves over the bytes that fit, and returns them.
func (r *reader) span(fits func(c byte) bool) string {
	start := r.at
	for !r.atEnd() && fits(r.text[r.at]) {
		r.at++
	}
	r.t.Owe((r.at - start) / 8)
	return r.text[start:r.at]
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }
func isDigit(c byte) bool { return c-'0' < 10 }
func isQuote(c byte) bool { return c == '"' || c == '\'' }
func isBare(c byte) bool  { return c|0x20-'a' < 26 || isDigit(c) || c == '-' || c == '_' }

// isPrintable reports whether a byte may be in a comment or a string of one line.
func isPrintable(c byte) bool { return c >= ' ' && c != 0x7F || c == '\t' }

// skipLineEnd moves over blanks and a comment, and reports whether it then passed the end of a line.
func (r *reader) skipLineEnd() (bool, error) {
	r.span(isBlank)
	if r.take("#") {
		r.span(isPrintable)
		if !r.atEnd() && r.peek() != '\n' {
			return false, r.refuse("Found invalid character %r", r.character())
		}
	}
	return r.take("\n"), r.t.Tick()
}

func (r *reader) skipLines() error {
	for {
		if more, err := r.skipLineEnd(); err != nil || !more {
			return err
		}
	}
}

func (r *reader) document(root *object.Dict) error {
	current := section{table: root, path: r.t.NewList(nil)}
	for {
		err := r.skipLines()
		if err != nil || r.atEnd() {
			return err
		}
		scope := r.t.OpenScope()
		switch {
		case r.take("["):
			current.table, err = r.header(root, current.path)
		case isQuote(r.peek()) || isBare(r.peek()):
			err = r.assign(current)
		default:
			err = r.refuse("Invalid statement")
		}
		r.t.CloseScope(scope)
		if err != nil {
			return err
		}
		if ended, err := r.skipLineEnd(); err != nil {
			return err
		} else if !ended && !r.atEnd() {
			return r.refuse("Expected newline or end of document after a statement")
		}
	}
}
