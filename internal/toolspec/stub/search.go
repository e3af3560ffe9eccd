package stub

import (
	"slices"
	"strings"

	"github.com/sandboa/sandboa/internal/toolspec/schema"
	"github.com/sandboa/sandboa/internal/toolspec/search"
)

// Matches are the stubs that a query finds, best first.
type Matches struct {
	Stubs []Stub
	// Named is the number of the first Stubs that the query gives by their names.
	Named int
	// Good is false if even the best has little to do with the query.
	Good bool
}

// Search finds stubs by their names, or by a request in any words.
func (s *Set) Search(query string) Matches {
	s.indexOnce.Do(func() {
		documents := make([]search.Document, len(s.Stubs))
		for i, stub := range s.Stubs {
			t := stub.Tool
			documents[i] = search.Document{Name: t.Name, Title: t.Title, Source: t.Source, Description: t.Description, Parameters: parameterText(stub.input)}
		}
		s.index = search.NewIndex(documents)
	})
	named := s.named(query)
	ranked, good := s.index.Find(query)
	matches := Matches{Named: len(named), Good: good || named != nil}
	for _, i := range slices.Concat(named, slices.DeleteFunc(ranked, func(i int) bool { return slices.Contains(named, i) })) {
		matches.Stubs = append(matches.Stubs, s.Stubs[i])
	}
	return matches
}

// named returns the positions of the stubs whose names are in a query. A name that is an
// ordinary word, such as search, counts only in a query that has nothing but names.
func (s *Set) named(query string) []int {
	const maxNames = 100
	query = strings.TrimSpace(query)
	words := strings.FieldsFunc(query, func(r rune) bool { return strings.ContainsRune(" \t\n,;|()[]`'\"", r) })
	words = slices.DeleteFunc(words[:min(len(words), maxNames)], func(word string) bool { return word == "and" || word == "or" })
	var all, certain []int
	onlyNames := true
	for n, word := range append([]string{query}, words...) {
		found := false
		for i, stub := range s.Stubs {
			if word == "" || !strings.EqualFold(word, stub.Function.Name) && !strings.EqualFold(word, stub.Tool.Name) && word != stub.Alias {
				continue
			}
			found = true
			if slices.Contains(all, i) {
				continue
			}
			all = append(all, i)
			if n == 0 || len(search.Split(word)) > 1 {
				certain = append(certain, i)
			}
		}
		onlyNames = onlyNames && (found || n == 0)
	}
	if onlyNames {
		return all
	}
	return certain
}

// parameterText has only the tool's own words: a stub's type names and headings would match every tool alike.
func parameterText(input *schema.Schema) string {
	var text strings.Builder
	properties, _ := input.Parameters()
	for _, property := range properties {
		text.WriteString(property.Name + " " + describe(property.Schema) + " ")
		for _, value := range property.Schema.Flatten().Enum {
			text.WriteString(string(value.Text()) + " ")
		}
	}
	return text.String()
}
