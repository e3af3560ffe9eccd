package sandboa

import (
	"context"
	"slices"
	"sync"
)

// unheard remembers the calls of scripts whose answers nobody waited for. A
// model that is not told of them would make them again.
type unheard struct {
	lock    sync.Mutex
	running []awaited
	calls   tally
}

// awaited is a script, with the context of whoever waits for its answer.
type awaited struct {
	script *script
	ctx    context.Context
}

func (u *unheard) begin(ctx context.Context, p *script) {
	u.lock.Lock()
	defer u.lock.Unlock()
	u.running = append(u.running, awaited{p, ctx})
}

// end returns the calls that the script's answer should tell of, if that answer is still awaited.
func (u *unheard) end(ctx context.Context, p *script) (calls tally) {
	u.lock.Lock()
	defer u.lock.Unlock()
	heard := ctx.Err() == nil
	u.running = slices.DeleteFunc(u.running, func(other awaited) bool {
		switch {
		case other.script == p && heard:
			return true
		// Scripts take turns, so a cancelled one has had its turn or never will, even if it has not yet come here itself.
		case other.script == p, heard && other.ctx.Err() != nil:
			u.calls.add(other.script.calls())
			return true
		}
		return false
	})
	if heard {
		calls, u.calls = u.calls, tally{}
	}
	return calls
}
