package xml

import (
	"errors"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// intern returns the document's one str for a name.
func (p *parser) intern(name string) (*object.Str, error) {
	if known, ok := object.As[*object.Str](p.names.GetName(name)); ok {
		return known, nil
	}
	s := p.t.MakeStr(strings.Clone(name))
	return s, p.names.SetStr(p.t, s, object.Ref(s))
}

// cutAttributes reads up to the end of a start tag. It returns nil for no attributes, and their names as written.
func (p *parser) cutAttributes(s string) (attrib *object.Dict, rest string, err error) {
	for {
		start := skipSpace(s)
		if start == "" || start[0] == '>' || start[0] == '/' || len(start) == len(s) {
			return attrib, start, nil
		}
		name, after, err := cutName(start)
		if err != nil {
			return nil, "", err
		}
		after, ok := strings.CutPrefix(skipSpace(after), "=")
		if !ok {
			return nil, "", unexpected(after)
		}
		var v value
		if v, s, err = p.cutValue(skipSpace(after)); err != nil {
			return nil, "", err
		}
		if attrib == nil {
			attrib = p.t.NewDict()
		} else if attrib.GetName(name).Present() {
			return nil, "", fail(duplicateAttribute, start)
		}
		key, err := p.intern(name)
		if err == nil {
			err = attrib.SetStr(p.t, key, v)
		}
		if err != nil {
			return nil, "", err
		}
	}
}

func (p *parser) startTag(s string) (string, error) {
	name, rest, err := cutName(s[1:])
	if err != nil {
		return "", err
	}
	attrib, rest, err := p.cutAttributes(rest)
	if mistake, ok := errors.AsType[*fault](err); ok && mistake.problem == undefinedEntity {
		return "", fail(undefinedEntity, s)
	} else if err != nil {
		return "", err
	}
	rest, empty := strings.CutPrefix(rest, "/")
	if !strings.HasPrefix(rest, ">") {
		return "", unexpected(rest)
	}
	var tag openTag
	if tag.written, err = p.intern(name); err != nil {
		return "", err
	}
	if attrib, err = p.withDefaults(tag.written, attrib); err != nil {
		return "", err
	}
	if attrib != nil && !p.asWritten && hasPrefixes(attrib) {
		if attrib, err = p.resolveAttributes(attrib, &tag, s); err != nil {
			return "", err
		}
	}
	if tag.name, err = p.qualify(tag.written, true, s); err == nil {
		err = p.enter(tag, attrib)
	}
	if err == nil && empty {
		err = p.leave()
	}
	return rest[1:], err
}

func (p *parser) withDefaults(tag *object.Str, attrib *object.Dict) (*object.Dict, error) {
	defaults, ok := object.As[*object.Dict](p.defaults.GetStr(tag))
	if !ok {
		return attrib, nil
	}
	if attrib == nil {
		attrib = p.t.NewDict()
	}
	p.t.Owe(defaults.Len())
	for name, v := range defaults.All() {
		if _, err := attrib.Slot(p.t, name, v); err != nil {
			return nil, err
		}
	}
	return attrib, nil
}

func textOf(v value) string { return object.Self[*object.Str](v).String() }

func hasPrefixes(attrib *object.Dict) bool {
	for key := range attrib.All() {
		if name := textOf(key); name == "xmlns" || strings.Contains(name, ":") {
			return true
		}
	}
	return false
}

// declaredPrefix returns the prefix that an attribute declares, if it does.
func declaredPrefix(key value) (string, bool) {
	first, prefix, _ := strings.Cut(textOf(key), ":")
	return prefix, first == "xmlns"
}

// resolveAttributes acts on the declarations of a tag at the start of s, and returns its other attributes.
func (p *parser) resolveAttributes(written *object.Dict, tag *openTag, s string) (*object.Dict, error) {
	for key, uri := range written.All() {
		if prefix, ok := declaredPrefix(key); ok {
			if prefix != "" && textOf(uri) == "" {
				return nil, fail(undeclaredPrefix, s)
			}
			if err := p.declare(p.str(prefix), uri); err != nil {
				return nil, err
			}
			tag.declared++
		}
	}
	attrib := p.t.NewDict()
	for key, v := range written.All() {
		if _, ok := declaredPrefix(key); ok {
			continue
		}
		name, err := p.qualify(object.Self[*object.Str](key), false, s)
		if err != nil {
			return nil, err
		}
		if attrib.GetName(textOf(name)).Present() {
			return nil, fail(duplicateAttribute, s)
		}
		if err := attrib.Set(p.t, name, v); err != nil {
			return nil, err
		}
	}
	return attrib, nil
}

func (p *parser) declare(prefix, uri value) error {
	former := p.prefixes.GetName(textOf(prefix)).Or(object.Ref(object.EmptyStr))
	if err := p.shadowed.AppendAll(p.t, []value{prefix, former}); err != nil {
		return err
	}
	if err := p.prefixes.Set(p.t, prefix, uri); err != nil {
		return err
	}
	return p.emit(onStartNamespace, prefix, uri)
}

// qualify returns a name as {uri}local, if it is in a namespace. Attributes are not in the default one.
func (p *parser) qualify(written *object.Str, isTag bool, s string) (value, error) {
	if p.asWritten {
		return object.Ref(written), nil
	}
	prefix, local, prefixed := strings.Cut(written.String(), ":")
	if !prefixed {
		prefix, local = "", prefix
	}
	uri := textOf(p.prefixes.GetName(prefix).Or(object.Ref(object.EmptyStr)))
	switch {
	case prefixed && uri == "":
		return value{}, fail(unboundPrefix, s)
	case uri == "" || !prefixed && !isTag:
		return object.Ref(written), nil
	}
	p.t.Owe(len(uri) / 16)
	name, err := p.intern("{" + uri + "}" + local)
	return object.Ref(name), err
}

func (p *parser) endTag(s string) (string, error) {
	name, rest, err := cutName(s[2:])
	if err != nil {
		return "", err
	}
	rest, closed := strings.CutPrefix(skipSpace(rest), ">")
	switch {
	case !closed:
		return "", unexpected(rest)
	case len(p.open) == p.floor:
		return "", fail(unbalancedEntity, s)
	case name != p.open[len(p.open)-1].written.String():
		return "", fail(mismatchedTag, s[2:])
	}
	return rest, p.leave()
}
