package durable

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/sandboa/sandboa/sandbox"
)

// prepareFiles returns the sandbox, with the session's files and packages as they are stored.
func (t *Turn) prepareFiles(ctx context.Context) (sandbox.Session, error) {
	s := t.session
	inner, err := s.sandbox(ctx, &t.head)
	if err != nil || s.filesReady {
		return inner, err
	}
	s.used = true
	err = t.restoreFiles(ctx)
	if err == nil {
		err = t.restorePackages(ctx, inner)
	}
	if err != nil {
		t.forget()
		return nil, s.about(err)
	}
	s.filesReady = true
	return inner, nil
}

// prepare returns the sandbox, with the variables as the last script that ended left them. If they
// cannot all be had and exactly is not set, it goes on with those of the newest checkpoint, and warns of the rest.
func (t *Turn) prepare(ctx context.Context, exactly bool) (sandbox.Session, error) {
	s, h := t.session, &t.head
	inner, err := t.prepareFiles(ctx)
	if err != nil || s.variablesReady {
		return inner, err
	}
	err = t.restoreVariables(ctx, inner)
	if divergence, ok := errors.AsType[*sandbox.Divergence](err); ok && !exactly {
		t.forget()
		t.warn("the session's earlier scripts could not be replayed (%s), so it goes on from its newest checkpoint", divergence.Where)
		h.Base, h.Replay, h.ReplayBytes, h.Newest = h.Newest, nil, 0, nil
		return t.prepare(ctx, true)
	}
	if err != nil {
		t.forget()
		return nil, s.about(err)
	}
	s.variablesReady = true
	return inner, nil
}

func (t *Turn) restoreVariables(ctx context.Context, inner sandbox.Session) error {
	if len(t.head.Replay) > 0 && !inner.Describe().Replays {
		return &sandbox.Divergence{Where: "this sandbox cannot replay a script"}
	}
	if err := t.load(ctx, inner, t.head.Base); err != nil {
		return err
	}
	for _, number := range t.head.Replay {
		request, err := t.get.script(ctx, number)
		if err != nil {
			return err
		}
		journal, err := t.readJournal(ctx, number)
		if err != nil {
			return err
		}
		request.Journal, request.Stdout, request.Stderr = journal, io.Discard, io.Discard
		result, err := inner.Run(ctx, request)
		_, diverged := errors.AsType[*sandbox.Divergence](err)
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case journal.failure != nil:
			return journal.failure
		case result.Reset || result.Suspended:
			return &sandbox.Divergence{Where: request.Filename + " did not come to its end"}
		case diverged, err != nil && !errors.Is(err, context.Canceled) && !errors.Is(err, context.DeadlineExceeded):
			return err
		}
	}
	return nil
}

func (t *Turn) load(ctx context.Context, inner sandbox.Session, from *checkpoint) (err error) {
	if from == nil {
		return nil
	}
	missing := from.Omitted
	if len(from.Parts) > 0 {
		checkpoints := inner.Describe().Checkpoints
		if checkpoints == nil {
			return errors.New("this sandbox cannot load its variables")
		}
		parts := make([][]byte, len(from.Parts))
		for i, name := range from.Parts {
			if parts[i], err = t.get.blob(ctx, name); err != nil {
				return err
			}
		}
		omitted, err := checkpoints.Load(ctx, parts)
		if err != nil {
			return fmt.Errorf("its variables could not be loaded: %w", err)
		}
		missing = append(omissions(omitted), missing...)
	}
	if len(missing) > 0 {
		t.warn("the session was restored without %s", describeOmitted(missing))
	}
	return nil
}

func omissions(omitted []sandbox.Omission) (stored []omission) {
	for _, o := range omitted {
		stored = append(stored, omission{o.Name, o.Reason})
	}
	return stored
}

func describeOmitted(omitted []omission) string {
	const most = 20
	var texts []string
	for _, o := range omitted[:min(len(omitted), most)] {
		texts = append(texts, fmt.Sprintf("%.100s (%.200s)", o.Name, o.Reason))
	}
	if more := len(omitted) - most; more > 0 {
		texts = append(texts, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(texts, ", ")
}

// saveVariables records the variables as the script that has just ended left them. If a checkpoint
// cannot hold them all, that script joins those to be replayed, until their journals grow past the limit.
func (t *Turn) saveVariables(inner sandbox.Session, r *run) error {
	h, d := &t.head, inner.Describe()
	saved, err := t.save(d.Checkpoints)
	if t.stopped.Err() != nil {
		return context.Cause(t.stopped)
	}
	replayBytes := h.ReplayBytes + r.log.bytes
	switch replays := d.Replays && (r.log.limit <= 0 || replayBytes <= r.log.limit); {
	case err == nil && (len(saved.Omitted) == 0 || !replays):
		h.Base, h.Replay, h.ReplayBytes, h.Newest = saved, nil, 0, nil
	case !replays:
		t.warn("what this script did to the variables is not stored, and will be lost when the session is next opened: %v", err)
		if len(h.Replay) > 0 {
			h.Base, h.Replay, h.ReplayBytes, h.Newest = h.Newest, nil, 0, nil
		}
	default:
		if err != nil {
			saved = new(checkpoint)
			if newest := h.Newest; newest != nil || h.Base != nil {
				if newest == nil {
					newest = h.Base
				}
				saved.Parts = newest.Parts
			}
			saved.Omitted = []omission{{"the latest changes to its variables", err.Error()}}
		}
		h.Replay, h.ReplayBytes, h.Newest = append(h.Replay, h.Scripts), replayBytes, saved
	}
	return nil
}

func (t *Turn) save(checkpoints sandbox.Checkpoints) (*checkpoint, error) {
	if checkpoints == nil {
		return nil, errors.New("this sandbox cannot save them")
	}
	made, err := checkpoints.Save(t.stopped)
	if err != nil {
		return nil, err
	}
	saved := &checkpoint{Parts: make([]string, len(made.Parts)), Omitted: omissions(made.Omitted)}
	for i, part := range made.Parts {
		if saved.Parts[i], err = t.putBlob(part); err != nil {
			return nil, err
		}
	}
	return saved, nil
}
