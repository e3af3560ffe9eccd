package anthropic

import (
	"encoding/json"
	"strings"

	sdk "github.com/anthropics/anthropic-sdk-go/v2"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/agent/internal/wire"
)

// thought is a block of reasoning, which must go back unchanged and in its place, or else the place of a block of text among those.
type thought struct {
	// Before is how many calls come before it. A message's text counts as one more, if no thought places it.
	Before    int    `json:"before"`
	Thinking  string `json:"thinking,omitempty"`
	Signature string `json:"signature,omitempty"`
	Redacted  string `json:"redacted,omitempty"`
	// Text is how many bytes of the message's Text the block has.
	Text int `json:"text,omitempty"`
}

func hasThoughts(message agent.Message) bool { return wire.Unwrap(provider, message) != nil }

func refusesThoughts(complaint wire.Complaint) bool {
	return complaint.Mentions("thinking") && complaint.Mentions("signature", "cannot be modified", "invalid `data`", "bound to a different")
}

// thoughtsOf returns none for a message whose text has been edited.
func thoughtsOf(message agent.Message) (thoughts []thought, placesText bool) {
	_ = json.Unmarshal(wire.Unwrap(provider, message), &thoughts) // there may be none
	left := len(message.Text)
	for _, t := range thoughts {
		if t.Text < 0 || t.Text > left {
			return nil, false
		}
		left, placesText = left-t.Text, placesText || t.Text > 0
	}
	if placesText && left > 0 {
		return nil, false
	}
	return thoughts, placesText
}

// interleave puts thoughts, and the text that they place, back among the other blocks.
func interleave(others []sdk.ContentBlockParamUnion, thoughts []thought, text string) (content []sdk.ContentBlockParamUnion) {
	placed := 0
	for _, t := range thoughts {
		for ; placed < min(t.Before, len(others)); placed++ {
			content = append(content, others[placed])
		}
		switch {
		case t.Text > 0:
			if strings.TrimSpace(text[:t.Text]) != "" { // the API refuses blank text
				content = append(content, sdk.NewTextBlock(text[:t.Text]))
			}
			text = text[t.Text:]
		case t.Redacted != "":
			content = append(content, sdk.NewRedactedThinkingBlock(t.Redacted))
		default:
			content = append(content, sdk.NewThinkingBlock(t.Signature, t.Thinking))
		}
	}
	content = append(content, others[placed:]...)
	// A message may not end with thinking, as one does that was cut off there.
	for last := len(content) - 1; last >= 0 && (content[last].OfThinking != nil || content[last].OfRedactedThinking != nil); last-- {
		content = content[:last]
	}
	return content
}
