package stub

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
)

const (
	maxIndexSources = 60
	// indexNameChars is the room that all sources share for examples of their tools' names.
	indexNameChars = 400
	maxQueryWords  = 32
)

// Index lists the sources, each with its number of tools and as many of their names as a short text has room for.
func (s *Set) Index() string {
	names := map[string][]string{}
	for _, stub := range s.Stubs {
		source := cmp.Or(oneLine(stub.Tool.Source), "tools")
		names[source] = append(names[source], stub.Function.Name)
	}
	var text strings.Builder
	for i, source := range slices.Sorted(maps.Keys(names)) {
		if i == maxIndexSources {
			fmt.Fprintf(&text, "- and %d more sources\n", len(names)-i)
			break
		}
		fmt.Fprintf(&text, "- %.60s (%d)", source, len(names[source]))
		if examples := spread(names[source], indexNameChars/len(names)); examples != "" {
			text.WriteString(": " + examples)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// spread joins as many names as fit, taken evenly, since neighbours in sorted order are much alike.
func spread(names []string, room int) string {
	for count := min(len(names), room); count > 0; count-- {
		picked := make([]string, count)
		for i := range picked {
			picked[i] = names[i*len(names)/count]
		}
		if text := strings.Join(picked, ", "); len(text) <= room {
			if count < len(names) {
				text += ", ..."
			}
			return text
		}
	}
	return ""
}

// Search returns the stubs that share a word with the query, best first. A rare
// word counts for more than a common one, and one in a name for more than one in a description.
func (s *Set) Search(query string) []Stub {
	terms := words(query)
	terms = slices.Compact(slices.Sorted(slices.Values(terms[:min(len(terms), maxQueryWords)])))
	weights := make([][]float64, len(s.Stubs))
	holders := make([]float64, len(terms))
	for i, stub := range s.Stubs {
		weights[i] = weigh(stub, terms)
		for j, weight := range weights[i] {
			if weight > 0 {
				holders[j]++
			}
		}
	}
	scores := map[string]float64{}
	var found []Stub
	for i, stub := range s.Stubs {
		var score float64
		for j, weight := range weights[i] {
			if weight > 0 {
				score += weight * math.Log(1+float64(len(s.Stubs))/holders[j])
			}
		}
		if name := strings.TrimSpace(query); strings.EqualFold(name, stub.Function.Name) || strings.EqualFold(name, stub.Tool.Name) || name == stub.Alias {
			score = math.Inf(1)
		}
		if score > 0 {
			found, scores[stub.Function.Name] = append(found, stub), score
		}
	}
	slices.SortStableFunc(found, func(a, b Stub) int { return cmp.Compare(scores[b.Function.Name], scores[a.Function.Name]) })
	return found
}

// weigh says how strongly a stub holds each term. A match counts for more in a short text than in a long one.
func weigh(stub Stub, terms []string) []float64 {
	weights := make([]float64, len(terms))
	for _, field := range []struct {
		text   string
		weight float64
	}{{stub.Tool.Name, 3}, {stub.Tool.Source, 2}, {stub.Tool.Description, 1.5}, {stub.Function.Signature + " " + stub.Function.Doc, 0.5}} {
		held := words(field.text)
		weight := field.weight * (1 + 1/math.Sqrt(float64(len(held)+1)))
		for i, term := range terms {
			switch {
			case slices.Contains(held, term):
				weights[i] += weight
			case len(term) >= 4 && slices.ContainsFunc(held, func(word string) bool { return strings.HasPrefix(word, term) }):
				weights[i] += weight / 2
			}
		}
	}
	return weights
}

// words splits prose and identifiers alike into stems. In scripts that have no spaces, each character is a word.
func words(text string) (stems []string) {
	var word []rune
	flush := func() {
		switch lower := strings.ToLower(string(word)); lower {
		case "", "a", "an", "and", "for", "from", "in", "is", "of", "on", "or", "that", "the", "to", "with":
		default:
			stems = append(stems, stem(lower))
		}
		word = word[:0]
	}
	for _, r := range text {
		alone := r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
		inWord := unicode.IsLetter(r) || unicode.IsDigit(r)
		if !inWord || alone || unicode.IsUpper(r) && len(word) > 0 && unicode.IsLower(word[len(word)-1]) {
			flush()
		}
		if inWord {
			word = append(word, r)
		}
		if alone {
			flush()
		}
	}
	flush()
	return stems
}

// stem makes the forms of an English word alike: entity and entities, create and creating.
func stem(word string) string {
	for _, endings := range [][]string{{"s"}, {"ing", "ed", "ie", "e", "y"}} {
		for _, ending := range endings {
			if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= 3 && !strings.HasSuffix(word, "ss") {
				word = rest
				break
			}
		}
	}
	return word
}

// Excerpt returns the source of some of the set's stubs, in the order given, with the types that they name.
func (s *Set) Excerpt(stubs ...Stub) string {
	return (&Set{Stubs: stubs, types: s.typesOf(stubs...)}).Source()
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
