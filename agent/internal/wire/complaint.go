package wire

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/sandboa/sandboa/agent"
)

// Complaint is the body, in lower case, of a server's refusal of something in a request.
// Servers share no codes for these, so a client goes by their words.
type Complaint string

// ComplaintIn returns nothing for any other error, such as a full context or a wrong key.
func ComplaintIn(err error) Complaint {
	failure, ok := errors.AsType[*Failure](err)
	statuses := []int{http.StatusOK, http.StatusBadRequest, http.StatusNotFound, http.StatusUnprocessableEntity}
	if !ok || !slices.Contains(statuses, failure.status) || errors.Is(err, agent.ErrContextFull) {
		return ""
	}
	return failure.complaint
}

// Mentions reports whether the complaint has any of the phrases.
func (c Complaint) Mentions(phrases ...string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(string(c), phrase) })
}

// WithoutOpaque returns the messages without their reasoning, and reports whether any had some.
func WithoutOpaque(messages []agent.Message) (_ []agent.Message, changed bool) {
	messages = slices.Clone(messages)
	for i := range messages {
		changed = changed || len(messages[i].Opaque) > 0
		messages[i].Opaque = nil
	}
	return messages, changed
}
