// Package textwrap is Python's textwrap module.
package textwrap

import (
	_ "embed"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/ucd"
)

//go:embed textwrap.py
var source string

func init() {
	object.RegisterModule(
		&object.ModuleSpec{Name: "textwrap", Source: source},
		&object.ModuleSpec{Name: "_textwrap", Define: func(d *object.ModuleDef) {
			d.Func("chunks(text, at_hyphens, /)", chunks)
			d.Func("take_fitting(stack, taken, room, /)", takeFitting)
			d.Func("dedent(text, /)", dedent)
			d.Func("indent(text, prefix, /)", indent)
		}},
	)
}

// chunks cuts a text at every place where a line may break.
func chunks(t *object.Thread, a []object.Value) (object.Value, error) {
	text, ok := object.As[*object.Str](a[0])
	if !ok {
		return object.Value{}, object.TypeErrorf("expected string or bytes-like object, got '%s'", a[0].TypeName())
	}
	atHyphens, s, list := a[1].Is(object.True), text.String(), t.NewList(nil)
	start, dashesEnd := 0, 0
	for i := 1; i <= len(s); i++ {
		if err := t.Tick(); err != nil {
			return object.Value{}, err
		}
		breaks := i == len(s) || i == dashesEnd || isBlank(s[i]) != isBlank(s[i-1])
		if atHyphens && i > dashesEnd && i < len(s) {
			if n := emDashLength(s[:i], s[i:]); n > 0 {
				breaks, dashesEnd = true, i+n
			} else if i-start > 1 && followsHyphen(s[:i], s[i:]) {
				breaks = true
			}
		}
		if breaks {
			if err := list.Append(t, t.Substring(text, start, i)); err != nil {
				return object.Value{}, err
			}
			start = i
		}
	}
	return object.Ref(list), nil
}

func isBlank(c byte) bool  { return c == ' ' || c-'\t' < 5 }
func isWord(r rune) bool   { return r == '_' || r != 0xFFFD && ucd.IsAlnum(r) }
func isLetter(r rune) bool { return isWord(r) && !ucd.IsDecimal(r) }

// emDashLength measures two or more hyphens between words.
func emDashLength(before, after string) int {
	if !strings.HasPrefix(after, "--") {
		return 0
	}
	if last, _ := object.DecodeLastRune(before); !isWord(last) && !strings.ContainsRune(`!"'&.,?`, last) {
		return 0
	}
	rest := strings.TrimLeft(after, "-")
	if next, _ := object.DecodeRune(rest); !isWord(next) {
		return 0
	}
	return len(after) - len(rest)
}

// followsHyphen reports a hyphen that has two letters on each side, which another hyphen may separate.
func followsHyphen(before, after string) bool {
	before, ok := strings.CutSuffix(before, "-")
	if !ok {
		return false
	}
	left, leftSize := object.DecodeLastRune(before)
	outerLeft, _ := object.DecodeLastRune(strings.TrimSuffix(before[:len(before)-leftSize], "-"))
	right, rightSize := object.DecodeRune(after)
	outerRight, _ := object.DecodeRune(strings.TrimPrefix(after[rightSize:], "-"))
	return isLetter(outerLeft) && isLetter(left) && isLetter(right) && isLetter(outerRight)
}
