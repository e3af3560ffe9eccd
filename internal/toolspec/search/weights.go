package search

// These were fitted to the tuning requests in ../stub/testdata, one at a time, and then rounded.

// How much a word counts in each part of a document, where the name's count 1. A word in two parts gains repeatWeight of the lesser.
const (
	sourceWeight    = 1.0
	summaryWeight   = 0.8
	detailWeight    = 0.42
	parameterWeight = 0.55
	rootWeight      = 0.4
	repeatWeight    = 0.15
)

// How well a term stands for a word of the request, where the word itself counts 1.
const (
	closeWeight, relatedWeight = 0.9, 0.72
	vagueness                  = 0.05 // the power by which a word's many meanings weaken each
	resemblingWeight           = 0.5  // a typo, or an abbreviation
	partWeight                 = 0.5  // one word of a phrase
	nounWeight                 = 0.4  // the request's verb, where tools have it only as a noun
	// The thesaurus's other file is trusted less. A word in mid-request that looks like a verb gets laterVerb.
	verbAsThing, thingAsVerb, laterVerb = 0.8, 0.4, 0.85
)

// How much a word counts by its place in the request, where the object counts 1.
const verbWeight, placeWeight, asideWeight, deniedWeight = 0.85, 0.85, 0.5, 0.2

// verbRarity stands for the rarity of any verb of action, so that an unusual synonym does not outweigh the object.
const verbRarity = 1.35

// A document's score is multiplied by e to the sum of these.
const (
	coverageBonus = 0.85 // all of its name is in the request
	topicBonus    = 0.45 // its source's other tools have the request's words
	sourceBonus   = 0.25 // the request names its source
	questionBonus = 0.7  // it reads, and the request is a question
	nounBonus     = 0.35 // it reads, and the request has no verb
	verbBonus     = 0.15 // it has the request's verb
	actionBonus   = 0.15 // it has the request's kind of action

	readingPenalty = 0.7 // only one of it and the request reads
	actionPenalty  = 0.2 // it changes things in another way
)

// A good match has this share of the things that a request names, of which it need not have more than mostThings.
const enoughShare, mostThings = 0.26, 3
