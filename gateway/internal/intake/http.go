package intake

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"time"

	"github.com/sandboa/sandboa/gateway/internal/wire"
)

const (
	// WriteTimeout is how long a client has to take each step of a response.
	WriteTimeout = time.Minute
	writeStep    = 1 << 20
)

// Handler reads each request's body for next. The server's ReadTimeout bounds the wait for it.
func (d *Desk) Handler(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		writer := &responseWriter{ResponseWriter: w, control: http.NewResponseController(w)}
		writer.allow(0) // a script may run for longer than the server's WriteTimeout
		defer writer.allow(WriteTimeout)
		if r.ContentLength != 0 {
			v, err := d.acceptBody(r)
			if err != nil {
				refuse(writer, err)
				return
			}
			defer v.close()
			writer.delivery = v
			r = r.Clone(r.Context())
			r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(v.shown)), int64(len(v.shown))
		}
		next.ServeHTTP(writer, r)
	})
}

func (d *Desk) acceptBody(r *http.Request) (*delivery, error) {
	if r.ContentLength > maxRequestBytes {
		return nil, wire.TooLargeError{Limit: maxRequestBytes}
	}
	message, err := wire.NewReader(r.Body, wire.Requests, maxRequestBytes).Rest(r.Context())
	if err != nil {
		return nil, err
	}
	return d.accept(message)
}

func refuse(w http.ResponseWriter, why error) {
	status := http.StatusBadRequest
	switch {
	case errors.Is(why, wire.ErrBusy):
		status = http.StatusServiceUnavailable
		w.Header().Set("Retry-After", "5")
	case wire.IsRefusal(why):
		status = http.StatusRequestEntityTooLarge
	case errors.Is(why, os.ErrDeadlineExceeded):
		status, why = http.StatusRequestTimeout, errors.New("the request's body did not arrive in time")
	}
	w.Header().Set("Connection", "close") // the rest of the body is not waited for
	http.Error(w, why.Error(), status)
}

// responseWriter expands marks, and drops a client that does not read, since its result stays in memory until it does.
type responseWriter struct {
	http.ResponseWriter
	control  *http.ResponseController
	delivery *delivery
}

// allow sets the time that writes have from now. Zero is no limit.
func (w *responseWriter) allow(wait time.Duration) {
	var deadline time.Time
	if wait > 0 {
		deadline = time.Now().Add(wait)
	}
	_ = w.control.SetWriteDeadline(deadline) // it fails only on a closed connection, as the write then will
}

// Write relies on the SDK to write each message in one piece.
func (w *responseWriter) Write(text []byte) (int, error) {
	defer w.allow(0)
	pieces := [][]byte{text}
	if w.delivery != nil {
		pieces = w.delivery.expand(text)
	}
	for _, piece := range pieces {
		for step := range slices.Chunk(piece, writeStep) {
			w.allow(WriteTimeout)
			if _, err := w.ResponseWriter.Write(step); err != nil {
				return 0, err
			}
		}
	}
	return len(text), nil
}

// FlushError is what [http.ResponseController] calls.
func (w *responseWriter) FlushError() error {
	w.allow(WriteTimeout)
	defer w.allow(0)
	return w.control.Flush()
}
