package format

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// Field is a replacement field of str.format: {Name!Conversion:Spec}.
type Field struct {
	Name, Spec string
	// Conversion is 0 if there is none.
	Conversion rune
	// Present is false where literal text is followed by no field.
	Present bool
}

func indexBrace(text string) int {
	for i := range len(text) {
		if text[i] == '{' || text[i] == '}' {
			return i
		}
	}
	return -1
}

// NextField cuts a template's leading literal text, and the field after it.
func NextField(template string) (literal string, f Field, rest string, err error) {
	at := indexBrace(template)
	if at < 0 {
		return template, f, "", nil
	}
	brace, rest := template[at], template[at+1:]
	switch {
	case rest != "" && rest[0] == brace:
		return template[:at+1], f, rest[1:], nil
	case rest == "" || brace == '}':
		return "", f, "", object.ValueErrorf("Single '%c' encountered in format string", brace)
	}
	rest, err = f.parse(rest)
	return template[:at], f, rest, err
}

func (f *Field) parse(text string) (rest string, err error) {
	end, bracketed := 0, false
	for ; end < len(text); end++ {
		if c := text[end]; bracketed || c == '[' {
			bracketed = c != ']'
		} else if c == '{' {
			return "", object.ValueErrorf("unexpected '{' in field name")
		} else if c == '}' || c == ':' || c == '!' {
			break
		}
	}
	if end == len(text) {
		return "", object.ValueErrorf("expected '}' before end of string")
	}
	f.Present, f.Name, rest = true, text[:end], text[end:]
	if rest[0] == '!' {
		if len(rest) == 1 {
			return "", object.ValueErrorf("end of string while looking for conversion specifier")
		}
		conversion, size := object.DecodeRune(rest[1:])
		if f.Conversion, rest = conversion, rest[1+size:]; rest != "" && rest[0] != '}' && rest[0] != ':' {
			return "", object.ValueErrorf("expected ':' after conversion specifier")
		}
	}
	if rest != "" && rest[0] == '}' {
		return rest[1:], nil
	}
	for i, depth := 1, 1; i < len(rest); i++ {
		switch rest[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				f.Spec = rest[1:i]
				return rest[i+1:], nil
			}
		}
	}
	return "", object.ValueErrorf("unmatched '{' in format spec")
}

// Selector is one step of a field's name: the argument, an .attribute or an [item].
type Selector struct {
	Name   string
	IsAttr bool
	// Index is the number that Name spells, or -1.
	Index int
}

func newSelector(name string, isAttr bool) (Selector, error) {
	s := Selector{Name: name, IsAttr: isAttr, Index: -1}
	if isAttr {
		return s, nil
	}
	c := cursor(name)
	index, err := c.number()
	if c == "" {
		s.Index = index
	}
	return s, err
}

func untilSelector(name string) int {
	end := 0
	for end < len(name) && name[end] != '.' && name[end] != '[' {
		end++
	}
	return end
}

// FirstSelector cuts the argument from a field's name.
func FirstSelector(name string) (s Selector, rest string, err error) {
	end := untilSelector(name)
	s, err = newSelector(name[:end], false)
	return s, name[end:], err
}

// NextSelector cuts one more step from what FirstSelector left, which must not be empty.
func NextSelector(path string) (s Selector, rest string, err error) {
	var name string
	switch path[0] {
	case '.':
		end := 1 + untilSelector(path[1:])
		name, rest = path[1:end], path[end:]
	case '[':
		var closed bool
		if name, rest, closed = strings.Cut(path[1:], "]"); !closed {
			return s, "", object.ValueErrorf("Missing ']' in format string")
		}
	default:
		return s, "", object.ValueErrorf("Only '.' or '[' may follow ']' in format field specifier")
	}
	if name == "" {
		return s, "", object.ValueErrorf("Empty attribute in format string")
	}
	s, err = newSelector(name, path[0] == '.')
	return s, rest, err
}

// Key returns the selector as an int if it is a number, and else as a str.
func (s Selector) Key(t *thread) value {
	if s.Index >= 0 {
		return object.Int(s.Index)
	}
	return t.NewStr(strings.Clone(s.Name))
}

// expansion is one call of str.format or str.format_map.
type expansion struct {
	t            *thread
	args         []value
	mapping      value
	keywordsOnly bool
	automatic    int // how many fields have been numbered automatically
	manual       bool
}

// Expand returns template.format(*args, **kwargs); kwargs may be absent.
func Expand(t *thread, template string, args []value, kwargs value) (value, error) {
	if template == "{}" && len(args) > 0 && args[0].Type() == object.StrType {
		return args[0], nil
	}
	e := expansion{t: t, args: args, mapping: kwargs}
	return e.run(template)
}

// ExpandMap returns template.format_map(mapping).
func ExpandMap(t *thread, template string, mapping value) (value, error) {
	e := expansion{t: t, mapping: mapping, keywordsOnly: true}
	return e.run(template)
}

func (e *expansion) run(template string) (value, error) {
	b := e.t.NewBuilder()
	b.Fail(e.write(&b, template, 0))
	return b.Str()
}

func (e *expansion) write(b *builder, template string, depth int) error {
	if depth > 1 {
		return object.ValueErrorf("Max string recursion exceeded")
	}
	e.t.Owe(len(template) >> 3)
	for template != "" && b.Err() == nil {
		literal, field, rest, err := NextField(template)
		b.WriteString(literal)
		if err == nil && field.Present {
			err = e.writeField(b, &field, depth)
		}
		if err != nil {
			return err
		}
		template = rest
	}
	return b.Err()
}

func (e *expansion) writeField(b *builder, field *Field, depth int) error {
	v, err := e.lookUp(field.Name)
	if err == nil && field.Conversion != 0 {
		var text *object.Str
		text, err = convert(e.t, v, field.Conversion)
		v = object.Ref(text)
	}
	if err != nil {
		return err
	}
	spec := field.Spec
	if strings.IndexByte(spec, '{') >= 0 {
		start := b.Len()
		if err := e.write(b, spec, depth+1); err != nil {
			return err
		}
		spec = string(b.Peek()[start:])
		b.Truncate(start)
	}
	if isPlain(v) {
		return AppendBuiltin(e.t, b, v, spec)
	}
	return Append(e.t, b, v, e.t.MakeStr(strings.Clone(spec)))
}

func convert(t *thread, v value, conversion rune) (*object.Str, error) {
	switch conversion {
	case 's':
		return t.Str(v)
	case 'r':
		return t.Repr(v)
	case 'a':
		return t.ASCII(v)
	}
	return nil, object.ValueErrorf("Unknown conversion specifier %s", showCode(conversion))
}

func (e *expansion) lookUp(name string) (value, error) {
	s, path, err := FirstSelector(name)
	if err != nil {
		return value{}, err
	}
	v, err := e.argument(s)
	for err == nil && path != "" {
		if s, path, err = NextSelector(path); err != nil {
			break
		}
		if e.t.Owe(1); s.IsAttr {
			v, err = e.t.GetAttr(v, e.t.MakeStr(strings.Clone(s.Name)))
		} else {
			v, err = e.t.GetItem(v, s.Key(e.t))
		}
	}
	if err != nil {
		return value{}, err
	}
	return v, e.t.Tick()
}

func (e *expansion) argument(s Selector) (value, error) {
	switch {
	case s.Name == "" && e.manual:
		return value{}, object.ValueErrorf("cannot switch from manual field specification to automatic field numbering")
	case s.Name == "":
		s.Index = e.automatic
		e.automatic++
	case s.Index >= 0 && e.automatic > 0:
		return value{}, object.ValueErrorf("cannot switch from automatic field numbering to manual field specification")
	case s.Index >= 0:
		e.manual = true
	case e.mapping.Absent():
		return value{}, object.KeyErrorFor(s.Key(e.t))
	default:
		return lookUpName(e.t, e.mapping, s.Name)
	}
	switch {
	case e.keywordsOnly:
		return value{}, object.ValueErrorf("Format string contains positional fields")
	case s.Index >= len(e.args):
		return value{}, object.IndexErrorf("Replacement index %d out of range for positional args tuple", s.Index)
	}
	return e.args[s.Index], nil
}

// lookUpName returns mapping[name].
func lookUpName(t *thread, mapping value, name string) (value, error) {
	if d, ok := mapping.Object().(*object.Dict); ok {
		if v := d.GetName(name); v.Present() {
			return v, nil
		}
	}
	return t.GetItem(mapping, t.NewStr(strings.Clone(name)))
}
