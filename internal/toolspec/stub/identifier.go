package stub

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/sandboa/sandboa/internal/py/syntax"
)

// identifier makes a name usable in Python: get-user, 2fa.check and class become get_user, _2fa_check and class_.
func identifier(name string) string {
	id := strings.Map(func(r rune) rune {
		if syntax.IsIdentifier("_" + string(r)) {
			return r
		}
		return '_'
	}, norm.NFKC.String(name)) // Python normalises the identifiers that it reads
	if strings.HasPrefix(id, "__") { // such names are mangled inside classes, or special
		id = "_" + strings.TrimLeft(id, "_")
	}
	if !syntax.IsIdentifier(id) {
		id = "_" + id
	}
	if syntax.IsKeyword(id) {
		id += "_"
	}
	return id
}

// identifiers gives each name its own identifier. A name that already is a free one keeps it.
func identifiers(names []string, reserved func(string) bool) []string {
	ids := make([]string, len(names))
	taken := make(map[string]bool, len(names))
	for i, name := range names {
		if identifier(name) == name && !reserved(name) && !taken[name] {
			ids[i], taken[name] = name, true
		}
	}
	for i, name := range names {
		if ids[i] != "" {
			continue
		}
		base := identifier(name)
		if reserved(base) {
			base += "_"
		}
		ids[i] = base
		for n := 2; taken[ids[i]]; n++ {
			ids[i] = strings.TrimSuffix(base, "_") + "_" + strconv.Itoa(n)
		}
		taken[ids[i]] = true
	}
	return ids
}

// className turns list_files or "Search result" into ListFiles or SearchResult.
func className(words string) string {
	var name strings.Builder
	for word := range strings.FieldsFuncSeq(identifier(words), func(r rune) bool { return r == '_' }) {
		runes := []rune(word)
		name.WriteString(string(unicode.ToUpper(runes[0])) + string(runes[1:]))
	}
	return identifier(name.String())
}
