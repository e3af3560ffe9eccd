package search

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// The thesaurus has a file for verbs and one for all else, since a word such as "book" or "file" means
// one thing as a request's verb and another as its object. Any form of a word will do. A line is one of:
//
//	a, b, c      each stands for the others
//	a, b > c, d  a request's a or b may mean a tool's c or d, but not the reverse
//	a = b        two spellings of one word
//	!a, b, c     as the first, for the verbs of one kind of action, in the order of the constants
//
// Words that two lines relate are closer than those that one does.
var (
	//go:embed verbs.txt
	verbsText string
	//go:embed things.txt
	thingsText string
)

// maxPhraseWords is the length of the thesaurus's longest phrase.
const maxPhraseWords = 3

// actions is a set of the kinds of action.
type actions uint8

const (
	creating actions = 1 << iota
	reading
	changing
	deleting
)

// thesaurus is keyed by stems, those of a phrase joined by spaces.
type thesaurus struct {
	asVerb, asThing map[string][]string
	spellings       map[string][]string
	known           map[string]bool    // every word and phrase, on either side of a line
	verbs           map[string]actions // of the verbs that name an action
	implied         map[string]actions // of those, and of the words that may mean one
}

var loadThesaurus = sync.OnceValue(func() *thesaurus {
	t := &thesaurus{spellings: map[string][]string{}, known: map[string]bool{}, verbs: map[string]actions{}, implied: map[string]actions{}}
	t.asVerb = t.read(verbsText)
	t.asThing = t.read(thingsText)
	return t
})

func (t *thesaurus) read(text string) map[string][]string {
	related, next := map[string][]string{}, creating
	for line := range strings.Lines(text) {
		if line[0] == '#' || strings.TrimSpace(line) == "" {
			continue
		}
		if strings.Contains(line, "=") {
			same := phrases(strings.ReplaceAll(line, "=", ","))
			for _, phrase := range same {
				t.spellings[phrase], t.known[phrase] = same, true
			}
			continue
		}
		from, to, oneWay := strings.Cut(line, ">")
		words := phrases(from)
		meanings := words
		if oneWay {
			meanings = phrases(to)
		}
		for _, phrase := range slices.Concat(words, meanings) {
			t.known[phrase] = true
		}
		for _, phrase := range words {
			if line[0] == '!' {
				t.verbs[phrase] |= next
				t.implied[phrase] |= next
			}
			for _, meaning := range meanings {
				if oneWay && t.asVerb == nil {
					t.implied[phrase] |= t.verbs[meaning]
				}
				if meaning != phrase {
					related[phrase] = append(related[phrase], meaning)
				}
			}
		}
		if line[0] == '!' {
			next <<= 1
		}
	}
	return related
}

// undone returns "tag" for "untag": the verb that a word undoes, if the thesaurus has only that verb.
func (t *thesaurus) undone(word string) (verb string, ok bool) {
	verb, ok = strings.CutPrefix(word, "un")
	return verb, ok && t.asVerb[word] == nil && t.asVerb[verb] != nil
}

func phrases(list string) (keys []string) {
	for phrase := range strings.SplitSeq(list, ",") {
		if key := keyOf(Split(phrase)); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

func keyOf(words []string) string {
	stems := make([]string, len(words))
	for i, word := range words {
		stems[i] = stem(word)
	}
	return strings.Join(stems, " ")
}
