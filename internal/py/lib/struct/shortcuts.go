package pystruct

import "github.com/sandboa/sandboa/internal/py/object"

// A short record of plain values is packed and unpacked without a scope or a buffer.

const shortSize, shortValues = 64, 8

// shortLayout returns the layout of a Struct or of a recent format, if it is short, or nil.
func shortLayout(t *thread, v value, isMethod bool) (found *layout) {
	if s, ok := v.Object().(*structObject); ok && isMethod {
		found = s.layout
	} else if text, ok := v.Object().(*object.Str); ok && !isMethod {
		found = object.State[recentLayouts](t).known(text.String())
	}
	if found == nil || found.size > shortSize || found.values > shortValues || len(found.fields) > shortValues {
		return nil
	}
	return found
}

// addShortcut gives one to pack and unpack.
func addShortcut(b *object.Builtin) {
	run, isMethod := (*layout).packShort, b.Kind == object.KindMethod
	if b.Name == "unpack" {
		run, b.ShortcutMakesNew = (*layout).unpackShort, true
	} else if b.Name != "pack" {
		return
	}
	b.Shortcut = func(t *thread, a []value) value {
		if len(a) > 1 {
			if l := shortLayout(t, a[0], isMethod); l != nil {
				return run(l, t, a[1:])
			}
		}
		return value{}
	}
}

func (l *layout) packShort(t *thread, values []value) value {
	if len(values) != l.values {
		return value{}
	}
	var data [shortSize]byte
	for n := range l.fields {
		f := &l.fields[n]
		for i := range f.repeat {
			place := data[f.offset+i*f.stride:][:f.stride]
			if text, ok := values[i].Object().(*object.Bytes); ok && f.Code == 's' {
				copy(place, text.String())
			} else if !f.putPlain(place, &values[i]) {
				return value{}
			}
		}
		values = values[f.repeat:]
	}
	t.Owe(l.values)
	return t.NewBytes(string(data[:l.size]))
}

func (l *layout) unpackShort(t *thread, a []value) value {
	data, ok := a[0].Object().(*object.Bytes)
	if !ok || len(a) != 1 || len(data.String()) != l.size || l.values == 0 {
		return value{}
	}
	row := t.NewRow(l.values)
	for n, items := 0, row.Items; n < len(l.fields); n++ {
		f := &l.fields[n]
		for i := range f.repeat {
			items[i] = f.get(t, data.String()[f.offset+i*f.stride:][:f.stride])
		}
		items = items[f.repeat:]
	}
	return object.Ref(row)
}
