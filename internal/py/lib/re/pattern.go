package re

import (
	"fmt"
	"strings"

	"github.com/sandboa/sandboa/internal/py/builtins"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/op"
	"github.com/sandboa/sandboa/internal/py/support/regex"
)

var patternType = object.NewType("re.Pattern", nil, 0)

// pattern is a re.Pattern.
type pattern struct {
	object.Header
	bytes   bool
	source  object.Value
	key     cacheKey
	program *regex.Regexp
	matcher *regex.Matcher
	// template is the last one that was parsed for this pattern.
	template template
	// names are those of program.Names, made when first needed.
	names []*object.Str
	// groupIndex maps them to their numbers, once it has been asked for.
	groupIndex *object.Dict
}

const patternSize = 160

func (*pattern) Type() *object.Type { return patternType }

func (p *pattern) Walk(w *object.Walker) {
	w.Add(patternSize + p.program.Size() + p.template.size())
	w.Value(p.source)
	object.Visit(w, p.names...)
	object.Visit(w, p.groupIndex)
}

func init() { patternType.Define(definePattern) }

func definePattern(d *object.TypeDef) {
	for _, f := range finders {
		defineFinder(d, f)
	}
	defineFinder(d, finder{name: "scanner", kind: yieldsScanner})
	d.Method("split(self, /, string, maxsplit=0)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		return object.Self[*pattern](a[0]).split(t, a[1], a[2])
	})
	for _, name := range [...]string{"sub", "subn"} {
		d.Method(name+"(self, /, repl, string, count=0)", func(t *object.Thread, a []object.Value) (object.Value, error) {
			return object.Self[*pattern](a[0]).substitute(t, a[1], a[2], a[3], name == "subn")
		})
	}
	defineField(d, "pattern", func(p *pattern) object.Value { return p.source })
	defineField(d, "flags", func(p *pattern) object.Value { return object.Int(int(p.program.Flags())) })
	defineField(d, "groups", func(p *pattern) object.Value { return object.Int(p.program.Groups()) })
	d.Getter("groupindex", patternGroupIndex)
	d.Method("__repr__(self, /)", patternRepr)
	d.Method("__hash__(self, /)", func(t *object.Thread, a []object.Value) (object.Value, error) {
		p := object.Self[*pattern](a[0])
		hash, err := t.HashItems([]object.Value{p.source, object.Int(int(p.program.Flags()))})
		return object.Int64(hash), err
	})
	d.Compare(comparePatterns)
	defineImmutable(d)
	d.Generic()
}

// defineField adds a read-only attribute that cannot fail.
func defineField[T object.Object](d *object.TypeDef, name string, get func(T) object.Value) {
	d.GetSet(name,
		func(_ *object.Thread, self object.Value) (object.Value, error) { return get(object.Self[T](self)), nil },
		func(*object.Thread, object.Value, object.Value) error {
			return object.AttributeErrorf("readonly attribute")
		})
}

func defineImmutable(d *object.TypeDef) {
	d.Method("__copy__(self, /)", object.ReturnSelf)
	d.Method("__deepcopy__(self, memo, /)", object.ReturnSelf)
}

func (p *pattern) groupNames(t *object.Thread) []*object.Str {
	for _, group := range p.program.Names()[len(p.names):] {
		p.names = append(p.names, t.MakeStr(group.Name))
	}
	return p.names
}

func patternGroupIndex(t *object.Thread, self object.Value) (object.Value, error) {
	defer t.CloseScope(t.OpenScope())
	p := object.Self[*pattern](self)
	if p.groupIndex != nil {
		return builtins.NewMappingProxy(t, object.Ref(p.groupIndex)), nil
	}
	index := t.NewDict()
	for i, name := range p.groupNames(t) {
		if err := index.SetStr(t, name, object.Int(p.program.Names()[i].Number)); err != nil {
			return object.Value{}, err
		}
	}
	if index.Len() == 0 {
		return object.Ref(index), nil
	}
	p.groupIndex = index
	return builtins.NewMappingProxy(t, object.Ref(index)), nil
}

func comparePatterns(t *object.Thread, o op.Compare, self, other object.Value) (object.Value, error) {
	p := object.Self[*pattern](self)
	q, ok := other.Object().(*pattern)
	if !ok || o != op.Eq && o != op.Ne {
		return object.NotImplemented, nil
	}
	same := p.bytes == q.bytes && p.program.Flags() == q.program.Flags() && p.key.text == q.key.text
	return object.Bool(same == (o == op.Eq)), t.SpendBytes(len(p.key.text))
}

func patternRepr(t *object.Thread, a []object.Value) (object.Value, error) {
	p := object.Self[*pattern](a[0])
	text, err := shortRepr(t, p.source, 200)
	if err != nil {
		return object.Value{}, err
	}
	var words []string
	rest := p.program.Flags() &^ regex.Unicode
	for bit := regex.IgnoreCase; bit <= regex.ASCII; bit <<= 1 {
		if rest&bit != 0 {
			words, rest = append(words, "re."+flagWords(bit)[0]), rest&^bit
		}
	}
	if rest != 0 {
		words = append(words, fmt.Sprintf("%#x", uint32(rest)))
	}
	if len(words) > 0 {
		text += ", " + strings.Join(words, "|")
	}
	return t.NewStr("re.compile(" + text + ")"), nil
}

// shortRepr returns at most limit characters of repr(v).
func shortRepr(t *object.Thread, v object.Value, limit int) (string, error) {
	s, err := t.Repr(v)
	if err != nil {
		return "", err
	}
	return s.String()[:s.Offset(min(limit, s.Len()))], nil
}
