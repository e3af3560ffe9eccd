package fit

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// Ends holds the first and the last characters written to it, Limit of each, and counts the rest.
type Ends struct {
	lock  sync.Mutex
	start Capped
	end   []byte
}

// NewEnds returns a writer whose text can be cut to any length up to limit.
func NewEnds(limit int) *Ends { return &Ends{start: Capped{Limit: limit}} }

func (e *Ends) Write(text []byte) (int, error) {
	e.lock.Lock()
	defer e.lock.Unlock()
	keep := e.start.Limit * utf8.UTFMax
	e.end = append(e.end, text[max(0, len(text)-keep):]...)
	if len(e.end)/2 > keep {
		e.end = append(e.end[:0], e.end[len(e.end)-keep:]...)
	}
	return e.start.Write(text)
}

// Cut returns what has been written in at most limit characters, without its middle if it is longer.
func (e *Ends) Cut(limit int) string {
	e.lock.Lock()
	defer e.lock.Unlock()
	whole := e.start.Part()
	room := limit - len(marker(whole.chars)+"\n\n")
	if whole.chars <= limit || room < MinShare {
		return whole.Cut(max(limit, 0))
	}
	end := []rune(strings.ToValidUTF8(string(e.end), "\uFFFD"))
	end = end[max(0, len(end)-room/2):]
	kept := room - len(end)
	return First(whole.text, kept) + "\n" + marker(whole.chars-room) + "\n" + string(end)
}
