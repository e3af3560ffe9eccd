package compile

import (
	"math"
	"slices"

	"github.com/sandboa/sandboa/internal/py/syntax"
)

// literalSpec returns a format spec that has no fields of its own.
func literalSpec(spec syntax.Expr) (string, bool) {
	joined, _ := spec.(*syntax.JoinedStr)
	switch {
	case joined == nil || len(joined.Values) == 0:
		return "", spec == nil || joined != nil
	case len(joined.Values) == 1:
		return stringOf(joined.Values[0])
	}
	return "", false
}

// onlyReads reports whether evaluating a part of an f-string surely leaves the values before it as they are.
func onlyReads(expr syntax.Expr) bool {
	switch e := expr.(type) {
	case nil, *syntax.Name, *syntax.Constant:
		return true
	case *syntax.FormattedValue:
		_, literal := literalSpec(e.FormatSpec)
		return literal && onlyReads(e.Value)
	}
	return false
}

func (u *unit) formattedString(e *syntax.JoinedStr, dst int32) int32 {
	mark, template := u.top, new(Template)
	constant := u.constant(template)
	lastEffect := len(e.Values) - 1
	for lastEffect >= 0 && onlyReads(e.Values[lastEffect]) {
		lastEffect--
	}
	for i, part := range e.Values {
		replacement, ok := part.(*syntax.FormattedValue)
		if !ok {
			text, _ := stringOf(part)
			template.Tail += text
			continue
		}
		field := Field{Before: template.Tail, Conversion: byte(max(replacement.Conversion, 0))}
		r := u.push(replacement.Value)
		if spec, literal := literalSpec(replacement.FormatSpec); literal && len(template.Fields) < math.MaxUint16 {
			if field.Spec = spec; i < lastEffect {
				u.emit(Instr{Op: FormatEarly, N: uint16(len(template.Fields)), A: r, C: constant})
			}
		} else {
			u.result(r, none, Instr{Op: FormatValue, X: field.Conversion, B: r, C: u.pushSpec(replacement.FormatSpec)})
			field.Conversion = 0
		}
		template.Fields, template.Tail = append(template.Fields, field), ""
	}
	if len(template.Fields) == 0 {
		return u.load(template.Tail, dst)
	}
	template.Fields = slices.Clip(template.Fields)
	return u.result(mark, dst, Instr{Op: BuildString, B: mark, C: constant})
}

func (u *unit) pushSpec(spec syntax.Expr) int32 {
	if spec == nil {
		return u.load("", none)
	}
	return u.push(spec)
}

func (u *unit) templateString(e *syntax.TemplateStr, dst int32) int32 {
	const module = "string.templatelib"
	constructor := u.support(module, "Template")
	parts := u.buildFromRegisters(BuildList, nil, none)
	for _, part := range e.Values {
		if field, ok := part.(*syntax.Interpolation); ok {
			interpolation := u.support(module, "Interpolation")
			u.push(field.Value)
			u.load(field.Str, none)
			if field.Conversion < 0 {
				u.load(nil, none)
			} else {
				u.load(string(rune(field.Conversion)), none)
			}
			u.pushSpec(field.FormatSpec)
			u.callPushed(interpolation, none)
		} else {
			u.push(part)
		}
		u.emit(Instr{Op: ListAppend, A: parts, B: parts + 1})
		u.top = parts + 1
	}
	return u.result(constructor, dst, Instr{Op: CallUnpacked, B: constructor})
}
