package stub

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/fit"
)

// Excerpt returns the source of some of the set's stubs, in the order given, with the types that they name.
func (s *Set) Excerpt(stubs ...Stub) string { return render(s.typesOf(stubs...), stubs) }

// Abridged is the Excerpt of one stub in at most limit bytes. The signature comes first, and what does not fit is the docstring's end and the types.
func (s *Set) Abridged(stub Stub, limit int) string {
	const omission = "\n# %d more types are left out for their size; `help(%s)` has them all.\n"
	types := s.typesOf(stub)
	room := limit - len(omission) - len(stub.Function.Name) - 8
	stub.Function.Doc = fit.Whole(stub.Function.Doc).Cut(max(fit.MinShare, (room-len(stub.Function.Signature))/2))
	text, omitted := render(nil, []Stub{stub}), 0
	for _, definition := range slices.Backward(types) { // the outer ones are defined last
		if len(text)+len(definition) < room {
			text += "\n" + definition
		} else {
			omitted++
		}
	}
	if omitted > 0 {
		text += fmt.Sprintf(omission, omitted, stub.Function.Name)
	}
	return fit.Whole(text).Cut(limit-1) + "\n"
}

func (s *Set) typesOf(stubs ...Stub) (types []string) {
	var used []int
	var visit func(code string)
	visit = func(code string) {
		for line := range strings.Lines(code) {
			line, _, _ = strings.Cut(line, "  # ")
			for name := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \n[](),:|", r) }) {
				if i, ok := s.typeIndex[name]; ok && !slices.Contains(used, i) {
					used = append(used, i)
					visit(s.types[i])
				}
			}
		}
	}
	for _, stub := range stubs {
		visit(stub.Function.Signature)
	}
	slices.Sort(used)
	for _, i := range used {
		types = append(types, s.types[i])
	}
	return types
}
