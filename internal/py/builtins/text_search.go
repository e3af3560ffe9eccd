package builtins

import (
	"bytes"
	"math"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

func (k textKind) defineSearch(d *object.TypeDef) {
	const parameters = "(self, sub, start=None, end=None, /)"
	for _, f := range []textFinder{
		{what: "find"}, {what: "rfind", backward: true}, {what: "index", raises: true}, {what: "rindex", backward: true, raises: true},
	} {
		name := f.what
		f.kind, f.what = k, name+"() argument 1"
		if finder := d.Method(name+parameters, f.find); name == "find" {
			k.withShortcut(finder, findShortcut)
		}
	}
	d.Method("count"+parameters, k.count)
	for _, m := range [...]struct {
		name, affix string
		atEnd       bool
	}{{"startswith", "prefix", false}, {"endswith", "suffix", true}} {
		test := d.Method(m.name+"(self, "+m.affix+", start=None, end=None, /)", func(t *thread, a []value) (value, error) {
			return k.hasAffix(t, a, m.name, m.atEnd)
		})
		k.withShortcut(test, affixShortcut(m.atEnd))
	}
	d.Method("__contains__(self, key, /)", k.contains)
	d.Method("removeprefix(self, prefix, /)", k.removePrefix)
	d.Method("removesuffix(self, suffix, /)", k.removeSuffix)
}

// textWindow is the part of a receiver that start and end select: s, or data for a bytearray.
type textWindow struct {
	s    string
	data []byte
	// start is the index of the first character, and negative if start is past end.
	start int
}

func (w *textWindow) size() int { return len(w.s) + len(w.data) }

// window converts the bounds before it reads the receiver, which they may change.
func (k textKind) window(t *thread, self, start, end value) (w textWindow, err error) {
	from, to := 0, math.MaxInt
	if !start.IsNone() || !end.IsNone() {
		if from, err = t.SliceIndex(start, 0); err != nil {
			return w, err
		}
		if to, err = t.SliceIndex(end, math.MaxInt); err != nil {
			return w, err
		}
	}
	switch k {
	case kindStr:
		s := object.Self[*object.Str](self)
		if from == 0 && to == math.MaxInt {
			return textWindow{s: s.String()}, nil
		}
		if from, to = fitWindow(from, to, s.Len()); from >= 0 {
			w.s = s.String()[s.Offset(from):s.Offset(to)]
		}
	case kindBytes:
		s := object.Self[*object.Bytes](self).String()
		if from, to = fitWindow(from, to, len(s)); from >= 0 {
			w.s = s[from:to]
		}
	default:
		data := object.Self[*object.ByteArray](self).Data
		if from, to = fitWindow(from, to, len(data)); from >= 0 {
			w.data = data[from:to]
		}
	}
	w.start = from
	return w, nil
}

func fitWindow(from, to, length int) (int, int) {
	if from < 0 {
		from = max(from+length, 0)
	}
	if to < 0 {
		to = max(to+length, 0)
	}
	if to = min(to, length); from > to {
		return -1, -1
	}
	return from, to
}

// needle is argument, but the bytes types also search for a number.
func (k textKind) needle(t *thread, v value, what string) (string, error) {
	if k == kindStr || object.IsBytesLike(v) {
		return k.argument(t, v, what)
	}
	if !t.HasIndex(v) {
		return "", object.TypeErrorf("argument should be integer or bytes-like object, not '%s'", v.TypeName())
	}
	c, err := toByte(t, v)
	return string([]byte{c}), err
}

func toByte(t *thread, v value) (byte, error) {
	n, err := t.ToClampedInt(v)
	if err == nil && uint(n) > math.MaxUint8 {
		err = object.ValueErrorf("byte must be in range(0, 256)")
	}
	return byte(n), err
}

// index returns the byte offset of a needle in the window, and pays for the part it has read.
func (w *textWindow) index(t *thread, needle string, backward bool) int {
	var i int
	switch {
	case w.start < 0:
		return -1
	case w.data != nil:
		i = bufferIndex(w.data, needle, backward)
	case backward:
		i = textLastIndex(w.s, needle)
	default:
		i = textIndex(w.s, needle)
	}
	read := w.size()
	if i >= 0 && backward {
		read -= i
	} else if i >= 0 {
		read = i + len(needle)
	}
	t.Owe(read >> 3)
	return i
}

type textFinder struct {
	kind             textKind
	what             string
	backward, raises bool
}

func (f textFinder) find(t *thread, a []value) (value, error) {
	needle, err := f.kind.needle(t, a[1], f.what)
	if err != nil {
		return value{}, err
	}
	w, err := f.kind.window(t, a[0], a[2], a[3])
	if err != nil {
		return value{}, err
	}
	i := w.index(t, needle, f.backward)
	switch {
	case i >= 0 && f.kind == kindStr:
		s := object.Self[*object.Str](a[0])
		return object.Int(s.IndexAt(s.Offset(w.start) + i)), nil
	case i >= 0:
		return object.Int(w.start + i), nil
	case !f.raises:
		return object.Int(-1), nil
	case f.kind == kindStr:
		return value{}, object.ValueErrorf("substring not found")
	}
	return value{}, object.ValueErrorf("subsection not found")
}

func (k textKind) contains(t *thread, a []value) (value, error) {
	if k == kindStr {
		needle, ok := object.As[*object.Str](a[1])
		if !ok {
			return value{}, object.TypeErrorf("'in <string>' requires string as left operand, not %s", a[1].TypeName())
		}
		w := textWindow{s: object.Self[*object.Str](a[0]).String()}
		return object.Bool(w.index(t, needle.String(), false) >= 0), nil
	}
	if !t.HasIndex(a[1]) && !object.IsBytesLike(a[1]) {
		_, err := t.BytesOf(a[1])
		return value{}, err
	}
	needle, err := k.needle(t, a[1], "")
	if err != nil {
		return value{}, err
	}
	w, err := k.window(t, a[0], object.None, object.None)
	return object.Bool(w.index(t, needle, false) >= 0), err
}

func (k textKind) count(t *thread, a []value) (value, error) {
	needle, err := k.needle(t, a[1], "count() argument 1")
	if err != nil {
		return value{}, err
	}
	w, err := k.window(t, a[0], a[2], a[3])
	if err != nil || w.start < 0 {
		return object.Int(0), err
	}
	if err := t.Spend(w.size() >> 3); err != nil {
		return value{}, err
	}
	switch {
	case needle == "" && k == kindStr:
		return object.Int(object.CountRunes(w.s) + 1), nil
	case needle == "":
		return object.Int(w.size() + 1), nil
	case len(needle) == 1 && w.data != nil:
		return object.Int(bytes.Count(w.data, []byte(needle))), nil
	case w.data != nil:
		if err := t.Reserve(len(w.data)); err != nil {
			return value{}, err
		}
		w.s = string(w.data)
	}
	return object.Int(textCount(w.s, needle, math.MaxInt)), nil
}

func (w *textWindow) hasAffix(t *thread, affix string, atEnd bool) bool {
	spare := w.size() - len(affix)
	if spare < 0 || w.start < 0 {
		return false
	}
	if !atEnd {
		spare = 0
	}
	t.Owe(1 + len(affix)>>6)
	if w.data != nil {
		return string(w.data[spare:spare+len(affix)]) == affix
	}
	return w.s[spare:spare+len(affix)] == affix
}

func (k textKind) hasAffix(t *thread, a []value, name string, atEnd bool) (value, error) {
	w, err := k.window(t, a[0], a[2], a[3])
	if err != nil {
		return value{}, err
	}
	if s, ok := a[1].Object().(*object.Str); ok && k == kindStr {
		return object.Bool(w.hasAffix(t, s.String(), atEnd)), nil
	}
	choices := a[1:2]
	tuple, isTuple := object.As[*object.Tuple](a[1])
	if isTuple {
		choices = tuple.Items
	}
	for _, choice := range choices {
		affix, err := k.argument(t, choice, "")
		if err != nil {
			return value{}, k.affixError(err, name, choice, isTuple)
		}
		if w.hasAffix(t, affix, atEnd) {
			return object.True, nil
		}
		if err := t.Tick(); err != nil {
			return value{}, err
		}
	}
	return object.False, nil
}

func (k textKind) affixError(err error, name string, affix value, inTuple bool) error {
	switch {
	case !object.Matches(err, object.TypeError), inTuple && k != kindStr:
		return err
	case inTuple:
		return object.TypeErrorf("tuple for %s must only contain str, not %s", name, affix.TypeName())
	case k == kindStr:
		return object.TypeErrorf("%s first arg must be str or a tuple of str, not %s", name, affix.TypeName())
	}
	return object.TypeErrorf("%s first arg must be bytes or a tuple of bytes, not %s", name, affix.TypeName())
}

func (k textKind) removePrefix(t *thread, a []value) (value, error) {
	v, prefix, err := k.viewWith(t, a, "removeprefix() argument")
	if err != nil {
		return value{}, err
	}
	return v.part(t, len(v.s)-len(strings.TrimPrefix(v.s, prefix)), len(v.s)), nil
}

func (k textKind) removeSuffix(t *thread, a []value) (value, error) {
	v, suffix, err := k.viewWith(t, a, "removesuffix() argument")
	if err != nil {
		return value{}, err
	}
	return v.part(t, 0, len(strings.TrimSuffix(v.s, suffix))), nil
}

// viewWith returns the receiver, and a first argument of a matching type.
func (k textKind) viewWith(t *thread, a []value, what string) (textView, string, error) {
	argument, err := k.argument(t, a[1], what)
	if err != nil {
		return textView{}, "", err
	}
	v, err := k.scan(t, a[0])
	return v, argument, err
}
