// Package fit cuts texts to the number of characters that a model is given.
package fit

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// Part is a piece of an answer. Its text may be only the start of its chars characters.
type Part struct {
	text  string
	chars int
}

// Whole returns all of a text as a part.
func Whole(text string) Part {
	text = strings.ToValidUTF8(text, "\uFFFD")
	return Part{text, utf8.RuneCountInString(text)}
}

func marker(dropped int) string { return "... [" + strconv.Itoa(dropped) + " chars truncated]" }

// Cut returns the part in at most limit characters.
func (p Part) Cut(limit int) string {
	if p.chars <= limit {
		return p.text
	}
	kept := limit - len(marker(p.chars))
	if kept < 0 {
		return First(p.text, limit)
	}
	if kept+1+len(marker(p.chars-kept-1)) <= limit { // the count is a digit shorter
		kept++
	}
	return First(p.text, kept) + marker(p.chars-kept)
}

// Start returns prefix and text as a part, without copying more of the text than limit characters.
func Start(prefix, text string, limit int) Part {
	kept := First(text, limit)
	p := Whole(prefix + kept)
	p.chars += utf8.RuneCountInString(text[len(kept):])
	return p
}

// StartOfBytes returns text as a part, without copying much more of it than limit characters.
func StartOfBytes(text []byte, limit int) Part {
	end := 0
	for n := 0; n < limit && end < len(text); n++ {
		_, size := utf8.DecodeRune(text[end:])
		end += size
	}
	p := Whole(string(text[:end]))
	p.chars += Chars(text[end:])
	return p
}

// Chars is [utf8.RuneCount], which copies all of a text that is not ASCII.
func Chars(text []byte) (chars int) {
	for ; len(text) > 0; chars++ {
		_, size := utf8.DecodeRune(text)
		text = text[size:]
	}
	return chars
}

// IsEmpty reports whether the part has no characters.
func (p Part) IsEmpty() bool { return p.chars == 0 }

// First returns the first n characters of text.
func First(text string, n int) string {
	for i := range text {
		if n--; n < 0 {
			return text[:i]
		}
	}
	return text
}

// MinShare is the least room in which a cut part still says something.
const MinShare = 40

// Lines puts parts on lines of their own, within limit characters. They share the
// room equally, and what a short one leaves goes to the others. If the limit is
// too small for all, the last ones are left out.
func Lines(limit int, parts ...Part) string {
	parts = slices.DeleteFunc(parts, func(p Part) bool { return p.chars == 0 })
	shares := Share(limit, parts)
	for len(parts) > 2 && starved(parts, shares) {
		parts = parts[:len(parts)-1]
		shares = Share(limit, parts)
	}
	var text strings.Builder
	for i, p := range parts {
		if text.Len() > 0 && shares[i] > 0 && !strings.HasSuffix(text.String(), "\n") {
			text.WriteByte('\n')
		}
		text.WriteString(p.Cut(shares[i]))
	}
	return text.String()
}

// Share returns the room that each part gets.
func Share(limit int, parts []Part) []int {
	shares, order := make([]int, len(parts)), make([]int, len(parts))
	room := limit
	for i, p := range parts {
		shares[i], order[i] = p.chars, i
		room -= p.chars
		if i > 0 && !strings.HasSuffix(parts[i-1].text, "\n") {
			room--
		}
	}
	if room >= 0 {
		return shares
	}
	slices.SortStableFunc(order, func(a, b int) int { return parts[a].chars - parts[b].chars })
	room = max(limit-(len(parts)-1), 0)
	for done, i := range order {
		shares[i] = min(parts[i].chars, room/(len(parts)-done))
		room -= shares[i]
	}
	return shares
}

func starved(parts []Part, shares []int) bool {
	for i, p := range parts {
		if shares[i] < min(p.chars, MinShare) {
			return true
		}
	}
	return false
}

// Capped holds the first Limit characters written to it, and counts the rest.
type Capped struct {
	lock    sync.Mutex
	Limit   int
	held    []byte
	chars   int // in held
	dropped int
}

func (o *Capped) Write(text []byte) (int, error) {
	o.lock.Lock()
	defer o.lock.Unlock()
	// Counting first bytes stays right when a write ends inside a character.
	held := 0
	for _, b := range text {
		if o.dropped > 0 || utf8.RuneStart(b) && o.chars == o.Limit || (len(o.held)+held)/utf8.UTFMax >= o.Limit {
			break
		}
		if held++; utf8.RuneStart(b) {
			o.chars++
		}
	}
	o.held = append(o.held, text[:held]...)
	for _, b := range text[held:] {
		if utf8.RuneStart(b) {
			o.dropped++
		}
	}
	return len(text), nil
}

// Add writes text.
func (o *Capped) Add(text string) { _, _ = o.Write([]byte(text)) }

// Part returns what has been written.
func (o *Capped) Part() Part {
	o.lock.Lock()
	defer o.lock.Unlock()
	p := Whole(string(o.held))
	p.chars += o.dropped
	return p
}

// Saved is what a [Capped] has been given, in a form that can be stored.
type Saved struct {
	Held    []byte `json:"held,omitempty"`
	Dropped int    `json:"dropped,omitempty"`
}

// Save returns what has been written.
func (o *Capped) Save() Saved {
	o.lock.Lock()
	defer o.lock.Unlock()
	return Saved{o.held, o.dropped}
}

// Restore writes what another has saved.
func (o *Capped) Restore(saved Saved) {
	_, _ = o.Write(saved.Held)
	o.lock.Lock()
	defer o.lock.Unlock()
	o.dropped += max(saved.Dropped, 0)
}
