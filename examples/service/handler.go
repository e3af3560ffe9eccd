package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/sandboa/sandboa/event"
)

const maxTextBytes = 64 << 10

type handler struct{ users *users }

func newHandler(users *users) http.Handler {
	h, routes := handler{users}, http.NewServeMux()
	routes.HandleFunc("POST /session", h.open)
	routes.HandleFunc("DELETE /session", h.close)
	routes.HandleFunc("POST /count", h.count)
	return http.NewCrossOriginProtection().Handler(routes) // a web page can reach loopback too
}

// tokenOf says who is asking. A real service would use its own sign-in here.
func tokenOf(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

func (h handler) open(w http.ResponseWriter, r *http.Request) {
	token, err := h.users.open(r.Context())
	switch {
	case errors.Is(err, errFull):
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	case err != nil:
		log.Print(err)
		http.Error(w, "the session could not be opened", http.StatusInternalServerError)
	default:
		fmt.Fprint(w, token)
	}
}

func (h handler) close(w http.ResponseWriter, r *http.Request) {
	h.users.close(tokenOf(r))
	w.WriteHeader(http.StatusNoContent)
}

// outcome is the last line of an answer. Its Kind is "result" or "failure".
type outcome struct {
	Kind    string   `json:"kind"`
	Summary *summary `json:"summary,omitempty"`
	Error   string   `json:"error,omitempty"`
}

// count answers with one JSON object to a line: each event as it happens, and then the outcome.
func (h handler) count(w http.ResponseWriter, r *http.Request) {
	session := h.users.use(tokenOf(r))
	if session == nil {
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "there is no session with this token; POST /session opens one", http.StatusUnauthorized)
		return
	}
	text, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxTextBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, fmt.Sprintf("the text is over %d bytes", maxTextBytes), http.StatusRequestEntityTooLarge)
		return
	}
	if err != nil || !utf8.Valid(text) {
		http.Error(w, "the text did not arrive whole, or is not UTF-8", http.StatusBadRequest)
		return
	}

	w.Header().Set("Content-Type", "application/x-ndjson")
	lines, response := json.NewEncoder(w), http.NewResponseController(w)
	send := func(line any) {
		// A write fails when the client has gone. That also ends the request's context, which stops the script.
		if lines.Encode(line) == nil {
			_ = response.Flush()
		}
	}
	// Events come one at a time, and never after the script's end, so send needs no lock.
	result, err := count(r.Context(), session, string(text), func(e event.Event) { send(e) })
	if err != nil {
		send(outcome{Kind: "failure", Error: err.Error()})
		return
	}
	send(outcome{Kind: "result", Summary: &result})
}
