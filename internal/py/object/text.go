package object

import (
	"fmt"
	"slices"
)

// textOf calls a special method that must return a str.
func (t *Thread) textOf(v Value, name *Str) (*Str, error) {
	if v.IsSmallInt() {
		return t.StrOfInt(v.SmallInt()), nil
	}
	result, err := t.CallSpecial(v, name)
	if err != nil {
		return nil, err
	}
	if result.Absent() {
		return t.MakeStr(t.DefaultRepr(v)), nil
	}
	s, ok := As[*Str](result)
	if !ok {
		return nil, TypeErrorf("%s returned non-string (type %s)", name.s, result.TypeName())
	}
	return s, nil
}

// DefaultRepr returns object.__repr__(v).
func (t *Thread) DefaultRepr(v Value) string {
	return fmt.Sprintf("<%s object at %#x>", v.Type().FullName(), t.ID(v))
}

// Repr returns repr(v).
func (t *Thread) Repr(v Value) (*Str, error) { return t.textOf(v, NameRepr) }

// Str returns str(v).
func (t *Thread) Str(v Value) (*Str, error) {
	if s, ok := v.ref.(*Str); ok {
		return s, nil
	}
	return t.textOf(v, NameStr)
}

// ASCII returns ascii(v).
func (t *Thread) ASCII(v Value) (*Str, error) {
	s, err := t.Repr(v)
	if err != nil || s.IsASCII() {
		return s, err
	}
	b := t.NewBuilder()
	for _, r := range Runes(s.s) {
		if r < 0x80 {
			b.Byte(byte(r))
		} else {
			b.Escape(r)
			b.Fail(t.Tick())
		}
		if b.err != nil {
			break
		}
	}
	text, err := b.Text()
	return t.MakeStr(text), err
}

// Escape appends a code point as \xNN, \uNNNN or \UNNNNNNNN.
func (b *Builder) Escape(r rune) {
	prefix, digits := `\U`, 8
	switch {
	case r <= 0xFF:
		prefix, digits = `\x`, 2
	case r <= 0xFFFF:
		prefix, digits = `\u`, 4
	}
	b.WriteString(prefix)
	for shift := 4 * (digits - 1); shift >= 0; shift -= 4 {
		b.Byte("0123456789abcdef"[r>>shift&0xF])
	}
}

// Format returns format(v, spec).
func (t *Thread) Format(v Value, spec *Str) (*Str, error) {
	if _, isStr := v.ref.(*Str); spec.s == "" && (isStr || v.IsSmallInt()) {
		return t.Str(v)
	}
	result, err := t.CallSpecial(v, NameFormat, Ref(spec))
	if err != nil {
		return nil, err
	}
	s, ok := As[*Str](result)
	if !ok {
		return nil, TypeErrorf("__format__ must return a str, not %s", result.Or(None).TypeName())
	}
	return s, nil
}

// Describe returns repr(v) for an error message, or a placeholder if that fails.
func (t *Thread) Describe(v Value) string {
	s, err := t.Repr(v)
	// Callers go on after a failure, so a stop must at least keep their texts from growing.
	if err != nil || t.SpendBytes(len(s.s)) != nil {
		return t.DefaultRepr(v)
	}
	return s.s
}

// EnterRepr reports false if a container's repr is already in progress. Otherwise LeaveRepr must follow.
func (t *Thread) EnterRepr(container Object) bool {
	t.Owe(len(t.inRepr))
	if slices.Contains(t.inRepr, container) {
		return false
	}
	t.inRepr = append(t.inRepr, container)
	return true
}

// LeaveRepr undoes EnterRepr.
func (t *Thread) LeaveRepr() {
	last := len(t.inRepr) - 1
	t.inRepr[last] = nil
	t.inRepr = t.inRepr[:last]
}

// ShortEscape is Escape, but uses \n, \r, \t, \\ and \' where they apply.
func (b *Builder) ShortEscape(r rune) {
	switch r {
	case '\n':
		b.WriteString(`\n`)
	case '\r':
		b.WriteString(`\r`)
	case '\t':
		b.WriteString(`\t`)
	case '\\', '\'':
		b.Byte('\\')
		b.Byte(byte(r))
	default:
		b.Escape(r)
	}
}
