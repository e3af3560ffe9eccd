package asyncio

import (
	"fmt"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// describe is the repr of a future or task.
func (f *Future) describe(t *object.Thread) string {
	if !t.EnterRepr(f) {
		return "..."
	}
	defer t.LeaveRepr()
	parts := []string{f.Type().Name, f.state.String()}
	if k := f.task; k != nil {
		if k.cancelRequests > 0 && f.state == pending {
			parts[1] = "cancelling"
		}
		parts = append(parts, "name="+t.Describe(k.nameValue(t)), "coro=<"+describeCoroutine(t, k.coroutine)+">")
		if k.waiter != nil {
			parts = append(parts, "wait_for="+abbreviate(t.Describe(object.Ref(k.waiter)), 500))
		}
	}
	switch {
	case f.state != finished:
	case f.exception != nil:
		parts = append(parts, "exception="+t.Describe(object.Ref(f.exception)))
	default:
		parts = append(parts, "result="+abbreviate(t.Describe(f.result), 80))
	}
	return "<" + strings.Join(parts, " ") + ">"
}

// abbreviate cuts the middle out of a text of more than limit characters.
func abbreviate(text string, limit int) string {
	if object.CountRunes(text) <= limit {
		return text
	}
	head, tail := 0, len(text)
	for range limit/2 - 2 {
		_, first := object.DecodeRune(text[head:])
		_, last := object.DecodeLastRune(text[:tail])
		head, tail = head+first, tail-last
	}
	return text[:head] + "..." + text[tail:]
}

// attributeText returns str() of a chain of attributes, or "" if any of it fails.
func attributeText(t *object.Thread, v object.Value, path ...string) string {
	for _, name := range path {
		var err error
		if v, err = t.GetAttr(v, t.MakeStr(name)); err != nil {
			return ""
		}
	}
	text, err := t.Str(v)
	if err != nil {
		return ""
	}
	return abbreviate(text.String(), 200)
}

func callableName(t *object.Thread, v object.Value) string {
	if name := attributeText(t, v, "__qualname__"); name != "" {
		return name
	}
	return v.Type().Name
}

func describeCoroutine(t *object.Thread, coroutine object.Value) string {
	name, file := callableName(t, coroutine), attributeText(t, coroutine, "cr_code", "co_filename")
	if file == "" {
		return name + "()"
	}
	if line := attributeText(t, coroutine, "cr_frame", "f_lineno"); line != "" {
		return fmt.Sprintf("%s() running at %s:%s", name, file, line)
	}
	return fmt.Sprintf("%s() done, defined at %s:%s", name, file, attributeText(t, coroutine, "cr_code", "co_firstlineno"))
}

// summary names a future briefly, for the model.
func (f *Future) summary(t *object.Thread) string {
	if f.task == nil {
		return "a Future"
	}
	return fmt.Sprintf("%s (%s())", attributeText(t, f.task.nameValue(t)), callableName(t, f.task.coroutine))
}

func (h *Handle) describeCall(t *object.Thread) string {
	const shownArguments = 8
	var arguments []string
	for _, v := range h.args.Items[:min(len(h.args.Items), shownArguments)] {
		arguments = append(arguments, abbreviate(t.Describe(v), 80))
	}
	text := callableName(t, h.callback) + "(" + strings.Join(arguments, ", ") + ")"
	if file := attributeText(t, h.callback, "__code__", "co_filename"); file != "" {
		text += " at " + file + ":" + attributeText(t, h.callback, "__code__", "co_firstlineno")
	}
	return text
}

func (h *Handle) describe(t *object.Thread) string {
	parts := []string{h.Type().Name}
	if h.cancelled {
		parts = append(parts, "cancelled")
	}
	if h.serial != 0 {
		parts = append(parts, "when="+t.Describe(object.Float(h.when)))
	}
	if !h.cancelled {
		parts = append(parts, h.describeCall(t))
	}
	return "<" + strings.Join(parts, " ") + ">"
}
