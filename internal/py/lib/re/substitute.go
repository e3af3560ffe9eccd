package re

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/regex"
)

// template is a parsed replacement. Text without a backslash has no pieces.
type template struct {
	text   string
	bytes  bool
	pieces []regex.Piece
}

func (tp *template) size() int { return 2*len(tp.text) + 24*cap(tp.pieces) }

func (p *pattern) parseTemplate(t *object.Thread, v object.Value) (template, error) {
	text, bytes, err := textOf(t, v)
	if err != nil {
		if _, unhashable := t.Hash(v); unhashable != nil && !object.IsBytesLike(v) {
			err = unhashable
		}
		return template{}, err
	}
	if err := t.SpendBytes(len(text)); err != nil || !strings.Contains(text, `\`) {
		return template{text: text, bytes: bytes}, err
	}
	if p.template.text != text || p.template.bytes != bytes {
		pieces, err := p.program.ParseTemplate(&t.Budget, text, bytes)
		if err != nil {
			return template{}, pythonError(t, err, v)
		}
		p.template = template{strings.Clone(text), bytes, pieces}
		t.Note(p.template.size())
	}
	return p.template, nil
}

// expand writes the replacement for one match in text.
func (tp *template) expand(t *object.Thread, out *object.Builder, text string, spans []int32) {
	if tp.pieces == nil {
		out.WriteString(tp.text)
		return
	}
	t.Owe(len(tp.pieces))
	for _, piece := range tp.pieces {
		out.WriteString(piece.Text)
		if i := 2 * piece.Group; i >= 0 && spans[i] >= 0 {
			out.WriteString(text[spans[i]:spans[i+1]])
		}
	}
}

// wrongItem is the error of joining a str with bytes, or either with something else.
func wrongItem(position int, wantBytes bool, found string) error {
	want := "str instance"
	if wantBytes {
		want = "a bytes-like object"
	}
	return object.TypeErrorf("sequence item %d: expected %s, %s found", position, want, found)
}

func matchExpand(t *object.Thread, a []object.Value) (object.Value, error) {
	m := object.Self[*match](a[0])
	tp, err := m.pattern.parseTemplate(t, a[1])
	if err != nil {
		return object.Value{}, err
	}
	if tp.bytes != m.pattern.bytes && len(tp.pieces) > 1 {
		return object.Value{}, wrongItem(1, tp.bytes, m.slice(t, 0, 0).TypeName())
	}
	out := t.NewBuilder()
	tp.expand(t, &out, m.text(), m.spans)
	return finish(&out, tp.bytes)
}

// substitution is one call of sub or subn.
type substitution struct {
	cursor
	// repl is a callable, or else the source of template.
	repl     object.Value
	callable bool
	template template
	out      object.Builder
	// items counts the parts written, for the message about one of a wrong type.
	items int
}

func (p *pattern) substitute(t *object.Thread, repl, text, count object.Value, withCount bool) (object.Value, error) {
	limit, err := matchLimit(t, count)
	if err != nil {
		return object.Value{}, err
	}
	s := substitution{repl: repl}
	if _, isStr := repl.Object().(*object.Str); !isStr && t.IsCallable(repl) {
		s.callable = true
	} else if s.template, err = p.parseTemplate(t, repl); err != nil {
		return object.Value{}, err
	}
	if err := s.openWhole(t, p, text); err != nil {
		return object.Value{}, err
	}
	result, made, err := s.run(t, limit)
	if err != nil || !withCount {
		return result, err
	}
	return t.NewTuple(result, object.Int(made)), nil
}

func (s *substitution) run(t *object.Thread, limit int) (result object.Value, made int, err error) {
	text := s.text()
	for ; made < limit; made++ {
		from := s.pos
		spans, err := s.advance(t, regex.Search)
		if err != nil {
			return result, 0, err
		}
		if spans == nil {
			break
		}
		if made == 0 {
			s.out = t.NewBuilder()
			s.out.Grow(len(text))
		}
		if from < spans[0] {
			s.out.WriteString(text[from:spans[0]])
			s.items++
		}
		if err := s.replace(t, text, spans); err != nil {
			return result, 0, err
		}
	}
	if made == 0 {
		return s.slice(t, 0, len(text)), 0, nil
	}
	s.out.WriteString(text[s.pos:])
	result, err = finish(&s.out, s.pattern.bytes)
	return result, made, err
}

func (s *substitution) replace(t *object.Thread, text string, spans []int32) error {
	bytes := s.pattern.bytes
	if !s.callable {
		if s.template.bytes != bytes {
			return wrongItem(s.items, bytes, s.repl.TypeName())
		}
		s.template.expand(t, &s.out, text, spans)
		return s.out.Err()
	}
	v, err := t.Call(s.repl, object.Ref(s.newMatch(t, spans)))
	if err != nil || v.IsNone() {
		return err
	}
	if bytes && !object.IsBytesLike(v) || !bytes && !v.IsInstance(object.StrType) {
		return wrongItem(s.items, bytes, v.TypeName())
	}
	scope := t.OpenScope()
	part, _, err := textOf(t, v)
	t.CloseScope(scope)
	s.out.Fail(err)
	s.out.WriteString(part)
	s.items++
	return s.out.Err()
}
