// Package search ranks tools for a request in a user's own words. It scores words by their rarity and by where
// a tool has them, and widens the request with a thesaurus. It then prefers the tool whose name the request
// covers, whose verb and kind of action are the request's, and whose source is about the request's subject.
package search

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Find returns the positions of the documents that have something of the query, best first, and reports whether the first fits it well.
func (x *Index) Find(query string) (found []int, good bool) {
	scores, fitting := x.score(x.understand(query))
	for document, score := range scores {
		if score > 0 {
			found = append(found, document)
		}
	}
	slices.SortStableFunc(found, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return found, len(found) > 0 && fitting(found[0])
}

// score also returns a test of whether a document has enough of the things that the request names.
func (x *Index) score(r request) (scores []float64, fitting func(document int) bool) {
	scores = make([]float64, len(x.entries))
	fits := make([]float64, len(x.entries))
	topics := make([]float64, len(x.sources)) // how much each is about those things
	asked := map[string]float64{}
	things := 0.0
	for _, c := range r.concepts {
		best, fit := x.match(c)
		shares := make([]float64, len(x.sources))
		for document, score := range best {
			scores[document] += score * c.weight
			if from := x.entries[document].source; !c.general {
				fits[document] += fit[document] * c.weight
				shares[from] += score / float64(x.sources[from].documents)
			}
		}
		for from, share := range shares {
			topics[from] += math.Sqrt(share) * c.weight
		}
		for term, weight := range c.terms {
			asked[term] = max(asked[term], weight*min(1, c.weight))
			if first, second, isPair := strings.Cut(term, " "); isPair && weight == 1 {
				asked[first], asked[second] = max(asked[first], asked[term]), max(asked[second], asked[term])
			}
		}
		if !c.general {
			things += c.weight
		}
	}
	for document, e := range x.entries {
		if scores[document] == 0 {
			continue
		}
		bonus := coverageBonus*x.coverage(e, asked) + topicBonus*topics[e.source] + r.actionBonus(e)
		if slices.ContainsFunc(x.sources[e.source].terms, func(term string) bool { return asked[term] >= placeWeight }) {
			bonus += sourceBonus
		}
		scores[document] *= math.Exp(bonus)
	}
	return scores, func(document int) bool { return fits[document] >= enoughShare*min(things, mostThings) }
}

// match gives each document a score for a concept, and the same without regard to rarity.
func (x *Index) match(c concept) (scores, fits []float64) {
	scores, fits = make([]float64, len(x.entries)), make([]float64, len(x.entries))
	rarityOf := x.rarity
	if !c.general { // "post" is a verb in one request, and the object of another
		rarityOf = func(term string) float64 {
			if c.terms[term] == 1 {
				return x.plainRarity(term)
			}
			return x.rarity(term)
		}
	}
	ceiling := math.Inf(1) // a rare synonym tells no more than the word itself
	for term, weight := range c.terms {
		if weight == 1 && x.postings[term] != nil {
			ceiling = min(ceiling, rarityOf(term))
		}
	}
	for term, weight := range c.terms {
		rarity := min(rarityOf(term), ceiling)
		for _, p := range x.postings[term] {
			scores[p.document] = max(scores[p.document], weight*p.weight*rarity)
			fits[p.document] = max(fits[p.document], weight*weight*min(1, p.weight))
		}
	}
	return scores, fits
}

// coverage returns the share of a document's name that a request asks for.
func (x *Index) coverage(e entry, asked map[string]float64) float64 {
	var covered, all float64
	for _, term := range e.name {
		rarity := x.rarity(term)
		covered, all = covered+rarity*math.Sqrt(asked[term]), all+rarity
	}
	if all == 0 {
		return 0
	}
	return covered / all
}

// actionBonus is for doing what the request asks to be done. It is negative for a tool that does something else.
func (r request) actionBonus(e entry) float64 {
	if r.verb == nil {
		switch {
		case e.action&reading == 0:
			return 0
		case r.question:
			return questionBonus
		}
		return nounBonus
	}
	var sameVerb float64
	for _, verb := range e.verbs {
		sameVerb = max(sameVerb, r.verb.terms[verb])
	}
	bonus := verbBonus * sameVerb
	switch {
	case e.action&r.action != 0:
		bonus += actionBonus
	case (e.action == reading) != (r.action == reading):
		bonus -= readingPenalty * (1 - sameVerb)
	case e.action != 0 && r.action != 0:
		bonus -= actionPenalty * (1 - sameVerb)
	}
	return bonus
}
