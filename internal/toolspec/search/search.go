// Package search ranks tools for a request in a user's own words. It scores words by their rarity and by
// where a tool has them, widens the request with a thesaurus, and prefers the tool whose name the request covers.
package search

import (
	"cmp"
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

// How much a word counts in each part of a document.
const (
	nameWeight      = 1.0
	sourceWeight    = 0.8
	summaryWeight   = 0.6
	detailWeight    = 0.3
	parameterWeight = 0.25
)

// How much a word counts that only resembles the request's.
const closeWeight, relatedWeight, prefixWeight = 0.85, 0.65, 0.5

const (
	// coverageBonus is for a tool all of whose name is in the request, and actionBonus for one of the kind of action that is asked for.
	coverageBonus, actionBonus = 0.6, 0.25
	// sourceBonus is for the tools of a source that the request names.
	sourceBonus = 0.3
	// verbRarity stands for the rarity of any verb of action, so that an unusual synonym does not outweigh the object.
	verbRarity = 1.8

	maxQueryWords = 32
	maxFieldBytes = 4000
)

// Index finds documents. It does not change, so it is safe for concurrent use.
type Index struct {
	postings map[string][]posting // by stem, or by a phrase of the thesaurus
	terms    []string             // sorted
	names    [][]string           // each document's, as stems
	actions  []actions
	sources  [][]string
	leading  map[string]bool // the words with which summaries start, which are mostly verbs
}

type posting struct {
	document int
	weight   float64
}

// NewIndex reads documents.
func NewIndex(documents []Document) *Index {
	x := &Index{postings: map[string][]posting{}, leading: map[string]bool{}}
	stems := map[string]string{}
	termsOf := func(text string) []string { return indexTerms(text[:min(len(text), maxFieldBytes)], stems) }
	for i, d := range documents {
		summary, detail := splitSummary(d.Description)
		name, source := termsOf(d.Name), termsOf(d.Source)
		weights := map[string]float64{}
		for _, field := range []struct {
			terms   []string
			weight  float64
			typical float64 // a longer one counts for less
		}{
			{name, nameWeight, 8}, {source, sourceWeight, 8}, {termsOf(d.Title + ". " + summary), summaryWeight, 12},
			{termsOf(detail), detailWeight, 30}, {termsOf(d.Parameters), parameterWeight, 30},
		} {
			weight := field.weight / math.Sqrt(max(1, float64(len(field.terms))/field.typical))
			for _, term := range slices.Compact(slices.Sorted(slices.Values(field.terms))) {
				weights[term] = max(weights[term], weight) + min(weights[term], weight)/4
			}
		}
		for term, weight := range weights {
			x.postings[term] = append(x.postings[term], posting{i, weight})
		}
		x.sources = append(x.sources, source)
		if opening := termsOf(summary[:min(len(summary), 20)]); opening != nil {
			x.leading[opening[0]] = true
		}
		x.actions = append(x.actions, cmp.Or(firstAction(name), firstAction(termsOf(summary[:min(len(summary), 12)]))))
		x.names = append(x.names, slices.DeleteFunc(name, func(term string) bool { return slices.Contains(source, term) || strings.Contains(term, " ") }))
	}
	x.terms = slices.Sorted(maps.Keys(x.postings))
	return x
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
		if pair := previous + " " + stems[word]; loadThesaurus().related[pair] != nil {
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
	return math.Log(1 + float64(len(x.names))/float64(max(1, len(x.postings[term]))))
}

// Find returns the positions of the documents that have something of the query, best first, and reports whether the first fits it well.
func (x *Index) Find(query string) (found []int, good bool) {
	concepts := x.concepts(query)
	scores := make([]float64, len(x.names))
	fits := make([]float64, len(x.names)) // how strongly each has the things that the request names
	asked := map[string]float64{}
	var action actions
	things := 0
	for i, c := range concepts {
		best, fit := x.match(c)
		for document, score := range best {
			scores[document] += score * c.weight
			if c.action == 0 {
				fits[document] += fit[document]
			}
		}
		for term, weight := range c.terms {
			asked[term] = max(asked[term], weight*min(1, c.weight))
		}
		if i == 0 {
			action = c.action
		}
		if c.action == 0 {
			things++
		}
	}
	for document, score := range scores {
		if score == 0 {
			continue
		}
		bonus := 1 + coverageBonus*x.coverage(document, asked)
		if slices.ContainsFunc(x.sources[document], func(term string) bool { return asked[term] >= placeWeight }) {
			bonus *= 1 + sourceBonus
		}
		if own := x.actions[document]; own&action != 0 {
			bonus *= 1 + actionBonus
		} else if own != 0 && action != 0 {
			bonus *= 1 - actionBonus
		}
		scores[document], found = score*bonus, append(found, document)
	}
	slices.SortStableFunc(found, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	const enoughEach, enoughInAll = 0.25, 0.6
	return found, len(found) > 0 && fits[found[0]] >= min(enoughEach*float64(things), enoughInAll)
}

// match gives each document that has a concept its score, and the same without regard to rarity.
func (x *Index) match(c concept) (scores, fits map[int]float64) {
	scores, fits = map[int]float64{}, map[int]float64{}
	ceiling := math.Inf(1) // a rare synonym tells no more than the word itself
	for term, weight := range c.terms {
		if weight == 1 && x.postings[term] != nil {
			ceiling = min(ceiling, x.rarity(term))
		}
	}
	for term, weight := range c.terms {
		rarity := min(x.rarity(term), ceiling)
		for _, p := range x.postings[term] {
			scores[p.document] = max(scores[p.document], weight*p.weight*rarity)
			fits[p.document] = max(fits[p.document], weight*p.weight)
		}
	}
	return scores, fits
}

// coverage returns the share of a document's name that a request asks for.
func (x *Index) coverage(document int, asked map[string]float64) float64 {
	var covered, all float64
	for _, term := range x.names[document] {
		rarity := x.rarity(term)
		covered, all = covered+rarity*math.Sqrt(asked[term]), all+rarity
	}
	if all == 0 {
		return 0
	}
	return covered / all
}
