package sandboa

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// part is a piece of an answer. Its text may be only the start of its chars characters.
type part struct {
	text  string
	chars int
}

func wholePart(text string) part {
	text = strings.ToValidUTF8(text, "\uFFFD")
	return part{text, utf8.RuneCountInString(text)}
}

func marker(dropped int) string { return "... [" + strconv.Itoa(dropped) + " chars truncated]" }

// cut returns the part in at most limit characters.
func (p part) cut(limit int) string {
	if p.chars <= limit {
		return p.text
	}
	kept := limit - len(marker(p.chars))
	if kept < 0 {
		return firstChars(p.text, limit)
	}
	if kept+1+len(marker(p.chars-kept-1)) <= limit { // the count is a digit shorter
		kept++
	}
	return firstChars(p.text, kept) + marker(p.chars-kept)
}

func firstChars(text string, n int) string {
	for i := range text {
		if n--; n < 0 {
			return text[:i]
		}
	}
	return text
}

// minShare is the least room in which a cut part still says something.
const minShare = 40

// fit puts parts on lines of their own, within limit characters. They share the
// room equally, and what a short one leaves goes to the others. If the limit is
// too small for all, the last ones are left out.
func fit(limit int, parts ...part) string {
	parts = slices.DeleteFunc(parts, func(p part) bool { return p.chars == 0 })
	shares := share(limit, parts)
	for len(parts) > 2 && starved(parts, shares) {
		parts = parts[:len(parts)-1]
		shares = share(limit, parts)
	}
	var text strings.Builder
	for i, p := range parts {
		if text.Len() > 0 && shares[i] > 0 && !strings.HasSuffix(text.String(), "\n") {
			text.WriteByte('\n')
		}
		text.WriteString(p.cut(shares[i]))
	}
	return text.String()
}

func share(limit int, parts []part) []int {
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

func starved(parts []part, shares []int) bool {
	for i, p := range parts {
		if shares[i] < min(p.chars, minShare) {
			return true
		}
	}
	return false
}

// cappedOutput holds the first limit characters written to it, and counts the rest.
type cappedOutput struct {
	lock    sync.Mutex
	limit   int
	held    []byte
	chars   int // in held
	dropped int
}

func (o *cappedOutput) Write(text []byte) (int, error) {
	o.lock.Lock()
	defer o.lock.Unlock()
	// Counting first bytes stays right when a write ends inside a character.
	held := 0
	for _, b := range text {
		if o.dropped > 0 || utf8.RuneStart(b) && o.chars == o.limit || (len(o.held)+held)/utf8.UTFMax >= o.limit {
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

func (o *cappedOutput) add(text string) { _, _ = o.Write([]byte(text)) }

func (o *cappedOutput) part() part {
	o.lock.Lock()
	defer o.lock.Unlock()
	p := wholePart(string(o.held))
	p.chars += o.dropped
	return p
}
