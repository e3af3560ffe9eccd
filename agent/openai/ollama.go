package openai

import (
	"crypto/sha256"
	"fmt"
	"math/bits"
	"strings"
	"sync"
	"unicode"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

const (
	ollamaPort        = "11434"
	ollamaFingerprint = "fp_ollama"
	maxCounts         = 4096
	smallestContext   = 2048
	bytesPerToken     = 4 // in ordinary text
)

// cutDetector notices that Ollama has left out the start of a prompt that passes
// its context. The only sign is a count of tokens that is too low for what was sent.
type cutDetector struct {
	usualPort bool // the Responses API has no fingerprint

	lock   sync.Mutex
	counts map[promptHash]int64 // of earlier prompts, which later ones start with
}

type promptHash [sha256.Size]byte

func (h promptHash) then(texts ...string) promptHash {
	return sha256.Sum256(fmt.Appendf(h[:], "%q", texts))
}

func (d *cutDetector) check(request agent.Request, fingerprint string, counted int64) error {
	isOllama := fingerprint == ollamaFingerprint || d.usualPort
	if !isOllama || counted == 0 || len(request.Messages) == 0 {
		return nil
	}
	d.lock.Lock()
	defer d.lock.Unlock()
	least, hash := d.leastFor(request)
	if counted < least || fillsAContext(request, counted) {
		return fmt.Errorf("openai: %w: Ollama cut the prompt, and read only %d tokens of it; "+
			"give it a larger context with OLLAMA_CONTEXT_LENGTH, or num_ctx in a Modelfile", agent.ErrContextFull, counted)
	}
	if d.counts == nil || len(d.counts) == maxCounts {
		d.counts = map[promptHash]int64{}
	}
	d.counts[hash] = counted
	return nil
}

// fillsAContext reports whether a count is exactly a usual size of context, to which older
// releases cut a long message, although the text is enough for more tokens.
func fillsAContext(request agent.Request, counted int64) bool {
	size := len(request.System)
	for _, t := range request.Tools {
		size += len(t.Description) + len(t.InputSchema)
	}
	for _, message := range request.Messages {
		size += len(message.Text)
	}
	return counted >= smallestContext && bits.OnesCount64(uint64(counted)) == 1 && int64(size/bytesPerToken) > counted
}

// leastFor returns the fewest tokens that the whole prompt can have. It counts only what every chat template shows.
func (d *cutDetector) leastFor(request agent.Request) (least int64, hash promptHash) {
	least, hash = leastTokens(request.System), hash.then(request.System)
	// Some templates show the tools only when the user has spoken last, so only prompts that end alike are compared.
	last := request.Messages[len(request.Messages)-1].Role
	for _, t := range request.Tools {
		hash = hash.then(t.Name, t.Description, string(t.InputSchema))
		if last == agent.RoleUser {
			least += leastTokens(t.Name + " " + t.Description)
			for name, property := range rawjson.Value(t.InputSchema).Get("properties").Members() {
				least += leastTokens(string(name.Text()) + " " + string(property.Get("description").Text()))
			}
		}
	}
	earlier := least // the same, from the count of an earlier prompt
	for _, message := range request.Messages {
		hash = hash.then(string(message.Role), message.Text, fmt.Sprint(message.Calls, len(message.Images), len(message.Opaque)))
		var added int64
		if len(message.Calls) == 0 && (message.Role != agent.RoleAssistant || !hasThinkTags(message.Text)) {
			added = leastTokens(message.Text)
		}
		least, earlier = least+added, earlier+added
		if message.Role == agent.RoleUser && last != agent.RoleUser { // templates drop the reasoning that came before it
			earlier = least
		}
		if count, known := d.counts[hash]; known && message.Role == last {
			earlier = count
		}
	}
	return max(least, earlier), hash
}

// hasThinkTags reports whether a reply has its reasoning in its text, from where a template may remove it.
func hasThinkTags(text string) bool { return strings.Contains(text, "</think>") }

// leastTokens is below any tokenizer's count for ordinary text. Each splits at words, at
// groups of three digits and at punctuation before it merges anything.
func leastTokens(text string) int64 {
	const longestWord, longestNumber = 12, 3
	var tokens, letters, digits int
	var afterMark bool
	for _, r := range text + " " {
		isLetter, isDigit := unicode.IsLetter(r) || unicode.IsMark(r), unicode.IsDigit(r)
		isMark := !isLetter && !isDigit && !unicode.IsSpace(r)
		if isLetter && letters%longestWord == 0 || isDigit && digits%longestNumber == 0 || afterMark && !isMark && !isLetter {
			tokens++
		}
		letters, digits, afterMark = runLength(letters, isLetter), runLength(digits, isDigit), isMark
	}
	return int64(min(tokens, len(text)/bytesPerToken) * 9 / 10)
}

func runLength(before int, goesOn bool) int {
	if goesOn {
		return before + 1
	}
	return 0
}
