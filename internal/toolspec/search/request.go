package search

import (
	"slices"
	"strings"
)

const (
	// A request's verb and object say what to do. What follows a word such as "about" is mostly data for it.
	ownVerbWeight, asideWeight, placeWeight = 1.2, 0.5, 0.85
	// nounWeight is for the other sense of a word that opens a request as its verb, as in "file a bug".
	nounWeight = 0.4
)

var (
	asides    = setOf("about by called named titled saying that through with because so since")
	places    = setOf("in on from for of at under")
	articles  = setOf("a an the my our this that these those some")
	particles = setOf("back off out up down away again")
)

// concept is one word or phrase of a request, with the terms that may stand for it and how well each does.
type concept struct {
	terms  map[string]float64
	action actions
	weight float64
}

func (x *Index) concepts(query string) (concepts []concept) {
	t, seen := loadThesaurus(), map[string]bool{}
	words := Split(query[:min(len(query), maxFieldBytes)])
	words = joinParticle(words[:min(len(words), maxQueryWords)])
	weight := 1.0
	for len(words) > 0 {
		length := min(len(words), maxPhraseWords)
		for length > 1 && t.related[keyOf(words[:length])] == nil && !x.isCompound(words[:length]) {
			length--
		}
		phrase, key := words[:length], keyOf(words[:length])
		words = words[length:]
		switch {
		case len(concepts) < 2:
		case asides[phrase[0]]:
			weight = asideWeight
		case places[phrase[0]]:
			weight = min(weight, placeWeight)
		}
		if length == 1 && fillers[phrase[0]] || seen[key] {
			continue
		}
		seen[key] = true
		c := x.newConcept(phrase, concepts == nil && (len(words) > 0 || x.postings[key] == nil))
		c.weight = weight
		if concepts == nil && len(words) > 0 && articles[words[0]] {
			if c.action == 0 {
				c.weight = ownVerbWeight
			} else if t.verbs[key] == 0 && !x.leading[key] {
				c.terms[key] = nounWeight
			}
		}
		concepts = append(concepts, c)
	}
	return concepts
}

// joinParticle turns "get the file back" into "get back the file".
func joinParticle(words []string) []string {
	for i := 2; i < len(words); i++ {
		if particle := words[i]; particles[particle] && loadThesaurus().related[keyOf([]string{words[0], particle})] != nil {
			return slices.Insert(slices.Delete(words, i, i+1), 1, particle)
		}
	}
	return words
}

// newConcept reads a word such as record or file as an action only where a request has its verb.
func (x *Index) newConcept(phrase []string, mayBeVerb bool) concept {
	t, key := loadThesaurus(), keyOf(phrase)
	c := concept{terms: map[string]float64{}}
	if mayBeVerb || t.verbs[key] != 0 || x.postings[key] == nil {
		c.action = t.implied[key]
	}
	if len(phrase) == 1 {
		x.addResembling(c, key)
	}
	for i, related := range t.related[key] {
		switch {
		case t.implied[key] != c.action && t.verbs[related] != 0:
		case slices.Contains(t.related[key][:i], related):
			c.terms[related] = closeWeight
		default:
			c.terms[related] = relatedWeight
		}
	}
	for _, word := range phrase {
		if !fillers[word] {
			c.terms[stem(word)] = max(c.terms[stem(word)], prefixWeight)
		}
	}
	c.terms[key], c.terms[stem(strings.Join(phrase, ""))] = 1, 1
	return c
}

// isCompound reports whether the documents write as one word what a request writes as two.
func (x *Index) isCompound(words []string) bool {
	return len(words) == 2 && !fillers[words[0]] && !fillers[words[1]] && x.postings[stem(words[0]+words[1])] != nil
}

// addResembling adds the terms that a word abbreviates and, if no document has the word, those that are a slip of the finger from it.
func (x *Index) addResembling(c concept, word string) {
	const shortest, most = 4, 8
	if len(word) < shortest || x.postings[word] != nil {
		return
	}
	known := loadThesaurus().related[word] != nil
	for _, term := range x.terms {
		if len(c.terms) < most && (strings.HasPrefix(term, word) || !known && len(word) > shortest && oneSlipApart(word, term)) {
			c.terms[term] = prefixWeight
		}
	}
}

// oneSlipApart reports whether b is a with one letter added or left out, or with two swapped. A changed letter too often makes another word.
func oneSlipApart(a, b string) bool {
	same := 0
	for same < len(a) && same < len(b) && a[same] == b[same] {
		same++
	}
	a, b = a[same:], b[same:]
	if same == 0 || a == "" || b == "" {
		return false
	}
	return a[1:] == b || a == b[1:] || len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0] && a[2:] == b[2:]
}
