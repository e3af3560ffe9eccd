package traceback

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/sandboa/sandboa/internal/py/object"
)

// text returns str(v), or a placeholder that names the role of v.
func (p *printer) text(v object.Value, role string) string {
	s, err := p.t.Str(v)
	if err == nil {
		return p.clip(s.String())
	}
	// With the budget spent no method runs, yet the plain message of a built-in exception is known.
	if e, ok := v.Object().(*object.Exception); ok && !e.Type().IsClass() && len(e.Args.Items) == 1 {
		if message, ok := e.Args.Items[0].Object().(*object.Str); ok {
			return p.clip(message.String())
		}
	}
	return "<" + role + " str() failed>"
}

func typeName(typ *object.Type) string {
	switch typ.ModuleName() {
	case "__main__":
		return typ.QualName
	case "":
		return "<unknown>." + typ.QualName
	}
	return typ.FullName()
}

func (p *printer) summarize(e *object.Exception) string {
	if e == p.top && p.summary != "" {
		return p.summary
	}
	summary := p.clip(typeName(e.Type()))
	if message := p.message(e); message != "" {
		summary += ": " + message
	}
	summary += p.notes(e)
	if e == p.top {
		p.summary = summary
	}
	return summary
}

func (p *printer) message(e *object.Exception) string {
	if !e.Type().IsSubtype(object.SyntaxError) {
		return p.text(object.Ref(e), "exception") + Hint(p.t, e)
	}
	message := "<no detail available>"
	if msg := e.Field("msg"); msg.Given() {
		message = p.text(msg, "exception")
	} else if msg.Absent() && len(e.Args.Items) > 0 {
		message = p.text(e.Args.Items[0], "exception")
	}
	if keyword, ok := object.As[*object.Str](e.Field("misspelt")); ok {
		message = "invalid syntax. Did you mean '" + keyword.String() + "'?"
	}
	if file := e.Field("filename"); file.Given() && !e.Field("lineno").Given() {
		message += " (" + p.text(file, "filename") + ")"
	}
	return message
}

func (p *printer) notes(e *object.Exception) string {
	notes, err := p.t.OptionalAttr(object.Ref(e), object.NameNotes)
	if err != nil || !notes.Given() {
		return ""
	}
	items, ok := notes.Base().ExactItems()
	if !ok {
		return "\n" + p.clip(p.t.Describe(notes))
	}
	var b strings.Builder
	for i := 0; i < len(items) && b.Len() < p.MaxBytes; i++ {
		if items[i].Present() { // a note's __str__ may have shortened the list
			b.WriteString("\n" + p.text(items[i], "note"))
		}
	}
	return b.String()
}

// Location returns the lines that show where a SyntaxError is, or "" for any other exception.
func Location(t *object.Thread, e *object.Exception) string {
	p := &printer{Options: Options{MaxBytes: defaultMaxBytes}, t: t}
	p.location(e)
	return p.out.String()
}

// location writes where a SyntaxError is, with carets under the place.
func (p *printer) location(e *object.Exception) {
	if !e.Type().IsSubtype(object.SyntaxError) {
		return
	}
	line := e.Field("lineno")
	if line.Given() {
		file := "<string>"
		if name := e.Field("filename"); name.Given() {
			file = p.text(name, "filename")
		}
		p.write(fmt.Sprintf(`  File "%s", line %s`, file, p.text(line, "line")))
	}
	text, ok := object.As[*object.Str](e.Field("text"))
	if !ok {
		return
	}
	whole := strings.TrimRight(p.clip(text.String()), "\n")
	source := strings.TrimLeft(whole, " \n\f")
	p.write("    " + source)
	if !e.Field("offset").IsSmallInt() {
		return
	}
	shown, indent := []rune(source), len(whole)-len(source)
	past := len(shown) + indent + 1
	start := min(int(e.Field("offset").SmallInt()), past)
	end := start
	switch last := e.Field("end_offset"); {
	case !line.Or(object.None).Is(e.Field("end_lineno").Or(object.None)):
		end = past
	case last.IsSmallInt():
		end = min(int(last.SmallInt()), past)
	}
	if start <= indent {
		return
	}
	lead := shown[:start-1-indent]
	for i, r := range lead {
		if !unicode.IsSpace(r) {
			lead[i] = ' '
		}
	}
	p.write("    " + string(lead) + strings.Repeat("^", max(end, start+1)-start))
}
