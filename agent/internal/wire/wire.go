// Package wire holds what the clients of different providers do alike.
package wire

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/sandboa/sandboa/agent"
	"github.com/sandboa/sandboa/internal/toolspec/rawjson"
)

// Arguments returns a call's arguments to send back as history. Servers refuse
// a whole request for one that is not an object; the call's answer says what was wrong with it.
func Arguments(call agent.ToolCall) json.RawMessage {
	if value, err := rawjson.Parse([]byte(call.Arguments)); err == nil && value.Kind() == rawjson.Object {
		return json.RawMessage(value)
	}
	return json.RawMessage("{}")
}

// Opaque wraps what a provider wants back, so that another one leaves it alone.
func Opaque(provider string, value any) json.RawMessage {
	wrapped, _ := json.Marshal(map[string]any{provider: value}) // it is decoded JSON
	return wrapped
}

// Unwrap returns a provider's part of a message's Opaque, or nil.
func Unwrap(provider string, message agent.Message) rawjson.Value {
	value, _ := rawjson.Parse(message.Opaque)
	return value.Get(provider)
}

// Failure is an error of a provider's, in the server's own words.
type Failure struct {
	message   string
	causes    []error
	status    int
	complaint Complaint
}

func (f *Failure) Error() string { return f.message }

// Unwrap returns the SDK's error, and [agent.ErrContextFull] if it is that.
func (f *Failure) Unwrap() []error { return f.causes }

// ErrorType is the HTTP status, for a span. It is empty if the error came in the stream.
func (f *Failure) ErrorType() string {
	if f.status == http.StatusOK {
		return ""
	}
	return strconv.Itoa(f.status)
}

// MayBeAboutImages reports whether a server that takes no images, or not these, might answer so. They share no code or wording for it.
func (f *Failure) MayBeAboutImages() bool {
	if f.status == http.StatusOK { // the error came in the stream, where most are passing ones
		return strings.Contains(strings.ToLower(f.message), "image")
	}
	return !errors.Is(f, agent.ErrContextFull) && slices.Contains([]int{
		http.StatusBadRequest, http.StatusNotFound, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType,
		http.StatusUnprocessableEntity, http.StatusInternalServerError, http.StatusNotImplemented,
	}, f.status)
}

// Explain says why a stream gave no whole reply. response is nil if none came,
// body is the error that the server sent if the SDK has read it, and err may be nil.
func Explain(provider string, response *http.Response, body []byte, err error) error {
	var what string
	switch {
	case response == nil:
		return fmt.Errorf("%s: the request failed: %w", provider, err)
	case response.StatusCode >= http.StatusBadRequest:
		if len(body) == 0 {
			body, _ = io.ReadAll(io.LimitReader(response.Body, 1<<16))
		}
		what = "the server answered " + response.Status + remedy(provider, response)
	case response.StatusCode >= http.StatusMultipleChoices:
		return fmt.Errorf("%s: the server answered %s, and a redirect to another server is not followed; if %.200q is right, change the base URL",
			provider, response.Status, response.Header.Get("Location"))
	case len(body) > 0:
		what = "the server reported an error in its reply"
	case err == nil && !strings.Contains(response.Header.Get("Content-Type"), "event-stream"):
		return fmt.Errorf("%s: the server answered with %q, not a stream of events; check the base URL", provider, response.Header.Get("Content-Type"))
	default:
		return fmt.Errorf("%s: the reply broke off before it was complete: %w", provider, cmp.Or(err, io.ErrUnexpectedEOF))
	}
	failure := &Failure{causes: []error{cmp.Or(err, errors.New(what))}, status: response.StatusCode, complaint: Complaint(strings.ToLower(string(body)))}
	if response.StatusCode != http.StatusTooManyRequests && isContextFull(body) {
		what, failure.causes = agent.ErrContextFull.Error(), append(failure.causes, agent.ErrContextFull)
	}
	failure.message = strings.TrimSuffix(fmt.Sprintf("%s: %s: %.1000s", provider, what, withoutKey(message(body), response.Request)), ": ")
	return failure
}

var keyHeaders = []string{"Authorization", "X-Api-Key", "Api-Key"}

// withoutKey blanks out the request's API key, which some servers quote when they refuse it.
func withoutKey(text string, request *http.Request) string {
	const shortestKey = 8 // a local server's placeholder, such as "none", is an ordinary word
	if request == nil {
		return text
	}
	for _, header := range keyHeaders {
		if key := strings.TrimPrefix(request.Header.Get(header), "Bearer "); len(key) >= shortestKey {
			text = strings.ReplaceAll(text, key, "[redacted]")
		}
	}
	return text
}

func remedy(provider string, response *http.Response) string {
	switch response.StatusCode {
	case http.StatusUnauthorized, http.StatusForbidden:
		if sent := response.Request; sent != nil && !slices.ContainsFunc(keyHeaders, func(name string) bool { return sent.Header.Get(name) != "" }) {
			return fmt.Sprintf(" (no API key was sent: %[1]s_API_KEY goes only to the provider or to %[1]s_BASE_URL, "+
				"and another server's key is model.api_key, or option.WithAPIKey in Go)", strings.ToUpper(provider))
		}
		return " (check the API key)"
	case http.StatusNotFound:
		return " (check the model's name and the base URL)"
	case http.StatusTooManyRequests:
		return " (a rate limit or a quota; try again later)"
	}
	return ""
}

// message finds the text in the shapes of error that servers send.
func message(body []byte) string {
	value, _ := rawjson.Parse(body)
	if list := slices.Collect(value.Items()); len(list) > 0 { // as Gemini sends
		value = list[0]
	}
	inner := value.Get("error")
	return cmp.Or(string(inner.Get("message").Text()), string(inner.Text()), string(value.Get("message").Text()),
		string(value.Get("detail").Text()), strings.TrimSpace(string(body)))
}

// isContextFull goes by wording, as compatible servers share no code for it.
func isContextFull(body []byte) bool {
	text := strings.ReplaceAll(strings.ToLower(string(body)), "_", " ")
	for _, phrase := range []string{
		"context length", "context size", "context window", "context limit", "prompt is too long", "maximum model length", "input token count",
	} {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}
