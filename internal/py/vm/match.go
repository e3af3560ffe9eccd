package vm

import "github.com/sandboa/sandboa/internal/py/object"

var nameGet = object.StaticStr("get")

// hasShape reports whether subject is a sequence or mapping of a length, or at least that.
func hasShape(t *thread, subject value, kind object.TypeFlags, length int, orMore bool) (bool, error) {
	if !subject.Type().Has(kind) {
		return false, nil
	}
	if length == 0 && orMore {
		return true, nil
	}
	n, err := t.Len(subject)
	return n == length || orMore && n > length, err
}

func matchKeys(t *thread, subject value, keys, values []value) (bool, error) {
	var missing value
	for i, key := range keys {
		earlier := keys[:i]
		if repeated, err := t.FindItem(&earlier, key, 0, i); err != nil {
			return false, err
		} else if repeated >= 0 {
			return false, object.ValueErrorf("mapping pattern checks duplicate key (%s)", t.Describe(key))
		}
		var found value
		var err error
		if d, ok := subject.Object().(*object.Dict); ok {
			found, err = d.Get(t, key)
		} else {
			// get, unlike [], does not make the key in a defaultdict.
			if missing.Absent() {
				missing = object.Ref(t.NewInstance(object.ObjectType))
			}
			found, err = t.CallMethod(subject, nameGet, key, missing)
		}
		if err != nil || found.Is(missing) {
			return false, err
		}
		values[i] = found
	}
	return true, nil
}

func matchClass(t *thread, subject, pattern value, positional int, keywords value, attributes []value) (bool, error) {
	class, ok := pattern.Object().(*object.Type)
	if !ok {
		return false, object.TypeErrorf("called match pattern must be a class")
	}
	if is, err := t.IsInstanceOf(subject, pattern); !is || err != nil {
		return false, err
	}
	names, err := positionalNames(t, class, positional)
	if err != nil {
		return false, err
	}
	if len(names) < positional {
		attributes[0], attributes = subject, attributes[1:]
	}
	if named := object.Self[*object.Tuple](keywords).Items; len(names) == 0 {
		names = named
	} else if len(named) > 0 {
		names = append(names[:len(names):len(names)], named...)
	}
	for i, v := range names {
		name, ok := v.Object().(*object.Str)
		if !ok {
			return false, object.TypeErrorf("__match_args__ elements must be strings (got %s)", v.TypeName())
		}
		for _, earlier := range names[:i] {
			if object.Self[*object.Str](earlier).String() == name.String() {
				return false, object.TypeErrorf("%s() got multiple sub-patterns for attribute '%s'", class.MessageName(), name)
			}
		}
		if attributes[i], err = t.OptionalAttr(subject, name); err != nil || attributes[i].Absent() {
			return false, err
		}
	}
	return true, nil
}

// positionalNames returns the attributes for n positional sub-patterns, or none if the one stands for the subject itself.
func positionalNames(t *thread, class *object.Type, n int) ([]value, error) {
	if n == 0 {
		return nil, nil
	}
	declared, err := t.OptionalAttr(object.Ref(class), object.NameMatchArgs)
	if err != nil {
		return nil, err
	}
	var names []value
	allowed := 0
	if tuple, ok := declared.Object().(*object.Tuple); ok {
		names, allowed = tuple.Items, len(tuple.Items)
	} else if declared.Present() {
		return nil, object.TypeErrorf("%s.__match_args__ must be a tuple (got %s)", class.MessageName(), declared.TypeName())
	} else if class.Has(object.MatchesSelf) {
		allowed = 1
	}
	if n > allowed {
		return nil, object.TypeErrorf("%s() accepts %s (%d given)", class.MessageName(), object.Plural(allowed, "positional sub-pattern"), n)
	}
	return names[:min(n, len(names))], nil
}
