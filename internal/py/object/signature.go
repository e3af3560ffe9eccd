package object

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Signature is the parameter list of a native function.
type Signature struct {
	// Text is the list as it was written, in its parentheses.
	Text   string
	Params []Param
	// PositionalOnly and Positional count leading Params; Required counts the positional ones without a default.
	PositionalOnly, Positional, Required int
	VarArgs, VarKeywords                 bool
	// padding holds a Func's arguments when none is given; nil if a keyword is required.
	padding []Value
}

// Param is a named parameter. An optional one may have an absent default.
type Param struct {
	Name     string
	Optional bool
	Default  Value
}

// parseSignature panics on a malformed signature, which is a mistake in our own source.
func parseSignature(text string) (name string, s Signature) {
	open := strings.IndexByte(text, '(')
	name, s.Text = text[:open], text[open:]
	keywordOnly := false
	s.Params = make([]Param, 0, strings.Count(text, ",")+1)
	for rest := text[open+1 : len(text)-1]; rest != ""; {
		var item string
		item, rest = cutParameter(rest)
		switch {
		case item == "/":
			s.PositionalOnly = len(s.Params)
		case strings.HasPrefix(item, "**"):
			s.VarKeywords = true
		case item[0] == '*':
			keywordOnly, s.VarArgs = true, item != "*"
		default:
			paramName, literal, optional := strings.Cut(item, "=")
			p := Param{Name: paramName, Optional: optional}
			if optional {
				p.Default = parseDefault(literal)
			}
			s.Params = append(s.Params, p)
			if keywordOnly {
				continue
			}
			s.Positional++
			if !optional {
				s.Required++
			}
		}
	}
	if len(s.Params) > 0 && (s.Params[0].Name == "self" || s.Params[0].Name == "cls") {
		s.PositionalOnly = max(s.PositionalOnly, 1)
	}
	if !slices.ContainsFunc(s.Params[s.Positional:], func(p Param) bool { return !p.Optional }) {
		s.padding = make([]Value, s.namedLen())
		for i, p := range s.Params {
			s.padding[i] = p.Default
		}
	}
	return name, s
}

func cutParameter(list string) (item, rest string) {
	var quote byte
	for i := range len(list) {
		switch c := list[i]; {
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == ',':
			return list[:i], strings.TrimLeft(list[i+1:], " ")
		}
	}
	return list, ""
}

func parseDefault(literal string) Value {
	switch literal {
	case "?":
		return Value{}
	case "None":
		return None
	case "True":
		return True
	case "False":
		return False
	case "()":
		return Ref(EmptyTuple)
	}
	if quoted := strings.TrimPrefix(literal, "b"); quoted[0] == '\'' || quoted[0] == '"' {
		text := quoted[1 : len(quoted)-1]
		if unescaped, err := strconv.Unquote(`"` + text + `"`); err == nil {
			text = unescaped
		}
		if literal[0] == 'b' {
			return Ref(StaticBytes(text))
		}
		return Ref(StaticStr(text))
	}
	if n, err := strconv.ParseInt(literal, 0, 64); err == nil {
		return Int64(n)
	}
	f, err := strconv.ParseFloat(literal, 64)
	if err != nil {
		panic("object: bad default in a signature: " + literal)
	}
	return Float(f)
}

// fitsPadded reports whether positional arguments only need defaults after them, and have the room.
func (s *Signature) fitsPadded(args []Value) bool {
	return len(args) >= s.Required && len(args) <= s.Positional && len(s.padding) <= cap(args) && s.padding != nil
}

// takesAsGiven reports whether n positional arguments are already laid out as Func wants them.
func (s *Signature) takesAsGiven(n int) bool {
	return len(s.Params) == s.Positional && !s.VarKeywords && (n == s.Positional || s.VarArgs && n > s.Positional)
}

func (s *Signature) namedLen() int {
	if s.VarKeywords {
		return len(s.Params) + 1
	}
	return len(s.Params)
}

func (s *Signature) boundLen(positional int) int {
	return s.namedLen() + max(positional-s.Positional, 0)
}

func (b *Builtin) bind(t *Thread, bound, args []Value, names []*Str) error {
	positional := len(args) - len(names)
	if len(names) > 0 && !b.takesKeywords() {
		if !b.leavesKeywords(t, args[0]) {
			return TypeErrorf("%s() takes no keyword arguments", b.longName())
		}
		names = nil
	}
	if positional > b.Positional {
		if !b.VarArgs {
			return b.countError(positional, len(names))
		}
		copy(bound[b.namedLen():], args[b.Positional:positional])
	}
	given := min(positional, b.Positional)
	for i := range given {
		bound[i] = args[i]
	}
	for i, name := range names {
		if err := b.bindKeyword(t, bound, name, args[positional+i]); err != nil {
			return err
		}
	}
	for i := given; i < len(b.Params); i++ {
		switch p := &b.Params[i]; {
		case bound[i].Present():
		case p.Optional:
			bound[i] = p.Default
		case i < b.PositionalOnly:
			return b.countError(positional, len(names))
		default:
			return TypeErrorf("%s() missing required argument '%s' (pos %d)", b.shortName(), p.Name, i+1-b.receivers())
		}
	}
	return nil
}

func (b *Builtin) takesKeywords() bool { return b.VarKeywords || b.PositionalOnly < len(b.Params) }

// leavesKeywords reports whether b is one half of a constructor, and a subclass has replaced the other, which takes the keywords.
func (b *Builtin) leavesKeywords(t *Thread, receiver Value) bool {
	switch {
	case b.Kind == KindNew:
		return !t.Lookup(Self[*Type](receiver), NameInit).Is(t.Lookup(b.Owner, NameInit))
	case b.Owner == ListType && b.isConstructor(): // no other __init__ is so lenient
		return !t.Inherits(receiver.Type(), NameNew, ListType)
	}
	return false
}

func (b *Builtin) bindKeyword(t *Thread, bound []Value, name *Str, value Value) error {
	for i := b.PositionalOnly; i < len(b.Params); i++ {
		if b.Params[i].Name != name.s {
			continue
		}
		if bound[i].Present() {
			return TypeErrorf("argument for %s() given by name ('%s') and position (%d)", b.shortName(), name.s, i+1-b.receivers())
		}
		bound[i] = value
		return nil
	}
	if !b.VarKeywords {
		var known []string
		for _, p := range b.Params[b.PositionalOnly:] {
			known = append(known, p.Name)
		}
		return UnexpectedKeyword(b.shortName(), name.s, known)
	}
	kwargs := &bound[len(b.Params)]
	if kwargs.Absent() {
		*kwargs = Ref(t.NewShortDict(2))
	}
	return Self[*Dict](*kwargs).SetStr(t, name, value)
}

// UnexpectedKeyword makes the TypeError for a keyword that a function does not take.
func UnexpectedKeyword(function, keyword string, known []string) error {
	if near := Suggest(keyword, known); near != "" {
		return TypeErrorf("%s() got an unexpected keyword argument '%s'. Did you mean '%s'?", function, keyword, near)
	}
	return TypeErrorf("%s() got an unexpected keyword argument '%s'", function, keyword)
}

func (b *Builtin) receivers() int {
	if b.Kind == KindFunction {
		return 0
	}
	return 1
}

func (b *Builtin) isConstructor() bool {
	return b.Kind == KindNew || b.Owner != nil && b.Name == "__init__"
}

func (b *Builtin) shortName() string {
	if b.isConstructor() {
		return b.Owner.Name
	}
	return b.Name
}

func (b *Builtin) longName() string {
	switch {
	case b.isConstructor():
		return b.Owner.Name
	case b.Module != "" && b.Module != "builtins":
		return b.Module + "." + b.Name
	}
	return b.QualName()
}

// countError words a wrong number of arguments as CPython does, which depends on the function's shape.
func (b *Builtin) countError(positional, keywords int) error {
	given, least, most := positional-b.receivers(), b.Required-b.receivers(), b.Positional-b.receivers()
	bound, limit := "at most", most
	if given < least {
		bound, limit = "at least", min(least, b.PositionalOnly-b.receivers())
	}
	exact := least == most && !b.VarArgs
	if b.takesKeywords() && !b.VarKeywords {
		if all := len(b.Params) - b.receivers(); given+keywords > all && !b.VarArgs {
			return TypeErrorf("%s() takes at most %s (%d given)", b.shortName(), Plural(all, "argument"), given+keywords)
		}
		if limit == 0 {
			return TypeErrorf("%s() takes no positional arguments", b.shortName())
		}
		if exact {
			bound = "exactly"
		}
		return TypeErrorf("%s() takes %s %s (%d given)", b.shortName(), bound, Plural(limit, "positional argument"), given)
	}
	switch {
	case exact && b.isSlot() && !b.isConstructor():
		return TypeErrorf("expected %s, got %d", Plural(limit, "argument"), given)
	case exact && most == 0:
		return TypeErrorf("%s() takes no arguments (%d given)", b.longName(), given)
	case exact && most == 1 && !b.isConstructor():
		return TypeErrorf("%s() takes exactly one argument (%d given)", b.longName(), given)
	case exact:
		return TypeErrorf("%s expected %s, got %d", b.shortName(), Plural(limit, "argument"), given)
	}
	return TypeErrorf("%s expected %s %s, got %d", b.shortName(), bound, Plural(limit, "argument"), given)
}

// Plural returns "1 thing" or "2 things".
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
