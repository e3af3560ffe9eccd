package main

import (
	"context"

	"github.com/sandboa/sandboa"
	"github.com/sandboa/sandboa/event"
	"github.com/sandboa/sandboa/sandbox"
	"github.com/sandboa/sandboa/tool"
)

// script never changes. The user's text reaches it as the variable `text`, so no text can become code.
const script = `
import re
from collections import Counter

if "totals" not in globals():  # variables last from one request to the next
    totals = Counter()

ignored = set(await stop_words())
words = [word for word in re.findall(r"\w+", text.lower()) if word not in ignored]
print(f"counting {len(words)} words")
totals.update(words)

{"text": text, "total": totals.total(), "top": [{"word": w, "count": n} for w, n in totals.most_common(3)]}
`

// summary is the script's last value. Total and Top cover all that the user has sent.
type summary struct {
	Text  string `json:"text"`
	Total int    `json:"total"`
	Top   []struct {
		Word  string `json:"word"`
		Count int    `json:"count"`
	} `json:"top"`
}

var stopWords = tool.New("stop_words", "List the words that are not worth counting.",
	func(context.Context, struct{}) ([]string, error) { return []string{"a", "and", "of", "the"}, nil })

// count adds a text to the session's totals. Only this script's events go to listener.
func count(ctx context.Context, session *sandboa.Session, text string, listener func(event.Event)) (s summary, err error) {
	result, err := session.WithEvents(listener).Execute(ctx, sandbox.Request{Code: script, Inputs: map[string]any{"text": text}})
	if err != nil {
		return s, err
	}
	err = result.Decode(&s)
	return s, err
}
