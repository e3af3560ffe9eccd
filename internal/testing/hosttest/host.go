// Package hosttest is a Host for tests: its clock moves only when a script waits, and its entropy is fixed.
package hosttest

import (
	"errors"
	"io"
	"math/rand/v2"
	"time"

	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

// Host has no host functions. A nil writer discards its stream.
type Host struct {
	Stdout, Stderr io.Writer
	// View is the file system; nil means an empty one.
	View *vfs.View

	elapsed time.Duration
	random  rand.PCG
}

// Write implements object.Host.
func (h *Host) Write(stream object.Stream, text string) error {
	w := h.Stdout
	if stream == object.Stderr {
		w = h.Stderr
	}
	if w == nil {
		return nil
	}
	_, err := io.WriteString(w, text)
	return err
}

// Now implements object.Host.
func (h *Host) Now() time.Time {
	return time.Date(2026, 3, 14, 9, 26, 53, 0, time.UTC).Add(h.Monotonic())
}

// Monotonic implements object.Host. Each reading takes a microsecond, so that a loop on the clock ends.
func (h *Host) Monotonic() time.Duration {
	h.elapsed += time.Microsecond
	return h.elapsed
}

// Entropy implements object.Host.
func (h *Host) Entropy(p []byte) {
	for i := range p {
		p[i] = byte(h.random.Uint64())
	}
}

// Sleep implements object.Host.
func (h *Host) Sleep(d time.Duration) { h.elapsed += max(d, 0) }

// Files implements object.Host.
func (h *Host) Files() *vfs.View {
	if h.View == nil {
		h.View = new(vfs.View)
	}
	return h.View
}

// Start implements object.Host.
func (*Host) Start(string, []byte) (object.CallID, error) {
	return 0, errors.New("there are no host functions")
}

// Cancel implements object.Host.
func (*Host) Cancel(object.CallID) {}

// Wait implements object.Host.
func (h *Host) Wait(timeout time.Duration) []object.Completion {
	h.Sleep(timeout)
	return nil
}
