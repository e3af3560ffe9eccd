package compile

import (
	"maps"
	"math"
	"slices"

	"github.com/sandboa/sandboa/internal/py/support/op"
	"github.com/sandboa/sandboa/internal/py/syntax"
)

// matcher generates one case's pattern. Captures wait in temporaries until the whole pattern has matched.
type matcher struct {
	*unit
	captures map[string]int32
	// seen holds the names that the current alternative has bound.
	seen map[string]bool
}

func (u *unit) match(s *syntax.Match) {
	subject := u.push(s.Subject)
	var done label
	for i, c := range s.Cases {
		if u.err != nil {
			return
		}
		m := &matcher{unit: u, captures: map[string]int32{}, seen: map[string]bool{}}
		var names []string
		walkPattern(c.Pattern, func(_ syntax.Pattern, name string) {
			if _, ok := m.captures[name]; !ok {
				m.captures[name], names = u.temporary(), append(names, name)
			}
		}, func(syntax.Expr) {})
		var next label
		m.pattern(c.Pattern, subject, &next, c.Guard != nil || i == len(s.Cases)-1)
		u.branch(func() {
			for _, name := range names {
				u.storeName(name, m.captures[name], true)
			}
			if u.top = subject + 1; c.Guard != nil {
				u.jumpIf(c.Guard, false, &next)
			}
			u.statements(c.Body)
		})
		u.jump(&done, Instr{Op: Jump})
		u.place(next)
	}
	u.place(done)
}

// pattern jumps to fail unless subject matches. Only a last alternative may match everything.
func (m *matcher) pattern(pattern syntax.Pattern, subject int32, fail *label, isLast bool) {
	if !m.spend(0) {
		return
	}
	mark := m.top
	m.at(pattern)
	switch p := pattern.(type) {
	case *syntax.MatchValue:
		if _, formatted := p.Value.(*syntax.JoinedStr); formatted {
			m.fail(p, "patterns may only match literals and attribute lookups")
		}
		m.jump(fail, Instr{Op: JumpCompare, N: uint16(op.Eq), A: subject, B: m.value(p.Value)})
	case *syntax.MatchSingleton:
		m.jump(fail, Instr{Op: JumpIf, A: m.result(mark, none, Instr{Op: Is, B: subject, C: m.load(p.Value, none)})})
	case *syntax.MatchAs:
		switch {
		case p.Pattern != nil:
			m.pattern(p.Pattern, subject, fail, isLast)
		case !isLast && p.Name != "":
			m.fail(p, "name capture '%s' makes remaining patterns unreachable", p.Name)
		case !isLast:
			m.fail(p, "wildcard makes remaining patterns unreachable")
		}
		m.capture(p, p.Name, subject)
	case *syntax.MatchStar:
		m.capture(p, p.Name, subject)
	case *syntax.MatchOr:
		m.alternatives(p, subject, fail, isLast)
	case *syntax.MatchSequence:
		m.sequence(p, subject, fail)
	case *syntax.MatchMapping:
		m.mapping(p, subject, fail)
	case *syntax.MatchClass:
		m.class(p, subject, fail)
	}
	m.top = mark
}

func (m *matcher) each(patterns []syntax.Pattern, first int32, fail *label) {
	for i, p := range patterns {
		m.pattern(p, first+int32(i), fail, true)
	}
}

func (m *matcher) capture(at syntax.Node, name string, src int32) {
	if name == "" {
		return
	}
	if m.seen[name] {
		m.fail(at, "multiple assignments to name '%s' in pattern", name)
	}
	m.seen[name] = true
	m.emit(Instr{Op: Move, A: m.captures[name], B: src})
}

func (m *matcher) alternatives(p *syntax.MatchOr, subject int32, fail *label, isLast bool) {
	var matched label
	before, first := m.seen, map[string]bool(nil)
	for i, alternative := range p.Patterns {
		if !m.spend(16 * len(before)) {
			return
		}
		var next label
		m.seen = maps.Clone(before)
		m.pattern(alternative, subject, &next, isLast && i == len(p.Patterns)-1)
		if i == 0 {
			first = m.seen
		} else if !maps.Equal(first, m.seen) {
			m.fail(p, "alternative patterns bind different names")
		}
		m.jump(&matched, Instr{Op: Jump})
		m.place(next)
	}
	m.jump(fail, Instr{Op: Jump})
	m.place(matched)
}

func isStar(p syntax.Pattern) bool {
	_, ok := p.(*syntax.MatchStar)
	return ok
}

func isWildcard(pattern syntax.Pattern) bool {
	switch p := pattern.(type) {
	case *syntax.MatchAs:
		return p.Pattern == nil && p.Name == ""
	case *syntax.MatchStar:
		return p.Name == ""
	}
	return false
}

func (m *matcher) sequence(p *syntax.MatchSequence, subject int32, fail *label) {
	n, star := len(p.Patterns), slices.IndexFunc(p.Patterns, isStar)
	if star >= 0 && slices.ContainsFunc(p.Patterns[star+1:], isStar) {
		m.fail(p, "multiple starred names in sequence pattern")
	}
	if star > math.MaxUint8 {
		m.fail(p, "too many expressions in star-unpacking sequence pattern")
	}
	m.jump(fail, Instr{Op: MatchSequence, X: flag(star >= 0), A: subject, B: int32(n) - int32(flag(star >= 0))})
	switch {
	case !slices.ContainsFunc(p.Patterns, func(p syntax.Pattern) bool { return !isWildcard(p) }):
	case star >= 0 && isWildcard(p.Patterns[star]):
		m.sequenceEnds(p.Patterns, star, subject, fail)
	default:
		in := Instr{Op: Unpack, A: m.temporaries(n), B: subject, C: int32(n)}
		if star >= 0 {
			in.Op, in.N = UnpackStar, uint16(star)
		}
		m.emit(in)
		m.each(p.Patterns, in.A, fail)
	}
}

// sequenceEnds indexes the items around *_, since the middle may be huge.
func (m *matcher) sequenceEnds(patterns []syntax.Pattern, star int, subject int32, fail *label) {
	mark := m.top
	for i, p := range patterns {
		if isWildcard(p) {
			continue
		}
		if i < star {
			m.result(mark, none, Instr{Op: GetItemInt, B: subject, C: int32(i)})
		} else {
			m.result(mark, none, Instr{Op: Len, B: subject})
			m.result(mark, none, Instr{Op: SubInt, N: uint16(op.Sub), B: mark, C: int32(len(patterns) - i)})
			m.result(mark, none, Instr{Op: GetItem, B: subject, C: mark})
		}
		m.pattern(p, mark, fail, true)
	}
}

func (m *matcher) checkKeys(p *syntax.MatchMapping) {
	if len(p.Keys) > math.MaxUint16 {
		m.fail(p, "too many sub-patterns in mapping pattern")
	}
	seen := map[string]bool{}
	for _, key := range p.Keys {
		switch key.(type) {
		case *syntax.Attribute:
			continue
		case *syntax.JoinedStr:
			m.fail(p, "mapping pattern keys may only match literals and attribute lookups")
		}
		text := m.unparse(key)
		if seen[text] {
			m.fail(p, "mapping pattern checks duplicate key (%s)", text)
		}
		seen[text] = true
	}
}

func (m *matcher) mapping(p *syntax.MatchMapping, subject int32, fail *label) {
	m.checkKeys(p)
	n, keys := len(p.Keys), m.top
	m.jump(fail, Instr{Op: MatchMapping, A: subject, B: int32(n)})
	for _, key := range p.Keys {
		m.push(key)
	}
	values := m.temporaries(n)
	m.jump(fail, Instr{Op: MatchKeys, N: uint16(n), A: keys, B: subject})
	m.each(p.Patterns, values, fail)
	if p.Rest != "" {
		rest := m.newContainer(true, none)
		m.emit(Instr{Op: DictUpdate, A: rest, B: subject})
		for i := range int32(n) {
			m.emit(Instr{Op: DeleteItem, B: rest, C: keys + i})
		}
		m.capture(p, p.Rest, rest)
	}
}

func (m *matcher) class(p *syntax.MatchClass, subject int32, fail *label) {
	if len(p.Patterns)+len(p.KwdAttrs) > math.MaxUint8 {
		m.fail(p, "too many sub-patterns in class pattern %s", m.unparse(p.Cls))
		return
	}
	var names Tuple
	for i, name := range p.KwdAttrs {
		if slices.Contains(names, any(name)) {
			m.fail(p.KwdPatterns[i], "attribute name repeated in class pattern: %s", name)
		}
		names = append(names, name)
	}
	class := m.push(p.Cls)
	m.load(names, none)
	attributes := m.temporaries(len(p.Patterns) + len(names))
	m.jump(fail, Instr{Op: MatchClass, N: uint16(len(p.Patterns)), A: class, B: subject})
	m.each(slices.Concat(p.Patterns, p.KwdPatterns), attributes, fail)
}
