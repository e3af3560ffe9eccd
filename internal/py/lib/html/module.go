// Package html is Python's html package.
package html

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/encoding/charmap"

	"github.com/sandboa/sandboa/internal/py/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	//go:embed escaping.py
	escapingSource string
	//go:embed parser.py
	parserSource string
	// entityTable is written by generate.py.
	//
	//go:embed entities.txt
	entityTable string
)

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "html", Source: escapingSource},
		&object.ModuleSpec{Name: "html.parser", Source: parserSource},
		&object.ModuleSpec{Name: "html.entities", Init: fillEntities},
		&object.ModuleSpec{Name: "_html", Define: func(d *object.ModuleDef) {
			d.Func("escape(text, quote, /)", escape)
			d.Func("resolve(text, in_attribute, /)", resolve)
			d.Func("advance(parser, text, last, own_methods, unescape, /)", advance)
		}},
	)
}

// eachEntity visits the entities of HTML 5, or else of HTML 4.
func eachEntity(html5 bool, visit func(name, text string)) {
	table, older, _ := strings.Cut(entityTable, "\n\n")
	if !html5 {
		table = older
	}
	for line := range strings.Lines(table) {
		fields, text := strings.Fields(line), ""
		for _, digits := range fields[1:] {
			r, _ := strconv.ParseInt(digits, 16, 32) // the table is ours
			text += string(rune(r))
		}
		visit(fields[0], text)
	}
}

var entities = sync.OnceValue(func() map[string]string {
	byName := map[string]string{}
	eachEntity(true, func(name, text string) { byName[name] = text })
	return byName
})

func fillEntities(t *object.Thread, m *object.Module) (err error) {
	set := func(d *object.Dict, key, value object.Value) {
		if err == nil {
			err = d.Set(t, key, value)
		}
	}
	table := func(name string) *object.Dict {
		d := t.NewDict()
		set(m.Dict(), t.NewStr(name), object.Ref(d))
		return d
	}
	html5, numbers, names, texts := table("html5"), table("name2codepoint"), table("codepoint2name"), table("entitydefs")
	eachEntity(true, func(name, text string) { set(html5, t.NewStr(name), t.NewStr(text)) })
	eachEntity(false, func(name, text string) {
		r, _ := object.DecodeRune(text)
		set(numbers, t.NewStr(name), object.Int(int(r)))
		set(names, object.Int(int(r)), t.NewStr(name))
		set(texts, t.NewStr(name), t.NewStr(text))
	})
	return err
}

// resolve replaces the character references in a text.
func resolve(t *object.Thread, a []object.Value) (object.Value, error) {
	text, err := object.StrArgument("unescape() argument", a[0], "")
	if err != nil {
		return object.Value{}, err
	}
	return resolveText(t, text, a[1].Is(object.True))
}

func resolveText(t *thread, text string, inAttribute bool) (value, error) {
	if !strings.Contains(text, "&") {
		return object.Ref(t.CopyStr(text)), t.SpendBytes(len(text))
	}
	defer t.CloseScope(t.OpenScope())
	out := t.NewBuilder()
	for {
		plain, rest, found := strings.Cut(text, "&")
		if out.WriteString(plain); !found {
			return out.Str()
		}
		if err := t.Spend(8); err != nil {
			return object.Value{}, err
		}
		meaning, length := numbered(rest)
		if length == 0 {
			meaning, length = named(rest, inAttribute)
		}
		out.WriteString(meaning)
		text = rest[length:]
	}
}

// named reads the longest entity name at the start of s. Without one it returns the ampersand itself.
// In an attribute only a whole word counts, and none before "=", so that the queries of links survive.
func named(s string, inAttribute bool) (meaning string, length int) {
	const longestName = 32
	for length < min(len(s), longestName) && (s[length]|0x20-'a' < 26 || s[length]-'0' < 10) {
		length++
	}
	if strings.HasPrefix(s[length:], ";") || inAttribute && strings.HasPrefix(s[length:], "=") {
		length++
	}
	for ; length > 1; length-- {
		if meaning, ok := entities()[s[:length]]; ok {
			return meaning, length
		} else if inAttribute {
			break
		}
	}
	return "&", 0
}

// numbered reads a reference like #65; or #x41 at the start of s.
func numbered(s string) (meaning string, length int) {
	if !strings.HasPrefix(s, "#") {
		return "", 0
	}
	base, start := 10, 1
	if len(s) > 1 && s[1]|0x20 == 'x' {
		base, start = 16, 2
	}
	number := 0
	for length = start; length < len(s); length++ {
		digit := strings.IndexRune("0123456789abcdef"[:base], unicode.ToLower(rune(s[length])))
		if digit < 0 {
			break
		}
		number = min(number*base+digit, unicode.MaxRune+1)
	}
	if length == start {
		return "", 0
	}
	if strings.HasPrefix(s[length:], ";") {
		length++
	}
	return characterFor(rune(number)), length
}

func characterFor(r rune) string {
	switch {
	case r == 0 || r > unicode.MaxRune:
		return "\uFFFD"
	case r >= 0x80 && r < 0xA0:
		if windows := charmap.Windows1252.DecodeByte(byte(r)); windows != unicode.ReplacementChar {
			r = windows
		}
	case unicode.IsControl(r) && !strings.ContainsRune("\t\n\f\r", r), unicode.Is(unicode.Noncharacter_Code_Point, r):
		return ""
	}
	return string(r)
}
