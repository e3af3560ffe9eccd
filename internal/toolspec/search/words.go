package search

import (
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"
)

// Split divides prose and identifiers alike into lower-case words: listAPIKeys is list, api and keys.
// In scripts that have no spaces, each character is a word.
func Split(text string) (words []string) {
	runes, start := []rune(text), 0
	flush := func(end, next int) {
		if end > start {
			words = append(words, strings.ToLower(string(runes[start:end])))
		}
		start = next
	}
	for i, r := range runes {
		switch {
		case r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai):
			flush(i, i)
			flush(i+1, i+1)
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			flush(i, i+1)
		case i > start && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || startsWord(runes[i+1:])):
			flush(i, i)
		}
	}
	flush(len(runes), 0)
	return words
}

// startsWord reports whether what follows a capital is a word's rest, and not the s of an acronym's plural, as in IDs.
func startsWord(rest []rune) bool {
	lower := func(i int) bool { return i < len(rest) && unicode.IsLower(rest[i]) }
	return lower(0) && (rest[0] != 's' || lower(1))
}

// stem makes the forms of an English word alike: entity and entities, create and creating.
func stem(word string) string {
	const longest = 30
	if len(word) > longest {
		return word
	}
	if len(word) == 3 && word[2] == 's' && word[1] != 's' && !strings.ContainsAny(word[:2], "aeouy") { // ids, prs
		return word[:2]
	}
	return english.Stem(word, true)
}

// fillers say nothing of what is wanted.
var fillers = setOf(`a about after again also am an and any anything are as at be been before being but by can could d did do does
	doing down for from had has have he her here him his how i if in inside into is it its just let ll m may me much my need now of off on one
	onto or our out over please re s she should so some something t than that the their them then there these they thing this those through
	to too under up us ve via want was we were will with within without would you your what which whose tool function`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
