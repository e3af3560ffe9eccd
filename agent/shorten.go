package agent

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/sandboa/sandboa/internal/fit"
)

const (
	// shortestResult is how many characters of a result always stay.
	shortestResult = 200
	// imageWeight is roughly how many characters take the room of an image.
	imageWeight = 4000

	shortenedNote = "\n[This result was shortened, because the context window is full. %s]"
	adviceForCode = "Files, and the Python variables that were set since the user's last message, still hold their data; print only what you need."
	adviceForRest = "If you need the rest, and the tool only reads, ask it for that part."
)

// cuts says how many characters the model is sent of each shortened result, by its place in the history.
// They last from one request to the next, so that the prompt's start stays the same. A chat replaces its cuts, and never changes them.
type cuts map[int]int

// ask calls the model. While the conversation is too long for it, it sends less of the tools' results. The history keeps them whole.
func (s *step) ask(ctx context.Context, request Request) (Response, error) {
	c := s.chat
	c.lock.Lock()
	history, tried, edition := slices.Clone(c.history), c.cuts, c.edition
	c.lock.Unlock()
	advice := adviceForRest
	if s.code != nil {
		advice = adviceForCode
	}
	var spent Usage
	for {
		request.Messages = tried.apply(history, advice)
		response, err := c.generate(ctx, request)
		spent = sum(spent, response.Usage)
		response.Usage = spent
		if err == nil {
			c.accept(edition, tried, response.DroppedReasoning)
		}
		if !errors.Is(err, ErrContextFull) || ctx.Err() != nil {
			return response, err
		}
		deeper := tried.deepen(history, weigh(request))
		if deeper == nil {
			return response, err
		}
		tried = deeper
		s.events.Send(Event{Kind: ContextShortened, Err: err})
	}
}

// accept keeps what it took to get a reply, unless the history has been replaced meanwhile.
func (c *Chat) accept(edition int, made cuts, droppedReasoning bool) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if edition != c.edition {
		return
	}
	c.cuts = made
	if droppedReasoning {
		for i := range c.history {
			c.history[i].Opaque = nil
		}
	}
}

// apply returns the messages as the model reads them.
func (c cuts) apply(history []Message, advice string) []Message {
	messages := slices.Clone(history)
	for i := range messages {
		m := &messages[i]
		if limit, cut := c[i]; cut {
			m.Text, m.Images = fit.Whole(m.Text).Cut(limit)+fmt.Sprintf(shortenedNote, advice), nil
		}
		if m.Note != "" {
			m.Text, m.Note = m.Text+"\n\n"+m.Note, ""
		}
	}
	return messages
}

// deepen returns cuts that take up to a third off a request of that weight, oldest
// result first, or nil if there is no more to take. The results that the model has not read yet go last, by halves.
func (c cuts) deepen(history []Message, weight int) cuts {
	unread := len(history)
	for unread > 0 && history[unread-1].Role == RoleTool {
		unread--
	}
	deeper, saved := cuts{}, 0
	maps.Copy(deeper, c)
	for i, m := range history {
		if i <= unread && saved >= weight/3 || i == unread && saved > 0 {
			break
		}
		chars, cut := c[i]
		cost := 0
		if !cut {
			chars, cost = utf8.RuneCountInString(m.Text), len(shortenedNote)+len(adviceForCode)-len(m.Images)*imageWeight
		}
		limit := shortestResult
		if i >= unread {
			limit = max(limit, chars/2)
		}
		if gain := max(0, chars-limit) - cost; m.Role == RoleTool && gain > 0 {
			deeper[i], saved = limit, saved+gain
		}
	}
	if saved == 0 {
		return nil
	}
	return deeper
}

// weigh returns roughly how many characters a request has.
func weigh(request Request) int {
	weight := len(request.System)
	for _, t := range request.Tools {
		weight += len(t.Description) + len(t.InputSchema)
	}
	for _, m := range request.Messages {
		weight += utf8.RuneCountInString(m.Text) + len(m.Images)*imageWeight
		for _, call := range m.Calls {
			weight += len(call.Arguments)
		}
	}
	return weight
}

func sum(a, b Usage) Usage {
	return Usage{InputTokens: a.InputTokens + b.InputTokens, CachedTokens: a.CachedTokens + b.CachedTokens, OutputTokens: a.OutputTokens + b.OutputTokens}
}
