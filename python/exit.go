package python

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/sandboa/sandboa/internal/py/support/lifetime"
)

// exitGrace is how long the finishing of a closed session's files may take.
const exitGrace = 5 * time.Second

// exit finishes what the script still holds, as CPython does when a program ends. It may
// run the script's own code, so it has the session's budget, and no longer than exitGrace.
func (s *Session) exit() (err error) {
	if !s.HasExitWork() {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), exitGrace)
	defer s.host.end()
	defer cancel()
	s.host.begin(ctx, &Request{Stdout: io.Discard, Stderr: io.Discard}, nil)
	t := s.interpreter.Thread
	t.Begin(ctx)
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("finishing what the script left open: %s", internalError(cause).Message)
		}
		t.End()
	}()
	if err := lifetime.Exit(t); err != nil {
		return fmt.Errorf("finishing what the script left open: %w", err)
	}
	return nil
}
