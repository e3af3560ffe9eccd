package python

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sandboa/sandboa/internal/pause"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/checkpoint"
	"github.com/sandboa/sandboa/internal/py/object"
	"github.com/sandboa/sandboa/internal/py/support/budget"
)

type (
	// Checkpoint is a session's variables, imports and temporary files, in a form that every later release can load.
	Checkpoint = protocol.Checkpoint
	// Omission is something that a Checkpoint could not carry.
	Omission = protocol.Omission
)

// Save returns the session's state, and leaves the session as it was. What it cannot hold, such as a generator
// that has not finished, is in Omitted. It has the session's timeout, and uses up none of its CPU time.
func (s *Session) Save(ctx context.Context) (saved Checkpoint, err error) {
	err = s.betweenCalls(ctx, func(ctx context.Context) error {
		if s.interpreter == nil {
			s.start()
			defer func() { s.interpreter.Release(); s.interpreter, s.host.thread = nil, nil }()
		}
		clocks := checkpoint.Clocks{Origin: s.host.started, CPU: s.cpuOffset + s.interpreter.CPUMeasured()}
		return s.metered(ctx, func() (err error) {
			saved, err = checkpoint.Save(s.interpreter, clocks)
			return err
		})
	})
	return saved, err
}

// Load fills a session that has run nothing from the parts of a [Checkpoint], and returns what it had to leave out.
// Parts that are damaged, too new or too large for the session's limits are an error, and leave the session empty.
func (s *Session) Load(ctx context.Context, parts [][]byte) (omitted []Omission, err error) {
	err = s.betweenCalls(ctx, func(ctx context.Context) error {
		if s.interpreter != nil {
			return protocol.ErrNotEmpty
		}
		s.start()
		s.host.files.EmptyTemporary() // a reset leaves them
		var clocks checkpoint.Clocks
		usage := s.host.files.Usage()
		err := s.metered(ctx, func() (err error) {
			clocks, omitted, err = checkpoint.Load(s.interpreter, parts)
			return err
		})
		if err != nil {
			omitted = nil
			s.discard()
			s.host.files.EmptyTemporary()
			s.host.files.SetUsage(usage)
			return err
		}
		s.interpreter.Settle()
		if !clocks.Origin.IsZero() {
			s.host.SetMonotonic(max(time.Since(clocks.Origin), 0))
			s.cpuOffset = clocks.CPU
		}
		return nil
	})
	return omitted, err
}

func (s *Session) betweenCalls(ctx context.Context, work func(context.Context) error) error {
	ctx, err := s.turns.TakeAside(ctx)
	if err != nil {
		return err
	}
	defer s.turns.Release(nil)
	if timeout := s.options.Limits.Timeout; timeout > 0 {
		var stop context.CancelFunc
		ctx, stop = pause.WithTimeout(ctx, timeout, protocol.Timeout(timeout))
		defer stop()
	}
	return work(ctx)
}

// metered runs work under the budget, and recovers a panic of the interpreter.
func (s *Session) metered(ctx context.Context, work func() error) (err error) {
	defer s.interpreter.BeginApart(ctx)()
	defer func() {
		if cause := recover(); cause != nil {
			err = errors.New(internalError(cause).Message)
		}
	}()
	err = work()
	if stop, ok := errors.AsType[*budget.Stop](err); ok {
		err = stop.Cause
	}
	if e, ok := err.(*object.Exception); ok && e.Type() == object.MemoryError || err == budget.ErrMemory {
		return fmt.Errorf("the checkpoint does not fit in the session's memory: %w", budget.ErrMemory)
	}
	return err
}
