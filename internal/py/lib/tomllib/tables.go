package tomllib

import (
	"slices"

	"github.com/sandboa/sandboa/internal/py/object"
)

// origin is how a table or array came to be, which decides what may add to it.
type origin int64

const (
	// inPassing is for a table that has only been named on the way to another.
	inPassing origin = iota
	byHeader
	byDottedKey
	asValue
)

// section is a table that is being filled. Its path is nil if it is inline.
type section struct {
	table *object.Dict
	path  *object.List
}

func (r *reader) originOf(v value) (origin, error) {
	found, err := r.origins.Get(r.t, object.Int64(r.t.ID(v)))
	return origin(found.Or(object.Int(0)).SmallInt()), err
}

func (r *reader) setOrigin(v value, o origin) error {
	return r.origins.Set(r.t, object.Int64(r.t.ID(v)), object.Int64(int64(o)))
}

// key fills an empty list with the parts of a dotted key.
func (r *reader) key(parts *object.List) (err error) {
	for more := true; more && err == nil; more = err == nil && r.take(".") {
		r.span(isBlank)
		var part value
		if bare := r.span(isBare); bare != "" {
			part, err = object.Ref(r.t.CopyStr(bare)), r.t.Tick()
		} else if isQuote(r.peek()) {
			part, err = r.quoted(r.rest()[:1])
		} else {
			err = r.refuse("Invalid initial character for a key part")
		}
		if err == nil {
			err = parts.Append(r.t, part)
		}
		r.span(isBlank)
	}
	return err
}

// child returns what a table has under a name, after putting a new table or array there if it had nothing.
func (r *reader) child(table *object.Dict, name value, array bool) (v value, o origin, isNew bool, err error) {
	if v, err = table.Get(r.t, name); err == nil && v.Absent() {
		if isNew = true; array {
			v = object.Ref(r.t.NewList(nil))
		} else {
			v = object.Ref(r.t.NewLooseDict())
		}
		err = table.Set(r.t, name, v)
	}
	if err == nil {
		o, err = r.originOf(v)
	}
	return v, o, isNew, err
}

// header reads [path] or [[path]] after its first bracket, and returns the table that it opens.
func (r *reader) header(table *object.Dict, path *object.List) (*object.Dict, error) {
	repeated := r.take("[")
	path.Truncate(r.t, 0)
	if err := r.key(path); err != nil {
		return nil, err
	}
	for depth, name := range path.Items {
		last := depth == len(path.Items)-1
		v, o, isNew, err := r.child(table, name, last && repeated)
		inner, isTable := v.Object().(*object.Dict)
		array, isArray := v.Object().(*object.List)
		switch {
		case err != nil:
		case o == asValue && repeated:
			err = r.refuse("Cannot mutate immutable namespace %r", r.t.NewTuple(path.Items...))
		case o == asValue || last && !repeated && o != inPassing:
			err = r.refuse("Cannot declare %r twice", r.t.NewTuple(path.Items...))
		case !isArray && (!isTable || last && repeated):
			err = r.refuse("Cannot overwrite a value")
		case last && (isNew || !repeated):
			err = r.setOrigin(v, byHeader)
		}
		if err == nil && isArray && last {
			err = array.Append(r.t, object.Ref(r.t.NewLooseDict()))
		}
		if err != nil {
			return nil, err
		}
		if table = inner; isArray { // only headers have made it, so it ends with a table
			table = object.Self[*object.Dict](array.Items[len(array.Items)-1])
		}
	}
	switch {
	case repeated && !r.take("]]"):
		return nil, r.refuse("Expected ']]' at the end of an array declaration")
	case !repeated && !r.take("]"):
		return nil, r.refuse("Expected ']' at the end of a table declaration")
	}
	return table, nil
}

// assign reads key = value.
func (r *reader) assign(s section) error {
	t := r.t
	key := t.NewList(nil)
	if err := r.key(key); err != nil {
		return err
	}
	if !r.take("=") {
		return r.refuse("Expected '=' after a key in a key/value pair")
	}
	r.span(isBlank)
	v, err := r.value()
	if err != nil {
		return err
	}
	t.Keep(v)
	name := key.Items[len(key.Items)-1]
	table, err := r.follow(s, key.Items)
	if err != nil {
		return err
	}
	switch earlier, err := table.Get(t, name); {
	case err != nil:
		return err
	case earlier.Present() && s.path == nil:
		return r.refuse("Duplicate inline table key %r", name)
	case earlier.Present():
		return r.refuse("Cannot overwrite a value")
	}
	if err = table.Set(t, name, v); err == nil && isContainer(v) {
		err = r.setOrigin(v, asValue)
	}
	return err
}

func isContainer(v value) bool { return v.IsInstance(object.DictType) || v.IsInstance(object.ListType) }

// follow returns the table that all but the last part of a key lead to.
func (r *reader) follow(s section, key []value) (*object.Dict, error) {
	table, way := s.table, key[:len(key)-1]
	for depth, name := range way {
		v, o, _, err := r.child(table, name, false)
		inner, isTable := v.Object().(*object.Dict)
		switch {
		case err != nil:
		case o == asValue && s.path == nil:
			err = r.refuse("Cannot mutate immutable namespace %r", r.t.NewTuple(key...))
		case o == asValue:
			err = r.refuse("Cannot mutate immutable namespace %r", r.t.NewTuple(slices.Concat(s.path.Items, way)...))
		case o == byHeader && s.path != nil:
			err = r.refuse("Cannot redefine namespace %r", r.t.NewTuple(slices.Concat(s.path.Items, way[:depth+1])...))
		case !isTable:
			err = r.refuse("Cannot overwrite a value")
		default:
			err = r.setOrigin(v, byDottedKey)
		}
		if err != nil {
			return nil, err
		}
		table = inner
	}
	return table, nil
}

func (r *reader) inlineTable() (value, error) {
	table := r.t.NewDict()
	r.span(isBlank)
	for !r.take("}") {
		if table.Len() > 0 && !r.take(",") {
			return value{}, r.refuse("Unclosed inline table")
		}
		scope := r.t.OpenScope()
		err := r.assign(section{table: table})
		if r.t.CloseScope(scope); err != nil {
			return value{}, err
		}
		r.span(isBlank)
	}
	return object.Ref(table), nil
}

func (r *reader) array() (value, error) {
	items := r.t.NewList(nil)
	for {
		if err := r.skipLines(); err != nil || r.take("]") {
			return object.Ref(items), err
		}
		scope := r.t.OpenScope()
		v, err := r.value()
		if err == nil {
			err = items.Append(r.t, v)
		}
		if r.t.CloseScope(scope); err == nil {
			err = r.skipLines()
		}
		if err != nil {
			return value{}, err
		}
		if !r.take(",") && r.peek() != ']' {
			return value{}, r.refuse("Unclosed array")
		}
	}
}
