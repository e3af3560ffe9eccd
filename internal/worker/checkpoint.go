package worker

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/sandboa/sandboa/internal/pause"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/checkpoint/parts"
	"github.com/sandboa/sandboa/internal/wire"
	"github.com/sandboa/sandboa/python"
)

// Save is as [python.Session.Save].
func (s *Session) Save(ctx context.Context) (python.Checkpoint, error) {
	return s.aside(ctx, protocol.FrameSave, nil)
}

// Load is as [python.Session.Load].
func (s *Session) Load(ctx context.Context, sealed [][]byte) ([]python.Omission, error) {
	// What is too large is not sent, since the worker's other sessions would pay for holding it.
	if _, size, err := parts.Check(sealed); err != nil {
		return nil, err
	} else if size > wire.MaxCheckpointBytes(&s.options.Limits) {
		return nil, fmt.Errorf("the checkpoint has %d bytes, which is too much for the session's memory limit", size)
	}
	loaded, err := s.aside(ctx, protocol.FrameLoad, sealed)
	return loaded.Omitted, err
}

// aside has the worker save or load, in a turn of its own.
func (s *Session) aside(ctx context.Context, kind byte, sealed [][]byte) (python.Checkpoint, error) {
	ctx, err := s.turns.TakeAside(ctx)
	if err != nil {
		return python.Checkpoint{}, err
	}
	defer s.turns.Release(nil)
	if s.process != nil && s.process.hasEnded() {
		if s.unsent == nil && kind == protocol.FrameSave { // the next call is told of the loss too
			return python.Checkpoint{}, fmt.Errorf("the session's worker process was lost: %w", s.process.loss)
		}
		s.leave()
	}
	if s.process == nil {
		if err := s.join(ctx); err != nil {
			return python.Checkpoint{}, err
		}
	}
	if timeout := s.options.Limits.Timeout; timeout > 0 {
		var stop context.CancelFunc
		ctx, stop = pause.WithTimeout(ctx, timeout, protocol.Timeout(timeout))
		defer stop()
	}
	s.asides++
	x := &exchange{process: s.process, session: s.id, number: wire.AsideID(s.asides), partsRoom: wire.MaxCheckpointBytes(&s.options.Limits)}
	frames := s.takeOpening()
	for _, part := range sealed {
		frames = append(frames, protocol.Frame{Kind: protocol.FramePart, Payload: part})
	}
	x.await(ctx, s.box, append(frames, protocol.Frame{Kind: kind, ID: x.number}))
	if x.done == nil {
		return python.Checkpoint{}, fmt.Errorf("the session's worker process was lost: %w", s.process.loss)
	}
	s.hasExitWork = x.done.HasExitWork
	omitted, err := x.done.Outcome()
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		return python.Checkpoint{}, err
	}
	return python.Checkpoint{Parts: x.parts, Omitted: omitted}, nil
}

// takePart reports whether a frame is one that an honest worker could have sent while it saved.
func (x *exchange) takePart(f protocol.Frame) bool {
	const overhead = 24
	x.parts, x.partsRoom = append(x.parts, f.Payload), x.partsRoom-len(f.Payload)-overhead
	return f.Kind == protocol.FramePart && x.partsRoom >= 0
}

// saveOrLoad is the worker's side.
func (s *served) saveOrLoad(ctx context.Context, f protocol.Frame, sealed [][]byte) {
	var saved python.Checkpoint
	err := s.failure
	s.server.begin()
	switch {
	case err != nil:
	case f.Kind == protocol.FrameSave:
		saved, err = s.session.Save(ctx)
	default:
		saved.Omitted, err = s.session.Load(ctx, sealed)
	}
	s.server.end()
	for _, part := range saved.Parts {
		s.sendInOrder(protocol.Frame{Kind: protocol.FramePart, Payload: part})
	}
	report := wire.Report{Omitted: saved.Omitted, HasExitWork: s.session != nil && s.session.HasExitWork()}
	if err != nil {
		report.Failure = err.Error()
	}
	payload, _ := json.Marshal(report) // it has only strings and switches
	s.sendInOrder(protocol.Frame{Kind: protocol.FrameDone, ID: f.ID, Payload: payload})
}
