package search

import (
	"maps"
	"math"
	"slices"
	"strings"
)

// Document is what a tool says of itself.
type Document struct {
	Name, Title, Source, Description string
	// Parameters holds their names, their descriptions and the values that they list.
	Parameters string
}

const maxQueryWords, maxFieldBytes = 32, 4000

// Index finds documents. It does not change, so it is safe for concurrent use.
type Index struct {
	postings map[string][]posting // by stem, or by a phrase of the thesaurus
	terms    []string             // sorted
	entries  []entry              // by document
	sources  []source
	leading  map[string]bool // the words with which summaries start, which are mostly verbs
}

type posting struct {
	document int
	weight   float64
}

// entry is how a document's name reads, in stems.
type entry struct {
	name, verbs []string
	action      actions
	source      int
}

type source struct {
	name      string
	terms     []string
	documents int
}

// NewIndex reads documents.
func NewIndex(documents []Document) *Index {
	x := &Index{postings: map[string][]posting{}, leading: map[string]bool{}}
	stems := map[string]string{}
	termsOf := func(text string) []string { return indexTerms(text[:min(len(text), maxFieldBytes)], stems) }
	for i, d := range documents {
		from := slices.IndexFunc(x.sources, func(s source) bool { return s.name == d.Source })
		if from < 0 {
			from = len(x.sources)
			x.sources = append(x.sources, source{name: d.Source, terms: termsOf(d.Source)})
		}
		x.sources[from].documents++
		summary, detail := splitSummary(d.Description)
		name, summaryTerms := termsOf(d.Name), termsOf(summary)
		weights := map[string]float64{}
		for _, field := range []struct {
			terms   []string
			weight  float64
			typical float64 // a longer one counts for less
		}{
			{name, 1, 8}, {x.sources[from].terms, sourceWeight, 8}, {append(termsOf(d.Title), summaryTerms...), summaryWeight, 12},
			{termsOf(detail), detailWeight, 30}, {termsOf(d.Parameters), parameterWeight, 30}, {roots(name), rootWeight, 8},
		} {
			weight := field.weight / math.Sqrt(max(1, float64(len(field.terms))/field.typical))
			for _, term := range slices.Compact(slices.Sorted(slices.Values(field.terms))) {
				weights[term] = max(weights[term], weight) + min(weights[term], weight)*repeatWeight
			}
		}
		for term, weight := range weights {
			x.postings[term] = append(x.postings[term], posting{i, weight})
		}
		x.addEntry(from, d.Name, summaryTerms, termsOf)
	}
	x.terms = slices.Sorted(maps.Keys(x.postings))
	return x
}

func (x *Index) addEntry(from int, name string, summary []string, termsOf func(string) []string) {
	ownWords := func(terms []string) []string {
		return slices.DeleteFunc(terms, func(term string) bool {
			return slices.Contains(x.sources[from].terms, term) || strings.Contains(term, " ")
		})
	}
	e := entry{name: ownWords(termsOf(name)), source: from}
	e.action = firstAction(e.name)
	if len(e.name) > 0 {
		e.verbs = append(e.verbs, e.name[0])
	}
	if summary = ownWords(summary); len(summary) > 0 {
		x.leading[summary[0]] = true
		e.verbs = append(e.verbs, summary[0])
		if e.action == 0 || slices.Contains(e.name, summary[0]) {
			e.action |= firstAction(summary[:1])
		}
	}
	words := Split(name[:min(len(name), maxFieldBytes)])
	if i := slices.Index(words, "or"); i > 0 && i+1 < len(words) { // delete_or_leave_room
		e.verbs = append(e.verbs, stem(words[i+1]))
		x.leading[stem(words[i+1])] = true
	}
	if e.action == 0 && slices.ContainsFunc(e.verbs, func(verb string) bool { return loadThesaurus().implied[verb] == reading }) {
		e.action = reading
	}
	x.entries = append(x.entries, e)
}

// roots returns the known words that a name has behind a prefix: "task" for subtask, and "trash" for untrash.
func roots(name []string) (found []string) {
	const shortest = 4
	for _, term := range name {
		for _, prefix := range []string{"un", "re", "sub", "auto"} {
			if root, ok := strings.CutPrefix(term, prefix); ok && len(root) >= shortest && loadThesaurus().known[root] {
				found = append(found, root)
			}
		}
	}
	return found
}

// splitSummary cuts a description after its first sentence.
func splitSummary(description string) (summary, rest string) {
	const shortest = 20
	description = strings.TrimSpace(description)
	for i := shortest; i < len(description); i++ {
		if description[i] == '\n' || description[i] == ' ' && description[i-1] == '.' {
			return description[:i], description[i:]
		}
	}
	return description, ""
}

// indexTerms returns a text's stems, and the pairs of them that the thesaurus knows.
func indexTerms(text string, stems map[string]string) (terms []string) {
	previous := ""
	for _, word := range Split(text) {
		if stems[word] == "" {
			stems[word] = stem(word)
		}
		if !fillers[word] {
			terms = append(terms, stems[word])
		}
		if pair := previous + " " + stems[word]; loadThesaurus().known[pair] {
			terms = append(terms, pair)
		}
		previous = stems[word]
	}
	return terms
}

func firstAction(terms []string) actions {
	for _, term := range terms {
		if kind := loadThesaurus().verbs[term]; kind != 0 {
			return kind
		}
	}
	return 0
}

func (x *Index) rarity(term string) float64 {
	if loadThesaurus().verbs[term] != 0 {
		return verbRarity
	}
	return x.plainRarity(term)
}

func (x *Index) plainRarity(term string) float64 {
	return math.Log(1 + float64(len(x.entries))/float64(max(1, len(x.postings[term]))))
}
