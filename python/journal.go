package python

import (
	"context"

	"github.com/sandboa/sandboa/internal/py/hostcall"
	"github.com/sandboa/sandboa/internal/replay"
)

// beginScript puts the request's journal between the interpreter and the host.
func (s *Session) beginScript(ctx context.Context, request *Request, offered []hostcall.Declaration) *replay.Script {
	return replay.Begin(ctx, request, replay.Options{
		Thread: s.interpreter.Thread, World: &s.host, Stop: s.turns.Stop, CPUOffset: &s.cpuOffset,
		Functions: request.Functions, Offered: offered, Limits: s.callLimits(), Schema: placeOf,
	})
}

// endScript returns the outcome of a request that has a journal.
func (s *Session) endScript(script *replay.Script, result Result, err error) (Result, error) {
	t := s.interpreter.Thread
	result, err = script.End(result, err)
	if result.Suspended || result.Reset {
		s.discard()
	}
	script.Detach()
	switch {
	case result.Suspended || result.Reset && err != nil:
		// The script will be replayed, which makes its temporary files again.
		s.host.files.EmptyTemporary()
	case !result.Reset:
		t.Settle()
	}
	return result, err
}
