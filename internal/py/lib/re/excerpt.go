package re

import (
	"errors"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/regex"
)

// excerpt is a copy of a part of a bytearray or its like. The matcher reads only
// strings, and to copy everything for each match would make a tokenizer quadratic.
type excerpt struct {
	object.Header
	text string
	// start is the offset of text in the subject, and whole the subject's length.
	start, whole int
}

const (
	excerptSize = 48
	// firstReach is how far a first excerpt extends from the position. Most tokens are shorter.
	firstReach = 128
)

func (*excerpt) Type() *object.Type { return object.ObjectType }

func (e *excerpt) Walk(w *object.Walker) { w.Add(excerptSize + len(e.text)) }

// copyPart replaces the excerpt. Matches keep the one that they were found in.
func (c *cursor) copyPart(t *object.Thread, from, to int) error {
	view, err := object.ViewBytes(c.source)
	if err != nil {
		return err
	}
	// The subject may have shrunk since an iterator's last step.
	c.to = min(c.to, int32(view.Len()))
	to = min(to, int(c.to))
	from = min(max(from, 0), to)
	if err := t.Reserve(excerptSize + to - from); err != nil {
		return err
	}
	c.excerpt = &excerpt{text: view.Copy(from, to), start: from, whole: view.Len()}
	return nil
}

// openWhole is open for an operation that reads all of the subject.
func (c *cursor) openWhole(t *object.Thread, p *pattern, text object.Value) error {
	if err := c.open(t, p, text, object.Value{}, object.Value{}); err != nil || c.excerpt == nil {
		return err
	}
	return c.copyPart(t, 0, int(c.to))
}

// advanceInExcerpts is advance that copies more of the subject only as the matcher asks for it.
func (c *cursor) advanceInExcerpts(t *object.Thread, mode regex.Mode) ([]int32, error) {
	defer t.ReleaseTo(t.Reserved())
	matcher, pos := c.pattern.matcher, int(c.pos)
	for reach := firstReach; pos <= int(c.to); reach *= 4 {
		if e := c.excerpt; pos < e.start+len(e.text) || e.start+len(e.text) == int(c.to) {
			text := regex.Subject{Text: e.text, CutBefore: e.start > 0, CutAfter: e.start+len(e.text) < int(c.to)}
			found, err := matcher.Find(&t.Budget, c.pattern.program, text, pos-e.start, mode)
			if found && err == nil {
				spans := matcher.Spans()
				c.pos, c.afterEmpty = int32(e.start)+spans[1], spans[0] == spans[1]
				return spans, nil
			}
			if !errors.Is(err, regex.ErrExcerpt) {
				return nil, err
			}
		}
		if err := c.copyPart(t, pos-reach, pos+reach); err != nil {
			return nil, err
		}
	}
	return nil, nil
}
