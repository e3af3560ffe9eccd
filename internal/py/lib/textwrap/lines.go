package textwrap

import (
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/ucd"
)

// takeFitting moves chunks from the end of one list to another while they fit in some room, and returns their length.
func takeFitting(t *object.Thread, a []object.Value) (object.Value, error) {
	stack, isList := object.As[*object.List](a[0])
	taken, isTarget := object.As[*object.List](a[1])
	if !isList || !isTarget {
		return object.Value{}, object.TypeErrorf("chunks must be in a list")
	}
	room, used := a[2], 0
	for len(stack.Items) > 0 {
		chunk := stack.Items[len(stack.Items)-1]
		length, err := t.Len(chunk)
		if err != nil {
			return object.Value{}, err
		}
		if tooLong, err := t.Less(room, object.Int(used+length)); err != nil {
			return object.Value{}, err
		} else if tooLong {
			break
		}
		used += length
		stack.Truncate(t, max(len(stack.Items)-1, 0))
		if err = taken.Append(t, chunk); err == nil {
			err = t.Tick()
		}
		if err != nil {
			return object.Value{}, err
		}
	}
	return object.Int(used), nil
}

func isAllSpace(line string) bool {
	for _, r := range object.Runes(line) {
		if !ucd.IsSpace(r) {
			return false
		}
	}
	return true
}

func dedent(t *object.Thread, a []object.Value) (object.Value, error) {
	text, err := object.StrArgument("dedent() argument", a[0], "")
	if err != nil {
		return object.Value{}, err
	}
	margin, found := "", false
	for line := range strings.SplitSeq(text, "\n") {
		if err := t.Spend(1 + len(line)/16); err != nil {
			return object.Value{}, err
		}
		if isAllSpace(line) {
			continue
		}
		if !found {
			margin, found = line[:len(line)-len(strings.TrimLeft(line, " \t"))], true
		}
		shared := 0
		for shared < min(len(margin), len(line)) && margin[shared] == line[shared] {
			shared++
		}
		margin = margin[:shared]
	}
	out := t.NewBuilder()
	for more := true; more && out.Err() == nil; out.Fail(t.Tick()) {
		var line string
		line, text, more = strings.Cut(text, "\n")
		if !isAllSpace(line) {
			out.WriteString(line[len(margin):])
		}
		if more {
			out.Byte('\n')
		}
	}
	return out.Str()
}

// indent puts a prefix before each line that is not blank. Lines end as for str.splitlines.
func indent(t *object.Thread, a []object.Value) (object.Value, error) {
	text, err := object.StrArgument("indent() argument 'text'", a[0], "")
	if err != nil {
		return object.Value{}, err
	}
	prefix, err := object.StrArgument("indent() argument 'prefix'", a[1], "")
	if err != nil {
		return object.Value{}, err
	}
	out := t.NewBuilder()
	for text != "" && out.Err() == nil {
		// A "\r\n" counts as two ends, which changes nothing since the line between them is blank.
		line := text[:lineLength(text)]
		if !isAllSpace(line) {
			out.WriteString(prefix)
		}
		out.WriteString(line)
		out.Fail(t.Spend(1 + (len(line)+len(prefix))/16))
		text = text[len(line):]
	}
	return out.Str()
}

func lineLength(text string) int {
	for i := range len(text) {
		switch c := text[i]; {
		case c-' ' < 0x80-' ':
		case c-'\n' < 4, c-0x1C < 3:
			return i + 1
		case strings.HasPrefix(text[i:], "\u0085"):
			return i + 2
		case strings.HasPrefix(text[i:], "\u2028"), strings.HasPrefix(text[i:], "\u2029"):
			return i + 3
		}
	}
	return len(text)
}
