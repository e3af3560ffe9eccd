package traceback

import (
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/py/object"
)

// maxCandidates is more names than object.Suggest will consider.
const maxCandidates = 1000

// maxNameLength is longer than any name that it suggests, and keeps the sorting of candidates quick.
const maxNameLength = 1000

// Hint returns what CPython adds to the message of a misspelt name, such as ". Did you mean: 'x'?", or "".
func Hint(t *object.Thread, e *object.Exception) string {
	name, named := object.As[*object.Str](e.Field("name"))
	if !named {
		return ""
	}
	switch typ := e.Type(); {
	case typ.IsSubtype(object.NameError):
		return nameHint(t, e, name.String())
	case typ.IsSubtype(object.AttributeError) && e.Field("obj").Present():
		return attributeHint(t, e.Field("obj"), name.String())
	case typ.IsSubtype(object.ImportError):
		wanted, ok := object.As[*object.Str](e.Field("name_from"))
		if module := t.Modules.GetStr(name); ok && module.Present() {
			return attributeHint(t, module, wanted.String())
		}
	}
	return ""
}

func didYouMean(name string, candidates []string) string {
	if near := object.Suggest(name, candidates); near != "" {
		return ". Did you mean: '" + near + "'?"
	}
	return ""
}

func attributeHint(t *object.Thread, holder object.Value, name string) string {
	listing, err := t.CallSpecial(holder, object.NameDir)
	if err != nil || listing.Absent() {
		return ""
	}
	var candidates []string
	seen := 0
	err = t.Each(listing, func(v object.Value) error {
		if s, ok := object.As[*object.Str](v); ok && s.Len() <= maxNameLength && (strings.HasPrefix(name, "_") || !strings.HasPrefix(s.String(), "_")) {
			candidates = append(candidates, s.String())
		}
		if seen++; seen > maxCandidates {
			return object.ErrBreak
		}
		return nil
	})
	if err != nil {
		return ""
	}
	slices.Sort(candidates)
	return didYouMean(name, candidates)
}

func nameHint(t *object.Thread, e *object.Exception, name string) string {
	hint := ""
	if tb := e.Traceback; tb != nil {
		for tb.Next != nil {
			tb = tb.Next
		}
		candidates := slices.Clone(tb.Code.VariableNames())
		for _, namespace := range [...]*object.Dict{tb.Globals, t.Builtins} {
			if namespace == nil || namespace.Len() > maxCandidates {
				continue
			}
			for key := range namespace.All() {
				if s, ok := object.As[*object.Str](key); ok {
					candidates = append(candidates, s.String())
				}
			}
		}
		hint = didYouMean(name, candidates)
	}
	if self := e.Field("self"); self.Present() {
		if found, err := t.OptionalAttr(self, t.MakeStr(name)); err == nil && found.Present() {
			hint = ". Did you mean: 'self." + name + "'?"
		}
	}
	switch {
	case object.StandardModule(name) == nil || strings.Contains(name, "."):
		return hint
	case hint != "":
		return hint + " Or did you forget to import '" + name + "'?"
	}
	return ". Did you forget to import '" + name + "'?"
}
