package builtins

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/py/object"
)

// textSide says which ends of a text a method works on.
type textSide uint8

const (
	sideLeft textSide = 1 << iota
	sideRight
	sideBoth = sideLeft | sideRight
)

// definePadding adds the methods that add or remove filling.
func (k textKind) definePadding(d *object.TypeDef) {
	for _, m := range [...]struct {
		strip, pad string
		side       textSide
	}{{"strip", "center", sideBoth}, {"lstrip", "rjust", sideLeft}, {"rstrip", "ljust", sideRight}} {
		strip := d.Method(m.strip+"(self, chars=None, /)", func(t *thread, a []value) (value, error) { return k.strip(t, a, m.strip, m.side) })
		k.withShortcut(strip, stripShortcut(m.side))
		pad := d.Method(m.pad+"(self, width, fillchar=?, /)", func(t *thread, a []value) (value, error) { return k.pad(t, a, m.pad, m.side) })
		if m.side != sideBoth {
			k.withShortcut(pad, padShortcut(m.side))
		}
	}
	k.withShortcut(d.Method("zfill(self, width, /)", k.zeroFill), zeroFillShortcut)
	d.Method("expandtabs(self, /, tabsize=8)", k.expandTabs)
}

func (k textKind) strip(t *thread, a []value, name string, side textSide) (value, error) {
	v, err := k.view(t, a[0])
	if err != nil {
		return value{}, err
	}
	from, to := 0, len(v.s)
	if a[1].IsNone() {
		if side&sideLeft != 0 {
			from = v.skip(0, true)
		}
		if side&sideRight != 0 && from < to {
			to = v.skipBack(to, true)
		}
	} else {
		chars, err := k.argument(t, a[1], "")
		if err != nil && k == kindStr {
			err = object.TypeErrorf("%s arg must be None or str", name)
		}
		if err == nil {
			from, to, err = v.trim(t, chars, side)
		}
		if err != nil {
			return value{}, err
		}
	}
	t.Owe((len(v.s) - (to - from)) >> 3)
	return v.part(t, from, to), nil
}

// trim returns the offsets that remain when chars are taken off the ends.
func (v *textView) trim(t *thread, chars string, side textSide) (from, to int, err error) {
	strips := func(char string) bool {
		err = t.Spend(1 + len(chars)>>4)
		return err == nil && strings.Contains(chars, char)
	}
	to = len(v.s)
	for size := 1; side&sideLeft != 0 && from < to; from += size {
		if v.wide {
			_, size = object.DecodeRune(v.s[from:])
		}
		if !strips(v.s[from : from+size]) {
			break
		}
	}
	for size := 1; side&sideRight != 0 && from < to && err == nil; to -= size {
		if v.wide {
			_, size = object.DecodeLastRune(v.s[:to])
		}
		if !strips(v.s[to-size : to]) {
			break
		}
	}
	return from, to, err
}

func (k textKind) fillChar(t *thread, v value, name string) (string, error) {
	if v.Absent() {
		return " ", nil
	}
	if k == kindStr {
		s, ok := object.As[*object.Str](v)
		switch {
		case !ok:
			return "", object.TypeErrorf("The fill character must be a unicode character, not %s", v.TypeName())
		case s.Len() != 1:
			return "", object.TypeErrorf("The fill character must be exactly one character long")
		}
		return s.String(), nil
	}
	if !v.IsInstance(object.BytesType) && !v.IsInstance(object.ByteArrayType) {
		return "", object.WrongArgument(name+"() argument 2", "a byte string of length 1", v)
	}
	fill, err := t.BytesOf(v)
	if err == nil && len(fill) != 1 {
		err = object.TypeErrorf("%s(): argument 2 must be a byte string of length 1, not a %s object of length %d",
			name, v.Base().TypeName(), len(fill))
	}
	return fill, err
}

func (k textKind) pad(t *thread, a []value, name string, side textSide) (value, error) {
	width, err := t.ToInt(a[1])
	if err != nil {
		return value{}, err
	}
	fill, err := k.fillChar(t, a[2], name)
	if err != nil {
		return value{}, err
	}
	v, err := k.view(t, a[0])
	if err != nil || width <= v.length() {
		return v.unchanged(t), err
	}
	missing, left := width-v.length(), 0
	switch side {
	case sideLeft:
		left = missing
	case sideBoth:
		left = missing/2 + missing&width&1
	default:
	}
	b := t.NewBuilder()
	b.Repeat(fill, left)
	b.WriteString(v.s)
	b.Repeat(fill, missing-left)
	return k.finish(t, &b)
}

func (k textKind) zeroFill(t *thread, a []value) (value, error) {
	width, err := t.ToInt(a[1])
	if err != nil {
		return value{}, err
	}
	v, err := k.view(t, a[0])
	if err != nil || width <= v.length() {
		return v.unchanged(t), err
	}
	sign := 0
	if v.s != "" && (v.s[0] == '+' || v.s[0] == '-') {
		sign = 1
	}
	b := t.NewBuilder()
	b.WriteString(v.s[:sign])
	b.Repeat("0", width-v.length())
	b.WriteString(v.s[sign:])
	return k.finish(t, &b)
}

func (k textKind) expandTabs(t *thread, a []value) (value, error) {
	tab, err := t.ToClampedInt(a[1])
	if err != nil {
		return value{}, err
	}
	if tab > math.MaxInt32 || tab < math.MinInt32 {
		return value{}, object.OverflowErrorf("Python int too large to convert to C int")
	}
	v, err := k.scan(t, a[0])
	if err != nil || !strings.Contains(v.s, "\t") {
		return v.unchanged(t), err
	}
	b := t.NewBuilder()
	column := 0
	for i := range len(v.s) {
		c := v.s[i]
		switch {
		case c == '\t':
			if tab > 0 {
				b.Repeat(" ", tab-column%tab)
			}
			column = 0
			continue
		case c == '\n' || c == '\r':
			column = 0
		case !v.wide || utf8.RuneStart(c):
			column++
		}
		b.Byte(c)
	}
	return k.finish(t, &b)
}
