package stub

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// quote writes a Python string literal; Go's escapes are all Python's too.
func quote(text string) string { return strconv.Quote(text) }

// literal writes a JSON value as a Python expression.
func literal(value rawjson.Value) string {
	var parts []string
	switch value.Kind() {
	case rawjson.Null:
		return "None"
	case rawjson.Bool:
		return strings.ToUpper(string(value[:1])) + string(value[1:])
	case rawjson.Number:
		return string(value)
	case rawjson.String:
		return quote(string(value.Text()))
	case rawjson.Array:
		for item := range value.Items() {
			parts = append(parts, literal(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	}
	for key, member := range value.Members() {
		parts = append(parts, literal(key)+": "+literal(member))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// oneLine joins text into a single line of visible characters.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\uFFFD"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
}

// docstring writes text, whose lines come from oneLine, as a function's body. No text can end it early.
func docstring(text string) string {
	text = strings.ReplaceAll(text, `\`, `\\`)
	text = strings.ReplaceAll(text, `""`, `"\"`)
	text = strings.ReplaceAll(text, `""`, `\""`)
	if !strings.Contains(text, "\n") && !strings.HasSuffix(text, `"`) && !strings.HasPrefix(text, `"`) {
		return `    """` + text + `"""` + "\n"
	}
	var body strings.Builder
	for line := range strings.Lines(`"""` + text + "\n" + `"""` + "\n") {
		if line != "\n" {
			body.WriteString("    ")
		}
		body.WriteString(line)
	}
	return body.String()
}

// description is a tool's description, split as Python docstrings usually are.
type description struct {
	paragraphs []string // the first is the summary
	returns    string
}

func parseDescription(text string) description {
	var d description
	var paragraph string
	returning := false
	flush := func() {
		if paragraph = oneLine(paragraph); paragraph == "" {
			return
		}
		if returning {
			d.returns = oneLine(d.returns + " " + paragraph)
		} else {
			d.paragraphs = append(d.paragraphs, paragraph)
		}
		paragraph, returning = "", false
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		heading, _, _ := strings.Cut(line, ":")
		switch heading {
		case "", "Args", "Arguments", "Parameters", "Raises", "Example", "Examples":
			flush()
		}
		if before, after, found := strings.Cut(line, "Returns:"); found && (before == "" || strings.HasSuffix(before, ". ")) {
			paragraph += " " + before
			flush()
			line, returning = after, true
		}
		paragraph += " " + line
	}
	flush()
	return d
}
