package html

import "github.com/sandboa/sandboa/internal/py/object"

var references = [256]string{'&': "&amp;", '<': "&lt;", '>': "&gt;", '"': "&quot;", '\'': "&#x27;"}

func escape(t *thread, a []value) (value, error) {
	text, err := object.StrArgument("escape() argument", a[0], "")
	if err != nil {
		return value{}, err
	}
	quote, err := t.Truth(a[1])
	if err != nil {
		return value{}, err
	}
	out, written := t.NewBuilder(), 0
	out.Fail(t.Spend(len(text) / 8))
	for i := range len(text) {
		if c := text[i]; references[c] != "" && (quote || c != '"' && c != '\'') {
			out.WriteString(text[written:i])
			out.WriteString(references[c])
			written = i + 1
		}
	}
	if written == 0 {
		_, err := out.Text()
		return a[0], err
	}
	out.WriteString(text[written:])
	return out.Str()
}
