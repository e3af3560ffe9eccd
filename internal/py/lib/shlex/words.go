package shlex

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// splitWords is shlex.split by the rules of POSIX.
func splitWords(t *object.Thread, a []object.Value) (object.Value, error) {
	text, err := object.StrArgument("split() argument", a[0], "")
	if err != nil {
		return object.Value{}, err
	}
	comments, words := a[1].Is(object.True), t.NewList(nil)
	for text != "" && err == nil {
		scope := t.OpenScope()
		var word object.Value
		if word, text, err = readWord(t, text, comments); word.Present() && err == nil {
			err = words.Append(t, word)
		}
		t.CloseScope(scope)
	}
	return object.Ref(words), err
}

// readWord reads up to a space or the end of a comment. The word is absent if there was none before that.
func readWord(t *object.Thread, text string, comments bool) (word object.Value, rest string, err error) {
	out, begun := t.NewBuilder(), false
	var quote byte
	for text != "" && out.Err() == nil {
		out.Fail(t.Tick())
		c := text[0]
		text = text[1:]
		if quote == 0 && (c == ' ' || c == '\t' || c == '\r' || c == '\n') {
			break
		}
		if quote == 0 && c == '#' && comments {
			_, text, _ = strings.Cut(text, "\n")
			break
		}
		begun = true
		switch {
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		case c != '\\' || quote == '\'':
			out.Byte(c)
		case text == "":
			out.Fail(object.ValueErrorf("No escaped character"))
		default:
			if quote != 0 && text[0] != quote && text[0] != '\\' {
				out.Byte('\\')
			}
			out.Byte(text[0])
			text = text[1:]
		}
	}
	if quote != 0 {
		out.Fail(object.ValueErrorf("No closing quotation"))
	}
	if word, err = out.Str(); !begun {
		word = object.Value{}
	}
	return word, text, err
}

var isSafe = func() (safe [256]bool) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_%+,-./:=@") {
		safe[c] = true
	}
	return safe
}()

// quoteWord is shlex.quote for a str.
func quoteWord(t *object.Thread, a []object.Value) (object.Value, error) {
	text, err := object.StrArgument("quote() argument", a[0], "")
	if err == nil {
		err = t.Spend(len(text) / 8)
	}
	safe := 0
	for safe < len(text) && isSafe[text[safe]] {
		safe++
	}
	if err != nil || safe == len(text) && text != "" {
		return a[0], err
	}
	out := t.NewBuilder()
	out.Byte('\'')
	for i := range len(text) {
		if text[i] == '\'' {
			out.WriteString(`'"'"`)
		}
		out.Byte(text[i])
	}
	out.Byte('\'')
	return out.Str()
}
