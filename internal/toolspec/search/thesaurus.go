package search

import (
	_ "embed"
	"strings"
	"sync"
)

//go:embed thesaurus.txt
var thesaurusText string

// maxPhraseWords is the length of the thesaurus's longest phrase.
const maxPhraseWords = 3

// actions is a set of the kinds of action: creating, reading, changing and deleting.
type actions uint8

// thesaurus is keyed by stems, those of a phrase joined by spaces.
type thesaurus struct {
	related map[string][]string
	verbs   map[string]actions // of the verbs that name an action
	implied map[string]actions // of those, and of the words that may mean one
}

var loadThesaurus = sync.OnceValue(func() *thesaurus {
	t := &thesaurus{map[string][]string{}, map[string]actions{}, map[string]actions{}}
	next := actions(1)
	for line := range strings.Lines(thesaurusText) {
		if line[0] == '#' || strings.TrimSpace(line) == "" {
			continue
		}
		from, to, oneWay := strings.Cut(line, ">")
		if !oneWay {
			to = from
		}
		meanings := phrases(to)
		for _, phrase := range phrases(from) {
			if line[0] == '!' {
				t.verbs[phrase] |= next
				t.implied[phrase] |= next
			}
			for _, meaning := range meanings {
				if oneWay {
					t.implied[phrase] |= t.verbs[meaning]
				}
				if meaning != phrase {
					t.related[phrase] = append(t.related[phrase], meaning)
				}
			}
		}
		if line[0] == '!' {
			next <<= 1
		}
	}
	return t
})

func phrases(list string) (keys []string) {
	for phrase := range strings.SplitSeq(list, ",") {
		keys = append(keys, keyOf(Split(phrase)))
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
