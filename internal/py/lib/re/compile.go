package re

import (
	"math"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
	"github.com/sandboa/sandboa/internal/py/support/regex"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

const (
	cachedPatterns = 512
	cachedBytes    = 4 << 20
)

type cacheKey struct {
	text  string
	typ   *object.Type
	flags regex.Flags
}

// cache holds the latest patterns that a session has compiled.
type cache struct {
	byKey map[cacheKey]*pattern
	// order has the same patterns, oldest first.
	order []*pattern
	bytes int
	// recent finds a pattern whose source is the very same str again, without hashing its text.
	recent [32]*pattern
}

func (c *cache) walk(w *object.Walker) {
	w.Add(64 * len(c.order))
	object.Visit(w, c.order...)
}

func (c *cache) add(t *object.Thread, p *pattern) {
	room := cachedBytes
	if limit := t.Limits().Memory; limit > 0 {
		room = int(min(cachedBytes, limit/16))
	}
	c.bytes += p.program.Size()
	for len(c.order) == cachedPatterns || len(c.order) > 0 && c.bytes > room {
		delete(c.byKey, c.order[0].key)
		c.bytes -= c.order[0].program.Size()
		c.order[0] = nil
		c.order = c.order[1:]
		clear(c.recent[:])
	}
	if c.byKey == nil {
		c.byKey = map[cacheKey]*pattern{}
	}
	c.byKey[p.key], c.order = p, append(c.order, p)
}

// compile returns the pattern for the arguments of re.compile.
func compile(t *object.Thread, source, flagsValue object.Value) (*pattern, error) {
	if p, ok := source.Object().(*pattern); ok {
		flagged, err := t.Truth(flagsValue)
		if flagged {
			err = object.ValueErrorf("cannot process flags argument with a compiled pattern")
		}
		return p, err
	}
	flags, err := toFlags(t, flagsValue)
	if err != nil {
		return nil, err
	}
	s := object.State[session](t)
	str, ok := source.Object().(*object.Str)
	if !ok {
		return s.lookUp(t, source, flags)
	}
	slot := &s.cache.recent[uint64(str.Hash())%uint64(len(s.cache.recent))]
	if p := *slot; p != nil && p.source.Is(source) && p.key.flags == flags {
		return p, nil
	}
	p, err := s.lookUp(t, source, flags)
	*slot = p
	return p, err
}

func toFlags(t *object.Thread, v object.Value) (regex.Flags, error) {
	n, ok := v.AsInt()
	if !ok {
		// CPython first trips over such a value when it tests a bit.
		if _, err := t.Binary(op.And, v, object.Int(int(regex.Verbose))); err != nil {
			return 0, err
		}
		return 0, object.TypeErrorf("'%s' object cannot be interpreted as an integer", v.TypeName())
	}
	if !n.IsSmallInt() || n.SmallInt() < math.MinInt32 || n.SmallInt() > math.MaxInt32 {
		return 0, object.OverflowErrorf("Python int too large to convert to C int")
	}
	return regex.Flags(n.SmallInt()), nil
}

func (s *session) lookUp(t *object.Thread, source object.Value, flags regex.Flags) (*pattern, error) {
	if !source.IsInstance(object.StrType) && !source.IsInstance(object.BytesType) {
		if _, err := t.HashKey(t.NewTuple(source)); err != nil {
			return nil, err
		}
		return nil, object.TypeErrorf("first argument must be string or compiled pattern")
	}
	text, bytes, err := textOf(t, source)
	if err != nil {
		return nil, err
	}
	key := cacheKey{text, source.Type(), flags}
	if p := s.cache.byKey[key]; p != nil {
		return p, t.SpendBytes(len(text))
	}
	program, err := regex.Compile(&t.Budget, text, regex.Options{Flags: flags, Bytes: bytes, LookupName: syntax.LookupRune})
	if err != nil {
		return nil, pythonError(t, err, source)
	}
	if flags&regex.Debug != 0 {
		return nil, object.Errorf(object.NotImplementedError, "re.DEBUG is not supported; compile the pattern without it")
	}
	for _, message := range program.Warnings() {
		if err := t.Warn(object.FutureWarning, message); err != nil {
			return nil, err
		}
	}
	t.Note(patternSize)
	p := &pattern{source: source, key: key, bytes: bytes, program: program, matcher: &s.matcher}
	s.cache.add(t, p)
	return p, nil
}
