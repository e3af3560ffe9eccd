package object

import (
	"time"

	"github.com/sandboa/sandboa/internal/py/support/vfs"
)

// Stream is one of a script's output streams.
type Stream uint8

// The output streams.
const (
	Stdout Stream = iota + 1
	Stderr
)

// Forever is the timeout of a wait that only a completion or cancellation ends.
const Forever time.Duration = -1

// Host is everything outside the interpreter. Given the same answers in the
// same order, a session behaves identically.
//
// Sleep and Wait return early when the call's context ends. Use Thread.Sleep
// and Thread.Wait, which also stop the CPU clock and report that ending.
type Host interface {
	// Write takes valid UTF-8 text.
	Write(stream Stream, text string) error
	Now() time.Time
	Monotonic() time.Duration
	Entropy(p []byte)
	Sleep(d time.Duration)
	// Files returns the session's file system, which is never nil.
	Files() *vfs.View

	// Start begins a call of a host function with a JSON object of arguments, and returns at once.
	Start(function string, arguments []byte) (CallID, error)
	// Cancel abandons a call; its completion is never delivered.
	Cancel(id CallID)
	// Wait returns the calls that have completed. If there is none, it waits up to timeout for one.
	Wait(timeout time.Duration) []Completion
}

// CallID names a running call of a host function.
type CallID uint64

// Completion is the end of a call: a JSON result, or an error.
type Completion struct {
	ID     CallID
	Result []byte
	Err    error
}

// Sleep waits with the CPU clock stopped.
func (t *Thread) Sleep(d time.Duration) error {
	t.Pause()
	t.Host.Sleep(d)
	return t.Unpause()
}

// Wait is Host.Wait with the CPU clock stopped.
func (t *Thread) Wait(timeout time.Duration) ([]Completion, error) {
	if timeout == 0 {
		return t.Host.Wait(0), t.Tick()
	}
	t.Pause()
	done := t.Host.Wait(timeout)
	return done, t.Unpause()
}
