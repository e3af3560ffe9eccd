package re

import (
	"math"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/regex"
)

// subject is a str or bytes-like object to match against.
type subject struct {
	source object.Value
	// str is set for a str, and excerpt for a bytes-like object that is not bytes.
	str     *object.Str
	excerpt *excerpt
}

func newSubject(v object.Value) (subject, error) {
	if s, ok := object.As[*object.Str](v); ok {
		return subject{source: v, str: s}, nil
	}
	if _, ok := object.As[*object.Bytes](v); ok {
		return subject{source: v}, nil
	}
	if !object.IsBytesLike(v) {
		return subject{}, object.TypeErrorf("expected string or bytes-like object, got '%s'", v.TypeName())
	}
	view, err := object.ViewBytes(v)
	return subject{source: v, excerpt: &excerpt{whole: view.Len()}}, err
}

func (s *subject) walk(w *object.Walker) {
	w.Value(s.source)
	object.Visit(w, s.excerpt)
}

// text returns what spans are offsets into.
func (s *subject) text() string {
	switch {
	case s.str != nil:
		return s.str.String()
	case s.excerpt != nil:
		return s.excerpt.text
	}
	return object.Self[*object.Bytes](s.source).String()
}

func (s *subject) len() int {
	switch {
	case s.str != nil:
		return s.str.Len()
	case s.excerpt != nil:
		return s.excerpt.whole
	}
	return len(s.text())
}

// offset converts a Python index to a byte offset, and index converts back. -1 stays as it is.
func (s *subject) offset(index int) int {
	if s.str == nil {
		return index
	}
	return s.str.Offset(index)
}

func (s *subject) index(offset int) int {
	if s.str == nil || offset < 0 {
		return offset
	}
	return s.str.IndexAt(offset)
}

func (s *subject) slice(t *object.Thread, from, to int) object.Value {
	if s.str != nil {
		return t.Substring(s.str, from, to)
	}
	text := s.text()
	if to-from == len(text) && s.excerpt == nil {
		return s.source.Base()
	}
	return t.NewBytes(strings.Clone(text[from:to]))
}

// group returns the text of a group, or fallback if it did not match.
func (s *subject) group(t *object.Thread, spans []int32, number int, fallback object.Value) object.Value {
	if from := spans[2*number]; from >= 0 {
		return s.slice(t, int(from), int(spans[2*number+1]))
	}
	return fallback
}

// window is the part of a subject that a pattern is applied to.
type window struct {
	pattern *pattern
	subject
	// from and to are pos and endpos, as byte offsets.
	from, to int32
}

// cursor steps through the matches in a window.
type cursor struct {
	window
	pos int32
	// afterEmpty says that the last match was empty, and so must not be found again.
	afterEmpty bool
}

// open starts a cursor. pos and endpos may be absent.
func (c *cursor) open(t *object.Thread, p *pattern, text, pos, endpos object.Value) (err error) {
	bounds := [2]int{0, math.MaxInt}
	if pos.Present() {
		if bounds[0], err = t.ToInt(pos); err != nil {
			return err
		}
	}
	if endpos.Present() {
		if bounds[1], err = t.ToInt(endpos); err != nil {
			return err
		}
	}
	switch c.subject, err = newSubject(text); {
	case err != nil:
		return err
	case p.bytes && c.str != nil:
		return object.TypeErrorf("cannot use a bytes pattern on a string-like object")
	case !p.bytes && c.str == nil:
		return object.TypeErrorf("cannot use a string pattern on a bytes-like object")
	}
	length := c.len()
	c.from, c.to = int32(c.offset(min(max(bounds[0], 0), length))), int32(c.offset(min(max(bounds[1], 0), length)))
	c.pattern, c.pos = p, c.from
	return nil
}

// advance finds the next match and returns its spans, which last until Python code next runs, or nil.
func (c *cursor) advance(t *object.Thread, mode regex.Mode) ([]int32, error) {
	if c.afterEmpty {
		mode = mode.NotEmpty()
	}
	if c.excerpt != nil && (c.excerpt.start > 0 || len(c.excerpt.text) < int(c.to)) {
		return c.advanceInExcerpts(t, mode)
	}
	matcher := c.pattern.matcher
	text := regex.Subject{Text: c.text()[:c.to], ASCII: c.str != nil && c.str.IsASCII()}
	found, err := matcher.Find(&t.Budget, c.pattern.program, text, int(c.pos), mode)
	if !found || err != nil {
		return nil, err
	}
	spans := matcher.Spans()
	c.pos, c.afterEmpty = spans[1], spans[0] == spans[1]
	return spans, nil
}

// nextMatch is advance that returns a Match or None.
func (c *cursor) nextMatch(t *object.Thread, mode regex.Mode) (object.Value, error) {
	spans, err := c.advance(t, mode)
	if spans == nil {
		return object.None, err
	}
	return object.Ref(c.newMatch(t, spans)), nil
}
