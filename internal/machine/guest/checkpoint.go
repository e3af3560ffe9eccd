package guest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/sandboa/sandboa/internal/pause"
	"github.com/sandboa/sandboa/internal/protocol"
	"github.com/sandboa/sandboa/internal/py/checkpoint/parts"
	"github.com/sandboa/sandboa/internal/wire"
	"github.com/sandboa/sandboa/sandbox"
)

// checkpoints is a Session as [sandbox.Checkpoints]. The guest reads and writes the body; the host only cuts and checks its bytes.
type checkpoints struct{ *Session }

// aside is a save or a load, which a call makes in place of running code.
type aside struct {
	kind byte
	// body is what is to be loaded, or the sections that the guest has saved so far.
	body [][]byte
	room int
}

// asideRequest is the content of its frame.
type asideRequest struct {
	TempDir   string
	MaxMemory int64
	MaxBytes  int
	Parts     map[string]string `json:",omitempty"`
}

func (s checkpoints) Save(ctx context.Context) (sandbox.Checkpoint, error) {
	a := &aside{kind: protocol.FrameSave, room: wire.MaxCheckpointBytes(&s.Machine.Config.Limits)}
	omitted, err := s.perform(ctx, a)
	if err != nil {
		return sandbox.Checkpoint{}, err
	}
	return sandbox.Checkpoint{Parts: parts.Seal(a.body), Omitted: omitted}, nil
}

func (s checkpoints) Load(ctx context.Context, sealed [][]byte) ([]sandbox.Omission, error) {
	body, _, err := parts.Check(sealed)
	if err != nil {
		return nil, err
	}
	return s.perform(ctx, &aside{kind: protocol.FrameLoad, body: body})
}

func (s checkpoints) perform(ctx context.Context, a *aside) ([]sandbox.Omission, error) {
	ctx, err := s.turns.TakeAside(ctx)
	if err != nil {
		return nil, err
	}
	defer s.turns.Release(nil)
	config, isLoad := s.Machine.Config, a.kind == protocol.FrameLoad
	switch w := s.worker; {
	case w == nil:
	case w.used && isLoad:
		return nil, protocol.ErrNotEmpty
	case !w.hasEnded() && w.host.loss() == nil:
	case w.used: // the next call is told of the loss too
		return nil, errors.New("the variables were lost before they could be saved")
	default:
		w.stop(protocol.ErrClosed)
		s.worker = nil
	}
	i, err := s.Machine.prepare(ctx)
	if err == nil {
		err = s.ensureWorker(ctx, i)
	}
	if err != nil {
		return nil, err
	}
	if timeout := config.Limits.Timeout; timeout > 0 {
		var stop context.CancelFunc
		ctx, stop = pause.WithTimeout(ctx, timeout, protocol.Timeout(timeout))
		defer stop()
	}
	s.asides++
	c := &call{machine: s.Machine, worker: s.worker, config: config, workers: &s.workers, aside: a}
	omitted, err := c.runAside(ctx, wire.AsideID(s.asides))
	if isLoad && err != nil { // it may have made some of the variables
		s.worker.stop(err)
		s.worker = nil
	} else if isLoad {
		s.worker.used = true
	}
	return omitted, err
}

func (c *call) runAside(ctx context.Context, id uint32) ([]sandbox.Omission, error) {
	a := c.aside
	c.reply = wire.Reply{Request: new(wire.Request), Stdout: io.Discard, Stderr: io.Discard}
	request := asideRequest{TempDir: c.worker.host.Info().TempDir, MaxMemory: c.config.Limits.MaxMemory, MaxBytes: a.room}
	if !c.worker.hasCheckpointParts {
		request.Parts, c.worker.hasCheckpointParts = checkpointParts, true
	}
	payload, _ := json.Marshal(request) // it has only text and numbers
	sent, given := make(chan struct{}), a.body
	go func() {
		defer close(sent)
		for _, part := range given {
			c.worker.send(protocol.Frame{Kind: protocol.FramePart, Payload: part})
		}
		c.worker.send(protocol.Frame{Kind: a.kind, ID: id, Payload: payload})
	}()
	done, alive := c.serve(ctx, id, sent)
	omitted, err := done.Outcome()
	switch {
	case (err != nil || !alive) && ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case !alive:
		return nil, fmt.Errorf("the checkpoint was not finished: %s", c.worker.exception(c.config).Message)
	}
	return omitted, err
}

// take reports whether a part is one that an honest worker could have sent. Its id is 1 if it begins a section.
func (a *aside) take(f protocol.Frame) bool {
	if a == nil || a.kind != protocol.FrameSave {
		return false
	}
	if f.ID == 1 || a.body == nil {
		const sectionOverhead = 24
		a.body, a.room = append(a.body, nil), a.room-sectionOverhead
	}
	last := &a.body[len(a.body)-1]
	*last, a.room = append(*last, f.Payload...), a.room-len(f.Payload)
	return a.room >= -1<<20
}
