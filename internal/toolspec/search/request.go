package search

import (
	"math"
	"slices"
	"strings"
)

var (
	// What follows a word such as "about" is mostly data for the tool, and what follows "in" says where the object is.
	asides    = setOf("about by called named titled saying that through with because so since")
	places    = setOf("in on from for of at under to into")
	articles  = setOf("a an the my our this that these those some all it them me us his her their someone something every")
	particles = setOf("back off out up down away aside again on in over")
	// A verb may follow one of these in mid-request, and what follows a denial is not wanted.
	verbMarks = setOf("to as and or then from")
	denials   = setOf("without except")
	questions = setOf("what which who whose when where why how is are was were do does did has have am will any anything")
	// openers come before a request's verb, and say nothing.
	openers = []string{"please", "can you", "could you", "can i", "i want to", "i need to", "i d like to", "i would like to", "help me",
		"how do i", "how can i", "how to", "let s", "tool to", "a tool to", "tool for", "we need to", "we want to", "just", "now", "i ll", "i", "we"}
)

// request is a query, as it is understood.
type request struct {
	concepts []concept
	// verb is the one of those that a command starts with. A question or a bare noun has none, and asks to read.
	verb     *concept
	question bool
	action   actions // nothing for a verb of its own kind, such as "merge"
}

// concept is one word or phrase of a request, with the terms that may stand for it and how well each does.
type concept struct {
	terms  map[string]float64
	weight float64
	// general is true of a word such as "make", which says nothing of the subject.
	general bool
}

func (x *Index) understand(query string) (r request) {
	t, seen := loadThesaurus(), map[string]bool{}
	words := Split(query[:min(len(query), maxFieldBytes)])
	words = joinParticle(verbFirst(words[:min(len(words), maxQueryWords)]))
	r.question, r.action = len(words) > 0 && questions[words[0]], reading
	weight, opening, previous := 1.0, true, ""
	for ; len(words) > 0; opening = false {
		length := min(len(words), maxPhraseWords)
		for length > 1 && !t.known[keyOf(words[:length])] && !x.isCompound(words[:length]) {
			length--
		}
		phrase, key := words[:length], keyOf(words[:length])
		mayBeVerb := verbMarks[previous] || isParticiple(phrase[0])
		words, previous = words[length:], phrase[length-1]
		switch {
		case len(r.concepts) < 2 || length > 1:
		case denials[phrase[0]]:
			weight = deniedWeight
		case asides[phrase[0]]:
			weight = asideWeight
		case places[phrase[0]]:
			weight = min(weight, placeWeight)
		}
		if length == 1 && fillers[phrase[0]] && (!opening || t.asVerb[key] == nil) || seen[key] {
			continue
		}
		seen[key] = true
		isVerb := opening && !r.question && x.isVerb(phrase, words)
		c := x.newConcept(phrase, isVerb, mayBeVerb)
		c.weight = weight
		if isVerb {
			c.weight, c.general = verbWeight, t.implied[key] != 0
			r.verb, r.action = &c, t.implied[key]
		}
		r.concepts = append(r.concepts, c)
	}
	return r
}

// verbFirst drops a request's polite opening, and moves an adverb from its start to its end.
func verbFirst(words []string) []string {
	for _, opener := range openers {
		if opening := strings.Fields(opener); len(words) > len(opening) && slices.Equal(words[:len(opening)], opening) {
			return verbFirst(words[len(opening):])
		}
	}
	if t := loadThesaurus(); len(words) > 2 && strings.HasSuffix(words[0], "ly") && t.asVerb[stem(words[0])] == nil && t.asVerb[stem(words[1])] != nil {
		return append(words[1:], words[0])
	}
	return words
}

// joinParticle turns "get the file back" into "get back the file".
func joinParticle(words []string) []string {
	for i := 2; i < len(words); i++ {
		particle := words[i]
		if places[particle] && i < len(words)-1 { // as in "put a label on a task"
			continue
		}
		if particles[particle] && loadThesaurus().asVerb[keyOf([]string{words[0], particle})] != nil {
			return slices.Insert(slices.Delete(words, i, i+1), 1, particle)
		}
	}
	return words
}

// isVerb judges the phrase that opens a request: "file a bug" is a command, and "file size" and "files in a room" are not.
func (x *Index) isVerb(phrase, rest []string) bool {
	t, key, word := loadThesaurus(), keyOf(phrase), phrase[0]
	switch {
	case strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss") || isParticiple(word) && (len(rest) == 0 || !articles[rest[0]]):
		return false
	case t.verbs[key] != 0 || len(rest) > 0 && articles[rest[0]]:
		return true
	}
	return x.leading[key] || t.asVerb[key] != nil && (t.asThing[key] == nil || len(rest) > 0 && fillers[rest[0]] || x.postings[key] == nil)
}

func isParticiple(word string) bool {
	return strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "eed") || strings.HasSuffix(word, "ing") && len(word) > 5
}

func (x *Index) newConcept(phrase []string, isVerb, mayBeVerb bool) concept {
	t, key := loadThesaurus(), keyOf(phrase)
	c := concept{terms: map[string]float64{}, general: t.verbs[key] != 0 && (mayBeVerb || t.asThing[key] == nil)}
	if len(phrase) == 1 {
		x.addResembling(c, key)
	}
	asVerb, asThing := thingAsVerb, 1.0
	if isVerb {
		asVerb, asThing = 1, verbAsThing
	} else if mayBeVerb || t.asThing[key] == nil {
		asVerb = laterVerb
	}
	if root, ok := t.undone(key); ok {
		c.addRelated(slices.Concat([]string{root}, t.asVerb[stem("unlink")]), asVerb)
	}
	c.addRelated(t.asVerb[key], asVerb)
	c.addRelated(t.asThing[key], asThing)
	for _, spelling := range t.spellings[key] {
		c.terms[spelling] = 1
	}
	for _, word := range phrase {
		if !fillers[word] {
			c.terms[stem(word)] = max(c.terms[stem(word)], partWeight)
		}
	}
	c.terms[key], c.terms[stem(strings.Join(phrase, ""))] = 1, 1
	if isVerb && t.implied[key] != 0 && t.verbs[key] == 0 && !x.leading[key] { // tools have it only as a noun, as with "file a bug"
		c.terms[key] = nounWeight
	}
	return c
}

// addRelated trusts each meaning of a word less, the more it has.
func (c concept) addRelated(meanings []string, trust float64) {
	trust *= math.Pow(float64(len(meanings)), -vagueness)
	for i, meaning := range meanings {
		weight := relatedWeight
		if slices.Contains(meanings[:i], meaning) {
			weight = closeWeight
		}
		c.terms[meaning] = max(c.terms[meaning], min(1, weight*trust))
	}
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
	known := loadThesaurus().known[word]
	for _, term := range x.terms {
		if len(c.terms) < most && (strings.HasPrefix(term, word) || !known && len(word) > shortest && oneSlipApart(word, term)) {
			c.terms[term] = resemblingWeight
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
