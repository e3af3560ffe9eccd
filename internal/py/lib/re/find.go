package re

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/regex"
)

// finder is an operation that is both a function of the module and a method of Pattern.
type finder struct {
	name string
	kind finderKind
	mode regex.Mode
}

type finderKind uint8

const (
	yieldsMatch finderKind = iota
	yieldsList
	yieldsIterator
	yieldsScanner
)

var finders = [...]finder{
	{name: "match", mode: regex.Prefix},
	{name: "fullmatch", mode: regex.Whole},
	{name: "search", mode: regex.Search},
	{name: "findall", kind: yieldsList},
	{name: "finditer", kind: yieldsIterator},
}

func defineFinder(d *object.TypeDef, f finder) {
	d.Method(f.name+"(self, /, string, pos=?, endpos=?)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return f.on(t, object.Self[*pattern](a[0]), a[1], a[2], a[3])
	})
}

func (f finder) on(t *object.Thread, p *pattern, text, pos, endpos object.Value) (object.Value, error) {
	var c cursor
	if err := c.open(t, p, text, pos, endpos); err != nil {
		return object.Value{}, err
	}
	// An operation that goes through everything is quicker on one copy.
	if c.excerpt != nil && f.kind != yieldsMatch && c.from == 0 {
		if err := c.copyPart(t, 0, int(c.to)); err != nil {
			return object.Value{}, err
		}
	}
	switch f.kind {
	case yieldsMatch:
		return c.nextMatch(t, f.mode)
	case yieldsList:
		return c.findAll(t)
	case yieldsIterator:
		t.Note(scanSize)
		return object.Ref(&matchIterator{scan{cursor: c}}), nil
	default:
		t.Note(scanSize)
		return object.Ref(&scan{cursor: c}), nil
	}
}

func (c *cursor) findAll(t *object.Thread) (object.Value, error) {
	const fewMatches = 4
	var list *object.List
	empty := c.slice(t, 0, 0)
	groups := c.pattern.program.Groups()
	for {
		spans, err := c.advance(t, regex.Search)
		if spans == nil && list == nil {
			return object.Ref(t.NewList(nil)), err
		} else if spans == nil {
			return object.Ref(list), err
		}
		var item object.Value
		if groups <= 1 {
			item = c.group(t, spans, groups, empty)
		} else if item, err = c.allGroups(t, spans, empty); err != nil {
			return object.Value{}, err
		}
		if list == nil {
			list = t.NewShortList(fewMatches)
			t.Keep(object.Ref(list))
		}
		if err := list.Append(t, item); err != nil {
			return object.Value{}, err
		}
	}
}

// fewGroups is how many groups a result has room for from the start.
const fewGroups = 8

// shortGroups is allGroups for a few groups of a short subject. For others it returns absent.
func (s *subject) shortGroups(t *object.Thread, spans []int32, fallback object.Value) object.Value {
	count := len(spans)/2 - 1
	if count == 0 || count > fewGroups || s.len() >= 1<<16 {
		return object.Value{}
	}
	row := t.NewRow(count)
	for i := range row.Items {
		row.Items[i] = s.group(t, spans, i+1, fallback)
	}
	return object.Ref(row)
}

// allGroups returns the tuple of every group but the whole match.
func (s *subject) allGroups(t *object.Thread, spans []int32, fallback object.Value) (object.Value, error) {
	if row := s.shortGroups(t, spans, fallback); row.Present() {
		return row, t.Tick()
	}
	defer t.CloseScope(t.OpenScope())
	tuple, err := t.NewTupleLen(len(spans)/2 - 1)
	for i := 1; err == nil && 2*i < len(spans); i++ {
		tuple.Items[i-1] = s.group(t, spans, i, fallback)
		err = t.Tick()
	}
	return object.RefOrNone(tuple), err
}

// matchLimit converts maxsplit or count, for which zero means no limit.
func matchLimit(t *object.Thread, v object.Value) (int, error) {
	limit, err := t.ToInt(v)
	if limit == 0 {
		limit = math.MaxInt
	}
	return limit, err
}

func (p *pattern) split(t *object.Thread, text, maxSplit object.Value) (object.Value, error) {
	limit, err := matchLimit(t, maxSplit)
	if err != nil {
		return object.Value{}, err
	}
	var c cursor
	if err := c.openWhole(t, p, text); err != nil {
		return object.Value{}, err
	}
	list := t.NewList(nil)
	for ; limit > 0; limit-- {
		from := int(c.pos)
		spans, err := c.advance(t, regex.Search)
		if err != nil {
			return object.Value{}, err
		}
		if spans == nil {
			break
		}
		err = list.Append(t, c.slice(t, from, int(spans[0])))
		for group := 1; err == nil && 2*group < len(spans); group++ {
			if err = t.Tick(); err == nil {
				err = list.Append(t, c.group(t, spans, group, object.None))
			}
		}
		if err != nil {
			return object.Value{}, err
		}
	}
	return object.Ref(list), list.Append(t, c.slice(t, int(c.pos), int(c.to)))
}

var (
	scanType     = object.NewType("_sre.SRE_Scanner", nil, 0)
	iteratorType = object.NewIteratorType("callable_iterator")
)

// scan is what Pattern.scanner returns: a cursor that ends at its first failure.
type scan struct {
	object.Header
	done bool
	cursor
}

const scanSize = 80

func (*scan) Type() *object.Type { return scanType }

func (s *scan) Walk(w *object.Walker) {
	w.Add(scanSize)
	object.Visit(w, s.pattern)
	s.walk(w)
}

func (s *scan) step(t *object.Thread, mode regex.Mode) (object.Value, error) {
	if s.done {
		return object.None, nil
	}
	v, err := s.nextMatch(t, mode)
	s.done = err == nil && v.IsNone()
	return v, err
}

func init() {
	scanType.Define(func(d *object.TypeDef) {
		d.Method("match(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
			return object.Self[*scan](a[0]).step(t, regex.Prefix)
		})
		d.Method("search(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
			return object.Self[*scan](a[0]).step(t, regex.Search)
		})
		defineField(d, "pattern", func(s *scan) object.Value { return object.Ref(s.pattern) })
	})
}

// matchIterator is what finditer returns.
type matchIterator struct{ scan }

func (*matchIterator) Type() *object.Type { return iteratorType }

func (it *matchIterator) Next(t *object.Thread) (object.Value, error) {
	v, err := it.step(t, regex.Search)
	if v.IsNone() {
		return object.Value{}, err
	}
	return v, err
}
