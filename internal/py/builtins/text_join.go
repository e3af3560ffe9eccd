package builtins

import (
	"math"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

// defineJoin adds the methods that put a text together from parts.
func (k textKind) defineJoin(d *object.TypeDef) {
	if k == kindStr {
		join := d.Method("join(self, iterable, /)", strJoin)
		join.Shortcut, join.Drains = joinShortcut, 1
		d.Method("replace(self, old, new, /, count=-1)", k.replace).Shortcut = replaceShortcut
	} else {
		d.Method("join(self, iterable_of_bytes, /)", k.joinBytes)
		d.Method("replace(self, old, new, count=-1, /)", k.replace)
	}
	d.Method("__mul__(self, value, /)", k.repeat)
	d.Method("__rmul__(self, value, /)", k.repeat)
}

func itemsToJoin(t *thread, iterable value) ([]value, error) {
	if items, ok := iterable.ExactItems(); ok {
		return items, t.Spend(len(items))
	}
	if !t.IsIterable(iterable) {
		return nil, object.TypeErrorf("can only join an iterable")
	}
	list, err := t.ToList(iterable)
	return list.Items, err
}

func notStrToJoin(position int, item value) error {
	return object.TypeErrorf("sequence item %d: expected str instance, %s found", position, item.TypeName())
}

// joinStream joins what an iterator yields, without a list of it. As in
// CPython, the iterator is run to its end before a wrong item is reported.
func joinStream(t *thread, separator string, source value) (value, error) {
	b := t.NewBuilder()
	var wrong error
	count := 0
	b.Fail(t.EachBatch(source, func(items []value) error {
		for i := range items {
			if count+i > 0 {
				b.WriteString(separator)
			}
			s, ok := items[i].Object().(*object.Str)
			if !ok {
				s, ok = object.As[*object.Str](items[i])
			}
			if ok {
				b.WriteString(s.String())
				t.Owe(len(s.String()) >> 5)
			} else if wrong == nil {
				wrong = notStrToJoin(count+i, items[i])
			}
		}
		count += len(items)
		// Paying for the list that is not made ends an endless iterator with MemoryError, even one of empty strs.
		b.Fail(t.Reserve(len(items) * object.ValueSize))
		return b.Err()
	}))
	b.Fail(wrong)
	return b.Str()
}

// joinShort returns nil unless there are a few plain strs, and the result is short.
func joinShort(t *thread, separator string, items []value) *object.Str {
	var room [128]byte
	if len(items) < 2 || len(items) > len(room)/4 {
		return nil
	}
	text := room[:0]
	for i := range items {
		s, ok := items[i].Object().(*object.Str)
		if !ok || len(text)+len(separator)+len(s.String()) > len(room) {
			return nil
		}
		if i > 0 {
			text = object.AppendShort(text, separator)
		}
		text = object.AppendShort(text, s.String())
	}
	t.Owe(len(items))
	return t.StrOfBytes(text)
}

func strJoin(t *thread, a []value) (value, error) {
	separator := object.Self[*object.Str](a[0])
	if _, ok := a[1].Object().(object.Iterator); ok {
		return joinStream(t, separator.String(), a[1])
	}
	items, err := itemsToJoin(t, a[1])
	if err != nil || len(items) == 0 {
		return object.Ref(object.EmptyStr), err
	}
	sep, ascii := separator.String(), separator.IsASCII()
	size := len(sep) * (len(items) - 1)
	for i := range items {
		s, ok := object.As[*object.Str](items[i])
		if !ok {
			return value{}, notStrToJoin(i, items[i])
		}
		size += len(s.String())
		ascii = ascii && s.IsASCII()
	}
	if len(items) == 1 {
		return items[0].Base(), nil
	}
	if err := t.Charge(size); err != nil {
		return value{}, err
	}
	var b strings.Builder
	b.Grow(size)
	for i := range items {
		switch {
		case i == 0 || sep == "":
		case len(sep) == 1:
			b.WriteByte(sep[0])
		default:
			b.WriteString(sep)
		}
		if s := object.Self[*object.Str](items[i]).String(); len(s) == 1 {
			b.WriteByte(s[0])
		} else {
			b.WriteString(s)
		}
	}
	if ascii {
		return t.NewASCII(b.String()), nil
	}
	return t.NewStr(b.String()), nil
}

func (k textKind) joinBytes(t *thread, a []value) (value, error) {
	sep, err := k.view(t, a[0])
	if err != nil {
		return value{}, err
	}
	items, err := itemsToJoin(t, a[1])
	if err != nil {
		return value{}, err
	}
	b := t.NewBuilder()
	for i, item := range items {
		if i > 0 {
			b.WriteString(sep.s)
		}
		if part, ok := object.As[*object.Bytes](item); ok {
			b.WriteString(part.String())
		} else if buffer, ok := object.As[object.Buffer](item); ok {
			data, err := buffer.Buffer()
			b.Fail(err)
			b.WriteBytes(data)
		} else {
			return value{}, object.TypeErrorf("sequence item %d: expected a bytes-like object, %s found", i, item.TypeName())
		}
	}
	return k.finish(t, &b)
}

func (k textKind) replace(t *thread, a []value) (value, error) {
	v, old, err := k.viewWith(t, a, "replace() argument 1")
	if err != nil {
		return value{}, err
	}
	replacement, err := k.argument(t, a[2], "replace() argument 2")
	if err != nil {
		return value{}, err
	}
	count, err := t.ToInt(a[3])
	if err != nil {
		return value{}, err
	}
	if count < 0 {
		count = math.MaxInt
	}
	if old == "" {
		count = min(count, v.length()+1)
	} else {
		count = textCount(v.s, old, count)
	}
	if t.Owe(count); count == 0 || old == replacement {
		return v.unchanged(t), nil
	}
	size := len(v.s) + count*(len(replacement)-len(old))
	if err := t.Charge(size); err != nil {
		return value{}, err
	}
	var b strings.Builder
	b.Grow(size)
	rest := v.s
	for done := range count {
		keep := 0
		switch {
		case old != "":
			keep = textIndex(rest, old)
		case done > 0 && v.wide:
			_, keep = object.DecodeRune(rest)
		case done > 0:
			keep = 1
		}
		b.WriteString(rest[:keep])
		b.WriteString(replacement)
		rest = rest[keep+len(old):]
	}
	b.WriteString(rest)
	return k.make(t, b.String()), nil
}

func (k textKind) repeat(t *thread, a []value) (value, error) {
	if s, ok := a[0].Object().(*object.Str); ok && a[1].IsSmallInt() && len(s.String()) <= shortcutText {
		if count := a[1].SmallInt(); count > 1 && count <= shortcutText {
			b := t.NewBuilder()
			b.Repeat(s.String(), int(count))
			return b.Str()
		}
	}
	if !t.HasIndex(a[1]) {
		return object.NotImplemented, nil
	}
	count, err := IndexSized(t, a[1], object.OverflowError)
	if err != nil {
		return value{}, err
	}
	v, err := k.view(t, a[0])
	switch count = max(count, 0); {
	case err != nil:
		return value{}, err
	case count == 1 || v.s == "":
		return v.unchanged(t), nil
	case count > math.MaxInt/v.length() && k == kindStr:
		return value{}, object.OverflowErrorf("repeated string is too long")
	case count > math.MaxInt/v.length() && k == kindBytes:
		return value{}, object.OverflowErrorf("repeated bytes are too long")
	}
	if err := t.Charge(budget.Product(count, len(v.s))); err != nil {
		return value{}, err
	}
	return v.make(t, strings.Repeat(v.s, count)), nil
}
