// Package wiretest plays a model's server on loopback, for the tests of the clients.
package wiretest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"testing"
)

// Reply is the answer to one request.
type Reply struct {
	// Status is that of an error in JSON, or zero for a stream of events.
	Status int
	Body   string
	// Then runs once Body has been sent. It may send more, or call Drop.
	Then func(http.ResponseWriter)
}

// Drop cuts the connection.
func Drop(http.ResponseWriter) { panic(http.ErrAbortHandler) }

// Request is what the server was sent.
type Request struct {
	Path   string
	Header http.Header
	Body   string
}

// Serve gives the replies in order, and fails the test unless each is asked for once.
func Serve(t *testing.T, replies ...Reply) (url string, requests <-chan Request) {
	received, left := make(chan Request, len(replies)), make(chan Reply, len(replies))
	for _, reply := range replies {
		left <- reply
	}
	close(left)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		reply, ok := <-left
		if !ok {
			t.Errorf("one request too many: %s", body)
			return
		}
		received <- Request{r.URL.Path, r.Header, string(body)}
		w.Header().Set("Content-Type", "text/event-stream")
		if reply.Status != 0 {
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Retry-After-Ms", "1")
			w.WriteHeader(reply.Status)
		}
		_, _ = io.WriteString(w, reply.Body)
		if w.(http.Flusher).Flush(); reply.Then != nil {
			reply.Then(w)
		}
	}))
	t.Cleanup(func() {
		if server.Close(); len(left) > 0 {
			t.Errorf("%d replies were not asked for", len(left))
		}
	})
	return server.URL, received
}

// SameJSON fails the test unless two texts hold the same value.
func SameJSON(t *testing.T, got, want string) {
	t.Helper()
	var a, b any
	if json.Unmarshal([]byte(got), &a) != nil || json.Unmarshal([]byte(want), &b) != nil || !reflect.DeepEqual(a, b) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
